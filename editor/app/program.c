// karmic-editor, from its command line to its end.
#include "app/app.h"

#include <karmic/game/tool.h>

#include <karmic/editor.h>
#include <karmic/engine/platform.h>

#include "classes/classes.h"
#include <stdio.h>

// A file that is empty, or does not exist yet, is a new map that will be saved there.
static bool open_operand(ed_app *app, const char *operand) {
    ed_editor *editor = app->editor;
    const kg_request *request = &app->request;
    ke_file_status status = ke_stat(operand);
    if (ke_ends_with(operand, ".t3d") &&
        (status.error || (status.kind == KE_FILE_REGULAR && status.size == 0))) {
        app->files.written = status.modified;
        ed_document_set_path(editor->document, operand);
        ed_say(editor, "%s is a new map", operand);
        return !status.error || kg_check_writable(app->session, operand);
    }
    char *path = kg_find_map(request->content, operand, request->log);
    ke_log heard = editor->log;
    editor->log = *request->log;
    bool opened = path && ed_open_file(editor, &app->files, path, NULL);
    editor->log = heard;
    if (opened && ke_ends_with(path, ".ka")) {
        ke_snprintf(app->dialogs.path, sizeof app->dialogs.path, "%s", path);
        ed_open_chosen(app);
    }
    free(path);
    return opened;
}

static void take_picture(ed_app *app, const char *png) {
    ed_run_frame(app);
    ed_run_frame(app);
    app->picture = png;
    ed_run_frame(app);
}

static int edit_unseen(ed_app *app) {
    const kg_request *request = &app->request;
    const char *chosen = request->screenshot;
    char *png = chosen ? ke_copy_string(chosen) : kg_picture_path("Editor", 0);
    int errors = request->log->errors;
    take_picture(app, png);
    if (request->log->errors == errors) {
        printf("There is no display to edit on. A picture of the editor is %s\n", png);
    }
    free(png);
    return request->log->errors == errors ? KG_EXIT_DONE : KG_EXIT_BAD_INPUT;
}

static int edit_on_screen(ed_app *app) {
    if (ed_find_orphan(&app->dialogs.orphan)) {
        ed_show_dialog(app, ED_ASK_TO_RECOVER);
    }
    ke_defer_interrupt();
    while (!app->is_quitting && !ke_interrupted()) {
        ed_run_frame(app);
    }
    if (app->request.screenshot) {
        take_picture(app, app->request.screenshot);
    }
    if (ke_interrupted() && !app->is_quitting && ed_is_modified(app->editor->document)) {
        ke_note(app->request.log, ke_at(NULL, 0),
                "the unsaved changes will be offered at the next start");
    }
    return ke_interrupted() ? KG_EXIT_INTERRUPTED : KG_EXIT_DONE;
}

static int edit(kg_session *session, void *classes) {
    kg_request request = kg_request_of(session);
    ed_app *app = kg_check_writable(session, request.screenshot) &&
                          ed_describe_classes(request.registry, classes, request.log)
                      ? ed_open_app(session)
                      : NULL;
    if (!app) {
        return KG_EXIT_BAD_INPUT;
    }
    int status = request.map && !open_operand(app, request.map) ? KG_EXIT_BAD_INPUT
                 : kv_window_is_on_screen(app->display.window)  ? edit_on_screen(app)
                                                                : edit_unseen(app);
    ed_close_app(app, !app->is_quitting);
    return status;
}

int ed_main_with(int argc, char **argv, const kg_program *program, const ed_class_def *classes) {
    const kg_tool tool = {"karmic-editor",
                          "edit a map, or make a ragdoll from a .ka file or a skinned mesh", edit,
                          (void *)classes};
    return kg_tool_main(&tool, argc, argv, program);
}

int ed_main(int argc, char **argv, const kg_program *program) {
    return ed_main_with(argc, argv, program, NULL);
}
