// Joins the body that is clicked first to what is clicked second.
#include "tools/anchors.h"

#include "classes/classes.h"
#include "edit/joints.h"
#include "panels/ui.h"

typedef struct joining {
    ed_anchors anchors;
    const char *class_name;
    ke_hinge_type drive;
} joining;

static void init(void *state) {
    ((joining *)state)->class_name = "KHinge";
}

static void release(ed_editor *editor, void *state) {
    joining *self = state;
    ed_document *document = editor->document;
    const ed_anchor *anchor = ed_aim_anchor(editor, &self->anchors);
    const ke_class *cls = ke_registry_find_class(editor->registry, self->class_name);
    if (!self->anchors.has_first) {
        self->anchors.has_first = anchor->slot != ED_NO_SLOT;
        if (!self->anchors.has_first) {
            ed_say(editor, "That is the world. Click the body that should move first");
        }
        return;
    }
    ed_anchor first = self->anchors.ends[0], second = *anchor;
    second.slot = second.slot == first.slot ? ED_NO_SLOT : second.slot;
    // Only the first actor is driven, so a post and then its door means the door on its post.
    if (second.slot != ED_NO_SLOT && ed_actor(document, first.slot)->physics != KE_PHYS_KARMA &&
        ed_actor(document, second.slot)->physics == KE_PHYS_KARMA) {
        first.slot = second.slot;
        second.slot = self->anchors.ends[0].slot;
        if (ed_offset_count(cls) > 0) {
            first.point = second.point;
            second.point = self->anchors.ends[0].point;
        }
    }
    self->anchors.has_first = false;
    if (ed_add_constraint(document, cls, self->drive, &first, &second) != ED_NO_SLOT &&
        !editor->pointer.adds) {
        ed_use_tool(editor, &ed_select_tool);
    }
}

static void draw(ed_editor *editor, void *state, const ed_draw_context *drawing) {
    ed_draw_anchors(editor, state, drawing);
}

static void options(ed_editor *editor, void *state) {
    static const char *const drives[] = {"Free", "Spring", "Motor", "Servo", NULL};
    joining *self = state;
    if (ui_begin_combo("##Type", self->class_name, 11)) {
        ed_classes classes = ed_subclasses(editor->registry, "KConstraint");
        for (int i = 0; i < classes.count; i++) {
            const char *name = ke_class_name(classes.items[i]);
            if (ui_choice(name, ke_same_text(name, self->class_name))) {
                self->class_name = name;
            }
            ui_tooltip(ed_class_help(classes.items[i]));
        }
        ke_array_free(&classes);
        ui_end_combo();
    }
    const ke_class *cls = ke_registry_find_class(editor->registry, self->class_name);
    bool is_powered = ke_is_powered_class(cls);
    for (int drive = 0; drives[drive] && is_powered; drive++) {
        ui_same_line();
        if (ui_toggle(drives[drive], (int)self->drive == drive)) {
            self->drive = (ke_hinge_type)drive;
        }
    }
    if (ed_class_of(cls).has_motor) {
        bool drives_wheel = self->drive == KE_HT_MOTOR;
        ui_same_line();
        if (ui_checkbox("Motor", &drives_wheel)) {
            self->drive = drives_wheel ? KE_HT_MOTOR : KE_HT_NORMAL;
        }
    }
}

static const char *hint(const ed_editor *editor, const void *state) {
    const joining *self = state;
    ed_class_def def = ed_class_of(ke_registry_find_class(editor->registry, self->class_name));
    return def.prompts ? def.prompts[self->anchors.has_first] : "";
}

const ed_tool ed_constraint_tool = {
    .name = "Constraint",
    .key = "C",
    .help = "Join a body to another, or to the world",
    .size = sizeof(joining),
    .init = init,
    .hint = hint,
    .options = options,
    .release = release,
    .cancel = ed_forget_anchors,
    .draw = draw,
};
