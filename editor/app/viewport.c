// Draws the level, and the sketch over it.
#include "app/app.h"

// While a brush is dragged, its CSG is built as it goes only if that is this quick, in seconds.
static const double live_walls = 0.05;

static kv_color color_of(uint32_t color) {
    return (kv_color){(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8),
                      (uint8_t)color};
}

static void follow_level(ed_app *app) {
    ed_editor *editor = app->editor;
    ed_document *document = editor->document;
    ke_level *level = ed_shown_level(editor);
    if (level == document->level && document->walls_are_stale &&
        (!editor->pointer.down || app->walls_seconds < live_walls)) {
        double start = ke_clock();
        ed_built_level(document);
        app->walls_seconds = ke_clock() - start;
    }
    // A new level can have the address of the last.
    int count = editor->document_count * 7919 + editor->stage_count * 131 + document->level_count +
                (editor->simulation ? editor->simulation->level_count + 1 : 0) * 104729;
    if (!app->scene) {
        app->scene = kv_create_scene(app->display.renderer, level);
    } else if (level != app->scene_level || count != app->scene_count) {
        kv_set_scene_level(app->scene, level);
    }
    app->scene_level = level;
    app->scene_count = count;
}

static void draw_mark(ed_app *app, const ed_mark *mark) {
    const ed_camera *camera = &app->editor->camera;
    const kp_vec3 *points = mark->points;
    uint32_t color = mark->pen.color;
    float size = mark->pen.size * camera->density;
    ed_pixel at[3];
    if (mark->kind == ED_LINE && (mark->pen.behind_walls || mark->pen.size <= 1)) {
        kv_draw_wide_line(app->display.renderer, points[0], points[1], mark->pen.size,
                          color_of(color), !mark->pen.behind_walls);
    } else if (mark->kind == ED_LINE) {
        if (ed_project_line(camera, points[0], points[1], at)) {
            ui_paint_line((const float[]){at[0].x, at[0].y}, (const float[]){at[1].x, at[1].y},
                          color, size);
        }
    } else if (!ed_project(camera, points[0], &at[0])) {
        return;
    } else if (mark->kind == ED_DOT) {
        ui_paint_dot(at[0].x, at[0].y, color, size, mark->text);
    } else if (mark->kind == ED_TEXT) {
        ui_paint_text(at[0].x, at[0].y, color, mark->text);
    } else if (ed_project(camera, points[1], &at[1]) && ed_project(camera, points[2], &at[2])) {
        ui_paint_triangle((const float[]){at[0].x, at[0].y, at[1].x, at[1].y, at[2].x, at[2].y},
                          color);
    }
}

static void draw_compass(const ed_camera *camera) {
    float arm = 26 * camera->density;
    const float root[2] = {camera->corner.x + 1.6f * arm,
                           camera->corner.y + camera->size.y - 1.6f * arm};
    for (int axis = 0; axis < 3; axis++) {
        kp_vec3 seen =
            kp_unrotate(ed_camera_pose(camera).rotation, ed_axis(kp_quat_identity(), axis));
        const float tip[2] = {root[0] + seen.y * arm, root[1] - seen.z * arm};
        if (fabsf(seen.x) < 0.99f) {
            ui_paint_line(root, tip, ed_axis_color(axis), 2 * camera->density);
            ui_paint_dot(tip[0], tip[1], ed_axis_color(axis), 7 * camera->density,
                         (const char[]){"XYZ"[axis], 0});
        }
    }
}

void ed_draw_viewport(ed_app *app) {
    ed_editor *editor = app->editor;
    const ed_camera *camera = &editor->camera;
    kv_renderer *renderer = app->display.renderer;
    bool is_flat = camera->view != ED_PERSPECTIVE;
    follow_level(app);
    kv_frame frame = kg_start_tool_frame(&app->display);
    frame.width = (int)camera->size.x;
    frame.height = (int)camera->size.y;
    frame.camera = (kv_camera){ed_camera_pose(camera), ED_FIELD_OF_VIEW,
                               is_flat ? ed_view_height(camera) : 0, kp_max(camera->distance, 400)};
    frame.camera.pose.position = is_flat ? camera->focus : frame.camera.pose.position;
    if (app->scene) {
        kv_draw_scene(app->scene, 1, NULL, &frame);
    }
    frame.plain = is_flat || !editor->is_lit;
    frame.world_scale = frame.plain ? 1 : frame.world_scale;
    frame.background = (kv_color){52, 58, 68, 255};
    ed_draw_overlay(editor, &app->sketch);
    ui_paint_within((ui_rect){camera->corner.x, camera->corner.y, camera->size.x, camera->size.y});
    for (int i = 0; i < app->sketch.marks.count; i++) {
        draw_mark(app, &app->sketch.marks.items[i]);
    }
    draw_compass(camera);
    kv_render(renderer, &frame);
    kv_show_picture_in(renderer, app->display.window, (int)camera->corner.x, (int)camera->corner.y,
                       frame.width, frame.height);
}
