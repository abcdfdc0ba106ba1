#include "fixture.h"

#include "object/model.h"

static const char holder_source[] =
    "class Holder extends Gadget; var Node P; var Object Any; var array<Node> All;\n"
    "defaultproperties\n{\nBegin Object Class=Node Name=Own\nValue=5\nEnd Object\nP=Own\n}";

static void open_holders(fixture *f) {
    add_text(f, "Mod/Node.uc",
             "class Node extends Part; var Node Next; var int Value; var Actor Friend;");
    add_text(f, "Mod/Holder.uc", holder_source);
    require(open_map(f,
                     "Begin Actor Class=Holder Name=A\nEnd Actor\n"
                     "Begin Actor Class=Holder Name=B\nEnd Actor\n"
                     "Begin Actor Class=Holder Name=C\nEnd Actor\n"));
}

static void run(fixture *f, const char *line) {
    if (!ke_level_command(f->level, line, KE_FROM_USER)) {
        fail_msg("%s: %s", line, ke_text_string(&f->said));
    }
}

static ke_object *held_by(const ke_object *object, const char *name) {
    return ke_get_object(object, ke_resolve(object->cls, name, KE_OBJECT, NULL));
}

static ke_object *held(fixture *f, const char *actor, const char *name) {
    return held_by(actor_named(f, actor), name);
}

static void hold(fixture *f, ke_object *holder, const char *name, ke_object *object) {
    assert_true(
        ke_set_object(holder, ke_resolve(holder->cls, name, KE_OBJECT, NULL), object, &f->log));
}

static int living_nodes(fixture *f) {
    return ke_registry_find_class(f->registry, "Node")->objects;
}

// Destroyed actors are freed in batches.
static void collect(fixture *f) {
    for (int i = 0; i < 20; i++) {
        run(f, "spawn Trigger Extra");
        run(f, "destroy Extra");
    }
    ke_level_tick(f->level);
}

static void save_and_open(fixture *f) {
    size_t size;
    uint64_t hash = ke_level_hash(f->level);
    char *saved = ke_level_save_text(f->level, &size);
    assert_true(open_map(f, saved));
    free(saved);
    assert_silent(f);
    assert_true(ke_level_hash(f->level) == hash);
}

FIXTURE_TEST(each_actor_has_its_own_copy_until_one_is_given_anothers) {
    open_holders(f);
    uint64_t hash = ke_level_hash(f->level);
    assert_ptr_not_equal(held(f, "A", "P"), held(f, "B", "P"));
    assert_true(ke_level_hash(f->level) == hash);
    run(f, "set B.P A.P");
    assert_ptr_equal(held(f, "A", "P"), held(f, "B", "P"));
    assert_true(ke_level_hash(f->level) != hash);
    run(f, "set B.P.Value 8");
    assert_value(actor_named(f, "A"), "P.Value", "8");
    assert_value(actor_named(f, "C"), "P.Value", "5");
    assert_value(make(f, "Holder"), "P.Value", "5");
}

FIXTURE_TEST(an_object_lasts_until_its_last_holder_goes) {
    open_holders(f);
    run(f, "set B.P A.P");
    run(f, "set B.P.Friend A");
    run(f, "destroy A");
    collect(f);
    assert_value(actor_named(f, "B"), "P.Value", "5");
    assert_value(actor_named(f, "B"), "P.Friend", "None");
    assert_int_equal(living_nodes(f), 1);
    run(f, "set B.P None");
    assert_int_equal(living_nodes(f), 0);
}

FIXTURE_TEST(an_owning_property_takes_over_or_copies) {
    open_holders(f);
    run(f, "set A.Part A.P");
    ke_object *part = held(f, "A", "Part");
    assert_ptr_equal(part, held(f, "A", "P"));
    assert_ptr_equal(part->owner, actor_named(f, "A"));
    run(f, "set B.Part A.Part");
    assert_ptr_not_equal(held(f, "B", "Part"), part);
    run(f, "set C.Any A.Part");
    run(f, "set C.Any.Grip 2");
    assert_string_equal(((test_gadget *)part->owner)->last_change, "Part");

    run(f, "destroy A");
    run(f, "set B.Part C.Any");
    collect(f);
    assert_ptr_equal(held(f, "B", "Part"), part);
    assert_ptr_equal(part->owner, actor_named(f, "B"));
}

FIXTURE_TEST(a_reference_to_a_destroyed_actor_is_none) {
    open_holders(f);
    run(f, "set A.Any B");
    save_and_open(f);
    assert_ptr_equal(held(f, "A", "Any"), actor_named(f, "B"));
    run(f, "destroy B");
    assert_null(held(f, "A", "Any"));
    collect(f);
    assert_value(actor_named(f, "A"), "Any", "None");
    save_and_open(f);
}

FIXTURE_TEST(a_saved_game_keeps_sharing_circles_and_owners) {
    open_holders(f);
    run(f, "set B.P A.P");
    run(f, "set A.P.Next C.P");
    run(f, "set C.P.Next A.P");
    run(f, "set C.Part.Grip 3");
    run(f, "set A.Any C.Part");
    run(f, "set A.All (A.P,C.P,A.P)");
    for (int i = 0; i < 2; i++) {
        save_and_open(f);
        assert_ptr_equal(held(f, "A", "P"), held(f, "B", "P"));
        assert_ptr_equal(held_by(held(f, "C", "P"), "Next"), held(f, "A", "P"));
        assert_ptr_equal(held(f, "A", "Any"), held(f, "C", "Part"));
        assert_ptr_equal(held(f, "A", "Any")->owner, actor_named(f, "C"));
        assert_int_equal(living_nodes(f), 2);
    }
}

FIXTURE_TEST(circles_are_freed_unless_something_holds_them) {
    open_holders(f);
    run(f, "set A.P.Next A.P");
    run(f, "set A.P.Friend B");
    ke_object *kept = ke_object_retain(held(f, "A", "P"));
    for (int i = 0; i < 1000; i++) {
        run(f, "set A.P Node");
        run(f, "set A.P.Next A.P");
        ke_level_tick(f->level);
    }
    assert_in_range(living_nodes(f), 2, 100);
    ke_level_close(f->level);
    f->level = NULL;
    assert_int_equal(living_nodes(f), 1);
    assert_value(kept, "Next.Value", "5");
    assert_value(kept, "Friend", "None");
    ke_object_free(kept);
}

FIXTURE_TEST(a_long_list_saves_reloads_and_is_freed) {
    enum {
        LENGTH = 50000
    };
    open_holders(f);
    ke_object *last = held(f, "A", "P");
    for (int i = 1; i < LENGTH; i++) {
        ke_object *node = ke_object_new(last->cls, (ke_name){0});
        hold(f, last, "Next", node);
        ke_object_free(node);
        last = node;
    }
    save_and_open(f);
    run(f, "set B.P A.P");
    add_text(f, "Mod/Other.uc", "class Other extends Node;");
    for (ke_actor *actor = ke_first_actor(f->level); actor; actor = ke_next_actor(actor)) {
        ke_object_refresh(&actor->object);
    }
    assert_int_equal(f->registry->generation->older->objects, 0);
    assert_ptr_equal(held(f, "A", "P"), held(f, "B", "P"));
    assert_int_equal(living_nodes(f), LENGTH);
    run(f, "set A.P None");
    run(f, "set B.P None");
    assert_int_equal(living_nodes(f), 0);
}

FIXTURE_TEST(a_map_still_copies_a_block_for_each_property) {
    open_holders(f);
    require(open_map(f,
                     "Begin Actor Class=Holder Name=A\nBegin Object Class=Node Name=One\n"
                     "End Object\nP=One\nAny=One\nEnd Actor\n"));
    assert_ptr_not_equal(held(f, "A", "P"), held(f, "A", "Any"));
    assert_silent(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(each_actor_has_its_own_copy_until_one_is_given_anothers),
        WITH_FIXTURE(an_object_lasts_until_its_last_holder_goes),
        WITH_FIXTURE(an_owning_property_takes_over_or_copies),
        WITH_FIXTURE(a_reference_to_a_destroyed_actor_is_none),
        WITH_FIXTURE(a_saved_game_keeps_sharing_circles_and_owners),
        WITH_FIXTURE(circles_are_freed_unless_something_holds_them),
        WITH_FIXTURE(a_long_list_saves_reloads_and_is_freed),
        WITH_FIXTURE(a_map_still_copies_a_block_for_each_property),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
