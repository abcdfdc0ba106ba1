// The player's input, and recordings of it. A recording is text: a version line, and then lines
// that start with the tick before which they apply.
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

typedef struct ke_recorder {
    ke_text text;
    ke_input input; // the last written
    bool has_input;
} ke_recorder;

typedef enum entry_kind {
    HASH,
    COMMAND,
    INPUT,
    NO_INPUT,
    END,
} entry_kind;

typedef struct entry {
    uint64_t tick, hash;
    entry_kind kind;
    int line;
    ke_input input;
    const char *command;
} entry;

typedef struct ke_replay {
    char *path;
    ke_text text; // which the commands point into
    KE_ARRAY(entry) entries;
    int next;
    uint64_t agreed_tick;
    bool diverged;
} ke_replay;

static float unit_axis(float value) {
    return isnan(value) ? 0 : kp_clamp(value, -1, 1);
}

static void take_input(ke_level *level, const ke_input *input) {
    level->has_input = input != NULL;
    level->input = input ? *input : (ke_input){0};
    level->input.forward = unit_axis(level->input.forward) + 0.0f; // which makes -0 plain 0
    level->input.right = unit_axis(level->input.right) + 0.0f;
}

void ke_level_set_input(ke_level *level, const ke_input *input) {
    if (!level->replay) {
        take_input(level, input);
    }
}

const ke_input *ke_level_input(const ke_level *level) {
    return level->has_input ? &level->input : NULL;
}

static void write_hash(const ke_level *level, ke_text *text) {
    ke_text_printf(text, "%" PRIu64 " hash %016" PRIx64 "\n", ke_level_ticks(level),
                   ke_motion_hash(level));
}

void ke_level_record(ke_level *level) {
    if (!level->recorder) {
        level->recorder = ke_alloc(1, sizeof *level->recorder);
        ke_text_printf(&level->recorder->text, MAGIC "%d\n", RECORDING_VERSION);
        write_hash(level, &level->recorder->text);
    }
}

void ke_level_take_recording(ke_level *level, ke_level *later) {
    ke_recorder *recorder = later->recorder;
    if (!recorder || level->recorder) {
        return;
    }
    const char *text = recorder->text.chars, *line = strchr(text, '\n') + 1;
    while (*line && strtoull(line, NULL, 10) <= ke_level_ticks(level)) {
        line = strchr(line, '\n') + 1;
    }
    ke_text_truncate(&recorder->text, (size_t)(line - text));
    // Like no real input, so that the next is written.
    recorder->has_input = true;
    recorder->input.forward = NAN;
    level->recorder = recorder;
    later->recorder = NULL;
}

void ke_record_command(ke_level *level, const char *line) {
    if (level->recorder) {
        ke_text_printf(&level->recorder->text, "%" PRIu64 " command %s\n", ke_level_ticks(level),
                       line);
    }
}

static bool same_input(const ke_input *a, const ke_input *b) {
    return a->forward == b->forward && a->right == b->right && a->yaw == b->yaw &&
           a->pitch == b->pitch && a->buttons == b->buttons;
}

static void record_input(ke_level *level) {
    ke_recorder *recorder = level->recorder;
    const ke_input *input = &level->input;
    if (recorder->has_input == level->has_input && same_input(&recorder->input, input)) {
        return;
    }
    recorder->has_input = level->has_input;
    recorder->input = *input;
    ke_text_printf(&recorder->text, "%" PRIu64 " input ", ke_level_ticks(level));
    if (!level->has_input) {
        ke_text_add(&recorder->text, "none\n");
        return;
    }
    ke_text_add_float(&recorder->text, input->forward);
    ke_text_add_char(&recorder->text, ' ');
    ke_text_add_float(&recorder->text, input->right);
    ke_text_printf(&recorder->text, " %" PRId32 " %" PRId32 " %" PRIu32 "\n", input->yaw,
                   input->pitch, input->buttons);
}

bool ke_level_write_recording(ke_level *level, const char *path) {
    if (!level->recorder) {
        ke_error(ke_level_log(level), ke_at(path, 0), "nothing has been recorded");
        return false;
    }
    ke_text *text = &level->recorder->text;
    size_t length = text->length;
    write_hash(level, text);
    ke_text_printf(text, "%" PRIu64 " end\n", ke_level_ticks(level));
    bool written = ke_write_file(path, text->chars, text->length, ke_level_log(level));
    ke_text_truncate(text, length);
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

static bool read_entry(const char *at, entry *out) {
    double tick;
    if (!read_number(&at, 0, 9e15, &tick)) {
        return false;
    }
    out->tick = (uint64_t)tick;
    if (read_word(&at, "command")) {
        out->kind = COMMAND;
        out->command = at;
        return true;
    }
    if (read_word(&at, "hash")) {
        char *end;
        out->kind = HASH;
        out->hash = strtoull(at, &end, 16);
        return end != at && !*end;
    }
    if (read_word(&at, "input")) {
        out->kind = read_word(&at, "none") ? NO_INPUT : INPUT;
        return (out->kind == NO_INPUT || read_input(&at, &out->input)) && !*at;
    }
    out->kind = END;
    return read_word(&at, "end") && !*at;
}

static bool check_version(const ke_replay *replay, ke_log *log) {
    const char *text = ke_text_string(&replay->text);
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

static bool read_entries(ke_replay *replay, ke_log *log) {
    char *line = replay->text.chars, *text_end = line + replay->text.length;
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
        entry read = {.line = number};
        if (!read_entry(line, &read) || read.tick < tick) {
            ke_error(log, ke_at(replay->path, number),
                     "the recording is damaged: this line cannot be read, or is out of order");
            return false;
        }
        tick = read.tick;
        ke_array_push(&replay->entries, read);
        if (read.kind == END) {
            return true;
        }
    }
    ke_error(log, ke_at(replay->path, number - 1),
             "the recording is cut short: it has no end line");
    return false;
}

static void free_replay(ke_replay *replay) {
    if (replay) {
        ke_array_free(&replay->entries);
        ke_text_free(&replay->text);
        free(replay->path);
        free(replay);
    }
}

static void compare_hash(ke_level *level, const entry *expected) {
    ke_replay *replay = level->replay;
    if (replay->diverged || expected->hash == ke_motion_hash(level)) {
        replay->agreed_tick = expected->tick;
        return;
    }
    replay->diverged = true;
    ke_place place = ke_at(replay->path, expected->line);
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

static void play_entry(ke_level *level, const entry *next) {
    if (next->kind == HASH) {
        compare_hash(level, next);
    } else if (next->kind == COMMAND) {
        ke_level_command_at(level, next->command, KE_FROM_MAP,
                            ke_at(level->replay->path, next->line));
    } else {
        take_input(level, next->kind == INPUT ? &next->input : NULL);
    }
    if (next->kind == END) {
        free_replay(level->replay);
        level->replay = NULL;
    }
}

// Commands and input wait for their tick to begin, unless the recording ends here.
static void play_due_entries(ke_level *level, bool tick_begins) {
    bool everything = tick_begins || ke_level_replay_ticks_left(level) == 0;
    while (level->replay) {
        const entry *next = &level->replay->entries.items[level->replay->next];
        if (next->tick > ke_level_ticks(level) || (next->kind != HASH && !everything)) {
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
    ke_text_add_span(&replay->text, (ke_span){text, size});
    bool usable = check_version(replay, log) && read_entries(replay, log);
    const entry *first = replay->entries.items;
    if (usable && first->tick != ke_level_ticks(level) &&
        (first->kind == HASH || first->tick < ke_level_ticks(level))) {
        ke_error(log, ke_at(name, first->line),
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
    take_input(level, NULL);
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
    if (level->recorder) {
        record_input(level);
    }
}

void ke_recordings_after_tick(ke_level *level) {
    if (level->recorder && ke_level_ticks(level) % KE_TICKS_PER_SECOND == 0) {
        write_hash(level, &level->recorder->text);
    }
    play_due_entries(level, false);
}

void ke_free_recordings(ke_level *level) {
    if (level->recorder) {
        ke_text_free(&level->recorder->text);
        free(level->recorder);
    }
    free_replay(level->replay);
}
