// Adopting what a simulation has settled to.
#include "simulate/simulation.h"

#include "document/block.h"
#include "edit/joints.h"
#include "edit/move.h"

static const ke_actor *running_twin(const ke_level *level, ed_document *document, int slot) {
    const ke_actor *own = ed_actor(document, slot);
    const ke_actor *twin = own ? ke_find_actor(level, ke_actor_name(own)) : NULL;
    return twin && twin->object.cls == own->object.cls ? twin : NULL;
}

static bool rides_on_body(const ke_actor *actor) {
    while (actor && !ke_k_is_simulated(actor)) {
        actor = actor->base;
    }
    return actor && actor->physics == KE_PHYS_KARMA;
}

static bool has_moved(const ke_actor *was, const ke_actor *now) {
    return kp_distance(was->location, now->location) > 0.01f ||
           fabsf(kp_quat_dot(was->orientation, now->orientation)) < 1 - 1e-7f;
}

static void set_exactly(ed_document *document, int slot, const char *name, int end, kp_vec3 value) {
    char *path = ke_format("%s%d", name, end + 1);
    char *text =
        ke_format("(X=%.6f,Y=%.6f,Z=%.6f)", (double)value.x, (double)value.y, (double)value.z);
    ed_set(document, slot, path, text);
    free(path);
    free(text);
}

// What the map left "as placed" would otherwise be measured again, from the new places.
static void keep_lengths(ed_document *document, int slot, const ke_actor *twin) {
    kp_joint_def def;
    if (kp_get_joint_def(ke_level_world(twin->level), ke_constraint_joint(twin), &def) != KP_OK) {
        return;
    }
    if (def.type == KP_JOINT_SPRING) {
        ed_set_number(document, slot, "KRestLength", def.spring.rest_length * KE_UU_PER_METRE);
    } else if (def.type == KP_JOINT_PULLEY) {
        ed_set_number(document, slot, "KLength", def.pulley.length * KE_UU_PER_METRE);
    }
    for (int alt = 0; alt < 2 && def.type == KP_JOINT_ROPE; alt++) {
        const char *path = alt ? "KAltDesiredLength" : "KDesiredLength";
        if (ed_float_of(ed_actor(document, slot), path) < 0) {
            ed_set_number(document, slot, path, ed_float_of(twin, "KPlacedLength"));
        }
    }
}

// The constraint goes with its second actor. Its frames are written out where its first has turned
// or slid, since they would otherwise be taken afresh, and its zero would move.
static void keep_joint(ed_document *document, int slot, const ke_constraint *twin) {
    kp_joint_type type;
    if (!ke_constraint_type(twin, &type)) {
        return;
    }
    bool has_own_place =
        type != KP_JOINT_SPRING && type != KP_JOINT_LINEAR_DASHPOT && type != KP_JOINT_PULLEY;
    int carrier = type == KP_JOINT_WHEEL ? 0 : 1;
    if (has_own_place && twin->actors[carrier]) {
        kp_pose frame = kp_pose_mul(ke_end_pose(twin, carrier), ke_end_frame(twin, carrier));
        ed_put_pose(document, slot, ke_pose_to_uu(frame), NULL);
    }
    keep_lengths(document, slot, &twin->kactor.actor);
    bool has_zero = has_own_place && type != KP_JOINT_BALL && type != KP_JOINT_WELD &&
                    type != KP_JOINT_ROPE && type != KP_JOINT_ANGULAR_DASHPOT;
    for (int end = 0; end < 2 && has_zero; end++) {
        set_exactly(document, slot, "KPos", end, twin->positions[end]);
        set_exactly(document, slot, "KPriAxis", end, twin->primary_axes[end]);
        set_exactly(document, slot, "KSecAxis", end, twin->secondary_axes[end]);
    }
    if (has_zero && twin->force_frame_update) {
        ed_set(document, slot, "bKForceFrameUpdate", "False");
    }
}

static bool holds_moved(ed_document *document, const bool *moved, const ke_constraint *joint) {
    for (int end = 0; end < 2; end++) {
        int slot = joint->actors[end] ? ed_find(document, ke_actor_name(joint->actors[end])) : -1;
        if (slot != ED_NO_SLOT && moved[slot]) {
            return true;
        }
    }
    return false;
}

int ed_keep(const ed_simulation *simulation, ed_document *document) {
    const ke_level *level = ed_running_level(simulation);
    bool *moved = ke_alloc((size_t)document->slots.count + 1, sizeof *moved);
    int count = 0;
    ed_begin(document, "Keep");
    ed_apply_tunings(simulation, document, NULL);
    for (int slot = 0; slot < document->slots.count; slot++) {
        const ke_actor *twin = running_twin(level, document, slot);
        if (twin && !ke_constraint_of(twin) && rides_on_body(twin) &&
            has_moved(ed_actor(document, slot), twin)) {
            ed_put_pose(document, slot, ke_actor_pose(twin), NULL);
            moved[slot] = true;
            count += ke_k_is_simulated(twin);
        }
    }
    for (int slot = 0; slot < document->slots.count; slot++) {
        const ke_actor *twin = running_twin(level, document, slot);
        const ke_constraint *joint = twin ? ke_constraint_of(twin) : NULL;
        if (joint && joint->placed && holds_moved(document, moved, joint)) {
            keep_joint(document, slot, joint);
        }
    }
    ed_commit(document);
    free(moved);
    return count;
}
