// Drives a player through a level with input alone.
#pragma once

#include "support/check.h"

#include <karmic/engine/player.h>
#include <karmic/engine/registry.h>
#include <karmic/engine/units.h>

#include <string.h>

typedef struct pilot {
    ke_log log;
    ke_registry *registry;
    ke_level *level;
    ke_actor *player;
    ke_input input;
} pilot;

// With Courtyard's classes, and as yet no level.
static inline pilot *pilot_new(void) {
    pilot *p = calloc(1, sizeof *p);
    require(p);
    p->registry = ke_registry_new(&p->log);
    require(ke_registry_add_folder(p->registry, KARMIC_SOURCE_DIR "/content/Courtyard"));
    return p;
}

// Opens a map from `text`, or Courtyard if that is NULL.
static inline pilot *pilot_open(const char *text) {
    pilot *p = pilot_new();
    p->level =
        text ? ke_level_open_text(p->registry, "test.t3d", text, strlen(text), NULL)
             : ke_level_open(p->registry, KARMIC_SOURCE_DIR "/content/Maps/Courtyard.t3d", NULL);
    require(p->level);
    return p;
}

// Also asserts that nothing was reported.
static inline void pilot_close(pilot *p) {
    int problems = p->log.errors + p->log.warnings;
    ke_level_close(p->level);
    ke_registry_free(p->registry);
    free(p);
    assert_int_equal(problems, 0);
}

static inline void pilot_command(pilot *p, const char *line) {
    require(ke_level_command(p->level, line, KE_FROM_USER));
    p->player = ke_find_player(p->level);
}

static inline double pilot_read(const pilot *p, const char *path) {
    char *text = ke_level_get(p->level, path);
    require(text);
    double value = strtod(text, NULL);
    free(text);
    return value;
}

static inline double pilot_degrees(const pilot *p, const char *path) {
    return pilot_read(p, path) * 360 / KE_RU_PER_TURN;
}

static inline void pilot_wait(pilot *p, double seconds) {
    ke_level_set_input(p->level, &p->input);
    for (long i = lround(seconds * KE_TICKS_PER_SECOND); i > 0; i--) {
        ke_level_tick(p->level);
    }
}

static inline void pilot_run(pilot *p, double seconds) {
    p->input.forward = 1;
    pilot_wait(p, seconds);
    p->input.forward = 0;
}

static inline void pilot_press(pilot *p, uint32_t button) {
    p->input.buttons = button;
    pilot_wait(p, 1.0 / KE_TICKS_PER_SECOND);
    p->input.buttons = 0;
}

// Heads straight for a place, jumping when held up, and says whether it got there in ten seconds.
static inline bool pilot_go(pilot *p, float x, float y) {
    for (int i = 0; i < 10 * KE_TICKS_PER_SECOND; i++) {
        kp_vec3 way = {x - p->player->location.x, y - p->player->location.y, 0};
        if (kp_length(way) < 20) {
            return true;
        }
        p->input.yaw = (int32_t)(kp_atan2(way.y, way.x) / KE_RADIANS_PER_RU);
        bool held_up = i > 30 && kp_dot(p->player->velocity, kp_normalize(way)) < 100;
        p->input.buttons = held_up ? KE_BUTTON_JUMP : 0;
        pilot_run(p, 1.0 / KE_TICKS_PER_SECOND);
        p->input.buttons = 0;
    }
    return false;
}

static inline ke_actor *pilot_find(const pilot *p, const char *name) {
    ke_actor *actor = ke_find_actor(p->level, name);
    require(actor);
    return actor;
}

static inline void pilot_face(pilot *p, kp_vec3 point) {
    kp_vec3 way = kp_sub(point, ke_eye_pose(p->player, 1).position);
    p->input.yaw = (int32_t)(kp_atan2(way.y, way.x) / KE_RADIANS_PER_RU);
    p->input.pitch =
        (int32_t)(kp_atan2(way.z, kp_length(kp_v3(way.x, way.y, 0))) / KE_RADIANS_PER_RU);
}

static inline void pilot_look_at(pilot *p, kp_vec3 point) {
    pilot_face(p, point);
    pilot_wait(p, 1.0 / KE_TICKS_PER_SECOND);
}

// Looks at a body from where the player stands, presses Grab, and says whether that took it.
static inline bool pilot_grab(pilot *p, const char *name) {
    pilot_look_at(p, pilot_find(p, name)->location);
    pilot_press(p, KE_BUTTON_GRAB);
    return ke_pawn_focus(p->player).held == pilot_find(p, name);
}
