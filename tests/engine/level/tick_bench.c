// What a tick costs the engine: the processor time of ke_level_tick, less that of kp_step. The
// crates are real bodies, which drift and tumble among triggers with no gravity.

#include <karmic/engine/karma.h>
#include <karmic/engine/text.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    TRIGGERS = 100,
    TICKS = 301,
    ROW = 250,
    SPACING = 100, // UU
};

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static double physics_time;

// The linker sends the engine's calls of kp_step here.
kp_result real_step(kp_world *world, float seconds) __asm__("__real_kp_step");
kp_result timed_step(kp_world *world, float seconds) __asm__("__wrap_kp_step");

kp_result timed_step(kp_world *world, float seconds) {
    double start = milliseconds();
    kp_result result = real_step(world, seconds);
    physics_time += milliseconds() - start;
    return result;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void add_actor(ke_text *map, const char *class_and_lines, int place) {
    ke_text_printf(map, "Begin Actor Class=%s\nLocation=(X=%d,Y=%d)\nEnd Actor\n", class_and_lines,
                   place % ROW * SPACING, place / ROW * SPACING);
}

#define CRATE "KActor\nStaticMesh=Shapes.Box\nDrawScale=0.4"

static ke_level *open_crates(ke_registry *registry, int moving, int sleeping) {
    ke_text map = {0};
    ke_text_add(&map, "Begin Actor Class=LevelInfo\nDefaultGravity=0\nEnd Actor\n");
    for (int i = 0; i < moving + sleeping; i++) {
        add_actor(&map,
                  i >= moving ? CRATE
                              : CRATE
                      "\nKParams.KStartEnabled=True\nKParams.KStartLinVel=(X=300)"
                      "\nKParams.KStartAngVel=(X=6000,Z=12000)"
                      "\nKParams.KLinearDamping=0\nKParams.KAngularDamping=0",
                  i);
    }
    for (int i = 0; i < TRIGGERS; i++) {
        add_actor(&map, "Trigger", i * 47);
    }
    ke_level *level = ke_level_open_text(registry, "crates", map.chars, map.length,
                                         &(ke_level_def){.threads = 1});
    ke_text_free(&map);
    return level;
}

static int count_awake(const ke_level *level) {
    int count = 0;
    for (const ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        count += ke_k_is_awake(actor);
    }
    return count;
}

static void measure(ke_registry *registry, int moving, int sleeping) {
    double engine[TICKS], physics[TICKS];
    ke_level *level = open_crates(registry, moving, sleeping);
    if (!level) {
        exit(1);
    }
    for (int tick = 0; tick < TICKS; tick++) {
        physics_time = 0;
        double start = milliseconds();
        ke_level_tick(level);
        engine[tick] = milliseconds() - start - physics_time;
        physics[tick] = physics_time;
    }
    qsort(engine, TICKS, sizeof engine[0], compare);
    qsort(physics, TICKS, sizeof physics[0], compare);
    int awake = count_awake(level);
    printf(
        "%5d moving, %5d sleeping: the engine takes %.4f ms a tick (least %.4f), the physics "
        "%.4f\n",
        awake, moving + sleeping - awake, engine[TICKS / 2], engine[0], physics[TICKS / 2]);
    ke_level_close(level);
}

int main(void) {
    ke_log log = {0};
    ke_registry *registry = ke_registry_new(&log);
    measure(registry, 5000, 0);
    measure(registry, 0, 50000);
    measure(registry, 5000, 50000);
    ke_registry_free(registry);
    return 0;
}
