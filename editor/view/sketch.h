// What the editor draws over the level, as a list that knows no renderer.
#pragma once

#include "edit/shape.h"

typedef enum ed_mark_kind {
    ED_LINE,
    ED_TRIANGLE,
    ED_DOT,  // with a letter in it, if it has text
    ED_TEXT, // beside its point
} ed_mark_kind;

typedef struct ed_mark {
    ed_mark_kind kind;
    ed_pen pen;
    kp_vec3 points[3];
    const char *text;
} ed_mark;

struct ed_sketch {
    KE_ARRAY(ed_mark) marks;
    ke_arena texts;
};

void ed_clear_sketch(ed_sketch *sketch);
void ed_free_sketch(ed_sketch *sketch);
