// The setters for what changes in every step. None of these values bears on the frames, the pins
// or the masses, so the solver's plan stands unless a motor is switched on or off.
#include "world/joint.h"

// The tables list a joint's axes in the order of kp_joint_axis.
static const kp_field *find_axis(const kp_joint *joint, kp_joint_axis axis) {
    unsigned number = 0;
    for (const kp_field *field = kp_kind_of(joint->def.type)->fields; field->kind != KP_FIELD_END;
         field++) {
        if (field->members == kp_axis_fields && number++ == (unsigned)axis) {
            return field;
        }
    }
    return NULL;
}

// A new value for the part of a kp_joint_def at `offset`.
typedef struct change {
    size_t offset, size;
    const void *value;
} change;

#define CHANGE(type, member, variable)                                                             \
    ((change){offsetof(type, member), sizeof(variable), &(variable)})

enum {
    MAX_CHANGES = 2,
    MAX_CHANGE_BYTES = sizeof(kp_motor)
};

static kp_result apply(kp_world *world, kp_joint *joint, const change *changes, int count) {
    // Padding stays zero, as it is in the def.
    unsigned char checked[MAX_CHANGES][MAX_CHANGE_BYTES] = {0};
    unsigned char *def = (unsigned char *)&joint->def;
    bool differs = false;
    for (int i = 0; i < count; i++) {
        KP_ASSERT(i < MAX_CHANGES && changes[i].size <= MAX_CHANGE_BYTES);
        if (!kp_accept_field_at(kp_kind_of(joint->def.type)->fields, changes[i].offset,
                                changes[i].size, checked[i], changes[i].value, &world->refusal)) {
            return KP_ERROR_VALUE;
        }
        differs |= memcmp(def + changes[i].offset, checked[i], changes[i].size) != 0;
    }
    if (!differs) {
        return KP_OK;
    }
    if (!kp_reserve_rows(world)) {
        return KP_ERROR_MEMORY;
    }
    for (int i = 0; i < count; i++) {
        memcpy(def + changes[i].offset, checked[i], changes[i].size);
    }
    kp_describe_joint(world, (int)(joint - world->joints.items));
    kp_announce_joint(world, joint, joint->def.wakes_bodies && joint->def.enabled);
    return KP_OK;
}

// Here the offset is within a kp_axis.
static kp_result change_axis(kp_world *world, kp_joint_id id, kp_joint_axis axis, change wanted) {
    kp_joint *joint = kp_find_joint(world, id);
    if (kp_is_busy(world) || !joint) {
        return kp_is_busy(world) ? KP_ERROR_BUSY : KP_ERROR_ID;
    }
    const kp_field *field = find_axis(joint, axis);
    if (!kp_require(&world->refusal, field != NULL, "axis",
                    "an axis that this type of joint has")) {
        return KP_ERROR_VALUE;
    }
    wanted.offset += field->offset;
    return apply(world, joint, &wanted, 1);
}

kp_result kp_set_motor(kp_world *world, kp_joint_id joint, kp_joint_axis axis, kp_motor motor) {
    return change_axis(world, joint, axis, CHANGE(kp_axis, motor, motor));
}

kp_result kp_set_motor_speed(kp_world *world, kp_joint_id joint, kp_joint_axis axis, float speed) {
    return change_axis(world, joint, axis, CHANGE(kp_axis, motor.speed, speed));
}

kp_result kp_set_motor_target(kp_world *world, kp_joint_id joint, kp_joint_axis axis,
                              float target) {
    return change_axis(world, joint, axis, CHANGE(kp_axis, motor.target, target));
}

kp_result kp_set_spring_target(kp_world *world, kp_joint_id joint, kp_joint_axis axis,
                               float target) {
    kp_joint *found = kp_find_joint(world, joint);
    if (kp_is_busy(world) || !found || found->def.type != KP_JOINT_SPRING || axis != KP_AXIS_MAIN) {
        return change_axis(world, joint, axis, CHANGE(kp_axis, spring_target, target));
    }
    if (kp_is_within(target, -KP_MAX_EXTENT, 0) && target != 0) { // as placed
        target = kp_length(kp_view_joint(world, &found->def).apart);
    }
    return apply(world, found, &CHANGE(kp_joint_def, spring.rest_length, target), 1);
}

static kp_result change_drives(kp_world *world, kp_joint_id id, change place, change speed) {
    kp_joint *joint = kp_find_joint(world, id);
    if (kp_is_busy(world) || !joint) {
        return kp_is_busy(world) ? KP_ERROR_BUSY : KP_ERROR_ID;
    }
    if (!kp_require(&world->refusal, joint->def.type == KP_JOINT_SIX_AXIS, "joint",
                    "a six-axis joint")) {
        return KP_ERROR_VALUE;
    }
    return apply(world, joint, (const change[]){place, speed}, 2);
}

kp_result kp_set_linear_target(kp_world *world, kp_joint_id joint, kp_vec3 position,
                               kp_vec3 velocity) {
    return change_drives(world, joint, CHANGE(kp_joint_def, six_axis.target_position, position),
                         CHANGE(kp_joint_def, six_axis.target_velocity, velocity));
}

kp_result kp_set_angular_target(kp_world *world, kp_joint_id joint, kp_quat rotation,
                                kp_vec3 spin) {
    return change_drives(world, joint, CHANGE(kp_joint_def, six_axis.target_rotation, rotation),
                         CHANGE(kp_joint_def, six_axis.target_spin, spin));
}
