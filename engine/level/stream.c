// Streams, and the one in which a level notes its input and commands.
#include "level/internal.h"

void ke_stream_add(ke_stream *stream, ke_entry entry) {
    entry.command = entry.command ? ke_copy_string(entry.command) : NULL;
    entry.place.file = entry.place.file ? ke_copy_string(entry.place.file) : NULL;
    ke_array_push(stream, entry);
}

void ke_stream_cut(ke_stream *stream, int first, int count) {
    for (int i = first; i < first + count; i++) {
        free((char *)stream->items[i].command);
        free((char *)stream->items[i].place.file);
    }
    stream->count -= count;
    for (int i = first; i < stream->count; i++) {
        stream->items[i] = stream->items[i + count];
    }
}

void ke_stream_free(ke_stream *stream) {
    ke_stream_cut(stream, 0, stream->count);
    ke_array_free(stream);
}

typedef struct numbered {
    ke_entry entry;
    int number;
} numbered;

static int earlier_first(const void *left, const void *right) {
    const numbered *a = left, *b = right;
    return a->entry.tick == b->entry.tick  ? a->number - b->number
           : a->entry.tick < b->entry.tick ? -1
                                           : 1;
}

void ke_stream_sort(ke_stream *stream) {
    numbered *all = ke_alloc((size_t)stream->count + 1, sizeof *all);
    for (int i = 0; i < stream->count; i++) {
        all[i] = (numbered){stream->items[i], i};
    }
    qsort(all, (size_t)stream->count, sizeof *all, earlier_first);
    for (int i = 0; i < stream->count; i++) {
        stream->items[i] = all[i].entry;
    }
    free(all);
}

int ke_stream_find(const ke_stream *stream, uint64_t tick) {
    int low = 0, high = stream->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (stream->items[middle].tick < tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const ke_input *ke_stream_input(const ke_stream *stream, uint64_t tick) {
    for (int i = ke_stream_find(stream, tick + 1) - 1; i >= 0; i--) {
        const ke_entry *entry = &stream->items[i];
        if (entry->kind == KE_ENTRY_INPUT || entry->kind == KE_ENTRY_NO_INPUT) {
            return entry->kind == KE_ENTRY_INPUT ? &entry->input : NULL;
        }
    }
    return NULL;
}

static float unit_axis(float value) {
    return isnan(value) ? 0 : kp_clamp(value, -1, 1);
}

void ke_take_input(ke_level *level, const ke_input *input) {
    level->has_input = input != NULL;
    level->input = input ? *input : (ke_input){0};
    level->input.forward = unit_axis(level->input.forward) + 0.0f; // which makes -0 plain 0
    level->input.right = unit_axis(level->input.right) + 0.0f;
}

void ke_level_set_input(ke_level *level, const ke_input *input) {
    if (!level->replay) {
        ke_take_input(level, input);
    }
}

const ke_input *ke_level_input(const ke_level *level) {
    return level->has_input ? &level->input : NULL;
}

bool ke_play_entry(ke_level *level, const ke_entry *entry, ke_command_source source) {
    if (entry->kind == KE_ENTRY_INPUT || entry->kind == KE_ENTRY_NO_INPUT) {
        ke_take_input(level, entry->kind == KE_ENTRY_INPUT ? &entry->input : NULL);
    }
    return entry->kind != KE_ENTRY_COMMAND ||
           ke_level_command_at(level, entry->command, source, entry->place);
}

bool ke_level_play(ke_level *level, const ke_stream *stream, int *next, ke_command_source source) {
    while (*next < stream->count && stream->items[*next].tick <= ke_level_ticks(level)) {
        if (!ke_play_entry(level, &stream->items[(*next)++], source) && source == KE_FROM_USER) {
            return false;
        }
    }
    return true;
}

const ke_stream *ke_level_stream(const ke_level *level) {
    return &level->journal.stream;
}

void ke_note_entry(ke_level *level, ke_entry entry) {
    if (level->journal.is_kept) {
        entry.tick = ke_level_ticks(level);
        ke_stream_add(&level->journal.stream, entry);
    }
}

static bool same_input(const ke_input *a, const ke_input *b) {
    return a->forward == b->forward && a->right == b->right && a->yaw == b->yaw &&
           a->pitch == b->pitch && a->buttons == b->buttons;
}

void ke_note_input(ke_level *level) {
    ke_journal *journal = &level->journal;
    if (journal->is_kept && (journal->owes_input || journal->has_input != level->has_input ||
                             !same_input(&journal->input, &level->input))) {
        journal->owes_input = false;
        journal->has_input = level->has_input;
        journal->input = level->input;
        ke_note_entry(level,
                      (ke_entry){.kind = level->has_input ? KE_ENTRY_INPUT : KE_ENTRY_NO_INPUT,
                                 .input = level->input});
    }
}
