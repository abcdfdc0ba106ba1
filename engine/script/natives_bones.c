// Where an actor's bones are, and how far its animation has played.
#include "asset/skeletal/skeleton.h"
#include "karma/ragdoll/ragdoll.h"
#include "script/natives.h"

typedef struct ke_coords {
    kp_vec3 origin, x, y, z;
} ke_coords;

static const ke_animation *animation_called(const ke_actor *actor, ke_name name) {
    const ke_mesh *mesh = name.id && ke_is_alive(actor) ? ke_skinned_mesh_of(actor) : NULL;
    return mesh ? ke_find_animation(mesh->skeleton, name.text) : NULL;
}

static bool is_playing(const ke_actor *actor) {
    const ke_animation *animation = animation_called(actor, actor->anim_sequence);
    return animation && actor->anim_rate > 0 &&
           (actor->anim_loops ||
            actor->anim_time * (double)animation->rate < animation->frame_count - 1);
}

// A loop plays to the end of its present round.
static void finish_animation(ke_native_call *call) {
    ke_actor *actor = SELF;
    const ke_animation *animation = animation_called(actor, actor->anim_sequence);
    if (animation && actor->anim_loops && animation->rate > 0) {
        actor->anim_time = fmod(actor->anim_time, animation->frame_count / (double)animation->rate);
        actor->anim_loops = false;
        ke_field_changed(call->self, &actor->anim_loops);
    }
    RESULT(bool) = !is_playing(actor);
}

static void get_bone_coords(ke_native_call *call) {
    static const ke_property members[] = {{KE_PROPERTY("Origin", KE_VECTOR, ke_coords, origin)},
                                          {KE_PROPERTY("XAxis", KE_VECTOR, ke_coords, x)},
                                          {KE_PROPERTY("YAxis", KE_VECTOR, ke_coords, y)},
                                          {KE_PROPERTY("ZAxis", KE_VECTOR, ke_coords, z)},
                                          {0}};
    static const ke_struct whole = {"Coords", sizeof(ke_coords), members};
    int bone = ke_is_alive(SELF) ? ke_bone_index(SELF, ke_name_text(NAME(0))) : -1;
    if (bone < 0) {
        ke_vm_warn(call->vm, "there is no bone called %s", ke_name_text(NAME(0)));
        return;
    }
    ke_charge_items(call->vm, (size_t)ke_bone_count(SELF) * KE_ITEMS_PER_STEP);
    ke_rigid_body_state state = ke_bone_state(SELF, bone);
    ke_coords coords = {state.position, kp_rotate(state.rotation, kp_v3(1, 0, 0)),
                        kp_rotate(state.rotation, kp_v3(0, 1, 0)),
                        kp_rotate(state.rotation, kp_v3(0, 0, 1))};
    ke_write_struct(call, -1, &(ke_property){.type = KE_STRUCT, .structure = &whole}, &coords);
}

GIVES(has_animation, bool, animation_called(SELF, NAME(0)) != NULL)
GIVES(is_animating, bool, is_playing(SELF))

static const ke_face_line lines[] = {
    {FINAL "bool HasAnim(name Sequence);", has_animation},
    {FINAL "bool IsAnimating(optional int Channel);", is_animating},
    {"native final latent function bool FinishAnim(optional int Channel);", finish_animation},
    {FINAL "Coords GetBoneCoords(name BoneName);", get_bone_coords},
    {0}};

const ke_class_face ke_bones_face = {"Actor", lines};
