// The commands that act on bodies.
#include "karma/commands.h"

#include "karma/backend.h"

#include <karmic/engine/karma.h>
#include <karmic/engine/skeleton.h>

static const ke_property push_argument = {.name = "the impulse", .type = KE_VECTOR};
static const ke_property point_argument = {.name = "the point",
                                           .type = KE_VECTOR,
                                           .unit = KE_UU,
                                           .range = KE_BETWEEN(-KE_WORLD_LIMIT, KE_WORLD_LIMIT)};

static bool wake(const ke_command_call *call) {
    ke_actor *actor = ke_actor_argument(call, 0);
    if (actor && !ke_karma_wake(call->level->karma, actor)) {
        ke_warning(call->level->scope.log, call->level->scope.place,
                   "%s has no simulated body to wake", ke_actor_name(actor));
    }
    return actor != NULL;
}

static bool impulse(const ke_command_call *call) {
    ke_actor *actor = ke_actor_argument(call, 0);
    kp_vec3 push = {0}, point = {0};
    if (!actor || !ke_value_argument(call, 1, push_argument, &push)) {
        return false;
    }
    if (call->count > 2 && call->words[2][0] != '(' && ke_bone_count(actor) > 0) {
        const char *bone = ke_unquote(call->words[2]);
        return ke_k_add_bone_impulse(actor, push, point, bone) ||
               ke_command_fails(call->level, "%s is no ragdoll with a bone %s",
                                ke_actor_name(actor), bone);
    }
    if (!ke_value_argument(call, 2, point_argument, &point)) {
        return false;
    }
    if (!ke_karma_impulse(call->level->karma, actor, push, call->count > 2 ? &point : NULL)) {
        ke_warning(call->level->scope.log, call->level->scope.place,
                   "%s is not a simulated body, so the impulse does nothing", ke_actor_name(actor));
    }
    return true;
}

static bool put_to_sleep(const ke_command_call *call) {
    ke_actor *actor = ke_actor_argument(call, 0);
    if (actor && !ke_k_is_simulated(actor)) {
        ke_warning(call->level->scope.log, call->level->scope.place,
                   "%s has no simulated body to put to sleep", ke_actor_name(actor));
    } else if (actor) {
        ke_k_sleep(actor);
    }
    return actor != NULL;
}

static bool move(const ke_command_call *call) {
    static const char *const rules[] = {"free", "near", "touch", NULL};
    static const ke_property rule_argument = {.name = "the rule", .type = KE_ENUM, .values = rules};
    static const ke_property turn_argument = {
        .name = "the rotation", .type = KE_ROTATOR, .unit = KE_RU};
    ke_actor *actor = ke_actor_argument(call, 0);
    if (!actor) {
        return false;
    }
    ke_move_rule rule = KE_MOVE_IF_FREE;
    kp_pose pose = ke_actor_pose(actor);
    ke_rotator rotation = actor->rotation;
    if (!ke_value_argument(call, 1, rule_argument, &rule) ||
        !ke_value_argument(call, 2, point_argument, &pose.position) ||
        !ke_value_argument(call, 3, turn_argument, &rotation)) {
        return false;
    }
    if (KP_IS_NULL(ke_actor_body(actor))) {
        return ke_command_fails(call->level, "%s has no body to test; set its Location instead",
                                ke_actor_name(actor));
    }
    pose.rotation = call->count > 3 ? ke_rotator_to_quat(rotation) : pose.rotation;
    float fraction = ke_k_move_to(actor, pose, rule);
    ke_command_print(call->level, "%s went %d%% of the way", ke_actor_name(actor),
                     (int)(100 * fraction));
    return true;
}

static bool rotate(const ke_command_call *call) {
    static const ke_property turn_argument = {.name = "the turn", .type = KE_VECTOR, .unit = KE_RU};
    ke_actor *actor = ke_actor_argument(call, 0);
    kp_vec3 turn = {0};
    if (!actor || !ke_value_argument(call, 1, turn_argument, &turn)) {
        return false;
    }
    ke_k_rotate_by(actor, turn);
    return true;
}

static bool collide(const ke_command_call *call) {
    static const ke_property switch_argument = {.name = "the switch", .type = KE_BOOL};
    ke_actor *actor = ke_actor_argument(call, 0),
             *other = actor ? ke_actor_argument(call, 1) : NULL;
    bool collides = true;
    if (!other || !ke_value_argument(call, 2, switch_argument, &collides)) {
        return false;
    }
    (collides ? ke_k_enable_collision : ke_k_disable_collision)(actor, other);
    return true;
}

const ke_command ke_karma_commands[] = {
    {{"wake", "ACTOR", "wake a body, or those of a constraint"}, 1, 1, 0, wake},
    {{"impulse", "ACTOR VECTOR [WORLD-POINT|BONE]", "push a body, in kg UU/s"}, 2, 3, 0, impulse},
    {{"sleep", "ACTOR", "put a body to sleep"}, 1, 1, 0, put_to_sleep},
    {{"move", "ACTOR RULE PLACE [ROTATION]", "move a body; RULE is free, near or touch"},
     3,
     4,
     0,
     move},
    {{"rotate", "ACTOR VECTOR", "turn an actor about the world's axes"}, 2, 2, 0, rotate},
    {{"collide", "ACTOR OTHER True|False", "switch collision for one pair"}, 3, 3, 0, collide},
    {.run = NULL},
};
