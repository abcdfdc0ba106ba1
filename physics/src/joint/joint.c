// Making, changing, reading and breaking joints of any type.
#include "joint/joint.h"

#include "joint/angles.h"
#include "world/contact.h"
#include "world/events.h"
#include "world/pins.h"
#include "world/sleep.h"

static kp_joint *find_joint(const kp_world *world, kp_joint_id id) {
    bool live = world && id.index < (uint32_t)world->joints.count &&
                kp_bits_has(&world->joint_slots.used, (int)id.index) &&
                world->joints.items[id.index].generation == id.generation;
    return live ? &world->joints.items[id.index] : NULL;
}

bool kp_pose_of_end(const kp_world *world, kp_body_id body, kp_pose *pose) {
    const kp_body *found = kp_find_body(world, body);
    *pose = found ? kp_body_pose(found) : kp_pose_identity();
    return found || KP_IS_NULL(body);
}

kp_joint_view kp_view_joint(const kp_world *world, const kp_joint_def *def) {
    kp_joint_view view;
    kp_vec3 centers[2];
    for (int side = 0; side < 2; side++) {
        const kp_body *body = kp_find_body(world, side ? def->body_b : def->body_a);
        kp_pose frame = side ? def->frame_b : def->frame_a;
        centers[side] = body ? body->center : frame.position;
        view.rotations[side] = body ? kp_quat_mul(body->rotation, frame.rotation) : frame.rotation;
        view.arms[side] =
            body ? kp_rotate(body->rotation, kp_sub(frame.position, body->local_center))
                 : kp_v3(0, 0, 0);
    }
    view.origin_a = kp_add(centers[0], view.arms[0]);
    view.apart = kp_add(kp_sub(centers[1], centers[0]), kp_sub(view.arms[1], view.arms[0]));
    return view;
}

static kp_row_writer survey(const kp_world *world, const kp_joint *joint, kp_row *rows) {
    kp_row_writer writer = {
        .joint = joint, .view = kp_view_joint(world, &joint->def), .substep = 1, .rows = rows};
    kp_write_joint(&writer);
    return writer;
}

static void write_brief(kp_world *world, const kp_joint *joint) {
    const kp_joint_def *def = &joint->def;
    world->linkages_judged = false;
    world->joint_briefs.items[joint - world->joints.items] = (kp_joint_brief){
        .bodies = {joint->bodies[0], joint->bodies[1]},
        .row_count = (uint8_t)joint->row_count,
        .form = (uint8_t)joint->plain.form,
        .locks = joint->locks,
        .enabled = def->enabled,
        .breakable = def->break_force < INFINITY || def->break_torque < INFINITY,
        .is_spring = def->type == KP_JOINT_SPRING,
        .parts_bodies = def->enabled && !def->bodies_collide,
    };
}

// Returns whether the rows are laid out as before.
static bool count_rows(kp_world *world, kp_joint *joint) {
    kp_row rows[KP_JOINT_ROWS];
    int before = joint->row_count;
    joint->row_count = survey(world, joint, rows).count;
    joint->locks = false;
    for (int i = 0; i < joint->row_count; i++) {
        joint->locks |= rows[i].kind == KP_ROW_LOCK;
    }
    const kp_joint_kind *kind = kp_kind_of(joint->def.type);
    bool unscaled = joint->def.mass_scale_a == 1 && joint->def.mass_scale_b == 1;
    joint->plain = unscaled && kind->as_plain ? kind->as_plain(&joint->def) : (kp_plain_joint){0};
    write_brief(world, joint);
    return before == joint->row_count;
}

kp_result kp_place_joint(const kp_world *world, kp_joint_def *def, kp_pose frame) {
    kp_pose a, b;
    if (!def || !kp_is_pose(frame)) {
        return KP_ERROR_VALUE;
    }
    if (!kp_pose_of_end(world, def->body_a, &a) || !kp_pose_of_end(world, def->body_b, &b)) {
        return KP_ERROR_ID;
    }
    frame.rotation = kp_tidy_rotation(frame.rotation);
    def->frame_a = kp_pose_relative(a, frame);
    def->frame_b = kp_pose_relative(b, frame);
    return KP_OK;
}

kp_result kp_accept_joint_def(const kp_world *world, const kp_joint_def *given,
                              kp_joint_def *kept) {
    kp_pose unused;
    if (!world || !given || !kp_copy_joint_def(kept, given)) {
        return KP_ERROR_VALUE;
    }
    if (!kp_pose_of_end(world, kept->body_a, &unused) ||
        !kp_pose_of_end(world, kept->body_b, &unused) ||
        (KP_IS_NULL(kept->body_a) && KP_IS_NULL(kept->body_b))) {
        return KP_ERROR_ID;
    }
    const kp_joint_kind *kind = kp_kind_of(kept->type);
    kp_joint_view view = kp_view_joint(world, kept);
    bool fits =
        !KP_SAME_ID(kept->body_a, kept->body_b) && (!kind->settle || kind->settle(kept, &view));
    return fits ? KP_OK : KP_ERROR_VALUE;
}

bool kp_reserve_joint(kp_world *world, int index) {
    return KP_RESERVE(&world->allocator, world->joints, index + 1) &&
           KP_RESERVE(&world->allocator, world->joint_briefs, index + 1) &&
           KP_RESERVE(&world->allocator, world->joint_hints, world->bodies.count) &&
           kp_bits_reserve(&world->allocator, &world->joint_slots.used, index) &&
           kp_bits_reserve(&world->allocator, &world->awake_joints, index);
}

void kp_enter_joint(kp_world *world, int index) {
    kp_joint *joint = &world->joints.items[index];
    kp_slots_take(&world->joint_slots, index);
    for (int side = 0; side < 2; side++) {
        kp_body_id id = side ? joint->def.body_b : joint->def.body_a;
        kp_body *body = kp_find_body(world, id);
        joint->bodies[side] = body ? (int)id.index : KP_NONE;
        if (body) {
            kp_link(KP_LINK_TABLE(world->joints), &body->first_joint, 2 * index + side);
        }
        if (body && (side || !world->joint_hints.items[id.index])) {
            world->joint_hints.items[id.index] = index;
        }
        if (body && body->awake) {
            kp_bits_put(&world->awake_joints, index, true);
        }
    }
    count_rows(world, joint);
}

static void announce(kp_world *world, const kp_joint *joint, bool wakes) {
    for (int side = 0; wakes && side < 2; side++) {
        if (joint->bodies[side] != KP_NONE) {
            kp_wake(world, joint->bodies[side]);
        }
    }
    if (joint->bodies[0] != KP_NONE && joint->bodies[1] != KP_NONE) {
        kp_review_pair(world, joint->bodies[0], joint->bodies[1]);
    }
}

kp_result kp_create_joint(kp_world *world, const kp_joint_def *def, kp_joint_id *joint) {
    if (kp_is_busy(world)) {
        return KP_ERROR_BUSY;
    }
    kp_joint_def kept;
    kp_result result = joint ? kp_accept_joint_def(world, def, &kept) : KP_ERROR_VALUE;
    if (result != KP_OK) {
        return result;
    }
    int index = kp_slots_peek(&world->joint_slots);
    if (!kp_reserve_joint(world, index)) {
        return KP_ERROR_MEMORY;
    }
    world->joints.count += index == world->joints.count;
    kp_joint *made = &world->joints.items[index];
    uint32_t generation = kp_next_generation(made->generation);
    memset(made, 0, sizeof *made);
    made->generation = generation;
    memcpy(&made->def, &kept, sizeof kept);
    kp_enter_joint(world, index);
    kp_review_pins(world, made);
    announce(world, made, kept.wakes_bodies && kept.enabled);
    *joint = (kp_joint_id){index, generation};
    return KP_OK;
}

void kp_remove_joint(kp_world *world, int index) {
    kp_joint *joint = &world->joints.items[index];
    for (int side = 0; side < 2; side++) {
        if (joint->bodies[side] != KP_NONE) {
            kp_unlink(KP_LINK_TABLE(world->joints),
                      &world->bodies.items[joint->bodies[side]].first_joint, 2 * index + side);
        }
    }
    world->joint_briefs.items[index] = (kp_joint_brief){0};
    kp_bits_put(&world->awake_joints, index, false);
    kp_slots_free(&world->joint_slots, index);
}

kp_result kp_destroy_joint(kp_world *world, kp_joint_id joint) {
    if (kp_is_busy(world)) {
        return KP_ERROR_BUSY;
    }
    const kp_joint *found = find_joint(world, joint);
    if (!found) {
        return KP_ERROR_ID;
    }
    kp_remove_joint(world, (int)joint.index);
    kp_review_pins(world, found);
    announce(world, found, found->def.enabled);
    return KP_OK;
}

kp_result kp_get_joint_def(const kp_world *world, kp_joint_id joint, kp_joint_def *def) {
    const kp_joint *found = find_joint(world, joint);
    if (!found || !def) {
        return found ? KP_ERROR_VALUE : KP_ERROR_ID;
    }
    *def = found->def;
    return KP_OK;
}

static void forget_rows(kp_joint *joint) {
    memset(joint->rows, 0, sizeof joint->rows);
    joint->driving = false;
}

kp_result kp_set_joint_def(kp_world *world, kp_joint_id joint, const kp_joint_def *def) {
    if (kp_is_busy(world)) {
        return KP_ERROR_BUSY;
    }
    kp_joint *found = find_joint(world, joint);
    kp_joint_def kept;
    kp_result result = found ? kp_accept_joint_def(world, def, &kept) : KP_ERROR_ID;
    if (result != KP_OK) {
        return result;
    }
    if (kept.type != found->def.type || !KP_SAME_ID(kept.body_a, found->def.body_a) ||
        !KP_SAME_ID(kept.body_b, found->def.body_b)) {
        return KP_ERROR_VALUE;
    }
    found->def.wakes_bodies = kept.wakes_bodies;
    if (memcmp((const unsigned char *)&kept, (const unsigned char *)&found->def, sizeof kept) ==
        0) {
        return KP_OK;
    }
    bool switches = kept.enabled != found->def.enabled;
    bool moves_pin = kp_moves_pin(&found->def, &kept);
    memcpy(&found->def, &kept, sizeof kept);
    if (moves_pin) {
        kp_review_pins(world, found);
    }
    if (!count_rows(world, found) || switches) {
        forget_rows(found);
    }
    if (switches) {
        found->broken = false;
        found->load = (kp_joint_load){0};
    }
    announce(world, found, kept.wakes_bodies && (kept.enabled || switches));
    return KP_OK;
}

kp_result kp_set_joint_turns(kp_world *world, kp_joint_id joint, kp_vec3 angles) {
    if (kp_is_busy(world)) {
        return KP_ERROR_BUSY;
    }
    kp_joint *found = find_joint(world, joint);
    if (!found || !kp_is_bounded(angles, 1e12f)) {
        return found ? KP_ERROR_VALUE : KP_ERROR_ID;
    }
    kp_row rows[KP_JOINT_ROWS];
    kp_row_writer writer = survey(world, found, rows);
    if (writer.tracks[0]) {
        found->turns[0] = angles.x;
    }
    if (found->def.type == KP_JOINT_WHEEL) {
        found->turns[1] = angles.y;
    }
    return KP_OK;
}

kp_result kp_get_joint_state(const kp_world *world, kp_joint_id joint, kp_joint_state *state) {
    const kp_joint *found = find_joint(world, joint);
    if (!found || !state) {
        return found ? KP_ERROR_VALUE : KP_ERROR_ID;
    }
    kp_row rows[KP_JOINT_ROWS];
    kp_row_writer writer = survey(world, found, rows);
    const kp_joint_view *view = &writer.view;
    kp_quat relative = kp_relative_rotation(view);
    *state = (kp_joint_state){
        .frame_a = {view->origin_a, view->rotations[0]},
        .frame_b = {kp_add(view->origin_a, view->apart), view->rotations[1]},
        .position = (float)writer.main.value,
        .offset = kp_unrotate(view->rotations[0], view->apart),
        .angles = kp_quat_to_turn(kp_swing_of(relative)),
        .force = found->load.force,
        .torque = found->load.torque,
        .drive_force = found->load.drive_force,
        .drive_torque = found->load.drive_torque,
        .broken = found->broken,
    };
    state->angles.x =
        (float)(writer.tracks[0] ? writer.turns[0] : kp_wrap_angle(kp_twist_of(relative)));
    if (found->def.type == KP_JOINT_WHEEL) {
        state->angles = kp_v3(state->angles.x, (float)writer.turns[1], 0);
    }
    for (int side = 0; side < 2; side++) {
        if (found->bodies[side] != KP_NONE) {
            const kp_body *body = &world->bodies.items[found->bodies[side]];
            state->speed +=
                kp_jacobian_rate(&writer.main.jacobian, side, body->velocity, body->spin);
        }
    }
    return KP_OK;
}

void kp_test_joint_strength(kp_world *world, int index) {
    kp_joint *joint = &world->joints.items[index];
    float force = kp_length(joint->load.force), torque = kp_length(joint->load.torque);
    if (!(force > joint->def.break_force || torque > joint->def.break_torque)) {
        return;
    }
    joint->def.enabled = false;
    joint->broken = true;
    write_brief(world, joint);
    forget_rows(joint);
    kp_review_pins(world, joint);
    announce(world, joint, true);
    kp_event *event = kp_add_event(world, &world->events, KP_EVENT_JOINT_BREAK, joint->bodies[0],
                                   joint->bodies[1]);
    event->joint = (kp_joint_id){index, joint->generation};
    event->joint_user = joint->def.user;
    event->value = force > joint->def.break_force ? force : torque;
}
