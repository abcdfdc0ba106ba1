// The Karma functions, handlers and traces, as a C programmer uses them.
#include "scene.h"

#include <karmic/engine/trace.h>

static ke_class_def subclass(const ke_handlers *handlers) {
    return (ke_class_def){.name = "Custom", .parent = "KActor", .handlers = handlers};
}

TEST(an_impulse_acts_at_its_point_or_at_the_centre) {
    scene *s = open_scene(NO_GRAVITY, "KActor A" CUBE ASLEEP "Location=(X=500)");
    ke_actor *a = actor(s, "A");
    assert_false(ke_k_is_awake(a));
    ke_k_add_impulse(a, kp_v3(0, 300, 0), kp_v3(0, 0, 0));
    assert_true(ke_k_is_awake(a));
    assert_near(a->velocity.y, 50, 1e-3);
    assert_near(a->k_angular_velocity.z, 0, 0);
    ke_k_add_impulse(a, kp_v3(0, 100, 0), kp_v3(525, 0, 0));
    assert_near(a->k_angular_velocity.z, RU_PER_RAD, 1);
    assert_near(ke_k_get_point_velocity(a, kp_v3(550, 0, 0)).y, 400.0 / 6 + 50, 0.01);
    close_scene(s);
}

TEST(a_force_lasts_one_whole_tick_however_it_is_cut) {
    scene *s = open_scene(NO_GRAVITY "KSimParams=(MaxTimeStep=0.004)", "KActor A" CUBE);
    ke_k_add_force(actor(s, "A"), kp_v3(360, 0, 0), kp_v3(0, 0, 0));
    run(s, 1);
    assert_near(number(s, "A.Velocity.X"), 50, 0.01);
    close_scene(s);
}

TEST(setters_take_effect_and_getters_agree) {
    scene *s = open_scene("", "KActor A" CUBE ASLEEP);
    ke_actor *a = actor(s, "A");
    ke_k_set_mass(a, 6);
    assert_false(ke_k_is_awake(a));
    ke_k_set_mass(a, 3);
    ke_k_set_actor_grav_scale(a, -1);
    ke_k_set_damping_props(a, 2, 3);
    ke_k_set_friction(a, 0.25f);
    ke_k_set_restitution(a, 0.75f);
    ke_k_set_impact_threshold(a, 80);
    ke_k_set_stay_upright(a, true, true);
    ke_k_set_stay_upright_params(a, 70, 7);
    float linear, angular;
    ke_k_get_damping_props(a, &linear, &angular);
    assert_true(linear == 2 && angular == 3 && ke_k_get_mass(a) == 3);
    assert_true(ke_k_get_friction(a) == 0.25f && ke_k_get_restitution(a) == 0.75f);
    assert_true(ke_k_get_impact_threshold(a) == 80 && ke_k_get_actor_grav_scale(a) == -1);
    assert_near(number(s, "A.KParams.StayUprightDamping"), 7, 0);
    run(s, 5);
    assert_near(a->velocity.z, 250, 3);
    close_scene(s);
}

TEST(bad_numbers_and_bodiless_actors_change_nothing) {
    scene *s = open_scene("", "KActor A" CUBE ASLEEP);
    ke_actor *a = actor(s, "A"), *info = actor(s, "Info");
    uint64_t before = ke_level_hash(s->level);
    kp_vec3 bad = kp_v3(NAN, 0, 0), fine = kp_v3(1, 0, 0);
    ke_k_set_mass(a, -1);
    ke_k_set_friction(a, INFINITY);
    ke_k_set_com_offset(a, bad);
    ke_k_add_impulse(a, bad, fine);
    ke_k_add_angular_impulse(a, bad);
    ke_k_add_force(a, fine, bad);
    ke_k_set_rigid_body_state(a, &(ke_rigid_body_state){.position = bad});
    ke_k_set_sim_params(s->level, &(ke_sim_params){.epsilon = -1});
    ke_k_wake(info);
    ke_k_add_impulse(info, fine, fine);
    ke_k_update_constraint_params(a);
    assert_false(ke_k_drive_to_rotation(a, kp_quat_identity()));
    assert_near(kp_length(ke_k_get_constraint_force(a)) + ke_k_get_mass(info), 0, 0);
    assert_false(ke_k_calc_contact_region(info).touching);
    assert_true(ke_level_hash(s->level) == before);
    close_scene(s);
}

TEST(setting_the_centre_keeps_the_inertia_and_the_other_params) {
    scene *s = open_scene(NO_GRAVITY, "KActor A" CUBE "KParams.KFriction=0.3");
    ke_actor *a = actor(s, "A");
    ke_k_set_com_offset(a, kp_v3(0, 1, 0));
    kp_vec3 first, second;
    ke_k_get_inertia_tensor(a, &first, &second);
    assert_near(first.x, 4.0 / 6, 1e-5); // a cube of 2 m, at a scale of 1
    assert_near(ke_k_get_com_offset(a).y, 1, 0);
    assert_near(ke_k_get_com_position(a).y, 25, 1e-3);
    assert_true(ke_k_get_friction(a) == 0.3f && ke_k_get_mass(a) == 6);
    ke_k_set_inertia_tensor(a, kp_v3(2, 0, 0), kp_v3(2, 0, 2));
    ke_k_add_angular_impulse(a, kp_v3(0, 3, 0));
    assert_near(a->k_angular_velocity.y, RU_PER_RAD, 1);
    close_scene(s);
}

TEST(one_pair_can_be_made_to_pass_through) {
    scene *s = open_scene("", FLOOR "KActor A" CUBE "Location=(Z=25)\nKActor B" CUBE
                                    "Location=(Z=75)\nKActor C" CUBE "Location=(X=200,Z=25)");
    run(s, 1);
    ke_k_disable_collision(actor(s, "A"), actor(s, "B"));
    ke_k_disable_collision(actor(s, "C"), actor(s, "Floor"));
    ke_k_enable_collision(actor(s, "Floor"), actor(s, "C"));
    run(s, 2);
    assert_near(number(s, "B.Location.Z"), 25, 0.25);
    assert_near(number(s, "C.Location.Z"), 25, 0.25);
    assert_near(ke_k_get_friction(actor(s, "Floor")), 1, 0);
    ke_k_enable_collision(actor(s, "A"), actor(s, "B"));
    run(s, 2);
    assert_above(kp_distance(actor(s, "A")->location, actor(s, "B")->location), 49.5);
    ke_k_set_block_karma(actor(s, "C"), false);
    run(s, 1);
    assert_below(number(s, "C.Location.Z"), -200);
    close_scene(s);
}

TEST(a_shot_pushes_by_its_damage_type_alone) {
    scene *s = open_scene(NO_GRAVITY, "KActor A" CUBE ASLEEP
                                      "KParams.KMass=1\n"
                                      "KActor B" CUBE ASLEEP "Location=(Y=200) bKTakeShot=False");
    ke_take_damage(actor(s, "A"), &(ke_damage){.amount = 9, .momentum = {0.0005f, 0, 0}});
    assert_false(ke_k_is_awake(actor(s, "A")));
    ke_damage shot = {.amount = 9, .momentum = {123, 0, 0}};
    ke_take_damage(actor(s, "A"), &shot);
    ke_take_damage(actor(s, "B"), &shot);
    assert_near(number(s, "A.Velocity.X"), 160, 0.01);
    assert_false(ke_k_is_awake(actor(s, "B")));
    close_scene(s);
}

static void destroy_both(ke_actor *self, const ke_impact *impact) {
    assert_near(impact->normal.x, self->location.x < 0 ? -1 : 1, 1e-3);
    assert_near(kp_dot(impact->velocity, impact->normal), -200, 1);
    assert_near(impact->position.x, 0, 2);
    ke_destroy(impact->other);
    ke_destroy(self);
    assert_true(ke_level_command(self->level, "spawn KActor Debris" CUBE, KE_FROM_MAP));
}

TEST(an_impact_handler_may_destroy_and_spawn) {
    ke_class_def def = subclass(&(ke_handlers){.k_impact = destroy_both});
    scene *s =
        open_scene_with(&def, NO_GRAVITY,
                        "Custom A" BALL
                        "Location=(X=-50) KParams.KStartLinVel=(X=100) KParams.KImpactThreshold=9\n"
                        "Custom B" BALL
                        "Location=(X=50) KParams.KStartLinVel=(X=-100) KParams.KImpactThreshold=9\n"
                        "KSpring Tie KConstraintActor1=A KConstraintActor2=B KStiffness=0 "
                        "bKDisableCollision=False");
    run(s, 1);
    assert_int_equal(event_count(s, ".KImpact"), 1);
    assert_int_equal(event_count(s, ".Destroyed"), 2);
    assert_true(ke_k_is_simulated(actor(s, "Debris")));
    close_scene(s);
}

static void hover_and_turn(ke_actor *self, kp_vec3 *force, kp_vec3 *torque) {
    force->z = self->mass < 0 ? NAN : 60;
    torque->x = 2;
}

TEST(apply_force_acts_on_awake_bodies) {
    ke_class_def def = subclass(&(ke_handlers){.k_apply_force = hover_and_turn});
    scene *s =
        open_scene_with(&def, "", "Custom A" CUBE "\nCustom B" CUBE ASLEEP "Location=(X=200)");
    run(s, 1);
    assert_near(number(s, "A.Location.Z"), 0, 0.01);
    assert_near(number(s, "A.KAngularVelocity.X"), 2 * RU_PER_RAD, 5);
    assert_false(ke_k_is_awake(actor(s, "B")));
    actor(s, "A")->mass = -1;
    run(s, 1);
    assert_int_equal(event_count(s, "A.SimError A.Destroyed"), 1);
    close_scene(s);
}

static bool return_to_top(ke_actor *self, ke_rigid_body_state *state) {
    (void)self;
    bool is_low = state->position.z < -100;
    *state = (ke_rigid_body_state){.position = {7, 0, 0}, .rotation = kp_quat_identity()};
    return is_low;
}

TEST(update_state_applies_only_when_it_returns_true) {
    ke_class_def def = subclass(&(ke_handlers){.k_update_state = return_to_top});
    scene *s = open_scene_with(&def, "", "Custom A" CUBE);
    assert_between(watch(s, "A.Location.Z", 3).low, -106, -100);
    assert_near(ke_k_get_rigid_body_state(actor(s, "A")).position.x, 7, 1e-4);
    close_scene(s);
}

static void note_bump(ke_actor *self, ke_actor *other) {
    self->instigator = other;
}

TEST(a_body_bumps_what_it_lands_on) {
    ke_class_def def = subclass(&(ke_handlers){.bump = note_bump});
    scene *s = open_scene_with(&def, "",
                               "Custom A" CUBE
                               "Physics=PHYS_None\n"
                               "KActor B" CUBE "Location=(Z=100)");
    run(s, 1);
    assert_ptr_equal(actor(s, "A")->instigator, actor(s, "B"));
    close_scene(s);
}

static void keep_furthest(void *user, kp_vec3 from, kp_vec3 to, uint32_t rgb) {
    (void)rgb;
    *(float *)user = fmaxf(*(float *)user, kp_distance(from, to));
}

TEST(a_state_is_drawn_with_its_velocity) {
    float longest = 0;
    ke_rigid_body_state moving = {.rotation = kp_quat_identity(), .linear_velocity = {900, 0, 0}};
    ke_k_draw_rigid_body_state(&moving, false,
                               &(kp_debug_draw){.line = keep_furthest, .user = &longest});
    assert_near(longest, 90, 1e-3);
}

TEST(traces_heed_the_collision_flags) {
    scene *s = open_scene("", "Brush Room CsgOper=CSG_Subtract\nKActor A" CUBE
                              "\n"
                              "KActor Glass" CUBE
                              "Location=(X=100) bBlockZeroExtentTraces=False\n"
                              "KActor Target" CUBE "Location=(X=-100) bBlockActors=False");
    ke_actor *a = actor(s, "A");
    ke_hit hit;
    assert_true(ke_trace_ray(s->level, a->location, kp_v3(1000, 0, 0), a, &hit));
    assert_null(hit.actor);
    assert_near(hit.distance, 500, 0.01);
    assert_true(ke_trace_ray(s->level, a->location, kp_v3(-1000, 0, 0), a, &hit));
    assert_ptr_equal(hit.actor, actor(s, "Target"));
    assert_false(ke_trace_ray(s->level, a->location, kp_v3(0, 400, 0), a, &hit));

    assert_true(ke_sweep_actor(a, ke_actor_pose(a), kp_v3(200, 0, 0), &hit));
    assert_ptr_equal(hit.actor, actor(s, "Glass"));
    assert_near(hit.fraction, 0.25, 0.002);
    assert_false(ke_sweep_actor(a, ke_actor_pose(a), kp_v3(-200, 0, 0), &hit));

    assert_int_equal(ke_overlap_actor(a, kp_pose_at(kp_v3(60, 0, 0)), 0, &hit, 1), 1);
    assert_near(hit.distance, -10, 0.1);
    close_scene(s);
}

TEST(the_quaternion_is_the_bodys_rotation) {
    scene *s = open_scene(NO_GRAVITY, "KActor A" CUBE "KParams.KStartAngVel=(Z=16384)");
    run(s, 1);
    kp_vec3 ahead = kp_rotate(ke_k_get_rb_quaternion(actor(s, "A")), kp_v3(1, 0, 0));
    assert_near(kp_distance(ahead, kp_v3(0, 1, 0)), 0, 1e-3);
    close_scene(s);
}

TEST(a_bad_value_changes_nothing_and_is_named) {
    scene *s = open_scene("", "KActor A" CUBE);
    ke_actor *a = actor(s, "A");
    uint64_t hash = ke_level_hash(s->level);
    ke_k_set_mass(a, -1);
    assert_true(said(s, "A: ke_k_set_mass changed nothing: KMass must be"));
    ke_k_set_friction(a, NAN);
    assert_true(said(s, "KFriction must be finite and at least 0"));
    ke_k_set_momentum(a, kp_v3(INFINITY, 0, 0), kp_v3(0, 0, 0));
    assert_true(said(s, "the momentum must be finite"));
    ke_sim_params params = ke_k_get_sim_params(s->level);
    params.epsilon = -1;
    ke_k_set_sim_params(s->level, &params);
    assert_true(said(s, "Epsilon must be finite and at least 0"));
    ke_k_set_sim_params(s->level, &(ke_sim_params){.gamma_per_sec = 1});
    assert_true(said(s, "MaxTimeStep must be finite and above 0"));
    assert_null(ke_k_register_interest(a, NULL, -1, 0, NULL));
    assert_true(said(s, "the threshold and the frequency must be"));
    assert_true(ke_level_hash(s->level) == hash);
    close_scene(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_impulse_acts_at_its_point_or_at_the_centre),
        cmocka_unit_test(a_force_lasts_one_whole_tick_however_it_is_cut),
        cmocka_unit_test(setters_take_effect_and_getters_agree),
        cmocka_unit_test(bad_numbers_and_bodiless_actors_change_nothing),
        cmocka_unit_test(setting_the_centre_keeps_the_inertia_and_the_other_params),
        cmocka_unit_test(one_pair_can_be_made_to_pass_through),
        cmocka_unit_test(a_shot_pushes_by_its_damage_type_alone),
        cmocka_unit_test(an_impact_handler_may_destroy_and_spawn),
        cmocka_unit_test(apply_force_acts_on_awake_bodies),
        cmocka_unit_test(update_state_applies_only_when_it_returns_true),
        cmocka_unit_test(a_body_bumps_what_it_lands_on),
        cmocka_unit_test(a_state_is_drawn_with_its_velocity),
        cmocka_unit_test(traces_heed_the_collision_flags),
        cmocka_unit_test(the_quaternion_is_the_bodys_rotation),
        cmocka_unit_test(a_bad_value_changes_nothing_and_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
