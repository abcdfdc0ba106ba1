// Getting and setting properties as text.
#include "fixture.h"

FIXTURE_TEST(names_keep_their_spelling_and_ignore_case) {
    ke_name door = ke_intern(f->registry, "Door"), loud = ke_intern(f->registry, "DOOR");
    assert_true(ke_name_equal(door, loud));
    assert_string_equal(loud.text, "DOOR");
    assert_int_equal(ke_intern(f->registry, "none").id, 0);
    assert_int_equal(ke_find_name(f->registry, "Unheard").id, 0);
}

FIXTURE_TEST(values_are_read_in_every_form_that_files_have) {
    static const char *const cases[][3] = {
        {"Speed", "+00010.500000", "10.5"},
        {"speed", ".5f", "0.5"},
        {"Speed", "360deg/s", "65536"},
        {"Speed", "60 rpm", "65536"},
        {"Speed", "", "0"},
        {"Reach", "100UU", "2"},
        {"Reach", "0.1", "0.1"},
        {"Count", "010", "10"},
        {"Count", "0x1F", "31"},
        {"Location", "(z=2m, X=-1,)", "(X=-1,Y=0,Z=100)"},
        {"Location", "(1,2,3)", "(X=1,Y=2,Z=3)"},
        {"Rotation", "(Yaw=90deg,Roll=-0.5turn)", "(Pitch=0,Yaw=16384,Roll=-32768)"},
        {"Aim", "(Yaw=0)", "(X=0,Y=0,Z=0,W=1)"},
        {"bOn", "1", "True"},
        {"Mode", "gm_spin", "GM_Spin"},
        {"Mode", "0", "GM_Idle"},
        {"Tag", "\"2nd Door\"", "2nd Door"},
        {"Tag", "'Door'", "Door"},
        {"Tag", "", "None"},
        {"Label", "\"say \\\"hi\\\" // C:\\dir\"", "say \"hi\" // C:\\dir"},
        {"Label", "a; b (c", "a; b (c"},
        {"Keys[1].Z", "5", "5"},
        {"Events", "(A,,\"B C\",)", "(A,None,\"B C\")"},
        {"Stops", "(,(Event=\"\"\",Angle=90deg))",
         "((Angle=0,Event=None),(Angle=16384,Event=\"\\\"\"))"},
        {"StaticMesh", "StaticMesh 'Pkg.2-Group.Name'", "Pkg.2-Group.Name"},
        {"Kind", "class'Engine.KActor'", "KActor"},
    };
    ke_object *gadget = make(f, "Gadget");
    for (int i = 0; i < KE_COUNT(cases); i++) {
        set(f, gadget, cases[i][0], cases[i][1]);
        assert_silent(f);
        assert_value(gadget, cases[i][0], cases[i][2]);
    }
}

FIXTURE_TEST(a_refused_value_says_why_and_changes_nothing) {
    static const char *const cases[][3] = {
        {"Sped", "1", "Gadget has no property Sped; did you mean Speed?"},
        {"Speed", "1,5", "decimal comma"},
        {"Location", "(X=1,5,Y=2)", "decimal comma"},
        {"Speed", "2m", "deg/s"},
        {"Speed", "nan", "not a finite number"},
        {"Speed", "1e39", "not a finite number"},
        {"Reach", "0", "must be 0.1 to 100 KU"},
        {"Grade", "256", "0 to 255"},
        {"Count", "1.5", "whole number"},
        {"Location", "(X=1,Y=4000001)", "Y of Location is 4000001"},
        {"Location", "(X=1,W=2)", "no member W"},
        {"Location", "(X=1", "do not balance"},
        {"Mode", "GM_Spn", "did you mean GM_Spin?"},
        {"bOn", "maybe", "True or False"},
        {"Tag", "“Door”", "straight quotes"},
        {"Keys(3).X", "1", "its last is 2"},
        {"Stops(7).Angel", "1", "did you mean Angle?"},
        {"Events(65536)", "A", "65,535"},
        {"Part.Weight", "0", "above 0"},
        {"Part", "Gadget", "needs a kind of Part"},
        {"Kind", "Part", "needs a kind of Actor"},
        {"Target", "Nobody", "no actor is called Nobody"},
        {"Output", "1", "read only"},
        {"DoubleSpeed", "1", "read only"},
        {"Location..X", "1", "not a property path"},
    };
    test_gadget *gadget = (test_gadget *)make(f, "Gadget");
    ke_object *object = &gadget->actor.object;
    for (int i = 0; i < KE_COUNT(cases); i++) {
        ke_text_truncate(&f->said, 0);
        assert_false(set(f, object, cases[i][0], cases[i][1]));
        assert_said(f, cases[i][2]);
    }
    assert_value(object, "Location", "(X=0,Y=0,Z=0)");
    assert_value(object, "Stops", "()");
    assert_value(object, "Part", "None");
    assert_value(object, "Count", "3");
    assert_int_equal(gadget->changes, 0);
    assert_false(ke_object_is_set(object, "Location"));
}

FIXTURE_TEST(members_left_out_keep_their_value) {
    ke_object *gadget = make(f, "Gadget");
    set(f, gadget, "DrawScale3D", "(Y=3)");
    assert_value(gadget, "DrawScale3D", "(X=1,Y=3,Z=1)");
}

FIXTURE_TEST(a_change_inside_an_inline_object_reaches_its_owner) {
    test_gadget *gadget = (test_gadget *)make(f, "Gadget");
    assert_value(&gadget->actor.object, "Part.Weight", "");
    assert_true(set(f, &gadget->actor.object, "Part.Grip", "0.5"));
    require(gadget->part);
    assert_near(gadget->part->weight, 1, 0);
    assert_string_equal(gadget->last_change, "Part");
    assert_int_equal(gadget->changes, 1);
    assert_true(ke_object_is_set(&gadget->part->object, "Grip"));
    assert_false(ke_object_is_set(&gadget->part->object, "Weight"));
}

FIXTURE_TEST(a_clone_shares_nothing) {
    ke_object *gadget = make(f, "Gadget");
    set(f, gadget, "Spares", "(Part,Part)");
    set(f, gadget, "Label", "first");
    ke_object *clone = ke_object_clone(gadget);
    ke_array_push(&f->objects, clone);
    set(f, gadget, "Spares(1).Weight", "9");
    set(f, gadget, "Label", "second");
    assert_value(clone, "Spares(1).Weight", "1");
    assert_value(clone, "Label", "first");
    assert_ptr_equal(((test_gadget *)clone)->spares.items[1]->object.owner, clone);
}

FIXTURE_TEST(computed_values_and_destroyed_actors_read_as_they_should) {
    test_gadget *gadget = (test_gadget *)make(f, "Gadget");
    gadget->speed = 4;
    gadget->target = (ke_actor *)make(f, "Gadget");
    assert_value(&gadget->actor.object, "DoubleSpeed", "8");
    assert_value(&gadget->actor.object, "Target.Count", "3");
    gadget->target->object.destroyed = true;
    assert_value(&gadget->actor.object, "Target", "None");
}

FIXTURE_TEST(a_table_that_does_not_fit_its_struct_is_refused) {
    static const ke_property rows[] = {{KE_PROPERTY("Weight", KE_VECTOR, test_part, weight)}, {0}};
    static const ke_class_def wrong = {
        .name = "Wrong", .size = sizeof(test_part), .properties = rows};
    assert_false(ke_registry_add_class(f->registry, &wrong));
    assert_said(f, "Wrong.Weight does not have the size of its field");
    assert_false(ke_registry_add_class(f->registry, &part_class));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(names_keep_their_spelling_and_ignore_case),
        WITH_FIXTURE(values_are_read_in_every_form_that_files_have),
        WITH_FIXTURE(a_refused_value_says_why_and_changes_nothing),
        WITH_FIXTURE(members_left_out_keep_their_value),
        WITH_FIXTURE(a_change_inside_an_inline_object_reaches_its_owner),
        WITH_FIXTURE(a_clone_shares_nothing),
        WITH_FIXTURE(computed_values_and_destroyed_actors_read_as_they_should),
        WITH_FIXTURE(a_table_that_does_not_fit_its_struct_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
