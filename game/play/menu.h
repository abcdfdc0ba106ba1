// A list of items that the mouse, the keyboard and a game controller all work. It knows nothing of
// what the items do, and needs a renderer only to be drawn.
#pragma once

#include "play/canvas.h"

#include <karmic/engine/class.h>

typedef enum kg_item_kind {
    KG_BUTTON,
    KG_HEADING,
    KG_SWITCH,
    KG_CHOICE,
    KG_SLIDER,
    KG_KEYS, // two columns: `value` and `pad_value`
} kg_item_kind;

// What the user did to an item. A plain press leaves it all zero.
typedef struct kg_gesture {
    int step; // -1 for left and 1 for right
    bool slides;
    float share; // of the way along a slider
    bool clears, by_pad;
} kg_gesture;

struct kg_game;

typedef struct kg_item {
    kg_item_kind kind;
    void (*act)(struct kg_game *game, int index, kg_gesture gesture);
    int index; // for `act`
    char label[96], value[64], pad_value[32];
    char note[400]; // shown while it is selected
    int number;     // above 0, shown before the label
    float share;    // of a slider
    bool on;        // a switch that is on, or a level that is won
    bool disabled, indented;
} kg_item;

// Starts zeroed. The items may be made afresh at any time.
typedef struct kg_menu {
    char title[96], subtitle[400];
    bool wide, grand; // for two columns; for the game's own name
    bool can_go_back;
    KE_ARRAY(kg_item) items;

    int selected, first_shown;
    bool sliding;
    bool waits_for_key; // the selected item does
    int typed_key;      // the last pressed here; one held from before does not repeat
    int held_key;       // a controller's, which repeats as a keyboard's would
    float repeat_in;
    float wheel; // notches not yet scrolled
} kg_menu;

typedef struct kg_menu_result {
    const kg_item *item; // that the gesture is for, or NULL
    kg_gesture gesture;
    bool goes_back;
    bool moved; // the selection did
} kg_menu_result;

// Labels it, and returns it to be filled in further. It lasts until the next is added.
kg_item *kg_add_item(kg_menu *menu, kg_item item, const char *label);
// After the items were made: selects one that can be, and scrolls no further than they go.
void kg_settle_menu(kg_menu *menu, const kg_canvas *on);
void kg_select_item(kg_menu *menu, const kg_canvas *on, int index);
// The event's place is in points.
kg_menu_result kg_menu_event(kg_menu *menu, const kg_canvas *on, const kv_event *event);
kg_menu_result kg_menu_time(kg_menu *menu, const kg_canvas *on, float seconds);

// The layout, which drawing and the mouse share.
int kg_rows_shown(const kg_canvas *on);
kg_box kg_item_box(const kg_menu *menu, int index);
// Of a slider's track, or of a choice with its arrows.
kg_box kg_control_box(const kg_menu *menu, int index);
kg_box kg_back_box(void);

// `pad` chooses whose keys the hints name.
void kg_draw_menu(const kg_menu *menu, const kg_canvas *on, bool pad);
