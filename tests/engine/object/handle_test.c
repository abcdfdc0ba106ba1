#include "fixture.h"

static ke_handle handle(fixture *f, const char *cls, const char *name, ke_type type) {
    return ke_resolve(ke_registry_find_class(f->registry, cls), name, type, &f->log);
}

FIXTURE_TEST(a_handle_reads_and_writes_a_field_and_notifies) {
    ke_object *object = make(f, "Gadget");
    test_gadget *gadget = (test_gadget *)object;
    ke_handle reach = handle(f, "Gadget", "reach", KE_FLOAT);
    assert_true(ke_get_float(object, reach) == 2);
    assert_true(ke_set_float(object, reach, 0.1f, &f->log));
    assert_true(gadget->reach == 0.1f);
    assert_int_equal(gadget->changes, 1);
    assert_string_equal(gadget->last_change, "Reach");
    assert_true(ke_field_is_set(object, &gadget->reach));
    assert_false(ke_field_is_set(object, &gadget->speed));

    gadget->speed = 4;
    ke_field_changed(object, &gadget->speed);
    assert_string_equal(gadget->last_change, "Speed");
    ke_object_changed(object, reach);
    assert_int_equal(gadget->changes, 3);
    assert_true(ke_get_float(object, handle(f, "Gadget", "DoubleSpeed", KE_FLOAT)) == 8);

    ke_handle label = handle(f, "Gadget", "Label", KE_STRING);
    assert_true(ke_set_string(object, label, "Fan", &f->log));
    assert_true(ke_set_string(object, label, ke_get_string(object, label) + 1, &f->log));
    assert_string_equal(gadget->label, "an");
    assert_silent(f);
}

FIXTURE_TEST(a_handle_is_of_the_class_that_declares_the_property) {
    ke_handle mass = handle(f, "Gadget", "Mass", KE_FLOAT);
    assert_true(ke_get_float(make(f, "Trigger"), mass) == 100);
    assert_false(ke_has(make(f, "Part"), mass));
    assert_false(ke_has(make(f, "Trigger"), handle(f, "Gadget", "Speed", KE_FLOAT)));
    assert_false(ke_has(make(f, "Gadget"), (ke_handle){0}));
    assert_silent(f);
}

FIXTURE_TEST(a_miss_is_an_error_and_never_a_silent_zero) {
    ke_object *part = make(f, "Part"), *gadget = make(f, "Gadget");
    assert_null(handle(f, "Gadget", "Sped", KE_FLOAT).cls);
    assert_said(f, "Gadget has no property Sped; did you mean Speed?");
    assert_null(handle(f, "Gadget", "Speed", KE_INT).cls);
    assert_said(f, "Gadget.Speed is of type float, and was asked for as int");
    ke_handle speed = handle(f, "Gadget", "Speed", KE_FLOAT);
    ke_get_float(part, speed);
    assert_said(f, "Part has no property Speed");
    ke_get_bool(gadget, speed);
    assert_said(f, "Speed is of type float, and was used as bool");
    ke_field_changed(gadget, &((test_gadget *)gadget)->changes);
    assert_said(f, "no property of this Gadget starts at the address");
    assert_int_equal(f->log.errors, 5);
}

FIXTURE_TEST(a_bad_value_is_refused_by_name_and_changes_nothing) {
    ke_object *object = make(f, "Gadget");
    ke_log *log = &f->log;
    assert_false(ke_set_float(object, handle(f, "Gadget", "Reach", 0), 101, log));
    assert_said(f, "Reach is 101, but must be 0.1 to 100");
    assert_false(
        ke_set_vector(object, handle(f, "Gadget", "Velocity", 0), kp_v3(0, INFINITY, 0), log));
    assert_said(f, "Y of Velocity is inf, but must be a finite number");
    assert_false(ke_set_enum(object, handle(f, "Gadget", "Mode", 0), 2, log));
    assert_said(f, "Mode has no value 2");
    assert_false(ke_set_float(object, handle(f, "Gadget", "Output", 0), 1, log));
    assert_said(f, "Output is read only");
    assert_false(ke_set_actor(object, handle(f, "Gadget", "Target", 0),
                              (ke_actor *)make(f, "Trigger"), log));
    assert_said(f, "Target needs a kind of Gadget, which Trigger is not");
    assert_false(ke_set_object(object, handle(f, "Gadget", "Part", 0), object, log));
    assert_said(f, "Part needs an inline object");
    assert_int_equal(((test_gadget *)object)->changes, 0);
    assert_value(object, "Reach", "2");
}

FIXTURE_TEST(arrays_are_reached_by_index) {
    ke_object *object = make(f, "Gadget");
    ke_handle stops = handle(f, "Gadget", "Stops", KE_STRUCT),
              keys = handle(f, "Gadget", "Keys", 0);
    test_stop stop = {5, ke_intern(f->registry, "Halt")}, read;
    assert_true(ke_set_value(object, stops, KE_STRUCT, 2, &stop, &f->log));
    assert_int_equal(ke_get_length(object, stops), 3);
    assert_value(object, "Stops(2).Event", "Halt");
    assert_true(ke_get_value(object, stops, KE_STRUCT, 2, &read) && read.angle == 5);
    assert_true(ke_set_length(object, stops, 1, &f->log));
    assert_int_equal(ke_get_length(object, keys), 3);
    assert_silent(f);
    assert_false(ke_get_value(object, stops, KE_STRUCT, 2, &read));
    assert_false(ke_set_value(object, keys, KE_VECTOR, 3, &(kp_vec3){0}, &f->log));
    assert_false(ke_set_length(object, keys, 2, &f->log));
    assert_false(ke_set_length(object, stops, 70000, &f->log));
    assert_int_equal(f->log.errors, 4);
}

FIXTURE_TEST(a_handle_to_a_variable_outlives_its_generation) {
    add_text(f, "Mod/Toy.uc",
             "class Toy extends Gadget; var int Lives;\ndefaultproperties\n{\nLives=3\n}");
    ke_object *object = make(f, "Toy");
    ke_handle lives = handle(f, "Toy", "Lives", KE_INT);
    assert_int_equal(ke_get_int(object, lives), 3);
    assert_true(ke_set_int(object, lives, 9, &f->log));
    add_text(f, "Mod/Toy.uc", "class Toy extends Gadget; var name First; var int Lives;");
    ke_object_refresh(object);
    add_text(f, "Mod/Other.uc", "class Other extends Toy;");
    assert_int_equal(ke_get_int(make(f, "Other"), lives), 0);
    assert_int_equal(ke_get_int(object, lives), 9);
    add_text(f, "Mod/Toy.uc", "class Toy extends Gadget; var string Lives;");
    assert_false(ke_has(make(f, "Toy"), lives));
    assert_silent(f);
}

FIXTURE_TEST(a_row_says_what_a_change_affects) {
    assert_true(
        open_map(f, "Begin Actor Class=KActor Name=Crate\nStaticMesh=Shapes.Box\nEnd Actor\n"));
    ke_object *crate = actor_named(f, "Crate");
    assert_int_equal(ke_path_property(crate, "KParams.KMass")->effects, KE_AFFECTS_MASS);
    assert_true(ke_path_property(crate, "Location.Z")->effects & KE_AFFECTS_POSE);
    assert_null(ke_path_property(crate, "KParams.Nothing"));
    assert_true(ke_set_vector(crate, handle(f, "Actor", "Velocity", 0), kp_v3(60, 0, 0), &f->log));
    ke_level_tick(f->level);
    assert_true(fabsf(((ke_actor *)crate)->location.x - 1) < 0.01f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_handle_reads_and_writes_a_field_and_notifies),
        WITH_FIXTURE(a_handle_is_of_the_class_that_declares_the_property),
        WITH_FIXTURE(a_miss_is_an_error_and_never_a_silent_zero),
        WITH_FIXTURE(a_bad_value_is_refused_by_name_and_changes_nothing),
        WITH_FIXTURE(arrays_are_reached_by_index),
        WITH_FIXTURE(a_handle_to_a_variable_outlives_its_generation),
        WITH_FIXTURE(a_row_says_what_a_change_affects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
