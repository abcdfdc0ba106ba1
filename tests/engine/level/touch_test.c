#include "fixture.h"

#define SENSOR "bCollideActors=True\nCollisionRadius=40\nCollisionHeight=40\n"
#define BULLET                                                                                     \
    "bCollideActors=True\nCollisionRadius=10\nCollisionHeight=10\nPhysics=PHYS_Projectile\n"

TEST(touch_begins_and_ends_where_the_cylinders_meet) {
    fixture *test =
        open_map(ACTOR("Actor Name=Gate", SENSOR),
                 ACTOR("Actor Name=Shot", BULLET "Location=(X=-105)\nVelocity=(X=600)"));
    run_ticks(test, 10);
    assert_ptr_equal(ke_touching(actor_called(test, "Gate"), 0), actor_called(test, "Shot"));
    assert_null(ke_touching(actor_called(test, "Gate"), 1));
    run_ticks(test, 20);
    assert_string_equal(test->events.chars,
                        "6:Gate.Touch(Shot) 6:Shot.Touch(Gate) "
                        "16:Gate.UnTouch(Shot) 16:Shot.UnTouch(Gate) ");
    close_map(test);
}

TEST(a_fast_actor_is_not_missed_and_a_teleport_touches_nothing_between) {
    fixture *test = open_map(
        ACTOR("Probe Name=Gate", SENSOR), ACTOR("Probe Name=Aside", SENSOR "Location=(X=300,Y=60)"),
        ACTOR("Actor Name=Shot", BULLET "Location=(X=-9000)\nVelocity=(X=300000)"));
    clear_trace(test);
    run_ticks(test, 3);
    assert_string_equal(trace(test), "Gate.touch Gate.untouch ");
    command(test, "set Shot.Velocity (X=0)");
    command(test, "set Shot.Location (X=-9000)");
    run_ticks(test, 3);
    assert_string_equal(trace(test), "Gate.touch Gate.untouch ");
    close_map(test);
}

// The body is far from every sensor until the tick in which the shot crosses its path.
TEST(a_sensor_that_arrives_at_speed_meets_a_body_where_it_was_in_mid_tick) {
    for (int miss = 0; miss < 2; miss++) {
        fixture *test = open_map(GRAVITY(0),
                                 ACTOR("KActor Name=Box", BODY
                                       "KParams.KLinearDamping=0\nKParams.KStartLinVel=(X=2400)"),
                                 ACTOR("Probe Name=Shot", BULLET "Location=(Y=-9000)"));
        run_ticks(test, 10);
        // As it passes, the box is halfway from 400 to 440, and reaches 25 each way.
        command(test, miss ? "set Shot.Location (X=460)" : "set Shot.Location (X=390)");
        command(test, "set Shot.Velocity (Y=1080000)");
        clear_trace(test);
        run_ticks(test, 1);
        assert_string_equal(trace(test), miss ? "" : "Shot.touch Shot.untouch ");
        close_map(test);
    }
}

#define FACE(a, b, c, d)                                                                           \
    "Begin Polygon\nVertex " a "\nVertex " b "\nVertex " c "\nVertex " d "\nEnd Polygon\n"
#define THIN_SLAB                                                                                  \
    "Begin Brush Name=Slab\nBegin PolyList\n" FACE("2,-99,-99", "2,99,-99", "2,99,99", "2,-99,99") \
        FACE("-2,-99,99", "-2,99,99", "-2,99,-99", "-2,-99,-99")                                   \
            FACE("-2,99,-99", "-2,99,99", "2,99,99", "2,99,-99")                                   \
                FACE("2,-99,-99", "2,-99,99", "-2,-99,99", "-2,-99,-99")                           \
                    FACE("-2,-99,99", "2,-99,99", "2,99,99", "-2,99,99")                           \
                        FACE("-2,99,-99", "2,99,-99", "2,-99,-99",                                 \
                             "-2,-99,-99") "End PolyList\nEnd Brush"

TEST(a_volume_touches_by_location_and_misses_nothing_fast) {
    fixture *test =
        open_map(ACTOR("Volume Name=Sheet", "Location=(X=500)\n" THIN_SLAB),
                 ACTOR("Actor Name=Fast", BULLET "Location=(X=10,Y=50)\nVelocity=(X=12000)"),
                 ACTOR("Actor Name=Wide", BULLET "Location=(X=10,Y=105)\nVelocity=(X=12000)"),
                 ACTOR("Actor Name=Slow", BULLET "Location=(X=494.5,Z=50)\nVelocity=(X=60)"));
    run_ticks(test, 20);
    assert_string_equal(test->events.chars,
                        "3:Sheet.Touch(Fast) 3:Fast.Touch(Sheet) 3:Sheet.UnTouch(Fast) "
                        "3:Fast.UnTouch(Sheet) 4:Sheet.Touch(Slow) 4:Slow.Touch(Sheet) "
                        "8:Sheet.UnTouch(Slow) 8:Slow.UnTouch(Sheet) ");
    close_map(test);
}

TEST(a_body_touches_with_its_mesh_even_asleep_and_scenery_never_does) {
    fixture *test =
        open_map(FLOOR, ACTOR("Actor Name=Plate", SENSOR), ACTOR("Actor Name=Twin", SENSOR),
                 ACTOR("KActor Name=Plank",
                       "StaticMesh=Shapes.Box\nLocation=(X=300,Z=5)\n"
                       "DrawScale3D=(X=6,Y=0.1,Z=0.1)"),
                 ACTOR("KActor Name=Across",
                       "StaticMesh=Shapes.Box\nLocation=(X=-100,Z=5)\n"
                       "DrawScale3D=(X=6,Y=0.1,Z=0.1)\n"
                       "Rotation=(Yaw=16384)"));
    run_ticks(test, 5);
    assert_string_equal(test->events.chars,
                        "1:Plate.Touch(Plank) 1:Plank.Touch(Plate) "
                        "1:Twin.Touch(Plank) 1:Plank.Touch(Twin) ");
    close_map(test);
}

TEST(a_change_of_size_or_flags_takes_effect_by_the_next_tick) {
    fixture *test = open_map(ACTOR("Probe Name=Gate", SENSOR),
                             ACTOR("KActor Name=Box", "StaticMesh=Shapes.Box\nLocation=(X=900)"));
    static const char *const steps[][2] = {{"set Gate.CollisionRadius 860", "Gate.touch "},
                                           {"set Box.bCollideActors False", "Gate.untouch "},
                                           {"set Box.bCollideActors True", "Gate.touch "},
                                           {"set Box.DrawScale 0.5", "Gate.untouch "},
                                           {"set Gate.Location (X=100)", "Gate.touch "},
                                           {"destroy Box", "Gate.untouch "}};
    for (int i = 0; i < KE_COUNT(steps); i++) {
        run_ticks(test, 2);
        clear_trace(test);
        command(test, steps[i][0]);
        run_ticks(test, 1);
        assert_string_equal(trace(test), steps[i][1]);
    }
    close_map(test);
}

TEST(whatever_a_handler_destroys_untouch_follows_touch) {
    static const char *const maps[][2] = {
        {ACTOR("Probe Name=Coin", SENSOR "OnTouch=\"destroy Coin\""),
         ACTOR("Probe Name=Hero", BULLET)},
        {ACTOR("Probe Name=Hero", BULLET),
         ACTOR("Probe Name=Coin", SENSOR "OnTouch=\"destroy Coin\"")},
        {ACTOR("Probe Name=Hero", BULLET "OnTouch=\"destroy Coin\""),
         ACTOR("Probe Name=Coin", SENSOR)}};
    for (int i = 0; i < KE_COUNT(maps); i++) {
        fixture *test = open_map(maps[i][0], maps[i][1]);
        run_ticks(test, 2);
        assert_int_equal(count_of(trace(test), "Hero.touch"), 1);
        assert_holds(strstr(trace(test), "Hero.touch"), "Hero.untouch");
        assert_null(ke_touching(actor_called(test, "Hero"), 0));
        close_map(test);
    }
}

static bool cylinders_overlap(const ke_actor *a, const ke_actor *b, float slack) {
    kp_vec3 apart = kp_sub(a->location, b->location);
    return hypotf(apart.x, apart.y) < a->collision_radius + b->collision_radius + slack &&
           fabsf(apart.z) < a->collision_height + b->collision_height + slack;
}

static bool is_touching(const ke_actor *a, const ke_actor *b) {
    size_t i = 0;
    while (ke_touching(a, i) && ke_touching(a, i) != b) {
        i++;
    }
    return ke_touching(a, i) != NULL;
}

TEST(wandering_actors_touch_exactly_those_they_overlap) {
    enum {
        COUNT = 80
    };
    fixture *test = open_map("");
    ke_actor *actors[COUNT];
    uint32_t seed = 6;
    for (int i = 0; i < COUNT; i++) {
        actors[i] =
            ke_spawn_begin(test->level, ke_registry_find_class(test->registry, "Actor"), NULL);
        actors[i]->collide_actors = true;
        actors[i]->block_actors = i % 3;
        actors[i]->collision_radius = random_between(&seed, 1, i % 9 ? 40 : 300);
        actors[i]->location = kp_v3((float)(i % 9) * 200, (float)(i - i % 9) * 20, 0);
        require(ke_spawn_finish(actors[i]));
    }
    for (int tick = 0; tick < 300; tick++) {
        for (int i = tick % 2; i < COUNT; i += 2 + tick % 5) {
            kp_pose pose = ke_actor_pose(actors[i]);
            float step = tick % 50 ? 25 : 400;
            pose.position.x += random_between(&seed, -step, step);
            pose.position.y += random_between(&seed, -step, step);
            pose.position.z = random_between(&seed, -30, 30);
            ke_actor_move(actors[i], pose);
        }
        run_ticks(test, 1);
        for (int pair = 0; pair < COUNT * COUNT; pair++) {
            const ke_actor *a = actors[pair / COUNT], *b = actors[pair % COUNT];
            bool may = a != b && !(a->block_actors && b->block_actors);
            require(is_touching(a, b) ? may && cylinders_overlap(a, b, 0.05f)
                                      : !may || !cylinders_overlap(a, b, -0.05f));
        }
    }
    assert_above(count_of(test->events.chars, ".UnTouch"), 500);
    close_map(test);
}

TEST(a_heap_on_one_spot_is_named_and_costs_in_step_with_its_size) {
    ke_text heap = {0};
    for (int i = 0; i < 2000; i++) {
        ke_text_add(&heap, ACTOR("Actor", SENSOR "Physics=PHYS_Rotating"));
    }
    fixture *test = open_map(heap.chars);
    run_ticks(test, 2);
    assert_int_equal(count_of(test->messages.chars, "some touches are missed"), 1);
    int touches = 0;
    for (ke_actor *actor = ke_first_actor(test->level); actor; actor = ke_next_actor(actor)) {
        touches += actor->records.touching.count;
    }
    assert_above(touches / 2.0, 100000);
    assert_below(touches / 2.0, 100000 + 17 * 2001);
    ke_text_free(&heap);
    close_map(test);
}

int run_touch_tests(void) {
    const struct CMUnitTest touches[] = {
        cmocka_unit_test(touch_begins_and_ends_where_the_cylinders_meet),
        cmocka_unit_test(a_fast_actor_is_not_missed_and_a_teleport_touches_nothing_between),
        cmocka_unit_test(a_sensor_that_arrives_at_speed_meets_a_body_where_it_was_in_mid_tick),
        cmocka_unit_test(a_volume_touches_by_location_and_misses_nothing_fast),
        cmocka_unit_test(a_body_touches_with_its_mesh_even_asleep_and_scenery_never_does),
        cmocka_unit_test(a_change_of_size_or_flags_takes_effect_by_the_next_tick),
        cmocka_unit_test(whatever_a_handler_destroys_untouch_follows_touch),
        cmocka_unit_test(wandering_actors_touch_exactly_those_they_overlap),
        cmocka_unit_test(a_heap_on_one_spot_is_named_and_costs_in_step_with_its_size),
    };
    return cmocka_run_group_tests(touches, NULL, NULL);
}
