// A host's class has a figure, handles and wiring, as the built-in ones do.
#include "desk.h"

#include "classes/classes.h"
#include "ragdoll/ragdoll.h"

typedef struct fan {
    ke_actor actor;
    float reach;
    ke_name stalled;
    bool holds;
} fan;

static const ke_class_def fan_class = {
    .name = "Fan",
    .parent = "Actor",
    .package = "Host",
    .size = sizeof(fan),
    .properties = (const ke_property[]){{KE_PROPERTY("Reach", KE_FLOAT, fan, reach), .unit = KE_UU},
                                        {KE_PROPERTY("Stalled", KE_NAME, fan, stalled),
                                         .role = KE_SENT_EVENT},
                                        {KE_PROPERTY("bHolds", KE_BOOL, fan, holds)},
                                        {0}},
    .defaults = "Reach=100\n",
};

static void draw_fan(const ed_draw_context *drawing, const ke_actor *actor) {
    kp_vec3 way = ed_axis(actor->orientation, 0);
    ed_line(drawing->sketch, (ed_pen){0x123456FFu, 1, false}, actor->location,
            kp_add_scaled(actor->location, way, ((const fan *)actor)->reach));
    ed_offer_size(drawing, actor->location, way, actor, "Reach", "Reach", 1);
}

static void wire_fan(ed_document *document, int slot, bool holds) {
    ed_set(document, slot, "bHolds", holds ? "True" : "False");
}

static const ed_class_def host_classes[] = {
    {"Fan", .group = "Weather", .hang = 150, .draw = draw_fan, .output = "Stalled",
     .untriggers = true, .wired = wire_fan},
    {0},
};

static ed_editor *open_host(void) {
    static const char script[] = "class BigFan extends Fan;\nvar() name WhenJammed, Label;\n";
    ke_registry *registry = ke_registry_new(NULL);
    require(ke_registry_add_class(registry, &fan_class));
    require(ke_registry_add_text(registry, "Mod/Classes/BigFan.uc", script, strlen(script)));
    require(ed_describe_classes(registry, host_classes, NULL));
    return ed_editor_new(registry);
}

TEST(it_is_placed_drawn_and_dragged_and_so_is_its_subclass) {
    ed_editor *editor = open_host();
    assert_string_equal(item_named(editor, "Fan")->group, "Weather");
    assert_string_equal(item_named(editor, "BigFan")->group, "Mod");
    place_on_floor(editor, "BigFan", kp_v3(0, 0, 0));
    assert_true(number_of(editor, "BigFan.Location.Z") == 150);
    look_at(editor, kp_v3(0, 0, 150), 1.3f, -0.4f, 900);
    drag_handle(editor, "Reach", 260);
    assert_true(number_of(editor, "BigFan.Reach") == 260);

    ed_sketch sketch = {0};
    int lines = 0;
    ed_draw_overlay(editor, &sketch);
    for (int i = 0; i < sketch.marks.count; i++) {
        const ed_mark *mark = &sketch.marks.items[i];
        lines += mark->pen.color == 0x123456FFu && mark->points[1].x == 260;
    }
    assert_int_equal(lines, 1);
    assert_true(ed_undo(editor->document));
    assert_true(number_of(editor, "BigFan.Reach") == 100);
    ed_free_sketch(&sketch);
    close_desk(editor);
}

TEST(it_is_wired_at_both_ends) {
    ed_editor *editor = open_host();
    int sender = place_on_floor(editor, "Fan", kp_v3(0, 0, 0));
    int receiver = place_on_floor(editor, "BigFan", kp_v3(300, 0, 0));
    assert_true(ed_wire(editor->document, sender, receiver));
    assert_string_equal(value_of(editor, "Fan.Stalled"), "BigFanOn");
    assert_string_equal(value_of(editor, "Fan.Event"), "None");
    assert_string_equal(value_of(editor, "BigFan.Tag"), "BigFanOn");
    assert_string_equal(value_of(editor, "BigFan.bHolds"), "True");
    close_desk(editor);
}

TEST(a_mods_name_variable_is_a_link_only_where_something_hears_it) {
    ed_editor *editor = open_host();
    int sender = place_on_floor(editor, "BigFan", kp_v3(0, 0, 0));
    int receiver = place_on_floor(editor, "Fan", kp_v3(300, 0, 0));
    require(ed_set(editor->document, receiver, "Tag", "Spare") &&
            ed_set(editor->document, sender, "WhenJammed", "Spare") &&
            ed_set(editor->document, sender, "Label", "North"));
    ed_find_links(editor->document, &editor->links);
    assert_int_equal(editor->links.count, 1);
    assert_int_equal(editor->links.items[0].receiver, receiver);

    choose(editor, "BigFan");
    ed_duplicate(editor->document, kp_v3(0, 200, 0));
    assert_string_equal(value_of(editor, "BigFan2.WhenJammed"), "Spare2");
    assert_string_equal(value_of(editor, "BigFan2.Label"), "North");
    close_desk(editor);
}

TEST(every_description_names_a_class) {
    ke_log log = ke_quiet_log();
    ke_registry *registry = ke_registry_new(NULL);
    for (const ke_class_def *const *def = ed_ragdoll_classes; *def; def++) {
        ke_registry_add_class(registry, *def);
    }
    assert_true(ed_describe_classes(registry, ed_actor_classes, &log) &&
                ed_describe_classes(registry, ed_constraint_classes, &log) &&
                ed_describe_classes(registry, ed_mover_classes, &log));
    assert_false(ed_describe_classes(registry, host_classes, &log));
    assert_int_equal(log.errors, 1);
    ke_registry_free(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(it_is_placed_drawn_and_dragged_and_so_is_its_subclass),
        IN_SCRATCH(it_is_wired_at_both_ends),
        IN_SCRATCH(a_mods_name_variable_is_a_link_only_where_something_hears_it),
        IN_SCRATCH(every_description_names_a_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
