# The program is a library, so that a host can run it with classes of its own.
add_library(karmic-editor-lib STATIC
  document/block.c document/document.c document/history.c document/model.c document/property.c
  document/selection.c)
add_library(karmic::editor ALIAS karmic-editor-lib)
karmic_target(karmic-editor-lib)
target_include_directories(karmic-editor-lib
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE . ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/game)
target_link_libraries(karmic-editor-lib PUBLIC karmic::game karmic::view)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/ragdoll/CMakeLists.txt)
  add_subdirectory(ragdoll)
endif()
