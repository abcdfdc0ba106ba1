pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# karmic_test(NAME SOURCES file... [LIBRARIES target...] [LABELS label...])
# The label "slow" keeps a test out of the sanitized subset; "gl" marks one that draws.
function(karmic_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
  add_executable(test_${name} ${arg_SOURCES})
  karmic_target(test_${name})
  set_target_properties(test_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA m ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT 600)
  if("gl" IN_LIST arg_LABELS)
    # Mesa's drivers leak at exit, from modules that are unloaded too early to be suppressed.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
  endif()
endfunction()

add_subdirectory(physics)
add_subdirectory(bench)
if(KARMIC_ENGINE)
  add_subdirectory(engine)
  add_subdirectory(game)
  add_subdirectory(fuzz)
endif()
