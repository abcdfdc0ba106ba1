// Ragdoll assets, as .ka files hold them. Lengths are in metres, angles in radians, and a TM is
// three axes and a position, each with a fourth number.
#pragma once

#include <karmic/engine/containers.h>
#include <karmic/engine/mesh_types.h>

enum {
    KE_MAX_PARTS = 256
};

typedef struct ke_ka_primitive {
    const char *id, *type;
    float radius, height, dims[3], tm[16];
} ke_ka_primitive;

typedef struct ke_ka_geometry {
    const char *id;
    KE_ARRAY(ke_ka_primitive) primitives;
} ke_ka_geometry;

typedef struct ke_ka_dynamics {
    float mass, density, inertia[6], linear_damping, angular_damping, use_fast_spin;
    kp_vec3 center, fast_spin;
} ke_ka_dynamics;

typedef struct ke_ka_model {
    const char *id, *type, *geometry;
    KE_ARRAY(ke_ka_dynamics) dynamics;
} ke_ka_model;

typedef struct ke_ka_part {
    const char *id, *model, *parent;
    float tm[16];
} ke_ka_part;

typedef struct ke_ka_pair {
    const char *parts[2];
} ke_ka_pair;

enum {
    KE_KA_TWIST_FREE,
    KE_KA_TWIST_LIMITED,
    KE_KA_TWIST_LOCKED,
};

// Each array has the child's value and then the parent's.
typedef struct ke_ka_joint {
    const char *id, *type, *parts[2];
    float limited, low, high, low_stiffness, high_stiffness, motorized, speed, max_force;
    float cone_type, cone_x, cone_y, cone_stiffness, cone_damping;
    float twist_type, twist, twist_stiffness, twist_damping;
    kp_vec3 positions[2], primary_axes[2], orthogonal_axes[2];
} ke_ka_joint;

typedef struct ke_ka_asset {
    const char *id, *graphic;
    float scale, mass_scale, length_scale;
    int line;
    KE_ARRAY(ke_ka_geometry) geometries;
    KE_ARRAY(ke_ka_model) models;
    KE_ARRAY(ke_ka_part) parts;
    KE_ARRAY(ke_ka_pair) no_collisions;
    KE_ARRAY(ke_ka_joint) joints;
} ke_ka_asset;

typedef struct ke_ka_file {
    const char *version;
    KE_ARRAY(ke_ka_asset) assets;
    ke_arena strings;
} ke_ka_file;

// These give NULL after an error. In what they return, every name that is referred to exists, and
// no asset's joints form a loop.
ke_ka_file *ke_ka_parse(const char *path, ke_span bytes, ke_log *log);
ke_ka_file *ke_ka_read(const char *path, ke_log *log);
void ke_ka_write(const ke_ka_file *file, ke_text *out);
// Writes `file` by changing the text of another, which must read well, as little as it can: its
// comments, unknown elements and the spelling of its numbers stay. Records are matched by id.
void ke_ka_rewrite(const ke_ka_file *file, ke_span old_text, ke_text *out);
void ke_ka_free(ke_ka_file *file);
// The lines of `karmic info`.
bool ke_ka_file_info(const char *path, ke_text *out, ke_log *log);
bool ke_ka_vet(const ke_ka_asset *asset, const char *path, ke_log *log);

// -1 or NULL if there is none.
int ke_ka_find_part(const ke_ka_asset *asset, const char *id);
const ke_ka_model *ke_ka_find_model(const ke_ka_asset *asset, const char *id);
// NULL too for a model that only has mass.
const ke_ka_geometry *ke_ka_geometry_of(const ke_ka_asset *asset, const ke_ka_model *model);

// As the solver gets it, with lengths times `scale`.
ke_primitive ke_ka_shape(const ke_ka_primitive *primitive, float scale);
// For a box, a sphere, a cylinder or a capsule. Lengths are the shape's.
ke_ka_primitive ke_ka_primitive_of(const char *id, const ke_primitive *shape);
// As seen in a mirror that turns Y round. Twice gives the same numbers back.
void ke_ka_mirror(ke_ka_asset *asset);

kp_pose ke_ka_pose(const float tm[16]);
void ke_ka_set_pose(float tm[16], kp_pose pose);
