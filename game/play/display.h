// A window, seen or not, with a renderer: what playing and screenshots share.
#pragma once

#include "play/settings.h"

#include <karmic/view/scene.h>

typedef struct kg_display {
    kv_window *window;
    kv_renderer *renderer;
} kg_display;

// Reports a failure. Close it either way.
bool kg_open_display(kg_display *display, const kg_settings *settings, bool hidden, ke_log *log);
void kg_close_display(kg_display *display);
// A frame of the size and quality that the settings ask for.
kv_frame kg_start_frame(const kg_display *display, const kg_settings *settings);

// Draws the level from kv_choose_camera.
bool kg_draw_still(const kg_display *display, const kg_settings *settings, ke_level *level);
// Writes the last frame. Reports a failure.
bool kg_save_picture(const kg_display *display, const char *png, ke_log *log);
// A path in the user's data folder, which is made if need be, for the caller to free.
char *kg_picture_path(const char *map, uint64_t tick);
