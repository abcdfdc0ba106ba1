cmake_minimum_required(VERSION 3.25)
project(karmic VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "An actor framework with its own rigid-body physics")

option(KARMIC_ENGINE "Build the engine as well as the physics" ON)
option(KARMIC_GAME "Build the view and the karmic program (needs SDL2 and OpenGL)" ON)
option(KARMIC_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KARMIC_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/KarmicTarget.cmake)
find_package(PkgConfig REQUIRED)

add_subdirectory(physics)
if(KARMIC_ENGINE)
  add_subdirectory(engine)
  if(KARMIC_GAME)
    add_subdirectory(engine/view)
  endif()
  add_subdirectory(game)
endif()

if(KARMIC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(examples)
endif()
