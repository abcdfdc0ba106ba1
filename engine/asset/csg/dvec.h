// Vectors and boxes in double precision, for building geometry.
#pragma once

#include <karmic/engine/containers.h>
#include <karmic/physics/math.h>

typedef struct dvec {
    double x, y, z;
} dvec;

typedef struct dbox {
    dvec min, max;
} dbox;

// The points p for which dot(normal, p) is offset.
typedef struct dplane {
    dvec normal;
    double offset;
} dplane;

typedef KE_ARRAY(dvec) dvec_array;
typedef KE_ARRAY(int) ke_index_array;

static inline dvec dvec_from(kp_vec3 v) {
    return (dvec){v.x, v.y, v.z};
}

static inline kp_vec3 dvec_round(dvec v) {
    return kp_v3((float)v.x, (float)v.y, (float)v.z);
}

static inline double dvec_axis(dvec v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline dvec dadd(dvec a, dvec b) {
    return (dvec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline dvec dsub(dvec a, dvec b) {
    return (dvec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline dvec dmul(dvec a, dvec b) {
    return (dvec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline dvec dscale(dvec v, double s) {
    return (dvec){v.x * s, v.y * s, v.z * s};
}

static inline double ddot(dvec a, dvec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec dcross(dvec a, dvec b) {
    return (dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dlength(dvec v) {
    return sqrt(ddot(v, v));
}

static inline double ddistance(dvec a, dvec b) {
    return dlength(dsub(a, b));
}

// Zero for a vector too short to have a direction.
static inline dvec dnormalize(dvec v) {
    double length = dlength(v);
    return length > 1e-100 ? (dvec){v.x / length, v.y / length, v.z / length} : (dvec){0, 0, 0};
}

static inline dvec dlerp(dvec a, dvec b, double t) {
    return dadd(a, dscale(dsub(b, a), t));
}

// Points to the triangle's front, and is as long as twice its area.
static inline dvec dtriangle_normal(dvec a, dvec b, dvec c) {
    return dcross(dsub(b, a), dsub(c, a));
}

static inline int dvec_longest_axis(dvec v) {
    double x = fabs(v.x), y = fabs(v.y), z = fabs(v.z);
    return x >= y && x >= z ? 0 : y >= z ? 1 : 2;
}

static inline dplane dplane_through(dvec point, dvec unit_normal) {
    return (dplane){unit_normal, ddot(unit_normal, point)};
}

static inline double dplane_height(dplane plane, dvec point) {
    return ddot(plane.normal, point) - plane.offset;
}

static inline double dmin(double a, double b) {
    return a < b ? a : b;
}

static inline double dmax(double a, double b) {
    return a > b ? a : b;
}

static inline dbox dbox_empty(void) {
    return (dbox){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline dbox dbox_at(dvec point) {
    return (dbox){point, point};
}

static inline dbox dbox_join(dbox a, dbox b) {
    return (dbox){{dmin(a.min.x, b.min.x), dmin(a.min.y, b.min.y), dmin(a.min.z, b.min.z)},
                  {dmax(a.max.x, b.max.x), dmax(a.max.y, b.max.y), dmax(a.max.z, b.max.z)}};
}

static inline dbox dbox_around(const dvec *points, int count) {
    dbox box = dbox_empty();
    for (int i = 0; i < count; i++) {
        box = dbox_join(box, dbox_at(points[i]));
    }
    return box;
}

static inline dbox dbox_grow(dbox box, double margin) {
    dvec all = {margin, margin, margin};
    return (dbox){dsub(box.min, all), dadd(box.max, all)};
}

static inline bool dbox_overlap(dbox a, dbox b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y &&
           a.min.z <= b.max.z && b.min.z <= a.max.z;
}

static inline bool dbox_holds(dbox outer, dbox inner) {
    return dbox_overlap(outer, dbox_at(inner.min)) && dbox_overlap(outer, dbox_at(inner.max));
}
