// The six-axis joint's projection: after the step, it moves a body to cut the joint's error.
#pragma once

#include "solver/solver.h"

void kp_project_joints(kp_solver *solver);
