// Bodies that start asleep though they plainly ought to move, with nothing in the map to wake them.
// A crate asleep on the floor is no mistake, and in doubt the check says nothing.
#include "classes/logic/actions.h"
#include "classes/vehicle/vehicle.h"
#include "karma/constraint/constraint.h"
#include "level/volume.h"
#include "object/model.h"
#include "tools/inspect/start_checks.h"

#define RESTING_GAP ke_metres(2) // nobody sees that a body hovers by less
#define LEAST_LEVER ke_metres(5) // of a weight about its pivot
#define NEAR_TARGET 0.02f        // metres or radians

enum {
    MOST_CONTACTS = 64
};

// Bodies that touch or are joined wake together. Each actor has one of these, at its serial, and
// that of a group's oldest speaks for the group.
typedef struct group {
    struct group *leader;
    const ke_actor *actor;
    bool may_wake, rests;
    int moorings;            // joints to what is fixed
    const ke_actor *mooring; // one of them
    const ke_actor *drive;   // a constraint that would move it
    const ke_actor *thrown;  // a body with a velocity to start with
    kp_vec3 weight, moment;  // the second about the first body's Location
} group;

typedef struct survey {
    const ke_level *level;
    const kp_world *world;
    KE_ARRAY(group) groups;
    ke_dictionary events, command_words;
    const ke_actor *sender; // whose names are being gathered
} survey;

// Events go out through many properties, mods' too, so any name but a Tag counts as one.
static void gather_name(void *context, void *element) {
    survey *s = context;
    const ke_name *name = element;
    if (name->text && name != &s->sender->tag) {
        ke_dictionary_put(&s->events, ke_span_of(name->text), s);
    }
}

static void gather_command(survey *s, const char *command) {
    for (const char *at = command; at && *at;) {
        const char *word = at;
        while (ke_is_word(*at)) {
            at++;
        }
        if (at == word) {
            at++;
        } else {
            ke_dictionary_put(&s->command_words, ke_span_between(word, at), s);
        }
    }
}

static void gather_one(void *s, ke_object *object) {
    ke_object_visit(object, KE_NAME, gather_name, s);
    if (ke_kind_of_action(object) == KE_RUN_COMMAND) {
        gather_command(s, ((const ke_action *)object)->text);
    }
}

static void gather(survey *s, const ke_object *object) {
    ke_walk walk = {0};
    ke_walk_from(&walk, object, gather_one, s);
    ke_walk_free(&walk);
}

static bool holds(const ke_dictionary *words, ke_name name) {
    return name.text && ke_dictionary_get(words, ke_span_of(name.text));
}

static bool is_addressed(const survey *s, const ke_actor *actor) {
    const char *state = ke_actor_state(actor);
    bool is_deaf = ke_constraint_of(actor) && (!*state || ke_same_text(state, "Default"));
    return holds(&s->command_words, actor->object.name) ||
           (!is_deaf && (holds(&s->events, actor->tag) || holds(&s->command_words, actor->tag)));
}

// For what is not simulated. NULL is the world.
static bool may_stir(const survey *s, const ke_actor *actor) {
    return actor && (actor->base || actor->life_span > 0 || is_addressed(s, actor) ||
                     (actor->physics != KE_PHYS_NONE && actor->physics != KE_PHYS_KARMA));
}

static bool is_dynamic(const ke_actor *actor) {
    kp_body_state state;
    return actor && ke_body_state(actor, &state) && state.type == KP_BODY_DYNAMIC;
}

static group *group_of(const survey *s, const ke_actor *actor) {
    group *at = &s->groups.items[ke_actor_serial(actor)];
    while (at->leader != at) {
        at = at->leader = at->leader->leader;
    }
    return at;
}

static void unite(const survey *s, const ke_actor *a, const ke_actor *b) {
    group *first = group_of(s, a), *second = group_of(s, b);
    first->leader = second->leader = first < second ? first : second;
}

static bool blocks_karma(void *context, kp_body_id body, uint64_t user) {
    (void)user;
    const ke_actor *actor = ke_body_actor(((const survey *)context)->level, body);
    return !actor || actor->block_karma;
}

static void link_contacts(survey *s, const ke_actor *actor) {
    group *own = &s->groups.items[ke_actor_serial(actor)];
    kp_query_filter filter = kp_default_query_filter();
    filter.ignore = ke_actor_body(actor);
    filter.accept = blocks_karma;
    filter.user = s;
    kp_hit hits[MOST_CONTACTS];
    int count = 0;
    kp_overlap_shape(s->world, ke_shape_id(actor->karma->body.shape),
                     ke_pose_to_metres(ke_actor_pose(actor)), RESTING_GAP, &filter, hits,
                     MOST_CONTACTS, &count);
    own->may_wake |= count > MOST_CONTACTS;
    for (int i = 0; i < count && i < MOST_CONTACTS; i++) {
        const ke_actor *other = ke_body_actor(s->level, hits[i].body);
        if (is_dynamic(other)) {
            unite(s, actor, other);
        } else {
            own->rests = true;
            own->may_wake |= may_stir(s, other);
        }
    }
}

static void link_actor(survey *s, const ke_actor *actor) {
    const ke_constraint *constraint = ke_constraint_of(actor);
    if (constraint && constraint->enabled && is_dynamic(ke_end_actor(constraint, 0)) &&
        is_dynamic(ke_end_actor(constraint, 1))) {
        unite(s, constraint->actors[0], constraint->actors[1]);
    } else if (is_dynamic(actor)) {
        unite(s, actor, ke_culprit(actor));
        if (!actor->k_awake && actor->block_karma) {
            link_contacts(s, actor);
        }
    }
}

static void add_body(const survey *s, const ke_actor *actor) {
    const group *own = &s->groups.items[ke_actor_serial(actor)];
    group *all = group_of(s, actor);
    // A ragdoll may be meant to stand until it is hit, and a vehicle wakes when it is driven.
    all->may_wake |= own->may_wake || actor->k_awake || actor->karma->scripted ||
                     actor->karma->ragdoll || ke_object_is(&actor->object, &ke_vehicle_class) ||
                     is_addressed(s, actor) || is_addressed(s, ke_culprit(actor));
    all->rests |= own->rests || ke_actor_medium(actor).water;
    const ke_body_params *params = ke_body_params_of(actor);
    if (!all->thrown && !(ke_is_zero(params->start_velocity) && ke_is_zero(params->start_spin))) {
        all->thrown = actor;
    }
    kp_body_settings settings;
    kp_body_state state;
    kp_get_body_settings(s->world, ke_actor_body(actor), &settings);
    ke_body_state(actor, &state);
    kp_vec3 pull = kp_add_scaled(settings.acceleration, kp_get_world_settings(s->world).gravity,
                                 settings.gravity_scale);
    kp_vec3 weight = kp_scale(pull, actor->karma->body.mass.mass);
    kp_vec3 arm = kp_sub(state.center, ke_to_metres(all->actor->location));
    all->weight = kp_add(all->weight, weight);
    all->moment = kp_add(all->moment, kp_cross(arm, weight));
}

static const kp_axis *free_axis(const kp_joint_def *def) {
    return def->type == KP_JOINT_HINGE    ? &def->hinge
           : def->type == KP_JOINT_SLIDER ? &def->slider
           : def->type == KP_JOINT_ROPE   ? &def->rope
                                          : NULL;
}

static bool six_axis_would_move(const kp_six_axis_def *def) {
    bool damps = false, turns = def->slerp ? def->slerp_drive.damper > 0
                                           : def->twist_drive.damper + def->swing_drive.damper > 0;
    for (int i = 0; i < 3; i++) {
        damps |= def->linear_drive[i].damper > 0;
    }
    return (damps && !ke_is_zero(def->target_velocity)) || (turns && !ke_is_zero(def->target_spin));
}

static bool would_move(const kp_joint_def *def, float position) {
    const kp_axis *axis = free_axis(def);
    if (!axis) {
        return def->type == KP_JOINT_SIX_AXIS && six_axis_would_move(&def->six_axis);
    }
    const kp_motor *motor = &axis->motor;
    return motor->max_force > 0 && motor->speed != 0 &&
           (!motor->servo || fabsf(motor->target - position) > NEAR_TARGET);
}

static void add_constraint(const survey *s, const ke_constraint *constraint) {
    const ke_actor *actor = &constraint->kactor.actor;
    kp_joint_def def;
    kp_joint_state state;
    if (kp_get_joint_def(s->world, ke_constraint_joint(actor), &def) != KP_OK ||
        kp_get_joint_state(s->world, ke_constraint_joint(actor), &state) != KP_OK) {
        return;
    }
    for (int end = 0; end < 2; end++) {
        const ke_actor *held = ke_end_actor(constraint, end);
        const ke_actor *other = ke_end_actor(constraint, !end);
        if (!is_dynamic(held)) {
            continue;
        }
        group *all = group_of(s, held);
        all->may_wake |= actor->base || actor->life_span > 0 || is_addressed(s, actor);
        if (def.enabled && !all->drive && would_move(&def, state.position)) {
            all->drive = actor;
        }
        if (def.enabled && !is_dynamic(other)) {
            all->may_wake |= may_stir(s, other);
            all->moorings++;
            all->mooring = actor;
        }
    }
}

// Whether the group's one mooring is a free pivot, about which its weight would turn it.
static bool would_swing(const survey *s, const group *all) {
    kp_joint_def def;
    kp_joint_state state;
    kp_get_joint_def(s->world, ke_constraint_joint(all->mooring), &def);
    kp_get_joint_state(s->world, ke_constraint_joint(all->mooring), &state);
    kp_vec3 arm = kp_sub(ke_to_metres(all->actor->location), state.frame_a.position);
    kp_vec3 torque = kp_add(all->moment, kp_cross(arm, all->weight));
    float least = LEAST_LEVER * kp_length(all->weight);
    if (def.type == KP_JOINT_BALL) {
        return kp_length(torque) > least + def.ball.friction;
    }
    const kp_axis *axis = &def.hinge;
    return def.type == KP_JOINT_HINGE && !axis->limit.enabled && axis->motor.max_force == 0 &&
           axis->spring.stiffness == 0 &&
           fabsf(kp_unrotate(state.frame_a.rotation, torque).x) > least + axis->friction;
}

static void report(const survey *s, const group *all, ke_log *log) {
    static const char cure[] = "set its KParams.KStartEnabled=True, or trigger it";
    const char *name = ke_actor_name(all->actor);
    bool is_loose = !all->rests && !ke_is_zero(all->weight);
    if (all->drive) {
        const ke_constraint *drive = ke_constraint_of(all->drive);
        const ke_actor *driven = drive->actors[!is_dynamic(drive->actors[0])];
        ke_warning(log, ke_culprit(all->drive)->object.place,
                   "%s drives nothing, because %s starts asleep and nothing wakes it; %s",
                   ke_actor_name(all->drive), ke_actor_name(driven), cure);
    } else if (all->thrown) {
        const ke_actor *thrown = ke_culprit(all->thrown);
        ke_warning(log, thrown->object.place,
                   "%s has a starting velocity, but starts asleep and nothing wakes it; %s",
                   ke_actor_name(thrown), cure);
    } else if (is_loose && all->moorings == 0) {
        ke_warning(log, all->actor->object.place,
                   "%s starts asleep in mid-air, and hangs there until it is hit; %s", name, cure);
    } else if (is_loose && all->moorings == 1 && would_swing(s, all)) {
        ke_warning(log, all->actor->object.place,
                   "%s starts asleep, and does not swing from %s until it is hit; %s", name,
                   ke_actor_name(ke_culprit(all->mooring)), cure);
    }
}

void ke_check_sleepers(const ke_level *level, ke_log *log) {
    survey s = {.level = level, .world = ke_level_world(level)};
    const ke_actor *first = ke_first_actor(level);
    for (const ke_actor *actor = first; actor; actor = ke_next_actor(actor)) {
        ke_array_resize(&s.groups, (int)ke_actor_serial(actor) + 1);
        s.groups.items[ke_actor_serial(actor)].actor = s.sender = actor;
        gather(&s, &actor->object);
    }
    for (int i = 0; i < s.groups.count; i++) {
        s.groups.items[i].leader = &s.groups.items[i];
    }
    for (const ke_actor *actor = first; actor; actor = ke_next_actor(actor)) {
        link_actor(&s, actor);
    }
    for (const ke_actor *actor = first; actor; actor = ke_next_actor(actor)) {
        if (ke_constraint_of(actor)) {
            add_constraint(&s, ke_constraint_of(actor));
        } else if (is_dynamic(actor)) {
            add_body(&s, actor);
        }
    }
    for (int i = 0; i < s.groups.count; i++) {
        const group *all = &s.groups.items[i];
        if (all->actor && all->leader == all && !all->may_wake) {
            report(&s, all, log);
        }
    }
    ke_array_free(&s.groups);
    ke_dictionary_free(&s.events);
    ke_dictionary_free(&s.command_words);
}
