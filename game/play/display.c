#include "play/display.h"

bool kg_open_display(kg_display *display, const kg_settings *settings, bool hidden, ke_log *log) {
    kv_window_def def = kv_default_window_def();
    def.width = (int)settings->width;
    def.height = (int)settings->height;
    def.fullscreen = settings->fullscreen;
    def.vsync = settings->vsync;
    def.hidden = hidden;
    kv_error error;
    const char *font = *settings->font ? settings->font : NULL;
    *display = (kg_display){.window = kv_open_window(&def, &error)};
    display->renderer = display->window ? kv_create_renderer(font, &error) : NULL;
    if (!display->renderer) {
        ke_error(log, ke_at(NULL, 0), "%s", error.text);
        return false;
    }
    if (!kv_has_font(display->renderer)) {
        ke_warning(log, ke_at(font, 0),
                   "no font can be read, so no text is drawn; install DejaVu Sans, or set Font "
                   "under [Karmic.Window] to a TrueType file");
    }
    return true;
}

void kg_close_display(kg_display *display) {
    kv_destroy_renderer(display->renderer);
    kv_close_window(display->window);
}

kv_frame kg_start_frame(const kg_display *display, const kg_settings *settings) {
    kv_frame frame = kv_default_frame();
    frame.width = (int)settings->width;
    frame.height = (int)settings->height;
    if (kv_window_is_on_screen(display->window)) {
        kv_window_size(display->window, &frame.width, &frame.height);
        frame.width = (int)((float)frame.width * settings->resolution_scale);
        frame.height = (int)((float)frame.height * settings->resolution_scale);
    }
    frame.samples = (int)settings->samples;
    frame.shadows = settings->shadows;
    frame.camera.field_of_view = settings->field_of_view * KP_PI / 180;
    return frame;
}
