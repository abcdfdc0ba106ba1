#include <karmic/engine/history.h>

#include "level/film.h"
#include "level/internal.h"
#include "level/load.h"

// A level waits a second more between checkpoints for each so many bytes that one takes, which
// holds saving to about the same small share of the time in any level.
#define BYTES_PER_SECOND_WAITED (512 << 10)

typedef struct checkpoint {
    uint64_t tick;
    char *text;
    size_t size;
} checkpoint;

struct ke_history {
    uint64_t reach;
    size_t most_bytes, bytes;
    KE_ARRAY(checkpoint) checkpoints;
    KE_ARRAY(ke_film_frame) frames; // from the first checkpoint's tick on
    ke_film_recorder camera;
    bool changed, too_large;
};

ke_history *ke_history_new(uint64_t ticks, size_t most_bytes) {
    ke_history *history = ke_alloc(1, sizeof *history);
    history->reach = ticks;
    history->most_bytes = most_bytes;
    return history;
}

static uint64_t first_tick(const ke_history *history) {
    return history->checkpoints.count ? history->checkpoints.items[0].tick : 0;
}

static uint64_t end_tick(const ke_history *history) {
    return first_tick(history) + (uint64_t)history->frames.count;
}

static size_t size_of(const ke_film_frame *frame) {
    return sizeof *frame + (size_t)frame->count * sizeof(ke_pose_sample);
}

static void drop_frames(ke_history *history, int first, int count) {
    ke_film_frame *frames = history->frames.items;
    for (int i = first; i < first + count; i++) {
        history->bytes -= size_of(&frames[i]);
        free(frames[i].samples);
    }
    history->frames.count -= count;
    for (int i = first; i < history->frames.count; i++) {
        frames[i] = frames[i + count];
    }
}

static void drop_checkpoint(ke_history *history, int index) {
    history->bytes -= history->checkpoints.items[index].size;
    free(history->checkpoints.items[index].text);
    ke_array_remove(&history->checkpoints, index);
}

// Leaves no checkpoint and no frame at `tick` or after it.
static void forget_from(ke_history *history, uint64_t tick) {
    int kept = tick > first_tick(history) ? (int)(tick - first_tick(history)) : 0;
    drop_frames(history, kept, history->frames.count - kept);
    for (int i = history->checkpoints.count - 1; i >= 0; i--) {
        if (history->checkpoints.items[i].tick >= tick) {
            drop_checkpoint(history, i);
        }
    }
}

void ke_history_clear(ke_history *history) {
    forget_from(history, 0);
    history->too_large = false;
}

void ke_history_free(ke_history *history) {
    if (history) {
        ke_history_clear(history);
        ke_array_free(&history->checkpoints);
        ke_array_free(&history->frames);
        ke_free_film(&history->camera);
        free(history);
    }
}

static void forget_old(ke_history *history) {
    while (history->checkpoints.count > 1) {
        uint64_t second = history->checkpoints.items[1].tick;
        if (second + history->reach > end_tick(history) && history->bytes <= history->most_bytes) {
            return;
        }
        drop_frames(history, 0, (int)(second - first_tick(history)));
        drop_checkpoint(history, 0);
    }
}

// The input that is in force at the first checkpoint stays.
static void trim_stream(const ke_history *history, ke_journal *journal) {
    int count = journal->is_recorded ? 0 : ke_stream_find(&journal->stream, first_tick(history));
    const ke_input *input = ke_stream_input(&journal->stream, first_tick(history));
    for (int i = 0; i < count; i++) {
        if (&journal->stream.items[i].input == input) {
            count = i;
        }
    }
    if (count > 0) {
        ke_stream_cut(&journal->stream, 0, count);
    }
}

static bool checkpoint_is_due(const ke_history *history, uint64_t tick) {
    if (history->changed || history->checkpoints.count == 0 ||
        history->bytes > history->most_bytes) {
        return true;
    }
    const checkpoint *last = &history->checkpoints.items[history->checkpoints.count - 1];
    uint64_t wait = KE_TICKS_PER_SECOND * (1 + last->size / BYTES_PER_SECOND_WAITED);
    return tick - last->tick >= (wait < history->reach ? wait : history->reach);
}

static void add_checkpoint(ke_history *history, ke_level *level) {
    checkpoint made = {.tick = ke_level_ticks(level)};
    made.text = ke_level_save_text(level, &made.size);
    if (!made.text || made.size > history->most_bytes / 2) {
        free(made.text);
        ke_history_clear(history);
        history->too_large = true;
        return;
    }
    made.text = ke_realloc(made.text, made.size + 1, 1);
    history->bytes += made.size;
    history->changed = false;
    ke_array_push(&history->checkpoints, made);
}

// False if the tick is not to be kept.
static bool prepare(ke_history *history, ke_level *level) {
    uint64_t tick = ke_level_ticks(level);
    // A replay runs its commands within ke_level_tick, too late for a checkpoint.
    if (history->reach == 0 || history->too_large || ke_level_replay_ticks_left(level) > 0) {
        return false;
    }
    if (!level->journal.is_kept) {
        level->journal.is_kept = true;
        forget_from(history, 0); // the stream that went with them is another level's
    }
    if (tick != end_tick(history) || history->checkpoints.count == 0) {
        forget_from(history, tick < end_tick(history) ? tick : 0);
        ke_aim_film(&history->camera, level);
        history->changed = true;
    }
    if (checkpoint_is_due(history, tick)) {
        add_checkpoint(history, level);
        trim_stream(history, &level->journal);
    }
    level->journal.is_kept = level->journal.is_recorded || !history->too_large;
    return !history->too_large;
}

void ke_history_tick(ke_history *history, ke_level *level) {
    bool keeps = prepare(history, level);
    ke_level_tick(level);
    if (keeps) {
        ke_film_frame frame = ke_shoot_film(&history->camera, level);
        history->bytes += size_of(&frame);
        ke_array_push(&history->frames, frame);
        forget_old(history);
    }
}

void ke_history_note_change(ke_history *history) {
    history->changed = true;
}

bool ke_history_has(const ke_history *history, uint64_t tick) {
    uint64_t end = end_tick(history);
    return tick >= first_tick(history) && tick < end && tick + history->reach >= end;
}

void ke_history_undo_poses(const ke_history *history, uint64_t tick, ke_level *level) {
    if (ke_history_has(history, tick)) {
        ke_undo_film_frame(&history->frames.items[tick - first_tick(history)], level);
    }
}

bool ke_history_lost_actors(const ke_history *history, uint64_t tick) {
    return ke_history_has(history, tick) &&
           history->frames.items[tick - first_tick(history)].lost_actors;
}

static const checkpoint *checkpoint_before(const ke_history *history, uint64_t tick) {
    int index = history->checkpoints.count - 1;
    while (history->checkpoints.items[index].tick > tick) {
        index--;
    }
    return &history->checkpoints.items[index];
}

uint64_t ke_history_ticks_to_reopen(const ke_history *history, uint64_t tick) {
    return ke_history_has(history, tick) ? tick - checkpoint_before(history, tick)->tick : 0;
}

static void keep_first_error(void *context, const ke_message *message) {
    char **first = context;
    if (message->severity == KE_ERROR && !*first) {
        *first = ke_copy_string(message->text);
    }
}

ke_level *ke_history_reopen(const ke_history *history, uint64_t tick, const ke_level *latest,
                            const ke_level_def *def) {
    if (!ke_history_has(history, tick) || !latest->journal.is_kept) {
        return NULL;
    }
    // Whatever there is to warn of was said the first time round.
    char *error = NULL;
    ke_log quiet = {.receive = keep_first_error, .context = &error};
    ke_level_def quietly = def ? *def : (ke_level_def){0};
    quietly.log = &quiet;
    const checkpoint *start = checkpoint_before(history, tick);
    ke_level *level = ke_load_level_text(latest->modules, latest->registry, latest->path,
                                         start->text, start->size, &quietly);
    if (!level) {
        ke_error(def && def->log ? def->log : ke_level_log(latest), ke_at(NULL, 0),
                 "the level cannot be rewound: %s", error ? error : "its checkpoint does not open");
        free(error);
        return NULL;
    }
    // A checkpoint is made after the commands of its tick.
    const ke_stream *stream = ke_level_stream(latest);
    int next = ke_stream_find(stream, start->tick + 1);
    ke_level_set_input(level, ke_stream_input(stream, start->tick));
    for (uint64_t at = start->tick; at < tick; at++) {
        ke_level_tick(level);
        ke_level_play(level, stream, &next, KE_FROM_MAP);
    }
    ke_level_set_log(level, def ? def->log : NULL);
    free(error);
    return level;
}

size_t ke_history_bytes(const ke_history *history) {
    return history->bytes;
}

bool ke_history_is_too_large(const ke_history *history) {
    return history->too_large;
}
