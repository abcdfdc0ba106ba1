// Sleep. An island is whatever touching contacts and joints connect, found when it is needed.
#pragma once

#include "world/state.h"

// Whether its bodies are one island, or may be for all that is known.
static inline bool kp_binds_sleep(const kp_contact *contact) {
    return (contact->flags & (KP_CONTACT_TOUCHING | KP_CONTACT_UNSEEN)) &&
           !(contact->flags & KP_CONTACT_SENSOR);
}

// Both take KP_NONE for the world.
static inline bool kp_is_awake(const kp_world *world, int index) {
    return index != KP_NONE && kp_bits_has(&world->awake_bodies, index);
}

static inline bool kp_is_sleeper(const kp_world *world, int index) {
    return index != KP_NONE && !world->bodies.items[index].awake &&
           world->bodies.items[index].type == KP_BODY_DYNAMIC;
}

// Wakes the body's island, and starts the body's wait for sleep afresh.
void kp_wake(kp_world *world, int index);
// Also wakes what touches it or is joined to it, which matters when it is not dynamic.
void kp_disturb(kp_world *world, int index);
void kp_put_to_sleep(kp_world *world, int index);
