#include "view/gizmo.h"

// In points on the screen.
static const float arm_start = 14, arm_length = 68, ring_radius = 62, plane_near = 20,
                   plane_far = 34, reach = 7;

float ed_snap(float value, float step) {
    return step > 0 ? roundf(value / step) * step : value;
}

kp_vec3 ed_snap_point(kp_vec3 point, float step) {
    return kp_v3(ed_snap(point.x, step), ed_snap(point.y, step), ed_snap(point.z, step));
}

static kp_vec3 place(const ed_gizmo *gizmo, const ed_camera *camera, int axis, float along,
                     float next, float last) {
    kp_quat rotation = gizmo->pose.rotation;
    kp_vec3 offset = kp_add(kp_add(kp_scale(ed_axis(rotation, axis), along),
                                   kp_scale(ed_axis(rotation, (axis + 1) % 3), next)),
                            kp_scale(ed_axis(rotation, (axis + 2) % 3), last));
    return kp_add_scaled(gizmo->pose.position, offset, ed_point_size(camera, gizmo->pose.position));
}

static ed_circle ring_of(const ed_gizmo *gizmo, const ed_camera *camera, int axis) {
    kp_pose pose = gizmo->pose;
    return (ed_circle){pose.position, ed_axis(pose.rotation, axis),
                       ed_axis(pose.rotation, (axis + 1) % 3),
                       ring_radius * ed_point_size(camera, pose.position)};
}

kp_vec3 ed_gizmo_grip(const ed_gizmo *gizmo, const ed_camera *camera, int part, float angle) {
    float middle = (plane_near + plane_far) / 2;
    return part == ED_WHOLE           ? gizmo->pose.position
           : gizmo->mode == ED_ROTATE ? ed_on_circle(ring_of(gizmo, camera, part), angle)
           : part < ED_FIRST_PLANE    ? place(gizmo, camera, part, arm_length, 0, 0)
                                      : place(gizmo, camera, part % 3, 0, middle, middle);
}

// An arrow that points at the eye, or a plane seen edge on, cannot be dragged.
static bool is_usable(const ed_gizmo *gizmo, const ed_camera *camera, int part) {
    if (part == ED_WHOLE || gizmo->mode == ED_ROTATE) {
        return part == ED_WHOLE ? gizmo->mode == ED_SCALE : part < ED_FIRST_PLANE;
    }
    kp_vec3 gaze = camera->view == ED_PERSPECTIVE
                       ? kp_normalize(kp_sub(gizmo->pose.position, ed_camera_pose(camera).position))
                       : ed_gaze(camera);
    float facing = fabsf(kp_dot(gaze, ed_axis(gizmo->pose.rotation, part % 3)));
    return part < ED_FIRST_PLANE ? facing < 0.97f : gizmo->mode == ED_MOVE && facing > 0.2f;
}

static void draw_part(const ed_draw_context *drawing, const ed_gizmo *gizmo, int part,
                      uint32_t color) {
    const ed_camera *camera = drawing->camera;
    kp_vec3 grip = ed_gizmo_grip(gizmo, camera, part, 0);
    ed_pen pen = {color, 2.5f, false};
    if (part == ED_WHOLE) {
        ed_dot(drawing->sketch, (ed_pen){color, 7, false}, grip, NULL);
    } else if (gizmo->mode == ED_ROTATE) {
        ed_ring(drawing->sketch, pen, ring_of(gizmo, camera, part));
    } else if (part >= ED_FIRST_PLANE) {
        kp_vec3 corners[4];
        for (int i = 0; i < 4; i++) {
            corners[i] = place(gizmo, camera, part % 3, 0, i & 1 ? plane_far : plane_near,
                               i & 2 ? plane_far : plane_near);
        }
        pen.color = ed_faded(color, 150);
        ed_triangle(drawing->sketch, pen, corners[0], corners[1], corners[3]);
        ed_triangle(drawing->sketch, pen, corners[0], corners[3], corners[2]);
    } else {
        float point = ed_point_size(camera, gizmo->pose.position);
        kp_vec3 way = ed_axis(gizmo->pose.rotation, part);
        ed_line(drawing->sketch, pen, place(gizmo, camera, part, arm_start, 0, 0), grip);
        if (gizmo->mode == ED_MOVE) {
            ed_arrowhead(drawing->sketch, color, kp_add_scaled(grip, way, 12 * point), way,
                         16 * point);
        } else {
            ed_box knob = {{grip, gizmo->pose.rotation}, {4 * point, 4 * point, 4 * point}};
            ed_outline(drawing->sketch, pen, &knob);
        }
    }
}

void ed_draw_gizmo(const ed_draw_context *drawing, const ed_gizmo *gizmo, int hot_part) {
    for (int part = ED_WHOLE; part >= 0; part--) {
        if (is_usable(gizmo, drawing->camera, part)) {
            uint32_t color = part == ED_WHOLE ? ED_WHITE : ed_axis_color(part % 3);
            draw_part(drawing, gizmo, part, part == hot_part ? ED_YELLOW : color);
        }
    }
}

static float gap_to_part(const ed_gizmo *gizmo, const ed_camera *camera, int part, ed_pixel pixel) {
    if (part >= ED_FIRST_PLANE) {
        return ed_gap_to_point(camera, pixel, ed_gizmo_grip(gizmo, camera, part, 0)) - 2;
    }
    if (gizmo->mode != ED_ROTATE) {
        return ed_gap_to_line(camera, pixel, place(gizmo, camera, part, arm_start, 0, 0),
                              place(gizmo, camera, part, arm_length + 10, 0, 0));
    }
    ed_circle ring = ring_of(gizmo, camera, part);
    float least = INFINITY;
    for (int i = 0; i < 48; i++) {
        least =
            kp_min(least, ed_gap_to_line(camera, pixel, ed_on_circle(ring, (float)i * KP_PI / 24),
                                         ed_on_circle(ring, (float)(i + 1) * KP_PI / 24)));
    }
    return least;
}

int ed_gizmo_part_at(const ed_gizmo *gizmo, const ed_camera *camera, ed_pixel pixel) {
    int best = ED_NO_PART;
    float least = reach;
    for (int part = 0; part <= ED_WHOLE; part++) {
        float gap =
            is_usable(gizmo, camera, part) ? gap_to_part(gizmo, camera, part, pixel) : least;
        best = gap < least ? part : best;
        least = kp_min(gap, least);
    }
    return best;
}

static bool slide(const ed_gizmo_drag *drag, const ed_camera *camera, ed_pixel pixel,
                  kp_vec3 *travel) {
    kp_pose pose = drag->gizmo.pose;
    kp_vec3 axis = ed_axis(pose.rotation, drag->part % 3), points[2];
    for (int i = 0; i < 2; i++) {
        ed_ray ray = ed_ray_through(camera, i ? pixel : drag->from);
        float along = 0;
        if (drag->part < ED_FIRST_PLANE ? !ed_meet_line(ray, pose.position, axis, &along)
                                        : !ed_meet_plane(ray, pose.position, axis, &points[i])) {
            return false;
        }
        points[i] = drag->part < ED_FIRST_PLANE ? kp_scale(axis, along) : points[i];
    }
    *travel = kp_unrotate(pose.rotation, kp_sub(points[1], points[0]));
    return true;
}

static float snapped_growth(float growth, float size, float step) {
    growth = kp_max(growth, -0.99f);
    return step > 0 && size > 0
               ? kp_max(size + ed_snap(size * growth, step), kp_min(step, size)) / size - 1
               : growth;
}

static bool grow(const ed_gizmo_drag *drag, const ed_camera *camera, ed_pixel pixel, float step,
                 kp_vec3 *growth) {
    kp_vec3 size = drag->gizmo.size, travel;
    if (drag->part == ED_WHOLE) {
        float points = (pixel.x - drag->from.x + drag->from.y - pixel.y) / camera->density;
        float even =
            snapped_growth(exp2f(points / 100) - 1, kp_max(size.x, kp_max(size.y, size.z)), step);
        *growth = kp_v3(even, even, even);
        return true;
    }
    kp_vec3 pick = ed_axis(kp_quat_identity(), drag->part);
    if (!slide(drag, camera, pixel, &travel)) {
        return false;
    }
    float arm = arm_length * ed_point_size(camera, drag->gizmo.pose.position);
    *growth = kp_scale(pick, snapped_growth(kp_dot(travel, pick) / arm, kp_dot(size, pick), step));
    return true;
}

bool ed_gizmo_motion(ed_gizmo_drag *drag, const ed_camera *camera, ed_pixel pixel, ed_steps steps,
                     ed_motion *motion) {
    const ed_gizmo *gizmo = &drag->gizmo;
    *motion = (ed_motion){.pivot = gizmo->pose, .turn = kp_quat_identity()};
    if (gizmo->mode == ED_SCALE) {
        return grow(drag, camera, pixel, steps.length, &motion->growth);
    }
    if (gizmo->mode == ED_MOVE) {
        kp_vec3 travel = {0};
        bool meets = slide(drag, camera, pixel, &travel);
        motion->shift = kp_rotate(gizmo->pose.rotation, ed_snap_point(travel, steps.length));
        return meets;
    }
    ed_rail ring = {ring_of(gizmo, camera, drag->part), true};
    kp_vec3 toward_eye = kp_neg(ed_gaze(camera));
    float nearest = atan2f(kp_dot(toward_eye, kp_cross(ring.circle.axis, ring.circle.zero)),
                           kp_dot(toward_eye, ring.circle.zero));
    float start, now;
    ed_read_rail(camera, ring, drag->from, nearest, &start);
    ed_read_rail(camera, ring, pixel, start + drag->angle, &now);
    drag->angle = now - start;
    motion->turn = kp_quat_from_axis_angle(ring.circle.axis, ed_snap(drag->angle, steps.angle));
    return true;
}
