# Each example is also a test: it must build, run and exit with 0.
function(karmic_example name library)
  add_executable(example-${name} ${name}.c)
  karmic_target(example-${name})
  target_link_libraries(example-${name} PRIVATE ${library})
  if(KARMIC_TESTS)
    add_test(NAME example-${name} COMMAND example-${name})
  endif()
endfunction()

karmic_example(falling_box karmic::physics)
if(KARMIC_TESTS)
  add_test(NAME example-in-docs COMMAND ${CMAKE_COMMAND}
    -DPAGE=${PROJECT_SOURCE_DIR}/docs/physics.md -DEXAMPLE=${CMAKE_CURRENT_SOURCE_DIR}/falling_box.c
    -P ${PROJECT_SOURCE_DIR}/cmake/CheckExample.cmake)
endif()

if(KARMIC_ENGINE)
  karmic_example(launcher karmic::engine)
endif()
