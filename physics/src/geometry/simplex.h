// The nearest point on a point, segment, triangle or tetrahedron: the step of GJK.
#pragma once

#include "geometry/precise.h"

// The corners that hold the nearest point have a weight above 0.
typedef struct kp_projection {
    kp_dvec point;
    double squared; // its length
    double weights[4];
} kp_projection;

// Projects the origin. Of four points, the last must be nearer than the face of the other three.
void kp_project_origin(const kp_dvec *points, int count, kp_projection *projection);
