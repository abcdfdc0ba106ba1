// The map running in place, on a timeline. The document is not touched unless ed_keep asks.
#pragma once

#include "document/document.h"
#include <karmic/engine/history.h>

// The constraint by which the mouse drags a body.
#define ED_HAND "EditorHand"

typedef struct ed_simulation {
    ke_level *newest; // at the end of the timeline
    ke_level *past;   // where it has been rewound to, or NULL
    int level_count;  // changes whenever ed_running_level is another
    ke_level_def def;
    ke_history *history;
    bool running;
    float speed;
    ke_tick_accumulator due;

    char *plotted;           // a path such as Door.Location.Z, or NULL
    bool plots_angle;        // the samples are then in degrees
    KE_ARRAY(float) samples; // one for each tick from `first_sample` on
    uint64_t first_sample;
} ed_simulation;

// Takes the level, and gives NULL for NULL.
ed_simulation *ed_simulate(ke_level *level, const ke_level_def *def);
void ed_stop(ed_simulation *simulation);
ke_level *ed_running_level(const ed_simulation *simulation);
// Runs the ticks that are due, but no more than keep the editor responsive.
void ed_advance(ed_simulation *simulation, float seconds);
// From the past, this starts another future.
void ed_step_forward(ed_simulation *simulation);
uint64_t ed_first_tick(const ed_simulation *simulation);
uint64_t ed_last_tick(const ed_simulation *simulation);
// Pauses at that tick, or the nearest that there is.
void ed_seek(ed_simulation *simulation, uint64_t tick);
bool ed_command(ed_simulation *simulation, const char *format, ...) KE_PRINTF(2);
// Sets a property of the running actor, by a command.
bool ed_tune(ed_simulation *simulation, const char *actor, const char *path, const char *value);
// Gives the document's actors, or only the one called `only`, what was tuned up to the tick shown.
void ed_apply_tunings(const ed_simulation *simulation, ed_document *document, const char *only);
// NULL or "" ends the plot. False, with a message, if the path names no number.
bool ed_plot(ed_simulation *simulation, const char *path);

// tune.c: the same, with what ed_set_and_follow does for a mass and for a motor.
bool ed_tune_and_follow(ed_simulation *simulation, ed_document *document, int slot,
                        const char *path, const char *value);

// keep.c
// Gives the map the bodies' poses and the tuned values, as one step. Joints keep their zeros,
// limits and lengths. Returns how many bodies had moved.
int ed_keep(const ed_simulation *simulation, ed_document *document);
