// Small levels for tests. Each line of a description is an actor: its class, its name and its
// properties, set apart by spaces. The level's gravity is 500 UU/s², which is 10 m/s².
#pragma once

#include "support/check.h"

#include <karmic/engine/karma.h>
#include <karmic/engine/registry.h>
#include <karmic/engine/text.h>

// An awake, undamped cube one metre across. At 6 kg its inertia is 1.
#define CUBE                                                                                       \
    " StaticMesh=Shapes.Box DrawScale=0.5 KParams.KMass=6 KParams.KStartEnabled=True "             \
    "KParams.KLinearDamping=0 KParams.KAngularDamping=0 KParams.bKNonSphericalInertia=True "
#define BALL CUBE "StaticMesh=Shapes.Sphere "
#define ASLEEP " KParams.KStartEnabled=False "
// Its top is at Z = 0.
#define FLOOR                                                                                      \
    "StaticMeshActor Floor StaticMesh=Shapes.Box Location=(Z=-50) DrawScale3D=(X=80,Y=80,Z=1)\n"
#define NO_GRAVITY "DefaultGravity=0 "
#define RU_PER_RAD 10430.378

typedef struct scene {
    ke_log log;
    ke_registry *registry;
    ke_level *level; // NULL if it was refused
    ke_text messages;
    ke_text events; // each as "Actor.Event ", and each sound as its name
} scene;

// The LevelInfo is named Info, and `settings` are its properties.
scene *open_scene(const char *settings, const char *actors);
// With one more class, declared in C.
scene *open_scene_with(const ke_class_def *def, const char *settings, const char *actors);
// Opens a saved game of the scene, in a registry of its own.
scene *continue_scene(const char *saved, size_t size);
// Its messages are those of every actor's checks.
scene *check_scene(const char *settings, const char *actors);
void close_scene(scene *s);

void run(scene *s, float seconds);
void command(scene *s, const char *line);
ke_actor *actor(const scene *s, const char *name);
double number(const scene *s, const char *path);
bool value_is(const scene *s, const char *path, const char *wanted);
int event_count(const scene *s, const char *event);
bool said(const scene *s, const char *words);

typedef struct extremes {
    double low, high;
} extremes;

// Runs on, and watches a value at every tick.
extremes watch(scene *s, const char *path, float seconds);
