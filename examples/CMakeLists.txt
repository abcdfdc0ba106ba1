# Each example is also a test: it must build, run and exit with 0.
function(karmic_example name library)
  add_executable(example-${name} ${name}.c)
  karmic_target(example-${name})
  target_link_libraries(example-${name} PRIVATE ${library})
  if(KARMIC_TESTS)
    add_test(NAME example-${name} COMMAND example-${name})
  endif()
endfunction()

if(KARMIC_ENGINE)
  karmic_example(launcher karmic::engine)
endif()
