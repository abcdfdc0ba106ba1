// The palette of what can be placed, and the list of what has been.
#include "panels/panels.h"

#include <karmic/engine/platform.h>

#include <stdio.h>

bool ed_matches(const char *text, const char *search) {
    return !*search || (text && ke_contains_text(text, search));
}

void ed_palette_panel(ed_editor *editor, ed_panels *panels) {
    ui_search("##Find a class", panels->item_search, ED_SEARCH_SIZE, "Find something to place",
              false);
    ui_begin_list("items", 0);
    const char *group = NULL;
    bool is_open = false;
    for (int i = 0, groups = 0; i < editor->items.count; i++) {
        const ed_item *item = &editor->items.items[i];
        if (!ed_matches(item->name, panels->item_search)) {
            continue;
        }
        if (!group || strcmp(group, item->group) != 0) {
            group = item->group;
            is_open = ui_heading(group, groups++ < 2, panels->item_search[0]);
        }
        if (is_open && ui_row(i, item->name, UI_PLAIN, NULL,
                              editor->tool == &ed_place_tool && editor->item == i)) {
            ed_stop_simulation(editor);
            editor->item = i;
            ed_use_tool(editor, &ed_place_tool);
        }
        ui_tooltip(is_open ? item->help : NULL);
    }
    ui_end_list();
}

static const char *class_of(const ke_actor *actor) {
    return ke_missing_class(actor) ? ke_missing_class(actor) : ke_class_name(actor->object.cls);
}

static void list_actors(ed_editor *editor, ed_panels *panels) {
    ed_document *document = editor->document;
    const char *search = panels->actor_search;
    if (panels->listed_revision == document->revision &&
        panels->listed_document == editor->document_count &&
        !strcmp(panels->listed_search, search)) {
        return;
    }
    panels->listed_revision = document->revision;
    panels->listed_document = editor->document_count;
    ke_snprintf(panels->listed_search, ED_SEARCH_SIZE, "%s", search);
    panels->listed.count = 0;
    for (int slot = 0; slot < document->slots.count; slot++) {
        const ke_actor *actor = ed_actor(document, slot);
        if (actor &&
            (ed_matches(ke_actor_name(actor), search) || ed_matches(class_of(actor), search) ||
             ed_matches(actor->tag.text, search) || ed_matches(actor->event.text, search))) {
            ke_array_push(&panels->listed, slot);
        }
    }
}

// Shift takes a run of rows, and Ctrl one more.
static void click_row(ed_editor *editor, ed_panels *panels, int row) {
    ed_document *document = editor->document;
    const int *slots = panels->listed.items;
    ed_interrupt(editor);
    if (editor->pointer.adds && panels->anchor_row < panels->listed.count) {
        for (int i = panels->anchor_row; i != row; i += i < row ? 1 : -1) {
            ed_select(document, slots[i], true);
        }
        ed_select(document, slots[row], true);
    } else if (editor->pointer.flips_snap) {
        ed_select(document, slots[row], !document->slots.items[slots[row]].selected);
    } else {
        ed_select_only(document, slots[row]);
    }
    panels->anchor_row = row;
}

void ed_outliner_panel(ed_editor *editor, ed_panels *panels) {
    ed_document *document = editor->document;
    bool takes_all = ui_search("##Find an actor", panels->actor_search, ED_SEARCH_SIZE,
                               "Find by name, class or Tag", panels->focuses_search);
    panels->focuses_search = false;
    list_actors(editor, panels);
    if (takes_all) {
        ed_select_these(document, &panels->listed);
    }
    ui_begin_list("actors", 0);
    int main = ed_main_selection(document), clicked = -1;
    for (int row = 0; row < panels->listed.count && main != panels->followed; row++) {
        if (panels->listed.items[row] == main) {
            ui_scroll_to_row(row);
        }
    }
    panels->followed = main;
    for (int row, end; ui_visible_rows(panels->listed.count, &row, &end);) {
        for (; row < end; row++) {
            int slot = panels->listed.items[row];
            const ke_actor *actor = ed_actor(document, slot);
            bool is_known = !ke_missing_class(actor);
            if (ui_row(slot, ke_actor_name(actor), is_known ? UI_PLAIN : UI_DIM, class_of(actor),
                       document->slots.items[slot].selected)) {
                clicked = row;
            }
            if (ui_is_double_clicked()) {
                ed_focus_selection(editor);
            }
        }
    }
    ui_end_list();
    if (clicked >= 0 && editor->picking_for[0]) {
        ed_name_picked(editor, panels->listed.items[clicked]);
    } else if (clicked >= 0) {
        click_row(editor, panels, clicked);
    }
}
