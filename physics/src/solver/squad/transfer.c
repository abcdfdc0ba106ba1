// Between a squad's lanes and the bodies and joints that they stand for.
#include "core/prefetch.h"
#include "joint/angles.h"
#include "solver/squad/squad.h"

static int linkage_in(const squad *s, int lane) {
    return s->solver->crowd.chosen.items[s->plan->first + (lane < s->plan->count ? lane : 0)];
}

// Each lane's limbs.
typedef struct roster {
    const kp_limb *limbs[LANES];
} roster;

static roster roster_of(const squad *s) {
    const kp_crowd *crowd = &s->solver->crowd;
    roster found;
    for (int lane = 0; lane < LANES; lane++) {
        found.limbs[lane] =
            &crowd->limbs.items[crowd->linkages.items[linkage_in(s, lane)].first_limb];
    }
    return found;
}

static kp_joint *joint_of(const squad *s, const kp_limb *of) {
    return &s->solver->world->joints.items[s->solver->joints.items[of->tie]];
}

// Where a joint keeps an angle's impulse. A twist has a row for each bound, and those come before a
// cone's.
static int memory_row(const limb *l, int angle) {
    bool cone_with_twist = !l->lock_count && l->angle_count == 2;
    return POINT_ROWS + (cone_with_twist ? 2 * !angle : angle);
}

static bool is_twist_limit(const limb *l, int angle) {
    return (l->form & KP_PLAIN_TWIST_LIMIT) && angle == l->angle_count - 1;
}

static double whole_turns_of(const kp_joint *joint) {
    return fabs(joint->turns[0]) < 3 ? 0 : joint->turns[0] - kp_wrap_angle(joint->turns[0]);
}

static void take_shape(limb *l, const struct kp_limb_shape *shape, joint_angles **spare) {
    int form = shape->form & ~KP_PLAIN_TWIST_LIMIT;
    l->parent = shape->parent;
    l->form = shape->form;
    l->flipped = shape->flipped;
    l->lock_count = form == KP_PLAIN_WELD ? 3 : form == KP_PLAIN_HINGE ? 2 : 0;
    l->angle_count = l->lock_count + (form >= KP_PLAIN_CONE) + (form != shape->form);
    l->angles = l->angle_count ? (*spare)++ : NULL;
}

// These are needed only while loading, and wait in the workspace.
static wide3 *center_of(const squad *s, int index) {
    return &s->work[index].motion.linear;
}

static wide3 *local_center_of(const squad *s, int index) {
    return &s->work[index].motion.angular;
}

static void load_place(const squad *s, int index, const void *const bodies[LANES]) {
    limb *l = &s->limbs[index];
    wide row[8];
    wide_gather_at(bodies, offsetof(kp_body, rotation), row);
    l->rotation = wide_quat_at(row);
    *center_of(s, index) = wide3_at(row + 4);
    wide_gather_at(bodies, offsetof(kp_body, local_center), row);
    *local_center_of(s, index) = wide3_at(row);
    l->offset = wide_motion_zero();
    l->impulse = l->force = wide3_zero();
}

static void load_anchor(const squad *s, const roster *lanes) {
    static const kp_body the_world = {.rotation = {0, 0, 0, 1}};
    const kp_solver *solver = s->solver;
    limb *l = s->limbs;
    const void *bodies[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const kp_limb *first = &lanes->limbs[lane][1];
        int body = joint_of(s, first)->bodies[first->shape.flipped];
        bodies[lane] = body == KP_NONE ? &the_world : &solver->world->bodies.items[body];
        l->slots[lane] = body == KP_NONE ? 0 : solver->slot_of.items[body];
    }
    load_place(s, 0, bodies);
    l->start = load_motion(solver->velocities.items, l->slots);
    l->inverse_mass = wide_all(0);
    memset(&l->inverse_inertia, 0, sizeof l->inverse_inertia);
}

static wide_mask has_slot(const limb *l) {
    wide slots = wide_all(0);
    for (int lane = 0; lane < LANES; lane++) {
        LANE(slots, lane) = (float)l->slots[lane];
    }
    return slots > 0.0f;
}

void kp_follow_anchor(const squad *s) {
    limb *l = s->limbs;
    wide row[8];
    wide_load(&s->solver->bodies.items->rotation, sizeof(kp_solver_body), l->slots, row);
    l->rotation = wide_quat_select(has_slot(l), wide_quat_at(row), l->rotation);
    l->offset = load_motion(s->solver->offsets.items, l->slots);
}

// Adds to `touched` a bit for each lane whose body has a coloured contact.
static void load_body(const squad *s, const roster *lanes, int index, unsigned *touched) {
    kp_solver *solver = s->solver;
    limb *l = &s->limbs[index];
    const void *bodies[LANES];
    wide row[8];
    int roles[LANES], borrows[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const kp_body *body = &solver->world->bodies.items[lanes->limbs[lane][index].body];
        int slot = l->slots[lane] = solver->slot_of.items[lanes->limbs[lane][index].body];
        bodies[lane] = body;
        solver->bodies.items[slot].linkage = linkage_in(s, lane);
        solver->roles.items[slot] |= KP_ROLE_JOINED | KP_ROLE_IN_SQUAD;
        *touched |= (unsigned)(solver->colors_used.items[slot] != 0) << lane;
        roles[lane] = solver->roles.items[slot];
        borrows[lane] = body->tautness.borrows != 0;
    }
    load_place(s, index, bodies);
    wide_gather_at(bodies, offsetof(kp_body, mass), row);
    l->mass = row[0];
    l->inverse_mass = 1.0f / row[0];
    l->moments = wide3_at(row + 1);
    l->principal = wide_quat_at(row + 4);
    wide_gather_at(bodies, offsetof(kp_body, tautness), row);
    l->mean_spin = wide3_at(row + 3);
    l->borrows = wide_has_bit(borrows, 1);
    l->gyroscopic = wide_has_bit(roles, KP_ROLE_GYROSCOPIC);
    l->own = load_body_row(&solver->bodies.items->own_velocity, l->slots);
}

static void load_angles(const limb *l, const void *const joints[LANES]) {
    joint_angles *angles = l->angles;
    angles->torque = wide3_zero();
    for (int lane = 0; lane < LANES; lane++) {
        const kp_joint *joint = joints[lane];
        double whole = whole_turns_of(joint);
        LANE(angles->twist, lane) = (float)(joint->turns[0] - whole);
        LANE(angles->low, lane) = (float)(joint->plain.low - whole);
        LANE(angles->high, lane) = (float)(joint->plain.high - whole);
        LANE(angles->swing_y, lane) = joint->plain.swing_y;
        LANE(angles->swing_z, lane) = joint->plain.swing_z;
        for (int k = 0; k < l->angle_count; k++) {
            const kp_row_memory *memory = &joint->rows[memory_row(l, k)];
            float impulse = k < l->lock_count ? memory->impulse : kp_max(memory->impulse, 0);
            LANE(angles->rows[k].impulse, lane) =
                impulse - (is_twist_limit(l, k) ? kp_max(memory[1].impulse, 0) : 0);
        }
    }
}

WIDE_INLINE wide3 leverage_of(const limb *l, wide3 local_arm) {
    return off_axes(wide3_rotate(wide_conjugate(l->principal), local_arm));
}

static void load_joint(const squad *s, const roster *lanes, int index) {
    limb *l = &s->limbs[index];
    const void *joints[LANES];
    wide row[8];
    for (int lane = 0; lane < LANES; lane++) {
        const kp_joint *joint = joint_of(s, &lanes->limbs[lane][index]);
        joints[lane] = joint;
        LANE(s->state->energy_credit, lane) += joint->energy_credit;
    }
    for (int side = 0; side < 2; side++) {
        int end = side ^ l->flipped;
        wide_gather_at(
            joints, side ? offsetof(kp_joint, def.frame_b) : offsetof(kp_joint, def.frame_a), row);
        l->local_arms[end] =
            wide3_sub(wide3_at(row), *local_center_of(s, end == OWN ? index : l->parent));
        if (l->angles) {
            l->angles->frames[side] = wide_quat_at(row + 3);
        }
    }
    wide3 parent_center = *center_of(s, l->parent);
    if (l->parent < s->first) {
        // What cannot move is taken to be centred on the joint, since a long arm rounds badly.
        wide_mask moves = has_slot(s->limbs);
        wide3 anchor =
            wide3_add(parent_center, wide3_rotate(s->limbs->rotation, l->local_arms[PARENT]));
        parent_center = wide3_select(moves, parent_center, anchor);
        l->local_arms[PARENT] = wide3_select(moves, l->local_arms[PARENT], wide3_zero());
    }
    l->centers_apart = wide3_sub(*center_of(s, index), parent_center);
    l->leverage[OWN] = leverage_of(l, l->local_arms[OWN]);
    if (l->parent >= s->first) {
        l->leverage[PARENT] = leverage_of(&s->limbs[l->parent], l->local_arms[PARENT]);
    }
    wide_gather_at(joints, offsetof(kp_joint, rows), row);
    l->impulse = wide3_scale((wide3){row[0], row[2], row[4]}, wide_all(l->flipped ? -1.0f : 1.0f));
    if (l->angles) {
        load_angles(l, joints);
    }
}

static void prefetch_limb(const squad *s, const roster *lanes, int index) {
    for (int lane = 0; lane < LANES; lane++) {
        const kp_limb *next = &lanes->limbs[lane][index];
        const kp_joint *joint = joint_of(s, next);
        kp_prefetch(&s->solver->world->bodies.items[next->body], offsetof(kp_body, still_seconds));
        kp_prefetch(joint, offsetof(kp_joint, def.enabled));
        kp_prefetch(joint->rows, (MOST_ROWS + 1) * sizeof *joint->rows);
        kp_prefetch(&s->solver->bodies.items[s->solver->slot_of.items[next->body]],
                    sizeof(kp_solver_body));
        if (next->shape.form != KP_PLAIN_BALL) {
            __builtin_prefetch(&joint->plain);
        }
    }
}

void kp_load_squad(const squad *s) {
    squad_state *state = s->state;
    roster lanes = roster_of(s);
    joint_angles *spare = (joint_angles *)(s->limbs + s->count);
    unsigned touched = 0;
    wide furthest = state->energy_credit = state->total_mass = wide_all(0), flags = furthest;
    for (int i = 0; i < s->count; i++) {
        if (i + 1 < s->count) {
            prefetch_limb(s, &lanes, i + 1);
        }
        take_shape(&s->limbs[i], &lanes.limbs[0][i].shape, &spare);
        if (i < s->first) {
            load_anchor(s, &lanes);
            continue;
        }
        load_body(s, &lanes, i, &touched);
        furthest = wide_max(furthest, wide3_dot(*center_of(s, i), *center_of(s, i)));
        state->total_mass += s->limbs[i].mass;
        if (i > 0) {
            load_joint(s, &lanes, i);
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        LANE(flags, lane) = (touched >> lane & 1) || (s->first && s->limbs->slots[lane]) ? 1 : 0;
    }
    state->touched = flags > 0.0f;
    state->rounding = 2e-7f * (1.5f + wide_sqrt(furthest));
}

// Adding zero turns -0, whose sign can depend on the other lanes, into 0.
WIDE_INLINE wide3 settled(wide3 v, float scale) {
    return wide3_add(wide3_scale(v, wide_all(scale)), wide3_zero());
}

static void store_angles(const limb *l, int lane, kp_joint *joint) {
    if ((l->form & ~KP_PLAIN_TWIST_LIMIT) != KP_PLAIN_WELD) {
        joint->turns[0] = whole_turns_of(joint) + LANE(l->angles->twist, lane);
    }
    for (int k = 0; k < l->angle_count; k++) {
        kp_row_memory *memory = &joint->rows[memory_row(l, k)];
        float impulse = LANE(l->angles->rows[k].impulse, lane) + 0.0f;
        memory[0] = (kp_row_memory){k < l->lock_count ? impulse : kp_max(impulse, 0), 0};
        if (is_twist_limit(l, k)) {
            memory[1] = (kp_row_memory){kp_max(-impulse, 0), 0};
        }
    }
}

static void store_joint(const squad *s, const roster *lanes, int index) {
    const limb *l = &s->limbs[index];
    float sign = l->flipped ? -1 : 1, rate = sign / s->solver->world->seconds;
    wide3 impulse = settled(l->impulse, sign), force = settled(l->force, rate);
    wide3 torque = l->angles ? settled(l->angles->torque, rate) : wide3_zero();
    for (int lane = 0; lane < s->plan->count; lane++) {
        kp_joint *joint = joint_of(s, &lanes->limbs[lane][index]);
        joint->rows[0].impulse = LANE(impulse.x, lane);
        joint->rows[1].impulse = LANE(impulse.y, lane);
        joint->rows[2].impulse = LANE(impulse.z, lane);
        joint->load =
            (kp_joint_load){.force = wide3_lane(&force, lane), .torque = wide3_lane(&torque, lane)};
        joint->driving = false;
        joint->energy_credit = index == 1 ? LANE(s->state->energy_credit, lane) + 0.0f : 0;
        if (l->angles) {
            store_angles(l, lane, joint);
        }
    }
}

void kp_store_squad(const squad *s) {
    kp_solver *solver = s->solver;
    roster lanes = roster_of(s);
    for (int i = s->first; i < s->count; i++) {
        const limb *l = &s->limbs[i];
        wide3 mean_spin = settled(l->mean_spin, 1),
              velocity = settled(s->work[i].velocity.linear, 1);
        for (int lane = 0; lane < s->plan->count; lane++) {
            solver->world->bodies.items[lanes.limbs[lane][i].body].tautness =
                (kp_tautness){wide3_lane(&velocity, lane), wide3_lane(&mean_spin, lane),
                              wide_has(l->borrows, lane)};
        }
        if (i > 0) {
            store_joint(s, &lanes, i);
        }
    }
}
