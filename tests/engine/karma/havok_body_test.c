// Bodies, springs and dashpots as the Havok Xtra offered them, against closed-form values.
#include "havok.h"

#define TWO_KG CUBE "KParams.KMass=2 "

TEST(any_mass_falls_alike) {
    scene *s = open_scene(EARTH FINE, "KActor Light" CUBE
                                      "KParams.KMass=0.01\n"
                                      "KActor Heavy" CUBE "KParams.KMass=900 Location=(X=500)\n");
    run(s, 1);
    assert_near(ke_level_time(s->level), 1, 1e-9);
    assert_metres(s, "Light.Velocity.Z", -9.81, 0.001);
    assert_metres(s, "Light.Location.Z", -4.905, 0.01);
    assert_metres(s, "Heavy.Location.Z", -4.905, 0.01);
    close_scene(s);

    // The same in inches.
    s = open_scene("DefaultGravity=-386.22 " FINE, "KActor A" CUBE);
    run(s, 1);
    assert_near(number(s, "A.Velocity.Z"), -386.22, 0.05);
    assert_near(number(s, "A.Location.Z"), -193.11, 0.4);
    close_scene(s);
}

TEST(impulse_momentum_and_torque_agree) {
    scene *s = open_scene(NO_GRAVITY, "KActor A" TWO_KG "\nKActor B" TWO_KG
                                      "Location=(X=500)\n"
                                      "KActor C" TWO_KG "Location=(Y=500) Rotation=(Yaw=16384)\n");
    ke_k_add_impulse(actor(s, "A"), kp_v3(0, 150, 0), kp_v3(25, 0, 0));
    ke_k_add_impulse_at_offset(actor(s, "C"), kp_v3(0, 150, 0), kp_v3(0, -25, 0));
    for (int i = 0; i < 2; i++) {
        const ke_actor *body = actor(s, i ? "C" : "A");
        kp_vec3 linear, angular;
        ke_k_get_momentum(body, &linear, &angular);
        assert_vector(body->velocity, 0, 75, 0, 1e-3);
        assert_near(body->k_angular_velocity.z / RU_PER_RAD, 4.5, 1e-3);
        assert_vector(linear, 0, 150, 0, 1e-3);
        assert_vector(angular, 0, 0, 1.5f, 1e-4);
    }
    assert_near(number(s, "A.KParams.KAngularMomentum.Z"), 1.5, 1e-4);
    ke_k_set_momentum(actor(s, "A"), kp_v3(200, 0, 0), kp_v3(1, 0, 0));
    assert_vector(actor(s, "A")->velocity, 100, 0, 0, 1e-3);
    assert_near(number(s, "A.KAngularVelocity.X") / RU_PER_RAD, 3, 1e-3);

    for (int i = 0; i < 60; i++) {
        ke_k_add_torque(actor(s, "B"), kp_v3(0, 0, 1));
        tick(s, 1);
    }
    assert_near(number(s, "B.KAngularVelocity.Z") / RU_PER_RAD, 3, 1e-3);
    kp_vec3 force, torque;
    ke_k_add_force_at_offset(actor(s, "B"), kp_v3(2, 0, 0), kp_v3(0, 0, 25));
    ke_k_get_added_force(actor(s, "B"), &force, &torque);
    assert_vector(force, 2, 0, 0, 1e-6);
    assert_vector(torque, 0, 1, 0, 1e-4);
    close_scene(s);
}

static kp_mat3 inertia_of(const scene *s, const char *name) {
    kp_mass mass;
    assert_int_equal(
        kp_get_body_mass(ke_level_world(s->level), ke_actor_body(actor(s, name)), &mass), KP_OK);
    return mass.inertia;
}

TEST(each_proxy_has_its_own_inertia) {
    scene *s = open_scene(NO_GRAVITY, "KActor A" CUBE "KParams.KMass=12 DrawScale3D=(X=1,Y=2,Z=3)");
    const char *const lines[] = {"set A.KParams.KProxy KP_Box", "set A.KParams.KProxy KP_Hull",
                                 "set A.KParams.KProxy KP_Concave",
                                 "set A.KParams.KProxy KP_Sphere"};
    for (int i = 0; i < 4; i++) {
        command(s, lines[i]);
        kp_mat3 m = inertia_of(s, "A");
        kp_vec3 want = i < 3 ? kp_v3(13, 10, 5) : kp_v3(16.8f, 16.8f, 16.8f);
        assert_vector(kp_v3(m.x.x, m.y.y, m.z.z), want.x, want.y, want.z, 0.01);
    }
    close_scene(s);
}

static void count_line(void *user, kp_vec3 from, kp_vec3 to, uint32_t rgb) {
    (void)from;
    (void)to;
    (void)rgb;
    ++*(int *)user;
}

TEST(a_mesh_with_no_thickness_holds_a_ball_under_every_proxy) {
    const char *const proxies[] = {"KP_Box", "KP_Hull", "KP_Concave"};
    for (int i = 0; i < 3; i++) {
        char actors[1000];
        snprintf(actors, sizeof actors,
                 "KActor Sheet StaticMesh=Shapes.Plane DrawScale=5 KParams.bKPinned=True "
                 "KParams.KProxy=%s\nKActor A" BALL "Location=(X=30,Z=100)",
                 proxies[i]);
        scene *s = open_scene(EARTH, actors);
        run(s, 2);
        assert_metres(s, "A.Location.Z", 0.5, 0.005);
        assert_above(inertia_of(s, "Sheet").x.x, 0.1);
        close_scene(s);
    }
}

TEST(the_hull_of_a_flat_mesh_is_as_simple_as_a_box) {
    kp_vec3 points[400];
    for (int i = 0; i < 400; i++) {
        int row = i / 20;
        points[i] = kp_v3((float)(i % 20), (float)row, 0);
    }
    kp_world *world;
    kp_world_def world_def = kp_default_world_def();
    kp_shape_def hull = kp_default_shape_def(KP_SHAPE_HULL);
    kp_body_def def = kp_default_body_def();
    kp_body_id body;
    hull.points = points;
    hull.point_count = 400;
    require(kp_create_world(&world_def, &world) == KP_OK);
    require(kp_create_shape(world, &hull, &def.shape) == KP_OK);
    require(kp_create_body(world, &def, &body) == KP_OK);
    int edges = 0;
    kp_draw_world(world, &(kp_debug_draw){.line = count_line, .user = &edges, .shapes = true});
    assert_int_equal(edges, 12);
    kp_destroy_world(world);
}

// The mean time from one upward crossing of `middle` to the next.
static double period_of(scene *s, const char *path, double middle) {
    double first = -1, last = 0, before = number(s, path);
    int swings = -1;
    for (int i = 0; i < 200; i++) {
        tick(s, 1);
        double now = number(s, path);
        if (before < middle && now >= middle) {
            last = (i + (middle - before) / (now - before)) / 60;
            first = swings++ < 0 ? last : first;
        }
        before = now;
    }
    return (last - first) / swings;
}

TEST(a_spring_hangs_swings_and_dies_down) {
    const char *hung = "KActor A" TWO_KG
                       "Location=(Z=-50)\n"
                       "KSpring S KConstraintActor1=A KStiffness=200 KRestLength=50";
    scene *s = open_scene(EARTH FINE "bKAllowSleep=False", hung);
    assert_near(period_of(s, "A.Location.Z", -54.905), 0.6283, 0.003);
    close_scene(s);

    s = open_scene(EARTH FINE "bKAllowSleep=False", hung);
    command(s, "set S.KDamping 4");
    double first = watch(s, "A.Location.Z", 0.6f).low, second = watch(s, "A.Location.Z", 0.6f).low;
    assert_near((second + 54.905) / (first + 54.905), 0.532, 0.01);
    run(s, 8);
    assert_metres(s, "A.Location.Z", -1.0981, 0.001);
    close_scene(s);

    s = open_scene(
        NO_GRAVITY FINE,
        "KActor A" CUBE
        "KParams.KMass=1 Location=(X=150)\n"
        "KActor B" CUBE
        "KParams.KMass=3 Location=(X=-50)\n"
        "KSpring S KConstraintActor1=A KConstraintActor2=B KStiffness=300 KRestLength=160");
    assert_near(period_of(s, "A.Location.X", 120), 0.3142, 0.003);
    assert_near(number(s, "A.Location.X") + 3 * number(s, "B.Location.X"), 0, 0.05);
    close_scene(s);
}

TEST(a_one_sided_spring_is_idle_on_its_other_side) {
    scene *s = open_scene(
        NO_GRAVITY,
        "KActor A" CUBE "Location=(X=50)\nKActor B" CUBE
        "Location=(X=-150)\n"
        "KActor C" CUBE
        "Location=(Y=500)\n"
        "KSpring Bungee KConstraintActor1=A KRestLength=100 KDamping=5 bKOnCompression=False\n"
        "KSpring Buffer KConstraintActor1=B KRestLength=100 KDamping=5 bKOnExtension=False\n"
        "KSpring Shut KConstraintActor1=C KRestLength=100 KDamping=5 Location=(Y=500)");
    run(s, 1);
    assert_vector(actor(s, "A")->location, 50, 0, 0, 0);
    assert_vector(actor(s, "B")->location, -150, 0, 0, 0);
    assert_vector(actor(s, "C")->location, 0, 500, 0, 200);
    close_scene(s);
}

TEST(a_linear_dashpot_draws_in_and_leaves_spin_alone) {
    scene *s = open_scene(NO_GRAVITY FINE,
                          "KActor A" CUBE
                          "KParams.KMass=10 Location=(X=50) KParams.KStartAngVel=(Z=9000)\n"
                          "KLinearDashpot D KConstraintActor1=A KStiffness=1000 KDamping=200");
    run(s, 0.3f);
    assert_metres(s, "A.Location.X", 0.199, 0.005);
    command(s, "set Info.DefaultGravity -490.5");
    run(s, 2);
    assert_metres(s, "A.Location.Z", -0.0981, 0.001);
    assert_near(number(s, "A.KAngularVelocity.Z"), 9000, 1);
    close_scene(s);
}

TEST(an_angular_dashpot_turns_and_leaves_travel_alone) {
    scene *s = open_scene(NO_GRAVITY FINE,
                          "KActor A" CUBE
                          "Rotation=(Yaw=16384) Velocity=(X=50)\n"
                          "KAngularDashpot D KConstraintActor1=A KStiffness=100 KDamping=20");
    run(s, 0.3f);
    assert_near(number(s, "A.Rotation.Yaw") * 360 / 65536, 17.9, 0.5);
    assert_vector(actor(s, "A")->velocity, 50, 0, 0, 1e-4);
    close_scene(s);

    s = open_scene(EARTH,
                   FLOOR "KActor A" CUBE
                         "KParams.KFriction=0.5 Location=(Z=44) "
                         "Rotation=(Pitch=6420,Roll=8192) KParams.KStartAngVel=(X=3000)\n"
                         "KAngularDashpot D KConstraintActor1=A Rotation=(Pitch=6420,Roll=8192)");
    run(s, 5);
    assert_metres(s, "A.Location.Z", 0.866, 0.005);
    close_scene(s);
}

TEST(a_pinned_body_never_moves_until_it_is_told) {
    scene *s =
        open_scene(EARTH FINE, "KActor Pin" CUBE
                               "KParams.bKPinned=True\n"
                               "KActor Swing" CUBE
                               "Location=(X=150)\n"
                               "KActor Shot" BALL
                               "Location=(X=-100) Velocity=(X=900)\n"
                               "KLinearDashpot D KConstraintActor1=Swing KConstraintActor2=Pin "
                               "KOffset1=(X=-150) KStiffness=5000");
    run(s, 0.2f);
    assert_below(number(s, "Shot.Velocity.X"), 100);
    run(s, 60);
    assert_vector(actor(s, "Pin")->location, 0, 0, 0, 0);
    command(s, "destroy Swing");
    command(s, "set Pin.Location (X=700)");
    assert_vector(ke_k_get_com_position(actor(s, "Pin")), 700, 0, 0, 1e-3);
    command(s, "set Pin.KParams.bKPinned False");
    run(s, 1);
    assert_metres(s, "Pin.Location.Z", -4.905, 0.01);
    close_scene(s);
}

TEST(surfaces_combine_by_the_level_s_rules) {
    scene *s = open_scene(
        EARTH FINE "KRestitutionRule=KC_GeometricMean KFrictionRule=KC_RootSumSquare",
        FLOOR "KActor Ball" BALL BOUNCY
              "Location=(Y=300,Z=125)\n"
              "KActor Box" CUBE "KParams.KFriction=0.3 Location=(Z=25) Velocity=(X=250)");
    ke_k_set_friction(actor(s, "Floor"), 0.4f);
    ke_k_set_restitution(actor(s, "Floor"), 0.5f);
    run(s, 0.7f);
    assert_near(watch(s, "Ball.Location.Z", 0.6f).high / 50 - 0.5, 0.5, 0.02);
    assert_metres(s, "Box.Location.X", 2.548, 0.02);
    close_scene(s);
}

TEST(drag_is_not_scaled_by_mass) {
    scene *s = open_scene(NO_GRAVITY "KDrag=(Linear=0.5) KillZ=-1000000",
                          "KActor A" TWO_KG "Velocity=(X=200)");
    run(s, 2);
    assert_metres(s, "A.Velocity.X", 2.426, 0.005);
    command(s, "set Info.DefaultGravity -490.5");
    run(s, 40);
    assert_metres(s, "A.Velocity.Z", -39.24, 0.1);
    close_scene(s);
}

#define ROLLING                                                                                    \
    FLOOR "KActor A" BALL                                                                          \
          "KParams.KMass=1 KParams.KFriction=1 Location=(Z=25) Velocity=(X=50) "                   \
          "KParams.KStartAngVel=(Y=2rad/s) "

TEST(drag_or_rolling_friction_stops_a_ball) {
    scene *s = open_scene(EARTH "KDrag=(Linear=0.7) bKAllowSleep=False", ROLLING);
    run(s, 20);
    assert_metres(s, "A.Location.X", 2, 0.02);
    close_scene(s);

    s = open_scene(EARTH, ROLLING "KParams.KRollingFriction=1");
    run(s, 6);
    assert_false(ke_k_is_awake(actor(s, "A")));
    close_scene(s);
}

TEST(a_stack_sleeps_by_default_and_wakes_when_its_foot_goes) {
    scene *s = open_scene(EARTH, FLOOR "KActor A" CUBE
                                       "KParams.KFriction=0.6 Location=(Z=25)\n"
                                       "KActor B" CUBE
                                       "KParams.KFriction=0.6 Location=(Z=75)\n"
                                       "KActor C" CUBE
                                       "KParams.KFriction=0.6 Location=(Z=125)\n"
                                       "KActor D" CUBE
                                       "KParams.KFriction=0.6 Location=(Z=175)\n"
                                       "KActor E" CUBE "KParams.KFriction=0.6 Location=(Z=225)\n");
    run(s, 3);
    assert_false(ke_k_is_awake(actor(s, "E")));
    assert_metres(s, "E.Location.Z", 4.5, 0.02);
    command(s, "destroy A");
    run(s, 3);
    assert_metres(s, "E.Location.Z", 3.5, 0.02);
    command(s, "set Info.bKAllowSleep False");
    run(s, 2);
    extremes resting = watch(s, "E.Location.Z", 2);
    assert_below(resting.high - resting.low, 0.005);
    close_scene(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mass_falls_alike),
        cmocka_unit_test(impulse_momentum_and_torque_agree),
        cmocka_unit_test(each_proxy_has_its_own_inertia),
        cmocka_unit_test(a_mesh_with_no_thickness_holds_a_ball_under_every_proxy),
        cmocka_unit_test(the_hull_of_a_flat_mesh_is_as_simple_as_a_box),
        cmocka_unit_test(a_spring_hangs_swings_and_dies_down),
        cmocka_unit_test(a_one_sided_spring_is_idle_on_its_other_side),
        cmocka_unit_test(a_linear_dashpot_draws_in_and_leaves_spin_alone),
        cmocka_unit_test(an_angular_dashpot_turns_and_leaves_travel_alone),
        cmocka_unit_test(a_pinned_body_never_moves_until_it_is_told),
        cmocka_unit_test(surfaces_combine_by_the_level_s_rules),
        cmocka_unit_test(drag_is_not_scaled_by_mass),
        cmocka_unit_test(drag_or_rolling_friction_stops_a_ball),
        cmocka_unit_test(a_stack_sleeps_by_default_and_wakes_when_its_foot_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
