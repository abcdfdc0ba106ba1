#include "asset/fit.h"

#include "asset/csg/dvec.h"

#include <karmic/engine/text.h>

// How far a corner may lie inside the fitted shape, as a share of the shape's least half size.
#define ROUGHNESS 0.1
enum {
    MAX_AXES = 512
};

static const struct {
    const char *prefix;
    ke_primitive_kind kind;
} names[] = {
    {"MCDBX", KE_PRIMITIVE_BOX},  {"UBX", KE_PRIMITIVE_BOX},        {"MCDSP", KE_PRIMITIVE_SPHERE},
    {"USP", KE_PRIMITIVE_SPHERE}, {"MCDCY", KE_PRIMITIVE_CYLINDER}, {"UCP", KE_PRIMITIVE_CAPSULE},
    {"MCDCX", KE_PRIMITIVE_HULL}, {"UCX", KE_PRIMITIVE_HULL},
};

bool ke_collision_kind(const char *name, ke_primitive_kind *kind) {
    for (int i = 0; i < KE_COUNT(names); i++) {
        size_t length = strlen(names[i].prefix);
        if (strlen(name) < length || !ke_span_is((ke_span){name, length}, names[i].prefix)) {
            continue;
        }
        // Three letters also start ordinary words.
        char next = ke_lower(name[length]);
        if (length > 3 || next < 'a' || next > 'z') {
            *kind = names[i].kind;
            return true;
        }
    }
    return false;
}

typedef struct fit {
    dvec centre, axes[3], half;
    double volume;
} fit;

static dvec corner(const ke_triangles *object, uint32_t triangle, int k) {
    return dvec_from(object->points[object->indices[3 * triangle + k]]);
}

static dvec normal_of(const ke_triangles *object, uint32_t triangle) {
    return dnormalize(dtriangle_normal(corner(object, triangle, 0), corner(object, triangle, 1),
                                       corner(object, triangle, 2)));
}

static dvec mean_point(const ke_triangles *object) {
    dvec sum = {0, 0, 0};
    for (uint32_t i = 0; i < object->point_count; i++) {
        sum = dadd(sum, dvec_from(object->points[i]));
    }
    return dscale(sum, 1.0 / object->point_count);
}

static dvec to_local(const fit *f, kp_vec3 point) {
    dvec from = dsub(dvec_from(point), f->centre);
    return (dvec){ddot(from, f->axes[0]), ddot(from, f->axes[1]), ddot(from, f->axes[2])};
}

// The least box with these axes. `x` need only be roughly square to `z`.
static fit box_along(const ke_triangles *object, dvec z, dvec x) {
    dvec y = dnormalize(dcross(z, x));
    fit f = {.axes = {dcross(y, z), y, z}};
    dbox box = dbox_empty();
    for (uint32_t i = 0; i < object->point_count; i++) {
        box = dbox_join(box, dbox_at(to_local(&f, object->points[i])));
    }
    dvec middle = dlerp(box.min, box.max, 0.5);
    for (int i = 0; i < 3; i++) {
        f.centre = dadd(f.centre, dscale(f.axes[i], dvec_axis(middle, i)));
    }
    f.half = dscale(dsub(box.max, box.min), 0.5);
    return f;
}

static fit fit_box(const ke_triangles *object) {
    dvec z = normal_of(object, 0), x = dvec_from(kp_perpendicular(dvec_round(z)));
    for (uint32_t t = 1; t < object->triangle_count; t++) {
        if (dlength(dcross(normal_of(object, t), z)) > 0.99) {
            x = normal_of(object, t);
            break;
        }
    }
    return box_along(object, z, x);
}

static fit fit_sphere(const ke_triangles *object) {
    fit f = {.centre = mean_point(object), .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (uint32_t i = 0; i < object->point_count; i++) {
        f.half.x = dmax(f.half.x, dlength(to_local(&f, object->points[i])));
    }
    f.half.y = f.half.z = f.half.x;
    return f;
}

static fit round_along(const ke_triangles *object, dvec z, bool is_capsule) {
    fit f = box_along(object, z, dvec_from(kp_perpendicular(dvec_round(z))));
    // With an odd number of sides, the box is not centred on the axis.
    dvec mean = mean_point(object);
    f.centre = dadd(mean, dscale(z, ddot(dsub(f.centre, mean), z)));
    double squared = 0, straight = 0;
    for (uint32_t i = 0; i < object->point_count; i++) {
        dvec p = to_local(&f, object->points[i]);
        squared = dmax(squared, p.x * p.x + p.y * p.y);
    }
    for (uint32_t i = 0; i < object->point_count; i++) {
        dvec p = to_local(&f, object->points[i]);
        double cap = is_capsule ? sqrt(dmax(squared - p.x * p.x - p.y * p.y, 0)) : 0;
        straight = dmax(straight, fabs(p.z) - cap);
    }
    double radius = sqrt(squared), cap = is_capsule ? radius : 0;
    f.half = (dvec){radius, radius, straight + cap};
    f.volume = squared * (straight + cap * 2 / 3);
    return f;
}

static dvec to_farthest_point(const ke_triangles *object) {
    dvec mean = mean_point(object), farthest = {0, 0, 0};
    for (uint32_t i = 0; i < object->point_count; i++) {
        dvec from = dsub(dvec_from(object->points[i]), mean);
        farthest = ddot(from, from) > ddot(farthest, farthest) ? from : farthest;
    }
    return dnormalize(farthest);
}

// The axis is the way to a capsule's tip, the normal of a cap, or the way of an edge of the side.
static fit fit_round(const ke_triangles *object, bool is_capsule) {
    fit best = round_along(object, to_farthest_point(object), is_capsule);
    uint32_t stride = object->triangle_count / MAX_AXES + 1;
    for (uint32_t t = 0; t < object->triangle_count; t += stride) {
        for (int k = 0; k < 4; k++) {
            dvec axis =
                k == 3 ? normal_of(object, t)
                       : dnormalize(dsub(corner(object, t, k), corner(object, t, (k + 1) % 3)));
            fit f = dlength(axis) > 0 ? round_along(object, axis, is_capsule) : best;
            best = f.volume < best.volume * (1 - 1e-6) ? f : best;
        }
    }
    return best;
}

// How far inside the surface of the fitted shape a point lies.
static double shortfall(ke_primitive_kind kind, const fit *f, kp_vec3 point) {
    dvec p = to_local(f, point);
    double out = sqrt(p.x * p.x + p.y * p.y);
    if (kind == KE_PRIMITIVE_BOX) {
        return dmin(f->half.z - fabs(p.z), dmin(f->half.x - fabs(p.x), f->half.y - fabs(p.y)));
    }
    if (kind == KE_PRIMITIVE_CYLINDER) {
        return dmin(f->half.x - out, f->half.z - fabs(p.z));
    }
    double beyond = dmax(fabs(p.z) - (f->half.z - f->half.x), 0);
    return f->half.x - sqrt(out * out + beyond * beyond);
}

static double enclosed_volume(const ke_triangles *object, dvec centre) {
    double sum = 0;
    for (uint32_t t = 0; t < object->triangle_count; t++) {
        dvec a = corner(object, t, 0);
        sum +=
            ddot(dsub(a, centre), dtriangle_normal(a, corner(object, t, 1), corner(object, t, 2)));
    }
    return fabs(sum) / 6;
}

static bool is_faithful(ke_primitive_kind kind, const fit *f, const ke_triangles *object) {
    double least = dmin(f->half.x, dmin(f->half.y, f->half.z));
    for (uint32_t i = 0; i < object->point_count; i++) {
        if (!(shortfall(kind, f, object->points[i]) <= ROUGHNESS * least + 1e-3)) {
            return false;
        }
    }
    // A wedge, too, has all its corners on a box.
    double box = 8 * f->half.x * f->half.y * f->half.z;
    return kind != KE_PRIMITIVE_BOX || enclosed_volume(object, f->centre) >= (1 - ROUGHNESS) * box;
}

bool ke_fit_primitive(ke_primitive_kind kind, const ke_triangles *object, ke_primitive *fitted) {
    if (kind != KE_PRIMITIVE_HULL && object->triangle_count > 0) {
        fit f = kind == KE_PRIMITIVE_BOX      ? fit_box(object)
                : kind == KE_PRIMITIVE_SPHERE ? fit_sphere(object)
                                              : fit_round(object, kind == KE_PRIMITIVE_CAPSULE);
        if (dlength(f.axes[0]) > 0.5 && is_faithful(kind, &f, object)) {
            kp_quat rotation = kp_quat_from_axes(dvec_round(f.axes[0]), dvec_round(f.axes[1]));
            *fitted = (ke_primitive){.kind = kind,
                                     .pose = {dvec_round(f.centre), rotation},
                                     .half_size = dvec_round(f.half)};
            return true;
        }
    }
    *fitted = (ke_primitive){.kind = KE_PRIMITIVE_HULL,
                             .pose = kp_pose_identity(),
                             .points = ke_alloc(object->point_count, sizeof(kp_vec3)),
                             .point_count = object->point_count};
    memcpy(fitted->points, object->points, object->point_count * sizeof(kp_vec3));
    return kind == KE_PRIMITIVE_HULL;
}
