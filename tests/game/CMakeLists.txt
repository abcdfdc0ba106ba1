karmic_test(command_line SOURCES command_line_test.c)
add_dependencies(test_command_line karmic)
target_compile_definitions(test_command_line PRIVATE KARMIC_BIN="$<TARGET_FILE_DIR:karmic>")

if(KARMIC_GAME)
  add_subdirectory(play)
endif()
