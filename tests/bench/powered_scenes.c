// Speed scenes of things that a game steers in every step: cars and powered ragdolls.
#include "benchmark.h"

#define CAR_BODIES 5       // the chassis, then its wheels
#define WHEEL_RADIUS 0.35f // metres

// It faces along X, and its rear wheels drive.
static void add_car(scene *s, kp_vec3 at) {
    float mass = 800 + 1200 * next_unit(s), speed = 6 + 2 * next_unit(s), phase = next_unit(s);
    kp_pose pose = kp_pose_at(kp_add(at, kp_v3(0, 0.4f, 0)));
    int chassis = add_body(s, box_shape(4, 0.6f, 1.6f), pose, mass);
    for (int i = 0; i < CAR_BODIES - 1; i++) {
        bool front = i < 2;
        kp_vec3 hub = kp_add(at, kp_v3(front ? 1.3f : -1.3f, 0, i % 2 ? 0.9f : -0.9f));
        int wheel = add_body(s, sphere_shape(WHEEL_RADIUS), kp_pose_at(hub), 30);
        s->bodies[wheel].is_tyre = true;
        scene_joint *joint = add_joint(s, JOINT_WHEEL, chassis, wheel, hub, kp_v3(0, 1, 0));
        joint->frame.rotation = kp_quat_from_axes(kp_v3(0, 1, 0), kp_v3(0, 0, -1));
        joint->high = 0.25f;
        joint->low = -joint->high;
        // The body bounces at 1.5 Hz, with half of critical damping.
        joint->spring = (kp_spring){22 * mass, 2.4f * mass};
        if (front) {
            joint->sway.x = 8 * DEGREE;
            joint->sway_phase = phase;
        } else {
            joint->speed = speed / WHEEL_RADIUS;
            joint->max_force = 0.4f * mass; // about 2 m/s², which the tyres can hold
        }
    }
}

// 200 cars of 800 to 2,000 kg pull away and weave.
static void build_cars(scene *s, int size) {
    (void)size;
    s->steps = 300;
    add_ground(s);
    for (int i = 0; i < 200; i++) {
        add_car(s, grid_place(i, 15, 7, 9, WHEEL_RADIUS));
    }
}

static void report_cars(const observations *seen, figures *list) {
    double driven = 0, turned = 0, upright = 0, cars = 0;
    for (int i = 1; i < seen->scene->body_count; i += CAR_BODIES) {
        kp_pose pose = seen->bodies[i].pose;
        kp_mat3 axes = kp_mat3_from_quat(pose.rotation);
        driven += kp_distance(pose.position, seen->scene->bodies[i].pose.position);
        turned += fabsf(kp_atan2(axes.x.z, axes.x.x));
        upright += axes.y.y > 0.9f;
        cars++;
    }
    report_sanity(seen, list);
    add_figure(list, "driven_m", driven / cars);
    add_figure(list, "turned_deg", turned / cars / DEGREE);
    add_figure(list, "cars_upright", upright);
}

// Each joint's two poses lie well within its limits.
static void add_muscle(scene *s, scene_joint *joint, float phase) {
    joint->max_force = 150;
    joint->sway_phase = phase;
    if (joint->kind == JOINT_HINGE) {
        joint->kind = JOINT_SERVO;
        joint->sway.x = (0.2f + 0.2f * next_unit(s)) * (joint->high - joint->low);
        return;
    }
    joint->kind = JOINT_DRIVEN;
    joint->spring = (kp_spring){400, 20};
    joint->sway.x = 0.5f * joint->high * next_signed(s);
    joint->sway.y = 0.5f * joint->cone * next_signed(s);
    joint->sway.z = 0.5f * joint->cone * next_signed(s);
}

// 200 ragdolls fall over and go on changing between two poses each.
static void build_powered(scene *s, int size) {
    (void)size;
    s->steps = 240;
    add_ground(s);
    for (int i = 0; i < 200; i++) {
        int first = s->joint_count;
        add_ragdoll(s, kp_pose_at(grid_place(i, 15, 7, 3, 1.1f)));
        float phase = next_unit(s);
        for (int joint = first; joint < s->joint_count; joint++) {
            add_muscle(s, &s->joints[joint], phase);
        }
    }
}

static void report_powered(const observations *seen, figures *list) {
    report_sanity(seen, list);
    add_figure(list, "pose_error_deg", seen->joints.aim_error / seen->joints.aims / DEGREE);
    add_figure(list, "pose_asked_deg", seen->joints.aim_size / seen->joints.aims / DEGREE);
}

const benchmark powered_benchmarks[] = {
    {"cars", "speed", {0}, build_cars, report_cars},
    {"powered", "speed", {0}, build_powered, report_powered},
    {0},
};
