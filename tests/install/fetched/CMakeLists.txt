# A project outside the tree that builds the engine itself, with no SDL, OpenGL or assimp.
cmake_minimum_required(VERSION 3.25)
project(fetched C)
enable_testing()

include(FetchContent)
set(KARMIC_GAME OFF)
set(KARMIC_ASSIMP OFF)
FetchContent_Declare(karmic SOURCE_DIR ${SOURCE})
FetchContent_MakeAvailable(karmic)

foreach(library engine engine-shared)
  add_executable(${library} ${SOURCE}/examples/launcher.c)
  target_link_libraries(${library} PRIVATE karmic::${library})
  add_test(NAME ${library} COMMAND ${library})
endforeach()
