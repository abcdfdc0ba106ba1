#include "benchmark.h"
#include "stopwatch.h"

#include <stdlib.h>
#include <string.h>

#define STEPS_IN_A_SECOND 60
// Measuring overlap takes longer than most steps do.
#define STEPS_BETWEEN_OVERLAPS 30

void add_figure(figures *list, const char *name, double value) {
    if (list->count == sizeof list->items / sizeof list->items[0]) {
        abort();
    }
    list->items[list->count].name = name;
    list->items[list->count++].value = value;
}

double figure(const figures *list, const char *name) {
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].name, name) == 0) {
            return list->items[i].value;
        }
    }
    return NAN;
}

const benchmark *benchmark_at(int index) {
    const benchmark *lists[] = {speed_benchmarks,    level_benchmarks,   powered_benchmarks,
                                linkage_benchmarks,  lattice_benchmarks, contraption_benchmarks,
                                accuracy_benchmarks, load_benchmarks,    scaling_benchmarks,
                                growth_benchmarks,   sweep_benchmarks};
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) {
        for (const benchmark *bench = lists[i]; bench->name; bench++) {
            if (index-- == 0) {
                return bench;
            }
        }
    }
    return NULL;
}

const benchmark *find_benchmark(const char *name) {
    for (int i = 0;; i++) {
        const benchmark *bench = benchmark_at(i);
        if (!bench || strcmp(bench->name, name) == 0) {
            return bench;
        }
    }
}

static double energy_since_start(const observations *seen) {
    double energy = 0;
    for (int i = 0; i < seen->scene->body_count; i++) {
        const scene_body *start = &seen->scene->bodies[i];
        const body_motion *now = &seen->bodies[i];
        kp_vec3 spin = kp_unrotate(now->pose.rotation, now->spin);
        double rise = now->pose.position.y - start->pose.position.y;
        double speeding = kp_length_squared(now->velocity) - kp_length_squared(start->velocity);
        energy += start->mass * (seen->scene->gravity * rise + speeding / 2) +
                  kp_dot(spin, kp_mul(start->inertia, spin)) / 2;
    }
    return energy;
}

static void observe(observations *seen, int steps_left) {
    for (int i = 0; i < seen->scene->body_count; i++) {
        float distance =
            kp_distance(seen->bodies[i].pose.position, seen->scene->bodies[i].pose.position);
        seen->worst_distance = worse(seen->worst_distance, distance);
    }

    double energy = energy_since_start(seen);
    seen->energy_gained = worse(seen->energy_gained, energy);
    if (steps_left < STEPS_IN_A_SECOND) {
        seen->energy_lost -= energy / fmin(STEPS_IN_A_SECOND, seen->scene->steps);
    }

    int last = seen->scene->body_count - 1;
    kp_vec3 moved =
        kp_sub(seen->bodies[last].pose.position, seen->scene->bodies[last].pose.position);
    seen->last_worst_drop = worse(seen->last_worst_drop, -moved.y);
    seen->last_worst_distance = worse(seen->last_worst_distance, kp_length(moved));
}

static void read_bodies(engine_world *world, body_motion *bodies, int count) {
    for (int i = 0; i < count; i++) {
        bodies[i] = engine_read_body(world, i);
    }
}

// FNV-1a.
static uint64_t hash_of(const body_motion *bodies, int count) {
    const unsigned char *bytes = (const unsigned char *)bodies;
    uint64_t hash = 0xcbf29ce484222325u;
    for (size_t i = 0; i < count * sizeof *bodies; i++) {
        hash = (hash ^ bytes[i]) * 0x100000001b3u;
    }
    return hash;
}

figures run_benchmark(const benchmark *bench, run_options options) {
    scene s = empty_scene();
    bench->build(&s, options.size ? options.size : bench->sizes[0]);
    if (!engine_extras.aim_joint && !is_plain(&s)) {
        free_scene(&s);
        return (figures){.items = {{"skipped", 1}}, .count = 1};
    }
    s.steps = options.steps ? options.steps : s.steps;
    s.counts_allocations = options.counts_allocations;
    s.simd = options.simd;
    if (engine_capsules_lie_along_z) {
        turn_capsules_to_z(&s);
    }
    engine_world *world = engine_create(&s, options.threads);
    body_motion *bodies = allocate_zeroed(s.body_count, sizeof *bodies);
    body_motion *before = allocate_zeroed(s.body_count, sizeof *before);
    read_bodies(world, bodies, s.body_count);

    observations seen = {.scene = &s, .bodies = bodies};
    stopwatch watch = {0};
    for (int left = s.steps - 1; left >= 0; left--) {
        float seconds = (float)watch.steps * STEP_SECONDS;
        steer_joints(world, &s, bodies, seconds);
        start_step(&watch);
        engine_step(world);
        end_step(&watch);
        // Reading the sleepers would empty the caches, and that would pass for their cost.
        if (!s.sleepers || left == 0) {
            memcpy(before, bodies, s.body_count * sizeof *bodies);
            read_bodies(world, bodies, s.body_count);
            find_broken_joints(world, &s);
            record_joints(&seen.joints, &s, before, bodies, seconds);
            observe(&seen, left);
        }
        if (strcmp(bench->group, "speed") == 0 && left % STEPS_BETWEEN_OVERLAPS == 0) {
            seen.final_overlaps = measure_overlaps(&s, bodies);
            seen.peak_overlap = worse(seen.peak_overlap, seen.final_overlaps.worst);
        }
    }

    figures list = {.hash = hash_of(bodies, s.body_count)};
    report_times(&watch, &list);
    bench->report(&seen, &list);
    engine_report(world, &list);
    engine_destroy(world);
    free(bodies);
    free(before);
    free_scene(&s);
    return list;
}
