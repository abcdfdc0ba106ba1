#include "play/controls.h"

#include <karmic/engine/units.h>

#include <string.h>

static const float turn_per_count = 20, turn_per_second = 26000, steepest_look = 16000; // RU

unsigned kg_take_event(kg_controls *controls, const kg_settings *settings, const kv_event *event) {
    if (event->type == KV_EVENT_MOUSE_MOVE) {
        float rate = turn_per_count * settings->sensitivity;
        float rise = settings->invert_mouse ? event->dy : -event->dy;
        controls->yaw += event->dx * rate;
        controls->pitch = kp_clamp(controls->pitch + rise * rate, -steepest_look, steepest_look);
    }
    unsigned started = 0;
    for (int action = 0; event->key && action < KG_ACTION_COUNT; action++) {
        for (int i = 0; i < KG_KEYS_PER_ACTION; i++) {
            if (settings->bindings[action].keys[i] != event->key) {
                continue;
            }
            if (event->type == KV_EVENT_KEY_DOWN) {
                controls->held[action] |= (uint8_t)(1 << i);
                controls->tapped[action] = true;
                started |= 1u << action;
            } else {
                controls->held[action] &= (uint8_t) ~(1 << i);
            }
        }
    }
    return started;
}

static bool asks(const kg_controls *controls, kg_action action) {
    return controls->held[action] || controls->tapped[action];
}

static float axis(const kg_controls *controls, kg_action more, kg_action less) {
    return (float)(asks(controls, more) - asks(controls, less));
}

ke_input kg_steer(kg_controls *controls, float seconds) {
    controls->yaw += axis(controls, KG_TURN_RIGHT, KG_TURN_LEFT) * turn_per_second * seconds;
    controls->yaw = remainderf(controls->yaw, KE_RU_PER_TURN);
    return (ke_input){.forward = axis(controls, KG_FORWARD, KG_BACK),
                      .right = axis(controls, KG_RIGHT, KG_LEFT),
                      .yaw = (int32_t)lroundf(controls->yaw),
                      .pitch = (int32_t)lroundf(controls->pitch),
                      .buttons = (asks(controls, KG_JUMP) ? KE_BUTTON_JUMP : 0) |
                                 (asks(controls, KG_USE) ? KE_BUTTON_USE : 0) |
                                 (asks(controls, KG_FIRE) ? KE_BUTTON_FIRE : 0)};
}

void kg_forget_taps(kg_controls *controls) {
    memset(controls->tapped, 0, sizeof controls->tapped);
}

void kg_release_keys(kg_controls *controls) {
    *controls = (kg_controls){.yaw = controls->yaw, .pitch = controls->pitch};
}
