karmic_test(play SOURCES play_test.c LIBRARIES karmic::engine LABELS gl)
add_dependencies(test_play karmic)
target_compile_definitions(test_play PRIVATE
  KARMIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" KARMIC_PROGRAM="$<TARGET_FILE:karmic>")
