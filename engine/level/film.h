// Where everything stood at each tick, kept as differences, so that a level can be shown running
// backwards without being simulated.
#pragma once

#include <karmic/engine/level.h>

// An actor's pose, or that of a part of its ragdoll.
typedef struct ke_pose_sample {
    uint64_t serial;
    int part; // -1 for the actor itself
    bool absent;
    kp_pose pose;
} ke_pose_sample;

typedef KE_ARRAY(ke_pose_sample) ke_pose_samples;

// What one tick changed, as it was before.
typedef struct ke_film_frame {
    ke_pose_sample *samples; // from malloc
    int count;
    bool lost_actors; // which the film cannot bring back
} ke_film_frame;

// Starts zeroed.
typedef struct ke_film_recorder {
    ke_pose_samples before, after, changes;
} ke_film_recorder;

// Notes the level as it stands, for the next frame to differ from.
void ke_aim_film(ke_film_recorder *camera, const ke_level *level);
ke_film_frame ke_shoot_film(ke_film_recorder *camera, const ke_level *level);
void ke_free_film(ke_film_recorder *camera);
// Puts things where they were before the frame, for drawing alone: the level must not tick again.
void ke_undo_film_frame(const ke_film_frame *frame, ke_level *level);
