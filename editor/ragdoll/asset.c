// Makes the asset that was opened say what the figure now does. A number is replaced only if the
// map says something else, so what was not edited keeps its bits.
#include "ragdoll/figure.h"

static ke_ka_asset *asset_of(const ed_figure *figure) {
    return figure->source->assets.items;
}

static const char *keep(const ed_figure *figure, const char *text) {
    return ke_arena_string(&figure->source->strings, text);
}

static bool is_named(const char *id, const char *wanted) {
    return id && wanted && ke_same_text(id, wanted);
}

// The place of the record with that id in a KE_ARRAY of records that start with theirs, or -1.
#define INDEX_OF(list, id) index_of((list).items, (list).count, KE_ITEM_SIZE(&(list)), (id))
#define NEW_ID(figure, list, stem)                                                                 \
    new_id((figure), (list).items, (list).count, KE_ITEM_SIZE(&(list)), (stem))

static int index_of(const void *records, int count, size_t size, const char *id) {
    for (int i = 0; i < count; i++) {
        if (is_named(*(const char *const *)((const char *)records + (size_t)i * size), id)) {
            return i;
        }
    }
    return -1;
}

static const char *new_id(const ed_figure *figure, const void *records, int count, size_t size,
                          const char *stem) {
    const char *id = keep(figure, stem);
    for (int number = 2; index_of(records, count, size, id) >= 0; number++) {
        char *numbered = ke_format("%s_%d", stem, number);
        id = keep(figure, numbered);
        free(numbered);
    }
    return id;
}

static int users_of_model(const ke_ka_asset *asset, const char *id) {
    int count = 0;
    for (int i = 0; i < asset->parts.count; i++) {
        count += is_named(asset->parts.items[i].model, id);
    }
    return count;
}

static int users_of_geometry(const ke_ka_asset *asset, const char *id) {
    int count = 0;
    for (int i = 0; i < asset->models.count; i++) {
        count += is_named(asset->models.items[i].geometry, id);
    }
    return count;
}

// With the model and the geometry that it alone used.
static void remove_part(ke_ka_asset *asset, int index) {
    ke_ka_part gone = asset->parts.items[index];
    ke_array_remove(&asset->parts, index);
    for (int i = asset->no_collisions.count - 1; i >= 0; i--) {
        const char *const *pair = asset->no_collisions.items[i].parts;
        if (is_named(pair[0], gone.id) || is_named(pair[1], gone.id)) {
            ke_array_remove(&asset->no_collisions, i);
        }
    }
    if (users_of_model(asset, gone.model) > 0) {
        return;
    }
    int model = INDEX_OF(asset->models, gone.model);
    const char *id = asset->models.items[model].geometry;
    ke_array_free(&asset->models.items[model].dynamics);
    ke_array_remove(&asset->models, model);
    int geometry = INDEX_OF(asset->geometries, id);
    if (geometry >= 0 && users_of_geometry(asset, id) == 0) {
        ke_array_free(&asset->geometries.items[geometry].primitives);
        ke_array_remove(&asset->geometries, geometry);
    }
}

// Returns whether it changed anything.
static bool store_pose(float tm[16], kp_pose pose, float scale) {
    kp_pose was = ke_ka_pose(tm);
    bool turned = !ed_same_rotation(was.rotation, pose.rotation);
    bool moved = !ed_same_point(pose.position, kp_scale(was.position, scale));
    kp_vec3 position = moved ? kp_scale(pose.position, 1 / scale) : was.position;
    if (turned) {
        ke_ka_set_pose(tm, pose);
    }
    memcpy(&tm[12], &position, sizeof position);
    return turned || moved;
}

// A sphere is a capsule of no length.
static ke_primitive_kind family_of(ke_primitive_kind kind) {
    return kind == KE_PRIMITIVE_SPHERE ? KE_PRIMITIVE_CAPSULE : kind;
}

static bool store_primitive(ke_ka_primitive *stored, ke_primitive shape, float scale) {
    bool changed = store_pose(stored->tm, shape.pose, scale);
    shape.half_size = kp_scale(shape.half_size, 1 / scale);
    ke_ka_primitive wanted = ke_ka_primitive_of(stored->id, &shape);
    ke_primitive is = ke_ka_shape(&wanted, scale),
                 was = stored->type ? ke_ka_shape(stored, scale) : is;
    bool same_kind = stored->type && family_of(was.kind) == family_of(is.kind);
    if (same_kind && kp_distance(was.half_size, is.half_size) < ED_SAME_LENGTH) {
        return changed;
    }
    if (same_kind && fabsf(was.half_size.x - is.half_size.x) < ED_SAME_LENGTH) {
        wanted.radius = stored->radius;
    }
    memcpy(wanted.tm, stored->tm, sizeof wanted.tm);
    *stored = wanted;
    return true;
}

// Fills in the part's geometry, and returns whether it differs from `was`, which may be NULL.
static bool gather_primitives(const ed_figure *figure, const ed_part *part,
                              const ke_ka_geometry *was, ke_ka_geometry *is) {
    int count = was ? was->primitives.count : 0;
    bool changed = part->shapes.count != count, *taken = ke_alloc((size_t)count + 1, sizeof(bool));
    ke_array_resize(&is->primitives, part->shapes.count);
    for (int i = 0; i < part->shapes.count; i++) {
        int source = part->shapes.items[i].source - 1;
        if (source >= 0 && source < count && !taken[source]) {
            taken[source] = true;
            is->primitives.items[i] = was->primitives.items[source];
        }
    }
    free(taken);
    for (int i = 0; i < part->shapes.count; i++) {
        ke_ka_primitive *stored = &is->primitives.items[i];
        if (!stored->type) {
            stored->id = NEW_ID(figure, is->primitives, part->bone);
            ke_ka_set_pose(stored->tm, kp_pose_identity());
        }
        ke_primitive shape = part->shapes.items[i].primitive;
        shape.pose = kp_pose_relative(part->frame, shape.pose);
        changed |= store_primitive(stored, shape, figure->scale);
    }
    return changed;
}

static void store_mass(ke_ka_model *model, float mass, const ke_ka_geometry *geometry,
                       bool reshaped) {
    if (model->dynamics.count == 0) {
        ke_array_push(&model->dynamics, (ke_ka_dynamics){.density = 1, .fast_spin = {0, 1, 0}});
    }
    ke_ka_dynamics *dynamics = model->dynamics.items;
    float was = dynamics->mass;
    dynamics->mass = mass;
    if (reshaped || was == 0) {
        ke_ka_weigh(dynamics, geometry);
        return;
    }
    for (int i = 0; i < KE_COUNT(dynamics->inertia); i++) {
        dynamics->inertia[i] *= mass / was;
    }
}

// One that other parts share is copied first.
static ke_ka_model *own_model(const ed_figure *figure, ke_ka_part *part) {
    ke_ka_asset *asset = asset_of(figure);
    int index = INDEX_OF(asset->models, part->model);
    if (index >= 0 && users_of_model(asset, part->model) == 1) {
        return &asset->models.items[index];
    }
    ke_ka_model model = {NEW_ID(figure, asset->models, part->id), .type = "dynamics_and_geometry"};
    if (index >= 0) {
        const ke_ka_model *shared = &asset->models.items[index];
        model.type = shared->type;
        model.geometry = shared->geometry;
        if (shared->dynamics.count > 0) {
            ke_array_push(&model.dynamics, shared->dynamics.items[0]);
        }
    }
    part->model = model.id;
    ke_array_push(&asset->models, model);
    return &asset->models.items[asset->models.count - 1];
}

// Takes the primitives over.
static void store_geometry(const ed_figure *figure, ke_ka_model *model, ke_ka_geometry geometry) {
    ke_ka_asset *asset = asset_of(figure);
    int index = INDEX_OF(asset->geometries, model->geometry);
    if (index >= 0 && users_of_geometry(asset, model->geometry) == 1) {
        ke_array_free(&asset->geometries.items[index].primitives);
        asset->geometries.items[index].primitives = geometry.primitives;
    } else {
        model->geometry = geometry.id = NEW_ID(figure, asset->geometries, model->id);
        ke_array_push(&asset->geometries, geometry);
    }
}

static void store_body(const ed_figure *figure, const ed_part *part, ke_ka_part *stored) {
    const ke_ka_asset *asset = asset_of(figure);
    const ke_ka_model *was = ke_ka_find_model(asset, stored->model);
    int index = was ? INDEX_OF(asset->geometries, was->geometry) : -1;
    ke_ka_geometry geometry = {0};
    bool reshaped = gather_primitives(
        figure, part, index >= 0 ? &asset->geometries.items[index] : NULL, &geometry);
    bool reweighed = part->mass != (was && was->dynamics.count ? was->dynamics.items[0].mass : 0);
    bool retyped = part->collides == (was && is_named(was->type, "dynamics_only"));
    ke_ka_model *model =
        !was || reshaped || reweighed || retyped ? own_model(figure, stored) : NULL;
    if (model && retyped) {
        model->type = part->collides ? "dynamics_and_geometry" : "dynamics_only";
        model->geometry = index >= 0 ? model->geometry : NULL;
    }
    if (model && (reshaped || reweighed)) {
        store_mass(model, part->mass, &geometry, reshaped);
    }
    if (model && reshaped) {
        store_geometry(figure, model, geometry);
    } else {
        ke_array_free(&geometry.primitives);
    }
}

// Where a mesh has the bone, the asset's own pose for it goes unused, and may differ. Other parts
// are placed from the nearest such one above them. The first `old_count` parts were there before.
static void store_place(const ed_figure *figure, const ed_part *part, int old_count) {
    ke_ka_asset *asset = asset_of(figure);
    int index = ke_ka_find_part(asset, part->bone);
    kp_pose in_world = figure->pose, in_asset = kp_pose_identity();
    for (const ed_part *above = part; above;
         above = above->parent < 0 ? NULL : &figure->parts.items[above->parent]) {
        int anchor = ke_ka_find_part(asset, above->bone);
        if (above->is_bone && anchor < old_count) {
            in_world = above->frame;
            in_asset = ed_scale_pose(ke_ka_pose(asset->parts.items[anchor].tm), figure->scale);
            break;
        }
    }
    store_pose(asset->parts.items[index].tm,
               kp_pose_mul(in_asset, kp_pose_relative(in_world, part->frame)), figure->scale);
}

static void store_parts(const ed_figure *figure) {
    ke_ka_asset *asset = asset_of(figure);
    for (int i = asset->parts.count - 1; i >= 0; i--) {
        if (ed_find_part(figure, asset->parts.items[i].id) < 0) {
            remove_part(asset, i);
        }
    }
    int old_count = asset->parts.count;
    for (int i = 0; i < figure->parts.count; i++) {
        const ed_part *part = &figure->parts.items[i];
        if (ke_ka_find_part(asset, part->bone) < 0) {
            ke_ka_part added = {.id = keep(figure, part->bone)};
            ke_ka_set_pose(added.tm, kp_pose_identity());
            ke_array_push(&asset->parts, added);
        }
    }
    for (int i = 0; i < figure->parts.count; i++) {
        const ed_part *part = &figure->parts.items[i];
        store_body(figure, part, &asset->parts.items[ke_ka_find_part(asset, part->bone)]);
        store_place(figure, part, old_count);
    }
}

static ke_ka_part *stored_part(const ed_figure *figure, int index) {
    const ke_ka_asset *asset = asset_of(figure);
    return &asset->parts.items[ke_ka_find_part(asset, figure->parts.items[index].bone)];
}

static bool has_joint(const ed_figure *figure, int child, int parent) {
    for (int i = 0; i < figure->joints.count; i++) {
        const int *parts = figure->joints.items[i].parts;
        if (parts[0] == child && parts[1] == parent) {
            return true;
        }
    }
    return false;
}

static void store_joints(const ed_figure *figure) {
    ke_ka_asset *asset = asset_of(figure);
    for (int i = asset->joints.count - 1; i >= 0; i--) {
        const char *const *parts = asset->joints.items[i].parts;
        int child = ed_find_part(figure, parts[0]);
        if (!has_joint(figure, child, ed_find_part(figure, parts[1]))) {
            if (child >= 0) {
                stored_part(figure, child)->parent = NULL;
            }
            ke_array_remove(&asset->joints, i);
        }
    }
    for (int i = 0; i < figure->joints.count; i++) {
        const ed_ragdoll_joint *joint = &figure->joints.items[i];
        if (!ed_stored_joint(figure, joint)) {
            ke_ka_part *child = stored_part(figure, joint->parts[0]);
            ke_ka_joint added = ke_ka_default_joint();
            added.id = NEW_ID(figure, asset->joints, child->id);
            added.parts[0] = child->id;
            added.parts[1] = child->parent = stored_part(figure, joint->parts[1])->id;
            ke_array_push(&asset->joints, added);
        }
        ed_store_joint(figure, joint, ed_stored_joint(figure, joint));
    }
}

// Pairs that name what was never a part stay.
static void store_pairs(const ed_figure *figure) {
    enum {
        UNLISTED,
        LISTED,
        STORED
    };
    ke_ka_asset *asset = asset_of(figure);
    size_t count = (size_t)figure->parts.count;
    char *pairs = ke_alloc(count * count + 1, 1);
    for (size_t a = 0; a < count; a++) {
        for (int i = 0; i < figure->parts.items[a].passes_through.count; i++) {
            size_t b = (size_t)figure->parts.items[a].passes_through.items[i];
            pairs[a * count + b] = pairs[b * count + a] = LISTED;
        }
    }
    for (int i = asset->no_collisions.count - 1; i >= 0; i--) {
        const char *const *names = asset->no_collisions.items[i].parts;
        int a = ed_find_part(figure, names[0]), b = ed_find_part(figure, names[1]);
        if (a >= 0 && b >= 0 && pairs[a * count + b] == UNLISTED) {
            ke_array_remove(&asset->no_collisions, i);
        } else if (a >= 0 && b >= 0) {
            pairs[a * count + b] = pairs[b * count + a] = STORED;
        }
    }
    for (int a = 0; a < figure->parts.count; a++) {
        for (int b = 0; b < a; b++) {
            if (pairs[a * count + b] == LISTED) {
                ke_ka_pair pair = {{stored_part(figure, a)->id, stored_part(figure, b)->id}};
                ke_array_push(&asset->no_collisions, pair);
            }
        }
    }
    free(pairs);
}

ke_ka_asset *ed_store_figure(ed_figure *figure) {
    ke_ka_asset *asset = asset_of(figure);
    asset->id = keep(figure, figure->root->id);
    float unit = figure->mesh ? ke_skeleton_unit(figure->mesh->skeleton) : 0;
    if (figure->mesh && fabsf(asset->scale * figure->scale / unit - 1) > 1e-5f) {
        asset->scale = unit / figure->scale;
    }
    store_parts(figure);
    store_joints(figure);
    store_pairs(figure);
    if (figure->root->mirrored) {
        ke_ka_mirror(asset);
    }
    return asset;
}
