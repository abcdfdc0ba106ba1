// A trace with an extent, for script.
#pragma once

#include <karmic/engine/trace.h>

// Sweeps an upright box of these half sizes against what ke_sweep_actor would meet. The hit's point
// is where the box's centre stops.
bool ke_trace_box(const ke_level *level, kp_vec3 from, kp_vec3 travel, kp_vec3 extent,
                  const ke_actor *ignore, ke_hit *hit);
