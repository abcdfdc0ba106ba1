// Skinned meshes. All of a frame's bones lie in one buffer, which the vertex shader reads, so that
// figures with the same mesh still cost one draw call together.
#include "render/internal.h"

kv_mesh_id kv_add_skinned_mesh(kv_renderer *renderer, kv_triangles triangles,
                               const kv_skin_vertex *skin) {
    kv_mesh_id id = kv_add_mesh(renderer, triangles);
    if (!id.value) {
        return id;
    }
    kv_gpu_mesh *mesh = &renderer->meshes.items[id.value - 1];
    for (int i = 0; i < triangles.vertex_count; i++) {
        for (int k = 0; k < 4; k++) {
            int needed = (int)kp_clamp(skin[i].bones[k], 0, 65535) + 1;
            mesh->bone_count = needed > mesh->bone_count ? needed : mesh->bone_count;
        }
    }
    glBindVertexArray(mesh->layout);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[2]);
    glBufferData(GL_ARRAY_BUFFER, triangles.vertex_count * (GLsizeiptr)sizeof *skin, skin,
                 GL_STATIC_DRAW);
    kv_set_attribute(8, 4, sizeof *skin, offsetof(kv_skin_vertex, bones), 0);
    kv_set_attribute(9, 4, sizeof *skin, offsetof(kv_skin_vertex, weights), 0);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->instance_buffer);
    kv_set_attribute(10, 1, sizeof(kv_gpu_instance), offsetof(kv_gpu_instance, first_bone), 1);
    return id;
}

// Every vertex lies among the places that its bones would each take it to.
bool kv_queue_bones(kv_renderer *renderer, const kv_gpu_mesh *mesh, kv_queued *queued) {
    const kv_instance *instance = &queued->instance;
    if (!instance->bones || instance->bone_count < mesh->bone_count) {
        return false;
    }
    queued->first_bone = renderer->bones.count;
    kp_vec3 center = kp_mul(mesh->center, instance->scale);
    kp_vec3 first = kp_to_world(instance->bones[0], center);
    float spread = 0;
    for (int i = 0; i < mesh->bone_count; i++) {
        kp_pose bone = instance->bones[i];
        ke_array_push(&renderer->bones, (kv_gpu_bone){bone.rotation, bone.position, 0});
        spread = kp_max(spread, kp_distance(kp_to_world(bone, center), first));
    }
    queued->center = kp_to_world(instance->pose, first);
    queued->radius += spread;
    return true;
}

void kv_upload_bones(kv_renderer *renderer) {
    if (renderer->bones.count == 0) {
        return;
    }
    glBindBuffer(GL_TEXTURE_BUFFER, renderer->bone_buffer);
    glBufferData(GL_TEXTURE_BUFFER, renderer->bones.count * (GLsizeiptr)sizeof(kv_gpu_bone),
                 renderer->bones.items, GL_STREAM_DRAW);
    glActiveTexture(GL_TEXTURE0 + KV_UNIT_BONES);
    glBindTexture(GL_TEXTURE_BUFFER, renderer->bone_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, renderer->bone_buffer);
    renderer->bones.count = 0;
}
