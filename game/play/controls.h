// Turns keys, the mouse and a game controller into the input of a tick.
#pragma once

#include "play/settings.h"

#include <karmic/engine/level.h>
#include <karmic/view/window.h>

// Starts zeroed.
typedef struct kg_controls {
    float held[KG_ACTION_COUNT][KG_KEYS_PER_ACTION]; // how far each key is down, from 0 to 1
    bool tapped[KG_ACTION_COUNT]; // pressed since the last tick, so that no short press is lost
    float yaw, pitch;             // RU
    bool driving;
    float looking; // seconds until a chase camera goes back behind its vehicle
} kg_controls;

// Returns the actions that the event starts.
kg_actions kg_take_event(kg_controls *controls, const kg_settings *settings, const kv_event *event);
bool kg_is_held(const kg_controls *controls, kg_action action);
// Turns the view by the keys held for `seconds`, and gives what the player now asks for.
ke_input kg_steer(kg_controls *controls, const kg_settings *settings, float seconds);
// Before kg_steer: swings the view round behind the player's vehicle, which is NULL on foot.
void kg_chase(kg_controls *controls, const ke_actor *vehicle, float blend, float seconds);
// After a tick has had the input.
void kg_forget_taps(kg_controls *controls);
// For when the window loses the focus, and the keys' release would not be heard.
void kg_release_keys(kg_controls *controls);
