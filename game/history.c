#include "history.h"

#include <karmic/engine/containers.h>

// A level waits a second more between checkpoints for each so many bytes that one takes, which
// holds saving to about the same small share of the time in any level.
#define BYTES_PER_SECOND_WAITED (512 << 10)

typedef struct checkpoint {
    uint64_t tick;
    char *text;
    size_t size;
} checkpoint;

struct kg_history {
    uint64_t reach;
    size_t most_bytes, bytes;
    KE_ARRAY(checkpoint) checkpoints;
    KE_ARRAY(kg_tick_record) moments; // from the first checkpoint's tick on
    kg_film_recorder camera;
    bool changed, too_large;
};

kg_history *kg_new_history(uint64_t ticks, size_t most_bytes) {
    kg_history *history = ke_alloc(1, sizeof *history);
    history->reach = ticks;
    history->most_bytes = most_bytes;
    return history;
}

static uint64_t first_tick(const kg_history *history) {
    return history->checkpoints.count ? history->checkpoints.items[0].tick : 0;
}

static uint64_t end_tick(const kg_history *history) {
    return first_tick(history) + (uint64_t)history->moments.count;
}

static size_t size_of(const kg_tick_record *moment) {
    return sizeof *moment + (size_t)moment->film.count * sizeof(kg_pose_sample);
}

static void drop_moments(kg_history *history, int first, int count) {
    kg_tick_record *moments = history->moments.items;
    for (int i = first; i < first + count; i++) {
        history->bytes -= size_of(&moments[i]);
        free(moments[i].film.samples);
    }
    history->moments.count -= count;
    for (int i = first; i < history->moments.count; i++) {
        moments[i] = moments[i + count];
    }
}

static void drop_checkpoint(kg_history *history, int index) {
    history->bytes -= history->checkpoints.items[index].size;
    free(history->checkpoints.items[index].text);
    ke_array_remove(&history->checkpoints, index);
}

// Leaves no checkpoint and no moment at `tick` or after it.
static void forget_from(kg_history *history, uint64_t tick) {
    int kept = tick > first_tick(history) ? (int)(tick - first_tick(history)) : 0;
    drop_moments(history, kept, history->moments.count - kept);
    for (int i = history->checkpoints.count - 1; i >= 0; i--) {
        if (history->checkpoints.items[i].tick >= tick) {
            drop_checkpoint(history, i);
        }
    }
}

void kg_clear_history(kg_history *history) {
    forget_from(history, 0);
    history->too_large = false;
}

void kg_free_history(kg_history *history) {
    if (history) {
        kg_clear_history(history);
        ke_array_free(&history->checkpoints);
        ke_array_free(&history->moments);
        kg_free_film(&history->camera);
        free(history);
    }
}

static void forget_old(kg_history *history) {
    while (history->checkpoints.count > 1) {
        uint64_t second = history->checkpoints.items[1].tick;
        if (second + history->reach > end_tick(history) && history->bytes <= history->most_bytes) {
            return;
        }
        drop_moments(history, 0, (int)(second - first_tick(history)));
        drop_checkpoint(history, 0);
    }
}

static bool checkpoint_is_due(const kg_history *history, uint64_t tick) {
    if (history->changed || history->checkpoints.count == 0 ||
        history->bytes > history->most_bytes) {
        return true;
    }
    const checkpoint *last = &history->checkpoints.items[history->checkpoints.count - 1];
    uint64_t wait = KE_TICKS_PER_SECOND * (1 + last->size / BYTES_PER_SECOND_WAITED);
    return tick - last->tick >= (wait < history->reach ? wait : history->reach);
}

static void add_checkpoint(kg_history *history, ke_level *level) {
    checkpoint made = {.tick = ke_level_ticks(level)};
    made.text = ke_level_save_text(level, &made.size);
    if (!made.text || made.size > history->most_bytes / 2) {
        free(made.text);
        kg_clear_history(history);
        history->too_large = true;
        return;
    }
    made.text = ke_realloc(made.text, made.size + 1, 1);
    history->bytes += made.size;
    history->changed = false;
    ke_array_push(&history->checkpoints, made);
}

// False if the tick is not to be kept.
static bool prepare(kg_history *history, ke_level *level) {
    uint64_t tick = ke_level_ticks(level);
    // A replay runs commands of its own, which the history would not see.
    if (history->reach == 0 || history->too_large || ke_level_replay_ticks_left(level) > 0) {
        return false;
    }
    if (tick != end_tick(history) || history->checkpoints.count == 0) {
        forget_from(history, tick < end_tick(history) ? tick : 0);
        kg_aim_film(&history->camera, level);
        history->changed = true;
    }
    if (checkpoint_is_due(history, tick)) {
        add_checkpoint(history, level);
    }
    return !history->too_large;
}

void kg_tick_with_history(kg_history *history, ke_level *level) {
    bool keeps = prepare(history, level);
    const ke_input *input = ke_level_input(level);
    kg_tick_record moment = {.input = input ? *input : (ke_input){0}, .has_input = input != NULL};
    ke_level_tick(level);
    if (keeps) {
        moment.film = kg_shoot_film(&history->camera, level);
        history->bytes += size_of(&moment);
        ke_array_push(&history->moments, moment);
        forget_old(history);
    }
}

void kg_note_change(kg_history *history) {
    history->changed = true;
}

const kg_tick_record *kg_tick_record_at(const kg_history *history, uint64_t tick) {
    uint64_t first = first_tick(history), end = end_tick(history);
    return tick >= first && tick < end && tick + history->reach >= end
               ? &history->moments.items[tick - first]
               : NULL;
}

static const checkpoint *checkpoint_before(const kg_history *history, uint64_t tick) {
    int index = history->checkpoints.count - 1;
    while (history->checkpoints.items[index].tick > tick) {
        index--;
    }
    return &history->checkpoints.items[index];
}

uint64_t kg_ticks_to_reopen(const kg_history *history, uint64_t tick) {
    return kg_tick_record_at(history, tick) ? tick - checkpoint_before(history, tick)->tick : 0;
}

static void ignore(void *context, const ke_message *message) {
    (void)context;
    (void)message;
}

ke_level *kg_reopen(const kg_history *history, uint64_t tick, const ke_level *like,
                    const ke_level_def *def) {
    if (!kg_tick_record_at(history, tick)) {
        return NULL;
    }
    // Whatever there is to warn of was said the first time round.
    ke_log *log = ke_level_log(like), heard = *log;
    log->receive = ignore;
    const checkpoint *start = checkpoint_before(history, tick);
    ke_level *level = ke_level_open_text(ke_level_registry(like), ke_level_path(like), start->text,
                                         start->size, def);
    for (uint64_t at = start->tick; level && at < tick; at++) {
        const kg_tick_record *moment = &history->moments.items[at - first_tick(history)];
        ke_level_set_input(level, moment->has_input ? &moment->input : NULL);
        ke_level_tick(level);
    }
    *log = heard;
    return level;
}

size_t kg_history_bytes(const kg_history *history) {
    return history->bytes;
}

bool kg_is_too_large(const kg_history *history) {
    return history->too_large;
}
