// Where everything stood at each tick, kept as differences, so that a level can be shown running
// backwards without being simulated.
#pragma once

#include <karmic/engine/level.h>

// An actor's pose, or that of a part of its ragdoll.
typedef struct kg_pose_sample {
    uint64_t serial;
    int part; // -1 for the actor itself
    bool absent;
    kp_pose pose;
} kg_pose_sample;

typedef KE_ARRAY(kg_pose_sample) kg_pose_samples;

// What one tick changed, as it was before.
typedef struct kg_film_frame {
    kg_pose_sample *samples; // from malloc
    int count;
    bool lost_actors; // which the film cannot bring back
} kg_film_frame;

// Starts zeroed.
typedef struct kg_film_recorder {
    kg_pose_samples before, after, changes;
} kg_film_recorder;

// Notes the level as it stands, for the next frame to differ from.
void kg_aim_film(kg_film_recorder *camera, const ke_level *level);
kg_film_frame kg_shoot_film(kg_film_recorder *camera, const ke_level *level);
void kg_free_film(kg_film_recorder *camera);
// Puts things where they were before the frame, for drawing alone: the level must not tick again.
void kg_undo_film_frame(const kg_film_frame *frame, ke_level *level);
