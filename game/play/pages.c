// The menus' pages, and the way from one to another.
#include "play/game.h"

#include "play/settings_pages.h"
#include <karmic/engine/containers.h>

#define SET_TEXT(field, ...) ke_snprintf(field, sizeof(field), __VA_ARGS__)

static const float preview_delay = 0.3f;

static void follow_link(kg_game *game, int page, kg_gesture gesture) {
    (void)gesture;
    kg_open_menu(game, (kg_page)page);
}

void kg_add_link(kg_game *game, kg_page page, const char *label, const char *note) {
    kg_item *item =
        kg_add_item(&game->menus.shown, (kg_item){.act = follow_link, .index = page}, label);
    SET_TEXT(item->note, "%s", note);
}

typedef enum deed {
    RESUME,
    RESTART,
    NEXT_LEVEL,
    QUICK_SAVE,
    QUICK_LOAD,
    TO_START,
    QUIT,
} deed;

static void do_deed(kg_game *game, int which, kg_gesture gesture) {
    (void)gesture;
    switch ((deed)which) {
    case RESUME:
        kg_close_menus(game);
        break;
    case RESTART:
        kg_play_map(game, game->playing.map);
        break;
    case NEXT_LEVEL:
        kg_play_next(game);
        break;
    case QUICK_SAVE:
        kg_quick_save(game);
        break;
    case QUICK_LOAD:
        kg_quick_load(game);
        break;
    case TO_START:
        kg_go_to_start(game);
        break;
    case QUIT:
        game->quitting = true;
        break;
    }
}

static kg_item *add_deed(kg_game *game, deed which, const char *label) {
    return kg_add_item(&game->menus.shown, (kg_item){.act = do_deed, .index = which}, label);
}

static kg_item *with_key(const kg_game *game, kg_item *item, kg_action action) {
    int key = kg_first_key(&game->settings.bindings[action], game->input.uses_pad);
    SET_TEXT(item->value, "%s", kg_key_label(key));
    return item;
}

static void play_entry(kg_game *game, int index, kg_gesture gesture) {
    (void)gesture;
    const kg_map_entry *entry = &game->catalog.maps.items[index];
    if (entry->mod < 0 || kg_set_mod(game, entry->mod, true)) {
        kg_play_map(game, entry->path);
    }
}

static void write_time(char *text, size_t size, double seconds) {
    long tenths = lround(10 * fmin(seconds, 1e8));
    ke_snprintf(text, size, "%ld:%02ld.%ld", tenths / 600, tenths / 10 % 60, tenths % 10);
}

static kg_item *add_map(kg_game *game, const kg_map_entry *entry, const char *label) {
    kg_item made = {.act = play_entry, .index = (int)(entry - game->catalog.maps.items)};
    SET_TEXT(made.note, "%s",
             *entry->briefing->description ? entry->briefing->description : entry->briefing->goal);
    return kg_add_item(&game->menus.shown, made, label);
}

static kg_item *list_map(kg_game *game, const kg_map_entry *entry) {
    kg_item *item = add_map(game, entry, kg_entry_title(entry));
    item->on = entry->best_seconds >= 0;
    if (item->on) {
        write_time(item->value, sizeof item->value, entry->best_seconds);
    }
    return item;
}

static int count_maps(const kg_catalog *catalog, ke_level_kind kind, bool only_won) {
    int count = 0;
    for (int i = 0; i < catalog->maps.count; i++) {
        const kg_map_entry *entry = &catalog->maps.items[i];
        count += entry->mod < 0 && entry->briefing->kind == kind &&
                 (!only_won || entry->best_seconds >= 0);
    }
    return count;
}

static kg_item *last_item(const kg_game *game) {
    return &game->menus.shown.items.items[game->menus.shown.items.count - 1];
}

static void fill_start_page(kg_game *game) {
    const kg_catalog *catalog = &game->catalog;
    int puzzles = count_maps(catalog, KE_LEVEL_PUZZLE, false), mods_on = 0;
    int won = count_maps(catalog, KE_LEVEL_PUZZLE, true);
    game->menus.shown.grand = true;
    SET_TEXT(game->menus.shown.title, "KARMIC");
    SET_TEXT(game->menus.shown.subtitle, "Puzzles of weight, hinge and motor");
    const kg_map_entry *next = kg_next_to_play(catalog);
    if (next) {
        kg_item *item = add_map(game, next, won > 0 && won < puzzles ? "Continue" : "Play");
        SET_TEXT(item->value, "%.30s", kg_entry_title(next));
    }
    if (puzzles > 0) {
        kg_add_link(game, KG_PAGE_PUZZLES, "Puzzles", "Each has a goal, and teaches one idea.");
        SET_TEXT(last_item(game)->value, "%d of %d won", won, puzzles);
    }
    if (count_maps(catalog, KE_LEVEL_SANDBOX, false) > 0) {
        kg_add_link(game, KG_PAGE_SANDBOXES, "Sandboxes", "Machines to play with as you please.");
    }
    for (int i = 0; i < catalog->mods.count; i++) {
        mods_on += catalog->mods.items[i].on;
    }
    if (catalog->mods.count > 0) {
        kg_add_link(game, KG_PAGE_MODS, "Mods", "Switch mods on and off, and play their maps.");
    }
    if (mods_on > 0) {
        SET_TEXT(last_item(game)->value, "%d on", mods_on);
    }
    kg_add_link(game, KG_PAGE_SETTINGS, "Settings", "Keys, picture and sound.");
    add_deed(game, QUIT, "Quit");
}

static void fill_maps_page(kg_game *game, ke_level_kind kind) {
    SET_TEXT(game->menus.shown.title, "%s", kind == KE_LEVEL_PUZZLE ? "Puzzles" : "Sandboxes");
    if (kind == KE_LEVEL_PUZZLE) {
        SET_TEXT(game->menus.shown.subtitle, "%d of %d won", count_maps(&game->catalog, kind, true),
                 count_maps(&game->catalog, kind, false));
    }
    for (int i = 0, number = 0; i < game->catalog.maps.count; i++) {
        const kg_map_entry *entry = &game->catalog.maps.items[i];
        if (entry->mod < 0 && entry->briefing->kind == kind) {
            list_map(game, entry)->number = kind == KE_LEVEL_PUZZLE ? ++number : 0;
        }
    }
}

static void switch_mod(kg_game *game, int mod, kg_gesture gesture) {
    kg_set_mod(game, mod, gesture.step ? gesture.step > 0 : !game->catalog.mods.items[mod].on);
}

static void fill_mods_page(kg_game *game) {
    SET_TEXT(game->menus.shown.title, "Mods");
    for (int i = 0; i < game->catalog.mods.count; i++) {
        const kg_mod_entry *mod = &game->catalog.mods.items[i];
        kg_item made = {KG_SWITCH, switch_mod, i, .on = mod->on, .disabled = mod->fixed};
        SET_TEXT(made.note, "%s", mod->about);
        SET_TEXT(made.value, "%s", mod->fixed ? "by --mod" : "");
        kg_add_item(&game->menus.shown, made, mod->name);
        for (int k = 0; k < game->catalog.maps.count; k++) {
            if (game->catalog.maps.items[k].mod != i) {
                continue;
            }
            kg_item *item = list_map(game, &game->catalog.maps.items[k]);
            item->indented = true;
            if (!mod->on) {
                SET_TEXT(item->note, "Playing this map switches %s on.", mod->name);
            }
            if (!item->on) {
                SET_TEXT(item->value, "map");
            }
        }
    }
}

static bool has_next_level(const kg_game *game) {
    return game->playing.won && !game->source && *ke_level_briefing(game->playing.level).next_map;
}

static void add_ways_out(kg_game *game) {
    if (game->source) {
        add_deed(game, QUIT, "Stop playing");
    } else {
        add_deed(game, TO_START, "Start menu");
    }
}

static void fill_pause_page(kg_game *game) {
    ke_briefing briefing = ke_level_briefing(game->playing.level);
    SET_TEXT(game->menus.shown.title, "Paused");
    SET_TEXT(game->menus.shown.subtitle, "%s", briefing.title);
    SET_TEXT(add_deed(game, RESUME, "Resume")->note, "%s", game->playing.won ? "" : briefing.goal);
    if (has_next_level(game)) {
        add_deed(game, NEXT_LEVEL, "Next level");
    }
    with_key(game, add_deed(game, RESTART, "Restart"), KG_RESTART);
    with_key(game, add_deed(game, QUICK_SAVE, "Quick save"), KG_QUICK_SAVE);
    with_key(game, add_deed(game, QUICK_LOAD, "Quick load"), KG_QUICK_LOAD)->disabled =
        !game->playing.has_quick_save;
    kg_add_link(game, KG_PAGE_OVERLAYS, "Overlays", "See what the physics is doing.");
    kg_add_link(game, KG_PAGE_SETTINGS, "Settings", "Keys, picture and sound.");
    add_ways_out(game);
    with_key(game, game->source ? last_item(game) : add_deed(game, QUIT, "Quit"), KG_QUIT);
}

static void fill_won_page(kg_game *game) {
    const char *title = ke_level_briefing(game->playing.level).title;
    const kg_map_entry *entry = kg_find_entry(&game->catalog, game->playing.map);
    char time[32];
    write_time(time, sizeof time, game->playing.won_at);
    SET_TEXT(game->menus.shown.title, "Level complete");
    SET_TEXT(game->menus.shown.subtitle, "%.100s%s%s", title, *title ? ", in " : "In ", time);
    if (has_next_level(game)) {
        add_deed(game, NEXT_LEVEL, "Next level");
    }
    add_deed(game, RESUME, "Look around");
    kg_item *again = add_deed(game, RESTART, "Play again");
    if (entry && entry->best_seconds >= 0) {
        write_time(time, sizeof time, entry->best_seconds);
        SET_TEXT(again->value, "best %s", time);
    }
    add_ways_out(game);
}

void kg_fill_menu(kg_game *game) {
    kg_menu *menu = &game->menus.shown;
    if (game->menus.page_count == 0) {
        return;
    }
    kg_page page = game->menus.pages[game->menus.page_count - 1].page;
    menu->items.count = 0;
    *menu->subtitle = '\0';
    menu->grand = menu->wide = false;
    menu->can_go_back = page != KG_PAGE_START && page != KG_PAGE_WON;
    switch (page) {
    case KG_PAGE_START:
        fill_start_page(game);
        break;
    case KG_PAGE_PUZZLES:
    case KG_PAGE_SANDBOXES:
        fill_maps_page(game, page == KG_PAGE_PUZZLES ? KE_LEVEL_PUZZLE : KE_LEVEL_SANDBOX);
        break;
    case KG_PAGE_MODS:
        fill_mods_page(game);
        break;
    case KG_PAGE_PAUSE:
        fill_pause_page(game);
        break;
    case KG_PAGE_WON:
        fill_won_page(game);
        break;
    case KG_PAGE_SETTINGS:
        kg_fill_settings_page(game);
        break;
    case KG_PAGE_KEYS:
        kg_fill_keys_page(game);
        break;
    case KG_PAGE_OVERLAYS:
        kg_fill_overlays_page(game);
        break;
    }
    kg_settle_menu(menu, &game->view.canvas);
}

// The item that plays the level behind the menu, or else the first.
static int item_of_backdrop(const kg_game *game) {
    const kg_map_entry *entry = kg_find_entry(&game->catalog, game->playing.map);
    for (int i = 0; i < game->menus.shown.items.count; i++) {
        const kg_item *item = &game->menus.shown.items.items[i];
        if (item->act == play_entry && &game->catalog.maps.items[item->index] == entry) {
            return i;
        }
    }
    return 0;
}

void kg_open_menu(kg_game *game, kg_page page) {
    kg_finish_rewind(game);
    if (game->menus.page_count > 0) {
        game->menus.pages[game->menus.page_count - 1].selected = game->menus.shown.selected;
    } else if (!game->playing.backdrop) {
        game->menus.hover_delay = 0.3f;
    }
    game->menus.pages[game->menus.page_count++] = (kg_open_page){.page = page};
    game->menus.shown.selected = game->menus.shown.first_shown = 0;
    kg_fill_menu(game);
    kg_select_item(&game->menus.shown, &game->view.canvas, item_of_backdrop(game));
}

void kg_close_menus(kg_game *game) {
    game->menus.page_count = game->menus.shown.held_key = game->menus.shown.typed_key = 0;
    game->menus.shown.sliding = game->menus.shown.waits_for_key = false;
    // What closed the menu must not shoot or jump as well.
    kg_release_keys(&game->input.controls);
}

void kg_go_back(kg_game *game) {
    if (game->menus.page_count > 1) {
        game->menus.page_count--;
        kg_fill_menu(game);
        kg_select_item(&game->menus.shown, &game->view.canvas,
                       game->menus.pages[game->menus.page_count - 1].selected);
    } else if (!game->playing.backdrop) {
        kg_close_menus(game);
    }
}

// The level that the selection rests on comes up behind the menu.
static void preview(kg_game *game, float seconds) {
    const kg_item *item = &game->menus.shown.items.items[game->menus.shown.selected];
    int chosen = item->act == play_entry ? item->index + 1 : 0;
    if (chosen != game->menus.previewed) {
        game->menus.previewed = chosen;
        game->menus.until_preview = preview_delay;
    }
    bool was_waiting = game->menus.until_preview > 0;
    game->menus.until_preview -= seconds;
    if (chosen && was_waiting && game->menus.until_preview <= 0) {
        const kg_map_entry *entry = &game->catalog.maps.items[item->index];
        bool can_open = entry->mod < 0 || game->catalog.mods.items[entry->mod].on;
        if (can_open && strcmp(entry->path, game->playing.map) != 0) {
            kg_show_backdrop(game, entry->path);
        }
    }
}

void kg_update_menu(kg_game *game, float seconds) {
    if (game->menus.page_count == 0) {
        return;
    }
    kg_fill_menu(game);
    if (game->menus.shown.waits_for_key) {
        game->menus.key_wait -= seconds;
        game->menus.shown.waits_for_key = game->menus.key_wait > 0;
        return;
    }
    if (game->playing.backdrop) {
        preview(game, seconds);
    }
    kg_act_on_menu(game, kg_menu_time(&game->menus.shown, &game->view.canvas, seconds));
}
