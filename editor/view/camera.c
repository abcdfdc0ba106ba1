#include "view/camera.h"

static const float nearest = 2, flat_setback = 20000, radians_a_pixel = 0.005f;

ed_camera ed_default_camera(void) {
    return (ed_camera){.focus = {0, 0, 80},
                       .yaw = 0.45f,
                       .pitch = -0.38f,
                       .distance = 750,
                       .size = {1280, 720},
                       .density = 1};
}

static kp_quat rotation_of(const ed_camera *camera) {
    const float yaws[] = {camera->yaw, 0, 0, -KP_PI / 2};
    const float pitches[] = {camera->pitch, -KP_PI / 2, 0, 0};
    return kp_quat_mul(kp_quat_from_axis_angle(kp_v3(0, 0, 1), yaws[camera->view]),
                       kp_quat_from_axis_angle(kp_v3(0, -1, 0), pitches[camera->view]));
}

kp_vec3 ed_gaze(const ed_camera *camera) {
    return kp_rotate(rotation_of(camera), kp_v3(1, 0, 0));
}

kp_pose ed_camera_pose(const ed_camera *camera) {
    kp_quat rotation = rotation_of(camera);
    float back = camera->view == ED_PERSPECTIVE ? camera->distance : flat_setback;
    return (kp_pose){kp_add(camera->focus, kp_rotate(rotation, kp_v3(-back, 0, 0))), rotation};
}

static float uu_a_pixel(const ed_camera *camera, float depth) {
    depth = camera->view == ED_PERSPECTIVE ? depth : camera->distance;
    return 2 * tanf(ED_FIELD_OF_VIEW / 2) * depth / camera->size.y;
}

float ed_view_height(const ed_camera *camera) {
    return uu_a_pixel(camera, camera->distance) * camera->size.y;
}

float ed_point_size(const ed_camera *camera, kp_vec3 at) {
    float depth = kp_max(kp_to_local(ed_camera_pose(camera), at).x, nearest);
    return uu_a_pixel(camera, depth) * camera->density;
}

ed_ray ed_ray_through(const ed_camera *camera, ed_pixel pixel) {
    kp_pose pose = ed_camera_pose(camera);
    float scale = uu_a_pixel(camera, 1);
    kp_vec3 across = {0, (pixel.x - camera->corner.x - camera->size.x / 2) * scale,
                      (camera->corner.y + camera->size.y / 2 - pixel.y) * scale};
    if (camera->view != ED_PERSPECTIVE) {
        return (ed_ray){kp_to_world(pose, across), ed_gaze(camera)};
    }
    across.x = 1;
    return (ed_ray){pose.position, kp_rotate(pose.rotation, kp_normalize(across))};
}

static ed_pixel pixel_of(const ed_camera *camera, kp_vec3 seen) {
    float scale = 1 / uu_a_pixel(camera, seen.x);
    return (ed_pixel){camera->corner.x + camera->size.x / 2 + seen.y * scale,
                      camera->corner.y + camera->size.y / 2 - seen.z * scale};
}

static bool is_behind(const ed_camera *camera, kp_vec3 seen) {
    return camera->view == ED_PERSPECTIVE && !(seen.x >= nearest);
}

bool ed_project(const ed_camera *camera, kp_vec3 point, ed_pixel *pixel) {
    kp_vec3 seen = kp_to_local(ed_camera_pose(camera), point);
    *pixel = is_behind(camera, seen) ? (ed_pixel){0} : pixel_of(camera, seen);
    return !is_behind(camera, seen);
}

bool ed_project_line(const ed_camera *camera, kp_vec3 from, kp_vec3 to, ed_pixel ends[2]) {
    kp_pose pose = ed_camera_pose(camera);
    const kp_vec3 seen[2] = {kp_to_local(pose, from), kp_to_local(pose, to)};
    if (is_behind(camera, seen[0]) && is_behind(camera, seen[1])) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        kp_vec3 end = seen[i], other = seen[!i];
        if (is_behind(camera, end)) {
            end = kp_lerp(end, other, (nearest - end.x) / (other.x - end.x));
        }
        ends[i] = pixel_of(camera, end);
    }
    return true;
}

bool ed_is_in_viewport(const ed_camera *camera, ed_pixel pixel) {
    float x = pixel.x - camera->corner.x, y = pixel.y - camera->corner.y;
    return x >= 0 && y >= 0 && x < camera->size.x && y < camera->size.y;
}

float ed_gap_to_point(const ed_camera *camera, ed_pixel pixel, kp_vec3 point) {
    ed_pixel at;
    return ed_project(camera, point, &at) ? hypotf(at.x - pixel.x, at.y - pixel.y) / camera->density
                                          : INFINITY;
}

float ed_gap_to_line(const ed_camera *camera, ed_pixel pixel, kp_vec3 from, kp_vec3 to) {
    ed_pixel ends[2];
    if (!ed_project_line(camera, from, to, ends)) {
        return INFINITY;
    }
    kp_vec3 along = {ends[1].x - ends[0].x, ends[1].y - ends[0].y, 0};
    kp_vec3 away = {pixel.x - ends[0].x, pixel.y - ends[0].y, 0};
    float share = kp_clamp(kp_dot(away, along) / kp_max(kp_length_squared(along), 1e-6f), 0, 1);
    return kp_distance(away, kp_scale(along, share)) / camera->density;
}

void ed_pan(ed_camera *camera, float dx, float dy) {
    kp_vec3 travel = kp_scale(kp_v3(0, -dx, dy), uu_a_pixel(camera, camera->distance));
    camera->focus = kp_add(camera->focus, kp_rotate(rotation_of(camera), travel));
}

void ed_orbit(ed_camera *camera, float dx, float dy) {
    if (camera->view != ED_PERSPECTIVE) {
        ed_pan(camera, dx, dy);
        return;
    }
    float rate = radians_a_pixel / camera->density;
    camera->yaw = remainderf(camera->yaw + dx * rate, 2 * KP_PI);
    camera->pitch = kp_clamp(camera->pitch - dy * rate, -1.56f, 1.56f);
}

void ed_look_around(ed_camera *camera, float dx, float dy) {
    kp_vec3 eye = ed_camera_pose(camera).position;
    ed_orbit(camera, dx, dy);
    if (camera->view == ED_PERSPECTIVE) {
        camera->focus = kp_add_scaled(eye, ed_gaze(camera), camera->distance);
    }
}

void ed_zoom(ed_camera *camera, ed_pixel pixel, float notches) {
    float distance = kp_clamp(camera->distance * powf(1.18f, notches), 10, 500000);
    kp_vec3 fixed;
    if (ed_meet_plane(ed_ray_through(camera, pixel), camera->focus, ed_gaze(camera), &fixed)) {
        camera->focus = kp_lerp(fixed, camera->focus, distance / camera->distance);
    }
    camera->distance = distance;
}

void ed_fly(ed_camera *camera, kp_vec3 way, float seconds) {
    kp_vec3 level =
        camera->view == ED_PERSPECTIVE ? kp_v3(way.x, way.y, 0) : kp_v3(0, way.y, way.x);
    kp_vec3 travel = kp_add(kp_rotate(rotation_of(camera), level), kp_v3(0, 0, way.z));
    camera->focus = kp_add_scaled(camera->focus, travel, kp_max(camera->distance, 300) * seconds);
}

void ed_frame_bounds(ed_camera *camera, kp_aabb bounds) {
    if (kp_is_finite(bounds.min)) {
        camera->focus = kp_lerp(bounds.min, bounds.max, 0.5f);
        camera->distance = kp_max(1.35f * kp_distance(bounds.min, bounds.max), 150);
    }
}

bool ed_meet_plane(ed_ray ray, kp_vec3 origin, kp_vec3 normal, kp_vec3 *point) {
    float slope = kp_dot(ray.direction, normal);
    float distance = fabsf(slope) > 0.01f ? kp_dot(kp_sub(origin, ray.origin), normal) / slope : -1;
    *point = kp_add_scaled(ray.origin, ray.direction, distance);
    // Rounding on a long ray must not lift the point off its plane.
    *point = kp_add_scaled(*point, normal, kp_dot(kp_sub(origin, *point), normal));
    return distance >= 0;
}

bool ed_meet_line(ed_ray ray, kp_vec3 origin, kp_vec3 axis, float *along) {
    kp_vec3 facing = kp_cross(axis, kp_cross(ray.direction, axis)), point;
    bool meets =
        kp_length(facing) > 0.05f && ed_meet_plane(ray, origin, kp_normalize(facing), &point);
    *along = meets ? kp_dot(kp_sub(point, origin), axis) : 0;
    return meets;
}
