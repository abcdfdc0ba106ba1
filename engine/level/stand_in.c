#include "level/stand_in.h"

#include <karmic/engine/property.h>
#include <karmic/engine/units.h>

// All in UU.
#define USUAL_HALF 50.0f // of Shapes.Box
#define THINNEST_HALF 12.0f
#define GAP 0.5f         // that is left to the floor and the walls
#define ON_FLOOR 4.0f    // a Location as near to a surface as this is on the mesh's own
#define PANEL_SHAPE 0.7f // a door's length along its hinge, over its width

enum {
    MOST_FITTED = 256 // each looks at the whole level
};

typedef KE_ARRAY(ke_actor *) actor_list;

static bool is_sized(const ke_actor *actor) {
    return kp_distance(actor->stand_in.min, actor->stand_in.max) > 0;
}

static kp_vec3 scale_of(const ke_actor *actor) {
    return kp_scale(actor->draw_scale_3d, actor->draw_scale);
}

static kp_vec3 divide(kp_vec3 a, kp_vec3 b) {
    return kp_v3(b.x != 0 ? a.x / b.x : 0, b.y != 0 ? a.y / b.y : 0, b.z != 0 ? a.z / b.z : 0);
}

static float *part(kp_vec3 *v, int axis) {
    return axis == 0 ? &v->x : axis == 1 ? &v->y : &v->z;
}

ke_placed_mesh ke_place_stand_in(const ke_actor *actor, const ke_mesh *box) {
    if (!is_sized(actor)) {
        return (ke_placed_mesh){box, scale_of(actor), actor->pre_pivot};
    }
    kp_aabb own = actor->stand_in;
    kp_vec3 size = kp_scale(kp_vabs(kp_sub(own.max, own.min)), 0.5f / USUAL_HALF);
    size = kp_vmax(size, kp_v3(0.01f, 0.01f, 0.01f));
    return (ke_placed_mesh){box, kp_mul(size, scale_of(actor)),
                            divide(kp_neg(kp_lerp(own.min, own.max, 0.5f)), size)};
}

// What the joints whose frames the map gives say of a body, in its own frame.
typedef struct anchors {
    kp_aabb reach;
    int count;
    int hinge_axis; // -1 if it has no hinge
    kp_vec3 hinge;
} anchors;

static ke_handle handle_of(const ke_class *cls, const char *stem, int end) {
    char name[32];
    ke_snprintf(name, sizeof name, "%s%d", stem, end);
    return ke_resolve(cls, name, 0, NULL);
}

static void add_anchors(anchors *found, const ke_actor *body, const actor_list *joints, int end) {
    ke_registry *registry = ke_level_registry(body->level);
    const ke_class *cls = ke_registry_find_class(registry, "KConstraint");
    const ke_class *hinge = ke_registry_find_class(registry, "KHinge");
    ke_handle held = handle_of(cls, "KConstraintActor", end), place = handle_of(cls, "KPos", end);
    ke_handle primary = handle_of(cls, "KPriAxis", end);
    for (int i = 0; i < joints->count; i++) {
        const ke_object *joint = &joints->items[i]->object;
        kp_vec3 at = kp_scale(ke_get_vector(joint, place), KE_UU_PER_METRE);
        if (ke_get_actor(joint, held) != body || kp_length(at) == 0) {
            continue;
        }
        found->reach = found->count++
                           ? (kp_aabb){kp_vmin(found->reach.min, at), kp_vmax(found->reach.max, at)}
                           : (kp_aabb){at, at};
        if (ke_class_is(joint->cls, hinge)) {
            kp_vec3 axis = kp_vabs(ke_get_vector(joint, primary));
            found->hinge_axis = axis.x > axis.y && axis.x > axis.z ? 0 : axis.y > axis.z ? 1 : 2;
            found->hinge = at;
        }
    }
}

// A body reaches its joints, and as far the other way. A hinge off its middle makes it a door.
// One through its middle makes it a rotor, which lies where its joints are along that axis.
static kp_aabb box_around(anchors found, kp_vec3 usual) {
    kp_vec3 half = kp_vmax(kp_vabs(found.reach.min), kp_vabs(found.reach.max));
    int along = found.hinge_axis;
    bool is_rotor = false;
    if (along >= 0) {
        *part(&found.hinge, along) = 0;
        is_rotor = kp_length(found.hinge) < THINNEST_HALF;
        *part(&half, along) = kp_max(*part(&half, along), PANEL_SHAPE * kp_length(found.hinge));
    }
    if (found.count == 0 || (is_rotor && found.count == 1)) {
        return (kp_aabb){kp_neg(usual), usual};
    }
    half = kp_vmax(half, kp_v3(THINNEST_HALF, THINNEST_HALF, THINNEST_HALF));
    kp_aabb box = {kp_neg(half), half};
    if (is_rotor) {
        *part(&box.min, along) = *part(&found.reach.min, along) - THINNEST_HALF;
        *part(&box.max, along) = *part(&found.reach.max, along) + THINNEST_HALF;
    }
    return box;
}

// Brings `room` in to the triangle, along each axis whose line through the origin meets it.
static void meet_triangle(kp_aabb *room, kp_vec3 corners[3]) {
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        float shares[3], total = 0, at = 0;
        for (int k = 0; k < 3; k++) {
            kp_vec3 *a = &corners[(k + 1) % 3], *b = &corners[(k + 2) % 3];
            shares[k] = *part(a, u) * *part(b, v) - *part(a, v) * *part(b, u);
            total += shares[k];
            at += shares[k] * *part(&corners[k], axis);
        }
        if (fabsf(total) < 1e-3f || shares[0] * total < 0 || shares[1] * total < 0 ||
            shares[2] * total < 0) {
            continue;
        }
        at /= total;
        // A surface bounds the side that it faces away from, even from just past the origin.
        float *side = part(total > 0 ? &room->min : &room->max, axis);
        if (total > 0 ? at < ON_FLOOR && at > *side : at > -ON_FLOOR && at < *side) {
            *side = at;
        }
    }
}

static void meet_mesh(kp_aabb *room, kp_pose from, ke_placed_mesh placed, kp_pose pose) {
    const ke_triangles *surface = &placed.mesh->surface;
    kp_pose relative = kp_pose_relative(from, pose);
    bool mirrored = placed.scale.x * placed.scale.y * placed.scale.z < 0;
    for (size_t i = 0; i < surface->triangle_count; i++) {
        kp_vec3 corners[3];
        for (int k = 0; k < 3; k++) {
            kp_vec3 point = surface->points[surface->indices[3 * i + (mirrored ? 2 - k : k)]];
            corners[k] = kp_to_world(relative, kp_mul(kp_sub(point, placed.pivot), placed.scale));
        }
        meet_triangle(room, corners);
    }
}

static kp_pose pose_in_map(const ke_actor *actor) {
    return (kp_pose){actor->location, ke_rotator_to_quat(actor->rotation)};
}

static bool may_touch(kp_vec3 point, float reach, ke_placed_mesh placed, kp_pose pose) {
    kp_aabb bounds = placed.mesh->bounds;
    kp_vec3 far = kp_vmax(kp_vabs(kp_sub(bounds.min, placed.pivot)),
                          kp_vabs(kp_sub(bounds.max, placed.pivot)));
    return kp_distance(point, pose.position) < reach + kp_length(kp_mul(far, placed.scale));
}

// How far the level, its scenery and the stand-ins so far are from the middle of the box.
static kp_aabb room_around(const ke_actor *actor, kp_vec3 middle, float reach) {
    kp_pose from = kp_pose_mul(pose_in_map(actor), kp_pose_at(middle));
    kp_aabb room = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    meet_mesh(&room, from,
              (ke_placed_mesh){.mesh = ke_level_mesh(actor->level), .scale = {1, 1, 1}},
              kp_pose_identity());
    for (ke_actor *other = ke_first_actor(actor->level); other; other = ke_next_actor(other)) {
        if (other == actor || !other->block_karma ||
            (ke_needs_stand_in(other) && !is_sized(other))) {
            continue;
        }
        ke_placed_mesh placed = ke_actor_mesh(other);
        if (placed.mesh && may_touch(from.position, reach, placed, pose_in_map(other))) {
            meet_mesh(&room, from, placed, pose_in_map(other));
        }
    }
    return room;
}

// With no joint to go by, a thing whose middle is near the floor is taken to be that thin.
static kp_aabb trim(const ke_actor *actor, kp_aabb box, bool keeps_middle) {
    kp_vec3 middle = kp_lerp(box.min, box.max, 0.5f), half = kp_sub(box.max, middle);
    kp_aabb room = room_around(actor, middle, kp_length(half));
    for (int axis = 0; axis < 3; axis++) {
        float own = *part(&half, axis);
        float below = -*part(&room.min, axis), above = *part(&room.max, axis);
        below = below < own - GAP ? below - GAP : own;
        above = above < own - GAP ? above - GAP : own;
        if (keeps_middle && kp_min(below, above) > ON_FLOOR) {
            below = above = kp_min(below, above);
        }
        if (below + above > 1) {
            *part(&box.min, axis) = *part(&middle, axis) - below;
            *part(&box.max, axis) = *part(&middle, axis) + above;
        }
    }
    return box;
}

// Two loose things each keep to their own half of the way between them.
static kp_vec3 share_room(const ke_actor *actor, kp_vec3 half, const actor_list *others) {
    const float least = 0.25f;
    float share = 1;
    kp_pose pose = pose_in_map(actor);
    for (int i = 0; i < others->count; i++) {
        kp_vec3 way = kp_vabs(kp_to_local(pose, others->items[i]->location));
        if (kp_dot(way, half) > 0 && others->items[i] != actor) {
            share = kp_min(share, kp_length_squared(way) / 2 / kp_dot(way, half));
        }
    }
    return kp_scale(half, kp_max(share, least));
}

static anchors anchors_of(const ke_actor *actor, const actor_list *joints) {
    anchors found = {.hinge_axis = -1};
    for (int end = 1; end <= 2 && joints->count; end++) {
        add_anchors(&found, actor, joints, end);
    }
    return found;
}

static void fit(ke_actor *actor, anchors found, const actor_list *loose) {
    kp_vec3 scale = scale_of(actor);
    kp_vec3 usual = share_room(actor, kp_scale(kp_vabs(scale), USUAL_HALF), loose);
    kp_aabb box = trim(actor, box_around(found, usual), found.count == 0);
    actor->stand_in = (kp_aabb){divide(box.min, scale), divide(box.max, scale)};
}

void ke_fit_stand_ins(ke_level *level) {
    const ke_class *constraint = ke_registry_find_class(ke_level_registry(level), "KConstraint");
    actor_list wanting = {0}, joints = {0}, loose = {0};
    for (ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        if (constraint && ke_class_is(actor->object.cls, constraint)) {
            ke_array_push(&joints, actor);
        } else if (actor->static_mesh.text && ke_needs_stand_in(actor) && !is_sized(actor) &&
                   wanting.count < MOST_FITTED && !ke_find_mesh(level, actor->static_mesh.text)) {
            ke_array_push(&wanting, actor);
        }
    }
    // Those with joints come first, since the rest may be lying on them.
    for (int i = 0; i < wanting.count; i++) {
        anchors found = anchors_of(wanting.items[i], &joints);
        if (found.count > 0) {
            fit(wanting.items[i], found, &(actor_list){0});
        } else {
            ke_array_push(&loose, wanting.items[i]);
        }
    }
    for (int i = 0; i < loose.count; i++) {
        fit(loose.items[i], (anchors){.hinge_axis = -1}, &loose);
    }
    ke_array_free(&wanting);
    ke_array_free(&joints);
    ke_array_free(&loose);
}
