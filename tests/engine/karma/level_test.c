// What belongs to a whole level: its settings, KSimParams, and saved games.
#include "scene.h"

#include "karma/backend.h"
#include "level/services.h"

#include <karmic/engine/containers.h>
#include <karmic/physics.h>

#define FALLING "KActor A" CUBE

static double fall(const char *settings) {
    scene *s = open_scene(settings, FALLING);
    run(s, 1);
    double height = number(s, "A.Location.Z");
    close_scene(s);
    return height;
}

TEST(the_levels_settings_scale_or_stop_the_fall) {
    assert_near(fall("KarmaTimeScale=0.5"), -62.5, 0.5);
    assert_near(fall("KarmaTimeScale=4"), -4000, 35);
    assert_near(fall("KarmaGravScale=-1"), 250, 2);
    assert_near(fall("bFreezeKarma=True"), 0, 0);
    assert_near(fall("bKNoInit=True"), 0, 0);
    assert_near(fall("PhysicsDetailLevel=PDL_Medium"), 0, 0);
}

// A plain fall is exact at any step, so this one is damped.
static double damped_fall_error(const char *settings, const char *params) {
    char *actor = ke_format(FALLING "KParams.KLinearDamping=2 %s", params);
    scene *s = open_scene(settings, actor);
    run(s, 1);
    double error = fabs(number(s, "A.Location.Z") + 250 * (1 - (1 - exp(-2)) / 2));
    close_scene(s);
    free(actor);
    return error;
}

TEST(a_small_max_time_step_is_more_exact_and_no_slower) {
    assert_below(damped_fall_error("KSimParams=(MaxTimeStep=0.01)", ""),
                 damped_fall_error("", "") * 0.6);
    assert_near(fall("KSimParams=(MaxTimeStep=1e-9)"), -250, 0.5);
}

TEST(a_low_frame_rate_is_not_slow_motion) {
    scene *s = open_scene("", FALLING);
    for (int frame = 0; frame < 5; frame++) {
        ke_level_advance(s->level, 0.2001);
    }
    assert_near(number(s, "A.Location.Z"), fall(""), 0);
    close_scene(s);
}

TEST(double_tick_rate_halves_the_substep) {
    assert_below(damped_fall_error("", "KParams.bKDoubleTickRate=True"),
                 damped_fall_error("", "") * 0.6);
}

TEST(world_drag_is_a_force_and_not_a_rate) {
    scene *s = open_scene(NO_GRAVITY "KDrag=(Linear=3,Angular=0.5)",
                          FALLING "KParams.KStartLinVel=(X=200) KParams.KStartAngVel=(X=9000)");
    run(s, 2);
    assert_near(number(s, "A.Velocity.X"), 200 / M_E, 0.5);
    assert_near(number(s, "A.KAngularVelocity.X"), 9000 / M_E, 20);
    close_scene(s);
}

static bool sleeps_within(const char *settings, float seconds) {
    scene *s =
        open_scene(settings, FALLING "KParams.KActorGravScale=0 KParams.KStartLinVel=(X=0.5)");
    run(s, seconds);
    bool asleep = value_is(s, "A.bKAwake", "False");
    close_scene(s);
    return asleep;
}

TEST(sleep_follows_the_levels_settings) {
    assert_false(sleeps_within("", 0.4f));
    assert_true(sleeps_within("", 0.6f));
    assert_false(sleeps_within("KSleepTime=2", 1.9f));
    assert_false(sleeps_within("KSleepSpeed=0.4", 3));
    assert_false(sleeps_within("bKAllowSleep=False", 3));
}

TEST(the_originals_sim_params_are_the_solvers_defaults_and_die_with_the_level) {
    scene *s = open_scene("", "");
    kp_world_settings usual = kp_default_world_def().settings;
    kp_world_settings ours = kp_get_world_settings(ke_level_world(s->level));
    assert_true(ours.substeps == usual.substeps && ours.contact_hertz == usual.contact_hertz &&
                ours.contact_damping_ratio == usual.contact_damping_ratio &&
                ours.max_push_speed == usual.max_push_speed &&
                ours.rest_overlap == usual.rest_overlap &&
                ours.joint_compliance == usual.joint_compliance);
    ke_sim_params params = ke_k_get_sim_params(s->level);
    params.gamma_per_sec = 1;
    ke_k_set_sim_params(s->level, &params);
    assert_near(number(s, "Info.KSimParams.GammaPerSec"), 1, 0);

    const char map[] = "Begin Map\nEnd Map\n";
    ke_level *next = ke_level_open_text(s->registry, "next.t3d", map, sizeof map - 1, NULL);
    require(next);
    assert_near(ke_k_get_sim_params(next).gamma_per_sec, 6, 0);
    ke_level_close(next);
    close_scene(s);
}

static double height_after(const char *sim_params, const char *actors, float seconds) {
    char *settings = ke_format("bKAllowSleep=False KSimParams=(%s)", sim_params);
    scene *s = open_scene(settings, actors);
    run(s, seconds);
    double height = number(s, "A.Location.Z");
    close_scene(s);
    free(settings);
    return height;
}

// The first setting leaves the body lower than the usual one does, and the second higher.
static void check_order(const char *lower, const char *higher, const char *actors, float seconds) {
    double usual = height_after("MaxRagdollSpeed=0", actors, seconds);
    assert_true(height_after(lower, actors, seconds) < usual);
    assert_true(!higher || height_after(higher, actors, seconds) > usual);
}

TEST(each_sim_param_moves_the_solver_the_documented_way) {
    const char *sunk = FLOOR FALLING "Location=(Z=5)", *resting = FLOOR FALLING "Location=(Z=25)";
    check_order("GammaPerSec=2", "GammaPerSec=18", sunk, 0.05f);
    check_order("MaxPenetration=0.02", "MaxPenetration=1",
                FLOOR FALLING "DrawScale=2 Location=(Z=55)", 0.05f);
    check_order("ContactSoftness=0.5", "ContactSoftness=0.001", resting, 2);
    check_order("PenetrationScale=0.1", "PenetrationScale=4", resting, 2);
    check_order("Epsilon=0.1", "Epsilon=0", resting, 2);
    check_order("PenetrationOffset=0.05", NULL, resting, 2);
    check_order("Epsilon=0.01", NULL, FALLING "\nKWeld J KConstraintActor1=A", 2);
}

// Something of everything that has state: contacts, sleep, a mover, a volume, and joints.
#define BUSY                                                                                       \
    FLOOR                                                                                          \
    "Mover Lift StaticMesh=Shapes.Box bBlockKarma=True InitialState=TriggerToggle Tag=Go "         \
    "BasePos=(Y=-500,Z=50) KeyPos(1)=(Z=200) MoveTime=4\n"                                         \
    "KActor Rider" CUBE                                                                            \
    "Location=(Y=-500,Z=125) KParams.KFriction=1\n"                                                \
    "KActor Gone" CUBE                                                                             \
    "Location=(Y=300,Z=25) DrawScale=0.3\n"                                                        \
    "KActor Low" CUBE                                                                              \
    "Location=(Z=30) KParams.KFriction=0.5\n"                                                      \
    "KActor High" BALL                                                                             \
    "Location=(X=9,Z=400) KParams.KRestitution=0.8 "                                               \
    "KParams.KImpactThreshold=9 KParams.KImpactFrequency=1\n"                                      \
    "KActor Still" CUBE ASLEEP                                                                     \
    "Location=(Y=900,Z=300)\n"                                                                     \
    "WaterVolume Pool Location=(X=3000)\n"                                                         \
    "KActor Cork" CUBE                                                                             \
    "Location=(X=3000,Z=300) KParams.KBuoyancy=2 Rotation=(Roll=5000) "                            \
    "KParams.bKStayUpright=True\n"                                                                 \
    "KActor Fan" CUBE                                                                              \
    "Location=(X=-500,Z=300)\n"                                                                    \
    "KHinge Axle KConstraintActor1=Fan Location=(X=-500,Z=300) InitialState=ToggleMotor "          \
    "Tag=Go KMaxTorque=50 KDesiredAngVel=65536\n"                                                  \
    "KActor Bob" BALL                                                                              \
    "Location=(X=-900,Z=300)\n"                                                                    \
    "KSpring Cord KConstraintActor1=Bob Location=(X=-800,Z=400) KStiffness=300\n"                  \
    "KActor Loose" CUBE                                                                            \
    "Location=(Y=600,Z=300)\n"                                                                     \
    "KBSJoint Cut KConstraintActor1=Loose KConstraintActor2=Gone\n"                                \
    "KActor Ghost" CUBE "Location=(Y=1500,Z=3000)\n"

static scene *busy_scene(void) {
    scene *s = open_scene("", BUSY);
    ke_k_disable_collision(actor(s, "Ghost"), actor(s, "Floor"));
    command(s, "trigger Go");
    run(s, 0.5f);
    command(s, "destroy Gone");
    command(s, "spawn KActor Late" CUBE "DrawScale=0.7 Location=(X=20,Z=900)");
    run(s, 1.5f);
    ke_k_add_force(actor(s, "Low"), kp_v3(900, 0, 0), kp_v3(0, 0, 0));
    return s;
}

static void play_on(scene *s) {
    run(s, 1);
    command(s, "trigger Go");
    command(s, "destroy Low");
    command(s, "set Cord.KDamping 3");
    command(s, "spawn KActor Later" CUBE "DrawScale=0.7 Location=(Z=500)");
    run(s, 2);
}

TEST(a_saved_game_goes_on_bit_for_bit) {
    scene *s = busy_scene();
    size_t size;
    char *saved = ke_level_save_text(s->level, &size);
    scene *again = continue_scene(saved, size);
    assert_string_equal(ke_text_string(&again->messages), "");
    assert_true(ke_level_hash(again->level) == ke_level_hash(s->level));
    play_on(s);
    play_on(again);
    assert_true(ke_level_hash(again->level) == ke_level_hash(s->level));
    close_scene(again);
    close_scene(s);
    free(saved);
}

TEST(a_saved_game_goes_on_from_its_properties_when_the_snapshot_does_not_fit) {
    scene *s = busy_scene();
    size_t size;
    char *saved = ke_level_save_text(s->level, &size);
    const char *cache = strstr(saved, "Begin SolverCache");
    require(cache);
    scene *again = continue_scene(saved, (size_t)(cache - saved));
    assert_true(said(again, "not bit for bit"));
    assert_true(ke_level_hash(again->level) == ke_level_hash(s->level));
    run(s, 2);
    run(again, 2);
    static const char *const paths[] = {"Rider.Location.Z", "Still.Location.Z", "Cork.Location.Z",
                                        "Bob.Location.X",   "Loose.Location.Z", "Ghost.Location.Z"};
    for (int i = 0; i < KE_COUNT(paths); i++) {
        assert_near(number(again, paths[i]), number(s, paths[i]), 1);
    }
    assert_below(number(again, "Ghost.Location.Z"), -500);
    assert_near(number(again, "Axle.KCurrentAngle"), number(s, "Axle.KCurrentAngle"), 50);
    close_scene(again);
    close_scene(s);
    free(saved);
}

TEST(a_damaged_snapshot_is_refused_and_changes_nothing) {
    scene *s = busy_scene(), *twin = busy_scene();
    size_t size;
    char *bytes = ke_karma_save(ke_level_karma(s->level), &size);
    for (size_t cut = 0; cut < size; cut += 1 + cut / 4) {
        assert_false(ke_karma_restore(ke_level_karma(s->level), bytes, cut));
    }
    bytes[0] ^= 1;
    assert_false(ke_karma_restore(ke_level_karma(s->level), bytes, size));
    play_on(s);
    play_on(twin);
    assert_true(ke_level_hash(twin->level) == ke_level_hash(s->level));
    close_scene(twin);
    close_scene(s);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_levels_settings_scale_or_stop_the_fall),
        cmocka_unit_test(a_small_max_time_step_is_more_exact_and_no_slower),
        cmocka_unit_test(a_low_frame_rate_is_not_slow_motion),
        cmocka_unit_test(double_tick_rate_halves_the_substep),
        cmocka_unit_test(world_drag_is_a_force_and_not_a_rate),
        cmocka_unit_test(sleep_follows_the_levels_settings),
        cmocka_unit_test(the_originals_sim_params_are_the_solvers_defaults_and_die_with_the_level),
        cmocka_unit_test(each_sim_param_moves_the_solver_the_documented_way),
        cmocka_unit_test(a_saved_game_goes_on_bit_for_bit),
        cmocka_unit_test(a_saved_game_goes_on_from_its_properties_when_the_snapshot_does_not_fit),
        cmocka_unit_test(a_damaged_snapshot_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
