#include "world/sleep.h"

#include "solver/solver.h"
#include "world/contact.h"
#include "world/events.h"

static void enqueue(kp_world *world, int index, int *queue) {
    kp_body *body = &world->bodies.items[index];
    body->awake = true;
    body->still_seconds = body->drift.seconds = 0;
    body->reach = KP_MAX_EXTENT; // not known until the broad phase has seen it
    body->next_to_wake = *queue;
    *queue = index;
    kp_bits_put(&world->awake_bodies, index, true);
}

static bool is_sleeper(const kp_world *world, int index) {
    return index != KP_NONE && !world->bodies.items[index].awake &&
           world->bodies.items[index].type == KP_BODY_DYNAMIC;
}

void kp_wake(kp_world *world, int index) {
    kp_body *body = &world->bodies.items[index];
    body->still_seconds = body->drift.seconds = 0;
    if (body->awake || body->type == KP_BODY_STATIC) {
        return;
    }
    int queue = KP_NONE;
    enqueue(world, index, &queue);
    while (queue != KP_NONE) {
        body = &world->bodies.items[queue];
        queue = body->next_to_wake;
        KP_FOR_LINKS(entry, body->first_contact, world->contacts) {
            const kp_contact *contact = &world->contacts.items[entry / 2];
            int other = contact->bodies[!(entry % 2)];
            kp_bits_put(&world->awake_contacts, entry / 2, true);
            // An unseen contact is left to the narrow phase, which can tell if it touches.
            if (kp_binds_sleep(contact) && !(contact->flags & KP_CONTACT_UNSEEN) &&
                is_sleeper(world, other)) {
                enqueue(world, other, &queue);
            }
        }
        KP_FOR_LINKS(entry, body->first_joint, world->joints) {
            const kp_joint *joint = &world->joints.items[entry / 2];
            kp_bits_put(&world->awake_joints, entry / 2, true);
            if (joint->def.enabled && is_sleeper(world, joint->bodies[!(entry % 2)])) {
                enqueue(world, joint->bodies[!(entry % 2)], &queue);
            }
        }
    }
}

void kp_disturb(kp_world *world, int index) {
    const kp_body *body = &world->bodies.items[index];
    kp_wake(world, index);
    KP_FOR_LINKS(entry, body->first_contact, world->contacts) {
        const kp_contact *contact = &world->contacts.items[entry / 2];
        if (kp_binds_sleep(contact) || (body->type == KP_BODY_STATIC && body->settings.sensor)) {
            kp_wake(world, contact->bodies[!(entry % 2)]);
        }
    }
    KP_FOR_LINKS(entry, body->first_joint, world->joints) {
        const kp_joint *joint = &world->joints.items[entry / 2];
        if (joint->def.enabled && joint->bodies[!(entry % 2)] != KP_NONE) {
            kp_wake(world, joint->bodies[!(entry % 2)]);
        }
    }
}

static bool is_awake(const kp_world *world, int index) {
    return index != KP_NONE && kp_bits_has(&world->awake_bodies, index);
}

void kp_put_to_sleep(kp_world *world, int index) {
    kp_body *body = &world->bodies.items[index];
    body->awake = body->reported_awake = body->capped = false;
    body->velocity = body->spin = body->force = body->torque = kp_v3(0, 0, 0);
    body->reach = 0;
    kp_bits_put(&world->awake_bodies, index, false);
    KP_FOR_LINKS(entry, body->first_contact, world->contacts) {
        int other = world->contacts.items[entry / 2].bodies[!(entry % 2)];
        kp_bits_put(&world->awake_contacts, entry / 2, is_awake(world, other));
    }
    KP_FOR_LINKS(entry, body->first_joint, world->joints) {
        int other = world->joints.items[entry / 2].bodies[!(entry % 2)];
        kp_bits_put(&world->awake_joints, entry / 2, is_awake(world, other));
    }
}

bool kp_wake_across_joints(kp_world *world) {
    kp_ints *joints = &world->solver->joints;
    if (!kp_bits_list(&world->allocator, &world->awake_joints, joints)) {
        return false;
    }
    for (int i = 0; i < joints->count; i++) {
        const kp_joint_brief *joint = &world->joint_briefs.items[joints->items[i]];
        for (int side = 0; side < 2; side++) {
            int index = joint->bodies[side];
            if (!is_awake(world, index) && joint->enabled && is_sleeper(world, index)) {
                kp_wake(world, index);
            }
        }
    }
    return true;
}

static bool is_ready(const kp_world *world, const kp_body *body) {
    if (body->type == KP_BODY_KINEMATIC) {
        return kp_is_bounded(body->velocity, 0) && kp_is_bounded(body->spin, 0);
    }
    // Half a step's grace, since a sum of steps seldom comes to the wait exactly.
    return world->settings.can_sleep && body->settings.can_sleep && body->still_seconds > 0 &&
           body->still_seconds + world->seconds / 2 >= world->settings.sleep_seconds;
}

// Slot 0 stands for all that is restless: an island that is joined to it stays awake.
static void bind(const kp_world *world, int *islands, const int bodies[2], bool restless) {
    int slots[2];
    for (int side = 0; side < 2; side++) {
        slots[side] =
            is_awake(world, bodies[side]) ? world->solver->slot_of.items[bodies[side]] : 0;
    }
    if (slots[0] && slots[1]) {
        kp_unite(islands, slots[0], slots[1]);
    }
    if (restless) {
        kp_unite(islands, 0, slots[0] ? slots[0] : slots[1]);
    }
}

void kp_rest_islands(kp_world *world) {
    kp_solver *solver = world->solver;
    int *islands = world->scratch.islands.items;
    bool any_ready = false;
    if (!world->settings.can_sleep && !world->kinematic_count) {
        return;
    }
    islands[0] = 0;
    for (int slot = 1; slot <= world->awake.count; slot++) {
        int index = world->awake.items[slot - 1];
        const kp_body *body = &world->bodies.items[index];
        bool ready = body->awake && is_ready(world, body);
        if (ready && body->type == KP_BODY_KINEMATIC) {
            kp_put_to_sleep(world, index);
            ready = false;
        }
        islands[slot] = ready ? slot : 0;
        any_ready |= ready;
    }
    if (!any_ready) {
        return;
    }
    for (int i = 0; i < solver->contacts.count; i++) {
        const kp_contact *contact = &world->contacts.items[solver->contacts.items[i]];
        if (kp_binds_sleep(contact)) {
            bind(world, islands, contact->bodies, false);
        }
    }
    for (int i = 0; i < solver->joints.count; i++) {
        const kp_joint *joint = &world->joints.items[solver->joints.items[i]];
        bind(world, islands, joint->bodies, joint->driving);
    }
    for (int slot = 1; slot <= world->awake.count; slot++) {
        if (kp_find_root(islands, slot) != 0) {
            kp_put_to_sleep(world, world->awake.items[slot - 1]);
            kp_add_event(world, &world->events, KP_EVENT_SLEEP, world->awake.items[slot - 1],
                         KP_NONE);
        }
    }
}
