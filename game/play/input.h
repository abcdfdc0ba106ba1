// Who has the keys, and what is held.
#pragma once

#include "play/console.h"
#include "play/controls.h"
#include "play/menu.h"

typedef struct kg_game kg_game;

typedef struct kg_input {
    kg_controls controls;
    bool uses_pad;           // it was touched last, so prompts name its buttons
    bool unfocused;          // since the window lost the focus
    float focus_click_timer; // seconds for which a click only brings the window forward
    bool drops_text;         // the console's own key was the last pressed
} kg_input;

// The event's place is in points.
void kg_take_input(kg_game *game, const kv_event *event);
void kg_act_on_menu(kg_game *game, kg_menu_result result);
