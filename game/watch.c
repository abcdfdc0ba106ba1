#include "watch.h"

#include "csv.h"
#include "schedule.h"

#include <karmic/engine/file.h>

#include <errno.h>

// The caller frees `*value`, which is NULL while there is no such actor. False after an error.
static bool read_value(kg_watch *watch, int column, char **value) {
    const char *path = watch->session->options.watches.items[column], *rest;
    ke_actor *actor = ke_path_actor(watch->level, path, &rest);
    *value = NULL;
    if (!*rest) {
        ke_error(&watch->session->log, ke_at("--watch", 0),
                 "%s names no property; write, say, %s.Location.Z", path, path);
        return false;
    }
    if (!actor) {
        return true;
    }
    watch->found[column] = true;
    ke_scope scope = {.log = &watch->session->log, .place = ke_at("--watch", 0)};
    *value = ke_object_get(&actor->object, rest, &scope);
    return *value != NULL;
}

static bool print_row(kg_watch *watch) {
    if (watch->to_terminal) {
        kg_progress_clear(&watch->session->progress);
    }
    if (puts(ke_text_string(&watch->row)) >= 0) {
        return true;
    }
    ke_error(&watch->session->log, ke_at(NULL, 0), "cannot write to standard output: %s",
             strerror(errno));
    clearerr(stdout);
    return false;
}

bool kg_watch_start(kg_watch *watch, kg_session *session, ke_level *level, uint64_t last_tick) {
    const kg_words *paths = &session->options.watches;
    *watch = (kg_watch){.session = session,
                        .level = level,
                        .first_tick = ke_level_ticks(level),
                        .found = ke_alloc((size_t)paths->count + 1, sizeof(bool)),
                        .to_terminal = ke_is_terminal(stdout)};
    if (session->options.plot) {
        watch->plot = kg_plot_create(paths->items, (size_t)paths->count,
                                     (double)watch->first_tick / KE_TICKS_PER_SECOND,
                                     (double)last_tick / KE_TICKS_PER_SECOND);
    }
    ke_text_add(&watch->row, "time");
    for (int i = 0; i < paths->count; i++) {
        char *value;
        if (!read_value(watch, i, &value)) {
            return false;
        }
        free(value);
        kg_csv_add(&watch->row, paths->items[i]);
    }
    return print_row(watch);
}

bool kg_watch_sample(kg_watch *watch, bool last) {
    const kg_options *options = &watch->session->options;
    uint64_t tick = ke_level_ticks(watch->level);
    uint64_t next_row = watch->first_tick + kg_tick_at((double)watch->rows * options->every);
    bool prints = options->every > 0 ? tick >= next_row : last;
    if (prints) {
        watch->rows++;
        ke_text_truncate(&watch->row, 0);
        kg_csv_start_row(&watch->row, tick);
    }
    for (int i = 0; i < options->watches.count; i++) {
        // An actor that lives only between two rows is still no misspelling.
        if (!prints && !watch->plot && watch->found[i]) {
            continue;
        }
        char *value;
        if (!read_value(watch, i, &value)) {
            return false;
        }
        if (prints) {
            kg_csv_add(&watch->row, value ? value : "");
        }
        if (watch->plot) {
            kg_plot_add(watch->plot, (size_t)i, (double)tick / KE_TICKS_PER_SECOND,
                        value && *value ? value : NULL);
        }
        free(value);
    }
    return !prints || print_row(watch);
}

static void warn_never_found(kg_watch *watch, const char *path) {
    ke_span name = {path, strcspn(path, ".")};
    ke_nearest nearest = ke_nearest_to(name);
    for (ke_actor *actor = ke_first_actor(watch->level); actor; actor = ke_next_actor(actor)) {
        ke_nearest_offer(&nearest, ke_actor_name(actor));
    }
    ke_warning(&watch->session->log, ke_at("--watch", 0),
               "%s is empty, since no actor was ever called %.*s%s", path, KE_SHOW(name),
               ke_nearest_hint(&nearest));
}

bool kg_watch_report(kg_watch *watch) {
    const kg_options *options = &watch->session->options;
    for (int i = 0; i < options->watches.count; i++) {
        if (!watch->found[i]) {
            warn_never_found(watch, options->watches.items[i]);
        } else if (watch->plot && !kg_plot_is_complete(watch->plot, (size_t)i)) {
            ke_warning(&watch->session->log, ke_at(options->plot, 0),
                       "%s is only partly drawn; a plot shows numbers, vectors and a few words",
                       options->watches.items[i]);
        }
    }
    if (!watch->plot) {
        return true;
    }
    ke_text svg = {0};
    kg_plot_write(watch->plot, &svg);
    bool written = ke_write_file(options->plot, svg.chars, svg.length, &watch->session->log);
    ke_text_free(&svg);
    return written;
}

void kg_watch_end(kg_watch *watch) {
    kg_plot_destroy(watch->plot);
    ke_text_free(&watch->row);
    free(watch->found);
}
