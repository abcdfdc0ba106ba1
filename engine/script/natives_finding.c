// Iterators and traces. An iterator gives a list of actors, in order of creation.
#include "karma/box_trace.h"
#include "script/natives.h"

enum {
    MOST_PASSED = 16
}; // actors that one trace looks through

#define PAST_HIT 0.05f // UU

static bool is_traceable(kp_vec3 point) {
    return kp_length_squared(point) < 16.0f * KE_WORLD_LIMIT * KE_WORLD_LIMIT;
}

typedef struct ke_trace_path {
    kp_vec3 from, to, extent;
    const ke_actor *ignored;
    int hits;
} ke_trace_path;

// Each call goes on from the last hit. `hit->actor` is NULL for the brushes.
static bool next_hit(ke_native_call *call, ke_trace_path *path, ke_hit *hit) {
    if (path->hits++ == MOST_PASSED || !LEVEL->karma || !is_traceable(path->from) ||
        !is_traceable(path->to) || !is_traceable(path->extent) ||
        !ke_charge_items(call->vm, KE_ITEMS_PER_STEP)) {
        return false;
    }
    kp_vec3 travel = kp_sub(path->to, path->from);
    if (kp_length_squared(path->extent) > 0
            ? !ke_trace_box(LEVEL, path->from, travel, path->extent, path->ignored, hit)
            : !ke_trace_ray(LEVEL, path->from, travel, path->ignored, hit)) {
        return false;
    }
    path->ignored = hit->actor;
    path->from = kp_add_scaled(hit->point, kp_normalize(travel), PAST_HIT);
    return true;
}

static bool first_hit(ke_native_call *call, ke_trace_path path, bool hits_actors, ke_hit *hit) {
    path.ignored = SELF;
    while (next_hit(call, &path, hit)) {
        if (!hit->actor || (hit->actor != SELF && (hits_actors || hit->actor->world_geometry ||
                                                   LEVEL->modules->is_mover(hit->actor)))) {
            return true;
        }
    }
    return false;
}

static void trace(ke_native_call *call) {
    ke_hit hit;
    ke_trace_path path = {
        .from = GIVEN(3) ? VECTOR(3) : SELF->location, .to = VECTOR(2), .extent = VECTOR(5)};
    bool hits = first_hit(call, path, GIVEN(4) ? BOOL(4) : SELF->collide_actors, &hit);
    VECTOR(0) = hits ? hit.point : kp_v3(0, 0, 0);
    VECTOR(1) = hits ? hit.normal : kp_v3(0, 0, 0);
    RESULT(ke_actor *) = !hits ? NULL : hit.actor ? hit.actor : LEVEL->first;
}

GIVES(fast_trace, bool,
      !first_hit(call,
                 (ke_trace_path){.from = GIVEN(1) ? VECTOR(1) : SELF->location, .to = VECTOR(0)},
                 false, &(ke_hit){0}))

// As in the original, it is true when the line misses.
static void trace_this_actor(ke_native_call *call) {
    ke_trace_path path = {.from = VECTOR(3), .to = VECTOR(2), .extent = VECTOR(4)};
    ke_hit hit;
    RESULT(bool) = true;
    while (RESULT(bool) && next_hit(call, &path, &hit)) {
        if (hit.actor == SELF) {
            RESULT(bool) = false;
            VECTOR(0) = hit.point;
            VECTOR(1) = hit.normal;
        }
    }
}

typedef KE_ARRAY(kp_vec3) ke_vector_list;

// Nearest first. The brushes, which are the LevelInfo, end it.
static void trace_actors(ke_native_call *call) {
    ke_trace_path path = {.from = GIVEN(5) ? VECTOR(5) : SELF->location,
                          .to = VECTOR(4),
                          .extent = VECTOR(6),
                          .ignored = SELF};
    ke_actor_list *found = &RESULT(ke_actor_list);
    ke_hit hit = {.actor = SELF};
    while (hit.actor && next_hit(call, &path, &hit)) {
        ke_actor *actor = hit.actor ? hit.actor : LEVEL->first;
        bool is_wanted = actor != SELF && ke_class_is(actor->object.cls, CLASS(0));
        for (int i = 0; i < found->count; i++) {
            is_wanted &= found->items[i] != actor;
        }
        if (is_wanted) {
            ke_array_push(found, actor);
            ke_array_push(&ARGUMENT(ke_vector_list, 2), hit.point);
            ke_array_push(&ARGUMENT(ke_vector_list, 3), hit.normal);
        }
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
    return !first_hit(call, (ke_trace_path){.from = centre(call), .to = actor->location}, false,
                      &hit) ||
           hit.actor == actor;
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
    {LISTS("TraceActors",
           ", out array<vector> HitLoc, out array<vector> HitNorm, vector End, optional vector "
           "Start, optional vector Extent"),
     trace_actors},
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

static const ke_face_line physics_volume_lines[] = {
    {"event ActorEnteredVolume(Actor Other);", NULL},
    {"event ActorLeavingVolume(Actor Other);", NULL},
    {"event PawnEnteredVolume(Pawn Other);", NULL},
    {"event PawnLeavingVolume(Pawn Other);", NULL},
    {0}};

const ke_class_face ke_volume_face = {"Volume", volume_lines},
                    ke_physics_volume_face = {"PhysicsVolume", physics_volume_lines};
