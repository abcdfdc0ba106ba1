#include "simulate/simulation.h"

#include <karmic/engine/object.h>

// How a tuning starts in the stream: set "Actor".Path Value
#define TUNING "set \""

enum {
    REACH = 10 * 60 * KE_TICKS_PER_SECOND,
    MOST_BYTES = 512 << 20,
    MOST_TICKS_AT_ONCE = 12,
};

ed_simulation *ed_simulate(ke_level *level, const ke_level_def *def) {
    if (!level) {
        return NULL;
    }
    ke_level_record(level); // so that the stream keeps the tunings that the history outgrows
    ed_simulation *simulation = ke_alloc(1, sizeof *simulation);
    *simulation = (ed_simulation){.newest = level,
                                  .def = *def,
                                  .history = ke_history_new(REACH, MOST_BYTES),
                                  .running = true,
                                  .speed = 1};
    return simulation;
}

void ed_stop(ed_simulation *simulation) {
    if (!simulation) {
        return;
    }
    ke_array_free(&simulation->samples);
    ke_history_free(simulation->history);
    ke_level_close(simulation->past);
    ke_level_close(simulation->newest);
    free(simulation->plotted);
    free(simulation);
}

ke_level *ed_running_level(const ed_simulation *simulation) {
    return simulation->past ? simulation->past : simulation->newest;
}

// NaN where there is none, as once the actor is gone.
static float number_at(const ke_level *level, const char *path) {
    const char *rest;
    const ke_actor *actor = ke_path_actor(level, path, &rest);
    char *text = actor ? ke_object_get(&actor->object, rest, NULL) : NULL;
    double number = NAN;
    if (text && (ke_same_text(text, "True") || ke_same_text(text, "False"))) {
        number = ke_same_text(text, "True");
    } else if (text && *text && ke_read_number(ke_span_of(text), &number) != strlen(text)) {
        number = NAN;
    }
    free(text);
    return (float)number;
}

static void sample(ed_simulation *simulation) {
    if (!simulation->plotted) {
        return;
    }
    uint64_t tick = ke_level_ticks(ed_running_level(simulation));
    if (tick < simulation->first_sample ||
        tick > simulation->first_sample + (uint64_t)simulation->samples.count) {
        simulation->first_sample = tick;
    }
    simulation->samples.count = (int)(tick - simulation->first_sample);
    float number = number_at(ed_running_level(simulation), simulation->plotted);
    ke_array_push(&simulation->samples,
                  simulation->plots_angle ? number * 360 / KE_RU_PER_TURN : number);
}

// By the unit of the property that the path starts with.
static bool is_angle(const ke_level *level, const char *path) {
    const char *rest;
    const ke_actor *actor = ke_path_actor(level, path, &rest);
    char *name = ke_copy_chars(rest, strcspn(rest, ".(["));
    const ke_property *property = ke_class_find_property(actor->object.cls, name);
    free(name);
    return property &&
           (property->unit == KE_RU || (property->unit == KE_RU_PER_S && !property->unit_in));
}

bool ed_plot(ed_simulation *simulation, const char *path) {
    ke_level *level = ed_running_level(simulation);
    char *value = path && *path ? ke_level_get(level, path) : NULL;
    bool is_number = value && !isnan(number_at(level, path));
    if (value && !is_number) {
        ke_error(ke_level_log(level), ke_at(NULL, 0),
                 "%s is no number; name one part of it, as in Location.Z", path);
    }
    free(value);
    char *kept = is_number ? ke_copy_string(path) : NULL;
    free(simulation->plotted);
    simulation->plotted = kept;
    simulation->plots_angle = kept && is_angle(level, kept);
    simulation->samples.count = 0;
    sample(simulation);
    return is_number || !path || !*path;
}

static void leave_the_future(ed_simulation *simulation) {
    if (simulation->past) {
        ke_level_take_recording(simulation->past, simulation->newest);
        ke_level_close(simulation->newest);
        simulation->newest = simulation->past;
        simulation->past = NULL;
        // The mouse that held a body then holds it no more.
        if (ke_find_actor(simulation->newest, ED_HAND)) {
            ke_level_command(simulation->newest, "destroy " ED_HAND, KE_FROM_USER);
        }
    }
}

void ed_step_forward(ed_simulation *simulation) {
    leave_the_future(simulation);
    ke_history_tick(simulation->history, simulation->newest);
    sample(simulation);
}

void ed_advance(ed_simulation *simulation, float seconds) {
    if (simulation->running) {
        ke_accumulate(&simulation->due, seconds * simulation->speed, MOST_TICKS_AT_ONCE);
        while (ke_take_tick(&simulation->due)) {
            ed_step_forward(simulation);
        }
    }
}

uint64_t ed_last_tick(const ed_simulation *simulation) {
    return ke_level_ticks(simulation->newest);
}

uint64_t ed_first_tick(const ed_simulation *simulation) {
    uint64_t gone = 0, kept = ed_last_tick(simulation);
    while (gone < kept) {
        uint64_t middle = (gone + kept) / 2;
        if (ke_history_has(simulation->history, middle)) {
            kept = middle;
        } else {
            gone = middle + 1;
        }
    }
    return kept;
}

void ed_seek(ed_simulation *simulation, uint64_t tick) {
    uint64_t first = ed_first_tick(simulation);
    tick = tick < first ? first : tick;
    simulation->running = false;
    if (tick == ke_level_ticks(ed_running_level(simulation))) {
        return;
    }
    ke_level_close(simulation->past);
    simulation->past =
        tick < ed_last_tick(simulation)
            ? ke_history_reopen(simulation->history, tick, simulation->newest, &simulation->def)
            : NULL;
    simulation->level_count++;
}

bool ed_command(ed_simulation *simulation, const char *format, ...) {
    ke_text line = {0};
    va_list arguments;
    va_start(arguments, format);
    ke_text_vprintf(&line, format, arguments);
    va_end(arguments);
    leave_the_future(simulation);
    bool done = ke_level_command(simulation->newest, ke_text_string(&line), KE_FROM_USER);
    ke_text_free(&line);
    return done;
}

bool ed_tune(ed_simulation *simulation, const char *actor, const char *path, const char *value) {
    return ed_command(simulation, TUNING "%s\".%s %s", actor, path, *value ? value : "\"\"");
}

void ed_apply_tunings(const ed_simulation *simulation, ed_document *document, const char *only) {
    const ke_stream *stream = ke_level_stream(simulation->newest);
    int end = ke_stream_find(stream, ke_level_ticks(ed_running_level(simulation)) + 1);
    for (const ke_entry *entry = stream->items; entry < stream->items + end; entry++) {
        if (!entry->command || entry->failed ||
            strncmp(entry->command, TUNING, strlen(TUNING)) != 0) {
            continue;
        }
        const char *rest, *quoted_name = entry->command + strlen(TUNING) - 1;
        const ke_actor *actor = ke_path_actor(ed_level(document), quoted_name, &rest);
        if (actor && (!only || ke_same_text(ke_actor_name(actor), only))) {
            char *path = ke_copy_chars(rest, strcspn(rest, " "));
            ed_set(document, ed_slot_of(document, actor), path, rest + strlen(path) + 1);
            free(path);
        }
    }
}
