#include "solver/equations.h"

#include "solver/factor.h"
#include "solver/tuning.h"

// Paddings, as shares of a row's response. They slow how fast an impulse can change, and so give
// nothing under a steady load. The locks of a tree can never repeat each other, and need least.
#define TREE_PADDING 1e-13
#define LOCK_PADDING 1e-10
#define BOUNDED_PADDING 1e-8
#define CONTACT_PADDING 1e-5

// A light link under a heavy load is like a taut string: it would ring far faster than a substep
// can follow, and explode. So it borrows, for the solve only, inertia in proportion to the substep
// squared times that stiffness (Tournier and others, "Stable Constrained Dynamics", 2015). Half of
// its own inertia counts toward that, so ordinary bodies borrow none.
static float stiffened(float own, float asked) {
    return own + kp_min(2 * kp_max(asked - own / 2, 0), KP_MOST_BORROWED * own);
}

static kp_vec3 own_moments(const kp_workspace *w, int member) {
    return kp_scale(w->solver->bodies.items[w->members[member].slot].moments,
                    1 / w->members[member].lightness);
}

static float own_mass(const kp_workspace *w, int member) {
    return w->solver->bodies.items[w->members[member].slot].mass / w->members[member].lightness;
}

void kp_turn_axes(kp_workspace *w) {
    for (int i = 0; i < w->mechanism->member_count; i++) {
        const kp_solver_body *body = &w->solver->bodies.items[w->members[i].slot];
        w->bodies[i].axes = kp_mat3_from_quat(kp_quat_mul(body->rotation, body->principal));
    }
}

static inline kp_vec3 along_axes(const kp_mat3 *axes, kp_vec3 v) {
    return kp_v3(kp_dot(axes->x, v), kp_dot(axes->y, v), kp_dot(axes->z, v));
}

// Adds to `twist` and `push.x` what the bond's load asks of each body's moments and mass.
static void add_stiffness(kp_workspace *w, const kp_bond *bond) {
    kp_vec3 pushes[2] = {{0, 0, 0}, {0, 0, 0}}, bending = {0, 0, 0};
    for (int i = 0; i < bond->row_count; i++) {
        const kp_row *row = &w->rows[bond->first_row + i];
        float impulse = bond->memory[i].impulse;
        if (!row->is_angle) {
            pushes[0] = kp_add_scaled(pushes[0], row->jacobian.linear[0], impulse);
            pushes[1] = kp_add_scaled(pushes[1], row->jacobian.linear[1], impulse);
        } else {
            bending = kp_add_scaled(bending, row->jacobian.angular[1], impulse);
        }
    }
    float scale = w->solver->substep * bond->gain;
    for (int side = 0; side < 2; side++) {
        kp_weighed_body *body = &w->bodies[bond->members[side]];
        float push = kp_length(pushes[side]) * scale;
        // Pinned to something immovable, a body cannot turn without swinging its whole mass.
        bool pinned =
            bond->joint->locks && bond->members[!side] == KP_NONE && bond->members[side] != KP_NONE;
        float unmet = pinned ? kp_max(push - own_mass(w, bond->members[side]) *
                                                 kp_length(bond->levers[side]) / 4,
                                      0)
                             : push;
        kp_vec3 asked =
            kp_add_scaled(kp_scale(kp_vabs(along_axes(&body->axes, bond->levers[side])), unmet),
                          kp_vabs(along_axes(&body->axes, bending)), scale / 2);
        // Turning about an axis moves only what lies off that axis.
        body->twist =
            kp_add(body->twist, kp_v3(asked.y + asked.z, asked.z + asked.x, asked.x + asked.y));
        body->push.x += push * bond->inverse_length;
    }
}

bool kp_stiffen_bodies(kp_workspace *w, bool again) {
    int count = w->mechanism->member_count;
    for (int i = KP_NONE; i < count; i++) {
        w->bodies[i].push = w->bodies[i].twist = kp_v3(0, 0, 0);
    }
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        if (bond->joint) {
            add_stiffness(w, bond);
        }
    }
    bool falls_short = false;
    for (int i = 0; i < count; i++) {
        const kp_weighed_body *body = &w->bodies[i];
        kp_member *member = &w->members[i];
        if (again) {
            kp_vec3 lack = kp_add_scaled(body->twist, body->moments, -2);
            falls_short |= lack.x > 0 || lack.y > 0 || lack.z > 0 || body->push.x > 2 * body->mass;
        }
        member->stiff_moments = again ? kp_vmax(member->stiff_moments, body->twist) : body->twist;
        member->stiff_mass = again ? kp_max(member->stiff_mass, body->push.x) : body->push.x;
    }
    return falls_short;
}

void kp_take_roots(kp_weighed_body *body) {
    body->root_mass = 1 / sqrtf(body->mass);
    body->root_moments =
        kp_v3(1 / sqrtf(body->moments.x), 1 / sqrtf(body->moments.y), 1 / sqrtf(body->moments.z));
}

void kp_weigh_bodies(kp_workspace *w) {
    for (int i = 0; i < w->mechanism->member_count; i++) {
        kp_weighed_body *body = &w->bodies[i];
        kp_vec3 own = own_moments(w, i), asked = w->members[i].stiff_moments;
        body->moments =
            kp_v3(stiffened(own.x, asked.x), stiffened(own.y, asked.y), stiffened(own.z, asked.z));
        body->mass = stiffened(own_mass(w, i), w->members[i].stiff_mass);
        kp_take_roots(body);
    }
}

static double padding_of(const kp_bond *bond, const kp_row *row, bool plain_tree) {
    if (row->kind == KP_ROW_LOCK) {
        return plain_tree ? TREE_PADDING : LOCK_PADDING;
    }
    return bond->joint ? BOUNDED_PADDING : CONTACT_PADDING;
}

void kp_weigh_rows(kp_workspace *w) {
    bool plain_tree =
        w->mechanism->system_count == 1 && !w->systems->has_hubs && !w->systems->has_loops;
    for (const kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        for (int r = bond->first_row; r < bond->first_row + bond->row_count; r++) {
            const kp_row *row = &w->rows[r];
            kp_equation *equation = &w->equations[r];
            float response = 0;
            for (int side = 0; side < 2; side++) {
                const kp_weighed_body *body = &w->bodies[bond->members[side]];
                kp_vec3 linear = kp_scale(row->jacobian.linear[side], body->root_mass);
                kp_vec3 angular = kp_mul(along_axes(&body->axes, row->jacobian.angular[side]),
                                         body->root_moments);
                double *g = equation->g[side];
                g[0] = linear.x;
                g[1] = linear.y;
                g[2] = linear.z;
                g[3] = angular.x;
                g[4] = angular.y;
                g[5] = angular.z;
                response += kp_length_squared(linear) + kp_length_squared(angular);
            }
            equation->response = response;
            equation->padding = response > 0 ? response * padding_of(bond, row, plain_tree) : 1;
        }
    }
}

// The spring's force is taken at the mean of the last, this and the next position, which keeps its
// energy. One too fast for the substep to follow is taken more and more at the next, which damps
// it. A new one gets half a substep's kick, since velocities stand half a substep behind poses.
static void pose_spring(kp_equation *equation, const kp_row *row, float note, double h,
                        float gain) {
    double stiffness = (double)row->spring.stiffness * gain,
           damping = (double)row->spring.damping * gain;
    double phase = h * sqrt(stiffness * (note > 0 ? note : equation->response));
    double resolved = phase < 0.5 ? 1 : phase < 2 ? (2 - phase) / 1.5 : 0;
    double inertia = resolved * h * h * stiffness / 4;
    if (note == 0 && damping == 0 && row->low < 0 && row->high > 0 && equation->response > 0) {
        inertia += resolved / equation->response;
    }
    equation->softness = 1 / (h * damping + (1 - resolved) * h * h * stiffness + inertia);
    equation->goal[KP_VELOCITY] =
        equation->softness *
        (h * damping * row->speed - h * stiffness * row->error + inertia * equation->start_rate);
}

// The grip is that of the last substep's load. Bounds that moved with the solve could leave it
// with no answer, or with many.
static void pose_friction(kp_equation *equation, const kp_bond *bond, const kp_row *row, double h) {
    float load = 0;
    for (int i = 0; i < bond->manifold->point_count; i++) {
        load += bond->memory[i].impulse;
    }
    equation->high = (double)(kp_max(load, 0) * row->high) * bond->gain;
    equation->low = -equation->high;
    if (row->spring.damping > 0) {
        equation->softness = 1 / (h * row->spring.damping * bond->gain);
    }
}

static void pose_row(const kp_workspace *w, const kp_bond *bond, int index) {
    const kp_row *row = &w->rows[bond->first_row + index];
    const kp_row_memory *memory = &bond->memory[index];
    kp_equation *equation = &w->equations[bond->first_row + index];
    float h = w->solver->substep;
    equation->softness = equation->yield = 0;
    equation->start_error = row->error;
    equation->target = row->speed;
    if (row->kind == KP_ROW_STOP) {
        equation->target =
            kp_is_rebounding(row, memory) ? memory->note : row->speed - kp_max(row->error, 0) / h;
    }
    // A contact remembers nothing from step to step, so it bounces in the substep that it would
    // land.
    if (!bond->joint && row->bounciness > 0 && row->error + h * equation->start_rate < 0 &&
        -equation->start_rate > w->solver->world->settings.bounce_speed) {
        equation->target = -row->bounciness * equation->start_rate;
    }
    equation->goal[KP_VELOCITY] = equation->target;
    if (row->kind == KP_ROW_SPRING) {
        pose_spring(equation, row, memory->note, h, bond->gain);
    }
    equation->low = (double)(row->low * h) * bond->gain;
    equation->high = (double)(row->high * h) * bond->gain;
    if (row->kind == KP_ROW_FRICTION) {
        pose_friction(equation, bond, row, h);
    }
}

// With more inertia than its own, a body must answer every other impulse as it does the bonds'.
static void set_base_velocities(kp_workspace *w) {
    for (int i = 0; i < w->mechanism->member_count; i++) {
        const kp_member *member = &w->members[i];
        const kp_solver_body *state = &w->solver->bodies.items[member->slot];
        const kp_motion_row *velocity = &w->solver->velocities.items[member->slot];
        kp_weighed_body *body = &w->bodies[i];
        kp_vec3 own = own_moments(w, i);
        body->base_velocity = kp_sub(velocity->linear, member->warm_velocity);
        body->base_spin = kp_sub(velocity->angular, member->warm_spin);
        if (!member->tautness->borrows) {
            member->tautness->mean_velocity = state->start_velocity;
            member->tautness->mean_spin = state->start_spin;
        }
        if (body->mass > own_mass(w, i)) {
            body->base_velocity = kp_lerp(member->tautness->mean_velocity, body->base_velocity,
                                          own_mass(w, i) / body->mass);
        }
        if (body->moments.x > own.x || body->moments.y > own.y || body->moments.z > own.z) {
            kp_vec3 change =
                along_axes(&body->axes, kp_sub(body->base_spin, member->tautness->mean_spin));
            kp_vec3 shares = {own.x / body->moments.x, own.y / body->moments.y,
                              own.z / body->moments.z};
            body->base_spin = kp_add(member->tautness->mean_spin,
                                     kp_mat3_apply(body->axes, kp_mul(change, shares)));
        }
        memset(body->u, 0, sizeof body->u);
    }
}

void kp_pose_equations(kp_workspace *w) {
    set_base_velocities(w);
    for (kp_bond *bond = w->bonds; bond < w->bonds + w->mechanism->bond_count; bond++) {
        kp_vec3 start[2][2], base[2][2];
        for (int side = 0; side < 2; side++) {
            const kp_solver_body *state = &w->solver->bodies.items[bond->slots[side]];
            const kp_weighed_body *body = &w->bodies[bond->members[side]];
            bool moves = bond->members[side] != KP_NONE;
            start[side][0] = state->start_velocity;
            start[side][1] = state->start_spin;
            base[side][0] = moves ? body->base_velocity : state->start_velocity;
            base[side][1] = moves ? body->base_spin : state->start_spin;
        }
        bond->bounded = false;
        for (int i = 0; i < bond->row_count; i++) {
            const kp_row *row = &w->rows[bond->first_row + i];
            kp_equation *equation = &w->equations[bond->first_row + i];
            equation->start_rate = kp_jacobian_rate(&row->jacobian, 0, start[0][0], start[0][1]) +
                                   kp_jacobian_rate(&row->jacobian, 1, start[1][0], start[1][1]);
            pose_row(w, bond, i);
            equation->goal[KP_VELOCITY] -=
                kp_jacobian_rate(&row->jacobian, 0, base[0][0], base[0][1]) +
                kp_jacobian_rate(&row->jacobian, 1, base[1][0], base[1][1]);
            bool usable = equation->response > 0 && !w->redundant[bond->first_row + i];
            double impulse = usable ? (double)bond->memory[i].impulse * bond->gain : 0;
            impulse = impulse < equation->low    ? equation->low
                      : impulse > equation->high ? equation->high
                                                 : impulse;

            equation->held =
                row->group != 1 || (usable && impulse > equation->low && impulse < equation->high);
            equation->impulse[KP_VELOCITY] = equation->impulse[KP_SHIFT] = 0;
            if (impulse != 0) {
                kp_add_impulse(w, bond, equation, KP_VELOCITY, impulse);
            }
            bond->bounded |= row->kind != KP_ROW_LOCK;
        }
    }
}

void kp_take_notes(kp_workspace *w) {
    for (int i = 0; i < w->mechanism->member_count; i++) {
        kp_tautness *tautness = w->members[i].tautness;
        const kp_motion_row *velocity = &w->solver->velocities.items[w->members[i].slot];
        kp_vec3 borrowed = kp_sub(w->bodies[i].moments, own_moments(w, i));
        tautness->borrows = !kp_is_bounded(borrowed, 0) || w->bodies[i].mass > own_mass(w, i);
        tautness->mean_velocity = kp_lerp(tautness->mean_velocity, velocity->linear, KP_MEAN_RATE);
        tautness->mean_spin = kp_lerp(tautness->mean_spin, velocity->angular, KP_MEAN_RATE);
    }
    for (const kp_node *node = w->nodes; node < w->nodes + w->mechanism->node_count; node++) {
        const kp_bond *bond = node->bond == KP_NONE ? NULL : &w->bonds[node->bond];
        for (int i = 0, unknown = 0; bond && bond->bounded && i < bond->row_count; i++) {
            const kp_row *row = &w->rows[bond->first_row + i];
            const kp_equation *equation = &w->equations[bond->first_row + i];
            float *note = &bond->memory[i].note;
            if (row->kind == KP_ROW_SPRING && equation->held) {
                double inverse_mass = kp_pivot(w, node, unknown) - equation->softness;
                *note = kp_clamp((float)inverse_mass, 1e-30f, (float)equation->response);
            } else if (row->kind != KP_ROW_SPRING && bond->joint) {
                bool struck = equation->held &&
                              -equation->start_rate > w->solver->world->settings.bounce_speed;
                *note = struck && *note == 0 ? -equation->start_rate * row->bounciness : 0;
            }
            unknown += equation->held;
        }
    }
}
