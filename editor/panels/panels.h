// The panels round the viewport. Each fills the ui panel that it is called in.
#pragma once

#include "editor.h"
#include "panels/ui.h"

enum {
    ED_SEARCH_SIZE = 64
};

typedef struct ed_panels {
    char item_search[ED_SEARCH_SIZE], actor_search[ED_SEARCH_SIZE], property_search[ED_SEARCH_SIZE];
    bool focuses_search, focuses_name; // in the next frame

    ed_slots listed; // in the outliner, and what that list was made from
    char listed_search[ED_SEARCH_SIZE];
    int listed_revision, listed_document, followed, anchor_row;

    bool only_changed;
    bool is_sliding; // a value is being dragged, in one step to undo
    double slide_from;

    bool shows_log;
} ed_panels;

// Whether `text`, which may be NULL, has the search in it, in any case.
bool ed_matches(const char *text, const char *search);

void ed_palette_panel(ed_editor *editor, ed_panels *panels);
void ed_outliner_panel(ed_editor *editor, ed_panels *panels);
void ed_inspector_panel(ed_editor *editor, ed_panels *panels);
void ed_problems_panel(ed_editor *editor, ed_panels *panels);
void ed_timeline_panel(ed_editor *editor);
void ed_status_panel(ed_editor *editor, bool shows_note);
// Plots the path in the simulation, now or once there is one.
void ed_show_plot(ed_editor *editor, const char *path);
