// A level made from text, with its messages and events kept for a test to look at.
//
// Its maps may use the class Probe. Each of a probe's handlers adds "Name.handler " to the level's
// trace and runs the command in the property of that name: OnTrigger, OnTouch, OnTimer and so on.
// A probe passes Trigger on as its Event, and has the states Open, Ajar (extends Open) and Deaf.
#pragma once

#include "support/check.h"

#include <karmic/engine/containers.h>
#include <karmic/engine/level.h>

#define ACTOR(class_and_name, lines) "Begin Actor Class=" class_and_name "\n" lines "\nEnd Actor\n"
#define GRAVITY(value) ACTOR("LevelInfo Name=Info", "DefaultGravity=" #value)
#define FLOOR                                                                                      \
    ACTOR("StaticMeshActor Name=Floor",                                                            \
          "StaticMesh=Shapes.Box\nDrawScale3D=(X=40,Y=40)\nLocation=(Z=-50)")
#define BODY "StaticMesh=Shapes.Box\nDrawScale=0.5\nKParams.KStartEnabled=True\n"

typedef struct fixture {
    ke_log log;
    ke_registry *registry;
    ke_level *level;
    ke_text messages, printed;
    ke_text events; // "tick:actor.event(other) " for each
} fixture;

// The level is NULL if the map was refused.
fixture *try_text(const char *text);
// `actors` ends with NULL.
fixture *try_actors(const char *const *actors);
// The same, but the map must load with no message.
fixture *open_actors(const char *const *actors);
#define try_map(...) try_actors((const char *const[]){__VA_ARGS__, NULL})
#define open_map(...) open_actors((const char *const[]){__VA_ARGS__, NULL})
// Saves the game and opens it again.
fixture *reopen(fixture *saved);
void close_map(fixture *test);

void run_ticks(fixture *test, int ticks);
void command(fixture *test, const char *line);
ke_actor *actor_called(fixture *test, const char *name);
const char *trace(fixture *test);
void clear_trace(fixture *test);
int count_of(const char *text, const char *part);
// The path of a new empty file, which the caller removes and frees.
char *temporary_file(void);

#define assert_holds(text, part)                                                                   \
    do {                                                                                           \
        if (!strstr(text, part)) {                                                                 \
            fail_msg("\"%s\" is not in \"%s\"", part, text);                                       \
        }                                                                                          \
    } while (0)
#define assert_said(test, part) assert_holds(ke_text_string(&(test)->messages), part)
#define assert_silent(test) assert_string_equal(ke_text_string(&(test)->messages), "")

int run_command_tests(void);
int run_event_tests(void);
int run_geometry_tests(void);
int run_load_tests(void);
int run_motion_tests(void);
int run_save_tests(void);
int run_touch_tests(void);
