#include "view/sketch.h"

static const float arc_step = KP_PI / 24;

kp_vec3 ed_on_circle(ed_circle circle, float angle) {
    kp_vec3 way = kp_add(kp_scale(circle.zero, cosf(angle)),
                         kp_scale(kp_cross(circle.axis, circle.zero), sinf(angle)));
    return kp_add_scaled(circle.centre, way, circle.radius);
}

ed_circle ed_circle_about(kp_vec3 centre, kp_vec3 axis, float radius) {
    return (ed_circle){centre, axis, kp_perpendicular(axis), radius};
}

void ed_clear_sketch(ed_sketch *sketch) {
    sketch->marks.count = 0;
    ke_arena_free(&sketch->texts);
}

void ed_free_sketch(ed_sketch *sketch) {
    ed_clear_sketch(sketch);
    ke_array_free(&sketch->marks);
}

static void add(ed_sketch *sketch, ed_mark mark) {
    if (sketch) {
        mark.text = mark.text ? ke_arena_string(&sketch->texts, mark.text) : NULL;
        ke_array_push(&sketch->marks, mark);
    }
}

void ed_line(ed_sketch *sketch, ed_pen pen, kp_vec3 from, kp_vec3 to) {
    add(sketch, (ed_mark){ED_LINE, pen, {from, to}, NULL});
}

void ed_triangle(ed_sketch *sketch, ed_pen pen, kp_vec3 a, kp_vec3 b, kp_vec3 c) {
    add(sketch, (ed_mark){ED_TRIANGLE, pen, {a, b, c}, NULL});
}

void ed_dot(ed_sketch *sketch, ed_pen pen, kp_vec3 at, const char *letter) {
    add(sketch, (ed_mark){ED_DOT, pen, {at}, letter});
}

void ed_text(ed_sketch *sketch, uint32_t color, kp_vec3 at, const char *format, ...) {
    ke_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    ke_text_vprintf(&text, format, arguments);
    va_end(arguments);
    add(sketch, (ed_mark){ED_TEXT, {.color = color}, {at}, ke_text_string(&text)});
    ke_text_free(&text);
}

// Past two turns there is nothing more to see.
static int steps_in(float from, float *to) {
    *to = kp_clamp(*to, from - 4 * KP_PI, from + 4 * KP_PI);
    return (int)(fabsf(*to - from) / arc_step) + 1;
}

void ed_arc(ed_sketch *sketch, ed_pen pen, ed_circle circle, float from, float to) {
    int steps = sketch ? steps_in(from, &to) : 0;
    for (int i = 0; i < steps; i++) {
        float step = (to - from) / (float)steps, angle = from + step * (float)i;
        ed_line(sketch, pen, ed_on_circle(circle, angle), ed_on_circle(circle, angle + step));
    }
}

void ed_ring(ed_sketch *sketch, ed_pen pen, ed_circle circle) {
    ed_arc(sketch, pen, circle, 0, 2 * KP_PI);
}

void ed_sector(ed_sketch *sketch, uint32_t color, ed_circle circle, float from, float to) {
    int steps = sketch ? steps_in(from, &to) : 0;
    for (int i = 0; i < steps; i++) {
        float step = (to - from) / (float)steps, angle = from + step * (float)i;
        ed_triangle(sketch, (ed_pen){.color = color}, circle.centre, ed_on_circle(circle, angle),
                    ed_on_circle(circle, angle + step));
    }
}

void ed_arrowhead(ed_sketch *sketch, uint32_t color, kp_vec3 tip, kp_vec3 way, float length) {
    ed_circle base = ed_circle_about(kp_add_scaled(tip, way, -length), way, length * 0.36f);
    for (int i = 0; i < 8; i++) {
        ed_triangle(sketch, (ed_pen){.color = color}, tip, ed_on_circle(base, (float)i * KP_PI / 4),
                    ed_on_circle(base, (float)(i + 1) * KP_PI / 4));
    }
}

void ed_outline(ed_sketch *sketch, ed_pen pen, const ed_box *box) {
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 1; axis < 8; axis *= 2) {
            if (!(corner & axis)) {
                ed_line(sketch, pen, ed_box_corner(box, corner), ed_box_corner(box, corner | axis));
            }
        }
    }
}

void ed_cylinder(ed_sketch *sketch, ed_pen pen, kp_pose pose, float radius, float half_height) {
    ed_circle ends[2];
    for (int end = 0; end < 2; end++) {
        ends[end] = (ed_circle){kp_to_world(pose, kp_v3(0, 0, end ? half_height : -half_height)),
                                ed_axis(pose.rotation, 2), ed_axis(pose.rotation, 0), radius};
        ed_ring(sketch, pen, ends[end]);
    }
    for (int i = 0; i < 4; i++) {
        float angle = (float)i * KP_PI / 2;
        ed_line(sketch, pen, ed_on_circle(ends[0], angle), ed_on_circle(ends[1], angle));
    }
}
