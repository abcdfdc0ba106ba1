// Which kernels each kp_simd runs.
#pragma once

#include "solver/solver.h"

// NULL if this processor, or this build, does not have it.
const kp_simd_path *kp_path_for(kp_simd simd);
