// The picture that frames are drawn into, and the ways out of it: the window and memory.
#include "render/internal.h"

#include <stdlib.h>

enum {
    FRAMES_BEFORE_SHRINKING = 100
};

void kv_free_target(kv_target *target) {
    glDeleteFramebuffers(1, &target->smooth);
    glDeleteFramebuffers(1, &target->picture);
    glDeleteRenderbuffers(3, target->buffers);
    *target = (kv_target){0};
}

static void attach(const kv_target *target, GLuint buffer, GLenum format, int samples) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, target->full_width,
                                     target->full_height);
    glFramebufferRenderbuffer(
        GL_FRAMEBUFFER, format == GL_RGBA8 ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_STENCIL_ATTACHMENT,
        GL_RENDERBUFFER, buffer);
}

static int within_limit(int value, int lowest, GLenum limit) {
    GLint highest;
    glGetIntegerv(limit, &highest);
    return value < lowest ? lowest : value > highest ? highest : value;
}

static void fit_buffers(kv_target *target, int width, int height, int samples) {
    width = within_limit(width, 1, GL_MAX_RENDERBUFFER_SIZE);
    height = within_limit(height, 1, GL_MAX_RENDERBUFFER_SIZE);
    samples = samples > 1 ? within_limit(samples, 0, GL_MAX_SAMPLES) : 0;
    bool filled = width >= target->full_width && height >= target->full_height;
    target->frames_unfilled = filled ? 0 : target->frames_unfilled + 1;
    target->width = width;
    target->height = height;
    bool fits = width <= target->full_width && height <= target->full_height;
    bool too_large = target->frames_unfilled > FRAMES_BEFORE_SHRINKING;
    if (fits && !too_large && samples == target->samples) {
        return;
    }
    kv_target old = too_large ? (kv_target){0} : *target;
    kv_free_target(target);
    *target = (kv_target){.width = width,
                          .height = height,
                          .samples = samples,
                          .full_width = width > old.full_width ? width : old.full_width,
                          .full_height = height > old.full_height ? height : old.full_height};
    glGenRenderbuffers(3, target->buffers);
    glGenFramebuffers(1, &target->smooth);
    glBindFramebuffer(GL_FRAMEBUFFER, target->smooth);
    attach(target, target->buffers[0], GL_RGBA8, samples);
    attach(target, target->buffers[1], GL_DEPTH24_STENCIL8, samples);
    glGenFramebuffers(1, &target->picture);
    glBindFramebuffer(GL_FRAMEBUFFER, target->picture);
    attach(target, target->buffers[2], GL_RGBA8, 0);
}

void kv_fit_target(kv_target *target, int width, int height, int samples, float world_scale) {
    // OpenGL cannot average samples and stretch in one copy.
    bool shrunk = world_scale > 0 && world_scale < 1;
    fit_buffers(target, width, height, shrunk ? 0 : samples);
    target->world_width = (int)ceilf((float)target->width * (shrunk ? world_scale : 1));
    target->world_height = (int)ceilf((float)target->height * (shrunk ? world_scale : 1));
}

// From the lower left corner of one to a rectangle of the other, which stays bound.
static void copy(GLuint from, int from_width, int from_height, GLuint to, int x, int y, int width,
                 int height) {
    bool stretched = width != from_width || height != from_height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, from_width, from_height, x, y, x + width, y + height,
                      GL_COLOR_BUFFER_BIT, stretched ? GL_LINEAR : GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
}

void kv_resolve_target(const kv_target *target) {
    copy(target->smooth, target->world_width, target->world_height, target->picture, 0, 0,
         target->width, target->height);
}

void kv_show_picture(kv_renderer *renderer, const kv_window *window) {
    int width, height;
    kv_window_size(window, &width, &height);
    kv_show_picture_in(renderer, window, 0, 0, width, height);
}

void kv_show_picture_in(kv_renderer *renderer, const kv_window *window, int x, int y, int width,
                        int height) {
    int window_width, window_height;
    kv_window_size(window, &window_width, &window_height);
    if (renderer->target.picture) {
        glDisable(GL_SCISSOR_TEST);
        copy(renderer->target.picture, renderer->target.width, renderer->target.height, 0, x,
             window_height - y - height, width, height);
    }
}

uint8_t *kv_read_picture(kv_renderer *renderer) {
    const kv_target *target = &renderer->target;
    size_t row = (size_t)target->width * 3;
    uint8_t *pixels = target->picture ? malloc(row * (size_t)target->height) : NULL;
    if (pixels) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, target->picture);
        for (int y = 0; y < target->height; y++) {
            glReadPixels(0, target->height - 1 - y, target->width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                         pixels + row * (size_t)y);
        }
    }
    return pixels;
}
