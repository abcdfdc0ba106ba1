#include "asset/skeletal/ka_schema.h"

// clang-format off
#define IDENTITY {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}
#define TEXT(name, field) {name, offsetof(RECORD, field), 0, NULL}
#define NUMBERS(name, field, count, only_for) {name, offsetof(RECORD, field), count, only_for}
// clang-format on
#define NUMBER(name, field) NUMBERS(name, field, 1, NULL)
#define HINGE(name, field) NUMBERS(name, field, 1, "hinge")
#define SKELETAL(name, field) NUMBERS(name, field, 1, "skeletal")

static const ke_ka_children none[] = {{0}};

#define RECORD ke_ka_primitive
static const ke_ka_field primitive_fields[] = {
    TEXT("id", id),
    TEXT("type", type),
    NUMBERS("RADIUS", radius, 1, "sphere sphyl cylinder"),
    NUMBERS("HEIGHT", height, 1, "sphyl cylinder"),
    NUMBERS("DIMS", dims, 3, "box"),
    NUMBERS("TM", tm, 16, NULL),
    {0},
};
static const RECORD default_primitive = {.tm = IDENTITY};
static const ke_ka_element primitive = {"PRIMITIVE", sizeof(RECORD), &default_primitive,
                                        primitive_fields, none};
#undef RECORD

#define RECORD ke_ka_geometry
static const ke_ka_field geometry_fields[] = {TEXT("id", id), {0}};
static const ke_ka_children geometry_children[] = {{&primitive, offsetof(RECORD, primitives)}, {0}};
static const ke_ka_element geometry = {"GEOMETRY", sizeof(RECORD), NULL, geometry_fields,
                                       geometry_children};
#undef RECORD

#define RECORD ke_ka_dynamics
static const ke_ka_field dynamics_fields[] = {
    NUMBER("MASS", mass),
    NUMBER("DENSITY", density),
    NUMBERS("MASS_OFFSET", center, 3, NULL),
    NUMBERS("INERTIA", inertia, 6, NULL),
    NUMBER("LIN_DAMP", linear_damping),
    NUMBER("ANG_DAMP", angular_damping),
    NUMBERS("FAST_SPIN", fast_spin, 3, NULL),
    NUMBER("USE_FAST_SPIN", use_fast_spin),
    {0},
};
static const ke_ka_element dynamics = {"DYNAMICS", sizeof(RECORD), NULL, dynamics_fields, none};
#undef RECORD

#define RECORD ke_ka_model
static const ke_ka_field model_fields[] = {
    TEXT("id", id), TEXT("type", type), TEXT("geometry", geometry), {0}};
static const ke_ka_children model_children[] = {{&dynamics, offsetof(RECORD, dynamics)}, {0}};
static const ke_ka_element model = {"MODEL", sizeof(RECORD), NULL, model_fields, model_children};
#undef RECORD

#define RECORD ke_ka_part
static const ke_ka_field part_fields[] = {
    TEXT("id", id), TEXT("model", model), TEXT("parent", parent), NUMBERS("TM", tm, 16, NULL), {0}};
static const RECORD default_part = {.tm = IDENTITY};
static const ke_ka_element part = {"PART", sizeof(RECORD), &default_part, part_fields, none};
#undef RECORD

#define RECORD ke_ka_pair
static const ke_ka_field pair_fields[] = {TEXT("part1", parts[0]), TEXT("part2", parts[1]), {0}};
static const ke_ka_element pair = {"NO_COLLISION", sizeof(RECORD), NULL, pair_fields, none};
#undef RECORD

#define RECORD ke_ka_joint
static const ke_ka_field joint_fields[] = {
    TEXT("id", id),
    TEXT("part1", parts[0]),
    TEXT("part2", parts[1]),
    TEXT("type", type),
    HINGE("HIGH_LIMIT", high),
    HINGE("LOW_LIMIT", low),
    HINGE("HIGH_STIFFNESS", high_stiffness),
    HINGE("LOW_STIFFNESS", low_stiffness),
    HINGE("LIMITED", limited),
    HINGE("MOTORIZED", motorized),
    HINGE("DES_VEL", speed),
    HINGE("MAX_FORCE", max_force),
    SKELETAL("CONE_TYPE", cone_type),
    SKELETAL("CONE_HALF_ANGLE_X", cone_x),
    SKELETAL("CONE_HALF_ANGLE_Y", cone_y),
    SKELETAL("CONE_STIFFNESS", cone_stiffness),
    SKELETAL("CONE_DAMPING", cone_damping),
    SKELETAL("TWIST_TYPE", twist_type),
    SKELETAL("TWIST_HALF_ANGLE", twist),
    SKELETAL("TWIST_STIFFNESS", twist_stiffness),
    SKELETAL("TWIST_DAMPING", twist_damping),
    NUMBERS("POS1", positions[0], 3, NULL),
    NUMBERS("POS2", positions[1], 3, NULL),
    NUMBERS("PRIMARY_AXIS1", primary_axes[0], 3, NULL),
    NUMBERS("PRIMARY_AXIS2", primary_axes[1], 3, NULL),
    NUMBERS("ORTHOGONAL_AXIS1", orthogonal_axes[0], 3, NULL),
    NUMBERS("ORTHOGONAL_AXIS2", orthogonal_axes[1], 3, NULL),
    {0},
};
static const RECORD default_joint = {.low_stiffness = 1000,
                                     .high_stiffness = 1000,
                                     .cone_type = 2,
                                     .cone_stiffness = 1000,
                                     .cone_damping = 1,
                                     .twist_stiffness = 1000,
                                     .twist_damping = 1,
                                     .primary_axes = {{1, 0, 0}, {1, 0, 0}},
                                     .orthogonal_axes = {{0, 1, 0}, {0, 1, 0}}};
static const ke_ka_element joint = {"JOINT", sizeof(RECORD), &default_joint, joint_fields, none};
#undef RECORD

#define RECORD ke_ka_asset
static const ke_ka_field asset_fields[] = {
    TEXT("id", id),
    TEXT("graphic", graphic),
    NUMBER("scale", scale),
    NUMBER("mass_scale", mass_scale),
    NUMBER("length_scale", length_scale),
    {0},
};
static const ke_ka_children asset_children[] = {
    {&geometry, offsetof(RECORD, geometries)}, {&model, offsetof(RECORD, models)},
    {&part, offsetof(RECORD, parts)},          {&pair, offsetof(RECORD, no_collisions)},
    {&joint, offsetof(RECORD, joints)},        {0},
};
static const RECORD default_asset = {.scale = 0.02f, .mass_scale = 1, .length_scale = 1};
static const ke_ka_element asset = {"ASSET", sizeof(RECORD), &default_asset, asset_fields,
                                    asset_children};
#undef RECORD

#define RECORD ke_ka_file
static const ke_ka_field root_fields[] = {TEXT("ka_file_version", version), {0}};
static const ke_ka_children root_children[] = {{&asset, offsetof(RECORD, assets)}, {0}};
const ke_ka_element ke_ka_root = {"KARMA", sizeof(RECORD), NULL, root_fields, root_children};

static void free_children(const ke_ka_element *element, const void *record) {
    for (const ke_ka_children *children = element->children; children->element; children++) {
        ke_ka_list list = ke_ka_list_in(record, children);
        for (int i = 0; i < list.count; i++) {
            free_children(children->element, list.items + (size_t)i * children->element->size);
        }
        free(list.items);
    }
}

void ke_ka_free(ke_ka_file *file) {
    if (file) {
        free_children(&ke_ka_root, file);
        ke_arena_free(&file->strings);
        free(file);
    }
}

ke_ka_joint ke_ka_default_joint(void) {
    return default_joint;
}
