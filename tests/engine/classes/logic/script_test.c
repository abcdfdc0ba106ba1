#include "logic_test.h"

#include <stdio.h>

#define ACTION(index, class_name, lines)                                                           \
    "Begin Object Class=ACTION_" class_name " Name=Step" #index "\n" lines                         \
    "\nEnd Object\n"                                                                               \
    "Actions(" #index ")=Step" #index "\n"
#define RING(index) ACTION(index, "TriggerEvent", "Event=Bell")

// Beside the script there is a Bell to ring, and a Ball that falls from Z = 0 at 500 UU/s².
static scene *open_script(const char *actions) {
    char *map = ke_format(
        "Begin Map\nBegin Actor Class=LevelInfo Name=Info\nDefaultGravity=-500\n"
        "End Actor\nBegin Actor Class=ScriptedTrigger Name=Script\n%sEnd Actor\n"
        "Begin Actor Class=Trigger Name=Bell\nTag=Bell\nEnd Actor\n"
        "Begin Actor Class=KActor Name=Ball\nStaticMesh=Shapes.Sphere\n"
        "Location=(X=900)\nKParams.KStartEnabled=True\nKParams.KLinearDamping=0\n"
        "End Actor\nEnd Map\n",
        actions);
    scene *s = continue_scene(map, strlen(map));
    assert_string_equal(ke_text_string(&s->messages), "");
    free(map);
    return s;
}

static int rings(const scene *s) {
    return event_count(s, "Bell.Trigger ");
}

TEST(it_waits_for_events_in_order_from_the_very_start) {
    scene *s = open_script(ACTION(0, "WaitForEvent", "ExternalEvent=Red")
                               ACTION(1, "WaitForEvent", "ExternalEvent=Green") RING(2));
    command(s, "trigger Red");
    command(s, "trigger Red");
    assert_survives_a_save(s, 0.5f);
    assert_int_equal(rings(s), 0);
    command(s, "trigger Green");
    command(s, "trigger Green");
    assert_int_equal(rings(s), 1);
    close_scene(s);
}

TEST(a_timed_loop_keeps_its_rate) {
    scene *s = open_script(ACTION(0, "WaitForTimer", "PauseTime=0.11") RING(1)
                               ACTION(2, "GotoAction", "ActionNumber=0"));
    run(s, 2);
    assert_survives_a_save(s, 3.05f);
    assert_int_equal(rings(s), 45);
    close_scene(s);
}

TEST(a_loop_with_no_wait_runs_once_and_is_named) {
    scene *s = open_script(RING(0) ACTION(1, "GotoAction", "ActionNumber=0"));
    run(s, 1);
    assert_int_equal(rings(s), 1);
    assert_true(said(s, "Script") && said(s, "loop"));
    close_scene(s);
}

TEST(a_puzzle_waits_for_a_value_with_a_unit_and_ends_the_level) {
    scene *s = open_script(
        ACTION(0, "WaitForProperty", "Property=Ball.Location.Z\nComparison=CMP_Below\nValue=-5m")
            ACTION(1, "RunCommand", "Command=\"set Ball.Physics PHYS_None\"")
                ACTION(2, "WaitForProperty",
                       "Property=Ball.Physics\nComparison=CMP_Equal\nValue=phys_none")
                    ACTION(3, "ShowMessage", "Message=\"Well done\"")
                        ACTION(4, "EndLevel", "NextMap=Next"));
    run(s, 0.9f);
    assert_false(ke_level_has_ended(s->level));
    assert_survives_a_save(s, 0.5f);
    assert_true(ke_level_has_ended(s->level) && value_is(s, "Info.NextMap", "Next"));
    assert_between(number(s, "Ball.Location.Z"), -260, -250);
    close_scene(s);
}

TEST(a_loop_on_a_condition_that_holds_runs_once_a_tick) {
    scene *s = open_script(ACTION(0, "WaitForProperty", "Property=Ball.Location.X\nValue=0") RING(1)
                               ACTION(2, "GotoAction", ""));
    run(s, 1);
    assert_int_equal(rings(s), 60);
    close_scene(s);
}

TEST(mistakes_are_warnings_and_a_map_cannot_write_files) {
    scene *s = open_script(ACTION(0, "RunCommand", "Command=\"save script_test.sav\"") ACTION(
        1, "WaitForProperty", "Property=Ball.Locaton.Z\nValue=0") RING(2));
    run(s, 1);
    assert_int_not_equal(remove("script_test.sav"), 0);
    assert_true(said(s, "Actions(0) failed") && said(s, "did you mean Location?"));
    assert_int_equal(rings(s), 0);
    assert_int_equal(s->log.errors, 0);
    close_scene(s);
}

TEST(it_may_destroy_itself) {
    scene *s = open_script(ACTION(0, "RunCommand", "Command=\"destroy Script\"") RING(1));
    run(s, 1);
    assert_int_equal(rings(s), 0);
    close_scene(s);
}

int run_script_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_waits_for_events_in_order_from_the_very_start),
        cmocka_unit_test(a_timed_loop_keeps_its_rate),
        cmocka_unit_test(a_loop_with_no_wait_runs_once_and_is_named),
        cmocka_unit_test(a_puzzle_waits_for_a_value_with_a_unit_and_ends_the_level),
        cmocka_unit_test(a_loop_on_a_condition_that_holds_runs_once_a_tick),
        cmocka_unit_test(mistakes_are_warnings_and_a_map_cannot_write_files),
        cmocka_unit_test(it_may_destroy_itself),
    };
    return cmocka_run_group_tests_name("scripts", tests, NULL, NULL);
}
