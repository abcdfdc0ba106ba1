#include "geometry/patch.h"

// Edges that cross at a smaller sine than this lie along each other.
#define PARALLEL 0.1f

// Two features that face each other. `normal` leads from the reference to the incident one.
typedef struct meeting {
    const kp_feature *reference, *incident;
    kp_vec3 normal;
    float reference_radius, incident_radius, margin;
    kp_patch *patch;
} meeting;

// `gap` is how far the incident core's point is from the reference core.
static void add_point(const meeting *m, kp_vec3 point, float gap) {
    float separation = gap - m->reference_radius - m->incident_radius;
    kp_patch *patch = m->patch;
    patch->points[patch->count] = (kp_patch_point){
        kp_add_scaled(point, m->normal, -m->incident_radius - 0.5f * separation), separation};
    patch->count += separation <= m->margin;
}

static int clip_polygon(const kp_vec3 *corners, int count, kp_vec3 outward, kp_vec3 on_plane,
                        kp_vec3 *kept) {
    int kept_count = 0;
    kp_vec3 last = corners[count - 1];
    float last_out = kp_dot(kp_sub(last, on_plane), outward);
    for (int i = 0; i < count && kept_count < KP_PATCH_POINTS - 2; i++) {
        float out = kp_dot(kp_sub(corners[i], on_plane), outward);
        if ((out > 0) != (last_out > 0)) {
            kept[kept_count++] = kp_lerp(last, corners[i], last_out / (last_out - out));
        }
        kept[kept_count] = corners[i];
        kept_count += out <= 0;
        last = corners[i];
        last_out = out;
    }
    return kept_count;
}

static int clip_polygon_to_face(const meeting *m, kp_vec3 *clipped) {
    const kp_feature *face = m->reference;
    kp_vec3 spare[KP_PATCH_POINTS];
    const kp_vec3 *corners = m->incident->corners;
    int count = m->incident->count;
    for (int i = 0, last = face->count - 1; i < face->count && count > 0; last = i++) {
        kp_vec3 outward = kp_cross(kp_sub(face->corners[i], face->corners[last]), m->normal);
        kp_vec3 *kept = (face->count - i) % 2 ? clipped : spare;
        count = clip_polygon(corners, count, outward, face->corners[i], kept);
        corners = kept;
    }
    return count;
}

static int clip_segment_to_face(const meeting *m, kp_vec3 *clipped) {
    const kp_feature *face = m->reference;
    kp_vec3 start = m->incident->corners[0], end = m->incident->corners[1];
    float from = 0, to = 1;
    for (int i = 0, last = face->count - 1; i < face->count; last = i++) {
        kp_vec3 outward = kp_cross(kp_sub(face->corners[i], face->corners[last]), m->normal);
        float start_out = kp_dot(kp_sub(start, face->corners[i]), outward);
        float end_out = kp_dot(kp_sub(end, face->corners[i]), outward);
        if (start_out > 0 && end_out > 0) {
            return 0;
        }
        if (start_out > 0) {
            from = kp_max(from, start_out / (start_out - end_out));
        } else if (end_out > 0) {
            to = kp_min(to, start_out / (start_out - end_out));
        }
    }
    clipped[0] = kp_lerp(start, end, from);
    clipped[1] = kp_lerp(start, end, to);
    return from > to ? 0 : m->incident->count;
}

static void meet_face(const meeting *m) {
    const kp_feature *face = m->reference;
    kp_vec3 clipped[KP_PATCH_POINTS];
    int count = m->incident->count > 2 ? clip_polygon_to_face(m, clipped)
                                       : clip_segment_to_face(m, clipped);
    kp_vec3 rise = kp_scale(face->normal, 1 / kp_dot(face->normal, m->normal));
    for (int i = 0; i < count; i++) {
        add_point(m, clipped[i], kp_dot(kp_sub(clipped[i], face->corners[0]), rise));
    }
}

// Edges that lie along each other meet at both ends of the stretch that they share.
static void meet_edge(const meeting *m) {
    const kp_vec3 *own = m->reference->corners, *other = m->incident->corners;
    kp_vec3 u = kp_sub(own[1], own[0]), v = kp_sub(other[1], other[0]);
    kp_vec3 flat_u = kp_reject(u, m->normal);
    float uu = kp_dot(flat_u, flat_u), uv = kp_dot(flat_u, v);
    float twist = kp_dot(kp_cross(u, v), m->normal);
    if (!(fabsf(twist) < PARALLEL * fabsf(uv) && uv * uv > 0.5f * kp_dot(u, u) * kp_dot(v, v))) {
        return;
    }
    float start = kp_dot(kp_sub(other[0], own[0]), flat_u);
    float from = kp_clamp(-start / uv, 0, 1), to = kp_clamp((uu - start) / uv, 0, 1);
    for (int i = 0; i < 2 && from != to; i++) {
        float t = i ? to : from;
        kp_vec3 point = kp_add_scaled(other[0], v, t);
        kp_vec3 offset = kp_sub(point, kp_add_scaled(own[0], u, (start + t * uv) / uu));
        // Round surfaces fall away to the sides, which the offset's whole length allows for.
        bool round = m->reference_radius + m->incident_radius > 0;
        float along = kp_dot(offset, m->normal);
        add_point(m, point, round && along > 0 ? kp_length(offset) : along);
    }
}

static void add_nearest(const kp_convex *a, const kp_convex *b, const kp_separation *separation,
                        kp_patch *patch) {
    float slack = 1e-4f * kp_min(a->reach, b->reach) + 2e-7f * kp_max(a->reach, b->reach);
    for (int i = 0; i < patch->count; i++) {
        if (patch->points[i].separation <= separation->distance + slack) {
            return;
        }
    }
    // A ball's own centre is the surer witness.
    bool from_a = a->core == KP_CORE_POINT;
    float half = 0.5f * separation->distance;
    patch->points[patch->count++] = (kp_patch_point){
        kp_add_scaled(from_a ? separation->on_a : separation->on_b, separation->normal,
                      from_a ? a->radius + half : -b->radius - half),
        separation->distance};
}

void kp_make_patch(const kp_convex *a, const kp_convex *b, const kp_separation *separation,
                   float margin, kp_patch *patch) {
    kp_vec3 normal = separation->normal;
    patch->normal = normal;
    patch->count = 0;
    if (a->core != KP_CORE_POINT && b->core != KP_CORE_POINT) {
        kp_feature of_a, of_b;
        kp_support_feature(a, normal, separation->on_a, &of_a);
        kp_support_feature(b, kp_neg(normal), separation->on_b, &of_b);
        // Clipping the smaller face to the larger loses the least precision.
        bool use_b = of_b.count > 2 && (of_a.count == 2 || b->reach > 4 * a->reach);
        meeting m =
            use_b ? (meeting){&of_b, &of_a, kp_neg(normal), b->radius, a->radius, margin, patch}
                  : (meeting){&of_a, &of_b, normal, a->radius, b->radius, margin, patch};
        if (m.reference->count > 2) {
            meet_face(&m);
        } else {
            meet_edge(&m);
        }
    }
    add_nearest(a, b, separation, patch);
}

void kp_make_face_patch(const kp_convex *a, const kp_convex *b, kp_vec3 normal, float margin,
                        kp_patch *patch) {
    int index;
    kp_feature of_a, of_b;
    kp_support_feature(a, normal, kp_support(a, normal, &index), &of_a);
    kp_support_feature(b, kp_neg(normal), kp_support(b, kp_neg(normal), &index), &of_b);
    patch->normal = normal;
    patch->count = 0;
    if (of_a.count > 2) {
        meet_face(&(meeting){&of_a, &of_b, normal, a->radius, b->radius, margin, patch});
    }
}
