// Where everything stood at each tick, kept as differences, so that a level can be shown running
// backwards without being simulated.
#pragma once

#include <karmic/engine/level.h>

// An actor's pose, or that of a part of its ragdoll.
typedef struct kg_stance {
    uint64_t serial;
    int part; // -1 for the actor itself
    bool absent;
    kp_pose pose;
} kg_stance;

typedef KE_ARRAY(kg_stance) kg_stances;

// What one tick changed, as it was before.
typedef struct kg_film_frame {
    kg_stance *stances; // from malloc
    int count;
    bool lost_actors; // which the film cannot bring back
} kg_film_frame;

// Starts zeroed.
typedef struct kg_film_camera {
    kg_stances before, after, changes;
} kg_film_camera;

// Notes the level as it stands, for the next frame to differ from.
void kg_aim_film(kg_film_camera *camera, const ke_level *level);
kg_film_frame kg_shoot_film(kg_film_camera *camera, const ke_level *level);
void kg_free_film(kg_film_camera *camera);
// Puts things where they were before the frame, for drawing alone: the level must not tick again.
void kg_undo_film_frame(const kg_film_frame *frame, ke_level *level);
