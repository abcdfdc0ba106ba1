// Bones, weights and animations from a glTF scene. Bones here are rigid, so any scale in the
// scene's nodes is baked into the vertices and the bones' places.
#include "asset/import_frame.h"

#include <karmic/engine/containers.h>

#define FRAME_RATE 30.0
#define LONGEST_ANIMATION 3600.0

enum {
    DEEPEST_NODE = 64
};

typedef struct scene_node {
    const struct aiNode *node;
    int parent, bone; // the bone that it is, or else the nearest above it; -1 if there is none
    bool is_bone;
    ke_frame frame;
} scene_node;

struct ke_skin_import {
    const struct aiScene *scene;
    ke_frame world;
    ke_dictionary skinning, by_name; // names of the nodes that skin; a scene_node for each name
    KE_ARRAY(scene_node) nodes;
    KE_ARRAY(ke_vertex_weights) weights;
    ke_skeleton *skeleton;
    const char *fault;
};

// The frame is a mirror image, with Y and Z exchanged.
static kp_pose rigid_pose(ke_skin_import *skin, const ke_frame *f) {
    if (!(kp_length(f->origin) <= KE_WORLD_LIMIT && kp_length(f->axes.x) <= KE_WORLD_LIMIT &&
          kp_length(f->axes.z) <= KE_WORLD_LIMIT)) {
        skin->fault = "a bone is not a number, or is over 4000000 UU from the origin";
        return kp_pose_identity();
    }
    return (kp_pose){f->origin, kp_quat_from_axes(f->axes.x, f->axes.z)};
}

static void add_node(ke_skin_import *skin, const struct aiNode *node, int parent, int depth) {
    ke_frame above = parent < 0 ? skin->world : skin->nodes.items[parent].frame;
    scene_node added = {node, parent, parent < 0 ? -1 : skin->nodes.items[parent].bone,
                        ke_dictionary_get(&skin->skinning, ke_span_of(node->mName.data)) != NULL,
                        ke_child_frame(&above, &node->mTransformation)};
    if (added.is_bone && skin->skeleton->bones.count == KE_MAX_BONES) {
        skin->fault = "a skinned mesh may have at most 1024 bones";
        return;
    }
    if (added.is_bone) {
        kp_pose pose = rigid_pose(skin, &added.frame);
        if (added.bone >= 0) {
            pose = kp_pose_relative(skin->skeleton->bones.items[added.bone].rest, pose);
        }
        ke_add_bone(skin->skeleton, node->mName.data, added.bone, pose);
        added.bone = skin->skeleton->bones.count - 1;
    }
    int index = skin->nodes.count;
    ke_array_push(&skin->nodes, added);
    for (unsigned i = 0; i < node->mNumChildren && depth < DEEPEST_NODE; i++) {
        add_node(skin, node->mChildren[i], index, depth + 1);
    }
}

ke_skin_import *ke_skin_begin(const struct aiScene *scene, ke_frame world) {
    ke_dictionary skinning = {0};
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        for (unsigned k = 0; k < scene->mMeshes[i]->mNumBones; k++) {
            struct aiBone *bone = scene->mMeshes[i]->mBones[k];
            ke_dictionary_put(&skinning, ke_span_of(bone->mName.data), bone);
        }
    }
    if (skinning.count == 0) {
        return NULL;
    }
    ke_skin_import *skin = ke_alloc(1, sizeof *skin);
    *skin = (ke_skin_import){.scene = scene,
                             .world = world,
                             .skinning = skinning,
                             .skeleton = ke_alloc(1, sizeof(ke_skeleton))};
    add_node(skin, scene->mRootNode, -1, 0);
    for (int i = 0; i < skin->nodes.count; i++) {
        scene_node *node = &skin->nodes.items[i];
        ke_dictionary_put(&skin->by_name, ke_span_of(node->node->mName.data), node);
    }
    return skin;
}

static const scene_node *node_named(const ke_skin_import *skin, const struct aiString *name) {
    return ke_dictionary_get(&skin->by_name, ke_span_of(name->data));
}

static void add_bone_weights(const scene_node *node, const struct aiBone *bone,
                             ke_vertex_weights *weights, ke_frame *frames, float *totals) {
    ke_frame bound = ke_child_frame(&node->frame, &bone->mOffsetMatrix);
    for (unsigned i = 0; i < bone->mNumWeights; i++) {
        unsigned vertex = bone->mWeights[i].mVertexId;
        float weight = kp_clamp(bone->mWeights[i].mWeight, 0, 1);
        ke_add_weight(&weights[vertex], node->bone, weight);
        frames[vertex].axes = kp_mat3_add(frames[vertex].axes, kp_mat3_scale(bound.axes, weight));
        frames[vertex].origin = kp_add_scaled(frames[vertex].origin, bound.origin, weight);
        totals[vertex] += weight;
    }
}

ke_frame *ke_skin_add_mesh(ke_skin_import *skin, const struct aiMesh *mesh,
                           const struct aiNode *node) {
    int first = skin->weights.count;
    ke_array_resize(&skin->weights, first + (int)mesh->mNumVertices);
    ke_vertex_weights *weights = skin->weights.items + first;
    const scene_node *holder = node_named(skin, &node->mName);
    ke_frame *frames = mesh->mNumBones ? ke_alloc(mesh->mNumVertices, sizeof *frames) : NULL;
    float *totals = ke_alloc(mesh->mNumVertices, sizeof *totals);
    for (unsigned i = 0; frames && i < mesh->mNumBones; i++) {
        const scene_node *bone = node_named(skin, &mesh->mBones[i]->mName);
        if (bone && bone->is_bone) {
            add_bone_weights(bone, mesh->mBones[i], weights, frames, totals);
        }
    }
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        bool is_skinned = totals[i] > 0;
        if (!is_skinned && holder && holder->bone >= 0) {
            ke_add_weight(&weights[i], holder->bone, 1);
        }
        if (frames) {
            frames[i] = is_skinned ? (ke_frame){kp_mat3_scale(frames[i].axes, 1 / totals[i]),
                                                kp_scale(frames[i].origin, 1 / totals[i])}
                                   : skin->world;
        }
        ke_settle_weights(&weights[i]);
    }
    free(totals);
    return frames;
}

// The last key that is not after the time, and how far that is toward the next. Every kind of key
// starts with its time.
static unsigned find_key(const void *keys, size_t size, unsigned count, double time, float *share) {
    unsigned low = 0, high = count - 1;
    while (low < high) {
        unsigned middle = (low + high + 1) / 2;
        bool is_before = *(const double *)((const char *)keys + middle * size) <= time;
        low = is_before ? middle : low;
        high = is_before ? high : middle - 1;
    }
    double from = *(const double *)((const char *)keys + low * size);
    double to = *(const double *)((const char *)keys + (low + (low + 1 < count)) * size);
    *share = to > from ? kp_clamp((float)((time - from) / (to - from)), 0, 1) : 0;
    return low;
}

static kp_vec3 vector_at(const struct aiVectorKey *keys, unsigned count, double time,
                         kp_vec3 unset) {
    if (count == 0) {
        return unset;
    }
    float share;
    unsigned key = find_key(keys, sizeof *keys, count, time, &share);
    return kp_lerp(ke_vector_of(keys[key].mValue), ke_vector_of(keys[key + (share > 0)].mValue),
                   share);
}

static kp_quat turn_at(const struct aiQuatKey *keys, unsigned count, double time) {
    if (count == 0) {
        return kp_quat_identity();
    }
    float share;
    unsigned key = find_key(keys, sizeof *keys, count, time, &share);
    struct aiQuaternion a = keys[key].mValue, b = keys[key + (share > 0)].mValue;
    return kp_nlerp((kp_quat){a.x, a.y, a.z, a.w}, (kp_quat){b.x, b.y, b.z, b.w}, share);
}

static ke_frame animated_frame(const ke_frame *parent, const struct aiNodeAnim *track,
                               double time) {
    kp_vec3 place = vector_at(track->mPositionKeys, track->mNumPositionKeys, time, kp_v3(0, 0, 0));
    kp_vec3 scale = vector_at(track->mScalingKeys, track->mNumScalingKeys, time, kp_v3(1, 1, 1));
    kp_mat3 turn = kp_mat3_from_quat(turn_at(track->mRotationKeys, track->mNumRotationKeys, time));
    return (ke_frame){kp_mat3_mul(parent->axes, kp_mat3_mul(turn, kp_mat3_diagonal(scale))),
                      ke_frame_point(parent, place)};
}

typedef struct playing {
    const struct aiNodeAnim *track; // may be NULL
    ke_frame frame;
} playing;

static void sample_frame(ke_skin_import *skin, playing *nodes, double time, kp_pose *keys) {
    for (int i = 0; i < skin->nodes.count; i++) {
        const scene_node *node = &skin->nodes.items[i];
        const ke_frame *above = node->parent < 0 ? &skin->world : &nodes[node->parent].frame;
        nodes[i].frame = nodes[i].track ? animated_frame(above, nodes[i].track, time)
                                        : ke_child_frame(above, &node->node->mTransformation);
        if (node->is_bone) {
            keys[node->bone] = rigid_pose(skin, &nodes[i].frame);
        }
    }
    for (int i = skin->skeleton->bones.count - 1; i >= 0; i--) {
        int parent = skin->skeleton->bones.items[i].parent;
        keys[i] = parent < 0 ? keys[i] : kp_pose_relative(keys[parent], keys[i]);
    }
}

// The last key of a loop is its first again, so it is not made a frame.
static void add_animation(ke_skin_import *skin, const struct aiAnimation *from) {
    double seconds = from->mTicksPerSecond > 0 ? from->mDuration / from->mTicksPerSecond : 0;
    int frames =
        seconds > 0 ? (int)fmax(1, round(fmin(seconds, LONGEST_ANIMATION) * FRAME_RATE)) : 1;
    ke_animation *animation =
        (int64_t)frames * skin->nodes.count > KE_MAX_KEYS
            ? NULL
            : ke_add_animation(skin->skeleton, from->mName.data,
                               (float)(frames > 1 ? frames / seconds : FRAME_RATE), frames);
    if (!animation) {
        skin->fault = "its animations have over 8 million keys; leave some out";
        return;
    }
    playing *nodes = ke_alloc((size_t)skin->nodes.count, sizeof *nodes);
    for (unsigned i = 0; i < from->mNumChannels; i++) {
        const scene_node *node = node_named(skin, &from->mChannels[i]->mNodeName);
        if (node) {
            nodes[node - skin->nodes.items].track = from->mChannels[i];
        }
    }
    for (int frame = 0; frame < frames; frame++) {
        sample_frame(skin, nodes, from->mDuration * frame / frames,
                     animation->keys + (size_t)frame * (size_t)skin->skeleton->bones.count);
    }
    free(nodes);
}

const char *ke_skin_finish(ke_skin_import *skin, ke_mesh *mesh) {
    if (skin->skeleton->bones.count == 0) {
        skin->fault = "its bones are not in its scene";
    }
    for (unsigned i = 0; i < skin->scene->mNumAnimations && !skin->fault; i++) {
        add_animation(skin, skin->scene->mAnimations[i]);
    }
    const char *fault = skin->fault;
    mesh->skeleton = skin->skeleton;
    mesh->bone_count = (uint32_t)skin->skeleton->bones.count;
    mesh->weights = skin->weights.items;
    ke_dictionary_free(&skin->skinning);
    ke_dictionary_free(&skin->by_name);
    ke_array_free(&skin->nodes);
    free(skin);
    return fault;
}
