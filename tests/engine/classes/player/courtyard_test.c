// Courtyard, played with input alone.
#include "pilot.h"

#include <karmic/engine/karma.h>

static pilot *start_at(const char *spawn) {
    pilot *p = pilot_open(NULL);
    pilot_command(p, spawn);
    return p;
}

static int bricks_in_the_wall(const pilot *p) {
    int count = 0;
    for (const ke_actor *a = ke_first_actor(p->level); a; a = ke_next_actor(a)) {
        count += strcmp(ke_class_name(a->object.cls), "CourtBrick") == 0 &&
                 fabsf(a->location.x - 2680) < 5;
    }
    return count;
}

TEST(nothing_starts_by_itself) {
    pilot *p = start_at("spawn PlayerPawn Player");
    pilot_wait(p, 5);
    assert_near(pilot_degrees(p, "DoorHinge.KCurrentAngle"), 0, 0.1);
    assert_near(pilot_degrees(p, "FanHinge.KCurrentAngle"), 0, 0.1);
    assert_near(pilot_degrees(p, "BridgeHinge.KCurrentAngle"), 0, 0.1);
    assert_false(ke_k_is_awake(ke_find_actor(p->level, "WreckingBall")));
    assert_int_equal(bricks_in_the_wall(p), 33);
    assert_near(pilot_read(p, "FloatingCrate.Location.Z"), -30, 15);
    pilot_close(p);
}

TEST(the_door_is_open_while_the_player_is_on_the_plate) {
    pilot *p = start_at("spawn PlayerPawn Player");
    require(pilot_go(p, -150, 0));
    pilot_wait(p, 1.5);
    assert_near(pilot_degrees(p, "DoorHinge.KCurrentAngle"), -90, 1);
    assert_above(pilot_read(p, "Door.Location.X"), 70);
    require(pilot_go(p, -400, 0));
    pilot_wait(p, 1.5);
    assert_near(pilot_degrees(p, "DoorHinge.KCurrentAngle"), 0, 1);
    pilot_close(p);
}

TEST(the_switch_starts_and_stops_the_fan) {
    pilot *p = start_at("spawn PlayerPawn Player Location=(X=380,Y=-200,Z=45)");
    for (int running = 1; running >= 0; running--) {
        pilot_wait(p, 0.1);
        pilot_press(p, KE_BUTTON_USE);
        pilot_wait(p, 8);
        assert_near(pilot_degrees(p, "Fan.KAngularVelocity.X"), 400 * running, 2);
    }
    pilot_close(p);
}

TEST(a_player_who_misses_the_bridge_swims_and_climbs_out) {
    pilot *p = start_at("spawn PlayerPawn Player Location=(X=1100,Z=45)");
    require(pilot_go(p, 1550, -100));
    pilot_wait(p, 3);
    assert_between(p->player->location.z, -45, -25);
    require(pilot_go(p, 1200, -100));
    assert_above(p->player->location.z, 44);
    pilot_close(p);
}

TEST(the_bridge_and_the_ball_open_the_way_to_the_goal) {
    pilot *p = start_at("spawn PlayerPawn Player");
    require(pilot_go(p, 1000, 0) && pilot_go(p, 1130, 190));
    pilot_press(p, KE_BUTTON_USE);
    require(pilot_go(p, 1100, 0));
    pilot_wait(p, 4);
    assert_near(pilot_degrees(p, "BridgeHinge.KCurrentAngle"), -90, 1);
    require(pilot_go(p, 1500, 0));
    assert_ptr_equal(p->player->base, ke_find_actor(p->level, "Drawbridge"));
    require(pilot_go(p, 1850, 0) && pilot_go(p, 1900, 190));
    pilot_press(p, KE_BUTTON_USE);
    pilot_wait(p, 8);
    assert_below(bricks_in_the_wall(p), 16);
    require(pilot_go(p, 1900, 100));
    // The ball still swings, and the rubble lies anyhow, so one side may be better than the other.
    bool through = false;
    for (int tries = 0; tries < 4 && !through; tries++) {
        float side = tries & 1 ? -130 : 130;
        through = pilot_go(p, 2500, side) && pilot_go(p, 2800, side) && pilot_go(p, 3120, 0);
    }
    assert_true(through);
    pilot_close(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_starts_by_itself),
        cmocka_unit_test(the_door_is_open_while_the_player_is_on_the_plate),
        cmocka_unit_test(the_switch_starts_and_stops_the_fan),
        cmocka_unit_test(a_player_who_misses_the_bridge_swims_and_climbs_out),
        cmocka_unit_test(the_bridge_and_the_ball_open_the_way_to_the_goal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
