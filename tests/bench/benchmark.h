// A benchmark is a scene and the figures to take from it.
#pragma once

#include "joint_watch.h"
#include "overlap.h"

// What was seen during a run. "Last" is the scene's last body: its ball, load or top cube.
typedef struct observations {
    const scene *scene;
    const body_motion *bodies; // at the end
    joint_record joints;
    double worst_distance;                       // of any body's centre from where it started
    double energy_gained;                        // at most, in joules
    double energy_lost;                          // on average over the last second
    double last_worst_drop, last_worst_distance; // of its centre, from where it started
    overlaps final_overlaps;                     // in speed scenes only, as is the next
    double peak_overlap;                         // the worst seen, looking twice a second
} observations;

typedef struct benchmark {
    const char *name;
    const char *group;
    // The masses or counts at which it is run, ended by 0. The first is the default.
    int sizes[20];
    void (*build)(scene *s, int size);
    void (*report)(const observations *seen, figures *list);
} benchmark;

// Each list ends with a null name.
extern const benchmark speed_benchmarks[], level_benchmarks[], powered_benchmarks[],
    linkage_benchmarks[], lattice_benchmarks[], contraption_benchmarks[], accuracy_benchmarks[],
    load_benchmarks[], scaling_benchmarks[], growth_benchmarks[], sweep_benchmarks[];

// The parts of the speed scenes, for scenes of other sizes.
void add_pyramid(scene *s, float x, float z);
void add_chain(scene *s, float x, float z);
void add_robot(scene *s, kp_vec3 at);
void add_ragdoll(scene *s, kp_pose doll);
void add_column(scene *s, kp_vec3 foot, int cubes, float mass);

// What every speed scene reports, to show that its time was honestly won.
void report_sanity(const observations *seen, figures *list);
// The same, and how far the mean motor turned.
void report_motors(const observations *seen, figures *list);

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
// The only figure is `skipped` if the adapter cannot build the scene.
figures run_benchmark(const benchmark *bench, run_options options);
