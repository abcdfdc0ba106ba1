karmic_engine_test(level
  fixture.c main.c command_test.c event_test.c geometry_test.c load_test.c motion_test.c
  save_test.c touch_test.c)

# It times the physics by wrapping kp_step, which the linker can do only to a static engine.
if(NOT BUILD_SHARED_LIBS)
  add_executable(bench-tick tick_bench.c)
  karmic_target(bench-tick)
  target_include_directories(bench-tick PRIVATE ${PROJECT_SOURCE_DIR}/engine)
  target_link_libraries(bench-tick PRIVATE karmic::engine)
  target_link_options(bench-tick PRIVATE LINKER:--wrap=kp_step)
endif()
