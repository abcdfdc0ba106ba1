// The built-in meshes: Shapes.Box and the rest.
#pragma once

#include <karmic/engine/mesh_types.h>

// NULL if `name` is not one of them.
ke_mesh *ke_make_shape(const char *name);
