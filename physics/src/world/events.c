#include "world/events.h"

#include "world/contact.h"

bool kp_reserve_events(kp_world *world, int waking, int contacts, int joints) {
    // A contact can begin and hit; a body can sleep or be lost; a joint can break.
    int64_t most =
        (int64_t)world->pending.count + 2 * contacts + waking + world->awake.count + joints;
    return KP_RESERVE(&world->allocator, world->events, most) &&
           KP_RESERVE(&world->allocator, world->pending, world->begun_count + contacts) &&
           KP_RESERVE(&world->allocator, world->moved, world->awake.count);
}

static uint64_t order_of(const kp_event *event) {
    return (uint64_t)event->body_a.index << 32 | event->body_b.index;
}

// A Shell sort. The pending events were met along linked lists, whose order must not show.
static void sort_events(kp_event *events, int count) {
    for (int gap = count / 3 + 1;; gap = gap / 3 + 1) {
        for (int i = gap; i < count; i++) {
            kp_event event = events[i];
            int at = i;
            for (; at >= gap && order_of(&events[at - gap]) > order_of(&event); at -= gap) {
                events[at] = events[at - gap];
            }
            events[at] = event;
        }
        if (gap == 1) {
            return;
        }
    }
}

void kp_open_events(kp_world *world) {
    for (int i = 0; i < world->pending.count; i++) {
        world->events.items[world->events.count++] = world->pending.items[i];
    }
    world->pending.count = 0;
    sort_events(world->events.items, world->events.count);
}

kp_event *kp_add_event(const kp_world *world, kp_events *events, kp_event_type type, int a, int b) {
    kp_event *event = &events->items[events->count++];
    memset(event, 0, sizeof *event);
    event->type = type;
    if (a != KP_NONE) {
        event->body_a = kp_body_id_of(world, a);
        event->user_a = world->bodies.items[a].settings.user;
    }
    if (b != KP_NONE) {
        event->body_b = kp_body_id_of(world, b);
        event->user_b = world->bodies.items[b].settings.user;
    }
    return event;
}

void kp_report_touch(kp_world *world, kp_events *events, kp_contact *contact, bool touching) {
    if (touching == !!(contact->flags & KP_CONTACT_BEGUN)) {
        return;
    }
    contact->flags ^= KP_CONTACT_BEGUN;
    world->begun_count += touching ? 1 : -1;
    kp_event_type type = touching ? KP_EVENT_CONTACT_BEGIN : KP_EVENT_CONTACT_END;
    int first = 0;
    if (contact->flags & KP_CONTACT_SENSOR) {
        type = touching ? KP_EVENT_SENSOR_BEGIN : KP_EVENT_SENSOR_END;
        first = world->bodies.items[contact->bodies[1]].settings.sensor;
    }
    kp_add_event(world, events, type, contact->bodies[first], contact->bodies[!first]);
}

void kp_report_contact(kp_world *world, kp_contact *contact) {
    const kp_body *a = &world->bodies.items[contact->bodies[0]];
    const kp_body *b = &world->bodies.items[contact->bodies[1]];
    bool touching = (contact->flags & KP_CONTACT_SENSOR) && (contact->flags & KP_CONTACT_TOUCHING);
    // A touch ends further out than it begins, so that one at the threshold does not flicker.
    float near = world->settings.tolerance + (contact->flags & KP_CONTACT_BEGUN ? KP_TOUCH_GAP : 0);
    if (a->settings.reports_contacts || b->settings.reports_contacts) {
        KP_FOR_PATCHES(index, world, contact) {
            const kp_patch *patch = &world->patches.items[index];
            touching |= kp_patch_pushed(patch) > 0 || patch->extra.gap <= near;
        }
    }
    kp_report_touch(world, &world->events, contact, touching);
}
