#include "play/settings.h"

#include "core/memory.h"
#include "core/text.h"

#include <karmic/view/window.h>

#include <stdio.h>

typedef struct setting {
    const char *section, *key, *usual;
    bool (*read)(const struct setting *row, void *field, const char *text);
    size_t offset;
    double low, high;
} setting;

static bool read_number(const setting *row, void *field, const char *text) {
    double value;
    size_t length = ke_read_number(ke_span_of(text), &value);
    if (length == 0 || text[length] || value < row->low || value > row->high) {
        return false;
    }
    *(float *)field = (float)value;
    return true;
}

static bool read_flag(const setting *row, void *field, const char *text) {
    (void)row;
    bool yes = ke_same_text(text, "True") || ke_same_text(text, "1");
    if (!yes && !ke_same_text(text, "False") && !ke_same_text(text, "0")) {
        return false;
    }
    *(bool *)field = yes;
    return true;
}

static bool read_path(const setting *row, void *field, const char *text) {
    return snprintf(field, (size_t)row->high, "%s", text) < row->high;
}

// Key names with commas between them. None at all unbinds the action.
static bool read_keys(const setting *row, void *field, const char *text) {
    (void)row;
    kg_binding binding = {0};
    for (int count = 0; *text; count++) {
        const char *end = text + strcspn(text, ",");
        char name[sizeof binding.label];
        snprintf(name, sizeof name, "%.*s", KE_SHOW(ke_span_trim(ke_span_between(text, end))));
        int key = kv_key_from_name(ke_same_text(name, "Comma") ? "," : name);
        if (!key || count == KG_KEYS_PER_ACTION) {
            return false;
        }
        if (count == 0) {
            memcpy(binding.label, name, strlen(name) + 1);
        }
        binding.keys[count] = key;
        text = *end ? end + 1 : end;
    }
    *(kg_binding *)field = binding;
    return true;
}

#define FIELD(name) .offset = offsetof(kg_settings, name)

static const char window[] = "Karmic.Window", sound[] = "Karmic.Sound", mouse[] = "Karmic.Mouse",
                  keys[] = "Karmic.Keys";

static const setting table[] = {
    {window, "Width", "1280", read_number, FIELD(width), 64, 16384},
    {window, "Height", "720", read_number, FIELD(height), 64, 16384},
    {window, "bFullscreen", "False", read_flag, FIELD(fullscreen)},
    {window, "bVSync", "True", read_flag, FIELD(vsync)},
    {window, "bShadows", "True", read_flag, FIELD(shadows)},
    {window, "AntiAliasing", "4", read_number, FIELD(samples), 0, 32},
    {window, "ResolutionScale", "1", read_number, FIELD(resolution_scale), 0.1, 2},
    {window, "FieldOfView", "68", read_number, FIELD(field_of_view), 20, 140},
    {window, "Font", "", read_path, FIELD(font), 0, sizeof(((kg_settings *)0)->font)},
    {sound, "Volume", "0.8", read_number, FIELD(volume), 0, 1},
    {mouse, "Sensitivity", "1", read_number, FIELD(sensitivity), 0, 100},
    {mouse, "bInvert", "False", read_flag, FIELD(invert_mouse)},
    {keys, "Forward", "W,Up,PadLeftStickUp", read_keys, FIELD(bindings[KG_FORWARD])},
    {keys, "Back", "S,Down,PadLeftStickDown", read_keys, FIELD(bindings[KG_BACK])},
    {keys, "Left", "A,PadLeftStickLeft", read_keys, FIELD(bindings[KG_LEFT])},
    {keys, "Right", "D,PadLeftStickRight", read_keys, FIELD(bindings[KG_RIGHT])},
    {keys, "TurnLeft", "Left", read_keys, FIELD(bindings[KG_TURN_LEFT])},
    {keys, "TurnRight", "Right", read_keys, FIELD(bindings[KG_TURN_RIGHT])},
    {keys, "LookLeft", "PadRightStickLeft", read_keys, FIELD(bindings[KG_LOOK_LEFT])},
    {keys, "LookRight", "PadRightStickRight", read_keys, FIELD(bindings[KG_LOOK_RIGHT])},
    {keys, "LookUp", "PadRightStickUp", read_keys, FIELD(bindings[KG_LOOK_UP])},
    {keys, "LookDown", "PadRightStickDown", read_keys, FIELD(bindings[KG_LOOK_DOWN])},
    {keys, "Accelerate", "W,Up,PadRightTrigger", read_keys, FIELD(bindings[KG_ACCELERATE])},
    {keys, "Brake", "S,Down,PadLeftTrigger", read_keys, FIELD(bindings[KG_BRAKE])},
    {keys, "SteerLeft", "A,Left,PadLeftStickLeft", read_keys, FIELD(bindings[KG_STEER_LEFT])},
    {keys, "SteerRight", "D,Right,PadLeftStickRight", read_keys, FIELD(bindings[KG_STEER_RIGHT])},
    {keys, "Jump", "Space,PadA", read_keys, FIELD(bindings[KG_JUMP])},
    {keys, "Use", "E,RightMouse,PadX", read_keys, FIELD(bindings[KG_USE])},
    {keys, "Fire", "LeftMouse,Left Ctrl,PadRightTrigger", read_keys, FIELD(bindings[KG_FIRE])},
    {keys, "Pause", "Escape,PadStart", read_keys, FIELD(bindings[KG_PAUSE])},
    {keys, "Restart", "R,PadY", read_keys, FIELD(bindings[KG_RESTART])},
    {keys, "Quit", "Q", read_keys, FIELD(bindings[KG_QUIT])},
    {keys, "Fullscreen", "F11", read_keys, FIELD(bindings[KG_FULLSCREEN])},
    {keys, "Screenshot", "F12", read_keys, FIELD(bindings[KG_SCREENSHOT])},
};

typedef struct reading {
    kg_settings settings;
    const char *section;
    ke_log *log;
} reading;

static void complain(const reading *self, const setting *row, const char *value, ke_place place) {
    char range[64];
    snprintf(range, sizeof range, "a number from %g to %g", row->low, row->high);
    const char *wanted = row->read == read_number ? range
                         : row->read == read_flag ? "True or False"
                         : row->read == read_path
                             ? "a shorter path"
                             : "up to four keys, such as W,Up,Left Shift,Mouse4";
    ke_warning(self->log, place, "%s is '%.60s', but needs %s", row->key, value, wanted);
}

static void read_line(void *context, const char *key, const char *value, ke_place place) {
    reading *self = context;
    ke_nearest nearest = ke_nearest_to(ke_span_of(key));
    for (const setting *row = table; row < table + KE_COUNT(table); row++) {
        if (row->section != self->section) {
            continue;
        }
        if (ke_same_text(row->key, key)) {
            if (!row->read(row, (char *)&self->settings + row->offset, value)) {
                complain(self, row, value, place);
            }
            return;
        }
        ke_nearest_offer(&nearest, row->key);
    }
    ke_warning(self->log, place, "[%s] has no setting %.60s%s", self->section, key,
               ke_nearest_hint(&nearest));
}

kg_settings kg_read_settings(ke_registry *registry) {
    reading self = {.log = ke_registry_log(registry)};
    for (const setting *row = table; row < table + KE_COUNT(table); row++) {
        row->read(row, (char *)&self.settings + row->offset, row->usual);
    }
    const char *const sections[] = {window, sound, mouse, keys};
    for (int i = 0; i < KE_COUNT(sections); i++) {
        self.section = sections[i];
        ke_registry_visit_settings(registry, self.section, read_line, &self);
    }
    return self.settings;
}
