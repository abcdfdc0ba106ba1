// KActor, from which rigid bodies and constraints descend, and the DamageType that pushes it.
#pragma once

#include <karmic/engine/actor.h>

typedef struct ke_kactor {
    ke_actor actor;
    bool take_shot, grabbable;
    KE_ARRAY(ke_name) impact_sounds;
    float impact_volume, impact_interval;
    const ke_class *impact_effect;
    bool orient_impact_effect;
    double next_response_time;
} ke_kactor;

typedef struct ke_damage_type {
    ke_actor actor;
    float impulse;
} ke_damage_type;

extern const ke_class_def ke_kactor_class, ke_damage_type_class;
