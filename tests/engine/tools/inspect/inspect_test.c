// info, get, check and the class reference.
#include "engine/object/fixture.h"

#include <karmic/engine/inspect.h>

// What the command printed joins what it logged.
static void take_output(fixture *f, FILE *out) {
    rewind(out);
    for (int c; (c = fgetc(out)) != EOF;) {
        ke_text_add_char(&f->said, (char)c);
    }
    fclose(out);
}

static bool run(fixture *f, bool (*command)(ke_registry *, const char *, FILE *),
                const char *argument) {
    FILE *out = tmpfile();
    require(out);
    ke_text_truncate(&f->said, 0);
    bool ok = command(f->registry, argument, out);
    take_output(f, out);
    return ok;
}

static bool check(ke_registry *registry, const char *path, FILE *out) {
    return ke_check_paths(registry, &path, 1, out, NULL);
}

static bool print_reference(ke_registry *registry, const char *unused, FILE *out) {
    (void)registry, (void)unused;
    ke_registry *built_in = ke_registry_new(NULL);
    ke_print_class_reference(built_in, out);
    ke_registry_free(built_in);
    return true;
}

FIXTURE_TEST(info_counts_every_block) {
    assert_true(run(f, ke_print_info,
                    write_file(f, "a.t3d",
                               "Begin Actor\nEnd Actor\nBegin Actor Class=Odd\nBegin Brush\n"
                               "Begin Polygon\nEnd Polygon\nEnd Brush\nEnd Actor\n")));
    assert_said(f, "actors: 2\nbrushes: 1\npolygons: 1\n");
    assert_true(run(f, ke_print_info, write_file(f, "a.ini", "[A]\n;B=1\nC=1\nC=2\n[D]\n")));
    assert_said(f, "sections: 2\nkeys: 2\n");
    assert_false(run(f, ke_print_info, path_to(f, "absent.t3d")));
}

FIXTURE_TEST(get_prints_one_value_alone_or_all_with_their_sources) {
    add_text(f, "Pkg/Box.uc",
             "class Box extends Gadget;\ndefaultproperties {\nSpeed=1.6\n"
             "Begin Object Class=Part Name=P\nGrip=2\nEnd Object\nPart=P\n}");
    add_text(f, "heavy.ini", "[Pkg.Box]\nPart.Weight=20\n");
    assert_true(run(f, ke_print_defaults, "pkg.box.speed"));
    assert_string_equal(ke_text_string(&f->said), "1.6\n");
    assert_true(run(f, ke_print_defaults, "Box"));
    static const char *const lines[][2] = {{"Speed=1.6", "Pkg/Box.uc:3"},
                                           {"Count=3", "built-in Gadget"},
                                           {"Part.Grip=2", "Pkg/Box.uc:5"},
                                           {"Part.Weight=20", "heavy.ini:2"}};
    for (int i = 0; i < KE_COUNT(lines); i++) {
        char *line = ke_format("\n%-47s // %s\n", lines[i][0], lines[i][1]);
        assert_said(f, line);
        free(line);
    }
    assert_false(run(f, ke_print_defaults, "Gadget.Part.Grip"));
    assert_said(f, "the Part of class Gadget is None");
    assert_false(run(f, ke_print_defaults, "Bx.Speed"));
    assert_said(f, "no class is called Bx; did you mean Box?");
}

FIXTURE_TEST(check_sums_up_repeats_and_runs_the_hooks_of_classes) {
    write_file(f, "Mod/A.uc", "class A extends Gadget; function F() {}");
    write_file(f, "Mod/B.uc", "class B extends A; function F() {}\ndefaultproperties { Sped=1 }");
    write_file(f, "Mod/map.t3d", "Begin Actor Class=Trigger Name=T\nEvent=Nobody\nEnd Actor\n");
    assert_true(run(f, check, path_to(f, "Mod")));

    assert_said(f, "B.uc:2: warning: B has no property Sped; did you mean Speed?");
    assert_said(f, "no actor's Tag");
    assert_said(f, "3 files: 0 errors, 2 warnings");
    write_file(f, "Bad/C.uc",
               "class C extends Gadget; function F() { Nope(); }\nfunction G() { Nope(); }");
    write_file(f, "Bad/D.uc", "class D extends Gadget; var Nothing A;\nvar Nothing B;");
    assert_false(run(f, check, path_to(f, "Bad")));
    assert_said(f, "C.uc:2: error: C has no function Nope");
    assert_said(f, "no type is called Nothing; did you mean string? (and 1 more");
    assert_false(run(f, check, write_file(f, "short.t3d", "Begin Map\n")));
}

FIXTURE_TEST(check_finds_what_would_go_wrong_in_play) {
    static const char *const cases[][2] = {
        {"Trigger\nInitialState=OtherTriggerToggle", "did you mean OtherTriggerToggles?"},
        {"Trigger\nAttachTag=Lift", "its AttachTag is Lift"},
        {"Trigger\nPhysics=PHYS_Spider", "PHYS_Spider is not supported"},
        {"KActor\nStaticMesh=Shapes.Spere", "did you mean Shapes.Sphere?"},
        {"Mover\nTag=Door\nEnd Actor\nBegin Actor Class=Trigger\nEvent=Door", "waits to be bumped"},
        {"ScriptedTrigger\nActions(0)=ACTION_RunCommand\nActions(0).Command=\"trigr A\"",
         "did you mean trigger?"},
        {"ScriptedTrigger\nActions(0)=ACTION_RunCommand\nActions(0).Command=\"save a\"",
         "may not run save"},
    };
    for (int i = 0; i < KE_COUNT(cases); i++) {
        char *map = ke_format("Begin Actor Class=%s\nEnd Actor\n", cases[i][0]);
        assert_true(run(f, check, write_file(f, "map.t3d", map)));
        assert_said(f, cases[i][1]);
        free(map);
    }
}

FIXTURE_TEST(check_names_a_misspelt_class_in_any_form_of_section) {
    assert_true(run(f, check, write_file(f, "a.ini", "[Triger]\n[Fan KActr]\n[URL]\n")));
    assert_said(f, "a.ini:1: warning: no class is called Triger; did you mean Trigger?");
    assert_said(f, "a.ini:2: warning: no class is called KActr; did you mean KActor?");
    assert_said(f, "2 warnings");
}

FIXTURE_TEST(check_of_one_class_finds_its_parent_and_speaks_of_it_alone) {
    write_file(f, "A.uc", "class A extends Gadget; defaultproperties { Sped=1 }");
    assert_true(run(f, check, write_file(f, "B.uc", "class B extends A;")));
    assert_string_equal(ke_text_string(&f->said), "1 file: 0 errors, 0 warnings\n");
}

FIXTURE_TEST(every_built_in_class_and_property_has_help_and_sound_defaults) {
    for (int i = 0; i < ke_registry_class_count(f->registry); i++) {
        const ke_class_def *def = ke_class_definition(ke_registry_class(f->registry, i));
        if (def == &gadget_class || def == &part_class) {
            continue;
        }
        ke_text_add(&f->said, def->help ? "" : def->name);
        for (const ke_property *row = def->properties; row && row->name; row++) {
            ke_text_add(&f->said, row->help || row->flags & KE_HIDDEN ? "" : row->name);
        }
    }
    assert_silent(f);
}

FIXTURE_TEST(the_class_reference_is_up_to_date) {
    ke_text page = {0};
    run(f, print_reference, NULL);
    assert_true(ke_read_file(KARMIC_SOURCE_DIR "/docs/classes.md", &page, NULL));
    bool same = strcmp(ke_text_string(&page), ke_text_string(&f->said)) == 0;
    ke_text_free(&page);
    if (!same) {
        fail_msg("docs/classes.md is stale; run: cmake --build build --target class-reference");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(info_counts_every_block),
        WITH_FIXTURE(get_prints_one_value_alone_or_all_with_their_sources),
        WITH_FIXTURE(check_sums_up_repeats_and_runs_the_hooks_of_classes),
        WITH_FIXTURE(check_finds_what_would_go_wrong_in_play),
        WITH_FIXTURE(check_names_a_misspelt_class_in_any_form_of_section),
        WITH_FIXTURE(check_of_one_class_finds_its_parent_and_speaks_of_it_alone),
        WITH_FIXTURE(every_built_in_class_and_property_has_help_and_sound_defaults),
        WITH_FIXTURE(the_class_reference_is_up_to_date),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
