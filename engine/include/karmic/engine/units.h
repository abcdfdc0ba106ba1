// The units of maps and actors. X is forward, Y right and Z up.
#pragma once

#include <karmic/engine/class.h>

#define KE_UU_PER_METRE 50.0f
#define KE_RU_PER_TURN 65536
#define KE_RADIANS_PER_RU (2 * KP_PI / KE_RU_PER_TURN)

// Rolls, then pitches, then yaws. Positive yaw turns +X toward +Y, positive pitch lifts +X toward
// +Z, and positive roll lowers +Y toward -Z.
KE_API kp_quat ke_rotator_to_quat(ke_rotator rotator);
// Pitch is within a quarter turn of level; yaw and roll run from -32767 to 32768.
KE_API ke_rotator ke_quat_to_rotator(kp_quat rotation);
