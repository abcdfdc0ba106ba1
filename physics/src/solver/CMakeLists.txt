target_sources(karmic-physics PRIVATE
  bodies.c colors.c impacts.c manifolds.c solver.c substep.c
  active_set.c bonds.c closure.c contact_rows.c crowd.c energy.c equations.c factor.c mechanism.c
  linkages.c ordering.c plan.c promote.c redundancy.c workspace.c)

# The kernel is one source, compiled for each instruction set and chosen at run time.
function(karmic_kernel name)
  set(target karmic-kernel-${name})
  add_library(${target} OBJECT body_kernel.c contact_kernel.c kernel.c
    squad/closure.c squad/energy.c squad/factor.c squad/measure.c squad/squad.c squad/transfer.c
    squad/velocity.c)
  karmic_target(${target})
  target_include_directories(${target} PRIVATE .. ../../include)
  target_compile_definitions(${target} PRIVATE KP_KERNEL=${name})
  target_compile_options(${target} PRIVATE ${ARGN})
  target_sources(karmic-physics PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

karmic_kernel(scalar)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  karmic_kernel(sse2 -DKP_WIDE_SSE2)
  karmic_kernel(avx2 -DKP_WIDE_AVX2 -mavx2)
  target_compile_definitions(karmic-physics PRIVATE KP_X86_KERNELS)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  karmic_kernel(neon -DKP_WIDE_NEON)
  target_compile_definitions(karmic-physics PRIVATE KP_ARM_KERNELS)
endif()
