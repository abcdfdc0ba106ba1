// Chooses the linkages that are solved in squads. Nothing in the choice depends on how many lanes
// there are.
#include "solver/crowd.h"

#include "solver/bodies.h"

// Fewer of one shape are solved singly, in double precision.
enum {
    SMALLEST_CROWD = 4
};
// Rounding grows with how much more readily one limb gives way than the whole linkage does: to a
// push, and, if joints hold angles, to a twist. These keep it under a part in a thousand.
#define MOST_PUSH_RATIO 1e4f
#define MOST_TWIST_RATIO 3e4f

static float arm_squared(const kp_world *world, const kp_joint *joint, int side) {
    kp_vec3 anchor = side ? joint->def.frame_b.position : joint->def.frame_a.position;
    return kp_length_squared(kp_sub(anchor, world->bodies.items[joint->bodies[side]].local_center));
}

static float inverse_least(kp_vec3 moments) {
    return 1 / kp_min(kp_min(moments.x, moments.y), moments.z);
}

// `reaches` has room for a number for each limb.
static bool suits_floats(const kp_solver *solver, const kp_linkage *linkage, float *reaches) {
    const kp_world *world = solver->world;
    const kp_limb *limbs = &solver->crowd.limbs.items[linkage->first_limb];
    float mass = 0, inertia = 0, pushed = 0, twisted = 0;
    bool holds_angles = false;
    reaches[0] = 0;
    for (int i = linkage->anchored; i < linkage->limb_count; i++) {
        const kp_solver_body *body = &solver->bodies.items[solver->slot_of.items[limbs[i].body]];
        float spin = inverse_least(body->moments), arm = 0;
        if (i > 0) {
            const struct kp_limb_shape *shape = &limbs[i].shape;
            const kp_joint *joint = &world->joints.items[solver->joints.items[limbs[i].tie]];
            int parent = limbs[shape->parent].body;
            float parent_arm = 0;
            if (parent != KP_NONE) {
                parent_arm = arm_squared(world, joint, shape->flipped);
                pushed = kp_max(
                    pushed,
                    parent_arm *
                        inverse_least(solver->bodies.items[solver->slot_of.items[parent]].moments));
            }
            arm = arm_squared(world, joint, !shape->flipped);
            reaches[i] = reaches[shape->parent] + sqrtf(parent_arm) + sqrtf(arm);
            holds_angles |= shape->form != KP_PLAIN_BALL;
        }
        mass += body->mass;
        inertia += body->mass * reaches[i] * reaches[i] + kp_max(body->moments.x, body->moments.y);
        pushed = kp_max(pushed, 1 / body->mass + arm * spin);
        twisted = kp_max(twisted, spin);
    }
    return pushed * mass <= MOST_PUSH_RATIO &&
           (!holds_angles || twisted * inertia <= MOST_TWIST_RATIO);
}

static kp_standing standing_of(const kp_solver *solver, const kp_linkage *linkage) {
    const kp_limb *limbs = &solver->crowd.limbs.items[linkage->first_limb];
    bool touched = solver->world->on_substep;
    if (linkage->anchored) {
        const kp_joint_brief *joint =
            &solver->world->joint_briefs.items[solver->joints.items[limbs[1].tie]];
        int anchor = joint->bodies[limbs[1].shape.flipped];
        touched |= anchor != KP_NONE && solver->slot_of.items[anchor];
    }
    for (int i = linkage->anchored; solver->manifolds.count && i < linkage->limb_count; i++) {
        int slot = solver->slot_of.items[limbs[i].body];
        if (solver->joint_tallies.items[slot].direct_contacts) {
            return KP_SINGLE;
        }
        touched |= solver->colors_used.items[slot] != 0;
    }
    return touched ? KP_TOUCHED : KP_ALOOF;
}

static void judge_range(void *context, int begin, int end, int worker) {
    (void)worker;
    kp_solver *solver = context;
    kp_crowd *crowd = &solver->crowd;
    for (int i = begin; i < end; i++) {
        kp_linkage *linkage = &crowd->linkages.items[i];
        if (!solver->world->linkages_judged) {
            linkage->suits_floats =
                suits_floats(solver, linkage, &crowd->reaches.items[linkage->first_limb]);
        }
        linkage->standing =
            linkage->suits_floats ? (uint8_t)standing_of(solver, linkage) : KP_SINGLE;
    }
}

static bool judge_linkages(kp_solver *solver) {
    const kp_plan *plan = &solver->plan;
    kp_crowd *crowd = &solver->crowd;
    if (!KP_RESERVE(&solver->world->allocator, crowd->reaches, crowd->limbs.count)) {
        return false;
    }
    for (int tie = solver->joints.count; tie < plan->ties.count; tie++) {
        const int *slots = solver->manifolds.items[plan->sources.items[tie]].slots;
        solver->joint_tallies.items[slots[0]].direct_contacts++;
        solver->joint_tallies.items[slots[1]].direct_contacts++;
    }
    int grain = 1 + (int)(1024 * (int64_t)crowd->linkages.count / crowd->limbs.count);
    kp_parallel_for(&solver->world->workers, crowd->linkages.count, grain, judge_range, solver);
    solver->world->linkages_judged = true;
    return true;
}

// Of a run of linkages of one shape. Adds to the size of the states.
static void form_squads(kp_solver *solver, int begin, int end, size_t *size) {
    kp_crowd *crowd = &solver->crowd;
    int first = crowd->chosen.count, lanes = solver->kernel->lanes;
    for (int standing = KP_ALOOF; standing < KP_SINGLE; standing++) {
        for (int i = begin; i < end; i++) {
            if (crowd->linkages.items[i].standing == standing) {
                crowd->chosen.items[crowd->chosen.count++] = i;
            }
        }
    }
    if (crowd->chosen.count - first < SMALLEST_CROWD) {
        crowd->chosen.count = first;
        return;
    }
    kp_squad_sizes sizes = solver->kernel->size_squad(crowd, &crowd->linkages.items[begin]);
    if (sizes.workspace + sizes.state > crowd->workspace_size) {
        crowd->workspace_size = sizes.workspace + sizes.state;
    }
    for (; first < crowd->chosen.count; first += lanes) {
        int count = crowd->chosen.count - first < lanes ? crowd->chosen.count - first : lanes;
        bool aloof =
            crowd->linkages.items[crowd->chosen.items[first + count - 1]].standing == KP_ALOOF;
        crowd->squads.items[crowd->squads.count++] =
            (kp_squad){first, count, aloof, aloof ? sizes.workspace : *size};
        *size += aloof ? 0 : sizes.state;
    }
}

static void withdraw_ties(kp_solver *solver) {
    kp_plan *plan = &solver->plan;
    kp_crowd *crowd = &solver->crowd;
    for (int i = 0; i < crowd->chosen.count; i++) {
        const kp_linkage *linkage = &crowd->linkages.items[crowd->chosen.items[i]];
        for (int limb = 1; limb < linkage->limb_count; limb++) {
            plan->sources.items[crowd->limbs.items[linkage->first_limb + limb].tie] = KP_NONE;
        }
        crowd->joint_count += linkage->limb_count - 1;
    }
    int kept = 0;
    for (int tie = 0; tie < plan->ties.count; tie++) {
        if (plan->sources.items[tie] != KP_NONE) {
            plan->ties.items[kept] = plan->ties.items[tie];
            plan->sources.items[kept++] = plan->sources.items[tie];
        }
    }
    plan->ties.count = plan->sources.count = kept;
    plan->joint_ties -= crowd->joint_count;
}

bool kp_plan_crowd(kp_solver *solver) {
    const kp_world *world = solver->world;
    kp_crowd *crowd = &solver->crowd;
    solver->plan.joint_ties = solver->joints.count;
    crowd->chosen.count = crowd->squads.count = crowd->joint_count = 0;
    crowd->workspace_size = 0;
    int count = crowd->linkages.count, first = 0;
    if (count < SMALLEST_CROWD || world->settings.joint_compliance > 0) {
        return true;
    }
    if (!judge_linkages(solver) || !KP_RESERVE(&world->allocator, crowd->chosen, count) ||
        !KP_RESERVE(&world->allocator, crowd->squads, count)) {
        return false;
    }
    size_t size = 0;
    for (int end = 1; end <= count; end++) {
        if (end == count || crowd->linkages.items[end].new_shape) {
            form_squads(solver, first, end, &size);
            first = end;
        }
    }
    withdraw_ties(solver);
    return KP_RESERVE(&world->allocator, crowd->states, (int64_t)size) &&
           KP_RESERVE(&world->allocator, crowd->workspaces,
                      (int64_t)crowd->workspace_size * world->workers.count);
}

void kp_tally_crowded_linkages(kp_solver *solver) {
    const kp_crowd *crowd = &solver->crowd;
    for (int first = 0, end = 1; end <= crowd->linkages.count; end++) {
        if (end < crowd->linkages.count && !crowd->linkages.items[end].new_shape) {
            continue;
        }
        bool crowded = end - first >= SMALLEST_CROWD;
        for (; first < end; first++) {
            const kp_linkage *linkage = &crowd->linkages.items[first];
            for (int i = linkage->anchored; crowded && i < linkage->limb_count; i++) {
                int body = crowd->limbs.items[linkage->first_limb + i].body;
                solver->joint_tallies.items[solver->slot_of.items[body]].crowded_linkage =
                    first + 1;
            }
        }
    }
}

bool kp_shift_linkage(kp_solver *solver, int linkage, kp_vec3 move) {
    const kp_linkage *found = &solver->crowd.linkages.items[linkage];
    for (int i = 0; !found->anchored && i < found->limb_count; i++) {
        int body = solver->crowd.limbs.items[found->first_limb + i].body;
        kp_displace_body(solver, solver->slot_of.items[body], move, kp_v3(0, 0, 0));
    }
    return !found->anchored;
}

void kp_release_crowd(const kp_allocator *allocator, kp_crowd *crowd) {
    KP_RELEASE_ALL(allocator, crowd->surveyed_ties.items, crowd->limbs.items, crowd->linkages.items,
                   crowd->unsorted.items, crowd->reaches.items, crowd->chosen.items,
                   crowd->squads.items, crowd->states.items, crowd->workspaces.items);
}
