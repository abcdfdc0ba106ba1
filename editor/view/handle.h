// Handles: dots that slide along a line or round a circle, and so set a number.
#pragma once

#include "view/camera.h"
#include "view/sketch.h"

// A line runs through the circle's centre along its axis, and is `radius` to one side of that.
typedef struct ed_rail {
    ed_circle circle;
    bool turns;
} ed_rail;

typedef enum ed_handle_job {
    ED_SETS_PROPERTY,
    ED_TURNS_TARGET, // one part of the turn that a rotation property stands for
    ED_SCRUBS,       // shows a joint's motion, and changes nothing
    ED_PUSHES_FACE,  // of a brush
    ED_STRETCHES,    // one side of a mesh
} ed_handle_job;

typedef struct ed_handle {
    ed_handle_job job;
    ed_rail rail;
    float value, least, most; // in radians or UU
    uint32_t color;
    bool is_ghost; // of something that is not yet switched on
    char label[24];

    char path[48];
    float unit;         // how much of the property one radian or UU is
    const char *set_up; // lines of Property=Value that a drag sets first; may be NULL
    int part;           // the polygon, the side of the box, or the axis of the turn
    kp_vec3 turn;
} ed_handle;

// A KE_ARRAY that has a name.
typedef struct ed_handles {
    ed_handle *items;
    int count, capacity;
} ed_handles;

kp_vec3 ed_on_rail(ed_rail rail, float value);
// The value under the pixel; of the angles that fit, the nearest to `near`. False if the rail is
// seen end on.
bool ed_read_rail(const ed_camera *camera, ed_rail rail, ed_pixel pixel, float near, float *value);
// It may go anywhere until `least` and `most` are set. `path` may be NULL.
ed_handle ed_handle_on(ed_rail rail, float value, uint32_t color, const char *label,
                       const char *path, float unit);
void ed_offer(const ed_draw_context *drawing, ed_handle handle);
// The nearest within reach, or NULL.
const ed_handle *ed_handle_at(const ed_handles *handles, const ed_camera *camera, ed_pixel pixel);
// With `hot`, larger and with its label and value.
void ed_draw_handle(ed_sketch *sketch, const ed_handle *handle, bool hot);
