// A list of actors that is cheap to join and free to leave: an actor that no longer belongs stays
// until the list is next tidied. Tidy lists are in order of creation, so that no result depends on
// the order in which actors joined, which a saved game does not hold.
#pragma once

#include <karmic/engine/actor.h>

typedef ke_actor_list ke_roster;

// Called once for each living entry, so it may note that it is dropping one.
typedef bool ke_roster_test(ke_actor *actor, const void *context);

// Drops repeats, destroyed actors and those that `keep` (which may be NULL) refuses, and sorts.
void ke_roster_tidy(ke_roster *roster, ke_roster_test *keep, const void *context);
// In a tidy roster, the index of the first actor that is not older than this one.
int ke_roster_seek(const ke_roster *roster, const ke_actor *actor);
bool ke_roster_has(const ke_roster *roster, const ke_actor *actor);
// These keep a tidy roster tidy.
void ke_roster_insert(ke_roster *roster, ke_actor *actor);
void ke_roster_remove(ke_roster *roster, const ke_actor *actor);
