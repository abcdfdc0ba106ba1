#include "fixture.h"

TEST(falling_follows_the_parabola_in_game_time) {
    fixture *test = open_map(GRAVITY(-500),
                             ACTOR("Actor Name=Stone", "Physics=PHYS_Falling\nVelocity=(X=100)"));
    ke_actor *stone = actor_called(test, "Stone");
    run_ticks(test, 60);
    assert_near(stone->location.z, -250, 0.01);
    command(test, "set Info.TimeDilation 2");
    run_ticks(test, 30);
    assert_near(ke_level_time(test->level), 2, 0);
    assert_near(stone->location.z, -1000, 0.01);
    assert_near(stone->location.x, 200, 0.01);
    close_map(test);
}

TEST(time_dilation_slows_bodies_too_and_zero_pauses) {
    fixture *test = open_map(ACTOR("LevelInfo", "DefaultGravity=-500\nTimeDilation=0.5"),
                             ACTOR("KActor Name=Box", BODY "KParams.KLinearDamping=0"));
    run_ticks(test, 120);
    float height = actor_called(test, "Box")->location.z;
    assert_near(height, -250, 2);
    command(test, "set Level.TimeDilation 0");
    run_ticks(test, 10);
    assert_near(actor_called(test, "Box")->location.z, height, 0);
    assert_silent(test);
    close_map(test);
}

TEST(what_collides_with_the_world_lands_stops_or_bounces) {
    fixture *test = open_map(
        GRAVITY(-500), FLOOR,
        ACTOR("Probe Name=Stone", "Physics=PHYS_Falling\nbCollideWorld=True\nLocation=(Z=200)"),
        ACTOR("Actor Name=Block",
              "Physics=PHYS_Falling\nbCollideWorld=True\nbCollideActors=True\n"
              "bBlockActors=True\nStaticMesh=Shapes.Box\nLocation=(Y=900,Z=200)"),
        ACTOR("Actor Name=Ball",
              "Physics=PHYS_Projectile\nbCollideWorld=True\nbBounce=True\n"
              "Location=(X=500,Z=122)\nVelocity=(X=10,Z=-100)"));
    run_ticks(test, 120);
    ke_actor *stone = actor_called(test, "Stone");
    assert_near(stone->location.z, 22, 0.3);
    assert_int_equal(stone->physics, KE_PHYS_NONE);
    assert_int_equal(count_of(trace(test), "Stone.bump"), 1);
    assert_near(actor_called(test, "Block")->location.z, 50, 0.3);
    assert_near(actor_called(test, "Ball")->location.z, 122, 0.5);
    assert_near(actor_called(test, "Ball")->location.x, 520, 0.1);
    close_map(test);
}

TEST(a_slow_rotation_loses_no_fraction) {
    fixture *test = open_map(
        ACTOR("Actor Name=Fan", "Physics=PHYS_Rotating\nRotationRate=(Yaw=20,Pitch=16384)"));
    run_ticks(test, 90);
    assert_int_equal(actor_called(test, "Fan")->rotation.yaw, 30);
    assert_int_equal(actor_called(test, "Fan")->rotation.pitch, 24576);
    close_map(test);
}

TEST(a_mode_that_does_nothing_says_so) {
    fixture *test = try_map(ACTOR("Actor Name=Bug", "Physics=PHYS_Spider"),
                            ACTOR("StaticMeshActor Name=Fan", "Physics=PHYS_Rotating"));
    assert_said(test, "test.t3d:2: warning: Bug: PHYS_Spider is not supported");
    assert_said(test, "Fan: PHYS_Rotating does nothing until bStatic is False");
    close_map(test);
}

TEST(attached_actors_ride_their_base_until_it_goes) {
    fixture *test = open_map(ACTOR("Actor Name=Hat", "Base=Rider\nLocation=(X=100,Z=50)"),
                             ACTOR("Actor Name=Rider", "AttachTag=Ride\nLocation=(X=100)"),
                             ACTOR("Actor Name=Table",
                                   "Tag=Ride\nPhysics=PHYS_Flying\nVelocity=(Z=10)\n"
                                   "RotationRate=(Yaw=16384)"));
    run_ticks(test, 60);
    ke_actor *hat = actor_called(test, "Hat");
    assert_below(kp_distance(hat->location, kp_v3(0, 100, 60)), 0.01);
    assert_int_equal(hat->rotation.yaw, 16384);
    assert_false(ke_actor_set_base(actor_called(test, "Table"), hat));
    assert_said(test, "circle of bases");
    command(test, "set Hat.Location.Y 200");
    run_ticks(test, 60);
    assert_below(kp_distance(hat->location, kp_v3(-200, 0, 70)), 0.01);
    command(test, "destroy Rider");
    run_ticks(test, 60);
    assert_null(hat->base);
    assert_below(kp_distance(hat->location, kp_v3(-200, 0, 70)), 0.01);
    close_map(test);
}

TEST(an_actor_can_ride_a_body) {
    fixture *test = open_map(ACTOR("KActor Name=Box", BODY),
                             ACTOR("Actor Name=Lamp", "Base=Box\nLocation=(Z=80)"));
    run_ticks(test, 40);
    assert_below(actor_called(test, "Box")->location.z, -100);
    assert_near(actor_called(test, "Lamp")->location.z, actor_called(test, "Box")->location.z + 80,
                0.001);
    close_map(test);
}

TEST(kill_z_and_life_span_destroy_on_time) {
    fixture *test = open_map(
        ACTOR("LevelInfo", "DefaultGravity=-500\nKillZ=-260"),
        ACTOR("Actor Name=Stone", "Physics=PHYS_Falling"),
        ACTOR("KActor Name=Box", BODY "Location=(X=500,Z=755)\nKParams.KLinearDamping=0"),
        ACTOR("Actor Name=Spark", "LifeSpan=0.7"), ACTOR("Actor Name=Cellar", "Location=(Z=-900)"));
    run_ticks(test, 30);
    assert_near(actor_called(test, "Spark")->life_span, 0.2, 1e-6);
    run_ticks(test, 120);
    assert_string_equal(test->events.chars,
                        "42:Spark.Destroyed(None) 62:Stone.Destroyed(None) "
                        "121:Box.Destroyed(None) ");
    close_map(test);
}

TEST(drawn_poses_blend_travel_but_not_jumps_or_rest) {
    fixture *test = open_map(ACTOR("Actor Name=Shot",
                                   "Physics=PHYS_Projectile\nVelocity=(X=600)\n"
                                   "RotationRate=(Yaw=60000)"));
    ke_actor *shot = actor_called(test, "Shot");
    run_ticks(test, 2);
    assert_near(ke_actor_drawn_pose(shot, 0.25f).position.x, 12.5, 1e-4);
    assert_int_equal(ke_quat_to_rotator(ke_actor_drawn_pose(shot, 0.5f).rotation).yaw, 1500);
    command(test, "set Shot.Location (X=900)");
    assert_near(ke_actor_drawn_pose(shot, 0.25f).position.x, 900, 0);
    run_ticks(test, 1);
    command(test, "set Shot.Physics PHYS_None");
    run_ticks(test, 1);
    assert_near(ke_actor_drawn_pose(shot, 0.25f).position.x, 910, 1e-4);
    close_map(test);
}

TEST(a_rotator_comes_back_from_its_quaternion_exactly) {
    uint32_t seed = 1;
    for (int32_t angle = -32767; angle <= 32768; angle++) {
        // Nearer the poles, a float no longer tells yaw from roll.
        ke_rotator turn = {(int32_t)random_between(&seed, -15000, 15000), angle,
                           (int32_t)random_between(&seed, -32767, 32767)};
        ke_rotator back = ke_quat_to_rotator(ke_rotator_to_quat(turn));
        assert_memory_equal(&back, &turn, sizeof turn);
    }
    ke_rotator upright = ke_quat_to_rotator(ke_rotator_to_quat((ke_rotator){16384, 5000, 0}));
    assert_memory_equal(&upright, (&(ke_rotator){16384, 5000, 0}), sizeof upright);
}

int run_motion_tests(void) {
    const struct CMUnitTest motion[] = {
        cmocka_unit_test(falling_follows_the_parabola_in_game_time),
        cmocka_unit_test(time_dilation_slows_bodies_too_and_zero_pauses),
        cmocka_unit_test(what_collides_with_the_world_lands_stops_or_bounces),
        cmocka_unit_test(a_slow_rotation_loses_no_fraction),
        cmocka_unit_test(a_mode_that_does_nothing_says_so),
        cmocka_unit_test(attached_actors_ride_their_base_until_it_goes),
        cmocka_unit_test(an_actor_can_ride_a_body),
        cmocka_unit_test(kill_z_and_life_span_destroy_on_time),
        cmocka_unit_test(drawn_poses_blend_travel_but_not_jumps_or_rest),
        cmocka_unit_test(a_rotator_comes_back_from_its_quaternion_exactly),
    };
    return cmocka_run_group_tests(motion, NULL, NULL);
}
