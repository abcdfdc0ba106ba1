// Wheel joints, tyres and repulsors, one at a time.
#include "scene.h"

// A chassis that is fixed in the air, and a wheel of 6 kg and 0.6 kg m² under it.
#define RIG(joint)                                                                                 \
    "KActor Chassis" CUBE                                                                          \
    "KParams.bKPinned=True Location=(Z=300)\n"                                                     \
    "KActor Wheel" BALL                                                                            \
    "Location=(Z=200)\n"                                                                           \
    "KCarWheelJoint Axle Location=(Z=200) Rotation=(Pitch=16384) KConstraintActor1=Chassis "       \
    "KConstraintActor2=Wheel KSuspStiffness=600 KSuspDamping=120 " joint "\n"

// A tyre that carries 60 N and a radius of 0.5 m, on a joint to a sledge that cannot tip or turn.
#define SLEDGE(tire, joint)                                                                        \
    FLOOR "KActor Sledge" CUBE                                                                     \
          "Location=(Z=125) KParams.KActorGravScale=0\n"                                           \
          "KConfigurableJoint Level Location=(Z=125) KConstraintActor1=Sledge ZMotion=JM_Locked "  \
          "AngularXMotion=JM_Locked AngularYMotion=JM_Locked AngularZMotion=JM_Locked\n"           \
          "KTire Tire" BALL "Location=(Z=25) Softness=0 " tire                                     \
          "\n"                                                                                     \
          "KCarWheelJoint Axle Location=(Z=25) Rotation=(Pitch=16384) KConstraintActor1=Sledge "   \
          "KConstraintActor2=Tire KSuspStiffness=0 KSuspDamping=0 " joint "\n"

static void push(scene *s, const char *name, kp_vec3 force, int ticks) {
    for (int i = 0; i < ticks; i++) {
        ke_k_add_force(actor(s, name), force, kp_v3(0, 0, 0));
        ke_level_tick(s->level);
    }
}

TEST(the_suspension_is_a_spring_between_two_stops) {
    scene *s = open_scene("", RIG(""));
    run(s, 2);
    assert_near(number(s, "Axle.KWheelHeight"), -0.1, 0.001);
    assert_near(number(s, "Wheel.Location.Z"), 195, 0.05);
    command(s, "set Axle.KSuspRef 0.3");
    run(s, 2);
    assert_near(number(s, "Axle.KWheelHeight"), 0.2, 0.001);
    command(s, "set Axle.KSuspHighLimit 0.15");
    run(s, 1);
    assert_near(number(s, "Axle.KWheelHeight"), 0.15, 0.001);
    command(s, "set Axle.KSuspStiffness 0");
    command(s, "set Axle.KSuspLowLimit -0.25");
    run(s, 2);
    assert_near(number(s, "Axle.KWheelHeight"), -0.25, 0.001);
    close_scene(s);
}

TEST(steering_obeys_its_lock_its_speed_and_its_gap) {
    scene *s = open_scene("", RIG("KSteerAngle=4000 KMaxSteerSpeed=2000 KProportionalGap=1000"));
    run(s, 1);
    assert_near(number(s, "Axle.KCurrentSteerAngle"), 0, 1);
    command(s, "set Axle.bKSteeringLocked False");
    run(s, 1.5f);
    assert_near(number(s, "Wheel.Rotation.Yaw"), 3000, 10);
    run(s, 0.5f);
    assert_near(number(s, "Axle.KCurrentSteerAngle"), 4000 - 1000 * exp(-1), 10);
    command(s, "set Axle.bKSteeringLocked True");
    run(s, 1);
    assert_near(number(s, "Axle.KCurrentSteerAngle"), 0, 1);
    close_scene(s);
}

TEST(the_motor_and_the_brake_give_their_torque) {
    scene *s = open_scene("", RIG("KMotorTorque=-12 KMaxSpeed=30rad/s"));
    run(s, 1);
    assert_near(number(s, "Wheel.KAngularVelocity.Y") / RU_PER_RAD, -20, 0.1);
    run(s, 1);
    assert_near(number(s, "Wheel.KAngularVelocity.Y") / RU_PER_RAD, -30, 0.01);
    command(s, "set Axle.KMotorTorque 0");
    command(s, "set Axle.KBraking 6");
    run(s, 1);
    assert_near(number(s, "Wheel.KAngularVelocity.Y") / RU_PER_RAD, -20, 0.1);
    run(s, 3);
    assert_false(actor(s, "Wheel")->k_awake);
    close_scene(s);
}

TEST(only_a_spin_cap_that_was_asked_for_holds_a_wheel_back) {
    scene *s = open_scene("", RIG("KMotorTorque=60"));
    run(s, 1);
    assert_near(number(s, "Wheel.KAngularVelocity.Y") / RU_PER_RAD, 100, 1);
    assert_true(value_is(s, "Wheel.KParams.bKCapped", "False"));
    command(s, "set Wheel.KParams.KMaxAngularSpeed 10");
    run(s, 0.1f);
    assert_near(number(s, "Wheel.KAngularVelocity.Y") / RU_PER_RAD, 10, 0.5);
    assert_true(value_is(s, "Wheel.KParams.bKCapped", "True"));
    close_scene(s);
}

TEST(a_wheel_that_begins_asleep_stays_so) {
    scene *s =
        open_scene("", "KActor Chassis" CUBE ASLEEP
                       "Location=(Z=100)\n"
                       "KTire Wheel" BALL ASLEEP
                       "\n"
                       "KCarWheelJoint Axle KConstraintActor1=Chassis KConstraintActor2=Wheel\n");
    run(s, 1);
    assert_near(number(s, "Wheel.Location.Z"), 0, 0);
    assert_true(value_is(s, "Wheel.WheelJoint", "Axle"));
    command(s, "destroy Axle");
    assert_true(value_is(s, "Wheel.WheelJoint", "None"));
    close_scene(s);
}

TEST(a_locked_tyre_has_one_friction_along_and_another_across) {
    static const char sledge[] = SLEDGE("RollFriction=0.8 LateralFriction=0.3", "KBraking=1000");
    for (int across = 0; across < 2; across++) {
        scene *s = open_scene("", sledge);
        kp_vec3 way = kp_v3((float)!across, (float)across, 0);
        float grip = 60 * (across ? 0.3f : 0.8f);
        push(s, "Sledge", kp_scale(way, 0.95f * grip), 120);
        assert_below(kp_dot(actor(s, "Sledge")->location, way), 0.05);
        push(s, "Sledge", kp_scale(way, grip + 12), 60);
        assert_near(kp_dot(actor(s, "Sledge")->velocity, way), 50, 1.5);
        assert_near(number(s, "Tire.GroundSlipVel"), 50, 1.5);
        assert_true(value_is(s, "Tire.bTireOnGround", "True"));
        assert_true(value_is(s, "Tire.GroundActor", "Floor"));
        close_scene(s);
    }
}

TEST(a_rolling_tyre_slips_in_proportion_to_the_force) {
    scene *s = open_scene("", SLEDGE("RollFriction=1 LateralFriction=0.5 MinSlip=0.002 "
                                     "SlipRate=0.001 RollSlip=0.005 LateralSlip=0.1",
                                     "KMotorTorque=100 KMaxSpeed=10rad/s"));
    run(s, 2);
    push(s, "Sledge", kp_v3(-20, 10, 0), 120);
    assert_near(number(s, "Tire.SpinSpeed") / RU_PER_RAD, 10, 0.01);
    assert_near(number(s, "Sledge.Velocity.X"), 50 * (5 - 20 * 0.005), 0.2);
    assert_near(number(s, "Tire.GroundSlipVec.X"), 50 * -20 * 0.005, 0.2);
    assert_near(number(s, "Tire.GroundSlipVec.Y"), 50 * 10 * (0.002 + 10 * 0.001), 0.1);
    close_scene(s);
}

TEST(a_tyre_sinks_by_its_softness_and_sticks_by_its_adhesion) {
    scene *s = open_scene("", SLEDGE("Softness=0.004", ""));
    run(s, 1.5f);
    assert_near(number(s, "Tire.Location.Z"), 25 - 50 * 60 * 0.004 / 6, 0.1);
    close_scene(s);

    s = open_scene("", SLEDGE("Adhesion=40", ""));
    push(s, "Tire", kp_v3(0, 0, 95), 60);
    assert_near(number(s, "Tire.Location.Z"), 25, 0.05);
    push(s, "Tire", kp_v3(0, 0, 105), 30);
    assert_above(number(s, "Tire.Location.Z"), 30);
    assert_true(value_is(s, "Tire.bTireOnGround", "False"));
    close_scene(s);
}

TEST(a_tyre_bounces_by_its_own_restitution) {
    const char *const tires[] = {FLOOR "KTire Tire" BALL
                                       "Location=(Z=275) Restitution=0.5 Softness=0\n",
                                 FLOOR "KTire Tire" BALL "Location=(Z=275) Restitution=0.5\n"};
    for (int i = 0; i < 2; i++) {
        scene *s = open_scene("", tires[i]);
        run(s, 1.1f);
        assert_near(watch(s, "Tire.Location.Z", 1).high, 25 + 250 * 0.25, 2);
        close_scene(s);
    }
}

TEST(a_tyre_with_an_angular_mesh_rolls_as_a_cylinder) {
    scene *s =
        open_scene("", FLOOR "KTire Tire" CUBE
                             "DrawScale3D=(X=0.4,Y=1,Z=1) Softness=0 "
                             "Location=(Z=25) Velocity=(Y=300) KParams.KMaxAngularSpeed=0\n");
    extremes height = watch(s, "Tire.Location.Z", 3);
    assert_near(height.low, 25, 0.1);
    assert_near(height.high, 25, 0.1);
    assert_near(number(s, "Tire.Velocity.Y"), 200, 3);
    assert_below(number(s, "Tire.GroundSlipVel"), 1);
    close_scene(s);
}

#define HOVERING(repulsor)                                                                         \
    "KActor Body" CUBE                                                                             \
    "Location=(Z=100) KParams.Repulsors(0)=Ray\n"                                                  \
    "KRepulsor Ray Location=(Z=100) CheckDist=100 Softness=0.02 " repulsor "\n"

TEST(a_repulsor_is_a_spring_along_a_ray) {
    scene *s = open_scene("", FLOOR HOVERING(""));
    run(s, 3);
    assert_near(number(s, "Body.Location.Z"), 100 - 50 * 60 * 0.02 / 6, 0.3);
    assert_true(value_is(s, "Ray.bRepulsorInContact", "True"));
    command(s, "set Ray.PenScale 2");
    command(s, "set Ray.PenOffset 0.4");
    run(s, 3);
    assert_near(number(s, "Body.Location.Z"), 100 - 50 * (0.2 + 0.4) / 2, 0.3);
    command(s, "set Ray.bEnableRepulsion False");
    run(s, 3);
    assert_near(number(s, "Body.Location.Z"), 25, 0.2);
    assert_true(value_is(s, "Ray.bRepulsorInContact", "False"));
    command(s, "set Ray.Softness 0");
    command(s, "set Ray.bEnableRepulsion True");
    run(s, 4);
    assert_between(watch(s, "Body.Location.Z", 1).low, 88, 90);
    close_scene(s);
}

TEST(a_repulsor_rides_on_water_only_if_told_to) {
    scene *s =
        open_scene("", "WaterVolume Pool Location=(Z=-500)\n" HOVERING("bRepulseWater=True"));
    run(s, 3);
    assert_near(number(s, "Body.Location.Z"), 90, 0.3);
    assert_true(value_is(s, "Ray.bRepulsorOnWater", "True"));
    command(s, "set Ray.bRepulseWater False");
    run(s, 1);
    assert_below(number(s, "Body.Location.Z"), 0);
    close_scene(s);
}

TEST(a_repulsor_presses_on_what_it_rides) {
    scene *s =
        open_scene("", "KActor Raft" CUBE
                       "Location=(Z=-25)\n"
                       "KWeld Scales Location=(Z=-25) KConstraintActor1=Raft\n" HOVERING(""));
    run(s, 3);
    assert_near(number(s, "Scales.KForce"), 120, 0.5);
    close_scene(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_suspension_is_a_spring_between_two_stops),
        cmocka_unit_test(steering_obeys_its_lock_its_speed_and_its_gap),
        cmocka_unit_test(the_motor_and_the_brake_give_their_torque),
        cmocka_unit_test(only_a_spin_cap_that_was_asked_for_holds_a_wheel_back),
        cmocka_unit_test(a_wheel_that_begins_asleep_stays_so),
        cmocka_unit_test(a_locked_tyre_has_one_friction_along_and_another_across),
        cmocka_unit_test(a_rolling_tyre_slips_in_proportion_to_the_force),
        cmocka_unit_test(a_tyre_sinks_by_its_softness_and_sticks_by_its_adhesion),
        cmocka_unit_test(a_tyre_bounces_by_its_own_restitution),
        cmocka_unit_test(a_tyre_with_an_angular_mesh_rolls_as_a_cylinder),
        cmocka_unit_test(a_repulsor_is_a_spring_along_a_ray),
        cmocka_unit_test(a_repulsor_rides_on_water_only_if_told_to),
        cmocka_unit_test(a_repulsor_presses_on_what_it_rides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
