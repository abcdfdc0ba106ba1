// usage: soak [TICKS [SEED [FOLDER]]]
// Keeps one level running while random commands spawn, destroy, trigger and set its actors. Now and
// then it is saved, and the saved game runs beside it. Nothing may crash or stop being finite, the
// two must agree bit for bit, and the memory in use must stay flat.
// To find a fault, name a FOLDER. The two are then compared at every tick, and the folder receives
// the commands as a script, the first and last saved games, and the two levels as they part.
#include "changes.h"

#include "engine/karma/scene.h"

#include <karmic/engine/containers.h>

#include <inttypes.h>
#include <malloc.h>
#include <stdio.h>

enum {
    ROUND_TICKS = 1000, // after which the level is emptied, and its memory measured
    TWIN_TICKS = 40,
    TICKS_PER_SAVE = 250,
    TICKS_PER_COMMAND = 3,
    GROWTH_ALLOWED = 256 << 10,
};

static const char scenery[] =
    "Brush Room CsgOper=CSG_Subtract\n"
    "WaterVolume Pool Location=(X=600,Z=-800)\n"
    "KarmaBoostVolume Fan Location=(Y=850,Z=-700)\n";

typedef struct soak {
    uint32_t seed;
    FILE *script;
    scene *main, *twin;
    int twin_ticks_left;
    uint64_t last_of_scenery;
    KE_ARRAY(char *) undo; // commands that put the scenery back
    long commands, refused, saves;
} soak;

static long tick_count = 1000000;
static uint32_t first_seed = 1;
static const char *folder;

// AddressSanitizer's heap is its own.
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak)); // NOLINT

static size_t bytes_in_use(void) {
    if (__sanitizer_get_current_allocated_bytes) {
        return __sanitizer_get_current_allocated_bytes();
    }
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void insist(const soak *s, bool holds, const char *fault, const char *detail) {
    if (!holds) {
        fail_msg("seed %" PRIu32 ", tick %" PRIu64 ": %s %s", first_seed,
                 ke_level_ticks(s->main->level), fault, detail);
        abort();
    }
}

static void note(const soak *s, const char *line) {
    if (s->script) {
        fprintf(s->script, "%.3f %s\n",
                (double)ke_level_ticks(s->main->level) / KE_TICKS_PER_SECOND, line);
        fflush(s->script);
    }
}

static void keep(const scene *of, const char *name) {
    if (folder) {
        char *path = ke_format("%s/%s", folder, name);
        ke_level_save(of->level, path);
        free(path);
    }
}

// Frees the line.
static void give(soak *s, char *line) {
    note(s, line);
    bool taken = ke_level_command(s->main->level, line, KE_FROM_USER);
    if (s->twin) {
        insist(s, taken == ke_level_command(s->twin->level, line, KE_FROM_USER),
               "only one of the level and its saved game took", line);
    }
    s->commands++;
    s->refused += !taken;
    free(line);
}

static void put_scenery_back(soak *s) {
    while (s->undo.count > 0) {
        give(s, s->undo.items[--s->undo.count]);
    }
}

static void change_scenery(soak *s) {
    if (s->undo.count == 3) {
        put_scenery_back(s);
    }
    ke_actor *target = ke_find_actor(
        s->main->level, (const char *[]){"Info", "Pool", "Fan"}[random_below(&s->seed, 3)]);
    if (!target) {
        return;
    }
    char *line = random_setting(&s->seed, target), *start = line + strlen("set ");
    char *path = ke_copy_chars(start, strcspn(start, " "));
    char *before = ke_level_get(s->main->level, path);
    ke_array_push(&s->undo, ke_format("set %s %s", path, before && *before ? before : "None"));
    give(s, line);
    free(before);
    free(path);
}

static void steer(soak *s) {
    ke_input input = {0};
    input.forward = random_between(&s->seed, -1, 1);
    input.right = random_between(&s->seed, -1, 1);
    input.yaw = random_below(&s->seed, 65536);
    input.pitch = random_below(&s->seed, 20000) - 10000;
    input.buttons = (uint32_t)random_below(&s->seed, 8);
    ke_level_set_input(s->main->level, &input);
}

static void start_twin(soak *s) {
    note(s, "save last.sav");
    keep(s->main, "last.sav");
    size_t size;
    char *saved = ke_level_save_text(s->main->level, &size);
    s->twin = continue_scene(saved, size);
    free(saved);
    insist(s, !said(s->twin, "bit for bit") && !said(s->twin, "was edited"),
           "the saved game did not open whole:", ke_text_string(&s->twin->messages));
    s->twin_ticks_left = TWIN_TICKS;
    s->saves++;
}

static void compare_twin(const soak *s) {
    if (ke_level_hash(s->main->level) != ke_level_hash(s->twin->level)) {
        keep(s->main, "main.sav");
        keep(s->twin, "twin.sav");
        insist(s, false, "the saved game went its own way", "");
    }
}

static void end_twin(soak *s) {
    if (s->twin) {
        compare_twin(s);
        close_scene(s->twin);
        s->twin = NULL;
    }
}

static void check_finite(const soak *s) {
    for (ke_actor *a = ke_first_actor(s->main->level); a; a = ke_next_actor(a)) {
        float sum = kp_length(a->location) + kp_length(a->velocity) +
                    kp_length(a->k_angular_velocity) + kp_quat_dot(a->orientation, a->orientation);
        insist(s, isfinite(sum), "the motion is not finite of", ke_actor_name(a));
    }
    insist(s, event_count(s->main, "SimError") == 0,
           "a body was lost:", ke_text_string(&s->main->messages));
}

static void tick(soak *s) {
    ke_level_tick(s->main->level);
    check_finite(s);
    ke_text_free(&s->main->messages);
    ke_text_free(&s->main->events);
    if (s->twin) {
        ke_level_set_input(s->twin->level, ke_level_input(s->main->level));
        ke_level_tick(s->twin->level);
        if (--s->twin_ticks_left == 0) {
            end_twin(s);
        } else if (s->script) {
            compare_twin(s);
        }
    }
}

static ke_actor *first_newcomer(const soak *s) {
    ke_actor *a = ke_first_actor(s->main->level);
    while (a && ke_actor_serial(a) <= s->last_of_scenery) {
        a = ke_next_actor(a);
    }
    return a;
}

static void play_round(soak *s) {
    for (int i = 0; i < ROUND_TICKS - 1; i++) {
        if (!s->twin && random_below(&s->seed, TICKS_PER_SAVE) == 0) {
            start_twin(s);
        }
        if (random_below(&s->seed, TICKS_PER_COMMAND) == 0) {
            give(s, random_command(&s->seed, s->main->level));
        }
        if (random_below(&s->seed, 40) == 0) {
            change_scenery(s);
        }
        if (random_below(&s->seed, 30) == 0) {
            steer(s);
        }
        tick(s);
    }
    end_twin(s);
    for (ke_actor *a; (a = first_newcomer(s)) != NULL;) {
        give(s, ke_format("destroy %s", ke_actor_name(a)));
    }
    put_scenery_back(s);
    tick(s); // which frees the destroyed
}

TEST(random_play_stays_finite_saves_exactly_and_keeps_its_size) {
    soak s = {.main = open_scene("", scenery)};
    if (folder) {
        char *path = ke_format("%s/commands.txt", folder);
        s.script = fopen(path, "w");
        free(path);
        require(s.script);
        keep(s.main, "first.sav");
    }
    s.last_of_scenery = ke_actor_serial(actor(s.main, "Fan"));
    size_t held[4] = {0};
    long rounds = tick_count / ROUND_TICKS / 4 * 4;
    for (long round = 0; round < rounds; round++) {
        // Tables keep the size of their busiest moment, so the last quarter repeats the third.
        long theme = 4 * round / rounds == 3 ? round - rounds / 4 : round;
        s.seed = (first_seed * 1000003u + (uint32_t)theme) * 2654435761u;
        play_round(&s);
        held[4 * round / rounds] = bytes_in_use();
    }
    printf("%" PRIu64
           " ticks, %ld commands (%ld refused), %ld saves; kB in use by quarter: %zu, "
           "%zu, %zu, %zu\n",
           ke_level_ticks(s.main->level), s.commands, s.refused, s.saves, held[0] >> 10,
           held[1] >> 10, held[2] >> 10, held[3] >> 10);
    assert_below((double)held[3], (double)held[2] + GROWTH_ALLOWED);
    assert_below((double)s.refused, (double)s.commands / 3);
    ke_array_free(&s.undo);
    close_scene(s.main);
    if (s.script) {
        fclose(s.script);
    }
}

int main(int argc, char **argv) {
    tick_count = argc > 1 ? strtol(argv[1], NULL, 10) : tick_count;
    first_seed = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : first_seed;
    folder = argc > 3 ? argv[3] : NULL;
    if (tick_count < 4 * ROUND_TICKS) {
        fprintf(stderr, "usage: soak [TICKS [SEED [FOLDER]]], with %d ticks or more\n",
                4 * ROUND_TICKS);
        return 2;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_play_stays_finite_saves_exactly_and_keeps_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
