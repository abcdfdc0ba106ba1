// What the player can do, and the keys for each.
#pragma once

#include <karmic/engine/text.h>

#include <stdint.h>

typedef enum kg_action {
    KG_FORWARD,
    KG_BACK,
    KG_LEFT,
    KG_RIGHT,
    KG_JUMP,
    KG_USE,
    KG_GRAB,
    KG_FIRE,
    KG_REWIND,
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
    KG_PAUSE,
    KG_QUICK_SAVE,
    KG_QUICK_LOAD,
    KG_CONSOLE,
    KG_FULLSCREEN,
    KG_SCREENSHOT,
    KG_SHOW_SHAPES, // these five are in the order of kg_overlay
    KG_SHOW_CONTACTS,
    KG_SHOW_JOINTS,
    KG_SHOW_SLEEP,
    KG_SHOW_TIMINGS,
    KG_RESTART,
    KG_QUIT,
    KG_ACTION_COUNT,
} kg_action;

// A bit for each.
typedef uint64_t kg_actions;

static inline bool kg_has_action(kg_actions actions, kg_action action) {
    return actions >> action & 1;
}

typedef struct kg_action_info {
    const char *name; // in [Karmic.Keys]
    const char *title, *usual;
    unsigned situations; // in which it acts; one key serves two actions that share none
    const char *heading; // of the group that it starts in the menu, or NULL
} kg_action_info;

enum {
    KG_KEYS_PER_ACTION = 4
};

typedef struct kg_binding {
    int keys[KG_KEYS_PER_ACTION]; // 0 is none, and those come last
} kg_binding;

const kg_action_info *kg_describe_action(kg_action action);
// Key names with commas between them, or none at all. On failure it changes nothing.
bool kg_read_binding(kg_binding *binding, const char *text);
void kg_write_binding(const kg_binding *binding, ke_text *out);

// `pad` chooses between a game controller's keys, and those of the keyboard and the mouse.
// The first of those, or 0.
int kg_first_key(const kg_binding *binding, bool pad);
void kg_unbind(kg_binding *binding, bool pad);
// Whether a settings file can name the key.
bool kg_can_bind(int key);
// Puts the key in the place of the action's first of its kind, and takes it from the actions that
// it would clash with, which it returns.
kg_actions kg_bind(kg_binding bindings[KG_ACTION_COUNT], kg_action action, int key);
// For the player to read: "E", "Left click", "RT". "" for 0.
const char *kg_key_label(int key);
