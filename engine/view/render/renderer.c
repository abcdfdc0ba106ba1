// The renderer's life, and the passes of a frame.
#include "render/font.h"
#include "render/internal.h"

#include <stdlib.h>
#include <string.h>

static const float near_plane = 6, far_plane = 400000;
// Indoor shadows fall a little aslant, or a crate would hide its own.
static const kp_vec3 toward_ceiling = {0.35f, 0.25f, 1};
// The light of a plain frame, in the camera's axes.
static const kp_vec3 toward_headlamp = {-0.8f, -0.36f, 0.48f};
// How far below a movable thing its shadow shows indoors, in UU.
static const float indoor_shadow_reach = 160;

// The Frame block of common.glsl.
typedef struct frame_block {
    mat4s world_to_clip, clip_to_sky, world_to_shadow;
    vec4s eye, toward_sun, shadow_step, grid_origin, grid_scale;
} frame_block;

static void create_shadow_map(kv_renderer *renderer) {
    const char *device = (const char *)glGetString(GL_RENDERER);
    renderer->is_software = device && (strstr(device, "llvmpipe") || strstr(device, "softpipe"));
    renderer->shadow_size = renderer->is_software ? 2048 : 4096;
    glGenTextures(1, &renderer->shadow_map);
    glActiveTexture(GL_TEXTURE0 + KV_UNIT_SHADOW);
    glBindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, renderer->shadow_size,
                 renderer->shadow_size, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NULL);
    kv_set_sampling(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &renderer->shadow_target);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_target);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, renderer->shadow_map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

kv_renderer *kv_create_renderer(const char *font, kv_error *error) {
    kv_fail(error, "out of memory");
    kv_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        return NULL;
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glGenBuffers(1, &renderer->frame_buffer);
    glGenBuffers(1, &renderer->instance_buffer);
    glGenBuffers(1, &renderer->bone_buffer);
    glGenTextures(1, &renderer->bone_texture);
    glGenVertexArrays(1, &renderer->empty_layout);
    glGenTextures(2, renderer->light_textures);
    create_shadow_map(renderer);
    kv_create_overlay(renderer);
    kv_create_strokes(renderer);
    renderer->font = kv_open_font(font);
    if (!renderer->font || !kv_add_sprite_resources(renderer) ||
        !kv_build_fixed_programs(renderer, error)) {
        kv_destroy_renderer(renderer);
        return NULL;
    }
    return renderer;
}

static void delete_gpu_objects(kv_renderer *renderer) {
    for (int i = 0; i < renderer->meshes.count; i++) {
        kv_remove_mesh(renderer, (kv_mesh_id){(uint32_t)i + 1});
    }
    for (int i = 0; i < renderer->textures.count; i++) {
        kv_remove_texture(renderer, (kv_texture_id){(uint32_t)i + 1});
    }
    for (int i = 0; i < 1 << KV_FEATURE_COUNT; i++) {
        glDeleteProgram(renderer->mesh_programs[i]);
    }
    glDeleteProgram(renderer->sky_program);
    glDeleteProgram(renderer->overlay_program);
    glDeleteProgram(renderer->stroke_program);
    glDeleteProgram(renderer->wide_line_program);
    glDeleteBuffers(
        3, (GLuint[]){renderer->frame_buffer, renderer->instance_buffer, renderer->overlay_buffer});
    glDeleteVertexArrays(
        3, (GLuint[]){renderer->stroke_layout, renderer->overlay_layout, renderer->empty_layout});
    glDeleteFramebuffers(1, &renderer->shadow_target);
    glDeleteTextures(1, &renderer->shadow_map);
    glDeleteTextures(2, renderer->light_textures);
    glDeleteBuffers(1, &renderer->bone_buffer);
    glDeleteTextures(1, &renderer->bone_texture);
    kv_free_target(&renderer->target);
}

void kv_destroy_renderer(kv_renderer *renderer) {
    if (!renderer) {
        return;
    }
    delete_gpu_objects(renderer);
    kv_close_font(renderer->font);
    kv_light_grid_free(&renderer->light_grid);
    for (int i = 0; i < KV_LAYER_COUNT; i++) {
        free(renderer->layers[i].items);
    }
    for (int i = 0; i < KV_STROKE_COUNT; i++) {
        free(renderer->strokes[0][i].items);
        free(renderer->strokes[1][i].items);
    }
    free(renderer->meshes.items);
    free(renderer->textures.items);
    free(renderer->queue.items);
    free(renderer->lights.items);
    free(renderer->batch.items);
    free(renderer->bones.items);
    free(renderer);
}

bool kv_is_software(const kv_renderer *renderer) {
    return renderer->is_software;
}

kv_frame kv_default_frame(void) {
    return (kv_frame){.camera = {.pose = kp_pose_identity(), .field_of_view = 1.2f, .focus = 1400},
                      .width = 1280,
                      .height = 720,
                      .samples = 4,
                      .outdoors = true,
                      .shadows = true,
                      .toward_sun = {-0.48f, -0.42f, 0.77f},
                      .background = {44, 47, 53, 255}};
}

void kv_draw_light(kv_renderer *renderer, kv_light light) {
    bool in_range = kp_length(light.position) < 1e7f && light.radius > 0 && light.radius < 1e7f;
    if (in_range && kp_is_finite(light.color) && kp_length_squared(light.color) > 0) {
        (void)KV_PUSH(renderer->lights, light);
    }
}

static vec3s to_cglm(kp_vec3 v) {
    return (vec3s){{v.x, v.y, v.z}};
}

static vec4s with_w(kp_vec3 v, float w) {
    return (vec4s){{v.x, v.y, v.z, w}};
}

// How far the queue reaches before or behind the camera.
static float queue_depth(const kv_renderer *renderer, const kv_camera *camera) {
    kp_vec3 gaze = kp_rotate(camera->pose.rotation, kp_v3(1, 0, 0));
    float depth = 1000;
    for (int i = 0; i < renderer->queue.count; i++) {
        const kv_queued *queued = &renderer->queue.items[i];
        float ahead = kp_dot(gaze, kp_sub(queued->center, camera->pose.position));
        depth = kp_max(depth, fabsf(ahead) + queued->radius);
    }
    return 1.1f * depth;
}

// `depth` is the reach of a flat view.
static mat4s camera_matrix(const kv_camera *camera, float aspect, float depth) {
    kp_mat3 axes = kp_mat3_from_quat(camera->pose.rotation);
    mat4s view = glms_look(to_cglm(camera->pose.position), to_cglm(axes.x), to_cglm(axes.z));
    float half = camera->flat_height / 2;
    mat4s lens = half > 0 ? glms_ortho(-half * aspect, half * aspect, -half, half, -depth, depth)
                          : glms_perspective(camera->field_of_view, aspect, near_plane, far_plane);
    return glms_mat4_mul(lens, view);
}

// Aims the shadow map at what the camera looks at. It moves by whole texels, so edges keep still.
static void aim_shadows(frame_block *block, const kv_frame *frame, int size) {
    kp_vec3 toward = kp_normalize(frame->outdoors ? frame->toward_sun : toward_ceiling);
    float half = 1.3f * frame->camera.focus, depth = 4 * half, texel = 2 * half / (float)size;
    mat4s view =
        glms_look(GLMS_VEC3_ZERO, to_cglm(kp_neg(toward)), to_cglm(kp_perpendicular(toward)));
    kp_vec3 ahead = kp_to_world(frame->camera.pose, kp_v3(frame->camera.focus, 0, 0));
    vec3s center = glms_mat4_mulv3(view, to_cglm(ahead), 1);
    float x = roundf(center.x / texel) * texel, y = roundf(center.y / texel) * texel;
    mat4s lens =
        glms_ortho(x - half, x + half, y - half, y + half, center.z - depth, center.z + depth);
    block->world_to_shadow = glms_mat4_mul(lens, view);
    block->toward_sun = with_w(toward, texel);
    block->shadow_step = (vec4s){{1 / (float)size, indoor_shadow_reach / (2 * depth), 0, 0}};
}

// Says whether there is any lamp light.
static bool prepare_lights(kv_renderer *renderer, frame_block *block) {
    kv_light_grid *grid = &renderer->light_grid;
    bool changed = kv_light_grid_update(grid, renderer->lights.items, renderer->lights.count);
    if (!grid->cells) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        glActiveTexture(GL_TEXTURE0 + KV_UNIT_LIGHT_COLORS + i);
        glBindTexture(GL_TEXTURE_3D, renderer->light_textures[i]);
        if (changed) {
            glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA8, grid->size[0], grid->size[1], grid->size[2], 0,
                         GL_RGBA, GL_UNSIGNED_BYTE,
                         grid->texels + 4 * i * kv_light_grid_cell_count(grid));
            kv_set_sampling(GL_TEXTURE_3D, GL_LINEAR, GL_CLAMP_TO_EDGE);
        }
    }
    float cell = grid->cell_size;
    block->grid_origin = with_w(kp_add_scaled(grid->origin, kp_v3(1, 1, 1), -cell / 2), cell);
    for (int axis = 0; axis < 3; axis++) {
        block->grid_scale.raw[axis] = 1 / (cell * (float)grid->size[axis]);
    }
    return true;
}

static void draw_shadows(kv_renderer *renderer, unsigned features, mat4s world_to_shadow) {
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_target);
    glViewport(0, 0, renderer->shadow_size, renderer->shadow_size);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glEnable(GL_DEPTH_CLAMP);
    glPolygonOffset(1.2f, 2);
    kv_draw_queue(renderer, features | KV_SHADOW_PASS, world_to_shadow);
    glDisable(GL_DEPTH_CLAMP);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glActiveTexture(GL_TEXTURE0 + KV_UNIT_SHADOW);
    glBindTexture(GL_TEXTURE_2D, renderer->shadow_map);
}

static void draw_opaque(kv_renderer *renderer, unsigned features, mat4s world_to_clip) {
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->target.smooth);
    glViewport(0, 0, renderer->target.width, renderer->target.height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_CULL_FACE);
    // Indoors, rooms lie behind rooms. Depth goes first, so that each pixel is lit only once.
    if (!(features & (KV_OUTDOORS | KV_PLAIN))) {
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        kv_draw_queue(renderer, KV_DEPTH_PASS, world_to_clip);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glDepthMask(GL_FALSE);
    }
    kv_draw_queue(renderer, features, world_to_clip);
    glDepthMask(GL_FALSE);
    if (features & KV_OUTDOORS) {
        glDisable(GL_CULL_FACE);
        glUseProgram(renderer->sky_program);
        glBindVertexArray(renderer->empty_layout);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        renderer->stats.draw_calls++;
    }
}

static void draw_blended(kv_renderer *renderer, unsigned features, mat4s world_to_clip,
                         float nudge) {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glEnable(GL_CULL_FACE);
    glFrontFace(GL_CW);
    kv_draw_layer(renderer, KV_LAYER_LABELS, world_to_clip);
    // Water that fills a pit shares its sides with the pit's walls, which should win.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 4);
    kv_draw_queue(renderer, features | KV_BLENDED, world_to_clip);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_CULL_FACE);
    kv_draw_strokes(renderer, false, nudge);
    glDisable(GL_DEPTH_TEST);
    kv_draw_strokes(renderer, true, nudge);
}

kv_frame_stats kv_render(kv_renderer *renderer, const kv_frame *frame) {
    renderer->stats = (kv_frame_stats){0};
    kv_fit_target(&renderer->target, frame->width, frame->height, frame->samples);
    float width = (float)renderer->target.width, height = (float)renderer->target.height;
    bool flat = frame->camera.flat_height > 0;
    float depth = flat ? queue_depth(renderer, &frame->camera) : far_plane;
    frame_block block = {.world_to_clip = camera_matrix(&frame->camera, width / height, depth),
                         .eye = with_w(frame->camera.pose.position, frame->seconds)};
    kv_camera at_origin = frame->camera;
    at_origin.pose.position = kp_v3(0, 0, 0);
    block.clip_to_sky = glms_mat4_inv(camera_matrix(&at_origin, width / height, depth));
    block.grid_scale.w = frame->camera.flat_height > 0 ? 0 : 1 / (7000 + 2 * frame->camera.focus);
    aim_shadows(&block, frame, renderer->shadow_size);
    unsigned features = KV_PLAIN;
    if (frame->plain) {
        block.toward_sun = with_w(kp_rotate(frame->camera.pose.rotation, toward_headlamp), 0);
    } else {
        features = (frame->outdoors ? KV_OUTDOORS : 0) | (frame->shadows ? KV_SHADOWS : 0) |
                   (prepare_lights(renderer, &block) ? KV_LIGHTS : 0);
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->frame_buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STREAM_DRAW);
    kv_upload_bones(renderer);
    kv_sort_queue(renderer, &frame->camera);

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
    if (features & KV_SHADOWS) {
        draw_shadows(renderer, features, block.world_to_shadow);
    }
    if (flat) {
        glEnable(GL_DEPTH_CLAMP);
    }
    kv_color back = frame->plain ? frame->background : (kv_color){18, 20, 26, 255};
    glClearColor(back.r / 255.0f, back.g / 255.0f, back.b / 255.0f, 1);
    draw_opaque(renderer, features, block.world_to_clip);
    // Two pixels' width in a flat view, and otherwise a three-hundredth of the distance.
    float nudge =
        flat ? 2 * frame->camera.flat_height / height / depth + 1e-6f : 2 * near_plane / 300;
    draw_blended(renderer, features, block.world_to_clip, nudge);
    glDisable(GL_DEPTH_CLAMP);
    glDisable(GL_BLEND);
    kv_resolve_target(&renderer->target);
    glEnable(GL_BLEND);
    kv_draw_layer(renderer, KV_LAYER_HUD, glms_ortho(0, width, height, 0, -1, 1));
    renderer->queue.count = renderer->lights.count = 0;
    return renderer->stats;
}
