// The box that stands in for a missing mesh.
#pragma once

#include <karmic/engine/level.h>
#include <karmic/engine/mesh.h>

// Scenery with no mesh is left out, but the level cannot work without its bodies and movers.
static inline bool ke_needs_stand_in(const ke_actor *actor) {
    return actor->physics == KE_PHYS_KARMA || actor->physics == KE_PHYS_MOVING_BRUSH;
}

// The actor's StandIn box, as a placing of Shapes.Box.
ke_placed_mesh ke_place_stand_in(const ke_actor *actor, const ke_mesh *box);
// Gives a StandIn to each actor that needs one and has none, from its joints and its place.
void ke_fit_stand_ins(ke_level *level);
