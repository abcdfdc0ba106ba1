#include "play/controls.h"

#include <karmic/engine/units.h>
#include <karmic/engine/vehicle.h>

#include <string.h>

static const float turn_per_count = 20, turn_per_second = 26000, steepest_look = 16000; // RU
static const float pressed = 0.5f;   // a trigger or a stick that is further down is a press
static const float chase_rate = 5;   // a second
static const float look_seconds = 1; // for which a chase camera stays where it is pointed

static void look(kg_controls *controls, float right, float up) {
    controls->yaw += right;
    controls->pitch = kp_clamp(controls->pitch + up, -steepest_look, steepest_look);
    if (controls->driving && (right != 0 || up != 0)) {
        controls->looking = look_seconds;
    }
}

kg_actions kg_take_event(kg_controls *controls, const kg_settings *settings,
                         const kv_event *event) {
    if (event->type == KV_EVENT_MOUSE_MOVE) {
        float rate = turn_per_count * settings->sensitivity;
        float rise = settings->invert_mouse ? event->dy : -event->dy;
        look(controls, event->dx * rate, rise * rate);
    }
    if (event->type == KV_EVENT_KEY_REPEAT) {
        return 0;
    }
    float pressure = event->type == KV_EVENT_KEY_PRESSURE
                         ? event->pressure
                         : (float)(event->type == KV_EVENT_KEY_DOWN);
    kg_actions started = 0;
    for (int action = 0; event->key && action < KG_ACTION_COUNT; action++) {
        for (int i = 0; i < KG_KEYS_PER_ACTION; i++) {
            if (settings->bindings[action].keys[i] != event->key) {
                continue;
            }
            if (pressure > pressed && controls->held[action][i] <= pressed) {
                controls->tapped[action] |= event->type == KV_EVENT_KEY_DOWN;
                started |= (kg_actions)1 << action;
            }
            controls->held[action][i] = pressure;
        }
    }
    return started;
}

static float amount(const kg_controls *controls, kg_action action) {
    float most = controls->tapped[action];
    for (int i = 0; i < KG_KEYS_PER_ACTION; i++) {
        most = kp_max(most, controls->held[action][i]);
    }
    return most;
}

static bool asks(const kg_controls *controls, kg_action action) {
    return amount(controls, action) > pressed;
}

bool kg_is_held(const kg_controls *controls, kg_action action) {
    bool held = false;
    for (int i = 0; i < KG_KEYS_PER_ACTION; i++) {
        held |= controls->held[action][i] > pressed;
    }
    return held;
}

static float axis(const kg_controls *controls, kg_action more, kg_action less) {
    return amount(controls, more) - amount(controls, less);
}

void kg_chase(kg_controls *controls, const ke_actor *vehicle, float blend, float seconds) {
    if (controls->driving && !vehicle) {
        controls->pitch = 0;
    }
    controls->driving = vehicle != NULL;
    controls->looking = kp_max(controls->looking - seconds, 0);
    if (vehicle && controls->looking == 0) {
        float share = 1 - expf(-chase_rate * seconds);
        float behind =
            remainderf(ke_vehicle_heading(vehicle, blend) - controls->yaw, KE_RU_PER_TURN);
        // One that tumbles has no heading worth following.
        controls->yaw += ke_is_overturned(vehicle) ? 0 : share * behind;
        controls->pitch += share * (KE_CHASE_PITCH - controls->pitch);
    }
}

ke_input kg_steer(kg_controls *controls, const kg_settings *settings, float seconds) {
    bool driving = controls->driving;
    float turn = turn_per_second * seconds;
    float right = axis(controls, KG_LOOK_RIGHT, KG_LOOK_LEFT),
          up = axis(controls, KG_LOOK_UP, KG_LOOK_DOWN) * (settings->invert_pad ? -1.0f : 1.0f);
    // Squared, so that a small tilt aims finely.
    float rate = turn * settings->pad_sensitivity * kp_min(hypotf(right, up), 1);
    look(controls, right * rate, up * rate / 2);
    controls->yaw += driving ? 0 : axis(controls, KG_TURN_RIGHT, KG_TURN_LEFT) * turn;
    controls->yaw = remainderf(controls->yaw, KE_RU_PER_TURN);
    return (ke_input){.forward = driving ? axis(controls, KG_ACCELERATE, KG_BRAKE)
                                         : axis(controls, KG_FORWARD, KG_BACK),
                      .right = driving ? axis(controls, KG_STEER_RIGHT, KG_STEER_LEFT)
                                       : axis(controls, KG_RIGHT, KG_LEFT),
                      .yaw = (int32_t)lroundf(controls->yaw),
                      .pitch = (int32_t)lroundf(controls->pitch),
                      .buttons = (asks(controls, KG_JUMP) ? KE_BUTTON_JUMP : 0) |
                                 (asks(controls, KG_USE) ? KE_BUTTON_USE : 0) |
                                 (asks(controls, KG_GRAB) ? KE_BUTTON_GRAB : 0) |
                                 (asks(controls, KG_FIRE) ? KE_BUTTON_FIRE : 0)};
}

void kg_forget_taps(kg_controls *controls) {
    memset(controls->tapped, 0, sizeof controls->tapped);
}

void kg_release_keys(kg_controls *controls) {
    *controls =
        (kg_controls){.yaw = controls->yaw, .pitch = controls->pitch, .driving = controls->driving};
}
