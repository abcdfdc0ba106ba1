#include "tools/anchors.h"

#include "view/actor_figure.h"
#include "view/pick.h"

const ed_anchor *ed_aim_anchor(ed_editor *editor, ed_anchors *anchors) {
    ed_anchor *next = &anchors->ends[anchors->has_first];
    anchors->is_on_surface = ed_pick_anchor(editor->document, &editor->camera, editor->pointer.at,
                                            ed_snapping(editor).length > 0, next);
    // In thin air the second is as far from the eye as the first.
    if (!anchors->is_on_surface && anchors->has_first) {
        kp_vec3 gaze = ed_gaze(&editor->camera), level = {gaze.x, gaze.y, 0};
        ed_meet_plane(ed_ray_through(&editor->camera, editor->pointer.at), anchors->ends[0].point,
                      kp_length(level) > 0.3f ? kp_normalize(level) : gaze, &next->point);
    }
    return next;
}

bool ed_forget_anchors(ed_editor *editor, void *state) {
    (void)editor;
    ed_anchors *anchors = state;
    bool had_first = anchors->has_first;
    anchors->has_first = false;
    return had_first;
}

static void draw_anchor(ed_editor *editor, const ed_anchor *anchor, uint32_t color, bool is_aimed,
                        const ed_draw_context *drawing) {
    static const char *const features[] = {"", ": edge", ": middle of the edge", ": corner",
                                           ": centre"};
    const ke_actor *actor = ed_actor(editor->document, anchor->slot);
    kp_vec3 half = kp_scale(anchor->axis, 45 * ed_point_size(drawing->camera, anchor->point));
    if (actor) {
        ed_draw_selected(drawing->sketch, actor, ed_faded(color, 150));
    }
    ed_line(drawing->sketch, (ed_pen){color, 3, false}, kp_sub(anchor->point, half),
            kp_add(anchor->point, half));
    ed_dot(drawing->sketch, (ed_pen){color, 6, false}, anchor->point, NULL);
    if (is_aimed) {
        ed_text(drawing->sketch, color, anchor->point, "%s%s",
                actor ? ke_actor_name(actor) : "The world", features[anchor->feature]);
    }
}

void ed_draw_anchors(ed_editor *editor, ed_anchors *anchors, const ed_draw_context *drawing) {
    if (anchors->has_first) {
        draw_anchor(editor, &anchors->ends[0], ED_ORANGE, false, drawing);
    }
    if (editor->pointer.is_inside) {
        draw_anchor(editor, ed_aim_anchor(editor, anchors),
                    anchors->has_first ? ED_CYAN : ED_ORANGE, true, drawing);
    }
}
