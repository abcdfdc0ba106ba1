#include "pilot.h"

#include <stdio.h>

#define TICK (1.0 / KE_TICKS_PER_SECOND)
#define BOX "StaticMesh=StaticMesh'Shapes.Box' "

// A floor with its top at 0, and a player at rest on its middle, facing +X.
static pilot *on_a_floor(void) {
    pilot *p = pilot_open(
        "Begin Map\n"
        "Begin Actor Class=CourtBlock Name=Floor\n"
        "Location=(Z=-50)\nDrawScale3D=(X=100,Y=100,Z=1)\nEnd Actor\n"
        "Begin Actor Class=PlayerStart Name=Spare\n"
        "Location=(Y=900,Z=50)\nbPrimaryStart=False\nEnd Actor\n"
        "Begin Actor Class=PlayerStart Name=Start\nLocation=(Z=50)\nEnd Actor\n"
        "End Map\n");
    pilot_command(p, "spawn PlayerPawn Player");
    pilot_wait(p, 0.5);
    return p;
}

static float feet(const pilot *p) {
    return p->player->location.z - 44;
}

// A fixed block, 2,000 UU long and wide, from `x` onward.
static void add_block(pilot *p, float x, float height) {
    char line[200];
    snprintf(line, sizeof line,
             "spawn CourtBlock Block%.0f Location=(X=%g,Z=%g) DrawScale3D=(X=20,Y=20,Z=%g)", x,
             x + 1000, height / 2, height / 100);
    pilot_command(p, line);
}

TEST(it_stands_still_runs_at_440_and_stops) {
    pilot *p = on_a_floor();
    kp_vec3 start = p->player->location;
    assert_below(kp_distance(start, kp_v3(0, 0, 44)), 0.5);
    pilot_wait(p, 2);
    assert_near(kp_distance(start, p->player->location), 0, 0);
    p->input.right = 1;
    pilot_run(p, 0.5);
    start = p->player->location;
    pilot_run(p, 1);
    assert_near(kp_distance(start, p->player->location), 440, 0.5);
    assert_near(p->player->location.y, p->player->location.x, 0.1);
    p->input.right = 0;
    pilot_wait(p, 0.2);
    assert_near(kp_length(p->player->velocity), 0, 0);
    pilot_close(p);
}

TEST(it_jumps_60) {
    pilot *p = on_a_floor();
    float highest = 0;
    pilot_press(p, KE_BUTTON_JUMP);
    for (int i = 0; i < 60; i++) {
        pilot_wait(p, TICK);
        highest = kp_max(highest, feet(p));
    }
    assert_near(highest, 60, 0.5);
    assert_int_equal(p->player->physics, KE_PHYS_WALKING);
    pilot_close(p);
}

TEST(it_climbs_a_step_of_35_but_not_37_at_any_speed_or_angle) {
    for (int i = 0; i < 12; i++) {
        pilot *p = on_a_floor();
        bool low = i & 1;
        add_block(p, 60, low ? 35 : 37);
        p->input = (ke_input){.forward = i & 2 ? 1 : 0.2f, .yaw = i / 4 * 5000};
        pilot_wait(p, 2);
        assert_near(feet(p), low ? 35 : 0, 0.5);
        assert_true(low == (p->player->location.x > 60));
        pilot_close(p);
    }
}

TEST(it_takes_narrow_stairs_at_full_speed_and_keeps_to_them_coming_down) {
    pilot *p = on_a_floor();
    for (int i = 0; i < 10; i++) {
        add_block(p, 100 + 24 * (float)i, 24 + 24 * (float)i);
    }
    pilot_run(p, 1);
    assert_near(feet(p), 240, 0.5);
    assert_above(p->player->location.x, 390);
    p->input.yaw = 32768;
    for (int i = 0; i < 80; i++) {
        pilot_run(p, TICK);
        assert_int_equal(p->player->physics, KE_PHYS_WALKING);
    }
    assert_near(feet(p), 0, 0.5);
    pilot_close(p);
}

TEST(it_slides_along_a_wall_and_rests_in_a_corner) {
    pilot *p = on_a_floor();
    add_block(p, 30, 300);
    pilot_command(p, "spawn CourtBlock Side Location=(Y=800) DrawScale=4 Rotation=(Yaw=20deg)");
    p->input.yaw = 8192;
    pilot_run(p, 1);
    assert_near(p->player->location.x, 5, 0.5);
    assert_near(p->player->velocity.y, 440 / sqrt(2), 3);
    pilot_run(p, 2);
    kp_vec3 corner = p->player->location;
    pilot_run(p, 1);
    assert_below(kp_distance(corner, p->player->location), 0.1);
    pilot_close(p);
}

TEST(it_stands_on_a_ramp_of_40_degrees_and_cannot_climb_one_of_55) {
    pilot *p = on_a_floor();
    pilot_command(p,
                  "spawn CourtBlock Ramp Location=(X=200) DrawScale3D=(X=20,Y=20,Z=0.01) "
                  "Rotation=(Pitch=40deg)");
    pilot_run(p, 1.2);
    pilot_wait(p, 0.3);
    kp_vec3 stopped = p->player->location;
    assert_above(feet(p), 200);
    pilot_wait(p, 1);
    assert_below(kp_distance(stopped, p->player->location), 0.01);
    pilot_command(p, "set Ramp.Rotation (Pitch=55deg)");
    pilot_command(p, "set Player.Location (X=0,Y=0,Z=45)");
    p->input.buttons = KE_BUTTON_JUMP;
    for (int i = 0; i < 240; i++) {
        pilot_run(p, TICK);
        assert_below(feet(p), 61);
    }
    pilot_close(p);
}

TEST(it_slides_up_a_ramp_along_a_wall_that_leans_over_it) {
    pilot *p = on_a_floor();
    pilot_command(p, "spawn CourtBlock Ramp DrawScale3D=(X=30,Y=30,Z=0.01) Rotation=(Pitch=20deg)");
    pilot_command(p,
                  "spawn CourtBlock Wall Location=(Y=100) DrawScale3D=(X=30,Y=0.1,Z=30) "
                  "Rotation=(Roll=-30deg)");
    pilot_command(p, "set Player.Location (X=0,Y=0,Z=50)");
    p->input.yaw = 2000;
    pilot_run(p, 2);
    assert_above(p->player->location.x, 650);
    assert_below(p->player->location.y, -50);
    pilot_close(p);
}

TEST(it_can_jump_out_of_a_steep_groove) {
    pilot *p = on_a_floor();
    pilot_command(p,
                  "spawn CourtBlock Left Location=(X=600,Z=100) Rotation=(Pitch=60deg) "
                  "DrawScale3D=(X=3,Y=9,Z=0.01)");
    pilot_command(p,
                  "spawn CourtBlock Right Location=(X=600,Z=100) Rotation=(Pitch=-60deg) "
                  "DrawScale3D=(X=3,Y=9,Z=0.01)");
    pilot_command(p, "set Player.Location (X=620,Y=0,Z=300)");
    pilot_wait(p, 2);
    float wedged = feet(p);
    assert_near(wedged, 126, 1);
    p->input.buttons = KE_BUTTON_JUMP;
    pilot_wait(p, 0.35);
    assert_near(feet(p), wedged + 60, 1);
    pilot_close(p);
}

TEST(it_pushes_a_light_crate_and_not_a_heavy_one) {
    pilot *p = on_a_floor();
    pilot_command(p, "spawn CourtCrate Crate Location=(X=100,Z=25)");
    pilot_run(p, 1);
    assert_above(pilot_read(p, "Crate.Location.X"), 300);
    pilot_command(p, "destroy Crate");
    pilot_command(p, "spawn CourtCrate Safe Location=(X=700,Z=50) DrawScale=1");
    pilot_command(p, "set Safe.KParams.KMass 500");
    pilot_run(p, 2);
    assert_near(pilot_read(p, "Safe.Location.X"), 700, 1);
    assert_near(p->player->location.x, 625, 1.5);
    pilot_close(p);
}

TEST(a_heavy_ball_knocks_it_away_and_a_light_one_is_stopped) {
    for (int heavy = 0; heavy < 2; heavy++) {
        pilot *p = on_a_floor();
        pilot_command(p,
                      "spawn CourtCrate Ball Location=(X=-150,Z=50) "
                      "StaticMesh=StaticMesh'Shapes.Sphere'");
        pilot_command(p, heavy ? "set Ball.KParams.KMass 2000" : "set Ball.KParams.KMass 1");
        pilot_command(p, heavy ? "impulse Ball (X=1600000)" : "impulse Ball (X=800)");
        pilot_wait(p, 1);
        assert_between(p->player->location.x, heavy ? 300 : 0, heavy ? 900 : 20);
        assert_below(pilot_read(p, "Ball.Location.X"), p->player->location.x - 40);
        pilot_close(p);
    }
}

TEST(a_heavy_body_cannot_pass_through_it_or_press_it_through_a_wall) {
    pilot *p = on_a_floor();
    pilot_command(p, "spawn CourtBlock Wall Location=(X=40,Z=100) DrawScale3D=(X=0.02,Y=20,Z=4)");
    pilot_command(p,
                  "spawn CourtCrate Ram Location=(X=-300,Z=50) DrawScale=1 KParams.KMass=5000 "
                  "KParams.KStartLinVel=(X=1500)");
    pilot_wait(p, 1.5);
    assert_between(p->player->location.x, 0, 14);
    assert_below(pilot_read(p, "Ram.Location.X"), p->player->location.x - 70);
    pilot_close(p);
}

TEST(it_rides_a_mover_and_a_turntable) {
    pilot *p = on_a_floor();
    pilot_command(p, "spawn Mover Lift " BOX
                     "Location=(X=1000) BasePos=(X=1000) Tag=Up "
                     "InitialState=TriggerToggle KeyPos(1)=(Y=500,Z=400) MoveTime=1");
    pilot_command(p, "set Player.Location (X=1000,Y=0,Z=96)");
    pilot_wait(p, 0.3);
    for (int up = 1; up >= 0; up--) {
        pilot_command(p, "trigger Up");
        pilot_wait(p, 1.2);
        assert_below(
            kp_distance(p->player->location, kp_v3(1000, 500 * (float)up, 94 + 400 * (float)up)),
            1);
    }
    pilot_command(p, "spawn CourtCrate Table Location=(Z=100) DrawScale3D=(X=12,Y=12,Z=0.2)");
    pilot_command(p, "set Table.KParams.KMass 200");
    pilot_command(p,
                  "spawn KHinge Axle Location=(Z=100) Rotation=(Pitch=90deg) "
                  "KConstraintActor1=Table KHingeType=HT_Motor KMaxTorque=1000000");
    pilot_command(p, "set Player.Location (X=200,Y=0,Z=150)");
    pilot_wait(p, 0.3);
    pilot_command(p, "set Axle.KDesiredAngVel 90deg/s");
    pilot_wait(p, 1);
    assert_below(kp_distance(p->player->location, kp_v3(0, 200, 149)), 5);
    pilot_close(p);
}

TEST(its_weight_loads_a_joint_and_does_not_fire_a_light_body_away) {
    pilot *p = on_a_floor();
    pilot_command(p, "spawn CourtCrate Shelf Location=(Z=300) DrawScale3D=(X=4,Y=4,Z=0.2)");
    pilot_command(p,
                  "spawn KHinge Mount Location=(Z=300) Rotation=(Pitch=90deg) "
                  "KConstraintActor1=Shelf");
    pilot_command(p, "set Shelf.KParams.KMass 1");
    pilot_command(p, "set Player.Location (X=0,Y=0,Z=350)");
    pilot_wait(p, 0.5);
    assert_near(pilot_read(p, "Mount.KForce"), (80 + 1) * 19, 5);
    pilot_command(p, "destroy Mount");
    pilot_wait(p, 0.1);
    assert_between(pilot_read(p, "Shelf.Velocity.Z"), -120, -80); // a free fall's is -95

    pilot_command(p, "spawn CourtCrate Seesaw Location=(X=900,Z=300) DrawScale3D=(X=8,Y=2,Z=0.2)");
    pilot_command(p,
                  "spawn KHinge Pivot Location=(X=900,Z=300) Rotation=(Yaw=90deg) "
                  "KConstraintActor1=Seesaw");
    pilot_command(p, "set Player.Location (X=1050,Y=0,Z=350)");
    pilot_wait(p, 0.3);
    // The end goes down with the player, who cannot fall faster than freely: 43 UU by now.
    assert_between(fabs(pilot_degrees(p, "Pivot.KCurrentAngle")), 8, 18);
    pilot_close(p);
}

TEST(use_acts_once_a_press_and_only_within_reach) {
    pilot *p = on_a_floor();
    pilot_command(p, "spawn UseTrigger Switch Location=(X=400,Z=40) Event=Count");
    pilot_command(p, "spawn Counter Count Tag=Count NumToCount=2 Event=Lamp");
    pilot_command(p, "spawn Light Lamp Tag=Lamp");
    ke_actor *lamp = ke_find_actor(p->level, "Lamp");
    ke_glow glow;
    pilot_press(p, KE_BUTTON_USE);
    require(pilot_go(p, 380, 0));
    p->input.buttons = KE_BUTTON_USE;
    pilot_wait(p, 0.5);
    p->input.buttons = 0;
    pilot_wait(p, TICK);
    assert_true(ke_actor_glow(lamp, &glow));
    pilot_press(p, KE_BUTTON_USE);
    assert_false(ke_actor_glow(lamp, &glow));
    pilot_close(p);
}

TEST(a_shot_hits_only_the_first_thing_in_its_way) {
    pilot *p = on_a_floor();
    pilot_command(p, "spawn Trigger Target Location=(X=900,Z=82) TriggerType=TT_Shoot Event=Lamp");
    pilot_command(p, "spawn Light Lamp Tag=Lamp");
    pilot_command(p, "spawn CourtCrate Crate Location=(X=400,Z=82)");
    ke_glow glow;
    pilot_press(p, KE_BUTTON_FIRE);
    pilot_wait(p, TICK);
    assert_above(pilot_read(p, "Crate.Velocity.X"), 20);
    assert_true(ke_actor_glow(ke_find_actor(p->level, "Lamp"), &glow));
    pilot_wait(p, 0.5);
    pilot_press(p, KE_BUTTON_FIRE);
    assert_false(ke_actor_glow(ke_find_actor(p->level, "Lamp"), &glow));
    pilot_close(p);
}

TEST(commands_drive_it_and_a_saved_game_goes_on_bit_for_bit) {
    pilot *p = on_a_floor();
    ke_level_set_input(p->level, NULL);
    pilot_command(p, "spawn CourtCrate Crate Location=(X=100,Y=10,Z=25)");
    pilot_command(p, "set Player.InputForward 0.5");
    for (int i = 0; i < 30; i++) {
        ke_level_tick(p->level);
    }
    size_t size;
    char *saved = ke_level_save_text(p->level, &size);
    ke_level *copy = ke_level_open_text(p->registry, "saved", saved, size, NULL);
    require(copy);
    for (int i = 0; i < 90; i++) {
        ke_level_tick(p->level);
        ke_level_tick(copy);
    }
    assert_above(p->player->location.x, 200);
    assert_true(ke_level_hash(copy) == ke_level_hash(p->level));
    ke_level_close(copy);
    free(saved);
    pilot_close(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_stands_still_runs_at_440_and_stops),
        cmocka_unit_test(it_jumps_60),
        cmocka_unit_test(it_climbs_a_step_of_35_but_not_37_at_any_speed_or_angle),
        cmocka_unit_test(it_takes_narrow_stairs_at_full_speed_and_keeps_to_them_coming_down),
        cmocka_unit_test(it_slides_along_a_wall_and_rests_in_a_corner),
        cmocka_unit_test(it_stands_on_a_ramp_of_40_degrees_and_cannot_climb_one_of_55),
        cmocka_unit_test(it_slides_up_a_ramp_along_a_wall_that_leans_over_it),
        cmocka_unit_test(it_can_jump_out_of_a_steep_groove),
        cmocka_unit_test(it_pushes_a_light_crate_and_not_a_heavy_one),
        cmocka_unit_test(a_heavy_ball_knocks_it_away_and_a_light_one_is_stopped),
        cmocka_unit_test(a_heavy_body_cannot_pass_through_it_or_press_it_through_a_wall),
        cmocka_unit_test(it_rides_a_mover_and_a_turntable),
        cmocka_unit_test(its_weight_loads_a_joint_and_does_not_fire_a_light_body_away),
        cmocka_unit_test(use_acts_once_a_press_and_only_within_reach),
        cmocka_unit_test(a_shot_hits_only_the_first_thing_in_its_way),
        cmocka_unit_test(commands_drive_it_and_a_saved_game_goes_on_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
