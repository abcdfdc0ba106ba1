// Plays the map as it stands, saved or not, with the game's own code.
#include "app/app.h"

#include <karmic/engine/trace.h>

// The player stands on the floor under the camera or, if there is none, under what it looks at.
static void spawn_here(ed_editor *editor, ke_level *level) {
    const ed_camera *camera = &editor->camera;
    const kp_vec3 tries[2] = {ed_camera_pose(camera).position, camera->focus};
    const ke_actor *pawn =
        (const ke_actor *)ke_class_defaults(ke_registry_find_class(editor->registry, "PlayerPawn"));
    for (int i = camera->view != ED_PERSPECTIVE; i < 2 && pawn; i++) {
        ke_hit floor;
        if (ke_trace_ray(level, tries[i], kp_v3(0, 0, -20000), NULL, &floor) &&
            floor.normal.z > 0.5f) {
            char *command =
                ke_format("spawn PlayerPawn Location=(X=%f,Y=%f,Z=%f) Rotation=(Yaw=%d)",
                          (double)floor.point.x, (double)floor.point.y,
                          (double)(floor.point.z + pawn->collision_height + 1),
                          (int)(camera->yaw / KE_RADIANS_PER_RU));
            ke_level_command(level, command, KE_FROM_USER);
            free(command);
            return;
        }
    }
}

static ke_level *open_level(void *context, const ke_level_def *def) {
    ed_app *app = context;
    ke_level *level = ed_start_level(app->editor->document, def);
    if (level && !app->plays_from_start) {
        spawn_here(app->editor, level);
    }
    return level;
}

void ed_play(ed_app *app) {
    ed_editor *editor = app->editor;
    app->wants_play = false;
    ed_stop_simulation(editor);
    ed_interrupt(editor);
    ed_autosave(editor, &app->files);
    kv_destroy_scene(app->scene);
    app->scene = NULL;

    kg_level_source source = {ed_document_name(editor->document), open_level, app};
    kg_play_end end = kg_play_level(app->session, &app->display, &source, &editor->log);

    kv_accept_text(app->display.window, true);
    ui_take_event(&(kv_event){.type = KV_EVENT_FOCUS_LOST});
    app->title[0] = 0;
    app->now = app->last_input = ke_clock();
    ed_classes_changed(editor);
    if (end == KG_PLAY_CLOSED) {
        ed_run_command(app, ed_command_of(ED_DO_QUIT));
    }
}
