// What a script did with the Havok Xtra: callbacks, moves by hand, reports, switches and reset.
#include "havok.h"

// Its k_substep cancels its weight. Each of its two handlers also runs a command, if it has one.
typedef struct agent {
    ke_actor actor;
    int32_t substeps, reports;
    char *on_substep, *on_collision;
    bool removes;
    float speeds[4];
    ke_collision last;
} agent;

static void run_once(ke_actor *self, char **line) {
    if (*line) {
        char *taken = *line;
        *line = NULL;
        assert_true(ke_level_command(self->level, taken, KE_FROM_MAP));
        free(taken);
    }
}

static void substep(ke_actor *self, float seconds) {
    (void)seconds;
    ((agent *)self)->substeps++;
    ke_k_add_force(self, kp_v3(0, 0, 9.81f * ke_k_get_mass(self)), kp_v3(0, 0, 0));
    run_once(self, &((agent *)self)->on_substep);
}

static void collision(ke_actor *listener, const ke_collision *report) {
    agent *self = (agent *)listener;
    self->speeds[self->reports++ % 4] = report->speed;
    self->last = *report;
    if (self->removes) {
        ke_k_remove_interest(report->actor);
    }
    run_once(listener, &self->on_collision);
}

static const ke_property agent_properties[] = {
    {KE_PROPERTY("OnSubstep", KE_STRING, agent, on_substep), .help = "A command."},
    {KE_PROPERTY("OnCollision", KE_STRING, agent, on_collision), .help = "A command."},
    {0},
};
static const ke_handlers agent_handlers = {.k_substep = substep, .k_collision = collision};
static const ke_class_def agent_class = {
    .name = "Agent",
    .parent = "Actor",
    .size = sizeof(agent),
    .properties = agent_properties,
    .handlers = &agent_handlers,
};

static scene *open_agents(const char *settings, const char *actors) {
    scene *s = open_scene_with(&agent_class, settings, actors);
    require(s->level);
    return s;
}

static void close_quiet(scene *s) {
    assert_string_equal(ke_text_string(&s->messages), "");
    close_scene(s);
}

TEST(three_ways_to_be_weightless) {
    scene *s = open_agents(EARTH "KSubsteps=5 bKAllowSleep=False",
                           "Agent A" CUBE "Physics=PHYS_Karma\nKActor B" CUBE
                           "Location=(X=500)\n"
                           "KActor C" CUBE "KParams.KActorGravScale=0 Location=(X=900)");
    for (int i = 0; i < 60; i++) {
        ke_k_add_force(actor(s, "B"), kp_v3(0, 0, 6 * 9.81f), kp_v3(0, 0, 0));
        tick(s, 1);
    }
    assert_int_equal(((agent *)actor(s, "A"))->substeps, 300);
    assert_near(number(s, "A.Location.Z"), 0, 1e-3);
    assert_near(number(s, "B.Location.Z"), 0, 1e-3);
    assert_near(number(s, "C.Location.Z"), 0, 1e-3);
    close_quiet(s);
}

TEST(a_substep_handler_may_change_anything) {
    scene *s =
        open_agents(NO_GRAVITY, "Agent A\nKActor B" CUBE "\nKActor C" CUBE "Location=(X=300)");
    const char *const lines[] = {"spawn KBSJoint J KConstraintActor1=B",
                                 "set C.KParams.KMass 9",
                                 "set C.Location (X=400)",
                                 "collide B C False",
                                 "sleep C",
                                 "spawn KRope R Location=(Y=900)",
                                 "destroy B",
                                 "destroy A"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        assert_true(ke_actor_set(actor(s, "A"), "OnSubstep", lines[i]));
        tick(s, 1);
    }
    tick(s, 1);
    assert_int_equal(kp_get_step_stats(ke_level_world(s->level)).bodies, 1 + 16 + 1);
    assert_vector(ke_k_get_com_position(actor(s, "C")), 400, 0, 0, 1e-3);
    assert_false(ke_k_is_awake(actor(s, "C")));
    close_quiet(s);
}

#define WALL                                                                                       \
    "StaticMeshActor Wall StaticMesh=Shapes.Box Location=(X=155) DrawScale3D=(X=0.1,Y=9,Z=9)\n"

static float move_ball(scene *s, float x, ke_move_rule rule) {
    command(s, "set A.Location (X=0)");
    return ke_k_move_to(actor(s, "A"), kp_pose_at(kp_v3(x, 0, 25)), rule);
}

TEST(a_move_by_hand_stops_where_its_rule_says) {
    scene *s = open_scene(EARTH, FLOOR WALL "KActor A" BALL "Location=(Z=25)");
    ke_k_set_com_offset(actor(s, "A"), kp_v3(0, 0, -0.4f));
    run(s, 1);
    assert_near(move_ball(s, 150, KE_MOVE_IF_FREE), 0, 0);
    assert_metres(s, "A.Location.X", 0, 0);
    assert_near(move_ball(s, 250, KE_MOVE_IF_FREE), 1, 0);
    assert_vector(actor(s, "A")->location, 250, 0, 25, 0);
    assert_near(move_ball(s, 250, KE_MOVE_NEAR), 1, 0);
    assert_near(move_ball(s, 150, KE_MOVE_NEAR), 0.833, 0.002);
    assert_metres(s, "A.Location.X", 2.5, 0.005);
    assert_near(move_ball(s, 250, KE_MOVE_UNTIL_TOUCH), 0.5, 0.002);
    assert_true(ke_k_is_awake(actor(s, "A")));

    command(s, "collide A Wall False");
    command(s, "move A touch (X=150)");
    assert_metres(s, "A.Location.X", 3, 0);
    assert_near(ke_k_move_to(actor(s, "Wall"), kp_pose_at(kp_v3(900, 0, 450)), KE_MOVE_IF_FREE), 1,
                0);
    close_quiet(s);
}

TEST(a_shifted_centre_leaves_the_origin_alone) {
    scene *s = open_scene(NO_GRAVITY, "KActor A" CUBE "KParams.KMass=2 DrawScale=0.5");
    ke_actor *a = actor(s, "A");
    ke_k_set_com_offset(a, kp_add(ke_k_get_com_offset(a), kp_v3(0.2f / a->draw_scale, 0, 0)));
    assert_vector(ke_k_get_com_position(a), 10, 0, 0, 1e-4);
    assert_near(ke_k_move_to(a, ke_actor_pose(a), KE_MOVE_NEAR), 1, 0);
    for (int i = 1; i <= 72; i++) {
        command(s, "rotate A (Z=5deg)");
        kp_vec3 x = kp_rotate(a->orientation, kp_v3(1, 0, 0));
        assert_vector(x, cosf((float)i * KP_PI / 36), sinf((float)i * KP_PI / 36), 0, 1e-4);
        assert_vector(a->location, 0, 0, 0, 0);
    }
    ke_k_rotate_by(a, kp_v3(0, 1000 * 65536.0f, 0));
    ke_k_add_impulse(a, kp_v3(0, 150, 0), kp_v3(25, 0, 0));
    assert_near(a->k_angular_velocity.z / RU_PER_RAD, 2.7, 1e-3);
    close_quiet(s);
}

TEST(the_corrector_closes_in_and_arrives) {
    scene *s = open_scene(EARTH FINE, "KActor A" CUBE);
    ke_k_steer_to(actor(s, "A"),
                  &(ke_rigid_body_state){.position = {50, 0, 0}, .rotation = kp_quat_identity()});
    run(s, 0.4f);
    assert_metres(s, "A.Location.X", 1 - exp(-2), 0.002);
    assert_continues(s, 30);
    assert_true(value_is(s, "A.KParams.KCorrector.bEnabled", "True"));
    tick(s, 2);
    assert_true(value_is(s, "A.KParams.KCorrector.bEnabled", "False"));

    command(s, "set A.KParams.KCorrector (bEnabled=True,bHold=True,Rotation=(Yaw=30000))");
    run(s, 4);
    assert_vector(actor(s, "A")->location, 50, 0, 0, 0.01);
    assert_near(number(s, "A.Rotation.Yaw"), 30000, 2);
    close_quiet(s);
}

TEST(the_corrector_collides_and_then_jumps) {
    scene *s = open_scene(NO_GRAVITY,
                          WALL "KActor A" BALL
                               "KParams.KCorrector=(bEnabled=True,Location=(X=250),MaxTries=60)");
    tick(s, 59);
    assert_metres(s, "A.Location.X", 2.5, 0.005);
    tick(s, 3);
    assert_metres(s, "A.Location.X", 5, 0.001);
    command(s, "set A.KParams.KCorrector (bEnabled=True,Location=(X=-900),MaxDistance=500)");
    tick(s, 1);
    assert_metres(s, "A.Location.X", -18, 0.001);
    close_quiet(s);
}

#define DROPPED FLOOR "Agent Ear\nKActor A" BALL BOUNCY "Location=(Z=125)\n"

TEST(only_registered_collisions_above_the_threshold_are_reported) {
    scene *s = open_agents(EARTH FINE, DROPPED "KActor B" BALL BOUNCY "Location=(X=300,Z=125)");
    const agent *ear = (agent *)actor(s, "Ear");
    require(ke_k_register_interest(actor(s, "A"), NULL, 100, 0, actor(s, "Ear")));
    require(ke_k_register_interest(actor(s, "A"), actor(s, "Floor"), 100, 0, NULL));
    require(ke_k_register_interest(actor(s, "B"), actor(s, "A"), 0, 0, actor(s, "Ear")));
    int listed = 0;
    for (int i = 0, count; i < 180; i++) {
        tick(s, 1);
        const ke_collision *list = ke_k_get_collisions(s->level, &count);
        assert_true(count == 0 ||
                    (list->actor == actor(s, "A") && list->other == actor(s, "Floor")));
        listed += count;
    }
    assert_int_equal(listed, 2);
    assert_int_equal(ear->reports, 2);
    assert_near(ear->speeds[0] / 50, 6.26, 0.05);
    assert_near(ear->speeds[1] / 50, 3.13, 0.05);
    assert_vector(ear->last.normal, 0, 0, 1, 1e-4);
    assert_vector(ear->last.position, 0, 0, 0, 0.5);
    close_quiet(s);
}

TEST(bodies_that_start_inside_each_other_are_reported) {
    scene *s = open_scene(NO_GRAVITY, "KActor A" BALL "\nKActor B" BALL
                                      "Location=(X=40)\n"
                                      "KActor C" CUBE ASLEEP
                                      "Tag=Bell Location=(Y=500)\n"
                                      "KCollisionInterest I KActor1=A Event=Bell\n"
                                      "KCollisionInterest J KActor1=C KFrequency=2");
    assert_false(ke_k_is_awake(actor(s, "C")));
    assert_continues(s, 5);
    assert_near(number(s, "I.KReports"), 1, 0);
    assert_near(number(s, "I.KNormal.X"), -1, 1e-4);
    assert_int_equal(event_count(s, "C.Trigger"), 1);
    close_quiet(s);
}

static int reports_in_a_second(scene *s) {
    agent *ear = (agent *)actor(s, "Ear");
    ear->reports = 0;
    tick(s, 60);
    return ear->reports;
}

TEST(interests_leave_oldest_first) {
    // It crosses a gap of 4 UU between two walls.
    scene *s =
        open_agents(NO_GRAVITY "KSimParams=(MaxTimeStep=0.002)", WALL
                    "StaticMeshActor Near StaticMesh=Shapes.Box Location=(X=46)\nAgent Ear\n"
                    "KActor A" BALL "KParams.KRestitution=1 Location=(X=123) Velocity=(X=200)");
    ke_k_register_interest(actor(s, "A"), NULL, 1, 100, actor(s, "Ear"));
    assert_between(reports_in_a_second(s), 45, 55);
    ke_k_register_interest(actor(s, "A"), NULL, 1, 10, actor(s, "Ear"));
    assert_true(ke_k_remove_interest(actor(s, "A")));
    assert_between(reports_in_a_second(s), 8, 10);
    assert_true(ke_k_remove_interest(actor(s, "A")));
    assert_int_equal(reports_in_a_second(s), 0);
    assert_false(ke_k_remove_interest(actor(s, "A")));
    close_quiet(s);
}

TEST(a_handler_may_remove_its_interest_or_either_body) {
    const char *const lines[] = {"say nothing", "destroy A", "destroy Floor"};
    for (int i = 0; i < 3; i++) {
        scene *s = open_agents(EARTH, DROPPED);
        agent *ear = (agent *)actor(s, "Ear");
        ear->removes = i == 0;
        assert_true(ke_actor_set(&ear->actor, "OnCollision", lines[i]));
        ke_k_register_interest(actor(s, "A"), actor(s, "Floor"), 0, 0, &ear->actor);
        run(s, 2);
        assert_int_equal(ear->reports, 1);
        for (const ke_actor *a = ke_first_actor(s->level); a; a = ke_next_actor(a)) {
            assert_false(ke_actor_is(a, "KCollisionInterest"));
        }
        close_quiet(s);
    }
}

static bool lands(const char *const *lines) {
    scene *s = open_scene(EARTH, FLOOR "KActor A" BALL "Location=(Z=50)\nKActor B" BALL
                                       "Location=(X=300,Z=50)\n"
                                       "KCollisionInterest I KActor1=A");
    for (; *lines; lines++) {
        command(s, *lines);
    }
    run(s, 1.5f);
    bool landed = number(s, "A.Location.Z") > 0;
    assert_metres(s, "B.Location.Z", 0.5, 0.005);
    assert_int_equal(number(s, "I.KReports") > 0, landed);
    close_quiet(s);
    return landed;
}

TEST(the_two_collision_switches_are_independent) {
    const char *pair_off = "collide A Floor False", *pair_on = "collide Floor A True";
    const char *body_off = "set A.bBlockKarma False", *body_on = "set A.bBlockKarma True";
    assert_false(lands((const char *[]){pair_off, NULL}));
    assert_false(lands((const char *[]){body_off, pair_on, NULL}));
    assert_false(lands((const char *[]){pair_off, body_off, body_on, NULL}));
    assert_true(lands((const char *[]){pair_off, body_off, body_on, pair_on, NULL}));
    assert_false(lands((const char *[]){"set A.KParams.KPassesThrough(0) Floor", NULL}));
    assert_true(lands((const char *[]){pair_off, "set A.KParams.KPassesThrough(0) None", NULL}));
}

TEST(lists_close_up_and_a_body_takes_its_springs_along) {
    scene *s = open_scene(NO_GRAVITY, "KActor A" CUBE "\nKActor B" CUBE
                                      "Location=(X=100)\n"
                                      "KSpring S KConstraintActor1=A KConstraintActor2=B\n"
                                      "KActor C" CUBE "Location=(X=200)");
    const ke_class *springs = ke_registry_find_class(s->registry, "KSpring");
    assert_int_equal(ke_k_count(s->level, NULL), 3);
    assert_ptr_equal(ke_k_find(s->level, NULL, 1), actor(s, "B"));
    assert_ptr_equal(ke_k_find(s->level, springs, 0), actor(s, "S"));
    assert_int_equal(ke_actor_mesh(actor(s, "B")).mesh->surface.triangle_count, 12);
    command(s, "destroy B");
    tick(s, 1);
    assert_ptr_equal(ke_k_find(s->level, NULL, 1), actor(s, "C"));
    assert_null(ke_k_find(s->level, NULL, 2));
    assert_int_equal(ke_k_count(s->level, springs), 0);
    assert_int_equal(kp_get_step_stats(ke_level_world(s->level)).bodies, 2);
    assert_null(ke_find_actor(s->level, "B"));
    assert_false(ke_level_command(s->level, "wake B", KE_FROM_USER));
    kp_body_def def = kp_default_body_def();
    assert_int_equal(kp_create_body(NULL, &def, &(kp_body_id){0}), KP_ERROR_VALUE);
    close_scene(s);
}

TEST(a_restarted_level_runs_again_bit_for_bit) {
    scene *s = open_scene(EARTH, FLOOR "KActor A" CUBE BOUNCY
                                       "Location=(Z=90) Rotation=(Roll=5000) Velocity=(X=20)\n"
                                       "KActor B" BALL ASLEEP "Location=(X=500,Z=200)");
    tick(s, 100);
    uint64_t hash = ke_level_hash(s->level);
    command(s, "wake B");
    tick(s, 5);
    ke_k_add_force(actor(s, "B"), kp_v3(0, 900, 0), kp_v3(0, 0, 0));
    command(s, "reset");
    assert_vector(actor(s, "A")->location, 0, 0, 90, 0);
    assert_vector(actor(s, "A")->velocity, 20, 0, 0, 1e-4);
    tick(s, 5);
    assert_vector(actor(s, "B")->location, 500, 0, 200, 0);

    command(s, "spawn KActor Extra");
    s->level = ke_level_restart(s->level);
    require(s->level);
    tick(s, 100);
    assert_int_equal(ke_level_hash(s->level), hash);
    close_quiet(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_ways_to_be_weightless),
        cmocka_unit_test(a_substep_handler_may_change_anything),
        cmocka_unit_test(a_move_by_hand_stops_where_its_rule_says),
        cmocka_unit_test(a_shifted_centre_leaves_the_origin_alone),
        cmocka_unit_test(the_corrector_closes_in_and_arrives),
        cmocka_unit_test(the_corrector_collides_and_then_jumps),
        cmocka_unit_test(only_registered_collisions_above_the_threshold_are_reported),
        cmocka_unit_test(bodies_that_start_inside_each_other_are_reported),
        cmocka_unit_test(interests_leave_oldest_first),
        cmocka_unit_test(a_handler_may_remove_its_interest_or_either_body),
        cmocka_unit_test(the_two_collision_switches_are_independent),
        cmocka_unit_test(lists_close_up_and_a_body_takes_its_springs_along),
        cmocka_unit_test(a_restarted_level_runs_again_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
