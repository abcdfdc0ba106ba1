#include "logic_test.h"

// Rises 100 UU in a second at a steady speed. Its top is at its Location + 10.
#define LIFT                                                                                       \
    "Mover Lift Tag=Go StaticMesh=Shapes.Box DrawScale3D=(X=4,Y=4,Z=0.2) KeyPos(1)=(Z=100) "       \
    "MoverGlideType=MV_MoveByTime StayOpenTime=0.5 InitialState="
#define THREE_KEYS " NumKeys=3 KeyPos(2)=(Z=300) "

#define assert_height_after(s, seconds, height)                                                    \
    do {                                                                                           \
        assert_survives_a_save(s, seconds);                                                        \
        assert_near(number(s, "Lift.Location.Z"), height, 0.01);                                   \
    } while (0)

TEST(a_timed_mover_runs_through_its_keys_and_is_deaf_meanwhile) {
    scene *s =
        open_scene("", LISTENER("Bell") LISTENER("Shut") LIFT
                   "TriggerOpenTimed" THREE_KEYS "DelayTime=0.25 Event=Bell ClosedEvent=Shut");
    command(s, "trigger Go");
    assert_height_after(s, 0.75f, 50);
    assert_near(number(s, "Lift.Velocity.Z"), 100, 0.01);
    command(s, "trigger Go");
    assert_height_after(s, 1, 200);
    assert_int_equal(event_count(s, "Bell.Trigger"), 0);
    assert_height_after(s, 0.75f, 300);
    assert_int_equal(event_count(s, "Bell.Trigger") - event_count(s, "Bell.UnTrigger"), 1);
    assert_height_after(s, 1.75f, 50);
    assert_int_equal(event_count(s, "Bell.UnTrigger"), 1);
    assert_height_after(s, 1, 0);
    assert_int_equal(event_count(s, "Shut.Trigger"), 1);
    assert_near(number(s, "Lift.Velocity.Z"), 0, 0);
    close_scene(s);
}

TEST(a_glide_eases_and_turns_back_from_where_it_is) {
    scene *s = open_scene("", LIFT "TriggerToggle MoverGlideType=MV_GlideByTime");
    command(s, "trigger Go");
    assert_height_after(s, 0.25f, 15.625);
    assert_height_after(s, 0.5f, 84.375);
    command(s, "trigger Go");
    assert_height_after(s, 0.25f, 50);
    command(s, "trigger Go");
    assert_height_after(s, 3, 100);
    close_scene(s);
}

TEST(it_starts_at_its_key_whatever_location_says) {
    scene *s = open_scene("", LIFT "TriggerToggle KeyNum=1 BasePos=(Z=7) Location=(Z=999)");
    assert_height_after(s, 0, 107);
    command(s, "trigger Go");
    assert_height_after(s, 2, 7);
    command(s, "set Lift.Location.Z 20");
    command(s, "trigger Go");
    assert_height_after(s, 2, 120);
    close_scene(s);
}

TEST(control_counts_triggers) {
    scene *s = open_scene("", LIFT "TriggerControl");
    command(s, "untrigger Go");
    command(s, "trigger Go");
    command(s, "trigger Go");
    command(s, "untrigger Go");
    assert_height_after(s, 3, 100);
    command(s, "untrigger Go");
    assert_height_after(s, 0.5f, 50);
    close_scene(s);
}

TEST(once_only_stays_open_until_reset) {
    scene *s = open_scene("", LIFT "TriggerOpenTimed bTriggerOnceOnly=True");
    command(s, "trigger Go");
    assert_height_after(s, 3, 100);
    command(s, "reset Lift");
    command(s, "trigger Go");
    assert_height_after(s, 0.5f, 50);
    close_scene(s);
}

TEST(pound_repeats_with_both_pauses) {
    scene *s = open_scene("", LIFT "TriggerPound OtherTime=0.25");
    command(s, "trigger Go");
    assert_height_after(s, 1.5f, 75);
    assert_height_after(s, 1.75f, 50);
    command(s, "untrigger Go");
    assert_height_after(s, 2, 0);
    close_scene(s);
}

TEST(advance_stops_in_place) {
    scene *s = open_scene("", LIFT "TriggerAdvance");
    command(s, "trigger Go");
    run(s, 0.25f);
    command(s, "untrigger Go");
    assert_height_after(s, 1, 25);
    command(s, "trigger Go");
    assert_height_after(s, 0.5f, 75);
    close_scene(s);
}

TEST(loops_go_round_or_back_and_forth) {
    scene *s = open_scene("", LIFT "ConstantLoop" THREE_KEYS);
    assert_height_after(s, 2.5f, 150);
    assert_height_after(s, 1, 50);
    close_scene(s);
    s = open_scene("", LIFT "ConstantLoop bOscillatingLoop=True" THREE_KEYS);
    assert_height_after(s, 2.5f, 200);
    assert_height_after(s, 1.75f, 25);
    close_scene(s);
    s = open_scene("", LIFT "LoopMove" THREE_KEYS);
    assert_height_after(s, 1, 0);
    command(s, "trigger Go");
    assert_height_after(s, 3.5f, 50);
    command(s, "untrigger Go");
    assert_height_after(s, 2, 100);
    close_scene(s);
    s = open_scene("", LIFT "LeadInOutLooper" THREE_KEYS);
    command(s, "trigger Go");
    assert_height_after(s, 2.5f, 200);
    command(s, "trigger Go");
    assert_height_after(s, 1, 50);
    assert_height_after(s, 2, 0);
    close_scene(s);
}

TEST(times_of_zero_do_not_hang_it) {
    scene *s = open_scene("", LIFT
                          "TriggerPound MoveTime=0 StayOpenTime=0\n"
                          "Mover Spinner InitialState=ConstantLoop MoveTime=0 NumKeys=1");
    command(s, "trigger Go");
    assert_survives_a_save(s, 0.1f);
    close_scene(s);
}

TEST(a_button_stays_in_until_its_door_is_done) {
    scene *s = open_scene("",
                          "Mover Button InitialState=BumpButton KeyPos(1)=(X=8) MoveTime=0.25 "
                          "BumpType=BT_AnyBump Event=Go\n" LIFT "TriggerOpenTimed");
    ke_bump(actor(s, "Button"), actor(s, "Info"));
    assert_survives_a_save(s, 2.7f);
    assert_near(number(s, "Button.Location.X"), 8, 0);
    run(s, 0.4f);
    assert_near(number(s, "Button.Location.X"), 0, 0);
    close_scene(s);
}

TEST(slaves_ride_without_lag_and_rotating_ones_spin_meanwhile) {
    scene *s = open_scene("",
                          "Mover Wheel Tag=Go bSlave=True Location=(X=500) "
                          "InitialState=RotatingMover RotationRate=(Yaw=8192)\n"
                          "Mover Rail Tag=Go bSlave=True Location=(X=300) "
                          "InitialState=TriggerToggle KeyPos(1)=(Y=70)\n" LIFT
                          "TriggerToggle KeyRot(1)=(Yaw=16384)");
    run(s, 0.5f);
    command(s, "trigger Go");
    assert_height_after(s, 0.5f, 50);
    assert_near(number(s, "Rail.Location.Z"), 50, 0.01);
    assert_height_after(s, 1, 100);
    assert_near(number(s, "Rail.Location.Y"), 300, 0.01);
    assert_near(number(s, "Wheel.Rotation.Yaw"), 16384 + 8192, 140);
    close_scene(s);
}

TEST(a_brush_mover_wakes_and_carries_a_body) {
    // A scene gives a brush to any class whose name ends so.
    static const ke_class_def moving = {.name = "MovingVolume", .parent = "Mover"};
    scene *s = open_scene_with(
        &moving, "",
        "MovingVolume Lift Tag=Go bBlockKarma=True InitialState=TriggerToggle MoveTime=3 "
        "Location=(Z=-500) KeyPos(1)=(X=200,Z=100) MainScale=(Scale=(X=-1))"
        "\nKActor Crate" CUBE ASLEEP "KParams.KFriction=1 Location=(Z=25)");
    command(s, "trigger Go");
    run(s, 4);
    assert_near(number(s, "Crate.Location.Z"), 125, 0.5);
    assert_near(number(s, "Crate.Location.X"), 200, 2);
    close_scene(s);
}

TEST(a_lift_opens_under_a_player_and_takes_him_up) {
    scene *s =
        open_scene("", LIFT "StandOpenTimed StayOpenTime=9\nPlayerPawn Player Location=(Z=70)");
    run(s, 0.5f);
    assert_height_after(s, 2, 100);
    assert_near(number(s, "Player.Location.Z"), 154, 1);
    close_scene(s);
}

TEST(a_door_opens_for_a_player_who_walks_into_it) {
    scene *s = open_scene(
        "", FLOOR LISTENER(
                "Knock") "PlayerPawn Player Location=(X=-400,Z=45)\n" LIFT
                         "BumpOpenTimed DrawScale3D=(Z=2) KeyPos(1)=(Z=300) BumpEvent=Knock");
    run(s, 0.5f);
    assert_height_after(s, 0.5f, 0);
    command(s, "set Player.InputForward 1");
    assert_above(watch(s, "Lift.Location.Z", 2).high, 300);
    assert_above(event_count(s, "Knock.Trigger"), 1);
    close_scene(s);
}

static scene *lower_onto_player(const char *encroach_type) {
    char *actors = ke_format(FLOOR "PlayerPawn Player Location=(Z=45)\n" LIFT
                                   "TriggerToggle KeyNum=1 BasePos=(Z=50) MoverEncroachType=%s",
                             encroach_type);
    scene *s = open_scene("", actors);
    command(s, "trigger Go");
    run(s, 0.4f);
    assert_survives_a_save(s, 2);
    free(actors);
    return s;
}

TEST(a_trapped_player_is_dealt_with_as_the_encroach_type_says) {
    scene *s = lower_onto_player("ME_ReturnWhenEncroach");
    assert_height_after(s, 0, 150);
    close_scene(s);
    s = lower_onto_player("ME_StopWhenEncroach");
    assert_between(number(s, "Lift.Location.Z"), 94, 99);
    command(s, "set Player.Location.X 900");
    assert_height_after(s, 1, 50);
    close_scene(s);
    s = lower_onto_player("ME_CrushWhenEncroach");
    assert_null(ke_find_actor(s->level, "Player"));
    close_scene(s);
    s = lower_onto_player("ME_IgnoreWhenEncroach");
    assert_height_after(s, 0, 50);
    close_scene(s);
}

TEST(damage_can_trigger_it) {
    scene *s = open_scene("", LIFT "TriggerToggle bDamageTriggered=True DamageThreshold=5");
    command(s, "damage Lift 4");
    assert_height_after(s, 0.5f, 0);
    command(s, "damage Lift 5");
    assert_height_after(s, 0.5f, 50);
    close_scene(s);
}

int run_mover_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timed_mover_runs_through_its_keys_and_is_deaf_meanwhile),
        cmocka_unit_test(a_glide_eases_and_turns_back_from_where_it_is),
        cmocka_unit_test(it_starts_at_its_key_whatever_location_says),
        cmocka_unit_test(control_counts_triggers),
        cmocka_unit_test(once_only_stays_open_until_reset),
        cmocka_unit_test(pound_repeats_with_both_pauses),
        cmocka_unit_test(advance_stops_in_place),
        cmocka_unit_test(loops_go_round_or_back_and_forth),
        cmocka_unit_test(times_of_zero_do_not_hang_it),
        cmocka_unit_test(a_button_stays_in_until_its_door_is_done),
        cmocka_unit_test(slaves_ride_without_lag_and_rotating_ones_spin_meanwhile),
        cmocka_unit_test(a_brush_mover_wakes_and_carries_a_body),
        cmocka_unit_test(a_lift_opens_under_a_player_and_takes_him_up),
        cmocka_unit_test(a_door_opens_for_a_player_who_walks_into_it),
        cmocka_unit_test(a_trapped_player_is_dealt_with_as_the_encroach_type_says),
        cmocka_unit_test(damage_can_trigger_it),
    };
    return cmocka_run_group_tests_name("movers", tests, NULL, NULL);
}
