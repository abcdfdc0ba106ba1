// The player's choices, from the Karmic.* sections of System/Karmic.ini and the user's own copy.
#pragma once

#include <karmic/engine/registry.h>

typedef enum kg_action {
    KG_FORWARD,
    KG_BACK,
    KG_LEFT,
    KG_RIGHT,
    KG_TURN_LEFT,
    KG_TURN_RIGHT,
    KG_LOOK_LEFT,
    KG_LOOK_RIGHT,
    KG_LOOK_UP,
    KG_LOOK_DOWN,
    KG_ACCELERATE,
    KG_BRAKE,
    KG_STEER_LEFT,
    KG_STEER_RIGHT,
    KG_JUMP,
    KG_USE,
    KG_FIRE,
    KG_PAUSE,
    KG_RESTART,
    KG_QUIT,
    KG_FULLSCREEN,
    KG_SCREENSHOT,
    KG_ACTION_COUNT,
} kg_action;

enum {
    KG_KEYS_PER_ACTION = 4
};

typedef struct kg_binding {
    int keys[KG_KEYS_PER_ACTION]; // 0 is none
    char label[24];               // the name of the first
} kg_binding;

typedef struct kg_settings {
    float width, height, samples, resolution_scale, field_of_view, volume, sensitivity;
    bool fullscreen, vsync, shadows, invert_mouse;
    char font[1024];
    kg_binding bindings[KG_ACTION_COUNT];
} kg_settings;

// A line that cannot be used gets a warning, and the value before it stands.
kg_settings kg_read_settings(ke_registry *registry);
