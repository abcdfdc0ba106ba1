// Hands each event to whoever has the keys: the console, a menu or the player.
#include "play/game.h"

#include <karmic/engine/containers.h>

#include "play/commands.h"
#include <math.h>

static bool is_mouse_key(int key) {
    return key >= KV_KEY_LEFT_MOUSE && key < KV_KEY_FIRST_PAD;
}

static bool presses(const kv_event *event) {
    return event->type == KV_EVENT_KEY_DOWN ||
           (event->type == KV_EVENT_KEY_PRESSURE && event->pressure > 0.6f);
}

void kg_act_on_menu(kg_game *game, kg_menu_result result) {
    if (result.goes_back || (result.item && !result.gesture.slides)) {
        kg_play_cue(&game->view.sounds, "Menu.Choose");
    } else if (result.moved) {
        kg_play_cue(&game->view.sounds, "Menu.Move");
    }
    if (result.goes_back) {
        kg_go_back(game);
    } else if (result.item) {
        result.item->act(game, result.item->index, result.gesture);
        kg_fill_menu(game);
    }
}

static void bind_key(kg_game *game, const kv_event *event) {
    kg_menu *menu = &game->menus.shown;
    kg_action action = (kg_action)menu->items.items[menu->selected].index;
    menu->waits_for_key = false;
    if (event->key == KV_KEY_ESCAPE) {
        return;
    }
    if (!kg_can_bind(event->key)) {
        kg_tell(game, "That key has no name, so it cannot be bound");
        return;
    }
    kg_actions robbed = kg_bind(game->settings.bindings, action, event->key);
    for (kg_action other = 0; other < KG_ACTION_COUNT; other++) {
        if (kg_has_action(robbed, other)) {
            kg_tell(game, "%s is no longer the key for “%s”", kg_key_label(event->key),
                    kg_describe_action(other)->title);
        }
    }
    // It is still down, and must not work the menu or its new action until it has been let go.
    kg_take_event(&game->input.controls, &game->settings, event);
    menu->held_key = event->key >= KV_KEY_FIRST_PAD ? event->key : 0;
    menu->repeat_in = INFINITY;
    kg_fill_menu(game);
}

static void show_console(kg_game *game, bool open) {
    kg_finish_rewind(game);
    game->console.open = open;
    game->console.stale = true;
    game->menus.shown.held_key = 0;
    game->menus.shown.sliding = false;
    kg_release_keys(&game->input.controls);
}

static void take_general_actions(kg_game *game, kg_actions actions) {
    game->settings.fullscreen ^= kg_has_action(actions, KG_FULLSCREEN);
    game->view.wants_screenshot |= kg_has_action(actions, KG_SCREENSHOT);
    for (int i = 0; i < KG_OVERLAY_COUNT; i++) {
        game->view.overlays[i] ^= kg_has_action(actions, (kg_action)(KG_SHOW_SHAPES + i));
    }
    if (kg_has_action(actions, KG_QUICK_SAVE) && !game->playing.backdrop) {
        kg_quick_save(game);
    } else if (kg_has_action(actions, KG_QUICK_LOAD) && !game->playing.backdrop) {
        kg_quick_load(game);
    }
}

static void type_in_console(kg_game *game, const kv_event *event) {
    if (event->type == KV_EVENT_TEXT && game->input.drops_text) {
        return;
    }
    char *line = kg_console_event(&game->console, event, game->view.display.window);
    if (line) {
        kg_save_console_history(&game->console, &game->session->log);
        kg_run_console_line(game, line);
        free(line);
    }
}

static void work_menu(kg_game *game, const kv_event *event, kg_actions actions) {
    if ((game->menus.press_delay > 0 && presses(event)) ||
        (game->menus.hover_delay > 0 && event->type == KV_EVENT_MOUSE_MOVE)) {
        return; // it was not meant for the menu
    }
    bool on_pause_page = kg_is_paused(game) && game->menus.page_count == 1;
    kg_box row = kg_item_box(&game->menus.shown, 0);
    bool clicks_level = event->type == KV_EVENT_KEY_DOWN && event->key == KV_KEY_LEFT_MOUSE &&
                        event->x > row.x + row.width + 60;
    kg_menu_result result = kg_menu_event(&game->menus.shown, &game->view.canvas, event);
    if (result.item || result.goes_back || result.moved) {
        kg_act_on_menu(game, result);
    } else if ((kg_has_action(actions, KG_PAUSE) && !game->playing.backdrop) ||
               (on_pause_page && clicks_level)) {
        kg_close_menus(game);
    } else if (on_pause_page && kg_has_action(actions, KG_RESTART)) {
        kg_play_map(game, game->playing.map);
    } else if (on_pause_page && kg_has_action(actions, KG_QUIT)) {
        game->quitting = true;
    }
}

static void change_focus(kg_game *game, bool gained) {
    // A game that runs on shows a file that was saved in an editor at once.
    if (!gained && game->settings.pause_in_background && game->menus.page_count == 0) {
        kg_open_menu(game, KG_PAGE_PAUSE);
    }
    game->input.focus_click_timer = gained && game->input.unfocused ? 0.2f : 0;
    game->input.unfocused = !gained;
    if (!gained) {
        kg_release_keys(&game->input.controls);
        game->menus.shown.held_key = 0;
        game->menus.shown.sliding = game->menus.shown.waits_for_key = false;
    }
}

static bool is_console_key(const kg_game *game, int key) {
    bool found = false;
    for (int i = 0; i < KG_KEYS_PER_ACTION; i++) {
        found |= game->settings.bindings[KG_CONSOLE].keys[i] == key;
    }
    return found;
}

static kg_actions actions_of(kg_game *game, const kv_event *event) {
    bool has_mouse = kg_has_control(game) && !game->playing.rewind.active && !game->input.unfocused;
    bool only_focuses =
        game->input.focus_click_timer > 0 && is_mouse_key(event->key) && presses(event);
    if ((event->type == KV_EVENT_MOUSE_MOVE && !has_mouse) || only_focuses) {
        return 0;
    }
    kg_actions actions = kg_take_event(&game->input.controls, &game->settings, event);
    // However the keys are bound, there must be a way to the menu.
    if (!actions && event->type == KV_EVENT_KEY_DOWN && event->key == KV_KEY_ESCAPE) {
        return (kg_actions)1 << KG_PAUSE;
    }
    return actions;
}

static void take_key_or_mouse(kg_game *game, const kv_event *event) {
    kg_actions actions = actions_of(game, event);
    bool types = game->console.open && event->letter;
    take_general_actions(game, types ? 0 : actions);
    if (kg_has_action(actions, KG_CONSOLE)) {
        show_console(game, !game->console.open);
    } else if (game->console.open && !types && kg_has_action(actions, KG_PAUSE)) {
        show_console(game, false);
    } else if (game->console.open) {
        type_in_console(game, event);
    } else if (game->menus.page_count > 0) {
        work_menu(game, event, actions);
    } else if (kg_has_action(actions, KG_PAUSE)) {
        kg_open_menu(game, KG_PAGE_PAUSE);
    } else if (kg_has_action(actions, KG_REWIND)) {
        kg_start_rewind(game);
    }
    if (game->console.open && game->console.stale) {
        kg_list_completions(game);
    }
}

void kg_take_input(kg_game *game, const kv_event *event) {
    if (presses(event)) {
        game->input.uses_pad = event->key >= KV_KEY_FIRST_PAD;
    }
    if (event->type == KV_EVENT_KEY_DOWN || event->type == KV_EVENT_KEY_REPEAT ||
        event->type == KV_EVENT_KEY_UP) {
        game->input.drops_text = event->type != KV_EVENT_KEY_UP && is_console_key(game, event->key);
    }
    if (event->type == KV_EVENT_QUIT) {
        game->quitting = game->closed = true;
    } else if (event->type == KV_EVENT_FOCUS_LOST || event->type == KV_EVENT_FOCUS_GAINED) {
        change_focus(game, event->type == KV_EVENT_FOCUS_GAINED);
    } else if (!game->menus.shown.waits_for_key) {
        take_key_or_mouse(game, event);
    } else if (presses(event) && event->key != game->menus.shown.held_key) {
        bind_key(game, event);
    } else if (event->key == game->menus.shown.held_key && !presses(event)) {
        game->menus.shown.held_key = 0;
    }
}
