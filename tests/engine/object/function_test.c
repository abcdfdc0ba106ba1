// Older is written with handlers, and Newer extends it with functions given as data, as script is.
// Each adds a word to the Gadget's Label.
#include "fixture.h"

static void note(ke_object *self, const char *word) {
    test_gadget *gadget = (test_gadget *)self;
    char *longer = ke_format("%s%s ", gadget->label ? gadget->label : "", word);
    free(gadget->label);
    gadget->label = longer;
}

static void class_touch(ke_actor *self, ke_actor *other) {
    note(&self->object, ke_actor_name(other));
}

static void state_touch(ke_actor *self, ke_actor *other) {
    (void)other;
    note(&self->object, "Older.Open");
}

static void machinery(ke_actor *self) {
    note(&self->object, "C");
}

static bool update_state(ke_actor *self, ke_rigid_body_state *state) {
    state->position.x = self->mass;
    return true;
}

static void say(const ke_function *function, ke_object *self, void *arguments) {
    (void)arguments;
    note(self, function->code);
}

static void say_and_super(const ke_function *function, ke_object *self, void *arguments) {
    say(function, self, arguments);
    ke_call(ke_super_function(function), self, arguments);
}

typedef struct sum {
    int32_t more, result;
} sum;

static void add_count(const ke_function *function, ke_object *self, void *arguments) {
    (void)function;
    ((sum *)arguments)->result = ((test_gadget *)self)->count + ((sum *)arguments)->more;
}

static const ke_property sum_rows[] = {
    {KE_PROPERTY("More", KE_INT, sum, more)},
    {KE_PROPERTY("ReturnValue", KE_INT, sum, result), .flags = KE_RESULT},
    {0}};
static const ke_struct sum_parameters = {"Sum", sizeof(sum), sum_rows};

static const ke_class_def older_class = {
    .name = "Older",
    .parent = "Gadget",
    .states =
        (const ke_state[]){{"Open", .handlers = &(const ke_handlers){.touch = state_touch}}, {0}},
    .handlers = &(const ke_handlers){.touch = class_touch,
                                     .bump = class_touch,
                                     .timer = machinery,
                                     .destroyed = machinery,
                                     .k_update_state = update_state},
    .functions =
        (const ke_function[]){{"Sum", .parameters = &sum_parameters, .run = add_count}, {0}},
};

static const ke_class_def newer_class = {
    .name = "Newer",
    .parent = "Older",
    .states =
        (const ke_state[]){
            {"Open",
             .functions =
                 (const ke_function[]){{"Touch", .run = say_and_super, .code = "Newer.Open"}, {0}}},
            {"Ajar", "Open",
             .functions =
                 (const ke_function[]){{"Touch", .run = say_and_super, .code = "Ajar"}, {0}}},
            {"Wide", .parent = "Ajar"},
            {"Alone",
             .functions =
                 (const ke_function[]){{"Touch", .run = say_and_super, .code = "Alone"}, {0}}},
            {"Deaf", .functions = (const ke_function[]){{.name = "Touch"}, {.name = "Timer"}, {0}}},
            {0}},
    .functions = (const ke_function[]){{"touch", .run = say_and_super, .code = "Newer"},
                                       {"Timer", .run = say_and_super, .code = "Timer"},
                                       {"Destroyed", .run = say, .code = "Destroyed"},
                                       {"Bump", .parameters = &sum_parameters, .run = add_count},
                                       {0}},
};

static ke_actor *open_with(fixture *f, const char *class_name) {
    require(ke_registry_add_class(f->registry, &older_class));
    require(ke_registry_add_class(f->registry, &newer_class));
    char *map = ke_format("Begin Actor Class=%s Name=It\nEnd Actor\n", class_name);
    require(open_map(f, map));
    free(map);
    return (ke_actor *)actor_named(f, "It");
}

static const char *sent(ke_actor *actor, const char *state, ke_event event) {
    assert_true(ke_goto_state(actor, state));
    assert_true(ke_actor_set(actor, "Label", ""));
    ke_send(actor, event, &(ke_arguments){.other = actor});
    return ((test_gadget *)actor)->label ? ((test_gadget *)actor)->label : "";
}

FIXTURE_TEST(a_state_comes_before_the_class_and_super_leads_to_the_parent) {
    ke_actor *it = open_with(f, "Newer");
    assert_string_equal(sent(it, NULL, KE_EVENT_TOUCH), "Newer It ");
    assert_string_equal(sent(it, "Open", KE_EVENT_TOUCH), "Newer.Open Older.Open ");
    assert_string_equal(sent(it, "Wide", KE_EVENT_TOUCH), "Ajar Newer.Open Older.Open ");
    assert_string_equal(sent(it, "Alone", KE_EVENT_TOUCH), "Alone It ");

    ke_name touch = ke_intern(f->registry, "Touch");
    const ke_function *global = ke_find_function(&it->object, (ke_name){0}, touch);
    assert_string_equal(global->code, "Newer");
    assert_int_equal(global->event, KE_EVENT_TOUCH);
    assert_string_equal(global->parameters->members[0].name, "Other");
    assert_string_equal(ke_function_state(ke_actor_function(it, touch)).text, "Alone");
    assert_string_equal(ke_class_name(ke_function_class(ke_super_function(global))), "Older");
    assert_ptr_equal(ke_actor_handlers(it)->touch, class_touch);
    assert_silent(f);
}

FIXTURE_TEST(a_state_ignores_a_response_but_not_the_machinery) {
    ke_actor *it = open_with(f, "Newer");
    assert_string_equal(sent(it, "Deaf", KE_EVENT_TOUCH), "");
    assert_false(ke_actor_handles(it, KE_EVENT_TOUCH));
    assert_string_equal(sent(it, "Deaf", KE_EVENT_TIMER), "C ");
}

FIXTURE_TEST(machinery_runs_once_before_the_function_but_after_it_at_the_end) {
    ke_actor *it = open_with(f, "Newer");
    ke_set_timer(it, 0.01f, false);
    ke_level_tick(f->level);
    ke_level_tick(f->level);
    ke_destroy(it);
    assert_value(&it->object, "Label", "C Timer Destroyed C ");
    assert_false(ke_send(it, KE_EVENT_TIMER, NULL));
}

FIXTURE_TEST(arguments_and_results_pass_both_ways) {
    ke_actor *it = open_with(f, "Newer");
    sum call = {.more = 4};
    ke_call(ke_actor_function(it, ke_intern(f->registry, "Sum")), &it->object, &call);
    assert_int_equal(call.result, 7);
    ke_arguments asked = {.update.applies = false};
    assert_true(ke_send(it, KE_EVENT_K_UPDATE_STATE, &asked));
    assert_true(asked.update.applies && asked.update.state.position.x == 100);
    assert_null(ke_actor_function(it, ke_intern(f->registry, "Nothing")));
}

FIXTURE_TEST(a_function_with_other_parameters_is_not_the_event) {
    ke_actor *it = open_with(f, "Newer");
    assert_int_equal(ke_actor_function(it, ke_intern(f->registry, "Bump"))->event, KE_NO_EVENT);
    assert_string_equal(sent(it, NULL, KE_EVENT_BUMP), "It ");
}

FIXTURE_TEST(actor_declares_every_event) {
    const ke_class *cls = ke_registry_find_class(f->registry, "Actor");
    for (ke_event event = 1; event < KE_EVENT_COUNT; event++) {
        const ke_function *function = ke_class_function(cls, (int)event - 1);
        assert_int_equal(function->event, event);
        assert_string_equal(function->name, ke_event_name(event));
    }
    int count = KE_EVENT_COUNT - 1;
    for (; ke_class_function(cls, count); count++) { // those for script
        assert_int_equal(ke_class_function(cls, count)->event, KE_NO_EVENT);
    }
}

FIXTURE_TEST(states_and_functions_reload_with_their_class) {
    add_text(f, "Mod/Toy.uc", "class Toy extends Newer; state Shut extends Deaf {}");
    ke_actor *it = open_with(f, "Toy");
    assert_string_equal(sent(it, "Shut", KE_EVENT_TOUCH), "");
    add_text(f, "Mod/Toy.uc", "class Toy extends Newer; state Shut extends Alone {} state New {}");
    ke_object_refresh(&it->object);
    ke_object_refresh(&ke_first_actor(f->level)->object);
    ke_registry_poll(f->registry, ke_registry_log(f->registry));
    assert_string_equal(sent(it, "Shut", KE_EVENT_TOUCH), "Alone It ");
    assert_string_equal(sent(it, "New", KE_EVENT_TOUCH), "Newer It ");
    assert_silent(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(a_state_comes_before_the_class_and_super_leads_to_the_parent),
        WITH_FIXTURE(a_state_ignores_a_response_but_not_the_machinery),
        WITH_FIXTURE(machinery_runs_once_before_the_function_but_after_it_at_the_end),
        WITH_FIXTURE(arguments_and_results_pass_both_ways),
        WITH_FIXTURE(a_function_with_other_parameters_is_not_the_event),
        WITH_FIXTURE(actor_declares_every_event),
        WITH_FIXTURE(states_and_functions_reload_with_their_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
