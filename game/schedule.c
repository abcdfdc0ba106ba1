#include "schedule.h"

#include <karmic/engine/file.h>

uint64_t kg_tick_at(double seconds) {
    return (uint64_t)llround(seconds * KE_TICKS_PER_SECOND);
}

// Takes `label`.
static void add(kg_schedule *schedule, double time, const char *line, char *label, int number) {
    kg_timed_command command = {kg_tick_at(time), schedule->commands.count, ke_copy_string(line),
                                NULL, number};
    command.label = label;
    ke_array_push(&schedule->commands, command);
}

static bool add_script_line(kg_schedule *schedule, ke_span text, ke_place place, ke_log *log) {
    text = ke_span_trim(text);
    if (text.length == 0 || text.chars[0] == '#' || strncmp(text.chars, "//", 2) == 0) {
        return true;
    }
    char *line = ke_copy_chars(text.chars, text.length);
    char *command = line + strcspn(line, " \t");
    bool has_command = *command;
    *command = '\0';
    double time;
    bool valid = has_command && kg_parse_time(line, &time);
    if (valid) {
        // The line may have been copied from an --at, quotes and all.
        command += 1 + strspn(command + 1, " \t");
        size_t length = strlen(command);
        if (length > 1 && command[0] == '"' && command[length - 1] == '"') {
            command[length - 1] = '\0';
            command++;
        }
        add(schedule, time, command, ke_copy_string(place.file), place.line);
    } else {
        ke_error(log, place, "a line is a time in seconds and a command, as in: 1.5 trigger Door");
    }
    free(line);
    return valid;
}

static bool add_script(kg_schedule *schedule, const char *path, ke_log *log) {
    ke_text script = {0};
    bool valid = ke_read_text_file(path, &script, NULL, log);
    const char *at = ke_text_string(&script), *end = at + script.length;
    for (int number = 1; valid && at < end; number++) {
        const char *line_end = at + strcspn(at, "\r\n");
        valid = add_script_line(schedule, ke_span_between(at, line_end), ke_at(path, number), log);
        at = line_end + (line_end[0] == '\r' && line_end[1] == '\n' ? 2 : 1);
    }
    ke_text_free(&script);
    return valid;
}

static int compare(const void *left, const void *right) {
    const kg_timed_command *a = left, *b = right;
    return a->tick != b->tick ? (a->tick > b->tick) - (a->tick < b->tick) : a->order - b->order;
}

bool kg_schedule_load(kg_schedule *schedule, kg_session *session) {
    for (int i = 0; i < session->options.schedule.count; i++) {
        kg_scheduled entry = session->options.schedule.items[i];
        if (entry.command) {
            add(schedule, entry.time, entry.command,
                ke_format("--at %g \"%s\"", entry.time, entry.command), 0);
        } else if (!add_script(schedule, entry.script, &session->log)) {
            return false;
        }
    }
    if (schedule->commands.count > 1) {
        qsort(schedule->commands.items, (size_t)schedule->commands.count, sizeof(kg_timed_command),
              compare);
    }
    return true;
}

static void warn_skipped(const kg_timed_command *first, int count, const char *why, uint64_t tick,
                         ke_log *log) {
    char others[48] = "";
    if (count > 1) {
        ke_snprintf(others, sizeof others, ", and neither will %d more", count - 1);
    }
    ke_warning(log, ke_at(first->label, first->line_number), "this will not run%s: %s %g s", others,
               why, (double)tick / KE_TICKS_PER_SECOND);
}

void kg_schedule_limit(kg_schedule *schedule, uint64_t first, uint64_t last, ke_log *log) {
    const kg_timed_command *commands = schedule->commands.items;
    int count = schedule->commands.count, end = count;
    while (schedule->next < count && commands[schedule->next].tick < first) {
        schedule->next++;
    }
    while (end > 0 && commands[end - 1].tick > last) {
        end--;
    }
    if (schedule->next > 0) {
        warn_skipped(commands, schedule->next, "the saved game goes on from", first, log);
    }
    if (end < count) {
        warn_skipped(commands + end, count - end, "the run ends at", last, log);
    }
}

bool kg_schedule_run(kg_schedule *schedule, ke_level *level) {
    while (schedule->next < schedule->commands.count &&
           schedule->commands.items[schedule->next].tick <= ke_level_ticks(level)) {
        const kg_timed_command *command = &schedule->commands.items[schedule->next++];
        if (!ke_level_command_at(level, command->line, KE_FROM_USER,
                                 ke_at(command->label, command->line_number))) {
            return false;
        }
    }
    return true;
}

void kg_schedule_free(kg_schedule *schedule) {
    for (int i = 0; i < schedule->commands.count; i++) {
        free(schedule->commands.items[i].line);
        free(schedule->commands.items[i].label);
    }
    ke_array_free(&schedule->commands);
}
