#include "joint/view.h"

#include "joint/coordinates.h"

kp_quat kp_swing_of(kp_quat rotation) {
    wide_quat swing = wide_swing_of((wide_quat){rotation.x, rotation.y, rotation.z, rotation.w});
    return (kp_quat){swing.x, swing.y, swing.z, swing.w};
}

float kp_twist_of(kp_quat rotation) {
    float twist = wide_twist_of((wide_quat){rotation.x, rotation.y, rotation.z, rotation.w});
    return twist - wide_whole_turns(twist);
}
