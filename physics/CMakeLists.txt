find_package(Threads REQUIRED)
pkg_check_modules(XXHASH IMPORTED_TARGET libxxhash)
if(NOT XXHASH_FOUND)
  message(FATAL_ERROR "Install xxHash (libxxhash-dev)")
endif()

add_library(karmic-physics)
add_library(karmic::physics ALIAS karmic-physics)
karmic_target(karmic-physics)
target_include_directories(karmic-physics
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE src)
target_include_directories(karmic-physics SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(karmic-physics PUBLIC m PRIVATE Threads::Threads)

add_subdirectory(src/core)
add_subdirectory(src/geometry)
add_subdirectory(src/query)
add_subdirectory(src/joint)
add_subdirectory(src/solver)
add_subdirectory(src/world)
add_subdirectory(src/step)
