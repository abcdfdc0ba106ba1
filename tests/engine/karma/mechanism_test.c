// Each class of constraint, against its closed form.
#include "scene.h"

#include <karmic/engine/containers.h>
#include <karmic/physics/joint.h>

#define BODY "KActor A" CUBE "\n"
#define HELD " J KConstraintActor1=A Tag=Go "

// A class with a drive, with its own names for a speed of 100 a second and a target of 200.
typedef struct powered {
    const char *lines, *current;
    double start, unit;
} powered;

static const powered powered_classes[] = {
    {BODY "KHinge" HELD "KMaxTorque=1e5 KDesiredAngVel=10000 KAltDesiredAngle=20000 "
          "KProportionalGap=1000",
     "J.KCurrentAngle", 0, 100},
    {BODY "KSlider" HELD "Rotation=(Pitch=30deg) KMaxForce=1e5 KDesiredLinVel=100 "
          "KAltDesiredPosition=200 KProportionalGap=10",
     "J.KCurrentPosition", 0, 1},
    {BODY "KWinch" HELD "Location=(Z=300) KMaxForce=1e5 KDesiredLinVel=100 KAltDesiredLength=500 "
          "KProportionalGap=10",
     "J.KCurrentLength", 300, 1},
};

// Each letter is a trigger, an untrigger or nothing, followed by a second in which it runs.
static void check_state(const char *state, const char *letters, const double *positions) {
    for (int c = 0; c < KE_COUNT(powered_classes); c++) {
        const powered *kind = &powered_classes[c];
        char *actors = ke_format("%s KHingeType=HT_Controlled InitialState=%s", kind->lines, state);
        scene *s = open_scene("", actors);
        for (int i = 0; letters[i]; i++) {
            if (letters[i] != '-') {
                command(s, letters[i] == 'T' ? "trigger Go" : "untrigger Go");
            }
            run(s, 1);
            // A rope cannot push, so the winch's load takes a moment to fall at that speed.
            double slack = kind->start > 0 ? 22 : 5;
            assert_near((number(s, kind->current) - kind->start) / kind->unit, positions[i], slack);
        }
        close_scene(s);
        free(actors);
    }
}

TEST(the_four_states_drive_hinges_sliders_and_winches_alike) {
    check_state("Default", "TU", (double[]){0, 0});
    check_state("ToggleMotor", "-TUT-", (double[]){0, 100, 200, 200, 200});
    check_state("ControlMotor", "UTTU-", (double[]){0, 100, 200, 200, 200});
    check_state("ToggleDesired", "TU-T--", (double[]){100, 197, 200, 100, 3, 0});
    check_state("ControlDesired", "TT-U--", (double[]){100, 197, 200, 100, 3, 0});
}

TEST(a_state_wakes_the_second_actor_too) {
    scene *s = open_scene(NO_GRAVITY, "KActor A" CUBE "Physics=PHYS_None\nKActor B" CUBE ASLEEP
                                      "\n"
                                      "KHinge" HELD
                                      "KConstraintActor2=B InitialState=ToggleMotor "
                                      "KMaxTorque=1000 KDesiredAngVel=90deg/s");
    run(s, 1);
    command(s, "trigger Go");
    run(s, 1);
    assert_near(number(s, "B.KAngularVelocity.X"), -16384, 20);
    close_scene(s);
}

TEST(a_door_stops_at_the_same_limits_on_the_world_and_on_a_post) {
    for (int on_post = 0; on_post < 2; on_post++) {
        char *actors = ke_format(
            "StaticMeshActor Post StaticMesh=Shapes.Box Location=(Z=200) Rotation=(Roll=9000)\n"
            "KActor A" CUBE "Location=(X=25)\nKHinge" HELD
            "Rotation=(Pitch=90deg) bKLimited=True "
            "KLowLimit=-10deg KHighLimit=80deg KHingeType=HT_Motor KMaxTorque=99 "
            "KDesiredAngVel=2rad/s %s",
            on_post ? "KConstraintActor2=Post" : "");
        scene *s = open_scene("", actors);
        run(s, 2);
        assert_near(number(s, "A.Rotation.Yaw"), 14564, 30);
        command(s, "set J.KDesiredAngVel -2rad/s");
        run(s, 2);
        assert_near(number(s, "A.Rotation.Yaw"), -1820, 30);
        close_scene(s);
        free(actors);
    }
}

TEST(the_wikis_rules_can_be_chosen_in_play) {
    scene *s = open_scene(NO_GRAVITY, BODY "KHinge" HELD
                                           "KHingeType=HT_Motor KMaxTorque=1000 "
                                           "KDesiredAngVel=2");
    command(s, "set Info.bWikiKarmaRules True");
    run(s, 1);
    assert_near(number(s, "A.KAngularVelocity.X"), 2 * RU_PER_RAD, 10);
    close_scene(s);
}

TEST(a_speed_with_a_unit_means_the_same_under_the_wikis_rules) {
    scene *s =
        open_scene(NO_GRAVITY "bWikiKarmaRules=True",
                   BODY "KHinge" HELD "KHingeType=HT_Motor KMaxTorque=1000 KDesiredAngVel=3rad/s");
    run(s, 1);
    assert_near(number(s, "A.KAngularVelocity.X"), 3 * RU_PER_RAD, 10);
    command(s, "set J.KDesiredAngVel 30rpm");
    run(s, 1);
    assert_near(number(s, "A.KAngularVelocity.X"), 32768, 10);
    close_scene(s);
}

TEST(friction_stops_a_joint_where_its_work_says) {
#define SPUN "KActor A" CUBE "KParams.KStartAngVel=(X=2rad/s)\n"
    static const char *const cases[] = {SPUN "KHinge" HELD "KFrictionTorque=2",
                                        SPUN "KBSJoint" HELD "KFrictionTorque=2"};
    for (int i = 0; i < KE_COUNT(cases); i++) {
        scene *s = open_scene("", cases[i]);
        run(s, 2);
        assert_near(number(s, "A.Rotation.Roll"), -RU_PER_RAD, 100);
        close_scene(s);
    }
    scene *s = open_scene("", BODY "KSlider" HELD
                                   "Rotation=(Pitch=-90deg) KFrictionForce=30 "
                                   "bKLimited=True KHighLimit=4m");
    run(s, 1);
    assert_near(number(s, "J.KCurrentPosition"), 125, 2);
    run(s, 2);
    assert_near(number(s, "A.Location.Z"), -200, 0.1);
    close_scene(s);
}

TEST(a_winch_is_a_rope) {
    scene *s = open_scene("", BODY "KWinch" HELD "Location=(Z=300) KOffset1=(Z=25)");
    run(s, 1);
    assert_near(number(s, "J.KCurrentLength"), 275, 0.1);
    assert_near(number(s, "J.KForce"), 60, 0.5);
    command(s, "set A.Velocity (Z=200)");
    assert_near(watch(s, "A.Location.Z", 2).high, 40, 1);

    command(s, "set J.KDesiredLinVel -50");
    command(s, "set J.KMaxForce 500");
    command(s, "set J.KHingeType HT_Motor");
    run(s, 2);
    command(s, "set J.KHingeType HT_Normal");
    run(s, 2);
    assert_near(number(s, "A.Location.Z"), 100, 2);

    command(s, "set J.KMaxForce 30");
    command(s, "set J.KHingeType HT_Motor");
    run(s, 1);
    assert_near(number(s, "A.Velocity.Z"), -250, 3);
    close_scene(s);
}

TEST(a_springy_winch_hangs_its_weight_over_its_stiffness_low) {
    scene *s = open_scene("", BODY "KWinch" HELD
                                   "Location=(Z=300) KHingeType=HT_Springy "
                                   "KStiffness=600 KDamping=120");
    run(s, 3);
    assert_near(number(s, "A.Location.Z"), -5, 0.1);
    close_scene(s);
}

TEST(a_pulley_is_an_atwood_machine) {
    scene *s = open_scene("", "KActor A" CUBE
                              "Location=(Y=-100) KParams.KMass=3\n"
                              "KActor B" CUBE
                              "Location=(Y=100) KParams.KMass=2\n"
                              "KPulley" HELD
                              "KConstraintActor2=B Location=(Z=900) "
                              "Rotation=(Yaw=90deg) KWheel1=(X=-100) KWheel2=(X=100)");
    run(s, 1);
    assert_near(number(s, "A.Velocity.Z"), -100, 1);
    assert_near(number(s, "B.Velocity.Z"), 100, 1);
    assert_near(number(s, "J.KForce"), 24, 0.3);
    close_scene(s);

    s = open_scene("", "KActor A" CUBE
                       "Location=(Y=-100) KParams.KMass=3\n"
                       "KActor B" CUBE "Location=(Y=100)\nKPulley" HELD
                       "KConstraintActor2=B "
                       "Location=(Z=900) KWheel1=(Y=-100) KWheel2=(Y=100) KRatio=2");
    assert_near(watch(s, "B.Location.Z", 2).low, 0, 0.1);
    close_scene(s);
}

TEST(a_cone_holds_an_arm_at_its_half_angle) {
    scene *s = open_scene("", "KActor A" BALL "Location=(Y=100) DrawScale=0.1\nKBSJoint" HELD
                              "\n"
                              "KConeLimit Cone KConstraintActor1=A Rotation=(Yaw=90deg) "
                              "KHalfAngle=30deg KStiffness=0");
    run(s, 3);
    assert_near(number(s, "A.Location.Z"), -50, 0.3);
    command(s, "set Info.bWikiKarmaRules True");
    run(s, 3);
    assert_near(number(s, "A.Location.Z"), -25.9, 0.3);
    close_scene(s);
}

TEST(a_spring_acts_at_its_offsets_and_from_its_placed_length) {
    scene *s = open_scene("", "KActor Top" CUBE
                              "Location=(Z=200) Rotation=(Roll=180deg) "
                              "KParams.bKPinned=True\n" BODY "KSpring" HELD
                              "KConstraintActor2=Top "
                              "KOffset1=(Z=25) KOffset2=(Z=25) KStiffness=600 KDamping=120");
    run(s, 3);
    assert_near(number(s, "A.Location.Z"), -5, 0.1);
    command(s, "set J.KRestLength 2m");
    run(s, 3);
    assert_near(number(s, "A.Location.Z"), 45, 0.1);
    command(s, "set J.KOffset2.Z 0");
    run(s, 3);
    assert_near(number(s, "A.Location.Z"), 70, 0.1);
    command(s, "set J.KStiffness 0");
    run(s, 1);
    assert_near(number(s, "A.Velocity.Z"), -500, 1);
    close_scene(s);
}

TEST(dashpots_follow_the_constraint_when_it_is_moved) {
    scene *s = open_scene("", BODY "KLinearDashpot" HELD
                                   "KStiffness=600 KDamping=120\n"
                                   "KAngularDashpot Turn KConstraintActor1=A");
    command(s, "set J.Location (X=80)");
    command(s, "set Turn.Rotation (Pitch=35deg,Roll=45deg)");
    run(s, 4);
    assert_near(number(s, "A.Location.X"), 80, 0.1);
    assert_near(number(s, "A.Location.Z"), -5, 0.1);
    assert_near(number(s, "A.Rotation.Pitch"), 6372, 20);
    assert_near(number(s, "A.Rotation.Roll"), 8192, 20);
    close_scene(s);
}

#define SIX_AXIS                                                                                   \
    "KConfigurableJoint" HELD                                                                      \
    "XMotion=JM_Locked YMotion=JM_Locked ZMotion=JM_Locked "                                       \
    "AngularXMotion=JM_Locked AngularYMotion=JM_Locked AngularZMotion=JM_Locked "

// Of a cube's turn about X.
static double twist(const scene *s) {
    return kp_quat_to_turn(actor(s, "A")->orientation).x * 180 / KP_PI;
}

TEST(unswapped_a_six_axis_joint_has_unitys_signs) {
    scene *s = open_scene("", BODY SIX_AXIS
                          "ZMotion=JM_Free TargetPosition=(Z=1.5m) "
                          "ZDrive=(PositionSpring=1200,PositionDamper=180)");
    run(s, 3);
    assert_near(number(s, "A.Location.Z"), -77.5, 0.1);
    assert_near(number(s, "J.CurrentForce.Z"), 60, 0.5);
    close_scene(s);

    s = open_scene("", BODY SIX_AXIS
                   "AngularXMotion=JM_Free "
                   "TargetRotation=(X=0.258819,Y=0,Z=0,W=0.965926) "
                   "AngularXDrive=(PositionSpring=100,PositionDamper=20)");
    run(s, 3);
    assert_near(twist(s), -30, 0.1);
    command(s, "set J.bSwapBodies True");
    run(s, 3);
    assert_near(twist(s), 30, 0.1);
    close_scene(s);

    s = open_scene("", BODY SIX_AXIS
                   "AngularXMotion=JM_Limited LowAngularXLimit=(Limit=-10deg) "
                   "HighAngularXLimit=(Limit=60deg)");
    ke_k_add_angular_impulse(actor(s, "A"), kp_v3(2, 0, 0));
    run(s, 1);
    assert_near(twist(s), 10, 0.1);
    ke_k_add_angular_impulse(actor(s, "A"), kp_v3(-2, 0, 0));
    run(s, 1);
    assert_near(twist(s), -60, 0.1);
    close_scene(s);
}

TEST(the_connected_anchor_is_worked_out_or_given) {
#define OWNER "KActor A" CUBE "Location=(X=1m,Y=2m,Z=3m)\n" SIX_AXIS "Anchor=(Y=0.5m) "
    scene *s =
        open_scene("", OWNER "KConstraintActor2=B\nKActor B" CUBE "Location=(X=1m,Y=4m,Z=3m)");
    assert_true(value_is(s, "J.ConnectedAnchor", "(X=0,Y=-75,Z=0)"));
    close_scene(s);

    s = open_scene("", OWNER);
    assert_true(value_is(s, "J.ConnectedAnchor", "(X=50,Y=125,Z=150)"));
    close_scene(s);

    s = open_scene("", OWNER "bAutoConfigureConnectedAnchor=False ConnectedAnchor=(Y=5m)");
    run(s, 4);
    assert_below(kp_distance(actor(s, "A")->location, kp_v3(0, 225, 0)), 0.05);
    command(s, "set J.ConnectedAnchor.Z 20");
    run(s, 2);
    assert_below(kp_distance(actor(s, "A")->location, kp_v3(0, 225, 20)), 0.05);
    close_scene(s);
}

TEST(the_axes_need_not_be_unit_or_square) {
    scene *s = open_scene("", BODY SIX_AXIS "Axis=(X=0,Y=2) SecondaryAxis=(X=1,Y=1)");
    kp_joint_state joint;
    kp_get_joint_state(ke_level_world(s->level), ke_constraint_joint(actor(s, "J")), &joint);
    kp_mat3 axes = kp_mat3_from_quat(joint.frame_a.rotation);
    assert_below(kp_distance(axes.x, kp_v3(0, 1, 0)), 1e-5);
    assert_below(kp_distance(axes.y, kp_v3(1, 0, 0)), 1e-5);
    assert_below(kp_distance(axes.z, kp_v3(0, 0, -1)), 1e-5);
    command(s, "set J.SecondaryAxis (X=0,Y=-3)");
    assert_true(said(s, "parallel"));
    assert_near(watch(s, "A.Location.Z", 1).low, 0, 0.01);
    close_scene(s);
}

TEST(the_axis_is_the_owners_unless_configured_in_world_space) {
    for (int in_world = 0; in_world < 2; in_world++) {
        char *actors = ke_format("KActor A" CUBE
                                 "Rotation=(Yaw=90deg) "
                                 "KParams.KStartLinVel=(X=50,Y=50)\n" SIX_AXIS
                                 "XMotion=JM_Free Axis=(X=1) bConfiguredInWorldSpace=%s",
                                 in_world ? "True" : "False");
        scene *s = open_scene(NO_GRAVITY, actors);
        run(s, 1);
        assert_near(number(s, "A.Location.X"), 50 * in_world, 0.1);
        assert_near(number(s, "A.Location.Y"), 50 * !in_world, 0.1);
        close_scene(s);
        free(actors);
    }
}

TEST(each_linear_axis_may_have_its_own_range) {
    scene *s = open_scene("", BODY SIX_AXIS
                          "bSwapBodies=True ZMotion=JM_Limited "
                          "LinearLimitShape=LS_Ranges LowLinearLimit=(Z=-10) "
                          "HighLinearLimit=(Z=30)");
    run(s, 1);
    assert_near(number(s, "A.Location.Z"), -10, 0.05);
    command(s, "set Info.DefaultGravity 500");
    run(s, 1);
    assert_near(number(s, "A.Location.Z"), 30, 0.05);
    command(s, "set J.BreakForce 55");
    run(s, 1);
    assert_int_equal(event_count(s, "J.KBreak J.Destroyed"), 1);
    close_scene(s);
}

TEST(the_largest_float_as_a_stiffness_is_rigid) {
    static const char *const cases[] = {
        BODY "KSpring" HELD "Location=(Z=100) KStiffness=3e38",
        BODY "KLinearDashpot" HELD "KStiffness=3e38 KDamping=3e38",
        BODY "KHinge" HELD "Location=(Y=100) KHingeType=HT_Springy KStiffness=3e38",
        BODY "KHinge" HELD
             "Location=(Y=100) KHingeType=HT_Controlled KMaxTorque=3e38 "
             "KDesiredAngVel=3e38 KProportionalGap=0",
        BODY "KConfigurableJoint" HELD "ZDrive=(PositionSpring=3e38)",
    };
    for (int i = 0; i < KE_COUNT(cases); i++) {
        scene *s = open_scene("", cases[i]);
        assert_near(watch(s, "A.Location.Z", 1).low, 0, 0.05);
        close_scene(s);
    }
}

TEST(one_call_drives_to_a_rotation_in_the_world) {
    scene *s =
        open_scene(NO_GRAVITY, "KActor A" CUBE "Rotation=(Yaw=30deg)\nKConfigurableJoint" HELD
                               "Axis=(X=0,Z=1) RotationDriveMode=RD_Slerp "
                               "SlerpDrive=(PositionSpring=100,PositionDamper=20)");
    assert_true(
        ke_k_drive_to_rotation(actor(s, "J"), ke_rotator_to_quat((ke_rotator){.yaw = 16384})));
    run(s, 3);
    assert_near(number(s, "A.Rotation.Yaw"), 16384, 18);
    close_scene(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_four_states_drive_hinges_sliders_and_winches_alike),
        cmocka_unit_test(a_state_wakes_the_second_actor_too),
        cmocka_unit_test(a_door_stops_at_the_same_limits_on_the_world_and_on_a_post),
        cmocka_unit_test(the_wikis_rules_can_be_chosen_in_play),
        cmocka_unit_test(a_speed_with_a_unit_means_the_same_under_the_wikis_rules),
        cmocka_unit_test(friction_stops_a_joint_where_its_work_says),
        cmocka_unit_test(a_winch_is_a_rope),
        cmocka_unit_test(a_springy_winch_hangs_its_weight_over_its_stiffness_low),
        cmocka_unit_test(a_pulley_is_an_atwood_machine),
        cmocka_unit_test(a_cone_holds_an_arm_at_its_half_angle),
        cmocka_unit_test(a_spring_acts_at_its_offsets_and_from_its_placed_length),
        cmocka_unit_test(dashpots_follow_the_constraint_when_it_is_moved),
        cmocka_unit_test(unswapped_a_six_axis_joint_has_unitys_signs),
        cmocka_unit_test(the_connected_anchor_is_worked_out_or_given),
        cmocka_unit_test(the_axes_need_not_be_unit_or_square),
        cmocka_unit_test(the_axis_is_the_owners_unless_configured_in_world_space),
        cmocka_unit_test(each_linear_axis_may_have_its_own_range),
        cmocka_unit_test(the_largest_float_as_a_stiffness_is_rigid),
        cmocka_unit_test(one_call_drives_to_a_rotation_in_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
