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
