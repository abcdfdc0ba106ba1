// Vectors of doubles, for sums in which a small shape meets a very large one.
#pragma once

#include <karmic/physics/math.h>

typedef struct kp_dvec {
    double x, y, z;
} kp_dvec;

static inline kp_dvec kp_widen(kp_vec3 v) {
    return (kp_dvec){v.x, v.y, v.z};
}

static inline kp_vec3 kp_narrow(kp_dvec v) {
    return kp_v3((float)v.x, (float)v.y, (float)v.z);
}

static inline kp_dvec kp_dsub(kp_dvec a, kp_dvec b) {
    return (kp_dvec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline kp_dvec kp_dscale(kp_dvec v, double s) {
    return (kp_dvec){v.x * s, v.y * s, v.z * s};
}

static inline kp_dvec kp_dadd_scaled(kp_dvec a, kp_dvec b, double s) {
    return (kp_dvec){a.x + b.x * s, a.y + b.y * s, a.z + b.z * s};
}

static inline double kp_ddot(kp_dvec a, kp_dvec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline kp_dvec kp_dcross(kp_dvec a, kp_dvec b) {
    return (kp_dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline kp_dvec kp_dnormalize(kp_dvec v) {
    double squared = kp_ddot(v, v);
    return squared > 1e-60 ? kp_dscale(v, 1 / sqrt(squared)) : (kp_dvec){0, 0, 0};
}

// Along the triangle's normal, and twice its area long.
static inline kp_dvec kp_area_vector(kp_vec3 a, kp_vec3 b, kp_vec3 c) {
    return kp_dcross(kp_dsub(kp_widen(b), kp_widen(a)), kp_dsub(kp_widen(c), kp_widen(a)));
}
