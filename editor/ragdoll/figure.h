// The figure: a ragdoll as it stands in the map, in UU and in the world. It is the middle ground
// between the map's actors and the asset's records.
#pragma once

#include "ragdoll/ragdoll.h"
#include <karmic/engine/constraint.h>
#include <karmic/engine/ka.h>

// The classes' help describes the fields.
typedef struct ed_asset_actor {
    ke_actor actor;
    char *id, *file, *mesh_file, *original;
    float scale;
    bool mirrored;
} ed_asset_actor;

typedef struct ed_part_actor {
    ke_actor actor;
    char *bone;
    bool collides;
    ke_actor_list passes_through;
} ed_part_actor;

typedef struct ed_shape_actor {
    ke_actor actor;
    int32_t source;
} ed_shape_actor;

extern const ke_class_def ed_asset_class, ed_part_class, ed_shape_class;

// Each `actor` is NULL for what is not in the map yet.
typedef struct ed_shape {
    const ke_actor *actor;
    const char *name;
    int source; // its place in the part's original geometry, from 1; or 0
    ke_primitive primitive;
} ed_shape;

typedef KE_ARRAY(ed_shape) ed_shapes;

typedef struct ed_part {
    const ke_actor *actor;
    const char *name, *bone;
    kp_pose pose;  // its actor's
    kp_pose frame; // that which the asset measures from: its bone's, if the mesh has that
    bool is_bone, collides;
    float mass;
    int parent; // or -1
    ed_shapes shapes;
    KE_ARRAY(int) passes_through;
} ed_part;

typedef struct ed_ragdoll_joint {
    const ke_actor *actor;
    const char *name;
    int parts[2]; // the child and the parent
    kp_joint_def
        def; // a ball, a hinge or a cone. Its B is the child, and both frames are in the world
} ed_ragdoll_joint;

typedef struct ed_figure {
    const ed_asset_actor *root;
    const ke_mesh *mesh; // may be NULL
    kp_pose pose;
    float scale;        // UU for each of the asset's units
    ke_ka_file *source; // the asset as it was opened, in the engine's handedness
    KE_ARRAY(ed_part) parts;
    KE_ARRAY(ed_ragdoll_joint) joints;
    ke_dictionary names; // those taken, for ed_new_name
    ke_arena arena;
} ed_figure;

// A map holds whole RU and thousandths of a UU. What differs by less than these was not edited.
#define ED_SAME_ANGLE 5e-4f
#define ED_SAME_LENGTH 0.005f

static inline bool ed_same_rotation(kp_quat a, kp_quat b) {
    kp_quat turn = kp_quat_mul(kp_conjugate(a), b);
    return 2 * kp_length(kp_v3(turn.x, turn.y, turn.z)) < ED_SAME_ANGLE;
}

// For points in a part's frame, whose own rounding shows the more, the further out they are.
static inline bool ed_same_point(kp_vec3 a, kp_vec3 b) {
    return kp_distance(a, b) < ED_SAME_LENGTH + kp_length(a) * ED_SAME_ANGLE / 2;
}

static inline kp_pose ed_scale_pose(kp_pose pose, float scale) {
    return (kp_pose){kp_scale(pose.position, scale), pose.rotation};
}

// figure.c
// NULL if the level has none.
const ed_asset_actor *ed_asset_actor_of(const ke_level *level);
// False after an error. Free the figure either way; it points into the level.
bool ed_read_figure(ed_figure *figure, ke_level *level, ke_log *log);
void ed_free_figure(ed_figure *figure);
int ed_find_part(const ed_figure *figure, const char *bone);
// False if the figure's mesh has no such bone.
bool ed_bone_frame(const ed_figure *figure, const char *bone, kp_pose *frame);
// The height of the lowest point of its shapes, were the figure turned about the world's origin.
float ed_lowest_point(const ed_figure *figure, kp_quat turn);

// joint.c
// Turns a frame about its X until the joint's angle is 0 as it stands, as a constraint's is, and
// shifts the limits to match. Returns the angle that it had.
float ed_zero_joint(kp_joint_def *def);
bool ed_frames_coincide(const kp_joint_def *def);
// NULL if the asset does not join that child to that parent.
ke_ka_joint *ed_stored_joint(const ed_figure *figure, const ed_ragdoll_joint *joint);
// Fills in `def` from the joint's constraint. False after an error.
bool ed_read_joint(const ed_figure *figure, ed_ragdoll_joint *joint, ke_log *log);
// Changes the record wherever it does not say the same.
void ed_store_joint(const ed_figure *figure, const ed_ragdoll_joint *joint, ke_ka_joint *stored);

// asset.c
// Makes `source` say what the figure does, in the file's own handedness. It can be done once.
ke_ka_asset *ed_store_figure(ed_figure *figure);

// actor_text.c
// An actor's name that is not among the figure's `names`, and lasts as the figure does.
const char *ed_new_name(ed_figure *figure, const char *bone, const char *suffix);
void ed_write_part(ke_text *out, const ed_figure *figure, const ed_part *part);
void ed_write_shape(ke_text *out, const ed_part *part, const ed_shape *shape);
void ed_write_joint(ke_text *out, const ed_figure *figure, const ed_ragdoll_joint *joint);
// These add lines to an actor's block.
void ed_write_pose(ke_text *out, kp_pose pose);
void ed_write_string(ke_text *out, const char *key, const char *value);
// Visits the six frame fields that give a constraint the joint's frames.
typedef void ed_field_visitor(void *context, const char *key, const char *value);
void ed_visit_frames(const ed_figure *figure, const ed_ragdoll_joint *joint,
                     ed_field_visitor *visit, void *context);
// The file as one line, for a string property. The caller frees it.
char *ed_one_line(const ke_ka_file *file);

// mesh.c. Strings last as the arena does.
typedef struct ed_skin {
    const char *name;      // by which the registry finds it
    const char *file_name; // without its folder
    const char *outside;   // its path, if it is in no package
} ed_skin;

// For a path or a name. False after an error.
bool ed_find_skin(ke_registry *registry, const char *mesh, ed_skin *skin, ke_arena *arena,
                  ke_log *log);
// The path of the mesh that an asset of that .ka file calls its graphic, or NULL.
const char *ed_path_of_graphic(ke_registry *registry, const char *graphic, const char *ka_path,
                               ke_arena *arena);
