#include "fixture.h"

#include <unistd.h>

static const char *const busy_map[] = {
    GRAVITY(-500),
    FLOOR,
    ACTOR("KActor Name=Low", BODY "Location=(Z=25)\nKParams.KFriction=0.5"),
    ACTOR("KActor Name=High", BODY "Location=(X=20,Z=400)\nRotation=(Pitch=3000,Yaw=70000)"),
    ACTOR("KActor Name=Door", BODY "Location=(X=600,Z=200)"),
    ACTOR("KHinge Name=Hinge",
          "KConstraintActor1=Door\nLocation=(X=600,Y=60,Z=200)\nTag=Beat\n"
          "InitialState=ToggleMotor\nKDesiredAngVel=9000\nKMaxTorque=50"),
    ACTOR("Mover Name=Lift",
          "StaticMesh=Shapes.Box\nLocation=(X=-600,Z=50)\nbBlockKarma=True\n"
          "InitialState=TriggerToggle\nKeyPos(1)=(Z=100)\nTag=Beat"),
    ACTOR("KActor Name=Load", BODY "Location=(X=-600,Z=125)"),
    ACTOR("Probe Name=Clock", "Period=0.7\nOnTimer=\"trigger Beat\"\nInitialState=Open"),
    ACTOR("Prize Name=Gate",
          "bCollideActors=True\nCollisionRadius=90\nLocation=(Z=90)\n"
          "Notes(1)=\"a, \\\"b\\\"\"\nOnTouch=\"spawn Probe LifeSpan=1.3\""),
    ACTOR("Actor Name=Fan",
          "Physics=PHYS_Rotating\nRotationRate=(Yaw=10007)\nLocation=(Y=300,Z="
          "90)"),
    ACTOR("Probe Name=Blade", "Base=Fan\nbCollideActors=True\nLocation=(Y=50,Z=90)"),
    ACTOR("Dispatcher Name=Later", "Tag=Beat\nOutEvents(0)=Tock\nOutDelays(0)=0.4"),
    ACTOR("Counter Name=Count", "Tag=Tock\nNumToCount=3\nEvent=Beat"),
    NULL};

static const char *const meddling[] = {
    "trigger Beat",
    ("spawn KActor StaticMesh=Shapes.Sphere DrawScale=0.3 Location=(X=5,Y=3,Z=300) LifeSpan=1.5 "
     "KParams.KStartEnabled=True"),
    ("spawn Probe Physics=PHYS_Falling bCollideWorld=True bCollideActors=True Location=(Z=500) "
     "Tag=Beat Period=0.11 LifeSpan=2 Owner=Gate"),
    "impulse Low (X=-40,Z=250) (X=1,Y=9,Z=0)",
    "set High.Location (X=0,Y=-0,Z=300)",
    "set Low.KParams.KMass 3",
    "set Gate.Worth 0",
    "set Gate.CollisionRadius 30",
    "set Gate.CollisionRadius 120",
    "set Clock.InitialState Deaf",
    "set Level.TimeDilation 1.3",
    "set Level.TimeDilation 1",
    "set Blade.Base Lift",
    "set Blade.Base High",
    "set Lift.DrawScale 1.01",
    "wake Hinge"};

static void meddle(fixture *test, uint32_t seed) {
    seed *= 2654435761u;
    if (random_unit(&seed) < 0.3f) {
        command(test, meddling[(int)(random_unit(&seed) * KE_COUNT(meddling))]);
        ke_level_random(test->level);
    }
}

TEST(a_game_saved_at_any_moment_continues_bit_for_bit) {
    fixture *unbroken = open_actors(busy_map), *broken = open_actors(busy_map);
    for (uint32_t tick = 0; tick < 900; tick++) {
        meddle(unbroken, tick);
        meddle(broken, tick);
        if (tick % 7 == 0) {
            fixture *continued = reopen(broken);
            assert_string_equal(trace(continued), "");
            close_map(broken);
            broken = continued;
        }
        clear_trace(unbroken);
        clear_trace(broken);
        run_ticks(unbroken, 1);
        run_ticks(broken, 1);
        assert_string_equal(trace(broken), trace(unbroken));
        assert_string_equal(ke_text_string(&broken->events), ke_text_string(&unbroken->events));
        if (ke_level_hash(broken->level) != ke_level_hash(unbroken->level)) {
            fail_msg("the games differ after tick %u", tick);
        }
    }
    close_map(unbroken);
    close_map(broken);
}

TEST(the_hash_sees_every_kind_of_change) {
    static const char *const changes[] = {
        "set Gate.Worth 4",   "set Gate.Notes(2) x", "set Low.KParams.KMass 1.0000001",
        "set Fan.Owner Low",  "set Fan.Tag T",       "set Gate.OnTimer a",
        "set Gate.OnTimer A", "destroy Later"};
    fixture *test = open_actors(busy_map);
    for (int i = 0; i < KE_COUNT(changes); i++) {
        uint64_t before = ke_level_hash(test->level);
        command(test, changes[i]);
        assert_int_not_equal(ke_level_hash(test->level), before);
    }
    close_map(test);
}

TEST(odd_names_survive_a_save) {
    static const char *const names[] = {"=SUM(A1)", "a,b", "two words", "it's", "1st", "\xc3\xa9"};
    fixture *test = open_map(ACTOR("Actor Name=First", ""));
    ke_actor *last = actor_called(test, "First");
    for (int i = 0; i < KE_COUNT(names); i++) {
        last = last->owner = ke_spawn_begin(test->level, last->object.cls, names[i]);
        require(ke_spawn_finish(last));
    }
    fixture *continued = reopen(test);
    assert_int_equal(ke_level_hash(continued->level), ke_level_hash(test->level));
    close_map(continued);
    close_map(test);
}

// The busy map's save after a second, with the first `from` in it overwritten.
static fixture *open_altered_save(const char *from, const char *to) {
    fixture *test = open_actors(busy_map);
    run_ticks(test, 60);
    size_t size;
    char *text = ke_level_save_text(test->level, &size), *at = strstr(text, from);
    require(at);
    for (size_t i = 0; to[i]; i++) {
        at[i] = to[i];
    }
    close_map(test);
    test = try_text(text);
    free(text);
    return test;
}

TEST(a_save_opens_without_its_solver_cache_and_goes_on_closely) {
    fixture *test = open_altered_save("Begin SolverCache\n    :", "Begin SolverCache\n    :zzzz");
    require(test->level);
    assert_said(test, "not bit for bit");
    assert_int_equal(test->log.warnings, 1);
    fixture *unbroken = open_actors(busy_map);
    run_ticks(unbroken, 65);
    run_ticks(test, 5);
    for (ke_actor *actor = ke_first_actor(unbroken->level); actor; actor = ke_next_actor(actor)) {
        kp_vec3 location = actor_called(test, ke_actor_name(actor))->location;
        assert_below(kp_distance(actor->location, location), 0.5);
    }
    close_map(unbroken);
    close_map(test);
}

TEST(a_save_that_cannot_be_trusted_says_why) {
    static const struct {
        const char *from, *to, *message;
        bool opens;
    } cases[] = {{"Version=2", "Version=3", "version 3", false},
                 {"Prizes.Prize", "Prizes.Other", "with the mods that it was saved with", false},
                 {"ActorSerial=3\n", "ActorSerial=9\n", "damaged", false},
                 {"End Map", "// cut ", "error", false},
                 {"Period=0.7", "Period=0.9", "was edited", true}};
    for (int i = 0; i < KE_COUNT(cases); i++) {
        fixture *test = open_altered_save(cases[i].from, cases[i].to);
        assert_said(test, cases[i].message);
        assert_int_equal(test->level != NULL, cases[i].opens);
        close_map(test);
    }
}

// Plays for 200 ticks and returns the final hash.
static uint64_t record_a_game(const char *path) {
    fixture *test = open_actors(busy_map);
    ke_level_record(test->level);
    command(test, "spawn PlayerPawn Player Location=(X=-300,Y=40,Z=60)");
    uint32_t seed = 7;
    for (int tick = 0; tick < 200; tick++) {
        ke_input input = {random_unit(&seed), -0.1f, tick * 31, -500, tick % 40 == 0};
        ke_level_set_input(test->level, tick % 50 < 45 ? &input : NULL);
        run_ticks(test, 1);
        if (tick % 66 == 1) {
            command(test, meddling[tick / 66]);
        }
    }
    assert_above(kp_distance(actor_called(test, "Player")->location, kp_v3(-300, 40, 60)), 100);
    require(ke_level_write_recording(test->level, path));
    uint64_t hash = ke_level_hash(test->level);
    close_map(test);
    return hash;
}

TEST(a_replay_repeats_the_game_or_says_when_it_diverges) {
    char *path = temporary_file();
    uint64_t hash = record_a_game(path);
    for (int disturbed = 0; disturbed < 2; disturbed++) {
        fixture *test = open_actors(busy_map);
        require(ke_level_replay(test->level, path));
        assert_int_equal(ke_level_replay_ticks_left(test->level), 200);
        ke_level_set_input(test->level, &(ke_input){.right = 1});
        run_ticks(test, 70);
        if (disturbed) {
            command(test, "impulse Load (Z=1)");
        }
        run_ticks(test, 130);
        assert_int_equal(ke_level_replay_ticks_left(test->level), 0);
        assert_int_equal(ke_level_hash(test->level) != hash, disturbed);
        assert_int_equal(test->log.warnings, disturbed);
        assert_holds(ke_text_string(&test->messages), disturbed ? "between 1 s and 2 s" : "");
        close_map(test);
    }
    unlink(path);
    free(path);
}

TEST(a_bad_recording_is_refused_and_none_can_touch_files) {
    static const char *const cases[][2] = {
        {"hello", ":1: error: this is not a recording"},
        {"KarmicRecording 2\n0 end\n", "version 2"},
        {"KarmicRecording 1\n0 input 1 0 0 0 0\n", "cut short"},
        {"KarmicRecording 1\n0 input 9 0 0 0 0\n1 end\n", ":2: error"},
        {"KarmicRecording 1\n5 input none\n1 end\n", ":3: error"},
        {"KarmicRecording 1\n60 hash 1\n61 end\n", "starts at 1 s"},
        {"KarmicRecording 1\r\n0 hash 1\r\n1 end\r\n", "diverges from the start"},
        {"KarmicRecording 1\r 0 hash 1 \r \r1 end\t\r", ":2: warning: the replay diverges"},
        {"KarmicRecording 1\n0 command save /no/such/file\n0 end", "may not run save"}};
    for (int i = 0; i < KE_COUNT(cases); i++) {
        fixture *test = open_map("");
        bool accepted = ke_level_replay_text(test->level, "tape", cases[i][0], strlen(cases[i][0]));
        assert_int_equal(accepted, test->log.errors == 0);
        assert_said(test, cases[i][1]);
        close_map(test);
    }
}

int run_save_tests(void) {
    const struct CMUnitTest saves[] = {
        cmocka_unit_test(a_game_saved_at_any_moment_continues_bit_for_bit),
        cmocka_unit_test(the_hash_sees_every_kind_of_change),
        cmocka_unit_test(odd_names_survive_a_save),
        cmocka_unit_test(a_save_opens_without_its_solver_cache_and_goes_on_closely),
        cmocka_unit_test(a_save_that_cannot_be_trusted_says_why),
        cmocka_unit_test(a_replay_repeats_the_game_or_says_when_it_diverges),
        cmocka_unit_test(a_bad_recording_is_refused_and_none_can_touch_files),
    };
    return cmocka_run_group_tests(saves, NULL, NULL);
}
