// Strings links between two clicks.
#include "tools/anchors.h"

#include "edit/joints.h"
#include "panels/ui.h"

typedef struct chaining {
    ed_anchors anchors;
    ed_chain_plan plan;
} chaining;

static void init(void *state) {
    ((chaining *)state)->plan = (ed_chain_plan){.links = 8, .thickness = 8, .sag = 0.1f};
}

static ed_chain_plan plan_of(ed_editor *editor, const chaining *self) {
    ed_chain_plan plan = self->plan;
    memcpy(plan.ends, self->anchors.ends, sizeof plan.ends);
    plan.loose = !self->anchors.is_on_surface;
    ed_lift_chain(editor->document, &plan);
    return plan;
}

static void release(ed_editor *editor, void *state) {
    chaining *self = state;
    ed_aim_anchor(editor, &self->anchors);
    self->anchors.has_first = !self->anchors.has_first;
    if (self->anchors.has_first) {
        return;
    }
    ed_chain_plan plan = plan_of(editor, self);
    if (ed_add_chain(editor->document, &plan) && !editor->pointer.adds) {
        ed_use_tool(editor, &ed_select_tool);
    }
}

static void draw(ed_editor *editor, void *state, const ed_draw_context *drawing) {
    chaining *self = state;
    ed_draw_anchors(editor, &self->anchors, drawing);
    if (!self->anchors.has_first || !editor->pointer.is_inside) {
        return;
    }
    ed_chain_plan plan = plan_of(editor, self);
    for (int i = 0; i < plan.links; i++) {
        ed_line(drawing->sketch, (ed_pen){ED_WHITE, 2, false}, ed_chain_point(&plan, i),
                ed_chain_point(&plan, i + 1));
        ed_dot(drawing->sketch, (ed_pen){ED_WHITE, 3, false}, ed_chain_point(&plan, i), NULL);
    }
}

static void options(ed_editor *editor, void *state) {
    (void)editor;
    ed_chain_plan *plan = &((chaining *)state)->plan;
    plan->links = (int)ui_number("Links", (float)plan->links, 1, 1000);
    ui_same_line();
    plan->thickness = ui_number("Thickness", plan->thickness, 1, 200);
    ui_same_line();
    plan->sag = ui_number("Sag %", plan->sag * 100, 0, 200) / 100;
}

static const char *hint(const ed_editor *editor, const void *state) {
    (void)editor;
    return ((const chaining *)state)->anchors.has_first
               ? "Click where it ends: on a body, on the world, or in the sky to leave it loose."
               : "Click where the chain starts, on a body or on the world.";
}

const ed_tool ed_chain_tool = {
    .name = "Chain",
    .key = "H",
    .help = "String links between two points",
    .size = sizeof(chaining),
    .init = init,
    .hint = hint,
    .options = options,
    .release = release,
    .cancel = ed_forget_anchors,
    .draw = draw,
};
