// The handles of the selected actor, and dragging one of them.
#pragma once

#include "editor.h"
#include "view/joint_figure.h"

typedef struct ed_handle_drag {
    bool active, begun; // it has begun once it has moved
    int slot;
    ed_handle handle; // as it was taken
    float grip;       // how far from its value the mouse took it
    float value;
    ed_move move;   // of a stretch, or of what a scrub carries
    ed_box box;     // that is stretched
    ed_joint joint; // that is scrubbed, as it stood
    char *brush;    // the text of one whose face is pushed
} ed_handle_drag;

// Replaces `handles` with those of the main selection, and draws the selection's figures.
void ed_gather_handles(ed_editor *editor, const ed_handle_drag *drag, ed_sketch *sketch,
                       ed_handles *handles);
// The figures and their handles. Returns whether the mouse is on one.
bool ed_draw_handles(ed_editor *editor, const ed_handle_drag *drag, ed_sketch *sketch);
// False if no handle is under the mouse.
bool ed_take_handle(ed_editor *editor, ed_handle_drag *drag);
void ed_drag_handle(ed_editor *editor, ed_handle_drag *drag);
void ed_drop_handle(ed_editor *editor, ed_handle_drag *drag, bool keep);
