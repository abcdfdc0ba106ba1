// The player's choices, from the Karmic.* sections of System/Karmic.ini and the user's own copy.
#pragma once

#include "play/bindings.h"

#include <karmic/engine/registry.h>

// For the quality, the samples and the resolution: whatever suits the machine.
#define KG_AUTO (-1.0f)

typedef struct kg_settings {
    float width, height, samples, resolution_scale, field_of_view, volume, sensitivity;
    float quality; // a kv_quality
    float pad_sensitivity, rewind_seconds;
    bool fullscreen, vsync, shadows, invert_mouse, invert_pad, pause_in_background;
    char font[1024];
    kg_binding bindings[KG_ACTION_COUNT];
} kg_settings;

kg_settings kg_default_settings(void);
// A line that cannot be used gets a warning, and the value before it stands.
kg_settings kg_read_settings(ke_registry *registry);
bool kg_settings_differ(const kg_settings *a, const kg_settings *b);
// Writes the lines in which `now` differs from `before` into the user's file, and keeps the rest of
// it as it is. Reports a failure.
bool kg_save_settings(const kg_settings *before, const kg_settings *now, ke_log *log);
