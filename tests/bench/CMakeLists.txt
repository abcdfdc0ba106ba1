option(KARMIC_BENCH_PEERS "Build runners for the other physics engines that can be found" OFF)

add_library(bench-scenes STATIC
  benchmark.c joint_watch.c overlap.c scene.c stopwatch.c
  accuracy_scenes.c contraption_scenes.c growth_scenes.c lattice_scenes.c level_scenes.c
  linkage_scenes.c load_scenes.c powered_scenes.c scaling_scenes.c speed_scenes.c sweep_scenes.c)
karmic_target(bench-scenes)
target_include_directories(bench-scenes PUBLIC .)
target_link_libraries(bench-scenes PUBLIC karmic::physics)

add_custom_target(bench-runners)

# One program an engine, so that no engine's code or memory counts against another.
function(karmic_bench_runner name adapter)
  add_executable(bench-${name} runner.c ${adapter})
  karmic_target(bench-${name})
  target_link_libraries(bench-${name} PRIVATE bench-scenes ${ARGN})
  add_dependencies(bench-runners bench-${name})
endfunction()

karmic_bench_runner(karmic engines/karmic.c)
karmic_test(accuracy SOURCES accuracy_test.c engines/karmic.c LIBRARIES bench-scenes)
karmic_test(bench_overlap SOURCES overlap_test.c engines/karmic.c LIBRARIES bench-scenes)

if(NOT KARMIC_BENCH_PEERS)
  return()
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(Threads REQUIRED)

# Jolt's own CMake package changes its class layouts in a Release build, away from those that the
# packaged library was built with. So the flags are given here.
find_library(JOLT_LIBRARY Jolt)
find_path(JOLT_INCLUDE_DIR Jolt/Jolt.h)
if(JOLT_LIBRARY AND JOLT_INCLUDE_DIR)
  karmic_bench_runner(jolt engines/jolt.cpp ${JOLT_LIBRARY} Threads::Threads)
  target_sources(bench-jolt PRIVATE engines/jolt_joints.cpp)
  target_include_directories(bench-jolt SYSTEM PRIVATE ${JOLT_INCLUDE_DIR})
  target_compile_definitions(bench-jolt PRIVATE
    NDEBUG JPH_SHARED_LIBRARY JPH_CROSS_PLATFORM_DETERMINISTIC JPH_OBJECT_STREAM)
  set_source_files_properties(engines/jolt.cpp engines/jolt_joints.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-rtti;-mavx2;-mbmi;-mpopcnt;-mlzcnt;-mf16c;-mfpmath=sse")
endif()

pkg_check_modules(BULLET IMPORTED_TARGET bullet)
if(BULLET_FOUND)
  karmic_bench_runner(bullet engines/bullet.cpp PkgConfig::BULLET)
endif()

pkg_check_modules(ODE IMPORTED_TARGET ode)
if(ODE_FOUND)
  karmic_bench_runner(ode engines/ode.c PkgConfig::ODE)
endif()
