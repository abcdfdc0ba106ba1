#include "scene/textures.h"

#include <karmic/engine/resource.h>

#include <limits.h>
#include <stb_image.h>

static kv_texture_id decode(kv_renderer *renderer, ke_image_file file, bool opaque, int size[2]) {
    int length = file.size > INT_MAX ? 0 : (int)file.size, channels;
    bool known = stbi_info_from_memory(file.bytes, length, &size[0], &size[1], &channels);
    bool fits = known && size[0] <= KE_LARGEST_IMAGE && size[1] <= KE_LARGEST_IMAGE;
    uint8_t *rgba =
        fits ? stbi_load_from_memory(file.bytes, length, &size[0], &size[1], &channels, 4)
             : ke_decode_dds(file.bytes, file.size, size);
    if (!rgba) {
        return (kv_texture_id){0};
    }
    for (int i = 0; opaque && i < size[0] * size[1]; i++) {
        rgba[4 * i + 3] = 255;
    }
    kv_texture_id texture = kv_add_texture(renderer, rgba, size[0], size[1]);
    (fits ? stbi_image_free : free)(rgba);
    return texture;
}

kv_image kv_take_image(kv_images *images, kv_renderer *renderer, ke_log *log, const char *name,
                       ke_image_file file, bool opaque) {
    kv_image image = {.hash = ke_hash_more(opaque, file.bytes, file.size), .users = 1};
    for (int i = 0; i < images->count; i++) {
        if (images->items[i].hash == image.hash) {
            images->items[i].users++;
            return images->items[i];
        }
    }
    image.texture = decode(renderer, file, opaque, image.size);
    if (image.texture.value) {
        ke_array_push(images, image);
    } else {
        ke_warning(
            log, ke_at(NULL, 0),
            "the texture %s is left out: it must be a whole PNG, JPEG, TGA, BMP or DDS image of "
            "at most %d pixels a side",
            name ? name : "of a mesh", KE_LARGEST_IMAGE);
    }
    return image;
}

void kv_release_image(kv_images *images, kv_renderer *renderer, kv_texture_id texture) {
    for (int i = 0; i < images->count; i++) {
        if (images->items[i].texture.value == texture.value && --images->items[i].users == 0) {
            kv_remove_texture(renderer, texture);
            images->items[i] = images->items[--images->count];
            return;
        }
    }
}
