#include "content.h"
#include "play/display.h"
#include "program.h"
#include "user_files.h"

#include <karmic/engine/file.h>
#include <karmic/engine/player.h>

#include <inttypes.h>

bool kg_draw_still(const kg_display *display, const kg_settings *settings, ke_level *level) {
    kv_scene *scene = kv_create_scene(display->renderer, level);
    if (!scene) {
        return false;
    }
    kv_frame frame = kg_start_frame(display, settings);
    const ke_actor *viewer = kv_choose_camera(level, &frame.camera);
    kv_draw_scene(scene, 1, viewer, &frame);
    kv_render(display->renderer, &frame);
    kv_destroy_scene(scene);
    return true;
}

bool kg_save_picture(const kg_display *display, const char *png, ke_log *log) {
    size_t size;
    uint8_t *bytes = kv_encode_picture(display->renderer, &size);
    if (!bytes) {
        ke_error(log, ke_at(png, 0), "there is no picture to write, or no memory for it");
        return false;
    }
    bool written = ke_write_file(png, bytes, size, log);
    free(bytes);
    return written;
}

bool kg_screenshot(ke_level *level, const char *png) {
    ke_log *log = ke_level_log(level);
    kg_settings settings = kg_read_settings(ke_level_registry(level));
    kg_display display;
    bool saved = kg_open_display(&display, &settings, true, log) &&
                 kg_draw_still(&display, &settings, level) && kg_save_picture(&display, png, log);
    kg_close_display(&display);
    return saved;
}

char *kg_picture_path(const char *map, uint64_t tick) {
    char *name = ke_format("%.*s-%" PRIu64 ".png", KE_SHOW(kg_map_stem(map)), tick);
    char *path = kg_data_path(name);
    if (!kg_make_folders(path, NULL) || ke_why_unwritable(path)) {
        free(path);
        path = ke_format("./%s", name);
    }
    free(name);
    return path;
}
