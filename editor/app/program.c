// karmic-editor, from its command line to its end.
#include "app/app.h"

#include "command.h"
#include "content.h"

#include <karmic/editor.h>
#include <karmic/engine/platform.h>

#include <stdio.h>

// A file that is empty, or does not exist yet, is a new map that will be saved there.
static bool open_operand(ed_app *app, const char *operand) {
    ed_editor *editor = app->editor;
    kg_session *session = app->session;
    ke_file_status status = ke_stat(operand);
    if (ke_ends_with(operand, ".t3d") &&
        (status.error || (status.kind == KE_FILE_REGULAR && status.size == 0))) {
        app->files.written = status.modified;
        ed_document_set_path(editor->document, operand);
        ed_say(editor, "%s is a new map", operand);
        return !status.error || kg_check_writable(session, operand);
    }
    char *path = kg_find_map(session->content, operand, &session->log);
    ke_log heard = editor->log;
    editor->log = session->log;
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
    kg_session *session = app->session;
    const char *chosen = session->options.screenshot;
    char *png = chosen ? ke_copy_string(chosen) : kg_picture_path("Editor", 0);
    int errors = session->log.errors;
    take_picture(app, png);
    if (session->log.errors == errors) {
        printf("There is no display to edit on. A picture of the editor is %s\n", png);
    }
    free(png);
    return session->log.errors == errors ? KG_EXIT_DONE : KG_EXIT_BAD_INPUT;
}

static int edit_on_screen(ed_app *app) {
    if (ed_find_orphan(&app->dialogs.orphan)) {
        ed_show_dialog(app, ED_ASK_TO_RECOVER);
    }
    ke_defer_interrupt();
    while (!app->is_quitting && !ke_interrupted()) {
        ed_run_frame(app);
    }
    if (app->session->options.screenshot) {
        take_picture(app, app->session->options.screenshot);
    }
    if (ke_interrupted() && !app->is_quitting && ed_is_modified(app->editor->document)) {
        ke_note(&app->session->log, ke_at(NULL, 0),
                "the unsaved changes will be offered at the next start");
    }
    return ke_interrupted() ? KG_EXIT_INTERRUPTED : KG_EXIT_DONE;
}

static int edit(kg_session *session) {
    const kg_words *operands = &session->options.operands;
    ed_app *app =
        kg_check_writable(session, session->options.screenshot) ? ed_open_app(session) : NULL;
    if (!app) {
        return KG_EXIT_BAD_INPUT;
    }
    int status = operands->count && !open_operand(app, operands->items[0]) ? KG_EXIT_BAD_INPUT
                 : kv_window_is_on_screen(app->display.window)             ? edit_on_screen(app)
                                                                           : edit_unseen(app);
    ed_close_app(app, !app->is_quitting);
    return status;
}

int ed_main(int argc, char **argv, const kg_program *program) {
    static const kg_command command = {
        NULL,
        "[MAP]",
        0,
        1,
        KG_FOR_EDITOR,
        edit,
        "edit a map, or make a ragdoll from a .ka file or a skinned mesh"};
    return kg_main_of("karmic-editor", &command, argc, argv, program);
}
