// An actor's Color, as the scene reads it.
#pragma once

#include <karmic/engine/actor.h>
#include <karmic/view/renderer.h>

static inline bool kv_has_color(const ke_actor *actor) {
    return (actor->color.r | actor->color.g | actor->color.b | actor->color.a) != 0;
}

// An alpha of 0 is one that the map left out.
static inline kv_color kv_color_or(const ke_actor *actor, kv_color otherwise) {
    ke_color c = actor->color;
    return kv_has_color(actor) ? (kv_color){c.r, c.g, c.b, c.a ? c.a : otherwise.a} : otherwise;
}
