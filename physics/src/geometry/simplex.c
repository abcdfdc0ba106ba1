#include "geometry/simplex.h"

static void offer_segment(const kp_dvec *points, int i, int j, kp_projection *best) {
    kp_dvec edge = kp_dsub(points[j], points[i]);
    double along = -kp_ddot(points[i], edge), length = kp_ddot(edge, edge);
    double t = along <= 0 ? 0 : along >= length ? 1 : along / length;
    kp_dvec point = kp_dadd_scaled(points[i], edge, t);
    double squared = kp_ddot(point, point);
    if (squared < best->squared) {
        *best = (kp_projection){point, squared, {0}};
        best->weights[i] = 1 - t;
        best->weights[j] = t;
    }
}

static void offer_triangle(const kp_dvec *points, int i, int j, int k, kp_projection *best) {
    kp_dvec first = kp_dsub(points[j], points[i]), second = kp_dsub(points[k], points[i]);
    kp_dvec normal = kp_dcross(first, second), moment = kp_dcross(normal, points[i]);
    double area = kp_ddot(normal, normal);
    double on_j = kp_ddot(moment, second) * -1, on_k = kp_ddot(moment, first);
    double on_i = area - on_j - on_k;
    bool flat = !(area > 1e-20 * kp_ddot(first, first) * kp_ddot(second, second));
    if (!flat && on_i > 0 && on_j > 0 && on_k > 0) {
        double inverse = 1 / area, height = kp_ddot(normal, points[i]);
        double squared = height * height * inverse;
        if (squared < best->squared) {
            *best = (kp_projection){kp_dscale(normal, height * inverse), squared, {0}};
            best->weights[i] = on_i * inverse;
            best->weights[j] = on_j * inverse;
            best->weights[k] = on_k * inverse;
        }
        return;
    }
    if (flat || on_i <= 0) {
        offer_segment(points, j, k, best);
    }
    if (flat || on_j <= 0) {
        offer_segment(points, i, k, best);
    }
    if (flat || on_k <= 0) {
        offer_segment(points, i, j, best);
    }
}

static void offer_tetrahedron(const kp_dvec *points, kp_projection *best) {
    kp_dvec edges[3];
    for (int i = 0; i < 3; i++) {
        edges[i] = kp_dsub(points[i], points[3]);
    }
    double volume = kp_ddot(edges[0], kp_dcross(edges[1], edges[2]));
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        if (!(kp_ddot(points[3], kp_dcross(edges[j], edges[k])) * volume < 0)) {
            inside = false;
            offer_triangle(points, j, k, 3, best);
        }
    }
    if (inside) {
        *best = (kp_projection){{0, 0, 0}, 0, {0, 0, 0, 1}};
    }
}

void kp_project_origin(const kp_dvec *points, int count, kp_projection *projection) {
    *projection = (kp_projection){points[0], INFINITY, {1, 0, 0, 0}};
    if (count == 1) {
        projection->squared = kp_ddot(points[0], points[0]);
    } else if (count == 2) {
        offer_segment(points, 0, 1, projection);
    } else if (count == 3) {
        offer_triangle(points, 0, 1, 2, projection);
    } else {
        offer_tetrahedron(points, projection);
    }
}
