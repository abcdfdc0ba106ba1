// What keeping ten seconds of history costs: karmic-rewind-bench CONTENT MAP...
#include <karmic/engine/history.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    REACH = 10 * KE_TICKS_PER_SECOND,
    TICKS = 2 * REACH,
};

// Of the processor, so that a busy machine changes little.
static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}

static bool measure(ke_registry *registry, const char *map) {
    ke_level_def def = {.threads = 1};
    ke_level *plain = ke_level_open(registry, map, &def);
    ke_level *kept = plain ? ke_level_open(registry, map, &def) : NULL;
    if (!kept) {
        return false;
    }
    ke_history *history = ke_history_new(REACH, (size_t)64 << 20);
    double ticking = 0, keeping = 0, longest = 0, most_bytes = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        double start = now_ms();
        ke_level_tick(plain);
        double middle = now_ms();
        ke_history_tick(history, kept);
        double extra = now_ms() - middle - (middle - start);
        ticking += middle - start;
        keeping += extra;
        longest = fmax(longest, extra);
        most_bytes = fmax(most_bytes, (double)ke_history_bytes(history));
    }
    double start = now_ms();
    uint64_t tick = TICKS - 1;
    ke_level *again = ke_history_reopen(history, tick, kept, &def);
    double reopening = now_ms() - start;
    if (again) {
        ke_level_tick(again);
        printf("%-32s %7.3f %7.3f %7.1f %7.1f %7.1f  %s\n", map, ticking / TICKS, keeping / TICKS,
               longest, reopening, most_bytes / (1 << 20),
               ke_level_hash(again) == ke_level_hash(plain) ? "yes" : "NO");
        ke_level_close(again);
    }
    ke_history_free(history);
    ke_level_close(kept);
    ke_level_close(plain);
    return again != NULL;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: karmic-rewind-bench CONTENT MAP...\n", stderr);
        return 2;
    }
    ke_log log = {0};
    ke_registry *registry = ke_registry_new(&log);
    bool done = ke_registry_add_content(registry, argv[1]);
    printf("%-32s %7s %7s %7s %7s %7s  %s\n", "ms, but for MB", "tick", "extra", "longest",
           "reopen", "MB", "exact");
    for (int i = 2; i < argc && done; i++) {
        done = measure(registry, argv[i]);
    }
    ke_registry_free(registry);
    return !done;
}
