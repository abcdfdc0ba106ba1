#include "fixture.h"

#include <karmic/engine/goal.h>

#include <stdio.h>

#include "level/level_info.h"

TEST(references_point_forward_and_the_level_info_comes_first) {
    fixture *test = open_map(ACTOR("Actor Name=A", "Owner=Actor'myLevel.B'"),
                             ACTOR("Actor Name=B", "Owner=a"), GRAVITY(-123));
    assert_ptr_equal(actor_called(test, "A")->owner, actor_called(test, "b"));
    assert_ptr_equal(actor_called(test, "B")->owner, actor_called(test, "A"));
    assert_ptr_equal(ke_first_actor(test->level), actor_called(test, "Info"));
    assert_near(ke_level_settings(test->level)->default_gravity, -123, 0);
    close_map(test);
}

TEST(an_empty_map_is_a_level) {
    fixture *test = open_map("");
    run_ticks(test, 90);
    assert_near(ke_level_time(test->level), 1.5, 0);
    assert_string_equal(ke_actor_name(ke_first_actor(test->level)), "LevelInfo0");
    assert_null(ke_next_actor(ke_first_actor(test->level)));
    close_map(test);
}

#define EXPORTED "Level=LevelInfo'myLevel.LevelInfo0'\n"

TEST(unknown_classes_are_kept_and_share_one_line_with_missing_meshes) {
    fixture *test = try_map(
        ACTOR("JumpPad Name=Pad", EXPORTED "Location=(X=7)\nTag=\"Up\"\nPhysics=PHYS_Falling"),
        ACTOR("Emitter Name=Smoke", EXPORTED),
        ACTOR("StaticMeshActor Name=Pipe", EXPORTED "StaticMesh=StaticMesh'Gone.Pipe'\nOwner=Pad"));
    require(test->level);
    assert_int_equal(count_of(test->messages.chars, "\n"), 1);
    assert_said(test, "JumpPad, Emitter");
    assert_said(test, "Gone.Pipe");
    run_ticks(test, 10);
    ke_actor *pad = actor_called(test, "Pad");
    assert_ptr_equal(actor_called(test, "Pipe")->owner, pad);
    assert_string_equal(((ke_unknown_actor *)pad)->original_class.text, "JumpPad");
    assert_string_equal(pad->tag.text, "Up");
    assert_near(pad->location.x, 7, 0);
    assert_near(pad->location.z, 0, 0);
    close_map(test);
}

TEST(a_name_used_twice_and_a_second_level_info_are_named) {
    fixture *test = try_map(ACTOR("Actor Name=A", "Mass=1"), ACTOR("Actor Name=a", "Mass=2"),
                            GRAVITY(-1), ACTOR("LevelInfo Name=Again", "DefaultGravity=-2"));
    require(test->level);
    assert_said(test, "test.t3d:5: warning: the actor at line 2 is already called a");
    assert_said(test, "test.t3d:11: warning: a level has one LevelInfo");
    assert_near(actor_called(test, "A")->mass, 1, 0);
    assert_near(ke_next_actor(actor_called(test, "A"))->mass, 2, 0);
    assert_near(ke_level_settings(test->level)->default_gravity, -1, 0);
    close_map(test);
}

TEST(a_slip_is_answered_with_what_was_meant) {
    static const char *const cases[][2] = {
        {ACTOR("KActor", "KMass=5"), "no property KMass; did you mean KParams.KMass?"},
        {ACTOR("KActor", "KFrictoin=1"), "did you mean KParams.KFriction?"},
        {ACTOR("KActor", "Mas=5"), "did you mean Mass?"},
        {ACTOR("KActor", "KParams=(KMass=5)"), "a line like KParams.Name=Value"},
        {ACTOR("Actor", "Physics=Karma"), "did you mean PHYS_Karma?"},
        {ACTOR("Actor Name=A", "Owner=B"), "no actor is called B\n"},
        {ACTOR("StaticMeshActor", "StaticMesh=Shapes.Bx"),
         "test.t3d:2: warning: no mesh is called Shapes.Bx; did you mean Shapes.Box?"},
        {ACTOR("StaticMeshActor", "StaticMesh=Cave.Rock"), "the file Cave/Meshes/Rock.*"},
        {ACTOR("KActor", "KParams.KMass=1e30"), "test.t3d:3: error: KMass is 1e30, but must be"},
        {ACTOR("KActor", "KParams.KMass=1e-30"), "test.t3d:3: error: KMass is 1e-30, but must be"},
    };
    for (int i = 0; i < KE_COUNT(cases); i++) {
        fixture *test = try_map(cases[i][0]);
        assert_said(test, cases[i][1]);
        close_map(test);
    }
}

TEST(a_level_info_that_comes_last_still_decides_the_units) {
    fixture *test = open_map(ACTOR("KActor Name=A", BODY),
                             ACTOR("KHinge Name=J", "KConstraintActor1=A\nKDesiredAngVel=3rad/s"),
                             ACTOR("LevelInfo", "bWikiKarmaRules=True"));
    char *speed = ke_level_get(test->level, "J.KDesiredAngVel");
    assert_string_equal(speed, "3");
    free(speed);
    close_map(test);
}

TEST(each_start_up_event_reaches_all_before_the_next) {
    fixture *test = open_map(ACTOR("Probe Name=A", "InitialState=Open\nOnBegin=\"spawn Probe C\""),
                             ACTOR("Probe Name=B", ""));
    assert_string_equal(trace(test),
                        "A.pre B.pre A.begin C.pre C.begin B.begin A.post B.post "
                        "C.post A.opened ");
    close_map(test);
}

TEST(a_joint_spawned_while_the_level_starts_finds_its_body) {
    fixture *test =
        open_map(ACTOR("Probe Name=Maker", "OnBegin=\"spawn KBSJoint KConstraintActor1=Bob\""),
                 ACTOR("KActor Name=Bob", BODY "Location=(Z=-100)"));
    run_ticks(test, 60);
    assert_near(actor_called(test, "Bob")->location.z, -100, 0.1);
    assert_silent(test);
    close_map(test);
}

TEST(two_levels_share_a_registry_and_nothing_else) {
    fixture *test = open_map(ACTOR("KActor Name=Box", BODY));
    static const char map[] = GRAVITY(100) ACTOR("KActor Name=Box", BODY);
    ke_level *other = ke_level_open_text(test->registry, "other", map, sizeof map - 1, NULL);
    require(other);
    for (int i = 0; i < 30; i++) {
        ke_level_tick(test->level);
        ke_level_tick(other);
    }
    assert_above(ke_find_actor(other, "Box")->location.z, 10);
    ke_level_close(other);
    fixture *alone = open_map(ACTOR("KActor Name=Box", BODY));
    run_ticks(alone, 30);
    assert_int_equal(ke_level_hash(test->level), ke_level_hash(alone->level));
    close_map(alone);
    close_map(test);
}

TEST(an_event_wins_the_level_and_a_saved_game_remembers) {
    fixture *test = open_map(ACTOR("LevelInfo Name=Info", "Tag=Win\nNextMap=Two"));
    assert_false(ke_level_has_ended(test->level));
    command(test, "trigger Win");
    fixture *saved = reopen(test);
    assert_true(ke_level_has_ended(saved->level));
    assert_string_equal(ke_level_briefing(saved->level).next_map, "Two");
    assert_string_equal(ke_level_briefing(saved->level).goal, "");
    close_map(saved);
    close_map(test);
}

TEST(a_briefing_is_read_from_a_file_without_opening_it) {
    fixture *test = open_map(ACTOR("LevelInfo Name=Info",
                                   "Title=\"A \\\"B\\\" // C\" // a comment\nGoal=\"Go, now.\"\n"
                                   "LevelKind=LK_Puzzle\nListOrder=7"));
    char *path = temporary_file();
    require(ke_level_save(test->level, path));
    ke_briefing *read = ke_read_briefing(test->registry, path);
    require(read);
    assert_string_equal(read->title, "A \"B\" // C");
    assert_string_equal(read->goal, "Go, now.");
    assert_string_equal(read->next_map, "");
    assert_int_equal(read->kind, KE_LEVEL_PUZZLE);
    assert_int_equal(read->order, 7);
    free(read);
    remove(path);
    assert_null(ke_read_briefing(test->registry, path));
    assert_silent(test);
    free(path);
    close_map(test);
}

int run_load_tests(void) {
    const struct CMUnitTest loading[] = {
        cmocka_unit_test(references_point_forward_and_the_level_info_comes_first),
        cmocka_unit_test(an_empty_map_is_a_level),
        cmocka_unit_test(unknown_classes_are_kept_and_share_one_line_with_missing_meshes),
        cmocka_unit_test(a_name_used_twice_and_a_second_level_info_are_named),
        cmocka_unit_test(a_slip_is_answered_with_what_was_meant),
        cmocka_unit_test(a_level_info_that_comes_last_still_decides_the_units),
        cmocka_unit_test(each_start_up_event_reaches_all_before_the_next),
        cmocka_unit_test(a_joint_spawned_while_the_level_starts_finds_its_body),
        cmocka_unit_test(two_levels_share_a_registry_and_nothing_else),
        cmocka_unit_test(an_event_wins_the_level_and_a_saved_game_remembers),
        cmocka_unit_test(a_briefing_is_read_from_a_file_without_opening_it),
    };
    return cmocka_run_group_tests(loading, NULL, NULL);
}
