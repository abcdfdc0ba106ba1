#pragma once

#include <karmic/engine/units.h>

// As ke_quat_to_rotator, for four in the time of one.
void ke_four_quats_to_rotators(const kp_quat rotations[4], ke_rotator rotators[4]);
