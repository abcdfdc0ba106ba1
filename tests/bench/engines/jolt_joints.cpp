#include "jolt_joints.h"

#include <Jolt/Physics/Constraints/DistanceConstraint.h>
#include <Jolt/Physics/Constraints/FixedConstraint.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/PointConstraint.h>
#include <Jolt/Physics/Constraints/PulleyConstraint.h>
#include <Jolt/Physics/Constraints/SixDOFConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/Constraints/SwingTwistConstraint.h>

using namespace JPH;

namespace {

using Axis = SixDOFConstraintSettings::EAxis;

// Jolt has no servo, so a stiff spring steers: N m/rad and N m s/rad.
constexpr kp_spring steering_spring = {1e5f, 2e3f};

SpringSettings spring_of(kp_spring spring) {
    return {ESpringMode::StiffnessAndDamping, spring.stiffness, spring.damping};
}

// A spring is a motor that seeks a position.
MotorSettings motor_of(kp_spring spring, float max_force) {
    MotorSettings motor;
    motor.mSpringSettings = spring_of(spring);
    if (max_force > 0) {
        motor.SetForceLimit(max_force);
        motor.SetTorqueLimit(max_force);
    }
    return motor;
}

EMotorState motor_state(const scene_joint &joint) {
    if (joint.spring.stiffness > 0) {
        return EMotorState::Position;
    }
    return joint.max_force > 0 ? EMotorState::Velocity : EMotorState::Off;
}

template <class Settings> Settings at_anchors(const scene_joint &joint) {
    Settings settings;
    settings.mPoint1 = to_jolt(joint.frame.position);
    settings.mPoint2 = to_jolt(joint.child_anchor);
    return settings;
}

template <class Settings> Settings with_one_axis(const scene_joint &joint) {
    auto settings = at_anchors<Settings>(joint);
    settings.mNormalAxis1 = settings.mNormalAxis2 = to_jolt(joint.frame.rotation).RotateAxisY();
    if (joint.low < joint.high) {
        settings.mLimitsMin = joint.low;
        settings.mLimitsMax = joint.high;
    }
    settings.mMotorSettings = motor_of(joint.spring, joint.max_force);
    return settings;
}

Constraint *create_hinge(const scene_joint &joint, Body &parent, Body &child) {
    auto settings = with_one_axis<HingeConstraintSettings>(joint);
    settings.mHingeAxis1 = settings.mHingeAxis2 = to_jolt(joint.frame.rotation).RotateAxisX();
    settings.mMaxFrictionTorque = joint.friction;
    auto *hinge = static_cast<HingeConstraint *>(settings.Create(parent, child));
    hinge->SetMotorState(motor_state(joint));
    hinge->SetTargetAngularVelocity(joint.speed);
    return hinge;
}

Constraint *create_slider(const scene_joint &joint, Body &parent, Body &child) {
    auto settings = with_one_axis<SliderConstraintSettings>(joint);
    settings.mSliderAxis1 = settings.mSliderAxis2 = to_jolt(joint.frame.rotation).RotateAxisX();
    settings.mMaxFrictionForce = joint.friction;
    auto *slider = static_cast<SliderConstraint *>(settings.Create(parent, child));
    slider->SetMotorState(motor_state(joint));
    slider->SetTargetVelocity(joint.speed);
    return slider;
}

Constraint *create_cone(const scene_joint &joint, Body &parent, Body &child) {
    SwingTwistConstraintSettings settings;
    settings.mPosition1 = settings.mPosition2 = to_jolt(joint.frame.position);
    settings.mTwistAxis1 = settings.mTwistAxis2 = to_jolt(joint.frame.rotation).RotateAxisX();
    settings.mPlaneAxis1 = settings.mPlaneAxis2 = to_jolt(joint.frame.rotation).RotateAxisZ();
    settings.mNormalHalfConeAngle = settings.mPlaneHalfConeAngle = joint.cone;
    settings.mTwistMinAngle = joint.low;
    settings.mTwistMaxAngle = joint.high;
    settings.mMaxFrictionTorque = joint.friction;
    settings.mSwingMotorSettings = settings.mTwistMotorSettings =
        motor_of(joint.spring, joint.max_force);
    auto *cone = static_cast<SwingTwistConstraint *>(settings.Create(parent, child));
    cone->SetSwingMotorState(motor_state(joint));
    cone->SetTwistMotorState(motor_state(joint));
    return cone;
}

// X and Y change places, since only Jolt's X can turn without end.
SixDOFConstraintSettings six_free_axes(const scene_joint &joint) {
    SixDOFConstraintSettings settings;
    settings.mPosition1 = settings.mPosition2 = to_jolt(joint.frame.position);
    settings.mAxisX1 = settings.mAxisX2 = to_jolt(joint.frame.rotation).RotateAxisY();
    settings.mAxisY1 = settings.mAxisY2 = to_jolt(joint.frame.rotation).RotateAxisX();
    return settings;
}

void set_motor(SixDOFConstraint *six, Axis axis, EMotorState state, const MotorSettings &motor) {
    six->GetMotorSettings(axis) = motor;
    six->SetMotorState(axis, state);
}

Constraint *create_wheel(const scene_joint &joint, Body &parent, Body &child) {
    bool steers = joint.sway.x != 0;
    SixDOFConstraintSettings settings = six_free_axes(joint);
    settings.MakeFixedAxis(Axis::TranslationX);
    settings.SetLimitedAxis(Axis::TranslationY, joint.low, joint.high);
    settings.MakeFixedAxis(Axis::TranslationZ);
    settings.MakeFixedAxis(Axis::RotationZ);
    if (!steers) {
        settings.MakeFixedAxis(Axis::RotationY);
    }
    auto *wheel = static_cast<SixDOFConstraint *>(settings.Create(parent, child));
    set_motor(wheel, Axis::TranslationY, EMotorState::Position, motor_of(joint.spring, 0));
    if (joint.max_force > 0) {
        set_motor(wheel, Axis::RotationX, EMotorState::Velocity, motor_of({}, joint.max_force));
        wheel->SetTargetAngularVelocityCS(Vec3(joint.speed, 0, 0));
    }
    // The motors' axes spin with the wheel, so steering takes both of these.
    if (steers) {
        for (Axis axis : {Axis::RotationY, Axis::RotationZ}) {
            set_motor(wheel, axis, EMotorState::Position,
                      motor_of(steering_spring, STEERING_TORQUE));
        }
    }
    return wheel;
}

Constraint *create_dashpot(const scene_joint &joint, Body &parent, Body &child) {
    auto *dashpot = static_cast<SixDOFConstraint *>(six_free_axes(joint).Create(parent, child));
    int first = joint.kind == JOINT_LINEAR_DASHPOT ? Axis::TranslationX : Axis::RotationX;
    for (int axis = first; axis < first + 3; axis++) {
        set_motor(dashpot, static_cast<Axis>(axis), EMotorState::Position,
                  motor_of(joint.spring, 0));
    }
    return dashpot;
}

Constraint *create_distance(const scene_joint &joint, Body &parent, Body &child) {
    auto settings = at_anchors<DistanceConstraintSettings>(joint);
    settings.mMaxDistance = kp_distance(joint.frame.position, joint.child_anchor);
    settings.mMinDistance = joint.kind == JOINT_ROPE ? 0 : settings.mMaxDistance;
    if (joint.kind == JOINT_SPRING) {
        settings.mLimitsSpringSettings = spring_of(joint.spring);
    }
    return settings.Create(parent, child);
}

Constraint *create_pulley(const scene_joint &joint, Body &parent, Body &child) {
    PulleyConstraintSettings settings;
    settings.mBodyPoint1 = to_jolt(joint.frame.position);
    settings.mBodyPoint2 = to_jolt(joint.child_anchor);
    settings.mFixedPoint1 = to_jolt(pulley_over(joint.frame.position));
    settings.mFixedPoint2 = to_jolt(pulley_over(joint.child_anchor));
    return settings.Create(parent, child);
}

} // namespace

Constraint *create_joint(const scene_joint &joint, Body &parent, Body &child) {
    switch (joint.kind) {
    case JOINT_BALL:
        return at_anchors<PointConstraintSettings>(joint).Create(parent, child);
    case JOINT_WELD:
        return at_anchors<FixedConstraintSettings>(joint).Create(parent, child);
    case JOINT_HINGE:
    case JOINT_SERVO:
        return create_hinge(joint, parent, child);
    case JOINT_SLIDER:
        return create_slider(joint, parent, child);
    case JOINT_CONE:
    case JOINT_DRIVEN:
        return create_cone(joint, parent, child);
    case JOINT_WHEEL:
        return create_wheel(joint, parent, child);
    case JOINT_PULLEY:
        return create_pulley(joint, parent, child);
    case JOINT_LINEAR_DASHPOT:
    case JOINT_ANGULAR_DASHPOT:
        return create_dashpot(joint, parent, child);
    default:
        return create_distance(joint, parent, child);
    }
}

void aim_constraint(const scene_joint &joint, Constraint &constraint, kp_vec3 turn) {
    if (joint.kind == JOINT_WHEEL) {
        static_cast<SixDOFConstraint &>(constraint)
            .SetTargetOrientationCS(Quat::sRotation(Vec3::sAxisY(), turn.x));
    } else {
        static_cast<SwingTwistConstraint &>(constraint)
            .SetTargetOrientationCS(to_jolt(kp_quat_from_turn(turn)));
    }
}
