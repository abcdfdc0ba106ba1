// Choosing two anchors by two clicks, as the constraint and chain tools do.
#pragma once

#include "edit/anchor.h"
#include "editor.h"

typedef struct ed_anchors {
    ed_anchor ends[2];
    bool has_first;
    bool is_on_surface; // of the one under the mouse
} ed_anchors;

// Puts the next anchor under the mouse, and returns it.
const ed_anchor *ed_aim_anchor(ed_editor *editor, ed_anchors *anchors);
// The `cancel` of a tool whose state starts with its anchors.
bool ed_forget_anchors(ed_editor *editor, void *state);
void ed_draw_anchors(ed_editor *editor, ed_anchors *anchors, const ed_draw_context *drawing);
