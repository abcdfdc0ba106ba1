// Every volume here is a cube 1000 UU across.
#include "logic_test.h"

#define BOOSTER "KarmaBoostVolume Boost Gravity=(Z=-100) BoostForce=300 AffectedClasses(0)=KActor "

TEST(gravity_comes_from_the_highest_volume_or_the_level) {
    scene *s =
        open_scene("",
                   "PhysicsVolume Low Gravity=(Z=100)\n"
                   "PhysicsVolume High Gravity=(Z=200) Priority=1 Location=(X=600)\n"
                   "PhysicsVolume Turned Gravity=(Z=300) Location=(Y=3000) "
                   "Rotation=(Yaw=16384) MainScale=(Scale=(X=2,Y=0.1))\n"
                   "KActor A" BALL "\nKActor B" BALL
                   "Location=(X=300)\n"
                   "KActor C" BALL "Location=(Y=3900)\nKActor D" BALL "Location=(X=100,Y=3000)");
    assert_survives_a_save(s, 0.5f);
    assert_near(number(s, "A.Velocity.Z"), 50, 0.1);
    assert_near(number(s, "B.Velocity.Z"), 100, 0.1);
    assert_near(number(s, "C.Velocity.Z"), 150, 0.1);
    assert_near(number(s, "D.Velocity.Z"), -250, 0.1);
    close_scene(s);
}

TEST(the_default_volume_has_a_say_only_in_what_is_set) {
    scene *s = open_scene("", "DefaultPhysicsVolume All\nKActor A" BALL "Location=(X=2000)");
    assert_survives_a_save(s, 1);
    assert_near(number(s, "A.Velocity.Z"), -500, 0.1);
    command(s, "set All.Gravity.Z -950");
    assert_survives_a_save(s, 1);
    assert_near(number(s, "A.Velocity.Z"), -1450, 0.1);
    command(s, "destroy All");
    assert_survives_a_save(s, 1);
    assert_near(number(s, "A.Velocity.Z"), -1950, 0.1);
    close_scene(s);
}

TEST(a_boost_is_for_each_body_alone_and_keeps_the_maps_gravity) {
    scene *s = open_scene(NO_GRAVITY, BOOSTER
                          "\n"
                          "KActor With" BALL
                          "Location=(X=-505,Y=200) KParams.KStartLinVel=(X=100)\n"
                          "KActor Against" BALL
                          "Location=(X=-450) KParams.KStartLinVel=(X=-100)\n"
                          "KActor Still" BALL "Location=(Y=-200)");
    run(s, 0.25f);
    assert_near(number(s, "Against.Velocity.X"), -100, 0.1);
    assert_survives_a_save(s, 0.75f);
    assert_near(number(s, "With.Velocity.X"), 100 + 300 * 0.95, 6);
    assert_near(number(s, "Still.Velocity.X"), 0, 0);
    assert_near(number(s, "Still.Velocity.Z"), -100, 0.1);
    close_scene(s);
}

TEST(a_relative_boost_follows_the_travel) {
    scene *s = open_scene(NO_GRAVITY, BOOSTER "Gravity=(Z=0) bBoostRelative=True\nKActor A" BALL
                                              "Location=(X=-501) KParams.KStartLinVel=(X=80,Y=60)");
    run(s, 1);
    assert_above(number(s, "A.Velocity.X"), 300);
    assert_near(number(s, "A.Velocity.Y") / number(s, "A.Velocity.X"), 0.75, 1e-3);
    close_scene(s);
}

TEST(a_blocking_volume_stops_bodies_unless_it_lists_only_pawns) {
    scene *s = open_scene("",
                          "BlockingVolume Wall Location=(Z=-500)\n"
                          "BlockingVolume Fence Location=(X=2000,Z=-500) bClassBlocker=True "
                          "BlockedClasses(0)=Pawn\n"
                          "KActor A" CUBE "Location=(Z=60)\nKActor B" CUBE
                          "Location=(X=2000,Z=60)\n"
                          "PlayerPawn Player Location=(X=2200,Z=60)");
    assert_survives_a_save(s, 1.5f);
    assert_near(number(s, "A.Location.Z"), 25, 0.5);
    assert_below(number(s, "B.Location.Z"), -400);
    assert_near(number(s, "Player.Location.Z"), 44, 1);
    close_scene(s);
}

TEST(it_tells_of_players_and_may_destroy_the_rest) {
    scene *s = open_scene("", LISTENER("Bell") "PhysicsVolume Pit Event=Bell bDestructive=True\n"
                              "KActor A" CUBE "Location=(Z=600)\n"
                              "PlayerPawn Player Location=(X=200,Z=600)");
    run(s, 1);
    assert_null(ke_find_actor(s->level, "A"));
    assert_survives_a_save(s, 2);
    assert_int_equal(event_count(s, "Bell.Trigger"), 1);
    assert_int_equal(event_count(s, "Bell.UnTrigger"), 1);
    close_scene(s);
}

static void note_damage(ke_actor *self, const ke_damage *damage) {
    self->mass += damage->amount;
}

TEST(pain_comes_on_entry_and_every_second_until_it_is_switched_off) {
    static const ke_handlers handlers = {.take_damage = note_damage};
    static const ke_class_def victim = {.name = "Victim",
                                        .parent = "Actor",
                                        .handlers = &handlers,
                                        .defaults = "bCollideActors=True\nMass=1\n"};
    scene *s = open_scene_with(&victim, "",
                               "PhysicsVolume Lava Tag=Lava bPainCausing=True "
                               "DamagePerSec=10\nVictim V Location=(X=900)");
    command(s, "set V.Location.X 0");
    run(s, 2.5f);
    command(s, "trigger Lava");
    run(s, 2);
    assert_near(number(s, "V.Mass"), 31, 0);
    close_scene(s);
}

int run_volume_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gravity_comes_from_the_highest_volume_or_the_level),
        cmocka_unit_test(the_default_volume_has_a_say_only_in_what_is_set),
        cmocka_unit_test(a_boost_is_for_each_body_alone_and_keeps_the_maps_gravity),
        cmocka_unit_test(a_relative_boost_follows_the_travel),
        cmocka_unit_test(a_blocking_volume_stops_bodies_unless_it_lists_only_pawns),
        cmocka_unit_test(it_tells_of_players_and_may_destroy_the_rest),
        cmocka_unit_test(pain_comes_on_entry_and_every_second_until_it_is_switched_off),
    };
    return cmocka_run_group_tests_name("volumes", tests, NULL, NULL);
}
