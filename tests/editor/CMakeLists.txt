# These tests reach the editor's private headers.
function(karmic_editor_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LABELS")
  karmic_test(editor_${name} SOURCES ${name}_test.c ${arg_SOURCES} LIBRARIES karmic::editor
              LABELS editor ${arg_LABELS})
  target_include_directories(test_editor_${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/editor ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/game)
  target_compile_definitions(test_editor_${name} PRIVATE
    KARMIC_CONTENT="${PROJECT_SOURCE_DIR}/content")
endfunction()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/ragdoll_test.c)
  karmic_editor_test(ragdoll)
endif()
