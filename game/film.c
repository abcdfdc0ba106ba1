#include "film.h"

#include "core/array.h"
#include "karma/ragdoll/ragdoll.h"

static ke_part_states *parts_of(const ke_actor *actor) {
    return ke_ragdoll_of(actor) ? &ke_skel_params_of(actor)->states : NULL;
}

// In order of serial and then of part.
static void list_stances(kg_stances *stances, const ke_level *level) {
    stances->count = 0;
    for (const ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        uint64_t serial = ke_actor_serial(actor);
        ke_array_push(stances, (kg_stance){serial, -1, false, ke_actor_pose(actor)});
        const ke_part_states *parts = parts_of(actor);
        for (int i = 0; parts && i < parts->count; i++) {
            ke_array_push(stances, (kg_stance){serial, i, false, parts->items[i].pose});
        }
    }
}

void kg_aim_film(kg_film_camera *camera, const ke_level *level) {
    list_stances(&camera->before, level);
}

static bool precedes(const kg_stance *a, const kg_stance *b) {
    return a->serial != b->serial ? a->serial < b->serial : a->part < b->part;
}

static bool is_same_pose(kp_pose a, kp_pose b) {
    return a.position.x == b.position.x && a.position.y == b.position.y &&
           a.position.z == b.position.z && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z &&
           a.rotation.w == b.rotation.w;
}

kg_film_frame kg_shoot_film(kg_film_camera *camera, const ke_level *level) {
    kg_stances before = camera->before, *changes = &camera->changes;
    kg_film_frame frame = {0};
    list_stances(&camera->after, level);
    changes->count = 0;
    int old = 0;
    for (int i = 0; i < camera->after.count; i++) {
        const kg_stance *now = &camera->after.items[i];
        for (; old < before.count && precedes(&before.items[old], now); old++) {
            frame.lost_actors = true;
        }
        if (old == before.count || precedes(now, &before.items[old])) {
            ke_array_push(changes, (kg_stance){now->serial, now->part, true, now->pose});
        } else if (!is_same_pose(before.items[old++].pose, now->pose)) {
            ke_array_push(changes, before.items[old - 1]);
        }
    }
    frame.lost_actors |= old < before.count;
    camera->before = camera->after;
    camera->after = before;
    frame.count = changes->count;
    if (frame.count > 0) {
        frame.stances = ke_alloc((size_t)frame.count, sizeof(kg_stance));
        memcpy(frame.stances, changes->items, (size_t)frame.count * sizeof(kg_stance));
    }
    return frame;
}

void kg_free_film(kg_film_camera *camera) {
    ke_array_free(&camera->before);
    ke_array_free(&camera->after);
    ke_array_free(&camera->changes);
}

// The fields are written behind the level's back, so that no handler runs and no rider follows.
static void take_stance(ke_actor *actor, const kg_stance *stance) {
    const ke_part_states *parts = parts_of(actor);
    if (stance->part < 0) {
        actor->hidden |= stance->absent;
        actor->location = stance->pose.position;
        actor->orientation = stance->pose.rotation;
    } else if (parts && stance->part < parts->count) {
        parts->items[stance->part].pose = stance->pose;
    }
}

void kg_undo_film_frame(const kg_film_frame *frame, ke_level *level) {
    ke_actor *actor = ke_first_actor(level);
    for (int i = 0; i < frame->count; i++) {
        const kg_stance *stance = &frame->stances[i];
        while (actor && ke_actor_serial(actor) < stance->serial) {
            actor = ke_next_actor(actor);
        }
        if (actor && ke_actor_serial(actor) == stance->serial) {
            take_stance(actor, stance);
        }
    }
}
