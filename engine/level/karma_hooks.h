// How the Karma layer takes part in a level. The level calls these and engine/karma defines them.
//
// Opening a map:        start, [pre_begin_play, begin_play], actor_begins for each actor,
//                       actors_begun, [post_begin_play, first states].
// Spawning:             the same from pre_begin_play on, for one actor.
// Opening a saved game: start, actor_begins for each actor, actors_begun, restore, [restored].
//                       ke_level_is_restoring is true throughout, and the properties already hold
//                       the saved values, so start velocities and the like must not be applied.
// A tick:               [timers, tick, simple physics], step, [bases, post_tick, touches, KillZ].
#pragma once

#include <karmic/engine/actor.h>

typedef struct ke_karma ke_karma;

// Every actor of the map has its properties by now, and the brushes are built. NULL, with an error
// reported, refuses the level.
ke_karma *ke_karma_start(ke_level *level);
// No ke_karma_actor_ends comes first: the actors are still there, to free their `karma` records.
void ke_karma_stop(ke_karma *karma);

// In order of creation, for every actor, whatever its Physics.
void ke_karma_actor_begins(ke_karma *karma, ke_actor *actor);
// After each batch of ke_karma_actor_begins: every body now exists, so joints can be made.
void ke_karma_actors_begun(ke_karma *karma);
// `property` is the first name in the path, spelt as in its table, and the LevelInfo's changes come
// here too. A change of Location or Rotation comes as ke_karma_actor_moved instead.
void ke_karma_actor_changed(ke_karma *karma, ke_actor *actor, const char *property);
// Something other than the Karma layer moved the actor. Unless it jumped, it should reach its new
// pose during the next step, pushing what is in the way.
void ke_karma_actor_moved(ke_karma *karma, ke_actor *actor, bool jumped);
// After the actor's Destroyed handler. ke_is_alive is already false.
void ke_karma_actor_ends(ke_karma *karma, ke_actor *actor);

// Before anything else in a tick, while the last one's destroyed actors still have their memory.
void ke_karma_tick_begins(ke_karma *karma);
// Advances by `seconds` of game time (TimeDilation is in it, KarmaTimeScale is not), calls
// ke_actor_report_motion for the bodies that moved, and then sends the Karma events.
void ke_karma_step(ke_karma *karma, float seconds);

// What makes a continued game exact but is held by no property: the solver's snapshot. The level
// frees the bytes with free(). Saving must not change what happens next.
void *ke_karma_save(ke_karma *karma, size_t *size);
// False if the bytes do not fit this version. The bodies made from the properties then stand, and
// the level warns that the game goes on, but not bit for bit.
bool ke_karma_restore(ke_karma *karma, const void *bytes, size_t size);

// For the `wake` and `impulse` commands. False if the actor has no simulated body. The impulse is
// in kg·UU/s, and `point` is NULL for the centre of mass.
bool ke_karma_wake(ke_karma *karma, ke_actor *actor);
bool ke_karma_impulse(ke_karma *karma, ke_actor *actor, kp_vec3 impulse, const kp_vec3 *point);

typedef struct ke_sweep_hit {
    ke_actor *actor; // NULL for the level's brushes
    float fraction;  // of the travel
    kp_vec3 normal;
} ke_sweep_hit;

// For PHYS_Falling and PHYS_Projectile: the first thing that Karma bodies collide with, the actor
// itself aside, that an upright capsule of its collision size meets on the way from its Location.
bool ke_karma_sweep(ke_karma *karma, const ke_actor *actor, kp_vec3 travel, ke_sweep_hit *hit);
