#include "level/command.h"

#include <karmic/engine/skeleton.h>

#include <karmic/engine/karma.h>

#include <limits.h>

static void print(const ke_level *level, const char *format, ...) KE_PRINTF(2);

static void print(const ke_level *level, const char *format, ...) {
    if (!level->def.host.print) {
        return;
    }
    ke_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    ke_text_vprintf(&text, format, arguments);
    va_end(arguments);
    level->def.host.print(level->def.host.context, ke_text_string(&text));
    ke_text_free(&text);
}

static ke_actor *actor_argument(const ke_command_call *call, int index) {
    const char *rest;
    ke_actor *actor = ke_command_actor(call->level, call->words[index], &rest);
    if (actor && *rest) {
        ke_command_fails(call->level, "an actor's name belongs here, not the path %s",
                         call->words[index]);
        return NULL;
    }
    return actor;
}

// Leaves the value alone if the argument was not given.
static bool value_argument(const ke_command_call *call, int index, ke_property property,
                           void *value) {
    return index >= call->count || ke_parse_value(call->level->registry, &property,
                                                  call->words[index], value, &call->level->scope);
}

static bool send_event(const ke_command_call *call,
                       void (*send)(ke_level *, ke_name, ke_actor *, ke_actor *)) {
    ke_level *level = call->level;
    const char *text = ke_unquote(call->words[0]);
    ke_name tag = ke_find_name(level->registry, text);
    if (!ke_next_with_tag(level, tag, NULL)) {
        ke_nearest nearest = ke_nearest_to(ke_span_of(text));
        for (const ke_actor *actor = level->first; actor; actor = ke_next_actor(actor)) {
            if (actor->tag.id) {
                ke_nearest_offer(&nearest, actor->tag.text);
            }
        }
        ke_warning(level->scope.log, level->scope.place, "no actor has the Tag %s%s", text,
                   ke_find_actor(level, text) ? ", though one has that name; give it a Tag"
                                              : ke_nearest_hint(&nearest));
    }
    send(level, tag, NULL, NULL);
    return true;
}

static bool trigger(const ke_command_call *call) {
    return send_event(call, ke_trigger_event);
}

static bool untrigger(const ke_command_call *call) {
    return send_event(call, ke_untrigger_event);
}

static bool wake(const ke_command_call *call) {
    ke_actor *actor = actor_argument(call, 0);
    if (actor && !ke_karma_wake(call->level->karma, actor)) {
        ke_warning(call->level->scope.log, call->level->scope.place,
                   "%s has no simulated body to wake", ke_actor_name(actor));
    }
    return actor != NULL;
}

static bool destroy(const ke_command_call *call) {
    ke_actor *actor = actor_argument(call, 0);
    if (actor == call->level->first) {
        return ke_command_fails(call->level, "the LevelInfo cannot be destroyed");
    }
    ke_destroy(actor);
    return actor != NULL;
}

static bool set(const ke_command_call *call) {
    const char *rest;
    ke_actor *actor = ke_command_actor(call->level, call->words[0], &rest);
    if (actor && !*rest) {
        return ke_command_fails(call->level,
                                "join the actor and its property with a dot, as in: "
                                "set Crate.DrawScale 2");
    }
    return actor && ke_actor_set(actor, rest, call->words[1]);
}

static bool get(const ke_command_call *call) {
    char *value = ke_level_get(call->level, call->words[0]);
    bool found = value != NULL;
    if (found) {
        print(call->level, "%s = %s", call->words[0], value);
    }
    free(value);
    return found;
}

static bool save(const ke_command_call *call) {
    return ke_level_save(call->level, ke_unquote(call->words[0]));
}

static const ke_property push_argument = {.name = "the impulse", .type = KE_VECTOR};
static const ke_property point_argument = {.name = "the point",
                                           .type = KE_VECTOR,
                                           .unit = KE_UU,
                                           .range = KE_BETWEEN(-KE_WORLD_LIMIT, KE_WORLD_LIMIT)};

static bool impulse(const ke_command_call *call) {
    ke_actor *actor = actor_argument(call, 0);
    kp_vec3 push = {0}, point = {0};
    if (!actor || !value_argument(call, 1, push_argument, &push)) {
        return false;
    }
    if (call->count > 2 && call->words[2][0] != '(' && ke_bone_count(actor) > 0) {
        const char *bone = ke_unquote(call->words[2]);
        return ke_k_add_bone_impulse(actor, push, point, bone) ||
               ke_command_fails(call->level, "%s is no ragdoll with a bone %s",
                                ke_actor_name(actor), bone);
    }
    if (!value_argument(call, 2, point_argument, &point)) {
        return false;
    }
    if (!ke_karma_impulse(call->level->karma, actor, push, call->count > 2 ? &point : NULL)) {
        ke_warning(call->level->scope.log, call->level->scope.place,
                   "%s is not a simulated body, so the impulse does nothing", ke_actor_name(actor));
    }
    return true;
}

static bool put_to_sleep(const ke_command_call *call) {
    ke_actor *actor = actor_argument(call, 0);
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
    ke_actor *actor = actor_argument(call, 0);
    if (!actor) {
        return false;
    }
    ke_move_rule rule = KE_MOVE_IF_FREE;
    kp_pose pose = ke_actor_pose(actor);
    ke_rotator rotation = actor->rotation;
    if (!value_argument(call, 1, rule_argument, &rule) ||
        !value_argument(call, 2, point_argument, &pose.position) ||
        !value_argument(call, 3, turn_argument, &rotation)) {
        return false;
    }
    if (KP_IS_NULL(ke_actor_body(actor))) {
        return ke_command_fails(call->level, "%s has no body to test; set its Location instead",
                                ke_actor_name(actor));
    }
    pose.rotation = call->count > 3 ? ke_rotator_to_quat(rotation) : pose.rotation;
    float fraction = ke_k_move_to(actor, pose, rule);
    print(call->level, "%s went %d%% of the way", ke_actor_name(actor), (int)(100 * fraction));
    return true;
}

static bool rotate(const ke_command_call *call) {
    static const ke_property turn_argument = {.name = "the turn", .type = KE_VECTOR, .unit = KE_RU};
    ke_actor *actor = actor_argument(call, 0);
    kp_vec3 turn = {0};
    if (!actor || !value_argument(call, 1, turn_argument, &turn)) {
        return false;
    }
    ke_k_rotate_by(actor, turn);
    return true;
}

static bool collide(const ke_command_call *call) {
    static const ke_property switch_argument = {.name = "the switch", .type = KE_BOOL};
    ke_actor *actor = actor_argument(call, 0), *other = actor ? actor_argument(call, 1) : NULL;
    bool collides = true;
    if (!other || !value_argument(call, 2, switch_argument, &collides)) {
        return false;
    }
    (collides ? ke_k_enable_collision : ke_k_disable_collision)(actor, other);
    return true;
}

static bool damage(const ke_command_call *call) {
    static const ke_property amount_argument = {.name = "the damage", .type = KE_FLOAT};
    ke_actor *actor = actor_argument(call, 0);
    ke_damage hit = {.instigator = call->level->first};
    if (!actor || !value_argument(call, 1, amount_argument, &hit.amount) ||
        !value_argument(call, 2, push_argument, &hit.momentum)) {
        return false;
    }
    hit.hit_location = actor->location;
    ke_take_damage(actor, &hit);
    return true;
}

static bool use(const ke_command_call *call) {
    ke_actor *actor = actor_argument(call, 0);
    ke_actor *user = actor && call->count > 1 ? actor_argument(call, 1) : NULL;
    if (!actor || (call->count > 1 && !user)) {
        return false;
    }
    ke_use(actor, user);
    return true;
}

static void reset_actor(ke_actor *actor) {
    if (actor->link->handlers->reset) {
        actor->link->handlers->reset(actor);
    }
}

static bool reset(const ke_command_call *call) {
    if (call->count > 0) {
        ke_actor *actor = actor_argument(call, 0);
        if (actor) {
            reset_actor(actor);
        }
        return actor != NULL;
    }
    // What the handlers spawn is new already.
    uint64_t newest = (uint64_t)call->level->info->next_serial;
    for (ke_actor *actor = call->level->first; actor && ke_actor_serial(actor) <= newest;
         actor = ke_next_actor(actor)) {
        reset_actor(actor);
    }
    return true;
}

// Where PROPERTY=VALUE has its sign, or NULL for a word that is a name.
static char *assignment_sign(char *word) {
    return ke_is_word(*word) ? strchr(word, '=') : NULL;
}

static bool assign(const ke_command_call *call, ke_actor *actor, char *word) {
    char *sign = assignment_sign(word);
    if (!sign) {
        return ke_command_fails(call->level, "%s should be PROPERTY=VALUE, with no spaces", word);
    }
    *sign = '\0';
    return ke_actor_set(actor, word, sign + 1);
}

static const ke_class *class_argument(const ke_command_call *call, int index) {
    const char *name = call->words[index];
    const ke_class *cls = ke_registry_find_class(call->level->registry, name);
    if (!cls) {
        ke_nearest nearest = ke_nearest_class(call->level->registry, name);
        ke_command_fails(call->level, "there is no class %s%s", name, ke_nearest_hint(&nearest));
    }
    return cls;
}

static bool spawn(const ke_command_call *call) {
    const ke_class *cls = class_argument(call, 0);
    bool named = call->count > 1 && !assignment_sign(call->words[1]);
    const char *name = named ? ke_unquote(call->words[1]) : NULL;
    ke_actor *actor = cls ? ke_spawn_begin(call->level, cls, name) : NULL;
    for (int i = named ? 2 : 1; actor && i < call->count; i++) {
        if (!assign(call, actor, call->words[i])) {
            ke_destroy(actor);
            return false;
        }
    }
    ke_spawn_finish(actor);
    return actor != NULL;
}

static bool list(const ke_command_call *call) {
    const ke_class *cls = call->count > 0 ? class_argument(call, 0) : NULL;
    if (call->count > 0 && !cls) {
        return false;
    }
    for (const ke_actor *actor = call->level->first; actor; actor = ke_next_actor(actor)) {
        if (!cls || ke_class_is(actor->object.cls, cls)) {
            print(call->level, "%s (%s)", ke_actor_name(actor), ke_class_name(actor->object.cls));
        }
    }
    return true;
}

static bool say(const ke_command_call *call) {
    ke_level_show(call->level, ke_unquote(call->words[0]));
    return true;
}

static bool help(const ke_command_call *call) {
    const ke_command_info *info;
    for (int i = 0; (info = ke_command_at(i)) != NULL; i++) {
        print(call->level, "%s%s%s: %s", info->name, *info->arguments ? " " : "", info->arguments,
              info->help);
    }
    return true;
}

static const ke_command commands[] = {
    {{"trigger", "TAG", "trigger the actors with that Tag"}, 1, 1, 0, trigger},
    {{"untrigger", "TAG", "untrigger them"}, 1, 1, 0, untrigger},
    {{"set", "PATH VALUE", "change a property"}, 2, 2, KE_COMMAND_TAKES_REST, set},
    {{"get", "PATH", "print a property"}, 1, 1, KE_COMMAND_ONLY_LOOKS, get},
    {{"spawn", "CLASS [NAME] [PROPERTY=VALUE]...", "make an actor"}, 1, INT_MAX, 0, spawn},
    {{"destroy", "ACTOR", "remove an actor"}, 1, 1, 0, destroy},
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
    {{"damage", "ACTOR AMOUNT [DIRECTION]", "hit an actor as a shot would"}, 2, 3, 0, damage},
    {{"use", "ACTOR [USER]", "press Use on an actor"}, 1, 2, 0, use},
    {{"reset", "[ACTOR]", "send Reset to an actor, or to all"}, 0, 1, 0, reset},
    {{"say", "TEXT", "show a message"}, 1, 1, KE_COMMAND_TAKES_REST, say},
    {{"list", "[CLASS]", "print the actors"}, 0, 1, KE_COMMAND_ONLY_LOOKS, list},
    {{"save", "FILE", "save the game"},
     1,
     1,
     KE_COMMAND_TAKES_REST | KE_COMMAND_USES_FILES | KE_COMMAND_ONLY_LOOKS,
     save},
    {{"help", "", "print the commands"}, 0, 0, KE_COMMAND_ONLY_LOOKS, help},
};

const ke_command *ke_command_row(int index) {
    return index >= 0 && index < KE_COUNT(commands) ? &commands[index] : NULL;
}

const ke_command_info *ke_command_at(int index) {
    const ke_command *command = ke_command_row(index);
    return command ? &command->info : NULL;
}
