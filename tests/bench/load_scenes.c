// Accuracy scenes of contacts under load: heavy on light, and tall stacks.
#include "benchmark.h"

#define DROP_HEIGHT 1.0f // metres

static void build_heavy_on_light(scene *s, int mass) {
    add_ground(s);
    add_body(s, box_shape(1, 1, 1), kp_pose_at(kp_v3(0, 0.5f, 0)), 1);
    add_body(s, box_shape(1, 1, 1), kp_pose_at(kp_v3(0, 1.5f, 0)), (float)mass);
}

static void report_heavy_on_light(const observations *seen, figures *list) {
    add_figure(list, "penetration_mm", seen->last_worst_drop * 1e3);
}

// It lands off centre, so that a solver cannot pass by symmetry.
static void build_heavy_dropped(scene *s, int mass) {
    build_heavy_on_light(s, mass);
    s->steps = 240;
    kp_vec3 *load = &s->bodies[s->body_count - 1].pose.position;
    *load = kp_add(*load, kp_v3(0.1f, DROP_HEIGHT, 0.05f));
}

static void report_heavy_dropped(const observations *seen, figures *list) {
    const body_motion *load = &seen->bodies[seen->scene->body_count - 1];
    add_figure(list, "penetration_mm", (seen->last_worst_drop - DROP_HEIGHT) * 1e3);
    add_figure(list, "final_penetration_mm", (1.5 - load->pose.position.y) * 1e3);
    add_figure(list, "final_speed_mm_s", kp_length(load->velocity) * 1e3);
}

void add_column(scene *s, kp_vec3 foot, int cubes, float mass) {
    for (int i = 0; i < cubes; i++) {
        // The offsets stop a solver from passing by symmetry.
        float x = 0.01f * next_signed(s), z = 0.01f * next_signed(s);
        add_body(s, box_shape(1, 1, 1), kp_pose_at(kp_add(foot, kp_v3(x, (float)i + 0.5f, z))),
                 mass);
    }
}

static void build_tower(scene *s, int cubes) {
    add_ground(s);
    add_column(s, kp_v3(0, 0, 0), cubes, 0);
}

static void build_heavy_on_stack(scene *s, int cubes) {
    add_ground(s);
    add_column(s, kp_v3(0, 0, 0), cubes, 1);
    add_column(s, kp_v3(0, (float)cubes, 0), 1, 1000);
}

static void report_top(const observations *seen, figures *list) {
    add_figure(list, "top_moved_mm", seen->last_worst_distance * 1e3);
}

// A slab of a tonne on eight balls of 1 kg, which start at half its speed but do not yet turn.
// Spinning them up costs it under 0.1 % of its speed.
static void build_rollers(scene *s, int centimetres_a_second) {
    float speed = 0.01f * (float)centimetres_a_second;
    s->steps = 120;
    add_ground(s);
    for (int axle = -1; axle <= 2; axle++) {
        for (int side = -1; side <= 1; side += 2) {
            kp_vec3 at = {2 * (float)axle, 0.2f, 0.8f * (float)side};
            int roller = add_body(s, sphere_shape(0.2f), kp_pose_at(at), 1);
            s->bodies[roller].velocity.x = speed / 2;
        }
    }
    int slab = add_body(s, box_shape(12, 0.2f, 2.5f), kp_pose_at(kp_v3(0, 0.5f, 0)), 1000);
    s->bodies[slab].velocity.x = speed;
}

static void report_rollers(const observations *seen, figures *list) {
    const scene *s = seen->scene;
    const body_motion *slab = &seen->bodies[s->body_count - 1];
    double speed = s->bodies[s->body_count - 1].velocity.x,
           seconds = (double)s->steps * STEP_SECONDS;
    add_figure(list, "speed_kept_pct", slab->velocity.x / speed * 100);
    add_figure(list, "distance_pct", slab->pose.position.x / (speed * seconds) * 100);
    add_figure(list, "penetration_mm", seen->last_worst_drop * 1e3);
}

// Ten times the game's size, and part way through one: of every three layers, the second has lost
// its middle block and the third has only that. The top layer is whole.
static void build_jenga(scene *s, int layers) {
    add_ground(s);
    for (int layer = 0; layer < layers; layer++) {
        kp_quat turn = kp_quat_from_axis_angle(kp_v3(0, 1, 0), layer % 2 ? KP_PI / 2 : 0);
        int pattern = layer == layers - 1 ? 0 : layer % 3;
        for (int place = -1; place <= 1; place++) {
            if (pattern == (place == 0 ? 1 : 2)) {
                continue;
            }
            kp_vec3 at = {0.005f * next_signed(s), 0.15f * ((float)layer + 0.5f),
                          0.255f * (float)place};
            add_body(s, box_shape(0.75f, 0.15f, 0.25f), (kp_pose){kp_rotate(turn, at), turn}, 15);
        }
    }
}

// One brick thick and 12 long, in running bond with no mortar. Half bricks square the ends.
static void build_bonded_wall(scene *s, int courses) {
    const int halves = 24;
    const float half = 0.2f, clearance = 0.004f;
    add_ground(s);
    for (int course = 0; course < courses; course++) {
        for (int start = 0; start < halves;) {
            int length = course % 2 && (start == 0 || start == halves - 1) ? 1 : 2;
            kp_vec3 at = {half * ((float)start + (float)length / 2), half * ((float)course + 0.5f),
                          0.002f * next_signed(s)};
            add_body(s, box_shape(half * (float)length - clearance, half, half), kp_pose_at(at), 0);
            start += length;
        }
    }
}

static void report_any_moved(const observations *seen, figures *list) {
    add_figure(list, "worst_moved_mm", seen->worst_distance * 1e3);
}

const benchmark load_benchmarks[] = {
    {"heavy-on-light",
     "accuracy",
     {1000, 10, 100, 10000},
     build_heavy_on_light,
     report_heavy_on_light},
    {"heavy-dropped",
     "accuracy",
     {1000, 10, 100, 10000},
     build_heavy_dropped,
     report_heavy_dropped},
    {"heavy-on-stack", "accuracy", {8, 2, 4}, build_heavy_on_stack, report_top},
    {"tower", "accuracy", {40, 10, 15, 20, 30}, build_tower, report_top},
    {"rollers", "accuracy", {100, 20}, build_rollers, report_rollers},
    {"jenga", "accuracy", {18, 9}, build_jenga, report_any_moved},
    {"bonded-wall", "accuracy", {15, 8}, build_bonded_wall, report_any_moved},
    {0},
};
