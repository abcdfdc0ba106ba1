// Recordings: a stream as text. It has a version line, and then lines that start with the tick
// before which they apply.
//
//     KarmicRecording 1
//     0 hash 3f0c...           the first line and each second: ke_motion_hash
//     0 command spawn PlayerPawn Player
//     0 input 1 0 16384 0 2    forward, right, yaw, pitch and buttons, when they change
//     9 input none
//     75 end
#include "level/internal.h"

#include <karmic/engine/file.h>

#include <inttypes.h>

#define MAGIC "KarmicRecording "
#define RECORDING_VERSION 1

typedef struct ke_replay {
    char *path;
    ke_stream entries;
    int next;
    uint64_t agreed_tick;
    bool diverged;
} ke_replay;

static ke_entry hash_entry(const ke_level *level) {
    return (ke_entry){ke_level_ticks(level), KE_ENTRY_HASH, .hash = ke_motion_hash(level)};
}

void ke_level_record(ke_level *level) {
    ke_journal *journal = &level->journal;
    if (!journal->is_recorded) {
        journal->is_kept = journal->is_recorded = true;
        journal->first_recorded = journal->stream.count;
        journal->owes_input |= journal->has_input;
        ke_note_entry(level, hash_entry(level));
    }
}

void ke_level_take_recording(ke_level *level, ke_level *later) {
    ke_journal *journal = &level->journal;
    if (!later->journal.is_kept || journal->is_recorded) {
        return;
    }
    ke_stream_free(&journal->stream);
    *journal = later->journal;
    later->journal = (ke_journal){0};
    int kept = ke_stream_find(&journal->stream, ke_level_ticks(level) + 1);
    ke_stream_cut(&journal->stream, kept, journal->stream.count - kept);
    journal->owes_input = true;
    if (journal->is_recorded && kept <= journal->first_recorded) {
        journal->is_recorded = false; // it began later than this, so it begins again
        ke_level_record(level);
    }
}

static void write_entry(ke_text *text, const ke_entry *entry) {
    const ke_input *input = &entry->input;
    ke_text_printf(text, "%" PRIu64 " ", entry->tick);
    switch (entry->kind) {
    case KE_ENTRY_COMMAND:
        ke_text_printf(text, "command %s\n", entry->command);
        break;
    case KE_ENTRY_INPUT:
        ke_text_add(text, "input ");
        ke_text_add_float(text, input->forward);
        ke_text_add_char(text, ' ');
        ke_text_add_float(text, input->right);
        ke_text_printf(text, " %" PRId32 " %" PRId32 " %" PRIu32 "\n", input->yaw, input->pitch,
                       input->buttons);
        break;
    case KE_ENTRY_NO_INPUT:
        ke_text_add(text, "input none\n");
        break;
    case KE_ENTRY_HASH:
        ke_text_printf(text, "hash %016" PRIx64 "\n", entry->hash);
        break;
    case KE_ENTRY_END:
        ke_text_add(text, "end\n");
        break;
    }
}

bool ke_level_write_recording(ke_level *level, const char *path) {
    const ke_journal *journal = &level->journal;
    if (!journal->is_recorded) {
        ke_error(ke_level_log(level), ke_at(path, 0), "nothing has been recorded");
        return false;
    }
    ke_text text = {0};
    ke_text_printf(&text, MAGIC "%d\n", RECORDING_VERSION);
    for (int i = journal->first_recorded; i < journal->stream.count; i++) {
        if (!journal->stream.items[i].failed) {
            write_entry(&text, &journal->stream.items[i]);
        }
    }
    ke_entry last = hash_entry(level);
    write_entry(&text, &last);
    last.kind = KE_ENTRY_END;
    write_entry(&text, &last);
    bool written = ke_write_file(path, text.chars, text.length, ke_level_log(level));
    ke_text_free(&text);
    return written;
}

// Each of these steps past what it reads and the spaces after it.
static bool read_word(const char **at, const char *word) {
    size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0 || !ke_is_space((*at)[length])) {
        return false;
    }
    *at += length + strspn(*at + length, " \t");
    return true;
}

static bool read_number(const char **at, double low, double high, double *value) {
    size_t length = ke_read_number((ke_span){*at, strcspn(*at, " \t")}, value);
    *at += length + strspn(*at + length, " \t");
    return length > 0 && *value >= low && *value <= high;
}

static bool read_input(const char **at, ke_input *input) {
    double forward, right, yaw, pitch, buttons;
    if (!read_number(at, -1, 1, &forward) || !read_number(at, -1, 1, &right) ||
        !read_number(at, INT32_MIN, INT32_MAX, &yaw) ||
        !read_number(at, INT32_MIN, INT32_MAX, &pitch) ||
        !read_number(at, 0, UINT32_MAX, &buttons)) {
        return false;
    }
    *input =
        (ke_input){(float)forward, (float)right, (int32_t)yaw, (int32_t)pitch, (uint32_t)buttons};
    return true;
}

static bool read_entry(const char *at, ke_entry *out) {
    double tick;
    if (!read_number(&at, 0, 9e15, &tick)) {
        return false;
    }
    out->tick = (uint64_t)tick;
    if (read_word(&at, "command")) {
        out->kind = KE_ENTRY_COMMAND;
        out->command = at;
        return true;
    }
    if (read_word(&at, "hash")) {
        char *end;
        out->kind = KE_ENTRY_HASH;
        out->hash = strtoull(at, &end, 16);
        return end != at && !*end;
    }
    if (read_word(&at, "input")) {
        out->kind = read_word(&at, "none") ? KE_ENTRY_NO_INPUT : KE_ENTRY_INPUT;
        return (out->kind == KE_ENTRY_NO_INPUT || read_input(&at, &out->input)) && !*at;
    }
    out->kind = KE_ENTRY_END;
    return read_word(&at, "end") && !*at;
}

static bool check_version(const ke_replay *replay, const char *text, ke_log *log) {
    bool is_recording = strncmp(text, MAGIC, strlen(MAGIC)) == 0;
    long version = is_recording ? strtol(text + strlen(MAGIC), NULL, 10) : 0;
    if (version < 1) {
        ke_error(log, ke_at(replay->path, 1), "this is not a recording; --record makes one");
    } else if (version > RECORDING_VERSION) {
        ke_error(log, ke_at(replay->path, 1),
                 "the recording is of version %ld, and this program reads up to %d; play it with a "
                 "newer Karmic",
                 version, RECORDING_VERSION);
    }
    return version >= 1 && version <= RECORDING_VERSION;
}

// Cuts the text into lines, in place.
static bool read_entries(ke_replay *replay, ke_text *text, ke_log *log) {
    char *line = text->chars, *text_end = line + text->length;
    uint64_t tick = 0;
    int number = 1;
    for (char *next; line < text_end; line = next, number++) {
        char *end = line + strcspn(line, "\r\n");
        next = end + 1 + (end[0] == '\r' && end[1] == '\n');
        ke_span content = ke_span_trim(ke_span_between(line, end));
        line += content.chars - line;
        line[content.length] = '\0';
        if (number == 1 || !*line) {
            continue;
        }
        ke_entry read = {.place.line = number};
        if (!read_entry(line, &read) || read.tick < tick) {
            ke_error(log, ke_at(replay->path, number),
                     "the recording is damaged: this line cannot be read, or is out of order");
            return false;
        }
        tick = read.tick;
        read.place.file = read.command ? replay->path : NULL;
        ke_stream_add(&replay->entries, read);
        if (read.kind == KE_ENTRY_END) {
            return true;
        }
    }
    ke_error(log, ke_at(replay->path, number - 1),
             "the recording is cut short: it has no end line");
    return false;
}

static void free_replay(ke_replay *replay) {
    if (replay) {
        ke_stream_free(&replay->entries);
        free(replay->path);
        free(replay);
    }
}

static void compare_hash(ke_level *level, const ke_entry *expected) {
    ke_replay *replay = level->replay;
    if (replay->diverged || expected->hash == ke_motion_hash(level)) {
        replay->agreed_tick = expected->tick;
        return;
    }
    replay->diverged = true;
    ke_place place = ke_at(replay->path, expected->place.line);
    if (expected == replay->entries.items) {
        ke_warning(ke_level_log(level), place,
                   "the replay diverges from the start: it was recorded on another map, or with "
                   "other mods");
    } else {
        ke_warning(ke_level_log(level), place,
                   "the replay diverges between %g s and %g s: the map, the mods or Karmic itself "
                   "differ from the recording's; its input goes on",
                   (double)replay->agreed_tick / KE_TICKS_PER_SECOND,
                   (double)expected->tick / KE_TICKS_PER_SECOND);
    }
}

static void play_entry(ke_level *level, const ke_entry *next) {
    if (next->kind == KE_ENTRY_HASH) {
        compare_hash(level, next);
    } else if (next->kind == KE_ENTRY_END) {
        ke_take_input(level, NULL);
        free_replay(level->replay);
        level->replay = NULL;
    } else {
        ke_play_entry(level, next, KE_FROM_MAP);
    }
}

// Commands and input wait for their tick to begin, unless the recording ends here.
static void play_due_entries(ke_level *level, bool tick_begins) {
    bool everything = tick_begins || ke_level_replay_ticks_left(level) == 0;
    while (level->replay) {
        const ke_entry *next = &level->replay->entries.items[level->replay->next];
        if (next->tick > ke_level_ticks(level) || (next->kind != KE_ENTRY_HASH && !everything)) {
            return;
        }
        level->replay->next++;
        play_entry(level, next);
    }
}

bool ke_level_replay_text(ke_level *level, const char *name, const char *text, size_t size) {
    ke_log *log = ke_level_log(level);
    ke_replay *replay = ke_alloc(1, sizeof *replay);
    replay->path = ke_copy_string(name);
    ke_text copy = {0};
    ke_text_add_span(&copy, (ke_span){text, size});
    bool usable =
        check_version(replay, ke_text_string(&copy), log) && read_entries(replay, &copy, log);
    ke_text_free(&copy);
    const ke_entry *first = replay->entries.items;
    if (usable && first->tick != ke_level_ticks(level) &&
        (first->kind == KE_ENTRY_HASH || first->tick < ke_level_ticks(level))) {
        ke_error(log, ke_at(name, first->place.line),
                 "the recording starts at %g s, and the level is at %g s; open the map or saved "
                 "game that it was made on",
                 (double)first->tick / KE_TICKS_PER_SECOND,
                 (double)ke_level_ticks(level) / KE_TICKS_PER_SECOND);
        usable = false;
    }
    if (!usable) {
        free_replay(replay);
        return false;
    }
    free_replay(level->replay);
    level->replay = replay;
    ke_take_input(level, NULL);
    play_due_entries(level, false);
    return true;
}

bool ke_level_replay(ke_level *level, const char *path) {
    ke_text text = {0};
    bool started = ke_read_text_file(path, &text, NULL, ke_level_log(level)) &&
                   ke_level_replay_text(level, path, ke_text_string(&text), text.length);
    ke_text_free(&text);
    return started;
}

uint64_t ke_level_replay_ticks_left(const ke_level *level) {
    const ke_replay *replay = level->replay;
    return replay ? replay->entries.items[replay->entries.count - 1].tick - ke_level_ticks(level)
                  : 0;
}

void ke_recordings_before_tick(ke_level *level) {
    play_due_entries(level, true);
    ke_note_input(level);
}

void ke_recordings_after_tick(ke_level *level) {
    if (level->journal.is_recorded && ke_level_ticks(level) % KE_TICKS_PER_SECOND == 0) {
        ke_note_entry(level, hash_entry(level));
    }
    play_due_entries(level, false);
}

void ke_free_recordings(ke_level *level) {
    ke_stream_free(&level->journal.stream);
    free_replay(level->replay);
}
