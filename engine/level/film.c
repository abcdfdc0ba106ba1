#include "level/film.h"

#include "level/internal.h"

// NULL past the last.
static kp_pose *part_pose(const ke_actor *actor, int part) {
    return actor->karma ? actor->level->physics->part_pose(actor, part) : NULL;
}

// In order of serial and then of part.
static void list_samples(ke_pose_samples *samples, const ke_level *level) {
    samples->count = 0;
    for (const ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        uint64_t serial = ke_actor_serial(actor);
        ke_array_push(samples, (ke_pose_sample){serial, -1, false, ke_actor_pose(actor)});
        const kp_pose *pose;
        for (int i = 0; (pose = part_pose(actor, i)) != NULL; i++) {
            ke_array_push(samples, (ke_pose_sample){serial, i, false, *pose});
        }
    }
}

void ke_aim_film(ke_film_recorder *camera, const ke_level *level) {
    list_samples(&camera->before, level);
}

static bool precedes(const ke_pose_sample *a, const ke_pose_sample *b) {
    return a->serial != b->serial ? a->serial < b->serial : a->part < b->part;
}

static bool is_same_pose(kp_pose a, kp_pose b) {
    return a.position.x == b.position.x && a.position.y == b.position.y &&
           a.position.z == b.position.z && a.rotation.x == b.rotation.x &&
           a.rotation.y == b.rotation.y && a.rotation.z == b.rotation.z &&
           a.rotation.w == b.rotation.w;
}

ke_film_frame ke_shoot_film(ke_film_recorder *camera, const ke_level *level) {
    ke_pose_samples before = camera->before, *changes = &camera->changes;
    ke_film_frame frame = {0};
    list_samples(&camera->after, level);
    changes->count = 0;
    int old = 0;
    for (int i = 0; i < camera->after.count; i++) {
        const ke_pose_sample *now = &camera->after.items[i];
        for (; old < before.count && precedes(&before.items[old], now); old++) {
            frame.lost_actors = true;
        }
        if (old == before.count || precedes(now, &before.items[old])) {
            ke_array_push(changes, (ke_pose_sample){now->serial, now->part, true, now->pose});
        } else if (!is_same_pose(before.items[old++].pose, now->pose)) {
            ke_array_push(changes, before.items[old - 1]);
        }
    }
    frame.lost_actors |= old < before.count;
    camera->before = camera->after;
    camera->after = before;
    frame.count = changes->count;
    if (frame.count > 0) {
        frame.samples = ke_alloc((size_t)frame.count, sizeof(ke_pose_sample));
        memcpy(frame.samples, changes->items, (size_t)frame.count * sizeof(ke_pose_sample));
    }
    return frame;
}

void ke_free_film(ke_film_recorder *camera) {
    ke_array_free(&camera->before);
    ke_array_free(&camera->after);
    ke_array_free(&camera->changes);
}

// The fields are written behind the level's back, so that no handler runs and no rider follows.
static void take_sample(ke_actor *actor, const ke_pose_sample *sample) {
    if (sample->part < 0) {
        actor->hidden |= sample->absent;
        actor->location = sample->pose.position;
        actor->orientation = sample->pose.rotation;
    } else if (part_pose(actor, sample->part)) {
        *part_pose(actor, sample->part) = sample->pose;
    }
}

void ke_undo_film_frame(const ke_film_frame *frame, ke_level *level) {
    ke_actor *actor = ke_first_actor(level);
    for (int i = 0; i < frame->count; i++) {
        const ke_pose_sample *sample = &frame->samples[i];
        while (actor && ke_actor_serial(actor) < sample->serial) {
            actor = ke_next_actor(actor);
        }
        if (actor && ke_actor_serial(actor) == sample->serial) {
            take_sample(actor, sample);
        }
    }
}
