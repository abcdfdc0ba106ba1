// The arrows, rings and knobs that move, turn and scale the selection.
#pragma once

#include "edit/move.h"
#include "view/handle.h"

typedef enum ed_gizmo_mode {
    ED_MOVE,
    ED_ROTATE,
    ED_SCALE,
} ed_gizmo_mode;

// Parts 0 to 2 are the axes, and 3 to 5 the planes at right angles to them.
enum {
    ED_NO_PART = -1,
    ED_FIRST_PLANE = 3,
    ED_WHOLE = 6, // scales evenly
};

typedef struct ed_gizmo {
    ed_gizmo_mode mode;
    kp_pose pose;
    kp_vec3 size; // of what it scales, along its axes; that is what snaps
} ed_gizmo;

typedef struct ed_gizmo_drag {
    ed_gizmo gizmo;
    int part;
    ed_pixel from;
    float angle; // so far, with its whole turns
} ed_gizmo_drag;

// Zero steps leave a value as it is.
typedef struct ed_steps {
    float length, angle; // UU and radians
} ed_steps;

float ed_snap(float value, float step);
kp_vec3 ed_snap_point(kp_vec3 point, float step);

void ed_draw_gizmo(const ed_draw_context *drawing, const ed_gizmo *gizmo, int hot_part);
int ed_gizmo_part_at(const ed_gizmo *gizmo, const ed_camera *camera, ed_pixel pixel);
// A place on the part to take hold of. For a ring, `angle` says where.
kp_vec3 ed_gizmo_grip(const ed_gizmo *gizmo, const ed_camera *camera, int part, float angle);
// The whole motion since the drag began. False while the mouse points at nothing.
bool ed_gizmo_motion(ed_gizmo_drag *drag, const ed_camera *camera, ed_pixel pixel, ed_steps steps,
                     ed_motion *motion);
