// What the two halves of the assimp import share.
#pragma once

#include "asset/skeletal/skeleton.h"

#include <assimp/scene.h>

// A point p of an object goes to origin + axes * p.
typedef struct ke_frame {
    kp_mat3 axes;
    kp_vec3 origin;
} ke_frame;

static inline kp_vec3 ke_vector_of(struct aiVector3D v) {
    return kp_v3(v.x, v.y, v.z);
}

static inline kp_vec3 ke_frame_point(const ke_frame *f, kp_vec3 point) {
    return kp_add(f->origin, kp_mat3_apply(f->axes, point));
}

static inline ke_frame ke_child_frame(const ke_frame *parent, const struct aiMatrix4x4 *m) {
    kp_mat3 own = {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}};
    return (ke_frame){kp_mat3_mul(parent->axes, own),
                      ke_frame_point(parent, kp_v3(m->a4, m->b4, m->c4))};
}

// import_skin.c. A scene's bones are the nodes that skin its meshes.
typedef struct ke_skin_import ke_skin_import;

// NULL if no mesh of the scene is skinned. `world` is the frame that its root node is in.
ke_skin_import *ke_skin_begin(const struct aiScene *scene, ke_frame world);
// Notes the weights of a mesh's vertices, which follow those noted before. Returns for each the
// frame that takes it to the pose of rest, for the caller to free; NULL if it is not skinned, and
// so moves with `node`.
ke_frame *ke_skin_add_mesh(ke_skin_import *skin, const struct aiMesh *mesh,
                           const struct aiNode *node);
// Frees the import, and gives the mesh its skeleton. Returns what went wrong, or NULL.
const char *ke_skin_finish(ke_skin_import *skin, ke_mesh *mesh);
