// The state of the game, which its files share. Only play.c draws or works the window; the rest
// runs without one.
#pragma once

#include "catalog.h"
#include "history.h"
#include "play/console.h"
#include "play/controls.h"
#include "play/hud.h"
#include "play/menu.h"
#include "play/overlays.h"
#include "play/play.h"
#include "play/sounds.h"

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

typedef struct kg_rewind {
    bool active;
    uint64_t from, tick;  // where it began, and what is shown
    uint64_t exact_tick;  // the last at which the level was made afresh
    bool misses_actors;   // that were there at `tick`
    float seconds, ticks; // for which it has run; due and not yet shown
} kg_rewind;

typedef struct kg_game {
    kg_session *session;
    const kg_level_source *source; // NULL unless another program is the host
    ke_log terminal;               // where the session's messages went before the game had them too
    kg_settings settings, saved_settings;
    bool wrote_settings; // so the next reload is of our own doing
    kg_catalog catalog;
    bool quitting, closed, failed;
    bool records; // the game got under way, so the --record file is to be written

    kg_display display; // all NULL without a window
    kv_scene *scene;
    bool scene_is_stale, wants_screenshot;
    kg_sounds sounds;
    kg_canvas canvas; // its size alone

    ke_level *level;
    char *map;       // its path, or the source's name
    bool backdrop;   // it only runs behind the start menu
    bool quiet;      // its messages and sounds are dropped
    bool has_replay; // --replay is for this map
    bool won, has_quick_save;
    double won_at;
    float until_won_page; // seconds; 0 once it has been shown
    float age;            // seconds since it was opened
    ke_tick_accumulator due;
    kg_history *history;
    kg_rewind rewind;

    kg_controls controls;
    bool uses_pad;           // it was touched last, so prompts name its buttons
    bool unfocused;          // since the window lost the focus
    float focus_click_timer; // seconds for which a click only brings the window forward
    bool drops_text;         // the console's own key was the last pressed
    kg_hud hud;
    kg_console console;
    bool overlays[KG_OVERLAY_COUNT];
    kg_timings timings;

    kg_open_page pages[4]; // the last is the one shown
    int page_count;
    kg_menu menu;
    float deaf_menu;     // seconds for which one that came unasked takes no presses
    float deaf_hover;    // seconds for which the pointer may jump by itself, as it is set free
    float key_wait;      // seconds left in which to press the key that is being bound
    int previewed;       // 1 more than the index of the map that the selection rests on
    float until_preview; // seconds
} kg_game;

// game.c
// From now on the session's messages reach the HUD and the console too. End it either way.
void kg_begin_game(kg_game *game, kg_session *session, const kg_level_source *source);
void kg_end_game(kg_game *game);
// One frame's worth of everything but input and drawing.
void kg_update_game(kg_game *game, float seconds);
// To the player, the console and the terminal.
void kg_tell(kg_game *game, const char *format, ...) KE_PRINTF(2);
bool kg_is_paused(const kg_game *game);
bool kg_is_replaying(const kg_game *game);
// Whether the keys and the mouse are the player's, and not a menu's or the console's.
bool kg_has_control(const kg_game *game);
void kg_keep_settings(kg_game *game);

// levels.c. Where one of these fails it says why, and the level that was there goes on.
ke_level_def kg_level_def(kg_game *game);
// `path` is of a map or a saved game. It is the source's name, if there is a source.
bool kg_play_map(kg_game *game, const char *path);
bool kg_show_backdrop(kg_game *game, const char *path);
// Opens the start menu over a level.
bool kg_go_to_start(kg_game *game);
void kg_play_next(kg_game *game);
void kg_quick_save(kg_game *game);
void kg_quick_load(kg_game *game);
bool kg_set_mod(kg_game *game, int mod, bool on);
// Closes the level that was there.
void kg_swap_level(kg_game *game, ke_level *level);
// Writes the --record file, if a level is being played.
void kg_keep_recording(kg_game *game);
// A player who has fallen out of the world starts again. False if none can be made.
bool kg_provide_player(kg_game *game);
void kg_look_as_player(kg_game *game);

// rewind.c
void kg_start_rewind(kg_game *game);
void kg_update_rewind(kg_game *game, float seconds);
// Makes the level what it was at the tick that is shown. Does nothing unless it is rewinding.
void kg_finish_rewind(kg_game *game);

// input.c. The event's place is in points.
void kg_take_input(kg_game *game, const kv_event *event);
void kg_act_on_menu(kg_game *game, kg_menu_result result);

// pages.c
void kg_open_menu(kg_game *game, kg_page page);
void kg_close_menus(kg_game *game);
void kg_go_back(kg_game *game);
// Makes the items of the page that is shown afresh.
void kg_fill_menu(kg_game *game);
void kg_update_menu(kg_game *game, float seconds);
void kg_add_link(kg_game *game, kg_page page, const char *label, const char *note);

// settings_pages.c
void kg_fill_settings_page(kg_game *game);
void kg_fill_keys_page(kg_game *game);
void kg_fill_overlays_page(kg_game *game);

// commands.c
void kg_run_console_line(kg_game *game, const char *line);
void kg_list_completions(kg_game *game);
// Of the command being typed. The caller frees it.
char *kg_console_usage(const kg_game *game);
