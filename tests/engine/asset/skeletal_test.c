// .ka, .psk, .psa and glTF files, and the figures that are made from them.
#include "../karma/ragdoll_drop.h"
#include "../object/fixture.h"
#include "asset/mesh_builder.h"
#include "asset/skeletal/actorx.h"
#include "asset/skeletal/anatomy.h"

#define CORPUS KARMIC_SOURCE_DIR "/tests/fuzz/corpus/"

static const char floor_map[] =
    "Begin Map\nBegin Actor Class=StaticMeshActor Name=Floor\nStaticMesh=Shapes.Box\n"
    "Location=(Z=-50)\nDrawScale3D=(X=80,Y=80,Z=1)\nEnd Actor\nEnd Map\n";

static ke_actor *spawn(fixture *f, const char *line) {
    assert_true(ke_level_command(f->level, line, KE_FROM_USER));
    return (ke_actor *)actor_named(f, "Doll");
}

static void run_ticks(fixture *f, int count) {
    for (int i = 0; i < count; i++) {
        ke_level_tick(f->level);
    }
}

static ke_text read_bytes(const char *path) {
    ke_text bytes = {0};
    require(ke_read_file(path, &bytes, NULL));
    return bytes;
}

static ke_ka_file *parse_changed(fixture *f, const char *old, const char *replacement) {
    ke_text text = read_bytes(CORPUS "ka/flail.ka");
    const char *at = strstr(text.chars, old);
    require(at);
    char *changed =
        ke_format("%.*s%s%s", (int)(at - text.chars), text.chars, replacement, at + strlen(old));
    ke_ka_file *file = ke_ka_parse("flail.ka", ke_span_of(changed), &f->log);
    free(changed);
    ke_text_free(&text);
    return file;
}

static void write_ka(fixture *f, const ke_ka_file *file) {
    ke_text text = {0};
    ke_ka_write(file, &text);
    write_file(f, "KarmaData/any.ka", text.chars);
    ke_text_free(&text);
}

FIXTURE_TEST(an_asset_is_the_same_after_writing) {
    ke_ka_file *file = parse_changed(f, "Flail", "&lt;A &amp; &quot;B&quot;");
    require(file);
    write_ka(f, file);
    ke_ka_file *again = ke_ka_read(f->path, &f->log);
    require(again);
    const ke_ka_asset *a = file->assets.items, *b = again->assets.items;
    assert_string_equal(b->id, "<A & \"B\"");
    assert_int_equal(b->no_collisions.count, 1);
    for (int i = 0; i < a->joints.count; i++) {
        assert_memory_equal(&a->joints.items[i].limited, &b->joints.items[i].limited,
                            offsetof(ke_ka_joint, positions) - offsetof(ke_ka_joint, limited) +
                                6 * sizeof(kp_vec3));
    }
    for (int i = 0; i < a->models.count; i++) {
        assert_memory_equal(a->models.items[i].dynamics.items, b->models.items[i].dynamics.items,
                            sizeof(ke_ka_dynamics));
    }
    assert_silent(f);
    ke_ka_free(file);
    ke_ka_free(again);
}

FIXTURE_TEST(a_bad_asset_is_refused_with_its_cause) {
    static const char *const cases[][3] = {
        {"</KARMA>", "", "cut short"},
        {"<MASS>8", "<MASS>1e99", "MASS must be 1 finite number"},
        {"<MASS>8", "<MASS>-8", "negative MASS"},
        {"model=\"link\"", "model=\"lost\"", "names no MODEL"},
        {"part1=\"tip\" part2=\"ball\"", "part1=\"grip\" part2=\"ball\"", "closes a loop"},
        {"<KARMA", "<!DOCTYPE a><KARMA", "DOCTYPE"},
    };
    for (int i = 0; i < KE_COUNT(cases); i++) {
        assert_null(parse_changed(f, cases[i][0], cases[i][1]));
        assert_said(f, cases[i][2]);
    }
}

FIXTURE_TEST(freak_masses_just_work_and_a_saved_file_reloads) {
    ke_ka_file *file = parse_changed(f, "", "");
    require(file);
    write_ka(f, file);
    assert_true(ke_registry_add_folder(f->registry, f->folder) && open_map(f, floor_map));
    drop_result drop = drop_ragdoll(f->level, "Flail", 1);
    assert_below(drop.seconds, 8);
    assert_below(drop.widest_gap, 0.01);

    ke_actor *doll = spawn(f, "spawn KRagdoll Doll KParams.KSkeleton=Flail Location=(Z=900)");
    run_ticks(f, 10);
    kp_vec3 place = ke_bone_state(doll, 0).position;
    float mass = ke_k_get_skel_mass(doll);
    file->assets.items->models.items[0].dynamics.items->mass += 2;
    write_ka(f, file);
    ke_registry_poll(f->registry, ke_registry_log(f->registry));
    assert_int_equal(ke_level_reload_meshes(f->level), 1);
    assert_near(ke_k_get_skel_mass(doll), mass + 2, 1e-4);
    assert_below(kp_distance(ke_bone_state(doll, 0).position, place), 1e-3);
    write_file(f, "KarmaData/any.ka", "<KARMA>");
    ke_registry_poll(f->registry, ke_registry_log(f->registry));
    assert_int_equal(ke_level_reload_meshes(f->level), 0);
    assert_near(ke_k_get_skel_mass(doll), mass + 2, 1e-4);
    ke_ka_free(file);
}

// The seed is two pyramids along Y. Its second bone, at Y = 40, is turned a quarter about Z.
FIXTURE_TEST(a_psk_and_its_psa_pose_the_bones) {
    static const char *const names[] = {"Pkg/Meshes/Arm.psk", "Pkg/Meshes/Arm.psa"};
    for (int i = 0; i < 2; i++) {
        ke_text bytes = read_bytes(i ? CORPUS "actorx/arm.psa" : CORPUS "actorx/arm.psk");
        assert_true(ke_write_file(write_file(f, names[i], ""), bytes.chars, bytes.length, NULL));
        ke_span cut = {bytes.chars, bytes.length - 1};
        assert_false(i ? ke_parse_psa("cut", cut, NULL, NULL)
                       : ke_parse_psk("cut", cut, NULL, NULL, NULL) != NULL);
        ke_text_free(&bytes);
    }
    assert_true(ke_registry_add_folder(f->registry, f->folder) && open_map(f, floor_map));
    ke_actor *doll = spawn(f, "spawn Actor Doll Mesh=Pkg.Arm AnimSequence=Bend bAnimLoop=False");
    assert_below(kp_distance(ke_bone_state(doll, 2).position, kp_v3(0, -80, 0)), 1e-3);
    run_ticks(f, 60);
    assert_below(kp_distance(ke_bone_state(doll, 2).position, kp_v3(40, -40, 0)), 1e-3);

    assert_true(ke_actor_set(doll, "Physics", "PHYS_KarmaRagDoll"));
    assert_false(KP_IS_NULL(ke_ragdoll_joint(doll, 1)));
    assert_below(kp_distance(ke_bone_state(doll, 2).position, kp_v3(40, -40, 0)), 1e-3);
    assert_silent(f);
}

#ifdef KARMIC_HAS_IMPORTER
static void open_with_figures(fixture *f) {
    assert_true(ke_registry_add_folder(f->registry, KARMIC_SOURCE_DIR "/content/Figures"));
    assert_true(open_map(f, floor_map));
}

FIXTURE_TEST(going_limp_keeps_the_pose_and_every_bones_speed) {
    open_with_figures(f);
    ke_actor *doll = spawn(f, "spawn Figure Doll Physics=PHYS_None AnimSequence=Walk");
    for (int round = 0; round < 2; round++) {
        ke_actor_set(doll, "Location", "(X=0,Y=0,Z=10)");
        ke_actor_set(doll, "Physics", "PHYS_Flying");
        ke_actor_set(doll, "Velocity", "(X=250,Y=0,Z=0)");
        run_ticks(f, 21);
        ke_rigid_body_state before[16];
        require(ke_bone_count(doll) == KE_COUNT(before));
        for (int i = 0; i < KE_COUNT(before); i++) {
            before[i] = ke_bone_state(doll, i);
        }
        ke_actor_set(doll, "Physics", "PHYS_KarmaRagDoll");
        for (int i = 0; i < KE_COUNT(before); i++) {
            ke_rigid_body_state after = ke_bone_state(doll, i);
            assert_below(kp_distance(after.position, before[i].position), 1e-3);
            assert_below(kp_distance(after.linear_velocity, before[i].linear_velocity), 1);
        }
        assert_above(
            kp_distance(ke_bone_state(doll, ke_bone_index(doll, "LeftFoot")).linear_velocity,
                        doll->velocity),
            20);
        // The swinging limbs carry a little of their own.
        assert_near(ke_k_get_skel_mass(doll) * doll->velocity.x / KE_UU_PER_METRE, 350, 7);
        run_ticks(f, 30);
    }
    assert_silent(f);
}

FIXTURE_TEST(a_powered_ragdoll_follows_its_animation) {
    open_with_figures(f);
    ke_actor *doll = spawn(f,
                           "spawn Figure Doll AnimSequence=Walk Location=(Z=50) "
                           "KParams.KBoneDrives(0)=(Bone=Pelvis,bAnimated=True) "
                           "KParams.KBoneDrives(1)=(Bone=LeftThigh,Strength=1)");
    spawn(
        f,
        "spawn Figure Model AnimSequence=Walk Location=(Z=50) Physics=PHYS_None bBlockKarma=False");
    const ke_actor *model = (ke_actor *)actor_named(f, "Model");
    int foot = ke_bone_index(doll, "LeftFoot");
    for (int tick = 0; tick < 90; tick++) {
        run_ticks(f, 1);
        assert_below(
            kp_distance(ke_bone_state(doll, foot).position, ke_bone_state(model, foot).position),
            2);
    }
}

FIXTURE_TEST(a_fitted_humanoid_has_knees_that_bend_backward) {
    open_with_figures(f);
    ke_ka_file *file = ke_fit_ragdoll("Fitted", ke_find_mesh(f->level, "Figures.Mannequin"));
    const ke_ka_asset *asset = file->assets.items;
    int hinges = 0;
    for (int i = 0; i < asset->joints.count; i++) {
        const ke_ka_joint *joint = &asset->joints.items[i];
        if (strcmp(joint->type, "hinge") == 0) {
            hinges++;
            float forward = kp_cross(joint->primary_axes[0], kp_v3(0, 0, -1)).x;
            assert_near(forward, strstr(joint->id, "Calf") ? -1 : 1, 0.01);
            assert_between(joint->high, 2.2, 2.5);
        }
    }
    assert_int_equal(hinges, 4);
    ke_ka_free(file);
    ke_actor *doll = spawn(f, "spawn Figure Doll KParams.KSkeleton=\"\" Velocity=(X=90)");
    assert_between(ke_k_get_skel_mass(doll), 50, 120);
    run_ticks(f, 360);
    assert_false(doll->k_awake);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(an_asset_is_the_same_after_writing),
        WITH_FIXTURE(a_bad_asset_is_refused_with_its_cause),
        WITH_FIXTURE(freak_masses_just_work_and_a_saved_file_reloads),
        WITH_FIXTURE(a_psk_and_its_psa_pose_the_bones),
#ifdef KARMIC_HAS_IMPORTER
        WITH_FIXTURE(going_limp_keeps_the_pose_and_every_bones_speed),
        WITH_FIXTURE(a_powered_ragdoll_follows_its_animation),
        WITH_FIXTURE(a_fitted_humanoid_has_knees_that_bend_backward),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
