// What a tick costs the level itself. The physics is frozen, and the benchmark reports motion in
// its place, through the call that the Karma layer uses.
#include "core/text.h"
#include "level/services.h"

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

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static ke_level *open_crates(ke_registry *registry, int crates) {
    ke_text map = {0};
    ke_text_add(&map, "Begin Actor Class=LevelInfo\nbFreezeKarma=True\nEnd Actor\n");
    for (int i = 0; i < crates + TRIGGERS; i++) {
        int place = i < crates ? i : (i - crates) * 47;
        ke_text_printf(&map, "Begin Actor Class=%s\nLocation=(X=%d,Y=%d)\nEnd Actor\n",
                       i < crates ? "KActor\nStaticMesh=Shapes.Box\nDrawScale=0.4" : "Trigger",
                       place % ROW * SPACING, place / ROW * SPACING);
    }
    ke_level *level = ke_level_open_text(registry, "crates", map.chars, map.length, NULL);
    ke_text_free(&map);
    return level;
}

static void measure(ke_registry *registry, int moving, int sleeping) {
    double start = milliseconds(), times[TICKS];
    ke_level *level = open_crates(registry, moving + sleeping);
    if (!level) {
        exit(1);
    }
    double opening = milliseconds() - start;
    for (int tick = 0; tick < TICKS; tick++) {
        kp_quat rotation = kp_quat_from_turn(kp_v3(0.01f * (float)tick, 0.3f, 0.02f * (float)tick));
        kp_vec3 step = kp_v3(5, tick / 60 % 2 ? -2 : 2, 0);
        start = milliseconds();
        ke_actor *crate = ke_first_actor(level);
        for (int i = 0; i < moving; i++) {
            crate = ke_next_actor(crate);
            ke_actor_report_motion(crate, (kp_pose){kp_add(crate->location, step), rotation});
        }
        ke_level_tick(level);
        times[tick] = milliseconds() - start;
    }
    qsort(times, TICKS, sizeof times[0], compare);
    printf("%5d moving, %5d sleeping: median %.4f ms a tick; opened in %.0f ms\n", moving, sleeping,
           times[TICKS / 2], opening);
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
