// Long random sittings with the tools and commands, in any order, as a restless hand would have.
#include "desk.h"

#include "app/app.h"
#include "ragdoll/ragdoll.h"

static int any_below(uint32_t *seed, int count) {
    return (int)(random_unit(seed) * (double)count);
}

// The others need a window, or replace the document.
static bool suits(const ed_command_row *command) {
    static const char *const others[] = {"Cut", "Copy", "Paste", "From", "Keys"};
    for (int i = 0; i < KE_COUNT(others); i++) {
        if (!strncmp(command->label, others[i], strlen(others[i]))) {
            return false;
        }
    }
    return strcmp(command->menu, "File") != 0;
}

static void give_any_command(ed_app *app, uint32_t *seed) {
    int count = 0;
    while (ed_commands[count].label) {
        count++;
    }
    const ed_command_row *command = &ed_commands[any_below(seed, count)];
    bool crowds =
        !strcmp(command->label, "Duplicate") && app->editor->document->selection.count > 20;
    if (suits(command) && !crowds) {
        ed_run_command(app, command);
    }
}

// Mostly at a handle or an actor, since little happens elsewhere.
static void point_anywhere(ed_editor *editor, uint32_t *seed) {
    const ed_camera *camera = &editor->camera;
    ed_pixel at = {random_unit(seed) * camera->size.x, random_unit(seed) * camera->size.y};
    const ke_actor *actor = ed_live_actor(editor, any_below(seed, editor->document->slots.count));
    ed_handles handles = {0};
    ed_gather_handles(editor, &(ed_handle_drag){0}, NULL, &handles);
    int kind = editor->pointer.down ? 0 : any_below(seed, 4);
    if (kind == 1 && handles.count) {
        const ed_handle *handle = &handles.items[any_below(seed, handles.count)];
        ed_project(camera, ed_on_rail(handle->rail, handle->value), &at);
    } else if (kind && actor) {
        ed_project(camera, actor->location, &at);
        at.y -= kind == 3 ? 30 : 0;
    }
    ke_array_free(&handles);
    ed_pointer_move(editor, at);
}

static void do_anything(ed_app *app, uint32_t *seed) {
    static const char *const keys[] = {"Q", "Q", "P", "P", "B", "C", "C", "H", "T"};
    ed_editor *editor = app->editor;
    int kind = any_below(seed, 12);
    editor->pointer.adds = any_below(seed, 6) == 0;
    editor->pointer.doubled = any_below(seed, 10) == 0;
    point_anywhere(editor, seed);
    if (kind == 0) {
        ed_run_command(app, ed_command_on_key("Escape"));
    } else if (editor->pointer.down) {
        ed_pointer_release(editor);
    } else if (kind < 4) {
        give_any_command(app, seed);
    } else if (kind < 6) {
        editor->item = any_below(seed, any_below(seed, 2) ? 9 : editor->items.count);
        ed_choose_tool_by_key(app, keys[any_below(seed, KE_COUNT(keys))]);
    } else {
        ed_pointer_press(editor);
        if (kind < 9) {
            ed_pointer_release(editor);
        }
    }
}

static void sit_through(ed_editor *editor, uint32_t seed, int actions) {
    ed_app app = {.editor = editor};
    char *first = ed_document_text(editor->document);
    for (int i = 0; i < actions; i++) {
        do_anything(&app, &seed);
        if (editor->simulation) {
            ed_advance(editor->simulation, 0.02f);
        } else if (!editor->pointer.down && i % 16 == 0) {
            ed_check(editor);
        }
        ed_draw_overlay(editor, &app.sketch);
        assert_true(editor->pointer.down || (editor->document->depth == 0 && !editor->previews));
    }
    ed_stop_simulation(editor);
    ed_interrupt(editor);
    assert_true(editor->document->steps.count > 0);
    while (ed_undo(editor->document)) {
    }
    char *last = ed_document_text(editor->document);
    assert_string_equal(last, first);
    free(first);
    free(last);
    ed_free_sketch(&app.sketch);
    close_desk(editor);
}

// KARMIC_SEED gives other sittings.
static uint32_t first_seed(void) {
    const char *given = getenv("KARMIC_SEED");
    return given ? (uint32_t)strtoul(given, NULL, 10) : 1;
}

TEST(a_sitting_at_a_new_map_leaves_no_step_open_and_undoes_whole) {
    sit_through(open_desk(NULL), first_seed(), 600);
}

TEST(so_does_one_at_a_shipped_map) {
    ed_editor *editor = open_desk(NULL);
    require(ed_adopt(editor, ed_document_open(editor->registry, KARMIC_CONTENT "/Maps/Crane.t3d",
                                              &editor->log)));
    sit_through(editor, first_seed(), 300);
}

TEST(so_does_one_at_a_ragdoll) {
    ed_editor *editor = open_desk(NULL);
    for (const ke_class_def *const *def = ed_ragdoll_classes; *def; def++) {
        ke_registry_add_class(editor->registry, *def);
    }
    require(ed_open_text(editor, ed_ragdoll_from_mannequin(editor->registry, &editor->log)));
    sit_through(editor, first_seed(), 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(a_sitting_at_a_new_map_leaves_no_step_open_and_undoes_whole),
        IN_SCRATCH(so_does_one_at_a_shipped_map),
        IN_SCRATCH(so_does_one_at_a_ragdoll),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
