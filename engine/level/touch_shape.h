// The shapes with which actors touch, and whether two of them meet.
#pragma once

#include <karmic/engine/actor.h>
#include <karmic/engine/mesh.h>

// The sum of a box, an ellipse in XY and an ellipsoid, each given by its half sizes. That covers
// boxes, cylinders, spheres and capsules under any scale.
typedef struct ke_touch_shape {
    kp_vec3 center, box, disc, ball;
    float reach;            // from the actor's Location
    bool upright;           // does not turn with the actor
    ke_placed_mesh wrapped; // if it has a mesh, the shape is its hull, and the rest only bounds it
} ke_touch_shape;

// The hull of a mesh's collision shapes, or of its surface if it has none. With no mesh or brush,
// the collision cylinder.
ke_touch_shape ke_touch_shape_of(const ke_actor *actor);
kp_aabb ke_touch_shape_bounds(const ke_touch_shape *shape, kp_pose pose);

// Whether `a` met `b` anywhere along `travel`, which ended at its pose and may be zero.
bool ke_touch_shapes_meet(const ke_touch_shape *a, kp_pose a_pose, const ke_touch_shape *b,
                          kp_pose b_pose, kp_vec3 travel);
// Whether a line of the world passes through a face of the actor's mesh or brush.
bool ke_line_crosses_mesh(const ke_actor *actor, kp_vec3 from, kp_vec3 to);
