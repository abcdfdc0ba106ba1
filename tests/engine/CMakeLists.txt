# karmic_engine_test(NAME file...): a test that may include the engine's private headers.
function(karmic_engine_test name)
  karmic_test(${name} SOURCES ${ARGN} LIBRARIES karmic::engine)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/engine)
  target_compile_definitions(test_${name} PRIVATE KARMIC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endfunction()

foreach(folder platform core syntax resource object asset level karma script classes/logic
               classes/player classes/vehicle tools/import tools/inspect)
  add_subdirectory(${folder})
endforeach()

if(KARMIC_GAME)
  add_subdirectory(view)
endif()
