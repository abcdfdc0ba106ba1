karmic_engine_test(inspect inspect_test.c)
karmic_engine_test(problems problems_test.c)

add_executable(write-class-reference EXCLUDE_FROM_ALL write_reference.c)
karmic_target(write-class-reference)
target_link_libraries(write-class-reference PRIVATE karmic::engine)
add_custom_target(class-reference
  COMMAND write-class-reference ${PROJECT_SOURCE_DIR}/docs/classes.md
  COMMENT "Writing docs/classes.md")
