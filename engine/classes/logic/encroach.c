// A pawn gets itself out of a mover's way if it can. This finds one that cannot.
#include "classes/logic/mover.h"
#include "classes/player/pawn.h"
#include "level/services.h"

#define LEAST_DEPTH 0.5f // UU

// The level's pawns, listed again whenever anything has been spawned.
typedef struct pawn_list {
    int64_t next_serial;
    KE_ARRAY(ke_name) names;
} pawn_list;

static void release_list(void *storage) {
    ke_array_free(&((pawn_list *)storage)->names);
}

static const pawn_list *list_pawns(const ke_level *level) {
    pawn_list *list = ke_level_storage(level, &ke_mover_class, sizeof *list, release_list);
    if (list->next_serial != ke_level_settings(level)->next_serial) {
        list->next_serial = ke_level_settings(level)->next_serial;
        list->names.count = 0;
        for (ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
            if (ke_is_pawn(actor)) {
                ke_array_push(&list->names, actor->object.name);
            }
        }
    }
    return list;
}

static bool is_near(const ke_actor *mover, const ke_actor *pawn) {
    ke_placed_mesh placed = ke_actor_mesh(mover);
    float reach = mover->collision_radius + mover->collision_height;
    if (placed.mesh) {
        kp_vec3 far = kp_vmax(kp_vabs(kp_sub(placed.mesh->bounds.min, placed.pivot)),
                              kp_vabs(kp_sub(placed.mesh->bounds.max, placed.pivot)));
        reach = kp_length(kp_mul(far, placed.scale));
    }
    return kp_distance(mover->location, pawn->location) <
           reach + pawn->collision_radius + pawn->collision_height;
}

// Whether the mover's surface is going the way of its normal, or was when the mover was blocked.
static bool presses(const ke_mover *mover, const ke_obstacle *contact) {
    const ke_actor *self = &mover->brush.actor;
    kp_vec3 local = kp_to_local(ke_actor_pose(self), contact->point);
    kp_vec3 moved = kp_sub(contact->point, kp_to_world(ke_actor_drawn_pose(self, 0), local));
    return mover->blocked || kp_dot(moved, contact->normal) > 1e-3f;
}

static bool is_squeezed(const ke_mover *mover, const ke_actor *pawn) {
    ke_probe probe = ke_open_probe(pawn);
    ke_obstacle found[KE_PAWN_OVERLAPS];
    int count = ke_probe_overlaps(&probe, pawn->location, found);
    probe.passes = &mover->brush.actor;
    bool squeezed = false;
    for (int i = 0; i < count && !squeezed; i++) {
        float depth = -found[i].distance;
        if (found[i].actor == probe.passes && depth > LEAST_DEPTH && presses(mover, &found[i])) {
            ke_obstacle behind =
                ke_probe_sweep(&probe, pawn->location, kp_scale(found[i].normal, depth));
            squeezed = behind.found && kp_dot(behind.normal, found[i].normal) < -0.7f;
        }
    }
    ke_close_probe(&probe);
    return squeezed;
}

ke_actor *ke_find_squeezed_pawn(const ke_mover *mover) {
    const ke_actor *self = &mover->brush.actor;
    const pawn_list *list = list_pawns(self->level);
    for (int i = 0; i < list->names.count; i++) {
        ke_actor *pawn = ke_find_actor(self->level, list->names.items[i].text);
        if (pawn && is_near(self, pawn) && is_squeezed(mover, pawn)) {
            return pawn;
        }
    }
    return NULL;
}
