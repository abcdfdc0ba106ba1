// How a level's physics sounds. Nothing here plays anything, or changes the level.
#pragma once

#include <karmic/engine/level.h>
#include <karmic/view/sound.h>

typedef struct kv_blow {
    const char *sound; // the name of a built-in one
    kp_vec3 position;
    float volume, pitch;
} kv_blow;

// For what reaches ke_host's `impact`: louder with speed and mass, and deeper with mass.
KV_API kv_blow kv_hear_impact(const ke_collision *collision);
// Writes the driven joints that are loudest at the listener, and returns how many.
KV_API int kv_hear_motors(const ke_level *level, kp_vec3 listener, kv_motor motors[KV_MAX_MOTORS]);
