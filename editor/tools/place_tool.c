// Puts the palette's item where the user clicks.
#include "editor.h"

#include "panels/ui.h"
#include "view/pick.h"

// Snapped along the surface, and never off it.
static ed_hit spot(ed_editor *editor) {
    ed_hit hit;
    ed_pick_surface(editor->document, &editor->camera, editor->pointer.at, &hit);
    kp_vec3 shift = kp_sub(ed_snap_point(hit.point, ed_snapping(editor).length), hit.point);
    hit.point = kp_add(hit.point, kp_add_scaled(shift, hit.normal, -kp_dot(shift, hit.normal)));
    return hit;
}

static void release(ed_editor *editor, void *state) {
    (void)state;
    ed_hit hit = spot(editor);
    ed_place(editor->document, &editor->items.items[editor->item], hit.point, hit.normal);
    if (!editor->pointer.adds) {
        ed_use_tool(editor, &ed_select_tool);
    }
}

static void draw(ed_editor *editor, void *state, const ed_draw_context *drawing) {
    (void)state;
    if (editor->pointer.is_inside) {
        ed_hit hit = spot(editor);
        ed_pen pen = {ED_YELLOW, 2, false};
        ed_ring(drawing->sketch, pen, ed_circle_about(hit.point, hit.normal, 25));
        ed_line(drawing->sketch, pen, hit.point, kp_add_scaled(hit.point, hit.normal, 25));
        ed_text(drawing->sketch, ED_YELLOW, hit.point, "%s",
                editor->items.items[editor->item].name);
    }
}

static void options(ed_editor *editor, void *state) {
    (void)state;
    ui_text(UI_PLAIN, "%s, from the palette", editor->items.items[editor->item].name);
}

static const char *hint(const ed_editor *editor, const void *state) {
    (void)editor;
    (void)state;
    return "Click where it should stand. Hold Shift to place several.";
}

const ed_tool ed_place_tool = {
    .name = "Place",
    .key = "P",
    .help = "Place what is chosen in the palette",
    .hint = hint,
    .options = options,
    .release = release,
    .draw = draw,
};
