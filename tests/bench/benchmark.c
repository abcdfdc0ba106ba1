#include "benchmark.h"
#include "stopwatch.h"

#include <stdlib.h>
#include <string.h>

#define SERVO_GAIN 12.0f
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
    const benchmark *lists[] = {speed_benchmarks, level_benchmarks, accuracy_benchmarks,
                                scaling_benchmarks, growth_benchmarks};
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

// A run that has blown up must not look like a perfect one.
static double worse(double worst, double value) {
    return isnan(value) ? INFINITY : fmax(worst, value);
}

static kp_pose frame_now(const observations *seen, const scene_joint *joint, int body) {
    kp_pose local = joint_frame_in(seen->scene, joint, body);
    return body == WORLD ? local : kp_pose_mul(seen->bodies[body].pose, local);
}

static void steer_servos(engine_world *world, const observations *seen) {
    for (int i = 0; i < seen->scene->joint_count; i++) {
        const scene_joint *joint = &seen->scene->joints[i];
        if (joint->kind == JOINT_SERVO) {
            kp_pose turned = kp_pose_relative(frame_now(seen, joint, joint->parent),
                                              frame_now(seen, joint, joint->child));
            engine_set_servo_speed(world, i, -SERVO_GAIN * kp_quat_to_turn(turned.rotation).x);
        }
    }
}

static void observe_joints(observations *seen) {
    double sum = 0;
    for (int i = 0; i < seen->scene->joint_count; i++) {
        const scene_joint *joint = &seen->scene->joints[i];
        kp_vec3 on_child = frame_now(seen, joint, joint->child).position;
        double gap = kp_distance(frame_now(seen, joint, joint->parent).position, on_child);
        seen->worst_gap = worse(seen->worst_gap, gap);
        seen->last_final_droop = joint->frame.position.y - on_child.y;
        sum += gap;
    }
    seen->worst_gap_sum = worse(seen->worst_gap_sum, sum);
    seen->last_worst_droop = worse(seen->last_worst_droop, seen->last_final_droop);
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
    observe_joints(seen);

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
    s.steps = options.steps ? options.steps : s.steps;
    s.counts_allocations = options.counts_allocations;
    s.simd = options.simd;
    if (engine_capsules_lie_along_z) {
        turn_capsules_to_z(&s);
    }
    engine_world *world = engine_create(&s, options.threads);
    body_motion *bodies = allocate_zeroed(s.body_count, sizeof *bodies);
    read_bodies(world, bodies, s.body_count);

    observations seen = {.scene = &s, .bodies = bodies};
    stopwatch watch = {0};
    for (int left = s.steps - 1; left >= 0; left--) {
        steer_servos(world, &seen);
        start_step(&watch);
        engine_step(world);
        end_step(&watch);
        // Reading the sleepers would empty the caches, and that would pass for their cost.
        if (!s.sleepers || left == 0) {
            read_bodies(world, bodies, s.body_count);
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
    free_scene(&s);
    return list;
}
