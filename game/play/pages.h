// The pages of the menus, and which of them are open.
#pragma once

#include "play/menu.h"

typedef struct kg_game kg_game;

typedef enum kg_page {
    KG_PAGE_START,
    KG_PAGE_PUZZLES,
    KG_PAGE_SANDBOXES,
    KG_PAGE_MODS,
    KG_PAGE_PAUSE,
    KG_PAGE_WON,
    KG_PAGE_SETTINGS,
    KG_PAGE_KEYS,
    KG_PAGE_OVERLAYS,
} kg_page;

typedef struct kg_open_page {
    kg_page page;
    int selected; // while another lies over it
} kg_open_page;

typedef struct kg_menus {
    kg_open_page pages[4]; // the last is the one shown
    int page_count;
    kg_menu shown;
    float until_won_page; // seconds; 0 once it has been shown
    float press_delay;    // seconds for which a page that came unasked takes no presses
    float hover_delay;    // seconds for which the pointer may jump by itself, as it is set free
    float key_wait;       // seconds left in which to press the key that is being bound
    int previewed;        // 1 more than the index of the map that the selection rests on
    float until_preview;  // seconds
} kg_menus;

void kg_open_menu(kg_game *game, kg_page page);
void kg_close_menus(kg_game *game);
void kg_go_back(kg_game *game);
// Makes the items of the page that is shown afresh.
void kg_fill_menu(kg_game *game);
void kg_update_menu(kg_game *game, float seconds);
void kg_add_link(kg_game *game, kg_page page, const char *label, const char *note);
