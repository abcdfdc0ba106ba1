// How a LevelInfo's settings, KSimParams among them, become the solver's.
#include "core/assert.h"
#include "karma/layer.h"
#include "level/volume.h"
#include "object/value.h"

enum {
    MOST_STEPS_IN_A_TICK = 256,
    MOST_SUBSTEP_FACTOR = 4,
};

// The original's defaults, which mean the physics library's.
static const ke_sim_params usual = {
    .gamma_per_sec = 6,
    .epsilon = 0.001f,
    .penetration_offset = 0.01f,
    .penetration_scale = 1,
    .contact_softness = 0.01f,
    .max_penetration = 0.1f,
};

// Kept within a range in which contacts still work.
static float ratio(float value, float usual_value) {
    return kp_clamp(value / usual_value, 1e-3f, 1e3f);
}

static void apply_sim_params(kp_world_settings *settings, const ke_sim_params *params) {
    float haste = ratio(params->gamma_per_sec, usual.gamma_per_sec);
    settings->contact_damping_ratio /= haste;
    settings->max_push_speed *= haste * ratio(params->max_penetration, usual.max_penetration);

    float softness =
        ratio(params->contact_softness + params->epsilon, usual.contact_softness + usual.epsilon);
    float pitch = sqrtf(ratio(params->penetration_scale, usual.penetration_scale) / softness);
    pitch = kp_min(pitch, MOST_SUBSTEP_FACTOR);
    settings->contact_hertz *= pitch;
    // The usual contacts are already as stiff as the usual substeps can carry.
    settings->substeps = (int)ceilf((float)settings->substeps * kp_max(pitch, 1));

    settings->rest_overlap += kp_max(params->penetration_offset - usual.penetration_offset, 0);
    settings->joint_compliance += kp_max(params->epsilon - usual.epsilon, 0) / usual.gamma_per_sec;
}

void ke_karma_sync_world(ke_karma *karma) {
    const ke_level_info *info = karma->info;
    karma->gravity = ke_default_medium(karma->level).gravity;

    kp_world_settings settings = kp_default_world_def().settings;
    settings.gravity = kp_scale(ke_to_metres(karma->gravity), info->karma_grav_scale);
    settings.extent = ke_metres(KE_WORLD_LIMIT);
    settings.can_sleep = info->k_allow_sleep;
    settings.sleep_speed = ke_metres(info->k_sleep_speed);
    settings.sleep_seconds = info->k_sleep_time;
    settings.settle_distance = ke_metres(info->k_settle_distance);
    settings.settle_seconds = info->k_settle_time;
    settings.tolerance = ke_metres(info->k_tolerance);
    settings.substeps = info->k_substeps;
    apply_sim_params(&settings, &info->k_sim_params);
    if (karma->double_rate) {
        settings.substeps *= 2;
    }
    ke_karma_accepts(&info->zone.actor, kp_set_world_settings(karma->world, &settings), "settings");
}

int ke_karma_step_count(const ke_karma *karma, float seconds) {
    // A MaxTimeStep that is the tick's length but for rounding does not cut it in two.
    float wanted = seconds / ke_unless_zero(karma->info->k_sim_params.max_time_step) - 0.01f;
    return (int)kp_clamp(ceilf(wanted), 1, MOST_STEPS_IN_A_TICK);
}

ke_sim_params ke_k_get_sim_params(const ke_level *level) {
    return ke_level_settings(level)->k_sim_params;
}

void ke_k_set_sim_params(ke_level *level, const ke_sim_params *params) {
    ke_level_info *info = ke_level_settings(level);
    ke_actor *actor = &info->zone.actor;
    const ke_property *row = ke_field_property(&actor->object, &info->k_sim_params);
    for (const ke_property *member = row->structure->members; member->name; member++) {
        KE_ASSERT(member->type == KE_FLOAT);
        float value = *(const float *)((const char *)params + member->offset);
        if (!isfinite(value) || !ke_is_in_range(value, member->range)) {
            ke_actor_warn(actor, "%s changed nothing: %s must be finite and %s %g", __func__,
                          member->name, member->range.above ? "above" : "at least",
                          member->range.low);
            return;
        }
    }
    info->k_sim_params = *params;
    ke_field_changed(&actor->object, &info->k_sim_params);
}
