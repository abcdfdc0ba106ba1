karmic_engine_test(properties property_test.c)
karmic_engine_test(classes class_test.c)

add_executable(bench-load load_bench.c)
karmic_target(bench-load)
target_include_directories(bench-load PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(bench-load PRIVATE karmic::engine)
