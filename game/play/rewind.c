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
    uint64_t tick = ke_level_ticks(game->playing.level);
    if (game->playing.rewind.active || kg_is_replaying(game)) {
        return;
    }
    if (ke_history_is_too_large(game->playing.history)) {
        kg_tell(game, "This level is too large to rewind");
    } else if (tick > 0 && ke_history_has(game->playing.history, tick - 1)) {
        game->playing.rewind =
            (kg_rewind){.active = true, .from = tick, .tick = tick, .exact_tick = tick};
        game->playing.due.ticks = 1;
    }
}

static float ms_to_reopen(const kg_game *game) {
    return kg_usual_tick_ms(&game->view.timings) *
           (float)ke_history_ticks_to_reopen(game->playing.history, game->playing.rewind.tick);
}

static bool reopen(kg_game *game) {
    kg_rewind *rewind = &game->playing.rewind;
    ke_level_def def = kg_level_def(game);
    game->playing.quiet = true;
    ke_level *level =
        ke_history_reopen(game->playing.history, rewind->tick, game->playing.level, &def);
    if (level) {
        ke_level_take_recording(level, game->playing.level);
        kg_swap_level(game, level);
        rewind->exact_tick = rewind->tick;
        // A command comes before its tick, so what it destroyed is back only a tick earlier.
        rewind->misses_actors = ke_history_lost_actors(game->playing.history, rewind->tick);
    }
    game->playing.quiet = false;
    return level != NULL;
}

// In a heavy level, the stretch before the oldest checkpoint in reach has nowhere quick to land.
static bool is_last_landing(const kg_game *game) {
    uint64_t tick = game->playing.rewind.tick,
             stretch = ke_history_ticks_to_reopen(game->playing.history, tick - 1);
    return ke_history_ticks_to_reopen(game->playing.history, tick) == 0 &&
           !ke_history_has(game->playing.history, tick - 1 - stretch) &&
           kg_usual_tick_ms(&game->view.timings) * (float)stretch > landing_ms;
}

static bool step_back(kg_game *game) {
    kg_rewind *rewind = &game->playing.rewind;
    if (!rewind->tick || !ke_history_has(game->playing.history, rewind->tick - 1) ||
        is_last_landing(game)) {
        return false;
    }
    rewind->tick--;
    ke_history_undo_poses(game->playing.history, rewind->tick, game->playing.level);
    rewind->misses_actors |= ke_history_lost_actors(game->playing.history, rewind->tick);
    const ke_input *input = ke_stream_input(ke_level_stream(game->playing.level), rewind->tick);
    game->input.controls.yaw = input ? (float)input->yaw : 0;
    game->input.controls.pitch = input ? (float)input->pitch : 0;
    return true;
}

void kg_update_rewind(kg_game *game, float seconds) {
    kg_rewind *rewind = &game->playing.rewind;
    bool held = kg_is_held(&game->input.controls, KG_REWIND);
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
    kg_rewind *rewind = &game->playing.rewind;
    if (!rewind->active) {
        return;
    }
    rewind->active = false;
    game->playing.due.ticks = 0;
    kg_forget_taps(&game->input.controls);
    if (rewind->tick != rewind->exact_tick && !reopen(game)) {
        // The film has left the level fit only to be drawn.
        ke_error(&game->session->log, ke_at(game->playing.map, 0), "the level cannot be rewound");
        game->failed = game->quitting = true;
    }
}
