// Sleep. An island is whatever touching contacts and joints connect, found when it is needed.
#pragma once

#include "world/state.h"

// Whether its bodies are one island, or may be for all that is known.
static inline bool kp_binds_sleep(const kp_contact *contact) {
    return (contact->flags & (KP_CONTACT_TOUCHING | KP_CONTACT_UNSEEN)) &&
           !(contact->flags & KP_CONTACT_SENSOR);
}

// Wakes the body's island, and starts the body's wait for sleep afresh.
void kp_wake(kp_world *world, int index);
// Also wakes what touches it or is joined to it, which matters when it is not dynamic.
void kp_disturb(kp_world *world, int index);
void kp_put_to_sleep(kp_world *world, int index);
// Wakes the sleeping partners of awake joints.
bool kp_wake_across_joints(kp_world *world);
// At the end of a step, puts to sleep each island in which everything has been still for long.
void kp_rest_islands(kp_world *world);
