#include "render/internal.h"

#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

typedef struct file {
    uint8_t *bytes;
    size_t size;
} file;

// stb hands over the whole file at once.
static void keep(void *context, void *bytes, int size) {
    file *png = context;
    png->bytes = malloc((size_t)size);
    if (png->bytes) {
        png->size = (size_t)size;
        memcpy(png->bytes, bytes, png->size);
    }
}

uint8_t *kv_encode_picture(kv_renderer *renderer, size_t *size) {
    file png = {0};
    uint8_t *pixels = kv_read_picture(renderer);
    if (pixels) {
        const kv_target *target = &renderer->target;
        stbi_write_png_to_func(keep, &png, target->width, target->height, 3, pixels, 0);
    }
    free(pixels);
    *size = png.size;
    return png.bytes;
}

void kv_draw_to_window(kv_window *window) {
    (void)window;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

uint8_t *kv_encode_window(kv_window *window, size_t *size) {
    int width, height;
    kv_window_size(window, &width, &height);
    size_t row = (size_t)width * 3;
    uint8_t *pixels = row && height > 0 ? malloc(row * (size_t)height) : NULL;
    file png = {0};
    if (pixels) {
        kv_draw_to_window(window);
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
        // OpenGL's rows run upward.
        stbi_write_png_to_func(keep, &png, width, height, 3, pixels + row * (size_t)(height - 1),
                               -(int)row);
    }
    free(pixels);
    *size = png.size;
    return png.bytes;
}
