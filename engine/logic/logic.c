#include "logic/logic.h"

#include "core/text.h"
#include "level/services.h"
#include "logic/actions.h"
#include "player/pawn.h"

#include <karmic/engine/vehicle.h>

bool ke_is_pawn(const ke_actor *actor) {
    return actor && ke_object_is(&actor->object, &ke_pawn_class);
}

bool ke_is_player_pawn(const ke_actor *actor) {
    return ke_is_player(actor) || ke_is_player(ke_vehicle_driver(actor));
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

void ke_check_event(const ke_actor *sender, ke_name event, const char *property, ke_log *log) {
    if (!event.text || !sender->level || ke_next_with_tag(sender->level, event, NULL)) {
        return;
    }
    ke_nearest nearest = ke_nearest_to(ke_span_of(event.text));
    for (ke_actor *actor = ke_first_actor(sender->level); actor; actor = ke_next_actor(actor)) {
        if (ke_script_waits_for(actor, event)) {
            return;
        }
        if (actor->tag.text) {
            ke_nearest_offer(&nearest, actor->tag.text);
        }
    }
    ke_warning(log, sender->object.place, "%s's %s is %s, which is no actor's Tag%s",
               ke_actor_name(sender), property, event.text, ke_nearest_hint(&nearest));
}
