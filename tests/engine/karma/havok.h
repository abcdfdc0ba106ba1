// The Havok Xtra's world: Z is up, and gravity is 9.81 m/s². A metre is 50 UU.
#pragma once

#include "scene.h"

#include <karmic/engine/mesh.h>
#include <karmic/physics.h>

#include <stdio.h>

#define EARTH "DefaultGravity=-490.5 "
// Substeps of about a millisecond.
#define FINE "KSubsteps=17 "
#define BOUNCY " KParams.KRestitution=0.5 "

#define assert_metres(s, path, want, slack) assert_near(number(s, path) / 50, want, slack)
#define assert_vector(v, want_x, want_y, want_z, slack)                                            \
    assert_below(kp_distance(v, kp_v3(want_x, want_y, want_z)), slack)

static inline void tick(scene *s, int ticks) {
    for (int i = 0; i < ticks; i++) {
        ke_level_tick(s->level);
    }
}

// Opens a saved game of the scene, and requires that the two go on alike.
static inline void assert_continues(scene *s, int ticks) {
    size_t size;
    char *saved = ke_level_save_text(s->level, &size);
    scene *copy = continue_scene(saved, size);
    assert_string_equal(ke_text_string(&copy->messages), "");
    tick(s, ticks);
    tick(copy, ticks);
    assert_int_equal(ke_level_hash(copy->level), ke_level_hash(s->level));
    close_scene(copy);
    free(saved);
}
