// More and more separate things, to show how a step's time grows with the count of bodies.
#include "benchmark.h"

#define GROWTH_STEPS 100

// Of the `index`th place in a row of `across` that is centred on 0.
static float place_in_row(int index, int across, float spacing) {
    return spacing * ((float)(index % across) - (float)(across - 1) / 2);
}

static void build_pyramids(scene *s, int count) {
    s->steps = GROWTH_STEPS;
    int rows = (count + 3) / 4;
    add_static_body(s, box_shape(100, 2, 3 * (float)rows), kp_v3(0, -1, 0));
    for (int i = 0; i < count; i++) {
        add_pyramid(s, place_in_row(i, 4, 24), place_in_row(i / 4, rows, 3));
    }
}

static void build_chains(scene *s, int count) {
    s->steps = GROWTH_STEPS;
    for (int i = 0; i < count; i++) {
        add_chain(s, place_in_row(i, 5, 22), place_in_row(i / 5, (count + 4) / 5, 1));
    }
}

// One chain swings over a floor of sleeping cubes.
static void build_sleepers(scene *s, int count) {
    s->steps = GROWTH_STEPS;
    int across = (int)ceilf(sqrtf((float)count));
    add_static_body(s, box_shape(2 * (float)across, 2, 2 * (float)across), kp_v3(0, -1, 0));
    add_chain(s, 0, 0);
    for (int i = 0; i < count; i++) {
        kp_vec3 at = {place_in_row(i, across, 2), 0.5f, place_in_row(i / across, across, 2)};
        add_body(s, box_shape(1, 1, 1), kp_pose_at(at), 0);
    }
    s->sleepers = count;
}

static void report_count(const observations *seen, figures *list) {
    add_figure(list, "bodies", seen->scene->body_count);
}

const benchmark growth_benchmarks[] = {
    {"more-pyramids", "growth", {20, 200}, build_pyramids, report_count},
    {"more-chains", "growth", {100, 1000}, build_chains, report_count},
    {"sleepers", "growth", {100000, 1}, build_sleepers, report_count},
    {0},
};
