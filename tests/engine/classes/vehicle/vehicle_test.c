// Cars: what other engines get wrong, the controls, and the seat.
#include "engine/karma/scene.h"

#include <karmic/engine/containers.h>
#include <karmic/engine/vehicle.h>

static const ke_class_def tire_class = {
    .name = "TestTire",
    .parent = "KTire",
    .defaults = "StaticMesh=Shapes.Cylinder\nDrawScale3D=(X=0.4,Y=0.4,Z=0.12)\n",
};

#define ROAD                                                                                       \
    "StaticMeshActor Road StaticMesh=Shapes.Box Location=(Z=-50) DrawScale3D=(X=900,Y=900,Z=1)\n"

// 1200 kg with its wheels, which have a radius of 0.4 m. Its wheelbase is 2.8 m and its track 1.6
// m.
static scene *open_car(const char *settings, const char *car, const char *others) {
    char *actors = ke_format(
        "KCar Car StaticMesh=Shapes.Box DrawScale3D=(X=2,Y=0.6,Z=0.2) Location=(Z=25) "
        "FrontTireClass=TestTire RearTireClass=TestTire ChassisMass=1120 TireMass=20 "
        "WheelFrontAlong=-70 WheelRearAlong=70 WheelFrontAcross=40 WheelRearAcross=40 WheelVert=-5 "
        "SuspStiffness=56000 SuspDamping=6000 SuspRef=-0.05 MaxBrakeTorque=5000 SteerTorque=9000 "
        "TireRollSlip=0.00002 TireLateralSlip=0.00002 TireSoftness=0 StopThreshold=20 "
        "TorqueCurve=(Points=((OutVal=2000))) FlipTorque=40000 %s\n%s",
        car, others);
    scene *s = open_scene_with(&tire_class, settings, actors);
    free(actors);
    require(s->level);
    return s;
}

static void hold_speed(scene *s, double speed) {
    double throttle = 0.1 * (speed - number(s, "Car.ForwardVel"));
    char *line = ke_format("set Car.Throttle %f", fmin(fmax(throttle, 0.011), 1));
    command(s, line);
    free(line);
    ke_level_tick(s->level);
}

static void reach(scene *s, double speed) {
    for (int i = 0; i < 600 && number(s, "Car.ForwardVel") < speed - 1; i++) {
        hold_speed(s, speed);
    }
}

TEST(no_hidden_cap_keeps_a_car_from_fifty_metres_a_second) {
    scene *s = open_car("", "Location=(X=40000,Z=25) Throttle=1 KParams.KMaxSpeed=0", ROAD);
    run(s, 14);
    assert_above(number(s, "Car.ForwardVel"), 2600);
    assert_near(number(s, "Car.WheelSpinSpeed") / RU_PER_RAD * 20, number(s, "Car.ForwardVel"), 10);
    assert_near(number(s, "Car.Location.Y"), 0, 20);
    close_scene(s);
}

TEST(axles_stay_true_in_a_hard_turn) {
    scene *s = open_car("", "MaxSteerAngle=7.97deg Steering=1", ROAD);
    for (int i = 0; i < 600; i++) {
        hold_speed(s, 500);
        kp_quat chassis = actor(s, "Car")->orientation;
        kp_vec3 rear = kp_rotate(actor(s, "CarRearLeft")->orientation, kp_v3(0, 0, 1));
        kp_vec3 front = kp_rotate(actor(s, "CarFrontRight")->orientation, kp_v3(0, 0, 1));
        assert_below(kp_distance(kp_unrotate(chassis, rear), kp_v3(0, 1, 0)), 0.1 * KP_PI / 180);
        assert_near(kp_unrotate(chassis, front).z, 0, 0.1 * KP_PI / 180);
    }
    // To its left, on a circle of 20 m.
    assert_near(number(s, "Car.KAngularVelocity.Z") / RU_PER_RAD, -0.5, 0.02);
    double inner = tan(-number(s, "CarFrontLeftJoint.KCurrentSteerAngle") / RU_PER_RAD);
    double outer = tan(-number(s, "CarFrontRightJoint.KCurrentSteerAngle") / RU_PER_RAD);
    assert_near(2.8 / inner, 20 - 0.8, 0.05);
    assert_near(2.8 / outer, 20 + 0.8, 0.05);
    close_scene(s);
}

// The road is tilted by 15 degrees and the car with it, facing up it or across it.
#define SLOPE "StaticMeshActor Road StaticMesh=Shapes.Plane DrawScale=90 Rotation=(Pitch=-15deg)\n"
#define FACING_UP "Location=(X=6.47,Z=24.15) Rotation=(Pitch=-15deg) "
#define ACROSS "Location=(X=6.47,Z=24.15) Rotation=(Yaw=90deg,Roll=-15deg) "
#define SLIPPY "TireRollSlip=0.085 TireLateralSlip=0.06 "

TEST(a_parked_car_stays_on_a_slope_whatever_its_slip) {
    const char *const cars[] = {FACING_UP SLIPPY "TireRollFriction=0.9 TireLateralFriction=0.9",
                                ACROSS SLIPPY "TireRollFriction=0.9 TireLateralFriction=0.9"};
    for (int i = 0; i < 4; i++) {
        scene *s = open_car(i < 2 ? "" : "bKAllowSleep=False", cars[i % 2], SLOPE);
        kp_vec3 start = actor(s, "CarRearLeft")->location;
        run(s, 2);
        kp_vec3 settled = actor(s, "CarRearLeft")->location;
        run(s, i < 2 ? 58 : 6);
        assert_below(kp_distance(actor(s, "CarRearLeft")->location, start), 0.5);
        assert_below(kp_distance(actor(s, "CarRearLeft")->location, settled), 0.02);
        assert_int_equal(actor(s, "Car")->k_awake, i >= 2);
        close_scene(s);
    }
}

TEST(on_a_slippery_slope_it_slides_as_a_block_would) {
    const char *const cars[] = {FACING_UP "TireRollFriction=0.2", ACROSS "TireLateralFriction=0.2"};
    for (int i = 0; i < 2; i++) {
        scene *s = open_car("", cars[i], SLOPE);
        run(s, 2);
        double before = kp_length(actor(s, "Car")->velocity);
        run(s, 2);
        assert_near((kp_length(actor(s, "Car")->velocity) - before) / 2 / 50,
                    10 * (kp_sin(KP_PI / 12) - 0.2 * kp_cos(KP_PI / 12)), 0.02);
        close_scene(s);
    }
}

TEST(a_braked_car_stops_in_its_distance_and_does_not_shake) {
    scene *s = open_car("bKAllowSleep=False", "TireRollFriction=0.8 Velocity=(X=-500)", ROAD);
    run(s, 3);
    assert_near(number(s, "Car.Location.X") / -50, 100 / (2 * 0.8 * 10), 0.1);
    for (int i = 0; i < 300; i++) {
        ke_level_tick(s->level);
        assert_below(kp_length(actor(s, "Car")->velocity), 0.05);
    }
    close_scene(s);
}

TEST(a_wheel_dips_into_a_crack_no_further_than_its_roundness_allows) {
    scene *s = open_car(
        "", "Location=(X=120,Z=25)",
        "StaticMeshActor Near StaticMesh=Shapes.Box DrawScale=10 Location=(X=505,Z=-500)\n"
        "StaticMeshActor Far StaticMesh=Shapes.Box DrawScale=10 Location=(X=-505,Z=-500)\n");
    double lowest = INFINITY;
    for (int i = 0; i < 600; i++) {
        hold_speed(s, 25);
        lowest = fmin(lowest, number(s, "CarFrontLeft.Location.Z"));
    }
    assert_near((20 - lowest) / 50, 0.0127, 0.002);
    assert_below(number(s, "CarRearLeft.Location.X"), -20);
    close_scene(s);
}

TEST(a_light_plank_carries_a_wheel) {
    scene *s = open_car("bKAllowSleep=False", "Location=(Z=28)",
                        ROAD "KActor Plank" CUBE
                             "DrawScale3D=(X=1,Y=0.4,Z=0.05) KParams.KMass=1 "
                             "KParams.KFriction=0.6 Location=(X=-70,Y=40,Z=1.25)\n");
    run(s, 5);
    assert_near(number(s, "CarFrontLeft.Location.Z") - number(s, "CarRearRight.Location.Z"), 2.5,
                0.1);
    assert_true(value_is(s, "Car.FrontLeft.GroundActor", "Plank"));
    close_scene(s);
}

TEST(wheels_roll_over_seams_without_a_hop) {
    ke_text tiles = {0};
    for (int i = 0; i < 20; i++) {
        ke_text_printf(&tiles,
                       "StaticMeshActor Tile%d DrawScale=3 StaticMesh=%s Location=(X=%d,Z=%d)\n", i,
                       i < 10 ? "Shapes.Box" : "Shapes.Plane", -300 * i, i < 10 ? -150 : 0);
    }
    scene *s = open_car("", "Throttle=1", ke_text_string(&tiles));
    extremes height = watch(s, "CarFrontLeft.Location.Z", 7);
    assert_below(number(s, "Car.Location.X"), -4500);
    assert_below(height.high - height.low, 0.1);
    assert_near(number(s, "Car.Rotation.Yaw"), 0, 18);
    ke_text_free(&tiles);
    close_scene(s);
}

TEST(torque_follows_the_curve_and_the_split) {
    scene *s = open_car("",
                        "TorqueSplit=0.75 Throttle=0.5 TorqueCurve=(Points=((OutVal=3000),"
                        "(InVal=100000,OutVal=3000),(InVal=200000)))",
                        ROAD);
    run(s, 1);
    assert_near(number(s, "CarRearLeftJoint.KMotorTorque"), -1500 * 0.75 / 2, 0.01);
    assert_near(number(s, "CarFrontRightJoint.KMotorTorque"), -1500 * 0.25 / 2, 0.01);
    assert_near(number(s, "Car.ForwardVel") / 50, 1500 / 0.4 / 1230, 0.06);
    run(s, 1);
    assert_near(number(s, "Car.OutputTorque"), 0.015 * (200000 - number(s, "Car.WheelSpinSpeed")),
                1);
    run(s, 10);
    assert_near(number(s, "Car.ForwardVel"), 200000 / RU_PER_RAD * 20, 2);
    close_scene(s);
}

TEST(pulling_back_brakes_and_reverses_only_when_pressed_again) {
    scene *s = open_car("", "Driver=Pilot", ROAD "PlayerPawn Pilot Location=(Y=500,Z=45)\n");
    reach(s, 300);
    command(s, "set Car.Throttle 0");
    run(s, 1);
    assert_above(number(s, "Car.ForwardVel"), 290);
    command(s, "set Pilot.InputForward -1");
    run(s, 3);
    assert_near(number(s, "Car.ForwardVel"), 0, 1);
    assert_true(value_is(s, "Car.OutputBrake", "True") && actor(s, "Car")->k_awake);
    command(s, "set Pilot.InputForward 0");
    run(s, 0.1f);
    command(s, "set Pilot.InputForward -1");
    run(s, 1);
    assert_near(number(s, "Car.Gear"), -1, 0);
    assert_below(number(s, "Car.ForwardVel"), -150);
    command(s, "set Pilot.InputForward 1");
    run(s, 0.1f);
    assert_true(value_is(s, "Car.OutputBrake", "True"));
    run(s, 1.5f);
    assert_above(number(s, "Car.ForwardVel"), 150);
    close_scene(s);
}

TEST(braking_in_a_fast_turn_pulls_the_handbrake) {
    scene *s = open_car("", "HandbrakeThresh=400", ROAD);
    reach(s, 500);
    command(s, "set Car.Steering 1");
    command(s, "set Car.Throttle -1");
    run(s, 0.6f);
    assert_below(number(s, "Car.ForwardVel"), 400);
    assert_near(number(s, "CarRearLeft.LateralFriction"), 0.5, 1e-6);
    assert_near(number(s, "CarRearLeft.LateralSlip"), 0.06002, 1e-6);
    assert_near(number(s, "CarFrontLeft.LateralFriction"), 1, 0);
    command(s, "set Car.Steering 0");
    run(s, 0.1f);
    assert_true(value_is(s, "Car.OutputHandbrakeOn", "False"));
    assert_near(number(s, "CarRearLeft.LateralFriction"), 1, 0);
    close_scene(s);
}

static void press_use(scene *s) {
    command(s, "set Pilot.bInputUse True");
    run(s, 0.05f);
    command(s, "set Pilot.bInputUse False");
    run(s, 0.05f);
}

TEST(using_an_overturned_car_rights_it) {
    scene *s = open_car("", "Rotation=(Roll=180deg) EntryRadius=250",
                        ROAD "PlayerPawn Pilot Location=(X=200,Z=45)\n");
    run(s, 2);
    assert_true(value_is(s, "Car.bIsInverted", "True"));
    press_use(s);
    run(s, 5);
    assert_near(number(s, "Car.Rotation.Roll"), 0, 100);
    assert_null(ke_vehicle_driver(actor(s, "Car")));
    close_scene(s);
}

TEST(a_driver_gets_in_is_carried_and_gets_out_where_there_is_room) {
    scene *s = open_car("", "",
                        ROAD
                        "PlayerPawn Pilot Location=(Y=100,Z=45)\n"
                        "Trigger Start Location=(Y=100,Z=45)\n"
                        "Trigger Line Location=(X=-300,Z=25) Event=Finish\nKActor Flag" CUBE ASLEEP
                        "Tag=Finish Location=(Y=2000,Z=25)\n");
    ke_actor *pilot = actor(s, "Pilot"), *car = actor(s, "Car");
    press_use(s);
    assert_ptr_equal(ke_driven_vehicle(pilot), car);
    command(s, "set Pilot.InputForward 1");
    run(s, 2);
    assert_below(kp_distance(pilot->location, car->location), 0.01);
    assert_int_equal(event_count(s, "Flag.Trigger"), 1);
    command(s, "set Pilot.InputForward 0");
    command(s, "set Car.Velocity (X=0)");
    command(s, "set Car.Location (X=1000,Z=25)");
    run(s, 2);

    command(s,
            "spawn StaticMeshActor Wall StaticMesh=Shapes.Box DrawScale3D=(X=9,Y=0.2,Z=9) "
            "Location=(X=1000,Y=150)");
    command(s,
            "spawn StaticMeshActor Roof StaticMesh=Shapes.Box DrawScale3D=(X=9,Y=9,Z=3) "
            "Location=(X=1000,Z=230)");
    press_use(s);
    assert_ptr_equal(ke_driven_vehicle(pilot), car);
    command(s, "destroy Roof");
    press_use(s);
    run(s, 2);
    assert_null(ke_driven_vehicle(pilot));
    assert_near(pilot->location.y, -250, 2);
    assert_true(pilot->physics == KE_PHYS_WALKING && pilot->collide_actors && !pilot->hidden);
    assert_false(car->k_awake);
    close_scene(s);
}

TEST(the_chase_camera_stays_out_of_walls) {
    scene *s = open_car("", "", ROAD);
    kp_quat ahead = ke_rotator_to_quat((ke_rotator){.yaw = 32768});
    assert_near(fabsf(ke_vehicle_heading(actor(s, "Car"), 1)), 32768, 1);
    assert_near(ke_chase_pose(actor(s, "Car"), 1, ahead).position.x, 500, 0.1);
    command(s, "spawn StaticMeshActor Wall StaticMesh=Shapes.Box DrawScale=4 Location=(X=500)");
    assert_between(ke_chase_pose(actor(s, "Car"), 1, ahead).position.x, 250, 290);
    close_scene(s);
}

TEST(its_parts_follow_its_properties_and_go_with_it) {
    scene *s = open_car("", "Driver=Pilot DestroyEffectClass=Light", ROAD "PlayerPawn Pilot\n");
    command(s, "set Car.WheelRearAlong 90");
    command(s, "set Car.TireMass 25");
    command(s, "set Car.FrontTireClass TestTire");
    run(s, 2);
    assert_near(number(s, "CarRearLeft.Location.X") - number(s, "CarFrontLeft.Location.X"), 160,
                0.1);
    assert_near(number(s, "CarFrontRight.KParams.KMass"), 25, 0);
    command(s, "destroy CarFrontLeft");
    command(s, "set Car.Throttle 1");
    run(s, 0.5f);
    command(s, "destroy Car");
    run(s, 1);
    int lights = 0, parts = 0;
    for (ke_actor *a = ke_first_actor(s->level); a; a = ke_next_actor(a)) {
        lights += ke_actor_is(a, "Light");
        parts += ke_actor_is(a, "KActor");
    }
    assert_int_equal(lights, 1);
    assert_int_equal(parts, 0);
    assert_true(actor(s, "Pilot")->physics == KE_PHYS_WALKING);
    close_scene(s);
}

TEST(a_reset_puts_the_whole_car_back) {
    scene *s = open_car("", "Throttle=1 Steering=1", ROAD);
    run(s, 3);
    command(s, "set Car.RearTireClass TestTire");
    command(s, "set Car.Throttle 0");
    command(s, "reset");
    run(s, 1);
    assert_near(number(s, "Car.Location.X"), 0, 0.5);
    assert_near(number(s, "CarRearLeft.Location.X"), 70, 0.5);
    close_scene(s);
}

TEST(a_car_from_a_saved_game_still_puts_its_own_wheels_back) {
    scene *s = open_car("", "FrontTireClass=KTire RearTireClass=KTire", ROAD);
    command(s, "set Car.WheelRearAlong 90");
    size_t size;
    char *saved = ke_level_save_text(s->level, &size);
    scene *again = continue_scene(saved, size);
    free(saved);
    command(again, "reset");
    assert_near(number(again, "CarRearLeft.Location.X"), 90, 0.5);
    close_scene(again);
    close_scene(s);
}

TEST(likely_mistakes_are_pointed_out) {
    scene *s = check_scene("", "KCar Car ChassisMass=1200\nKActor Box" CUBE
                               "\n"
                               "KCarWheelJoint Axle KConstraintActor1=Box KSteerAngle=100\n");
    assert_true(said(s, "FrontTireClass") && said(s, "raise SuspStiffness") &&
                said(s, "as on ice"));
    assert_true(said(s, "bKSteeringLocked=False") && said(s, "has no wheel"));
    close_scene(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_hidden_cap_keeps_a_car_from_fifty_metres_a_second),
        cmocka_unit_test(axles_stay_true_in_a_hard_turn),
        cmocka_unit_test(a_parked_car_stays_on_a_slope_whatever_its_slip),
        cmocka_unit_test(on_a_slippery_slope_it_slides_as_a_block_would),
        cmocka_unit_test(a_braked_car_stops_in_its_distance_and_does_not_shake),
        cmocka_unit_test(a_wheel_dips_into_a_crack_no_further_than_its_roundness_allows),
        cmocka_unit_test(a_light_plank_carries_a_wheel),
        cmocka_unit_test(wheels_roll_over_seams_without_a_hop),
        cmocka_unit_test(torque_follows_the_curve_and_the_split),
        cmocka_unit_test(pulling_back_brakes_and_reverses_only_when_pressed_again),
        cmocka_unit_test(braking_in_a_fast_turn_pulls_the_handbrake),
        cmocka_unit_test(using_an_overturned_car_rights_it),
        cmocka_unit_test(a_driver_gets_in_is_carried_and_gets_out_where_there_is_room),
        cmocka_unit_test(the_chase_camera_stays_out_of_walls),
        cmocka_unit_test(its_parts_follow_its_properties_and_go_with_it),
        cmocka_unit_test(a_reset_puts_the_whole_car_back),
        cmocka_unit_test(a_car_from_a_saved_game_still_puts_its_own_wheels_back),
        cmocka_unit_test(likely_mistakes_are_pointed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
