// Choosing a manifold's points from a patch. Near ties go to the earlier point, so that a body at
// rest keeps the same ones.
#include "geometry/patch.h"

#define CLEARLY_MORE 1.0005f
// As shares of the patch's width: points this close are one, and a point this much higher than the
// deepest counts half as much.
#define SAME_PLACE 1e-3f
#define HALF_WEIGHT_HEIGHT 0.01f

typedef struct choice {
    kp_vec3 normal;
    const kp_patch_point *points;
    int count;
    float width, deepest;
    kp_manifold *manifold;
} choice;

static void keep(kp_manifold *manifold, const kp_patch_point *point) {
    manifold->points[manifold->count] = point->position;
    manifold->separations[manifold->count++] = point->separation;
}

static void keep_distinct(const choice *c) {
    float least = SAME_PLACE * c->width + 1e-5f;
    kp_manifold *manifold = c->manifold;
    for (int i = 0; i < c->count; i++) {
        bool distinct = true;
        for (int j = 0; j < manifold->count; j++) {
            distinct &= kp_length_squared(kp_sub(c->points[i].position, manifold->points[j])) >
                        least * least;
        }
        if (distinct) {
            keep(manifold, &c->points[i]);
        }
    }
}

// How far the point lies to the right of the line, times the line's length.
static float beyond(const choice *c, kp_vec3 from, kp_vec3 to, kp_vec3 point) {
    return kp_dot(kp_cross(kp_sub(point, from), kp_sub(to, from)), c->normal);
}

// What the point would add to those kept, as an area.
static float gain(const choice *c, kp_vec3 point) {
    const kp_vec3 *kept = c->manifold->points;
    if (c->manifold->count == 1) {
        return c->width * kp_length(kp_reject(kp_sub(point, kept[0]), c->normal));
    }
    float first = beyond(c, kept[0], kept[1], point);
    if (c->manifold->count == 2) {
        return fabsf(first);
    }
    float sign = beyond(c, kept[0], kept[1], kept[2]) < 0 ? 1.0f : -1.0f;
    return kp_max(sign * first, kp_max(sign * beyond(c, kept[1], kept[2], point),
                                       sign * beyond(c, kept[2], kept[0], point)));
}

static bool keep_widest(const choice *c) {
    const kp_patch_point *best = NULL;
    float best_score = 0, height = HALF_WEIGHT_HEIGHT * c->width, level = SAME_PLACE * c->width;
    for (int i = 0; i < c->count; i++) {
        float area = gain(c, c->points[i].position);
        float score = area / (height + kp_max(c->points[i].separation - c->deepest - level, 0));
        if (area > (SAME_PLACE * c->width + 1e-5f) * c->width &&
            score > CLEARLY_MORE * best_score) {
            best = &c->points[i];
            best_score = score;
        }
    }
    if (best) {
        keep(c->manifold, best);
    }
    return best;
}

// Of the points about as deep as the deepest, a corner: far out, and far in a fixed direction.
static const kp_patch_point *deep_corner(const choice *c) {
    const kp_vec3 direction = {0.8017f, 0.5345f, 0.2673f};
    const kp_patch_point *best = c->points;
    kp_aabb box = {best->position, best->position};
    for (int i = 1; i < c->count; i++) {
        box = kp_aabb_include(box, c->points[i].position);
    }
    float best_score = -INFINITY;
    for (int i = 0; i < c->count; i++) {
        kp_vec3 offset = kp_sub(c->points[i].position, kp_aabb_center(box));
        float score = 2e-4f * (kp_dot(offset, direction) + 2 * kp_length(offset)) -
                      (c->points[i].separation - c->deepest);
        if (score > best_score) {
            best = &c->points[i];
            best_score = score;
        }
    }
    return best;
}

void kp_reduce_patch(kp_vec3 normal, const kp_patch_point *points, int count,
                     kp_manifold *manifold) {
    *manifold = (kp_manifold){.normal = normal};
    if (count == 1) {
        keep(manifold, points);
        return;
    }
    choice c = {normal, points, count, 0, points[0].separation, manifold};
    for (int i = 1; i < count; i++) {
        c.width =
            kp_max(c.width, kp_length_squared(kp_sub(points[i].position, points[0].position)));
        c.deepest = kp_min(c.deepest, points[i].separation);
    }
    c.width = sqrtf(c.width);
    if (count <= KP_MANIFOLD_POINTS) {
        keep_distinct(&c);
        return;
    }
    keep(manifold, deep_corner(&c));
    while (manifold->count < KP_MANIFOLD_POINTS && keep_widest(&c)) {
    }
}
