#include "schedule.h"

#include <karmic/engine/file.h>

uint64_t kg_tick_at(double seconds) {
    return (uint64_t)llround(seconds * KE_TICKS_PER_SECOND);
}

static void add(kg_schedule *schedule, double time, const char *line, ke_place place) {
    ke_stream_add(&schedule->commands,
                  (ke_entry){kg_tick_at(time), KE_ENTRY_COMMAND, .command = line, .place = place});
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
        add(schedule, time, command, place);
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

bool kg_schedule_load(kg_schedule *schedule, kg_session *session) {
    for (int i = 0; i < session->options.schedule.count; i++) {
        kg_scheduled entry = session->options.schedule.items[i];
        if (entry.command) {
            char *label = ke_format("--at %g \"%s\"", entry.time, entry.command);
            add(schedule, entry.time, entry.command, ke_at(label, 0));
            free(label);
        } else if (!add_script(schedule, entry.script, &session->log)) {
            return false;
        }
    }
    ke_stream_sort(&schedule->commands);
    return true;
}

static void warn_skipped(const ke_entry *first, int count, const char *why, uint64_t tick,
                         ke_log *log) {
    char others[48] = "";
    if (count > 1) {
        ke_snprintf(others, sizeof others, ", and neither will %d more", count - 1);
    }
    ke_warning(log, first->place, "this will not run%s: %s %g s", others, why,
               (double)tick / KE_TICKS_PER_SECOND);
}

void kg_schedule_limit(kg_schedule *schedule, uint64_t first, uint64_t last, ke_log *log) {
    const ke_entry *commands = schedule->commands.items;
    int count = schedule->commands.count, end = ke_stream_find(&schedule->commands, last + 1);
    schedule->next = ke_stream_find(&schedule->commands, first);
    if (schedule->next > 0) {
        warn_skipped(commands, schedule->next, "the saved game goes on from", first, log);
    }
    if (end < count) {
        warn_skipped(commands + end, count - end, "the run ends at", last, log);
    }
}
