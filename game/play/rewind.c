// While the key is held the history's film runs backwards. Only when it is let go is the level made
// again, exactly as it was.
#include "play/game.h"

static const float top_speed = 3;
// The longest that making the level again may hold the game up: on the way, and at the end.
static const float passing_ms = 30, landing_ms = 250;

enum {
    LEAST_TICKS_BETWEEN_REOPENINGS = 20
};

void kg_start_rewind(kg_game *game) {
    uint64_t tick = ke_level_ticks(game->level);
    if (game->rewind.active || kg_is_replaying(game)) {
        return;
    }
    if (kg_is_too_large(game->history)) {
        kg_tell(game, "This level is too large to rewind");
    } else if (tick > 0 && kg_tick_record_at(game->history, tick - 1)) {
        game->rewind = (kg_rewind){.active = true, .from = tick, .tick = tick, .exact_tick = tick};
        game->due.ticks = 1;
    }
}

static float ms_to_reopen(const kg_game *game) {
    return kg_usual_tick_ms(&game->timings) *
           (float)kg_ticks_to_reopen(game->history, game->rewind.tick);
}

static bool reopen(kg_game *game) {
    kg_rewind *rewind = &game->rewind;
    ke_level_def def = kg_level_def(game);
    game->quiet = true;
    ke_level *level = kg_reopen(game->history, rewind->tick, game->level, &def);
    if (level) {
        ke_level_take_recording(level, game->level);
        kg_swap_level(game, level);
        rewind->exact_tick = rewind->tick;
        // A command comes before its tick, so what it destroyed is back only a tick earlier.
        rewind->misses_actors = kg_tick_record_at(game->history, rewind->tick)->film.lost_actors;
    }
    game->quiet = false;
    return level != NULL;
}

// In a heavy level, the stretch before the oldest checkpoint in reach has nowhere quick to land.
static bool is_last_landing(const kg_game *game) {
    uint64_t tick = game->rewind.tick, stretch = kg_ticks_to_reopen(game->history, tick - 1);
    return kg_ticks_to_reopen(game->history, tick) == 0 &&
           !kg_tick_record_at(game->history, tick - 1 - stretch) &&
           kg_usual_tick_ms(&game->timings) * (float)stretch > landing_ms;
}

static bool step_back(kg_game *game) {
    kg_rewind *rewind = &game->rewind;
    const kg_tick_record *moment =
        rewind->tick ? kg_tick_record_at(game->history, rewind->tick - 1) : NULL;
    if (!moment || is_last_landing(game)) {
        return false;
    }
    rewind->tick--;
    kg_undo_film_frame(&moment->film, game->level);
    rewind->misses_actors |= moment->film.lost_actors;
    game->controls.yaw = (float)moment->input.yaw;
    game->controls.pitch = (float)moment->input.pitch;
    return true;
}

void kg_update_rewind(kg_game *game, float seconds) {
    kg_rewind *rewind = &game->rewind;
    bool held = kg_is_held(&game->controls, KG_REWIND);
    rewind->seconds += seconds;
    rewind->ticks += seconds * KE_TICKS_PER_SECOND * kp_min(1 + rewind->seconds, top_speed);
    bool can_go_on = true;
    // A heavy level runs on after the key is let go, until it is near enough to a checkpoint.
    while (can_go_on && rewind->ticks >= 1 && (held || ms_to_reopen(game) > landing_ms)) {
        rewind->ticks -= 1;
        can_go_on = step_back(game);
    }
    if (!held && (!can_go_on || ms_to_reopen(game) <= landing_ms)) {
        kg_finish_rewind(game);
    } else if (rewind->misses_actors && ms_to_reopen(game) < passing_ms &&
               rewind->exact_tick - rewind->tick >= LEAST_TICKS_BETWEEN_REOPENINGS) {
        reopen(game);
    }
}

void kg_finish_rewind(kg_game *game) {
    kg_rewind *rewind = &game->rewind;
    if (!rewind->active) {
        return;
    }
    rewind->active = false;
    game->due.ticks = 0;
    kg_forget_taps(&game->controls);
    if (rewind->tick != rewind->exact_tick && !reopen(game)) {
        // The film has left the level fit only to be drawn.
        ke_error(&game->session->log, ke_at(game->map, 0), "the level cannot be rewound");
        game->failed = game->quitting = true;
    }
}
