// Contacts of shapes that have many pieces.
#pragma once

#include "geometry/parts.h"

// As kp_collide, in the frame that both are placed in. A is not convex.
void kp_collide_composite(const kp_placed *a, const kp_placed *b, float margin,
                          kp_collision *collision);
