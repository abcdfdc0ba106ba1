// What an engine's adapter provides. Each runner is linked with exactly one adapter.
#pragma once

#include "scene.h"

typedef struct body_motion {
    kp_pose pose;
    kp_vec3 velocity, spin;
} body_motion;

typedef struct figures {
    struct {
        const char *name;
        double value;
    } items[48];
    int count;
    uint64_t hash; // of every body's pose and velocity at the end
} figures;

typedef struct engine_world engine_world;

// For the scenes that are not plain. An adapter that leaves these null skips such scenes.
typedef struct engine_extra_calls {
    // A driven joint's rotation, or a wheel's steering, as a turn in the joint's frame.
    void (*aim_joint)(engine_world *world, int joint, kp_vec3 turn);
    bool (*is_broken)(engine_world *world, int joint);
} engine_extra_calls;

#ifdef __cplusplus
extern "C" {
#endif

void add_figure(figures *list, const char *name, double value);
// NaN if there is none of that name.
double figure(const figures *list, const char *name);

extern const bool engine_capsules_lie_along_z;
extern const engine_extra_calls engine_extras;

// The scene outlives the world. An adapter that fails says why and ends the program.
engine_world *engine_create(const scene *s, int threads);
void engine_destroy(engine_world *world);
void engine_step(engine_world *world);
void engine_set_servo_speed(engine_world *world, int joint, float speed);
body_motion engine_read_body(engine_world *world, int body);
// Adds whatever the engine itself has measured.
void engine_report(engine_world *world, figures *list);

#ifdef __cplusplus
}
#endif
