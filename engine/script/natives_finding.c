// Iterators and traces. An iterator gives a list of actors, in order of creation.
#include "script/natives.h"

#include <karmic/engine/trace.h>

enum {
    MOST_PASSED = 16
}; // actors that one trace looks through

#define PAST_HIT 0.05f // UU

static bool is_traceable(kp_vec3 point) {
    return kp_length_squared(point) < 16.0f * KE_WORLD_LIMIT * KE_WORLD_LIMIT;
}

// `hit->actor` is NULL for the brushes.
static bool trace_line(ke_native_call *call, kp_vec3 from, kp_vec3 to, bool hits_actors,
                       ke_hit *hit) {
    const ke_actor *ignored = SELF;
    for (int i = 0; i < MOST_PASSED && LEVEL->karma && is_traceable(from) && is_traceable(to);
         i++) {
        kp_vec3 travel = kp_sub(to, from);
        ke_charge_items(call->vm, KE_ITEMS_PER_STEP);
        if (!ke_trace_ray(LEVEL, from, travel, ignored, hit)) {
            return false;
        }
        if (!hit->actor || (hit->actor != SELF && (hits_actors || hit->actor->world_geometry ||
                                                   LEVEL->modules->is_mover(hit->actor)))) {
            return true;
        }
        ignored = hit->actor;
        from = kp_add_scaled(hit->point, kp_normalize(travel), PAST_HIT);
    }
    return false;
}

static void trace(ke_native_call *call) {
    ke_hit hit;
    bool hits = trace_line(call, GIVEN(3) ? VECTOR(3) : SELF->location, VECTOR(2),
                           GIVEN(4) ? BOOL(4) : SELF->collide_actors, &hit);
    if (kp_length_squared(VECTOR(5)) > 0) {
        ke_vm_warn(call->vm, "Trace's Extent is not supported, so it traces a line");
    }
    VECTOR(0) = hits ? hit.point : kp_v3(0, 0, 0);
    VECTOR(1) = hits ? hit.normal : kp_v3(0, 0, 0);
    RESULT(ke_actor *) = !hits ? NULL : hit.actor ? hit.actor : LEVEL->first;
}

GIVES(fast_trace, bool,
      !trace_line(call, GIVEN(1) ? VECTOR(1) : SELF->location, VECTOR(0), false, &(ke_hit){0}))

// As in the original, it is true when the line misses.
static void trace_this_actor(ke_native_call *call) {
    kp_vec3 from = VECTOR(3), to = VECTOR(2);
    ke_hit hit = {0};
    RESULT(bool) = true;
    for (int i = 0;
         i < MOST_PASSED && RESULT(bool) && LEVEL->karma && is_traceable(from) && is_traceable(to);
         i++) {
        kp_vec3 travel = kp_sub(to, from);
        if (!ke_charge_items(call->vm, KE_ITEMS_PER_STEP) ||
            !ke_trace_ray(LEVEL, from, travel, hit.actor, &hit)) {
            return;
        }
        RESULT(bool) = hit.actor != SELF;
        from = kp_add_scaled(hit.point, kp_normalize(travel), PAST_HIT);
    }
    if (!RESULT(bool)) {
        VECTOR(0) = hit.point;
        VECTOR(1) = hit.normal;
    }
}

static void note_volume(void *call, ke_actor *volume) {
    *(bool *)((ke_native_call *)call)->result |= &volume->object == ((ke_native_call *)call)->self;
}

DOES(
    encompasses,
    if (ACTOR(0)) { ke_level_volumes_at(LEVEL, ACTOR(0)->location, note_volume, call); })

typedef bool ke_actor_filter(ke_native_call *call, const ke_actor *actor);

static void list_actors(ke_native_call *call, ke_actor_filter *accepts) {
    ke_charge_items(call->vm, (size_t)LEVEL->living);
    for (ke_actor *actor = LEVEL->first; actor && !call->vm->abandoned;
         actor = ke_next_actor(actor)) {
        if (ke_class_is(actor->object.cls, CLASS(0)) && accepts(call, actor)) {
            ke_array_push(&RESULT(ke_actor_list), actor);
        }
    }
}

static kp_vec3 centre(const ke_native_call *call) {
    return GIVEN(3) ? VECTOR(3) : SELF->location;
}

static bool is_near(const ke_native_call *call, const ke_actor *actor) {
    return kp_distance(actor->location, centre(call)) - actor->collision_radius <= FLOAT(2);
}

static bool is_in_sight(ke_native_call *call, const ke_actor *actor) {
    ke_hit hit;
    return !trace_line(call, centre(call), actor->location, false, &hit) || hit.actor == actor;
}

#define ITERATOR(name, condition)                                                                  \
    static bool accepts_##name(ke_native_call *call, const ke_actor *actor) {                      \
        return condition;                                                                          \
    }                                                                                              \
    DOES(name, list_actors(call, accepts_##name))

ITERATOR(all, !NAME(2).id || ke_name_equal(actor->tag, NAME(2)))
ITERATOR(dynamic, !actor->is_static && accepts_all(call, actor))
ITERATOR(children, actor->owner == SELF)
ITERATOR(based, actor->base == SELF)
ITERATOR(touching, ke_roster_has(&SELF->records.touching, actor))
ITERATOR(in_radius, is_near(call, actor))
ITERATOR(colliding, actor->collide_actors &&is_near(call, actor))
ITERATOR(visible,
         !actor->hidden && (FLOAT(2) == 0 || is_near(call, actor)) && is_in_sight(call, actor))
ITERATOR(visible_colliding,
         accepts_colliding(call, actor) && !(BOOL(4) && actor->hidden) && is_in_sight(call, actor))

#define LISTS(name, more)                                                                          \
    "native final iterator function " name "(class<Actor> BaseClass, out Actor Actor" more ");"

static const ke_face_line lines[] = {
    {LISTS("AllActors", ", optional name MatchTag"), all},
    {LISTS("DynamicActors", ", optional name MatchTag"), dynamic},
    {LISTS("ChildActors", ""), children},
    {LISTS("BasedActors", ""), based},
    {LISTS("TouchingActors", ""), touching},
    {LISTS("RadiusActors", ", float Radius, optional vector Loc"), in_radius},
    {LISTS("CollidingActors", ", float Radius, optional vector Loc"), colliding},
    {LISTS("VisibleActors", ", optional float Radius, optional vector Loc"), visible},
    {LISTS("VisibleCollidingActors",
           ", float Radius, optional vector Loc, optional bool bIgnoreHidden"),
     visible_colliding},
    {FINAL "Actor Trace(out vector HitLocation, out vector HitNormal, vector TraceEnd, optional "
           "vector TraceStart, optional bool bTraceActors, optional vector Extent, optional out "
           "Material Material);",
     trace},
    {FINAL "bool TraceThisActor(out vector HitLocation, out vector HitNormal, vector TraceEnd, "
           "vector TraceStart, optional vector Extent);",
     trace_this_actor},
    {FINAL "bool FastTrace(vector TraceEnd, optional vector TraceStart);", fast_trace},
    {0}};

const ke_class_face ke_finding_face = {"Actor", lines};

static const ke_face_line volume_lines[] = {{FINAL "bool Encompasses(Actor Other);", encompasses},
                                            {0}};

const ke_class_face ke_volume_face = {"Volume", volume_lines};
