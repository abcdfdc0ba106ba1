// A window, seen or not, with a renderer: what playing and screenshots share.
#pragma once

#include "play/settings.h"

#include <karmic/game/play.h>
#include <karmic/view/scene.h>

// Reports a failure. Close it either way.
bool kg_open_display(kg_display *display, const kg_settings *settings, bool hidden, ke_log *log);
// A frame of the size and quality that the settings ask for.
kv_frame kg_start_frame(const kg_display *display, const kg_settings *settings);

// Draws the level from kv_choose_camera.
bool kg_draw_still(const kg_display *display, const kg_settings *settings, ke_level *level);
// Writes the last frame. Reports a failure.
bool kg_save_picture(const kg_display *display, const char *png, ke_log *log);
