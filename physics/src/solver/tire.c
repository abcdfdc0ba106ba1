#include "solver/tire.h"

// A share of the grip is never less than this, so that it can be divided by.
#define LEAST_SHARE 1e-4f
// Below this spin, in rad/s, slip fades out, so that a wheel at rest does not creep.
#define FULL_SLIP_SPIN 1.0f

kp_tread kp_tread_of(const kp_body *wheel, kp_vec3 normal) {
    kp_tread found = {kp_perpendicular(normal), 1, {1, 1}, {0, 0}};
    const kp_tire *tire = &wheel->settings.tire;
    kp_vec3 axle = kp_rotate(wheel->rotation, kp_normalize(tire->axle));
    kp_vec3 ahead = kp_cross(axle, normal);
    float spin = fabsf(kp_dot(wheel->spin, axle));
    float grips[2] = {tire->roll_grip, tire->lateral_grip};
    float bounds[2] = {tire->roll_slip, tire->lateral_slip};
    if (kp_length_squared(ahead) > 1e-4f) {
        found.tangent = kp_normalize(ahead);
    } else { // on its side, every way is across
        grips[0] = grips[1];
        spin = 0;
    }
    found.grip = kp_max(grips[0], grips[1]);
    for (int i = 0; i < 2 && found.grip > 0; i++) {
        found.shares[i] = kp_max(grips[i] / found.grip, LEAST_SHARE);
        found.slips[i] = kp_min(tire->min_slip + tire->slip_rate * spin, bounds[i]) *
                         kp_min(spin / FULL_SLIP_SPIN, 1);
    }
    return found;
}
