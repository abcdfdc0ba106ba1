// A body's mass, centre and inertia, from its KParams and its shape.
#include "karma/layer.h"

// A solid ball one metre across, for a body with no shape.
static const kp_mass ball = {
    .mass = KP_PI / 6,
    .inertia = {{KP_PI / 60, 0, 0}, {0, KP_PI / 60, 0}, {0, 0, KP_PI / 60}},
};

static float trace(kp_mat3 m) {
    return m.x.x + m.y.y + m.z.z;
}

static kp_mat3 uniform(float value) {
    return kp_mat3_diagonal(kp_v3(value, value, value));
}

kp_vec3 ke_actor_scale(const ke_actor *actor) {
    return kp_scale(actor->draw_scale_3d, actor->draw_scale);
}

// It is the second moments of the matter that stretch, and the inertia follows from them.
kp_mass ke_stretch_mass(kp_mass mass, kp_vec3 scale) {
    if (ke_same_vector(scale, kp_v3(1, 1, 1))) {
        return mass;
    }
    kp_mat3 stretch = kp_mat3_diagonal(scale);
    kp_mat3 moments =
        kp_mat3_add(uniform(trace(mass.inertia) / 2), kp_mat3_scale(mass.inertia, -1));
    moments = kp_mat3_mul(stretch, kp_mat3_mul(moments, stretch));
    mass.inertia = kp_mat3_add(uniform(trace(moments)), kp_mat3_scale(moments, -1));
    mass.center = kp_mul(mass.center, scale);
    return mass;
}

// At a density of 1.
static kp_mass shape_mass(ke_karma *karma, ke_shared_shape *shape) {
    if (!shape) {
        return ball;
    }
    if (!shape->has_mass) {
        shape->has_mass = true;
        if (kp_get_shape_mass(karma->world, shape->id, 1, &shape->mass) != KP_OK ||
            shape->mass.mass <= 0) {
            shape->mass = ball;
        }
    }
    return shape->mass;
}

static bool is_positive_definite(kp_mat3 m) {
    return m.x.x > 0 && m.x.x * m.y.y > m.x.y * m.x.y && kp_dot(m.x, kp_cross(m.y, m.z)) > 0;
}

static kp_mass mass_of(kp_vec3 center, const float i[6]) {
    return (kp_mass){1, center, {{i[0], i[1], i[2]}, {i[1], i[3], i[4]}, {i[2], i[4], i[5]}}};
}

// A package's mesh brings the centre and the inertia of its own shapes.
static kp_mass stored_mass(const ke_actor_karma *record, kp_mass otherwise) {
    const ke_shared_shape *shape = record->body.shape;
    if (!shape || !shape->key.mesh || shape->key.proxy != KE_PROXY_AUTO) {
        return otherwise;
    }
    const ke_mesh *mesh = ke_actor_mesh(record->actor).mesh;
    if (!mesh || !mesh->has_mass) {
        return otherwise;
    }
    kp_vec3 center = kp_sub(mesh->center_of_mass, ke_to_metres(shape->key.pivot));
    kp_mass stored = ke_stretch_mass(mass_of(center, mesh->inertia), shape->key.scale);
    return is_positive_definite(stored.inertia) ? stored : otherwise;
}

kp_mass ke_unit_mass(ke_karma *karma, const ke_actor_karma *record) {
    kp_mass own = shape_mass(karma, record->body.shape);
    own.inertia = kp_mat3_scale(own.inertia, 1 / own.mass);
    own.mass = 1;
    const ke_full_params *full = ke_full_params_of(record->actor);
    if (!full) {
        return stored_mass(record, own);
    }
    kp_mass given =
        ke_stretch_mass(mass_of(full->center, full->inertia), ke_actor_scale(record->actor));
    if (!is_positive_definite(given.inertia)) {
        ke_actor_warn(record->actor,
                      "no real body has its KInertiaTensor, so its shape's is used; "
                      "entries 0, 3 and 5 must be above 0 and outweigh the others");
        given.inertia = own.inertia;
    }
    return given;
}

kp_mass ke_body_mass(ke_karma *karma, const ke_actor_karma *record) {
    ke_body_params *params = ke_body_params_of(record->actor);
    float from_density = params->density * shape_mass(karma, record->body.shape).mass;
    if (from_density > 0 && isfinite(from_density)) {
        params->mass = kp_clamp(from_density, (float)KE_LIGHTEST, (float)KE_HEAVIEST);
    }
    kp_mass mass = ke_unit_mass(karma, record);
    if (!params->non_spherical_inertia) {
        mass.inertia = uniform(trace(mass.inertia) / 3);
    }
    mass.mass = params->mass;
    mass.inertia = kp_mat3_scale(mass.inertia, params->mass);
    return mass;
}
