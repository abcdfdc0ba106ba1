// What is written over the picture: the level's messages, problems with files, and prompts.
#pragma once

#include "play/settings.h"

#include <karmic/engine/level.h>
#include <karmic/view/renderer.h>

enum {
    KG_NOTICES = 3
};

typedef struct kg_notice {
    char text[400];
    float seconds_left;
} kg_notice;

// Starts zeroed. The newest notices come last.
typedef struct kg_hud {
    kg_notice messages[KG_NOTICES], problems[KG_NOTICES];
    float age;
} kg_hud;

typedef struct kg_hud_state {
    const kg_settings *settings;
    const ke_actor *player; // may be NULL
    bool paused, replaying, ended;
} kg_hud_state;

void kg_show_message(kg_hud *hud, const char *text);
void kg_show_problem(kg_hud *hud, const char *text);
void kg_age_hud(kg_hud *hud, float seconds);
void kg_draw_hud(const kg_hud *hud, const kg_hud_state *state, kv_renderer *renderer,
                 const kv_frame *frame);
