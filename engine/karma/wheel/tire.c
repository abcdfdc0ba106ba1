// KTire.
#include "karma/wheel/wheel.h"

#include "karma/manual_move.h"

enum {
    MOST_CONTACTS = 16
};

bool ke_needs_rounding(const ke_actor *actor, const ke_mesh *mesh) {
    return ke_object_is(&actor->object, &ke_tire_class) &&
           (mesh->primitive_count == 0 ||
            (mesh->primitive_count == 1 && (mesh->primitives->kind == KE_PRIMITIVE_BOX ||
                                            mesh->primitives->kind == KE_PRIMITIVE_HULL)));
}

kp_vec3 ke_axle_of_mesh(const ke_mesh *mesh, kp_vec3 scale) {
    kp_vec3 size = kp_vabs(kp_mul(kp_sub(mesh->bounds.max, mesh->bounds.min), scale));
    kp_vec3 ovality = kp_vabs(kp_v3(size.y - size.z, size.z - size.x, size.x - size.y));
    float doubt = 0.02f * kp_length(size);
    bool is_cylinder =
        mesh->primitive_count == 1 && mesh->primitives->kind == KE_PRIMITIVE_CYLINDER;
    if (is_cylinder) {
        // It is round about its own axis even when it is as long as it is wide.
        ovality = kp_neg(kp_vabs(kp_rotate(mesh->primitives->pose.rotation, kp_v3(0, 0, 1))));
    }
    if (ovality.y <= kp_min(ovality.x, ovality.z) + (is_cylinder ? 0 : doubt)) {
        return kp_v3(0, 1, 0);
    }
    return ovality.x < ovality.z ? kp_v3(1, 0, 0) : kp_v3(0, 0, 1);
}

kp_vec3 ke_own_axle(const ke_actor *tire) {
    ke_placed_mesh placed = ke_actor_mesh(tire);
    return placed.mesh && !tire->use_cylinder_collision ? ke_axle_of_mesh(placed.mesh, placed.scale)
                                                        : kp_v3(0, 0, 1);
}

// In the wheel's own frame.
static kp_vec3 axle_of(const ke_actor *tire) {
    const ke_constraint *joint = ke_wheel_joint_of(tire->karma);
    return joint ? kp_rotate(ke_end_frame(joint, 1).rotation, kp_v3(0, 1, 0)) : ke_own_axle(tire);
}

// A cap that nobody asked for would hold a whole car back.
static void lift_default_caps(const ke_actor *wheel, kp_body_settings *settings) {
    const ke_class *cls =
        ke_registry_find_class(ke_level_registry(wheel->level), ke_body_params_class.name);
    const ke_body_params *usual = (const ke_body_params *)ke_class_defaults(cls);
    const ke_body_params *own = ke_body_params_of(wheel);
    if (own->max_spin == usual->max_spin && !ke_field_is_set(wheel->k_params, &own->max_spin)) {
        settings->max_spin = INFINITY;
    }
    if (own->max_speed == usual->max_speed && !ke_field_is_set(wheel->k_params, &own->max_speed)) {
        settings->max_speed =
            ke_metres(ke_unless_zero(ke_k_get_sim_params(wheel->level).max_karma_speed));
    }
}

void ke_apply_wheel_settings(const ke_actor_karma *record, kp_body_settings *settings) {
    if (ke_wheel_joint_of(record)) {
        lift_default_caps(record->actor, settings);
    }
    if (!ke_object_is(&record->actor->object, &ke_tire_class)) {
        return;
    }
    const ke_tire_material *rubber = &((const ke_tire *)record->actor)->rubber;
    float damping = rubber->softness > 0 ? ke_gain(1 / rubber->softness) : 0;
    settings->material.friction = 1;
    settings->material.restitution = rubber->restitution;
    settings->tire = (kp_tire){.axle = axle_of(record->actor),
                               .roll_grip = rubber->roll_friction,
                               .lateral_grip = rubber->lateral_friction,
                               .roll_slip = rubber->roll_slip,
                               .lateral_slip = rubber->lateral_slip,
                               .min_slip = rubber->min_slip,
                               .slip_rate = rubber->slip_rate,
                               .stiffness = ke_gain(KE_CONTACT_RATE * damping),
                               .damping = damping,
                               .adhesion = rubber->adhesion};
}

// The contact that bears most. False if it touches nothing.
static bool find_ground(const ke_actor *self, kp_contact_info *ground) {
    kp_contact_info contacts[MOST_CONTACTS];
    int count = 0;
    kp_get_body_contacts(ke_level_world(self->level), ke_actor_body(self), contacts, MOST_CONTACTS,
                         &count);
    for (int i = 0; i < count && i < MOST_CONTACTS; i++) {
        if (i == 0 || contacts[i].force > ground->force) {
            *ground = contacts[i];
        }
    }
    return count > 0;
}

static bool is_body(void *wanted, kp_body_id body, uint64_t serial) {
    (void)serial;
    return KP_SAME_ID(body, *(kp_body_id *)wanted);
}

// A contact's own point has gone round with the wheel during the step, so this is taken where the
// ground now is nearest the hub.
static kp_vec3 slip_over(const ke_tire *tire, kp_contact_info ground) {
    const ke_actor *self = &tire->kactor.actor;
    kp_vec3 hub = ke_to_metres(ke_k_get_com_position(self));
    kp_query_filter filter = {.mask = UINT32_MAX, .accept = is_body, .user = &ground.other};
    kp_hit nearest = {0};
    kp_closest_point(ke_level_world(self->level), hub, 4 * kp_distance(hub, ground.point), &filter,
                     &nearest);
    if (KP_IS_NULL(nearest.body)) {
        return kp_v3(0, 0, 0);
    }
    kp_vec3 point = ke_to_uu(nearest.point), slip = ke_k_get_point_velocity(self, point);
    if (tire->ground) {
        slip = kp_sub(slip, ke_k_get_point_velocity(tire->ground, point));
    }
    return kp_add_scaled(slip, nearest.normal, -kp_dot(slip, nearest.normal));
}

static void read_outputs(ke_actor *self, float seconds) {
    (void)seconds;
    ke_tire *tire = (ke_tire *)self;
    tire->slip_velocity = kp_v3(0, 0, 0);
    tire->slip_speed = tire->spin_speed = 0;
    if (!ke_k_is_awake(self)) {
        return;
    }
    kp_vec3 axle = kp_rotate(self->orientation, axle_of(self));
    kp_contact_info ground = {0};
    tire->spin_speed = fabsf(kp_dot(self->k_angular_velocity, axle));
    tire->on_ground = find_ground(self, &ground);
    tire->ground = tire->on_ground ? ke_body_actor(self->level, ground.other) : NULL;
    if (tire->on_ground) {
        tire->slip_velocity = slip_over(tire, ground);
        tire->slip_speed = kp_length(tire->slip_velocity);
    }
}

// Using a car's wheel is using the car.
static void pass_on_use(ke_actor *self, ke_actor *user) {
    if (self->owner && !ke_object_is(&self->owner->object, &ke_tire_class)) {
        ke_use(self->owner, user);
    }
}

// A car puts its own wheels back.
static void reset(ke_actor *self) {
    if (!((ke_tire *)self)->fitted || !self->owner) {
        ke_reset_body(self);
    }
}

#define OUTPUT(name, type, field)                                                                  \
    KE_PROPERTY(name, type, ke_tire, field), .flags = KE_READ_ONLY, .category = "Tire"

static const ke_property properties[] = {
    KE_TIRE_MATERIAL_PROPERTIES(ke_tire, ""),
    {OUTPUT("WheelJoint", KE_ACTOR, joint), .class_name = "KCarWheelJoint",
     .help = "The joint that holds it, and gives its axle. With none, its shape does."},
    {OUTPUT("bTireOnGround", KE_BOOL, on_ground), .help = "It touches something."},
    {OUTPUT("GroundActor", KE_ACTOR, ground),
     .help = "What bears most of its load; None for the brushes."},
    {OUTPUT("GroundSlipVec", KE_VECTOR, slip_velocity), .unit = KE_UU_PER_S,
     .help = "How its tread slides over that."},
    {OUTPUT("GroundSlipVel", KE_FLOAT, slip_speed), .unit = KE_UU_PER_S,
     .help = "The size of GroundSlipVec."},
    {OUTPUT("SpinSpeed", KE_FLOAT, spin_speed), .unit = KE_RU_PER_S,
     .help = "How fast it turns about its axle, either way."},
    {0},
};

const ke_class_def ke_tire_class = {
    .name = "KTire",
    .parent = "KActor",
    .help =
        "A wheel that grips differently along and across the way that it rolls. Its own "
        "friction and restitution take the place of those in its KParams.",
    .size = sizeof(ke_tire),
    .properties = properties,
    .defaults =
        "bNoDelete=False\nbKTakeShot=False\nRollFriction=0.3\nLateralFriction=0.3\n"
        "RollSlip=0.085\nLateralSlip=0.06\nMinSlip=0.001\nSlipRate=0.0005\nSoftness=0.0002\n"
        "Restitution=0.1\n",
    .handlers =
        &(const ke_handlers){.post_tick = read_outputs, .reset = reset, .used_by = pass_on_use},
};
