#include "fixture.h"

#include <karmic/engine/file.h>

#include <unistd.h>

TEST(values_may_hold_spaces_quotes_and_units) {
    fixture *test = open_map(ACTOR("Actor Name=Post", ""));
    command(test,
            "  SPAWN Probe \"My probe\" Location=(X=2m, Y = 3) OnTimer=\"say a \\\" b\" "
            "Owner=post Rotation.Yaw=270deg\r\n");
    command(test, "set \"My probe\".OnTouch two words");
    command(test, "get \"my probe\".OnTimer");
    command(test, "get \"my probe\".OnTouch");
    assert_string_equal(test->printed.chars,
                        "\"my probe\".OnTimer = say a \" b\n\"my probe\".OnTouch = two words\n");
    ke_actor *probe = actor_called(test, "My probe");
    assert_below(kp_distance(probe->location, kp_v3(100, 3, 0)), 0);
    assert_int_equal(probe->rotation.yaw, 49152);
    assert_near(kp_rotate(probe->orientation, kp_v3(1, 0, 0)).y, -1, 1e-6);
    assert_ptr_equal(probe->owner, actor_called(test, "Post"));
    close_map(test);
}

TEST(a_mistake_is_explained_and_changes_nothing) {
    static const char *const mistakes[][2] = {
        {"triger Door", "did you mean trigger?"},
        {"trigger", "write it as: trigger TAG"},
        {"destroy Crat", "did you mean Crate?"},
        {"destroy Level", "cannot be destroyed"},
        {"set Crate.Locaton (X=1)", "did you mean Location?"},
        {"set Crate DrawScale 2", "with a dot"},
        {"set Crate.KParams.KMass -1", "KMass"},
        {"set Crate.bKAwake True", "bKAwake"},
        {"set Crate.Location (X=5e6)", "Location"},
        {"impulse Crate (X=1e99)", "impulse"},
        {"spawn KActr A", "did you mean KActor?"},
        {"spawn KActor crate", "already an actor called crate"},
        {"spawn KActor A Mas=1", "did you mean Mass?"},
        {"spawn KActor A Mass = 1", "PROPERTY=VALUE"},
        {"spawn KarmaParams A", "not an actor class"},
        {"spawn Info A", "abstract"},
        {"spawn LevelInfo A", "exactly one"},
        {"save /no/such/folder/game", "cannot write"}};
    fixture *test = open_map(ACTOR("KActor Name=Crate", BODY));
    uint64_t hash = ke_level_hash(test->level);
    for (int i = 0; i < KE_COUNT(mistakes); i++) {
        ke_text_truncate(&test->messages, 0);
        assert_false(ke_level_command(test->level, mistakes[i][0], KE_FROM_USER));
        assert_said(test, mistakes[i][1]);
        assert_int_equal(test->log.errors, i + 1);
        assert_int_equal(ke_level_hash(test->level), hash);
    }
    assert_int_equal(test->events.length, 0);
    close_map(test);
}

TEST(an_event_that_nobody_hears_is_a_warning) {
    fixture *test = open_map(ACTOR("Probe Name=Hinge", "Tag=Door"));
    command(test, "trigger Dor");
    assert_said(test, "warning: no actor has the Tag Dor; did you mean Door?");
    command(test, "trigger Hinge");
    assert_said(test, "though one has that name");
    close_map(test);
}

TEST(an_impulse_wakes_a_body_and_divides_by_its_mass) {
    fixture *test = open_map(GRAVITY(0));
    command(test,
            "spawn KActor Box StaticMesh=Shapes.Box KParams.KMass=4 KParams.KLinearDamping=0");
    command(test, "impulse Box (X=400)");
    run_ticks(test, 60);
    assert_near(actor_called(test, "Box")->location.x, 100, 0.01);
    close_map(test);
}

TEST(a_map_cannot_touch_files_and_its_mistakes_warn_once) {
    char *path = temporary_file();
    char *map = ke_format(ACTOR("Probe Name=A", "Tag=T\nOnTrigger=\"save %s\""), path);
    fixture *test = open_map(map);
    command(test, "trigger T");
    command(test, "trigger T");
    assert_said(test, "may not run save");
    assert_int_equal(test->log.warnings, 1);
    assert_int_equal(test->log.errors, 0);
    ke_text bytes = {0};
    require(ke_read_file(path, &bytes, NULL));
    assert_int_equal(bytes.length, 0);
    ke_text_free(&bytes);
    unlink(path);
    free(path);
    free(map);
    close_map(test);
}

int run_command_tests(void) {
    const struct CMUnitTest commands[] = {
        cmocka_unit_test(values_may_hold_spaces_quotes_and_units),
        cmocka_unit_test(a_mistake_is_explained_and_changes_nothing),
        cmocka_unit_test(an_event_that_nobody_hears_is_a_warning),
        cmocka_unit_test(an_impulse_wakes_a_body_and_divides_by_its_mass),
        cmocka_unit_test(a_map_cannot_touch_files_and_its_mistakes_warn_once),
    };
    return cmocka_run_group_tests(commands, NULL, NULL);
}
