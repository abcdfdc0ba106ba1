// What the editor draws over the level, as a list that knows no renderer. Every function here takes
// NULL for a sketch, and then does nothing.
#pragma once

#include "edit/shape.h"

// 0xRRGGBBAA.
#define ED_RED 0xF0524DFFu
#define ED_GREEN 0x6FD05AFFu
#define ED_BLUE 0x4D9BFFFFu
#define ED_YELLOW 0xFFD93DFFu
#define ED_ORANGE 0xFF9A3CFFu
#define ED_CYAN 0x45DDE0FFu
#define ED_VIOLET 0xC98BFFFFu
#define ED_WHITE 0xFFFFFFFFu
#define ED_GREY 0xA8B0BCFFu

static inline uint32_t ed_faded(uint32_t color, uint32_t alpha) {
    return (color & 0xFFFFFF00u) | alpha;
}

static inline uint32_t ed_axis_color(int axis) {
    return axis == 0 ? ED_RED : axis == 1 ? ED_GREEN : ED_BLUE;
}

static inline kp_vec3 ed_axis(kp_quat rotation, int axis) {
    return kp_rotate(rotation, kp_v3(axis == 0, axis == 1, axis == 2));
}

typedef enum ed_mark_kind {
    ED_LINE,
    ED_TRIANGLE,
    ED_DOT,  // with a letter in it, if it has text
    ED_TEXT, // beside its point
} ed_mark_kind;

typedef struct ed_pen {
    uint32_t color;
    float size;        // a line's width or a dot's radius, in points
    bool behind_walls; // of a line: what is in front hides it
} ed_pen;

typedef struct ed_mark {
    ed_mark_kind kind;
    ed_pen pen;
    kp_vec3 points[3];
    const char *text;
} ed_mark;

typedef struct ed_sketch {
    KE_ARRAY(ed_mark) marks;
    ke_arena texts;
} ed_sketch;

// A circle, on which an angle is measured from `zero` about `axis`.
typedef struct ed_circle {
    kp_vec3 centre, axis, zero;
    float radius;
} ed_circle;

kp_vec3 ed_on_circle(ed_circle circle, float angle);
ed_circle ed_circle_about(kp_vec3 centre, kp_vec3 axis, float radius);

void ed_clear_sketch(ed_sketch *sketch);
void ed_free_sketch(ed_sketch *sketch);
void ed_line(ed_sketch *sketch, ed_pen pen, kp_vec3 from, kp_vec3 to);
void ed_triangle(ed_sketch *sketch, ed_pen pen, kp_vec3 a, kp_vec3 b, kp_vec3 c);
// `letter` may be NULL.
void ed_dot(ed_sketch *sketch, ed_pen pen, kp_vec3 at, const char *letter);
void ed_text(ed_sketch *sketch, uint32_t color, kp_vec3 at, const char *format, ...) KE_PRINTF(4);
void ed_arc(ed_sketch *sketch, ed_pen pen, ed_circle circle, float from, float to);
void ed_ring(ed_sketch *sketch, ed_pen pen, ed_circle circle);
void ed_sector(ed_sketch *sketch, uint32_t color, ed_circle circle, float from, float to);
// A cone whose tip is at `tip`, pointing along `way`.
void ed_arrowhead(ed_sketch *sketch, uint32_t color, kp_vec3 tip, kp_vec3 way, float length);
void ed_outline(ed_sketch *sketch, ed_pen pen, const ed_box *box);
// Along the pose's Z.
void ed_cylinder(ed_sketch *sketch, ed_pen pen, kp_pose pose, float radius, float half_height);
