#include "physics/rig.h"

void check_result(kp_result result, kp_result want, const char *call, const char *file, int line) {
    if (result != want) {
        print_error("%s gave %d, not %d: %s\n", call, result, want, kp_result_text(result));
        _fail(file, line);
    }
}

void check_vector(kp_vec3 value, kp_vec3 want, double slack, const char *text, const char *file,
                  int line) {
    if (!(kp_distance(value, want) <= slack)) {
        print_error("%s is (%.7g, %.7g, %.7g), not within %g of (%.7g, %.7g, %.7g)\n", text,
                    value.x, value.y, value.z, slack, want.x, want.y, want.z);
        _fail(file, line);
    }
}

int case_of(void **state) {
    return *(const int *)*state;
}

void end_world(kp_world **world) {
    kp_destroy_world(*world);
}

kp_world *earth_world(void) {
    kp_world_def def = kp_default_world_def();
    def.threads = 1;
    kp_world *world = NULL;
    ok(kp_create_world(&def, &world));
    return world;
}

kp_world *weightless_world(void) {
    kp_world *world = earth_world();
    set_gravity(world, ZERO);
    return world;
}

void set_gravity(kp_world *world, kp_vec3 gravity) {
    kp_world_settings settings = kp_get_world_settings(world);
    settings.gravity = gravity;
    ok(kp_set_world_settings(world, &settings));
}

void forbid_sleep(kp_world *world) {
    kp_world_settings settings = kp_get_world_settings(world);
    settings.can_sleep = false;
    ok(kp_set_world_settings(world, &settings));
}

kp_shape_id add_shape(kp_world *world, const kp_shape_def *def) {
    kp_shape_id shape;
    ok(kp_create_shape(world, def, &shape));
    return shape;
}

kp_shape_id box_shape(kp_world *world, kp_vec3 size) {
    kp_shape_def def = kp_default_shape_def(KP_SHAPE_BOX);
    def.half_extents = kp_scale(size, 0.5f);
    return add_shape(world, &def);
}

kp_shape_id ball_shape(kp_world *world, float radius) {
    kp_shape_def def = kp_default_shape_def(KP_SHAPE_SPHERE);
    def.radius = radius;
    return add_shape(world, &def);
}

kp_shape_id cylinder_shape(kp_world *world, float radius, float height) {
    kp_shape_def def = kp_default_shape_def(KP_SHAPE_CYLINDER);
    def.radius = radius;
    def.half_height = height / 2;
    return add_shape(world, &def);
}

kp_shape_id sheet_shape(kp_world *world, float size, int cells) {
    int across = cells + 1;
    kp_vec3 *points = test_malloc(sizeof *points * across * across);
    uint32_t *triangles = test_malloc(sizeof *triangles * 6 * cells * cells), *next = triangles;
    for (int row = 0; row < across; row++) {
        for (int column = 0; column < across; column++) {
            int here = row * across + column;
            points[here] = kp_v3(size * ((float)column / (float)cells - 0.5f),
                                 size * ((float)row / (float)cells - 0.5f), 0);
            const int corners[] = {0, 1, across, across, 1, across + 1};
            for (int i = 0; i < 6 && row < cells && column < cells; i++) {
                *next++ = here + corners[i];
            }
        }
    }
    kp_shape_def def = kp_default_shape_def(KP_SHAPE_MESH);
    def.points = points;
    def.point_count = across * across;
    def.triangles = triangles;
    def.triangle_count = 2 * cells * cells;
    kp_shape_id shape = add_shape(world, &def);
    test_free(points);
    test_free(triangles);
    return shape;
}

kp_body_def body_def(kp_shape_id shape, kp_vec3 position, float mass) {
    kp_body_def def = kp_default_body_def();
    def.type = mass > 0 ? KP_BODY_DYNAMIC : KP_BODY_STATIC;
    def.shape = shape;
    def.pose.position = position;
    def.mass.mass = mass;
    return def;
}

kp_body_id add_body(kp_world *world, const kp_body_def *def) {
    kp_body_id body;
    ok(kp_create_body(world, def, &body));
    return body;
}

kp_body_id add_shaped(kp_world *world, kp_shape_id shape, kp_vec3 position, float mass) {
    kp_body_def def = body_def(shape, position, mass);
    return add_body(world, &def);
}

kp_body_id add_box(kp_world *world, kp_vec3 size, kp_vec3 position, float mass) {
    return add_shaped(world, box_shape(world, size), position, mass);
}

kp_body_id add_cube(kp_world *world, kp_vec3 position, float mass) {
    return add_box(world, kp_v3(1, 1, 1), position, mass);
}

kp_body_id add_ball(kp_world *world, float radius, kp_vec3 position, float mass) {
    return add_shaped(world, ball_shape(world, radius), position, mass);
}

kp_body_id add_mass(kp_world *world, kp_vec3 position, float mass, float inertia) {
    kp_body_def def = body_def((kp_shape_id){0}, position, mass);
    def.mass.inertia = kp_mat3_diagonal(kp_v3(inertia, inertia, inertia));
    return add_body(world, &def);
}

kp_body_id add_ground(kp_world *world) {
    return add_box(world, kp_v3(1000, 1000, 2), kp_v3(0, 0, -1), 0);
}

kp_body_state body_state(const kp_world *world, kp_body_id body) {
    kp_body_state state;
    ok(kp_get_body_state(world, body, &state));
    return state;
}

kp_vec3 position_of(const kp_world *world, kp_body_id body) {
    return body_state(world, body).pose.position;
}

kp_vec3 velocity_of(const kp_world *world, kp_body_id body) {
    return body_state(world, body).velocity;
}

kp_vec3 spin_of(const kp_world *world, kp_body_id body) {
    return body_state(world, body).spin;
}

kp_vec3 turn_of(const kp_world *world, kp_body_id body) {
    return kp_quat_to_turn(body_state(world, body).pose.rotation);
}

void place_body(kp_world *world, kp_body_id body, kp_vec3 position, kp_vec3 turn) {
    ok(kp_set_body_pose(world, body, (kp_pose){position, kp_quat_from_turn(turn)}));
}

void launch(kp_world *world, kp_body_id body, kp_vec3 velocity, kp_vec3 spin) {
    ok(kp_set_body_velocity(world, body, velocity, spin));
}

kp_joint_def joint_at(const kp_world *world, kp_joint_type type, kp_body_id a, kp_body_id b,
                      kp_vec3 point, kp_vec3 axis) {
    kp_joint_def def = kp_default_joint_def(type);
    def.body_a = a;
    def.body_b = b;
    ok(kp_place_joint(world, &def, (kp_pose){point, kp_quat_from_axes(axis, UNIT_Y)}));
    return def;
}

void lock_axes(kp_six_axis_def *def) {
    for (int i = 0; i < 3; i++) {
        def->linear_motion[i] = def->angular_motion[i] = KP_MOTION_LOCKED;
    }
}

kp_limit hard_limit(float low, float high) {
    return (kp_limit){.enabled = true, .low = low, .high = high};
}

kp_joint_id add_joint(kp_world *world, const kp_joint_def *def) {
    kp_joint_id joint;
    ok(kp_create_joint(world, def, &joint));
    return joint;
}

kp_joint_id join(kp_world *world, kp_joint_type type, kp_body_id a, kp_body_id b, kp_vec3 point,
                 kp_vec3 axis) {
    kp_joint_def def = joint_at(world, type, a, b, point, axis);
    return add_joint(world, &def);
}

kp_joint_id add_hinge(kp_world *world, kp_body_id body, kp_axis axis) {
    kp_joint_def def = joint_at(world, KP_JOINT_HINGE, THE_WORLD, body, ZERO, UNIT_X);
    def.hinge = axis;
    return add_joint(world, &def);
}

kp_joint_state joint_state(const kp_world *world, kp_joint_id joint) {
    kp_joint_state state;
    ok(kp_get_joint_state(world, joint, &state));
    return state;
}

float joint_gap(const kp_world *world, kp_joint_id joint) {
    kp_joint_state state = joint_state(world, joint);
    return kp_distance(state.frame_a.position, state.frame_b.position);
}

void step(kp_world *world) {
    ok(kp_step(world, STEP));
}

void run(kp_world *world, float seconds) {
    run_at(world, seconds, 60);
}

void run_at(kp_world *world, float seconds, int steps_a_second) {
    for (long left = lroundf(seconds * (float)steps_a_second); left > 0; left--) {
        ok(kp_step(world, 1 / (float)steps_a_second));
    }
}

void push(kp_world *world, kp_body_id body, kp_vec3 force, kp_vec3 torque, float seconds) {
    for (long left = lroundf(seconds / STEP); left > 0; left--) {
        ok(kp_apply_force(world, body, force, NULL));
        ok(kp_apply_torque(world, body, torque));
        step(world);
    }
}

int count_events(const kp_world *world, kp_event_type type) {
    int count = 0, found = 0;
    const kp_event *events = kp_get_events(world, &count);
    for (int i = 0; i < count; i++) {
        found += events[i].type == type;
    }
    return found;
}

int run_counting(kp_world *world, float seconds, kp_event_type type) {
    int found = 0;
    for (long left = lroundf(seconds / STEP); left > 0; left--) {
        step(world);
        found += count_events(world, type);
    }
    return found;
}

kp_event await_event(kp_world *world, kp_event_type type, float seconds) {
    for (long left = lroundf(seconds / STEP); left > 0; left--) {
        step(world);
        int count = 0;
        const kp_event *events = kp_get_events(world, &count);
        for (int i = 0; i < count; i++) {
            if (events[i].type == type) {
                return events[i];
            }
        }
    }
    fail_msg("no event of type %d came in %g s", type, seconds);
    abort();
}

totals totals_of(const kp_world *world, const kp_body_id *bodies, int count) {
    kp_vec3 gravity = kp_get_world_settings(world).gravity;
    totals sum = {0};
    for (int i = 0; i < count; i++) {
        kp_body_state now = body_state(world, bodies[i]);
        kp_mass mass;
        ok(kp_get_body_mass(world, bodies[i], &mass));
        kp_vec3 momentum = kp_scale(now.velocity, mass.mass);
        kp_vec3 own_spin = kp_unrotate(now.pose.rotation, now.spin);
        kp_vec3 turning = kp_rotate(now.pose.rotation, kp_mat3_apply(mass.inertia, own_spin));
        sum.energy += (kp_dot(momentum, now.velocity) + kp_dot(turning, now.spin)) / 2.0 -
                      mass.mass * kp_dot(gravity, now.center);
        sum.momentum = kp_add(sum.momentum, momentum);
        sum.angular_momentum =
            kp_add(sum.angular_momentum, kp_add(turning, kp_cross(now.center, momentum)));
    }
    return sum;
}

kp_vec3 random_vector(uint32_t *seed, float size) {
    kp_vec3 v;
    v.x = random_between(seed, -size, size);
    v.y = random_between(seed, -size, size);
    v.z = random_between(seed, -size, size);
    return v;
}

kp_quat random_rotation(uint32_t *seed) {
    return kp_quat_from_turn(random_vector(seed, KP_PI));
}

int random_below(uint32_t *seed, int count) {
    return (int)(random_unit(seed) * (float)count);
}
