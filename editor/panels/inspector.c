// The selection's properties, by category.
#include "panels/rows.h"

#include "edit/names.h"

static const char *category_of(const ke_property *property) {
    return property->category && *property->category ? property->category : "Variables";
}

// The nearest that all the selected actors descend from.
static const ke_class *shared_class(ed_editor *editor, const ke_class *cls) {
    const ed_slots *selection = &editor->document->selection;
    for (int i = 0; i < selection->count; i++) {
        const ke_actor *actor = ed_actor(editor->document, selection->items[i]);
        while (!ke_class_is(actor->object.cls, cls)) {
            cls = ke_class_parent(cls);
        }
    }
    return cls;
}

static bool is_placement(const ke_actor *actor, const ke_property *property) {
    return property->effects & KE_AFFECTS_POSE ||
           property == ke_field_property(&actor->object, &actor->draw_scale_3d);
}

static bool is_in(const ed_rows *rows, const ke_property *property, const char *category) {
    return !is_placement(rows->actor, property) && ke_same_text(category_of(property), category) &&
           ed_row_shows(rows, &rows->actor->object, property);
}

static void show_category(ed_rows *rows, const ke_class *cls, const char *category, bool is_open) {
    int first = 0, count = ke_class_property_count(cls);
    while (first < count && !is_in(rows, ke_class_property(cls, first), category)) {
        first++;
    }
    bool is_sifted = rows->panels->property_search[0] || rows->panels->only_changed;
    if (first == count || !ui_heading(category, is_open, is_sifted) ||
        !ui_begin_table(category, 0.54f)) {
        return;
    }
    for (int i = first; i < count; i++) {
        if (is_in(rows, ke_class_property(cls, i), category)) {
            ed_property_row(rows, &rows->actor->object, "", ke_class_property(cls, i));
        }
    }
    ui_end_table();
}

static void show_placement(ed_rows *rows) {
    const ke_actor *actor = rows->actor;
    if (actor == ke_first_actor(actor->level) || !ui_begin_table("placement", 0.36f)) {
        return;
    }
    for (int i = 0; i < ke_class_property_count(actor->object.cls); i++) {
        const ke_property *property = ke_class_property(actor->object.cls, i);
        bool applies = property->unit || actor->static_mesh.text || actor->mesh.text;
        if (is_placement(rows->actor, property) && applies &&
            ed_row_shows(rows, &actor->object, property)) {
            ed_property_row(rows, &actor->object, "", property);
        }
    }
    ui_end_table();
}

// Whether a category is, in an actor's inspector, one that matters at first sight.
static bool starts_open(const ke_actor *actor, const char *category, bool is_general) {
    unsigned effects = 0;
    bool has_tag = false;
    for (int i = 0; i < ke_class_property_count(actor->object.cls); i++) {
        const ke_property *property = ke_class_property(actor->object.cls, i);
        if (ke_same_text(category_of(property), category)) {
            effects |= property->effects;
            has_tag |= property->role == KE_HEARD_EVENT;
        }
    }
    if (!is_general) {
        return !(effects & KE_AFFECTS_FRAMES);
    }
    return has_tag ? !actor->static_mesh.text : effects & KE_AFFECTS_BODY && actor->k_params;
}

// A class's own come before its parent's, and start open with those that its kind is about.
static void show_categories(ed_rows *rows, const ke_class *cls) {
    ke_dictionary seen = {0};
    const ke_actor *actor = rows->actor;
    for (const ke_class *own = cls; ke_class_parent(own); own = ke_class_parent(own)) {
        const ke_class *parent = ke_class_parent(own);
        bool is_general = !ke_class_parent(parent) || ke_same_text(ke_class_name(own), "KActor");
        for (int i = ke_class_property_count(parent); i < ke_class_property_count(own); i++) {
            const char *category = category_of(ke_class_property(own, i));
            if (ke_dictionary_get(&seen, ke_span_of(category))) {
                continue;
            }
            ke_dictionary_put(&seen, ke_span_of(category), rows);
            show_category(rows, cls, category, starts_open(actor, category, is_general));
        }
    }
    ke_dictionary_free(&seen);
}

typedef struct foreign_lines {
    ed_rows *rows;
    bool has_heading, is_open;
} foreign_lines;

static void show_foreign_line(void *context, ke_span key, ke_span value) {
    foreign_lines *self = context;
    const ke_object *object = &self->rows->actor->object;
    ke_span rest = key;
    bool is_unknown = ke_missing_class(self->rows->actor);
    if (!is_unknown && ke_object_property(object, ke_take_word(&rest))) {
        return;
    }
    if (!self->has_heading) {
        self->has_heading = true;
        self->is_open =
            ui_heading("Kept as written", true, false) && ui_begin_table("foreign", 0.48f);
    }
    if (!self->is_open) {
        return;
    }
    char *path = ke_copy_chars(key.chars, key.length),
         *text = ke_copy_chars(value.chars, value.length);
    ui_push_id(path);
    ui_next_cell();
    ui_text(UI_DIM, "%s", path);
    ui_align_right(1.2f);
    if (ui_small_button("×")) {
        ed_request(self->rows, ED_RESET, path, NULL);
    }
    ui_tooltip("Remove the line");
    ui_next_cell();
    const char *typed = ui_field("##value", text, "", 0);
    if (typed) {
        ed_request(self->rows, ED_SET, path, typed);
        self->rows->is_foreign = true;
    }
    self->rows->is_foreign |= self->rows->request == ED_RESET && !strcmp(self->rows->path, path);
    ui_pop_id();
    free(path);
    free(text);
}

static void show_foreign_lines(ed_rows *rows, int slot) {
    ed_block block;
    foreign_lines self = {.rows = rows};
    if (ed_read_block(&block, rows->editor->document, slot)) {
        ed_visit_lines(block.actor, show_foreign_line, &self);
        ed_drop_block(&block);
    }
    if (self.is_open) {
        ui_end_table();
    }
}

static void carry_out(ed_rows *rows, int slot) {
    ed_document *document = rows->editor->document;
    if (rows->is_foreign) {
        ed_set_as_written(document, slot, rows->path, rows->request == ED_SET ? rows->value : NULL);
    } else if (rows->request == ED_SET || rows->request == ED_SLIDE) {
        ed_change_property(rows->editor, slot, rows->path, rows->value);
    } else if (rows->request == ED_RESET) {
        ed_reset(document, slot, rows->path);
    } else if (rows->request == ED_ADD_ELEMENT) {
        ed_add_element(document, slot, rows->path);
    } else {
        ed_remove_element(document, slot, rows->path, rows->index);
    }
}

static void answer(ed_rows *rows) {
    ed_document *document = rows->editor->document;
    ed_panels *panels = rows->panels;
    if (rows->request) {
        char *label = ke_format("%s %s", rows->request == ED_RESET ? "Reset" : "Set", rows->path);
        if (rows->request == ED_SLIDE && !panels->is_sliding) {
            panels->is_sliding = true;
            ed_begin(document, label);
        }
        ed_begin(document, label);
        for (int i = 0; i < document->selection.count; i++) {
            carry_out(rows, document->selection.items[i]);
        }
        ed_commit(document);
        free(label);
    }
    if (panels->is_sliding && !rows->slides && rows->request != ED_SLIDE) {
        panels->is_sliding = false;
        ed_commit(document);
    }
    free(rows->path);
    free(rows->value);
}

// Returns the name that was typed, or NULL.
static char *show_name(ed_rows *rows, const ke_class *cls) {
    ed_editor *editor = rows->editor;
    int count = editor->document->selection.count;
    const char *typed = NULL;
    if (count > 1) {
        ui_text(UI_PLAIN, "%d actors", count);
    } else {
        ui_begin_disabled(editor->simulation != NULL);
        ui_focus_next(rows->panels->focuses_name);
        typed = ui_field("##Name", ke_actor_name(rows->actor), "", ui_room() * 0.52f);
        ui_end_disabled();
    }
    ui_same_line();
    ui_text(UI_DIM, "%s", ke_class_name(cls));
    ui_tooltip(ed_class_help(cls));
    return typed ? ke_copy_string(typed) : NULL;
}

void ed_inspector_panel(ed_editor *editor, ed_panels *panels) {
    ed_document *document = editor->document;
    int slot = ed_main_selection(document);
    ed_rows rows = {.editor = editor, .panels = panels, .actor = ed_live_actor(editor, slot)};
    char *name = NULL;
    if (!rows.actor) {
        ui_paragraph(UI_DIM, slot == ED_NO_SLOT ? "Select an actor to see its properties."
                                                : "This actor is not in the running level.");
    } else {
        const ke_class *cls = shared_class(editor, rows.actor->object.cls);
        name = show_name(&rows, cls);
        ui_checkbox("Changed", &panels->only_changed);
        ui_tooltip("Show only what the map sets");
        ui_same_line();
        ui_search("##Find a property", panels->property_search, ED_SEARCH_SIZE, "Find a property",
                  false);
        ui_push_id(ke_class_name(cls));
        ui_begin_list("properties", 0);
        show_placement(&rows);
        if (!ke_missing_class(rows.actor)) {
            show_categories(&rows, cls);
        }
        if (document->selection.count == 1 && !editor->simulation) {
            show_foreign_lines(&rows, slot);
        }
        ui_end_list();
        ui_pop_id();
    }
    panels->focuses_name = false;
    answer(&rows);
    if (name) {
        ed_rename(document, slot, name);
    }
    free(name);
}
