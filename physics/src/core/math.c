// libm's trigonometry differs between platforms, so these are series in double precision,
// rounded once at the end.
#include <karmic/physics/math.h>

static const double pi = 3.14159265358979323846;

// The sine of an angle plus a number of quarter turns.
static float shifted_sine(double angle, int quarters) {
    if (!(fabs(angle) < 1e15)) {
        return isfinite(angle) ? (float)(quarters & 1) : NAN;
    }
    long long nearest = (long long)(angle * (2 / pi) + (angle < 0 ? -0.5 : 0.5));
    double x = angle - (double)nearest * (pi / 2);
    double xx = x * x;
    unsigned quadrant = (unsigned)((nearest + quarters) & 3);
    double value;
    if (quadrant & 1) {
        double tail = 1.0 / 720 - xx * (1.0 / 40320 - xx * (1.0 / 3628800));
        value = 1 - xx * (0.5 - xx * (1.0 / 24 - xx * tail));
    } else {
        double tail = 1.0 / 5040 - xx * (1.0 / 362880);
        value = x * (1 - xx * (1.0 / 6 - xx * (1.0 / 120 - xx * tail)));
    }
    return (float)(quadrant & 2 ? -value : value);
}

float kp_sin(float angle) {
    return shifted_sine(angle, 0);
}

float kp_cos(float angle) {
    return shifted_sine(angle, 1);
}

float kp_atan2(float y, float x) {
    double small = kp_min(fabsf(x), fabsf(y)), large = kp_max(fabsf(x), fabsf(y));
    if (large == 0) {
        return 0;
    }
    // Past tan(pi / 8) the series is slow, so measure from the diagonal there.
    bool from_diagonal = small > 0.41421356 * large;
    double t = from_diagonal ? (small - large) / (small + large) : small / large;
    double t2 = t * t, t4 = t2 * t2;
    double even = 1 + t4 * (1.0 / 5 + t4 * (1.0 / 9 + t4 * (1.0 / 13 + t4 * (1.0 / 17))));
    double odd = 1.0 / 3 + t4 * (1.0 / 7 + t4 * (1.0 / 11 + t4 * (1.0 / 15)));
    double angle = t * (even - t2 * odd) + (from_diagonal ? pi / 4 : 0);
    if (fabsf(y) > fabsf(x)) {
        angle = pi / 2 - angle;
    }
    if (x < 0) {
        angle = pi - angle;
    }
    return (float)(y < 0 ? -angle : angle);
}

kp_quat kp_quat_from_axis_angle(kp_vec3 axis, float angle) {
    float s = kp_sin(angle / 2);
    return (kp_quat){axis.x * s, axis.y * s, axis.z * s, kp_cos(angle / 2)};
}

kp_quat kp_quat_from_turn(kp_vec3 turn) {
    return kp_quat_from_axis_angle(kp_normalize(turn), kp_length(turn));
}

kp_vec3 kp_quat_to_turn(kp_quat q) {
    kp_vec3 axis = {q.x, q.y, q.z};
    float sine = kp_length(axis);
    float scale = sine > 1e-6f ? 2 * kp_atan2(sine, fabsf(q.w)) / sine : 2;
    return kp_scale(axis, q.w < 0 ? -scale : scale);
}

kp_quat kp_quat_from_mat3(kp_mat3 rotation) {
    kp_vec3 x = rotation.x, y = rotation.y, z = rotation.z;
    // Each candidate is the answer times one of its own components; the largest is the best known.
    kp_quat q;
    if (x.x + y.y + z.z > 0) {
        q = (kp_quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    } else if (x.x >= y.y && x.x >= z.z) {
        q = (kp_quat){1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y};
    } else if (y.y >= z.z) {
        q = (kp_quat){x.y + y.x, 1 + y.y - x.x - z.z, y.z + z.y, z.x - x.z};
    } else {
        q = (kp_quat){x.z + z.x, y.z + z.y, 1 + z.z - x.x - y.y, x.y - y.x};
    }
    return kp_quat_normalize(q);
}

kp_vec3 kp_perpendicular(kp_vec3 unit) {
    kp_vec3 other = fabsf(unit.z) < 0.7f ? kp_v3(0, 0, 1) : kp_v3(1, 0, 0);
    return kp_normalize(kp_cross(other, unit));
}

kp_quat kp_quat_from_axes(kp_vec3 x, kp_vec3 y) {
    x = kp_normalize(x);
    if (kp_length_squared(x) == 0) {
        x = kp_v3(1, 0, 0);
    }
    kp_vec3 z = kp_cross(x, kp_normalize(y));
    z = kp_length_squared(z) > 1e-10f ? kp_normalize(z) : kp_cross(x, kp_perpendicular(x));
    return kp_quat_from_mat3((kp_mat3){x, kp_cross(z, x), z});
}

kp_mat3 kp_mat3_inverse(kp_mat3 m) {
    // Scaled first, since the determinant of a tiny or a huge inertia leaves a float's range.
    kp_vec3 top = kp_vmax(kp_vabs(m.x), kp_vmax(kp_vabs(m.y), kp_vabs(m.z)));
    float size = kp_max(top.x, kp_max(top.y, top.z));
    if (!(size > 1e-30f)) {
        return (kp_mat3){0};
    }
    m = kp_mat3_scale(m, 1 / size);
    kp_mat3 rows = {kp_cross(m.y, m.z), kp_cross(m.z, m.x), kp_cross(m.x, m.y)};
    float determinant = kp_dot(m.x, rows.x);
    if (!(fabsf(determinant) > 1e-20f)) {
        return (kp_mat3){0};
    }
    return kp_mat3_scale(kp_mat3_transpose(rows), 1 / determinant / size);
}
