add_library(karmic-engine)
add_library(karmic::engine ALIAS karmic-engine)
karmic_target(karmic-engine)
target_include_directories(karmic-engine
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(karmic-engine PUBLIC karmic::physics)

# Each folder adds its own sources.
foreach(folder core object text asset level logic karma player import inspect)
  add_subdirectory(${folder})
endforeach()
