// Draws cloth as a surface and rope as a tube. Their meshes are made afresh for each frame.
#pragma once

#include "support.h"

#include <karmic/engine/actor.h>
#include <karmic/view/renderer.h>

// Starts zeroed.
typedef struct kv_soft_bodies {
    KE_ARRAY(kv_mesh_id) meshes; // of this frame
    KE_ARRAY(kp_vec3) points;
    KE_ARRAY(kv_vertex) vertices;
    KE_ARRAY(uint32_t) indices;
} kv_soft_bodies;

// False if the actor is neither. `look` gives the colour and texture.
bool kv_draw_soft_body(kv_soft_bodies *soft_bodies, kv_renderer *renderer, const ke_actor *actor,
                       float blend, kv_instance look);
// Removes the last frame's meshes.
void kv_forget_soft_bodies(kv_soft_bodies *soft_bodies, kv_renderer *renderer);
void kv_free_soft_bodies(kv_soft_bodies *soft_bodies, kv_renderer *renderer);
