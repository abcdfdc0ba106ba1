#include "classes/logic/logic.h"

#include "classes/player/pawn.h"

#include <karmic/engine/vehicle.h>

bool ke_is_pawn(const ke_actor *actor) {
    return actor && ke_object_is(&actor->object, &ke_pawn_class);
}

bool ke_is_player_pawn(const ke_actor *actor) {
    return ke_is_player(actor) || ke_is_player(ke_vehicle_driver(actor));
}

bool ke_is_mover(const ke_actor *actor) {
    return ke_object_is(&actor->object, &ke_mover_class);
}

ke_actor *ke_instigator_of(ke_actor *other) {
    return !other || ke_is_pawn(other) ? other : other->instigator;
}

void ke_wait_from(ke_actor *actor, double *clock, float seconds) {
    double now = ke_level_time(actor->level);
    double tick = ke_level_settings(actor->level)->time_dilation / KE_TICKS_PER_SECOND;
    // Waits shorter than a tick would otherwise fall ever further behind.
    *clock = fmax(*clock, now - tick) + seconds;
    ke_set_timer(actor, (float)fmax(*clock - now - KE_TIME_NOISE, tick / 2), false);
}
