#include "play/hud.h"

#include <karmic/engine/player.h>
#include <karmic/engine/vehicle.h>

#include <stdio.h>
#include <string.h>

static const kv_color plain = {255, 255, 255, 255}, prompt = {255, 214, 92, 255},
                      trouble = {255, 168, 150, 255};

// Sizes are in 720ths of the picture's height.
typedef struct canvas {
    kv_renderer *renderer;
    float width, height, unit;
} canvas;

static void post(kg_notice *notices, const char *text, float seconds) {
    int replaced = 0;
    for (int i = 0; i < KG_NOTICES; i++) {
        replaced = strncmp(notices[i].text, text, sizeof notices->text - 1) == 0 ? i : replaced;
    }
    memmove(notices + replaced, notices + replaced + 1,
            (size_t)(KG_NOTICES - 1 - replaced) * sizeof *notices);
    kg_notice *newest = &notices[KG_NOTICES - 1];
    snprintf(newest->text, sizeof newest->text, "%s", text);
    newest->seconds_left = seconds;
}

void kg_show_message(kg_hud *hud, const char *text) {
    post(hud->messages, text, kp_min(2.5f + 0.05f * (float)strlen(text), 10));
}

void kg_show_problem(kg_hud *hud, const char *text) {
    post(hud->problems, text, 20);
}

void kg_age_hud(kg_hud *hud, float seconds) {
    hud->age += seconds;
    for (int i = 0; i < KG_NOTICES; i++) {
        hud->messages[i].seconds_left -= seconds;
        hud->problems[i].seconds_left -= seconds;
    }
}

// Turns spaces into line ends until every line fits, and returns how many lines there are.
static int wrap(const canvas *on, char *text, float size, float room) {
    int lines = 1;
    char *line = text, *last_space = NULL;
    for (char *c = text;; c++) {
        char ending = *c;
        if (ending && ending != ' ' && ending != '\n') {
            continue;
        }
        *c = '\0';
        if (last_space && kv_text_width(on->renderer, size, line) > room) {
            *last_space = '\n';
            line = last_space + 1;
            lines++;
        }
        *c = ending;
        if (!ending) {
            return lines;
        }
        last_space = ending == ' ' ? c : NULL;
        line = ending == ' ' ? line : c + 1;
        lines += ending == '\n';
    }
}

// Draws text on a dark plate and returns the height taken. `across` is 0 for the left edge and 0.5
// for the middle. The plate hangs from `y`, or stands on it if `upward`.
static float plate(const canvas *on, const char *text, float size, kv_color color, float opacity,
                   float across, float y, bool upward) {
    char wrapped[512];
    snprintf(wrapped, sizeof wrapped, "%s", text);
    size *= on->unit;
    float margin = 0.4f * size;
    float height = (float)wrap(on, wrapped, size, 0.9f * on->width) * size + 2 * margin;
    float width = kv_text_width(on->renderer, size, wrapped) + 4 * margin;
    float x = margin + across * (on->width - width - 2 * margin);
    y -= upward ? height : 0;
    opacity = kp_clamp(opacity, 0, 1);
    color.a = (uint8_t)(255 * opacity);
    kv_hud_box(on->renderer, x, y, width, height, (kv_color){14, 18, 26, (uint8_t)(175 * opacity)});
    kv_hud_text(on->renderer, x + 2 * margin, y + margin, size, color, wrapped);
    return height + 4 * on->unit;
}

static void draw_notices(const canvas *on, const kg_hud *hud) {
    float bottom = 0.88f * on->height, top = 8 * on->unit;
    for (int i = 0; i < KG_NOTICES; i++) {
        const kg_notice *message = &hud->messages[KG_NOTICES - 1 - i], *problem = &hud->problems[i];
        if (message->seconds_left > 0) {
            bottom -=
                plate(on, message->text, 24, plain, 2 * message->seconds_left, 0.5f, bottom, true);
        }
        if (problem->seconds_left > 0) {
            top += plate(on, problem->text, 17, trouble, problem->seconds_left, 0, top, false);
        }
    }
}

static bool can_use_something(const ke_actor *player) {
    const ke_actor *other;
    for (size_t i = 0; (other = ke_touching(player, i)); i++) {
        if (ke_actor_handlers(other)->used_by) {
            return true;
        }
    }
    return false;
}

static void draw_sight(const canvas *on, const kg_hud_state *state) {
    float x = on->width / 2, y = on->height / 2, dot = ceilf(1.5f * on->unit);
    if (state->player->physics == KE_PHYS_SWIMMING) {
        kv_hud_box(on->renderer, 0, 0, on->width, on->height, (kv_color){24, 96, 132, 70});
    }
    kv_hud_box(on->renderer, x - dot - 1, y - dot - 1, 2 * dot + 2, 2 * dot + 2,
               (kv_color){0, 0, 0, 110});
    kv_hud_box(on->renderer, x - dot, y - dot, 2 * dot, 2 * dot, plain);
    const ke_actor *vehicle = ke_vehicle_in_reach(state->player);
    const char *deed = can_use_something(state->player) ? "use"
                       : ke_is_overturned(vehicle)      ? "turn it over"
                       : vehicle                        ? "drive"
                                                        : NULL;
    if (deed) {
        char text[64];
        snprintf(text, sizeof text, "Press %s to %s", state->settings->bindings[KG_USE].label,
                 deed);
        plate(on, text, 22, prompt, 1, 0.5f, y + 48 * on->unit, false);
    }
}

static void draw_dashboard(const canvas *on, const ke_actor *vehicle, const kg_binding *keys) {
    char text[400];
    snprintf(text, sizeof text, "%.0f km/h",
             (double)(kp_length(vehicle->velocity) / KE_UU_PER_METRE * 3.6f));
    plate(on, text, 32, plain, 1, 1, on->height - 10 * on->unit, true);
    if (ke_is_overturned(vehicle)) {
        snprintf(text, sizeof text, "Press %s to turn it over", keys[KG_JUMP].label);
        plate(on, text, 22, prompt, 1, 0.5f, 0.3f * on->height, false);
    }
    snprintf(text, sizeof text, "%s %s %s %s: drive     %s: handbrake     %s: get out",
             keys[KG_ACCELERATE].label, keys[KG_STEER_LEFT].label, keys[KG_BRAKE].label,
             keys[KG_STEER_RIGHT].label, keys[KG_JUMP].label, keys[KG_USE].label);
    // It fades as the vehicle gathers speed.
    plate(on, text, 17, plain, 2 - kp_length(vehicle->velocity) / 200, 0.5f,
          on->height - 10 * on->unit, true);
}

void kg_draw_hud(const kg_hud *hud, const kg_hud_state *state, kv_renderer *renderer,
                 const kv_frame *frame) {
    canvas on = {renderer, (float)frame->width, (float)frame->height, (float)frame->height / 720};
    const kg_binding *keys = state->settings->bindings;
    const ke_actor *vehicle = ke_driven_vehicle(state->player);
    char text[400];
    if (state->paused) {
        kv_hud_box(renderer, 0, 0, on.width, on.height, (kv_color){8, 10, 16, 110});
        snprintf(text, sizeof text, "%s: go on      %s: restart      %s: quit",
                 keys[KG_PAUSE].label, keys[KG_RESTART].label, keys[KG_QUIT].label);
        plate(&on, text, 24, prompt, 1, 0.5f, 0.44f * on.height, false);
    } else if (vehicle) {
        draw_dashboard(&on, vehicle, keys);
    } else if (state->player) {
        draw_sight(&on, state);
    }
    if (state->paused || state->ended) {
        plate(&on, state->ended ? "Level complete" : "Paused", 48, plain, 1, 0.5f,
              0.42f * on.height, true);
    }
    if (state->replaying) {
        plate(&on, "Replay", 17, prompt, 1, 1, 8 * on.unit, false);
    } else if (!vehicle) {
        snprintf(text, sizeof text,
                 "%s %s %s %s: walk     %s: jump     %s: use     %s: shoot     %s: pause",
                 keys[KG_FORWARD].label, keys[KG_LEFT].label, keys[KG_BACK].label,
                 keys[KG_RIGHT].label, keys[KG_JUMP].label, keys[KG_USE].label, keys[KG_FIRE].label,
                 keys[KG_PAUSE].label);
        plate(&on, text, 17, plain, state->paused ? 1 : 12 - hud->age, 0.5f,
              on.height - 10 * on.unit, true);
    }
    draw_notices(&on, hud);
}
