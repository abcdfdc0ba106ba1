// Checks what kp_prepare_solve has laid out.
#pragma once

#include "solver/solver.h"

// The first rule that the plan or the colouring breaks, or NULL.
const char *kp_validate_plan(const kp_solver *solver);
