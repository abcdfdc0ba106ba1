karmic_test(play SOURCES play_test.c LIBRARIES karmic::engine LABELS gl)
add_dependencies(test_play karmic)
target_compile_definitions(test_play PRIVATE
  KARMIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}" KARMIC_PROGRAM="$<TARGET_FILE:karmic>")

find_package(SDL2 CONFIG REQUIRED)
karmic_test(pad SOURCES pad_test.c ${PROJECT_SOURCE_DIR}/engine/view/pads.c
  LIBRARIES karmic::game karmic::view SDL2::SDL2)
target_include_directories(test_pad PRIVATE
  ${PROJECT_SOURCE_DIR}/game ${PROJECT_SOURCE_DIR}/engine/view)
