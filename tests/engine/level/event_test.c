#include "fixture.h"

static int triggers_of(fixture *test, const char *name) {
    char *value = ke_object_get(&actor_called(test, name)->object, "Triggers", NULL);
    int count = (int)strtol(value, NULL, 10);
    free(value);
    return count;
}

TEST(an_event_reaches_its_tag_in_order_of_creation) {
    fixture *test = open_map(ACTOR("Probe Name=A", ""), ACTOR("Probe Name=B", "Tag=door"),
                             ACTOR("Probe Name=C", "Tag=Door"),
                             ACTOR("StaticMeshActor Name=Frame", "Tag=Door"));
    command(test, "set A.Tag DOOR");
    command(test, "set C.Tag Other");
    command(test, "set B.Tag Other");
    command(test, "set B.Tag Door");
    command(test, "trigger Door");
    assert_string_equal(test->events.chars, "0:A.Trigger(None) 0:B.Trigger(None) ");
    close_map(test);
}

TEST(states_override_extend_and_fall_back) {
    fixture *test = open_map(ACTOR("Prize Name=A", "Tag=T"));
    ke_actor *actor = actor_called(test, "A");
    static const char *const states[] = {"open", "Open", "Ajar", "Deaf", NULL};
    clear_trace(test);
    for (int i = 0; i < KE_COUNT(states); i++) {
        assert_true(ke_goto_state(actor, states[i]));
        command(test, "trigger T");
        run_ticks(test, 1);
    }
    assert_string_equal(trace(test),
                        "A.opened A.trigger A.trigger A.closed A.opened A.ignored "
                        "A.closed A.ignored A.trigger ");
    command(test, "get A.Ticks");
    assert_string_equal(test->printed.chars, "A.Ticks = 3\n");
    assert_false(ke_goto_state(actor, "Opne"));
    assert_said(test, "did you mean Open?");
    close_map(test);
}

TEST(timers_fire_on_their_tick_in_game_time_and_do_not_drift) {
    fixture *test = open_map(ACTOR("Probe Name=A", "Period=0.1"), ACTOR("Probe Name=B", ""));
    ke_set_timer(actor_called(test, "B"), 0.5f, false);
    run_ticks(test, 30);
    assert_int_equal(count_of(trace(test), "B.timer"), 0);
    run_ticks(test, 1);
    assert_int_equal(count_of(trace(test), "B.timer"), 1);
    run_ticks(test, 5970);
    assert_int_equal(count_of(trace(test), "A.timer"), 1000);
    assert_int_equal(count_of(trace(test), "B.timer"), 1);
    clear_trace(test);
    command(test, "set Level.TimeDilation 0.5");
    run_ticks(test, 120);
    assert_int_equal(count_of(trace(test), "A.timer"), 10);
    close_map(test);
}

TEST(a_loop_is_stopped_and_named_once_and_the_rest_still_hears) {
    fixture *test =
        open_map(ACTOR("Probe Name=Ping", "Tag=A\nEvent=B"),
                 ACTOR("Probe Name=Pong", "Tag=B\nEvent=A"), ACTOR("Probe Name=Lamp", "Tag=B"));
    command(test, "trigger A");
    command(test, "trigger A");
    assert_said(test, "test.t3d:2: warning: Ping: stopped a loop");
    assert_said(test, "Ping -> Pong -> Ping");
    assert_int_equal(test->log.warnings, 1);
    assert_int_equal(triggers_of(test, "Lamp"), 2);
    close_map(test);
}

TEST(a_loop_through_commands_is_stopped_too) {
    fixture *test = open_map(ACTOR("Probe Name=Echo", "Tag=A\nOnTrigger=\"trigger A\""),
                             ACTOR("Probe Name=Twin", "Tag=A\nOnTrigger=\"trigger A\""));
    command(test, "trigger A");
    assert_said(test, "stopped a loop");
    assert_said(test, "Echo");
    assert_below(triggers_of(test, "Twin"), 1000);
    close_map(test);
}

static fixture *open_layers(int layers, int width, bool closed) {
    ke_text map = {0};
    for (int i = 0; i < layers * width; i++) {
        int layer = i / width;
        ke_text_printf(&map, ACTOR("Probe Name=P%d", "Tag=L%d\nEvent=L%d"), i, layer,
                       closed ? (layer + 1) % layers : layer + 1);
    }
    fixture *test = open_map(map.chars);
    ke_text_free(&map);
    command(test, "trigger L0");
    return test;
}

TEST(a_long_chain_is_no_loop_and_a_wide_loop_ends_soon) {
    fixture *test = open_layers(1500, 1, false);
    assert_int_equal(triggers_of(test, "P1499"), 1);
    assert_silent(test);
    close_map(test);

    test = open_layers(1, 60, true);
    assert_said(test, "stopped a loop");
    assert_below(count_of(trace(test), "trigger"), 400);
    close_map(test);

    test = open_layers(2500, 1, false);
    assert_said(test, "P0: stopped the triggers that it set off");
    close_map(test);
}

TEST(a_handler_may_destroy_itself_and_those_still_to_be_told) {
    fixture *test =
        open_map(ACTOR("Probe Name=A", "Tag=T\nOnTrigger=\"destroy A\"\nOnDestroyed=\"destroy B\""),
                 ACTOR("Probe Name=B", "Tag=T\nOnDestroyed=\"destroy A\""),
                 ACTOR("Probe Name=C", "Tag=T\nOnTrigger=\"spawn Probe A Tag=T\""));
    clear_trace(test);
    command(test, "trigger T");
    assert_string_equal(trace(test),
                        "A.trigger A.destroyed B.destroyed C.trigger A.pre A.begin A.post ");
    assert_null(ke_find_actor(test->level, "B"));
    assert_int_equal(triggers_of(test, "A"), 0);
    assert_silent(test);
    close_map(test);
}

TEST(references_to_the_destroyed_read_as_none_and_never_dangle) {
    fixture *test =
        open_map(ACTOR("Actor Name=Keeper", "Owner=Gone"), ACTOR("Actor Name=Gone", ""));
    command(test, "destroy Gone");
    command(test, "get Keeper.Owner");
    assert_string_equal(test->printed.chars, "Keeper.Owner = None\n");
    for (int i = 0; i < 100; i++) {
        command(test, "spawn Probe Tag=T Period=0.01 LifeSpan=0.05 bCollideActors=True");
        command(test, "trigger T");
        run_ticks(test, 1);
    }
    assert_null(actor_called(test, "Keeper")->owner);
    close_map(test);
}

TEST(the_frame_rate_changes_nothing) {
    fixture *steady = open_map(FLOOR, ACTOR("KActor Name=Box", BODY "Location=(Z=900)"));
    fixture *uneven = open_map(FLOOR, ACTOR("KActor Name=Box", BODY "Location=(Z=900)"));
    uint32_t seed = 5;
    double time = 0;
    while (time < 2) {
        double frame = random_between(&seed, 0.001f, 0.2f);
        time += frame;
        double ticks = ke_level_advance(uneven->level, frame);
        assert_near(ticks + (double)ke_level_ticks(uneven->level), time * 60, 1e-4);
    }
    run_ticks(steady, (int)ke_level_ticks(uneven->level));
    assert_int_equal(ke_level_hash(steady->level), ke_level_hash(uneven->level));
    close_map(steady);
    close_map(uneven);
}

TEST(untrigger_reaches_one_actor_and_not_its_namesakes_in_tag) {
    fixture *test = open_map(ACTOR("Probe Name=A", "Tag=Go"), ACTOR("Probe Name=B", "Tag=Go"));
    ke_untrigger(actor_called(test, "A"), actor_called(test, "B"), NULL);
    ke_untrigger(NULL, NULL, NULL);
    assert_string_equal(ke_text_string(&test->events), "0:A.UnTrigger(B) ");
    close_map(test);
}

int run_event_tests(void) {
    const struct CMUnitTest events[] = {
        cmocka_unit_test(an_event_reaches_its_tag_in_order_of_creation),
        cmocka_unit_test(states_override_extend_and_fall_back),
        cmocka_unit_test(timers_fire_on_their_tick_in_game_time_and_do_not_drift),
        cmocka_unit_test(a_loop_is_stopped_and_named_once_and_the_rest_still_hears),
        cmocka_unit_test(a_loop_through_commands_is_stopped_too),
        cmocka_unit_test(a_long_chain_is_no_loop_and_a_wide_loop_ends_soon),
        cmocka_unit_test(a_handler_may_destroy_itself_and_those_still_to_be_told),
        cmocka_unit_test(references_to_the_destroyed_read_as_none_and_never_dangle),
        cmocka_unit_test(the_frame_rate_changes_nothing),
        cmocka_unit_test(untrigger_reaches_one_actor_and_not_its_namesakes_in_tag),
    };
    return cmocka_run_group_tests(events, NULL, NULL);
}
