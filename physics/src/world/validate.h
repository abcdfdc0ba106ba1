// Checks that a world's tables agree. Each returns the first rule that is broken, or NULL.
#pragma once

#include "world/state.h"

// The two trees, and the bodies' leaves in them.
const char *kp_validate_broad_phase(const kp_world *world);
const char *kp_validate_contacts(const kp_world *world);
const char *kp_validate_joints(const kp_world *world);
