// KRepulsor. The class reference describes each field.
#pragma once

#include <karmic/engine/actor.h>

typedef struct ke_repulsor {
    ke_actor actor;
    bool enabled, repulses_water;
    kp_vec3 direction;
    float reach, softness, depth_scale, depth_offset;
    bool in_contact, on_water;
} ke_repulsor;

extern const ke_class_def ke_repulsor_class;

// Before a step of that length: has the body's KParams.Repulsors push it.
void ke_run_repulsors(ke_actor *body, float seconds);
