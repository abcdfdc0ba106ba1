// A constraint's frames. They are stored in its six frame properties, and taken afresh only when
// something asks for that.
#include "karma/constraint/constraint.h"
#include "karma/ragdoll/ragdoll.h"

ke_actor *ke_end_actor(const ke_constraint *constraint, int end) {
    return ke_is_alive(constraint->actors[end]) ? constraint->actors[end] : NULL;
}

kp_body_id ke_end_body(const ke_constraint *constraint, int end) {
    const ke_actor *actor = ke_end_actor(constraint, end);
    int part = ke_find_part(actor, constraint->held_parts[end].text);
    return part >= 0 ? ke_ragdoll_body(actor, part)
           : actor   ? ke_actor_body(actor)
                     : (kp_body_id){0};
}

kp_pose ke_end_pose(const ke_constraint *constraint, int end) {
    const ke_actor *actor = ke_end_actor(constraint, end);
    int part = ke_find_part(actor, constraint->held_parts[end].text);
    if (part >= 0) {
        return ke_skel_params_of(actor)->states.items[part].pose;
    }
    return actor ? ke_pose_to_metres(ke_actor_pose(actor)) : kp_pose_identity();
}

kp_pose ke_end_frame(const ke_constraint *constraint, int end) {
    return (kp_pose){
        constraint->positions[end],
        kp_quat_from_axes(constraint->primary_axes[end], constraint->secondary_axes[end])};
}

kp_vec3 ke_end_point(const ke_constraint *constraint, int end) {
    return kp_to_world(ke_end_pose(constraint, end), constraint->positions[end]);
}

bool ke_frames_are_set(const ke_constraint *constraint) {
    const ke_object *object = &constraint->kactor.actor.object;
    for (int end = 0; end < 2; end++) {
        if (ke_field_is_set(object, &constraint->positions[end]) ||
            ke_field_is_set(object, &constraint->primary_axes[end]) ||
            ke_field_is_set(object, &constraint->secondary_axes[end])) {
            return true;
        }
    }
    return false;
}

void ke_take_frames(ke_constraint *constraint, int first_end) {
    kp_pose own = ke_pose_to_metres(ke_actor_pose(&constraint->kactor.actor));
    kp_pose frames[2] = {kp_pose_relative(ke_end_pose(constraint, 0), own),
                         kp_pose_relative(ke_end_pose(constraint, 1), own)};
    const ke_joint_kind *kind = ke_kind_of(constraint);
    if (kind->place) {
        kind->place(constraint, frames);
    }
    for (int end = first_end; end < 2; end++) {
        kp_mat3 axes = kp_mat3_from_quat(frames[end].rotation);
        constraint->positions[end] = frames[end].position;
        constraint->primary_axes[end] = axes.x;
        constraint->secondary_axes[end] = axes.y;
    }
}

// C code and a class's defaults give a field a value without marking it as set.
static bool were_frames_given(const ke_constraint *constraint) {
    for (int end = 0; end < 2; end++) {
        if (!ke_is_zero(constraint->positions[end]) ||
            !ke_same_vector(constraint->primary_axes[end], kp_v3(1, 0, 0)) ||
            !ke_same_vector(constraint->secondary_axes[end], kp_v3(0, 1, 0))) {
            return true;
        }
    }
    return ke_frames_are_set(constraint);
}

static ke_name choose_part(const ke_constraint *constraint, int end) {
    const ke_actor *self = &constraint->kactor.actor, *actor = ke_end_actor(constraint, end);
    const ke_ragdoll *ragdoll = ke_ragdoll_of(actor);
    const char *bone = constraint->bones[end].text;
    int part = ke_find_part(actor, bone);
    if (actor && bone && part < 0) {
        ke_nearest nearest = ke_nearest_to(ke_span_of(bone));
        for (int i = 0; ragdoll && i < ke_bone_count(actor); i++) {
            ke_nearest_offer(&nearest, ke_bone_name(actor, i));
        }
        ke_actor_warn(self, "%s has no bone %s, so it is held %s%s", ke_actor_name(actor), bone,
                      ragdoll ? "by the nearest" : "as a whole", ke_nearest_hint(&nearest));
    }
    if (!ragdoll) {
        return (ke_name){0};
    }
    part = part < 0 ? ke_nearest_part(actor, ke_to_metres(self->location)) : part;
    return ragdoll->rig->parts.items[part].name;
}

void ke_place_constraint(ke_constraint *constraint) {
    for (int end = 0; end < 2; end++) {
        constraint->held_parts[end] = choose_part(constraint, end);
    }
    if (!constraint->ever_placed) {
        constraint->frames_given = were_frames_given(constraint);
    }
    if (!constraint->frames_given || constraint->force_frame_update) {
        ke_take_frames(constraint, 0);
    }
    constraint->placed = constraint->ever_placed = true;
    constraint->angles = kp_v3(0, 0, 0);
    const ke_joint_kind *kind = ke_kind_of(constraint);
    if (kind->measure) {
        kind->measure(constraint);
    }
}

void ke_place_at_offsets(const ke_constraint *constraint, const kp_vec3 offsets[2],
                         kp_pose frames[2]) {
    frames[0].position = ke_to_metres(offsets[0]);
    if (ke_end_actor(constraint, 1)) {
        frames[1].position = ke_to_metres(offsets[1]);
    }
}

void ke_offset_changed(ke_constraint *constraint, const ke_property *property) {
    if (property->effects & KE_AFFECTS_OFFSETS) {
        constraint->frames_given = false;
        ke_take_frames(constraint, 0);
    }
}

void ke_swap_ends(kp_joint_def *def) {
    kp_joint_def was = *def;
    def->body_a = was.body_b;
    def->body_b = was.body_a;
    def->frame_a = was.frame_b;
    def->frame_b = was.frame_a;
    def->mass_scale_a = was.mass_scale_b;
    def->mass_scale_b = was.mass_scale_a;
}
