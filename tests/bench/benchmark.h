// A benchmark is a scene and the figures to take from it.
#pragma once

#include "overlap.h"

// What was seen during a run. "Last" is the scene's last body: its ball, load or top cube.
typedef struct observations {
    const scene *scene;
    const body_motion *bodies; // at the end
    double worst_gap;          // between the two anchors of one joint
    double worst_gap_sum;
    double energy_gained;                        // at most, in joules
    double energy_lost;                          // on average over the last second
    double last_worst_drop, last_worst_distance; // of its centre, from where it started
    double last_worst_droop, last_final_droop;   // of its end of the last joint
    overlaps final_overlaps;                     // in speed scenes only, as is the next
    double peak_overlap;                         // the worst seen, looking twice a second
} observations;

typedef struct benchmark {
    const char *name;
    const char *group;
    // The masses or counts at which it is run, ended by 0. The first is the default.
    int sizes[6];
    void (*build)(scene *s, int size);
    void (*report)(const observations *seen, figures *list);
} benchmark;

// Each list ends with a null name.
extern const benchmark speed_benchmarks[], level_benchmarks[], accuracy_benchmarks[],
    scaling_benchmarks[], growth_benchmarks[];

// The parts of the speed scenes, for scenes of other sizes.
void add_pyramid(scene *s, float x, float z);
void add_chain(scene *s, float x, float z);
void add_robot(scene *s, kp_vec3 at);

// What every speed scene reports, to show that its time was honestly won.
void report_sanity(const observations *seen, figures *list);

typedef struct run_options {
    int size, steps; // 0 for the benchmark's own
    int threads;
    bool counts_allocations;
    kp_simd simd;
    bool prints_hash;
} run_options;

// Counts through every list, and gives NULL past the end.
const benchmark *benchmark_at(int index);
const benchmark *find_benchmark(const char *name);
figures run_benchmark(const benchmark *bench, run_options options);
