// The game's life, and what a frame does to it.
#include "play/game.h"

#include <karmic/engine/containers.h>
#include <karmic/engine/mesh.h>
#include <karmic/engine/player.h>
#include <karmic/engine/vehicle.h>

#include <limits.h>

static const float won_page_delay = 2;
// A level that cannot keep up runs slowly, rather than holding the picture back for longer.
static const double most_seconds_ticking = 0.05;

static void show_problem(void *context, const ke_message *message) {
    kg_game *game = context;
    if (!game->console.open) {
        kg_show_problem(&game->hud, message->text);
    }
    kg_print(&game->console, KG_LINE_PROBLEM, message->text);
    ke_report(&game->terminal, message->severity, message->place, "%s", message->cause);
}

void kg_tell(kg_game *game, const char *format, ...) {
    ke_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    ke_text_vprintf(&text, format, arguments);
    va_end(arguments);
    kg_show_message(&game->hud, ke_text_string(&text));
    kg_print(&game->console, KG_LINE_ANSWER, ke_text_string(&text));
    ke_note(&game->terminal, ke_at(NULL, 0), "%s", ke_text_string(&text));
    ke_text_free(&text);
}

void kg_begin_game(kg_game *game, kg_session *session, const kg_level_source *source) {
    *game = (kg_game){.session = session,
                      .source = source,
                      .terminal = session->log,
                      .canvas = kg_canvas_of(NULL, 1280, 720)};
    session->log.receive = show_problem;
    session->log.context = game;
    game->settings = game->saved_settings = kg_read_settings(session->registry);
    if (!source) {
        game->catalog = kg_read_catalog(session);
    }
    kg_load_console_history(&game->console);
}

void kg_end_game(kg_game *game) {
    kg_finish_rewind(game);
    kg_keep_recording(game);
    kg_keep_settings(game);
    kv_destroy_scene(game->scene);
    game->quiet = true;
    kg_swap_level(game, NULL);
    kg_close_sounds(&game->sounds);
    kg_free_history(game->history);
    kg_free_catalog(&game->catalog);
    kg_free_console(&game->console);
    ke_array_free(&game->menu.items);
    free(game->map);
    game->session->log.receive = game->terminal.receive;
    game->session->log.context = game->terminal.context;
}

bool kg_is_paused(const kg_game *game) {
    return game->page_count > 0 && game->pages[0].page == KG_PAGE_PAUSE;
}

bool kg_is_replaying(const kg_game *game) {
    return ke_level_replay_ticks_left(game->level) > 0;
}

bool kg_has_control(const kg_game *game) {
    return game->page_count == 0 && !game->console.open;
}

// A choice that cannot be saved still holds until the game ends.
void kg_keep_settings(kg_game *game) {
    if (kg_settings_differ(&game->saved_settings, &game->settings)) {
        game->wrote_settings |=
            kg_save_settings(&game->saved_settings, &game->settings, &game->session->log);
        game->saved_settings = game->settings;
    }
}

static void reload_changed_files(kg_game *game, float seconds) {
    kg_session *session = game->session;
    int problems = session->log.errors + session->log.warnings;
    bool changed = ke_registry_poll(session->registry, &session->log);
    if (changed) {
        for (ke_actor *actor = ke_first_actor(game->level); actor; actor = ke_next_actor(actor)) {
            ke_object_refresh(&actor->object);
        }
        game->settings = game->saved_settings = kg_read_settings(session->registry);
        kg_note_change(game->history);
        changed = !game->wrote_settings;
        game->wrote_settings = false;
    }
    bool half_second_passed = floorf(2 * game->age) != floorf(2 * (game->age + seconds));
    changed |= half_second_passed && ke_level_reload_meshes(game->level) > 0;
    if (!changed) {
        return;
    }
    kg_clear_history(game->history); // the past would not run the same way with the new files
    if (session->options.record && !game->backdrop) {
        ke_warning(&session->log, ke_at(session->options.record, 0),
                   "a recording holds no reloads, so its replay may diverge from here on");
    }
    if (problems == session->log.errors + session->log.warnings) {
        memset(game->hud.problems, 0, sizeof game->hud.problems);
        kg_tell(game, "Reloaded");
    }
}

static void steer(kg_game *game, float seconds) {
    kg_controls *controls = &game->controls;
    kg_chase(controls, ke_driven_vehicle(ke_find_player(game->level)), ke_tick_blend(&game->due),
             seconds);
    kg_controls idle = *controls;
    kg_release_keys(&idle);
    ke_input input = kg_steer(kg_has_control(game) ? controls : &idle, &game->settings, seconds);
    ke_level_set_input(game->level, &input);
}

static void run_ticks(kg_game *game, float seconds) {
    double began = ke_clock();
    ke_accumulate(&game->due, seconds, INT_MAX);
    for (double time = began; time - began < most_seconds_ticking && ke_take_tick(&game->due);) {
        if (game->backdrop) {
            ke_level_tick(game->level);
        } else {
            kg_tick_with_history(game->history, game->level);
        }
        double before = time;
        time = ke_clock();
        kg_note_tick(&game->timings, game->level, time - before);
        kg_forget_taps(&game->controls);
    }
}

static void watch_for_win(kg_game *game, float seconds, bool by_replay) {
    if (!game->won && ke_level_has_ended(game->level)) {
        game->won = true;
        game->won_at = ke_level_time(game->level);
        game->until_won_page = by_replay ? 0 : won_page_delay;
        kg_map_entry *entry = by_replay ? NULL : kg_find_entry(&game->catalog, game->map);
        if (entry) {
            kg_note_win(entry, game->won_at, &game->session->log);
        }
        kg_show_win(&game->hud);
        kg_play_cue(&game->sounds, "Game.Win");
        ke_note(&game->terminal, ke_at(NULL, 0), "Level complete");
    } else if (game->until_won_page > 0 && kg_has_control(game)) {
        game->until_won_page = kp_max(game->until_won_page - seconds, 0);
        if (game->until_won_page == 0) {
            kg_open_menu(game, KG_PAGE_WON);
            game->deaf_menu = 0.5f;
        }
    }
}

static void play_on(kg_game *game, float seconds) {
    if (!kg_provide_player(game)) {
        game->failed = game->quitting = true;
        return;
    }
    bool was_replaying = kg_is_replaying(game);
    steer(game, seconds);
    run_ticks(game, seconds);
    if (was_replaying) {
        kg_look_as_player(game);
    }
    if (was_replaying && !kg_is_replaying(game)) {
        kg_tell(game, "The replay is over, and the player is yours");
    }
    watch_for_win(game, seconds, was_replaying);
}

void kg_update_game(kg_game *game, float seconds) {
    if (!game->menu.sliding) {
        kg_keep_settings(game);
    }
    if (!game->menu.sliding && !game->rewind.active) {
        reload_changed_files(game, seconds);
    }
    game->age += seconds;
    game->focus_click_timer -= seconds;
    game->deaf_menu -= seconds;
    game->deaf_hover -= seconds;
    kg_age_hud(&game->hud, seconds, game->page_count > 0 && !game->backdrop);
    kg_update_menu(game, seconds);
    if (game->rewind.active) {
        kg_update_rewind(game, seconds);
    } else if (game->backdrop) {
        run_ticks(game, seconds);
    } else if (!kg_is_paused(game)) {
        play_on(game, seconds);
    }
}
