// Collision shapes, which a modeller draws as objects with special names.
#pragma once

#include <karmic/engine/mesh_types.h>

// The shape that an object's name asks for. False for an object that is to be drawn.
bool ke_collision_kind(const char *name, ke_primitive_kind *kind);

// Fits a shape of that kind around the triangles, at any angle. If they are not near enough to one,
// it makes their hull and returns false. The caller owns a hull's points.
bool ke_fit_primitive(ke_primitive_kind kind, const ke_triangles *object, ke_primitive *fitted);
