#include "view/handle.h"

#include <karmic/engine/platform.h>

#include <stdio.h>

static const float reach = 10;

kp_vec3 ed_on_rail(ed_rail rail, float value) {
    return rail.turns ? ed_on_circle(rail.circle, value)
                      : kp_add_scaled(ed_on_circle(rail.circle, 0), rail.circle.axis, value);
}

// A ring that is seen edge on has no plane to point at, so the nearest place on it is searched for.
static float search_ring(const ed_camera *camera, ed_circle circle, ed_pixel pixel, float near) {
    float best = near, least = INFINITY;
    for (int degrees = -60; degrees <= 60; degrees++) {
        float angle = near + (float)degrees * KP_PI / 180;
        float gap = ed_gap_to_point(camera, pixel, ed_on_circle(circle, angle)) +
                    0.01f * fabsf((float)degrees);
        best = gap < least ? angle : best;
        least = kp_min(gap, least);
    }
    return best;
}

bool ed_read_rail(const ed_camera *camera, ed_rail rail, ed_pixel pixel, float near, float *value) {
    ed_ray ray = ed_ray_through(camera, pixel);
    ed_circle circle = rail.circle;
    kp_vec3 point;
    if (!rail.turns) {
        return ed_meet_line(ray, ed_on_rail(rail, 0), circle.axis, value);
    }
    if (fabsf(kp_dot(ray.direction, circle.axis)) < 0.08f ||
        !ed_meet_plane(ray, circle.centre, circle.axis, &point)) {
        *value = search_ring(camera, circle, pixel, near);
        return true;
    }
    kp_vec3 way = kp_sub(point, circle.centre);
    float angle = atan2f(kp_dot(way, kp_cross(circle.axis, circle.zero)), kp_dot(way, circle.zero));
    *value = near + remainderf(angle - near, 2 * KP_PI);
    return true;
}

ed_handle ed_handle_on(ed_rail rail, float value, uint32_t color, const char *label,
                       const char *path, float unit) {
    ed_handle handle = {.rail = rail,
                        .value = value,
                        .least = -INFINITY,
                        .most = INFINITY,
                        .color = color,
                        .unit = unit};
    ke_snprintf(handle.label, sizeof handle.label, "%s", label);
    ke_snprintf(handle.path, sizeof handle.path, "%s", path ? path : "");
    return handle;
}

void ed_offer(const ed_draw_context *drawing, ed_handle handle) {
    if (drawing->handles) {
        ke_array_push(drawing->handles, handle);
    }
}

const ed_handle *ed_handle_at(const ed_handles *handles, const ed_camera *camera, ed_pixel pixel) {
    const ed_handle *best = NULL;
    float least = reach;
    for (int i = 0; i < handles->count; i++) {
        const ed_handle *handle = &handles->items[i];
        kp_vec3 at = ed_on_rail(handle->rail, handle->value);
        float gap = ed_gap_to_point(camera, pixel, at), ignored;
        // Of two that lie together, as both ends of no travel do, the later is on top.
        if (gap < least + 0.01f && ed_read_rail(camera, handle->rail, pixel, 0, &ignored)) {
            least = gap;
            best = handle;
        }
    }
    return best;
}

void ed_draw_handle(ed_sketch *sketch, const ed_handle *handle, bool hot) {
    kp_vec3 at = ed_on_rail(handle->rail, handle->value);
    uint32_t color = handle->is_ghost && !hot ? ed_faded(handle->color, 110) : handle->color;
    ed_dot(sketch, (ed_pen){.color = color, .size = hot ? 8 : 5.5f}, at, NULL);
    if (hot && handle->rail.turns) {
        ed_text(sketch, color, at, "%s %.4g°", handle->label,
                (double)(handle->value * 180 / KP_PI));
    } else if (hot) {
        ed_text(sketch, color, at, "%s %.5g", handle->label, (double)handle->value);
    }
}
