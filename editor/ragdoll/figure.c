// Reads the figure from a map's actors, and says what keeps them from being a ragdoll.
#include "ragdoll/figure.h"

#include <karmic/engine/constraint.h>

enum {
    MOST_SHAPES = 64 // that a part of an asset may have
};

typedef struct reading {
    ed_figure *figure;
    ke_log *log;
    int groups[KE_MAX_PARTS]; // parts that joints have linked share a number
} reading;

const ed_asset_actor *ed_asset_actor_of(const ke_level *level) {
    const ke_actor *actor = ke_first_actor(level);
    while (actor && !ke_object_is(&actor->object, &ed_asset_class)) {
        actor = ke_next_actor(actor);
    }
    return (const ed_asset_actor *)actor;
}

bool ed_is_ragdoll(const ke_level *level) {
    return ed_asset_actor_of(level) != NULL;
}

// A round shape takes the mean of the scales that it cannot tell apart.
bool ed_ragdoll_primitive(const ke_actor *actor, ke_primitive *primitive) {
    ke_placed_mesh placed =
        ke_object_is(&actor->object, &ed_shape_class) ? ke_actor_mesh(actor) : (ke_placed_mesh){0};
    const ke_primitive *unit =
        placed.mesh && placed.mesh->primitive_count == 1 ? placed.mesh->primitives : NULL;
    if (!unit || unit->kind == KE_PRIMITIVE_HULL ||
        !ke_span_is((ke_span){actor->static_mesh.text, strcspn(actor->static_mesh.text, ".")},
                    "Shapes")) {
        return false;
    }
    kp_vec3 half = kp_vabs(kp_mul(unit->half_size, placed.scale));
    if (unit->kind == KE_PRIMITIVE_SPHERE) {
        half.x = half.y = half.z = (half.x + half.y + half.z) / 3;
    } else if (unit->kind != KE_PRIMITIVE_BOX) {
        half.x = half.y = (half.x + half.y) / 2;
        half.z = unit->kind == KE_PRIMITIVE_CAPSULE ? kp_max(half.z, half.x) : half.z;
    }
    kp_pose pose = ke_actor_pose(actor);
    pose.position = kp_to_world(pose, kp_neg(kp_mul(placed.scale, placed.pivot)));
    *primitive = (ke_primitive){unit->kind, pose, .half_size = half};
    return true;
}

int ed_find_part(const ed_figure *figure, const char *bone) {
    int index = figure->parts.count - 1;
    while (index >= 0 && !(bone && ke_same_text(figure->parts.items[index].bone, bone))) {
        index--;
    }
    return index;
}

static int part_of(const ed_figure *figure, const ke_actor *actor) {
    int index = figure->parts.count - 1;
    while (index >= 0 && figure->parts.items[index].actor != actor) {
        index--;
    }
    return index;
}

bool ed_bone_frame(const ed_figure *figure, const char *bone, kp_pose *frame) {
    kp_pose rest;
    bool found = figure->mesh && ke_bone_at_rest(figure->mesh, bone, &rest);
    if (found) {
        *frame = kp_pose_mul(figure->pose, rest);
    }
    return found;
}

static bool refuse(const reading *r, const ke_actor *actor, const char *fault) {
    ke_error(r->log, actor->object.place, "%s %s", ke_actor_name(actor), fault);
    return false;
}

static bool read_root(const reading *r) {
    ed_figure *figure = r->figure;
    const ed_asset_actor *root = figure->root;
    const ke_actor *actor = &root->actor;
    figure->pose = ke_actor_pose(actor);
    figure->scale = root->scale;
    figure->mesh = actor->mesh.text ? ke_find_mesh(actor->level, actor->mesh.text) : NULL;
    if (actor->mesh.text && !(figure->mesh && figure->mesh->skeleton)) {
        return refuse(r, actor,
                      "has a Mesh that is missing or has no bones; add its mod, or clear it");
    }
    if (actor->draw_scale != 1 || !ke_is_zero(actor->pre_pivot)) {
        return refuse(r, actor, "must show its mesh as it is; reset DrawScale and PrePivot");
    }
    if (!root->id || !*root->id) {
        return refuse(r, actor, "needs an AssetId, by which maps will ask for it");
    }
    figure->source = ke_ka_parse("", ke_span_of(root->original), NULL);
    if (!figure->source || figure->source->assets.count != 1) {
        return refuse(r, actor, "has lost its Original; undo that, or open the ragdoll again");
    }
    if (root->mirrored) {
        ke_ka_mirror(figure->source->assets.items);
    }
    return true;
}

static bool read_part(reading *r, const ke_actor *actor) {
    ed_figure *figure = r->figure;
    const ed_part_actor *from = (const ed_part_actor *)actor;
    ed_part part = {.actor = actor,
                    .name = ke_actor_name(actor),
                    .bone = from->bone && *from->bone ? from->bone : ke_actor_name(actor),
                    .pose = ke_actor_pose(actor),
                    .frame = ke_actor_pose(actor),
                    .collides = from->collides,
                    .mass = actor->mass,
                    .parent = -1};
    if (ed_find_part(figure, part.bone) >= 0) {
        return refuse(r, actor, "has the Bone of another part; give it its own");
    }
    if (figure->parts.count == KE_MAX_PARTS) {
        return refuse(r, actor, "is a part too many; a ragdoll has at most 256");
    }
    part.is_bone = ed_bone_frame(figure, part.bone, &part.frame);
    if (figure->mesh && !part.is_bone) {
        ke_warning(r->log, actor->object.place, "%s moves no skin: the mesh has no bone %s",
                   part.name, part.bone);
    }
    r->groups[figure->parts.count] = figure->parts.count;
    ke_array_push(&figure->parts, part);
    return true;
}

static bool read_shape(const reading *r, const ke_actor *actor) {
    ed_shape shape = {actor, ke_actor_name(actor),
                      .source = ((const ed_shape_actor *)actor)->source};
    int part = part_of(r->figure, actor->base);
    if (part < 0) {
        return refuse(r, actor, "belongs to no part; make a RagdollPart its Base, or delete it");
    }
    if (!ed_ragdoll_primitive(actor, &shape.primitive)) {
        return refuse(r, actor, "needs Shapes.Capsule, Sphere, Box or Cylinder as its StaticMesh");
    }
    ed_shapes *shapes = &r->figure->parts.items[part].shapes;
    if (shapes->count == MOST_SHAPES) {
        return refuse(r, actor, "is a shape too many; a part has at most 64");
    }
    ke_array_push(shapes, shape);
    return true;
}

// One that holds no part is scenery.
static bool read_constraint(reading *r, const ke_constraint *constraint) {
    ed_figure *figure = r->figure;
    const ke_actor *actor = &constraint->kactor.actor;
    int child = part_of(figure, constraint->actors[0]),
        parent = part_of(figure, constraint->actors[1]);
    if ((child < 0 && parent < 0) || !constraint->enabled) {
        return true;
    }
    if (child < 0 || parent < 0) {
        return refuse(r, actor,
                      "must join two parts; name the limb as KConstraintActor1 and what it hangs "
                      "from as KConstraintActor2, or delete it");
    }
    if (r->groups[child] == r->groups[parent]) {
        return refuse(r, actor, "closes a loop of joints, which a ragdoll cannot have; delete one");
    }
    for (int i = 0, joined = r->groups[child]; i < figure->parts.count; i++) {
        r->groups[i] = r->groups[i] == joined ? r->groups[parent] : r->groups[i];
    }
    ed_ragdoll_joint joint = {actor, ke_actor_name(actor), .parts = {child, parent}};
    if (!ed_read_joint(figure, &joint, r->log)) {
        return false;
    }
    figure->parts.items[child].parent = parent;
    ke_array_push(&figure->joints, joint);
    return true;
}

static void read_pairs(const ed_figure *figure, ed_part *part) {
    const ke_actor_list *others = &((const ed_part_actor *)part->actor)->passes_through;
    for (int i = 0; i < others->count; i++) {
        int other = part_of(figure, others->items[i]);
        if (other >= 0) {
            ke_array_push(&part->passes_through, other);
        }
    }
}

static bool read_parts(reading *r, ke_level *level) {
    bool sound = true;
    for (ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        if (ke_object_is(&actor->object, &ed_part_class)) {
            sound &= read_part(r, actor);
        } else if (ke_object_is(&actor->object, &ed_asset_class) &&
                   actor != &r->figure->root->actor) {
            sound = refuse(r, actor, "is a second RagdollAsset; a map edits one, so delete it");
        }
    }
    return sound && (r->figure->parts.count > 0 ||
                     refuse(r, &r->figure->root->actor, "has no parts; place a RagdollPart"));
}

bool ed_read_figure(ed_figure *figure, ke_level *level, ke_log *log) {
    *figure = (ed_figure){.root = ed_asset_actor_of(level)};
    reading r = {figure, log, {0}};
    if (!figure->root) {
        ke_error(log, ke_at(ke_level_path(level), 0),
                 "this map has no RagdollAsset; open a ragdoll, or undo its deletion");
        return false;
    }
    if (!read_root(&r) || !read_parts(&r, level)) {
        return false;
    }
    bool sound = true;
    for (ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        sound &= !ke_object_is(&actor->object, &ed_shape_class) || read_shape(&r, actor);
    }
    for (ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        sound &= !ke_constraint_of(actor) || read_constraint(&r, ke_constraint_of(actor));
    }
    for (int i = 0; i < figure->parts.count; i++) {
        read_pairs(figure, &figure->parts.items[i]);
    }
    return sound;
}

void ed_free_figure(ed_figure *figure) {
    for (int i = 0; i < figure->parts.count; i++) {
        ke_array_free(&figure->parts.items[i].shapes);
        ke_array_free(&figure->parts.items[i].passes_through);
    }
    ke_array_free(&figure->parts);
    ke_array_free(&figure->joints);
    ke_ka_free(figure->source);
    ke_dictionary_free(&figure->names);
    ke_arena_free(&figure->arena);
}

// A cylinder counts as its box.
static float bottom_of(const ke_primitive *shape, kp_quat turn) {
    kp_vec3 up = kp_vabs(kp_unrotate(kp_quat_mul(turn, shape->pose.rotation), kp_v3(0, 0, 1)));
    kp_vec3 half = shape->half_size;
    bool is_round = shape->kind == KE_PRIMITIVE_SPHERE || shape->kind == KE_PRIMITIVE_CAPSULE;
    return kp_rotate(turn, shape->pose.position).z -
           (is_round ? half.x + (half.z - half.x) * up.z : kp_dot(half, up));
}

float ed_lowest_point(const ed_figure *figure, kp_quat turn) {
    float lowest = INFINITY;
    for (int i = 0; i < figure->parts.count; i++) {
        const ed_part *part = &figure->parts.items[i];
        lowest = kp_min(lowest, kp_rotate(turn, part->frame.position).z);
        for (int k = 0; k < part->shapes.count; k++) {
            lowest = kp_min(lowest, bottom_of(&part->shapes.items[k].primitive, turn));
        }
    }
    return lowest;
}
