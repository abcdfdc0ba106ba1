// The events as functions of Actor, and sending one.
#include "level/internal.h"

#include "object/model.h"

// The functions below find an entry of ke_handlers by its event's number.
#define IN_ORDER(id, name, handler, shape, flags)                                                  \
    _Static_assert(offsetof(ke_handlers, handler) == (KE_EVENT_##id - 1) * sizeof(ke_any_handler), \
                   "ke_handlers is in the order of KE_EVENTS");
KE_EVENTS(IN_ORDER)
_Static_assert(sizeof(ke_handlers) == (KE_EVENT_COUNT - 1) * sizeof(ke_any_handler),
               "every handler is an event");

// Defines a shape of arguments: how to call a handler of the type of `model` with them.
#define SHAPE(shape, model, call)                                                                  \
    static void call_##shape(const ke_function *function, ke_object *object, void *arguments) {    \
        __typeof__(((ke_handlers *)0)->model) handler =                                            \
            (__typeof__(handler))((const ke_linked_function *)function)->handler;                  \
        ke_actor *self = (ke_actor *)object;                                                       \
        ke_arguments *a = arguments;                                                               \
        (void)a;                                                                                   \
        (call);                                                                                    \
    }                                                                                              \
    static ke_function_body *const shape##_caller = call_##shape

SHAPE(plain, timer, handler(self));
SHAPE(seconds, tick, handler(self, a->seconds));
SHAPE(trigger, trigger, handler(self, a->trigger.other, a->trigger.instigator));
SHAPE(other, touch, handler(self, a->other));
SHAPE(damage, take_damage, handler(self, &a->damage));
SHAPE(impact, k_impact, handler(self, &a->impact));
SHAPE(push, k_apply_force, handler(self, &a->push.force, &a->push.torque));
SHAPE(update, k_update_state, a->update.applies = handler(self, &a->update.state));
SHAPE(force, k_force_exceed, handler(self, a->force));
SHAPE(collision, k_collision, handler(self, &a->collision));
SHAPE(mode, handles_physics, a->mode.handled = handler(self, a->mode.physics));

static const ke_property state_members[] = {
    {KE_PROPERTY("Position", KE_VECTOR, ke_rigid_body_state, position), .unit = KE_UU},
    {KE_PROPERTY("Quaternion", KE_QUAT, ke_rigid_body_state, rotation)},
    {KE_PROPERTY("LinVel", KE_VECTOR, ke_rigid_body_state, linear_velocity), .unit = KE_UU_PER_S},
    {KE_PROPERTY("AngVel", KE_VECTOR, ke_rigid_body_state, angular_velocity), .unit = KE_RU_PER_S},
    {0}};
static const ke_struct state_struct = {"KRigidBodyState", sizeof(ke_rigid_body_state),
                                       state_members};

#define ROW(name, type, field) KE_PROPERTY(name, type, ke_arguments, field)
#define PARAMETERS(shape, ...)                                                                     \
    static const ke_property shape##_rows[] = {__VA_ARGS__, {0}};                                  \
    static const ke_struct shape##_parameters = {#shape, sizeof(ke_arguments), shape##_rows}

PARAMETERS(plain, {0});
PARAMETERS(seconds, {ROW("DeltaTime", KE_FLOAT, seconds), .unit = KE_SECONDS});
PARAMETERS(trigger, {ROW("Other", KE_ACTOR, trigger.other)},
           {ROW("EventInstigator", KE_ACTOR, trigger.instigator)});
PARAMETERS(other, {ROW("Other", KE_ACTOR, other)});
PARAMETERS(damage, {ROW("Damage", KE_FLOAT, damage.amount)},
           {ROW("EventInstigator", KE_ACTOR, damage.instigator)},
           {ROW("HitLocation", KE_VECTOR, damage.hit_location), .unit = KE_UU},
           {ROW("Momentum", KE_VECTOR, damage.momentum)},
           {ROW("DamageType", KE_CLASS, damage.type), .class_name = "DamageType"});
PARAMETERS(impact, {ROW("Other", KE_ACTOR, impact.other)},
           {ROW("Pos", KE_VECTOR, impact.position), .unit = KE_UU},
           {ROW("ImpactVel", KE_VECTOR, impact.velocity), .unit = KE_UU_PER_S},
           {ROW("ImpactNorm", KE_VECTOR, impact.normal)});
PARAMETERS(push, {ROW("Force", KE_VECTOR, push.force), .unit = KE_N, .flags = KE_OUT},
           {ROW("Torque", KE_VECTOR, push.torque), .unit = KE_NM, .flags = KE_OUT});
PARAMETERS(update,
           {ROW("NewState", KE_STRUCT, update.state), .structure = &state_struct, .flags = KE_OUT},
           {ROW("ReturnValue", KE_BOOL, update.applies), .flags = KE_RESULT});
PARAMETERS(force, {ROW("ForceMag", KE_FLOAT, force), .unit = KE_N});
PARAMETERS(collision, {ROW("Actor", KE_ACTOR, collision.actor)},
           {ROW("Other", KE_ACTOR, collision.other)},
           {ROW("Pos", KE_VECTOR, collision.position), .unit = KE_UU},
           {ROW("Normal", KE_VECTOR, collision.normal)},
           {ROW("Speed", KE_FLOAT, collision.speed), .unit = KE_UU_PER_S});
PARAMETERS(mode, {ROW("Mode", KE_ENUM, mode.physics), .values = ke_physics_names},
           {ROW("ReturnValue", KE_BOOL, mode.handled), .flags = KE_RESULT});

#define DECLARATION(id, name_, handler, shape, flags_)                                             \
    {.name = (name_),                                                                              \
     .parameters = &shape##_parameters,                                                            \
     .code = &shape##_caller,                                                                      \
     .flags = (flags_),                                                                            \
     .event = KE_EVENT_##id},
const ke_function ke_actor_events[] = {KE_EVENTS(DECLARATION){0}};

bool ke_actor_handles(const ke_actor *actor, ke_event event) {
    return (unsigned)event < KE_EVENT_COUNT && ke_handles(actor, event);
}

bool ke_actor_may_handle(const ke_actor *actor, ke_event event) {
    return actor->link->tables->ever_handled >> event & 1;
}

const ke_function *ke_actor_function(const ke_actor *actor, ke_name name) {
    return ke_find_function(&actor->object, actor->records.state, name);
}

static void run(const ke_function *function, ke_actor *actor, ke_arguments *arguments) {
    if (function && ke_is_alive(actor)) {
        function->run(function, &actor->object, arguments);
    }
}

bool ke_send(ke_actor *actor, ke_event event, ke_arguments *arguments) {
    if (!ke_is_alive(actor) || !ke_actor_handles(actor, event)) {
        return false;
    }
    const ke_dispatch *dispatch = actor->link->dispatch;
    run(dispatch->events[event].before, actor, arguments);
    // If the handler went to another state, that one has had its BeginState.
    if ((event != KE_EVENT_BEGIN_STATE || actor->link->dispatch == dispatch) &&
        !ke_is_silenced(actor, event)) {
        run(actor->link->dispatch->events[event].function, actor, arguments);
    }
    run(dispatch->events[event].after, actor, arguments);
    return true;
}

void ke_send_to(ke_actor *actor, ke_event event, ke_arguments *arguments, bool native,
                bool script) {
    if (native) {
        run(actor->link->dispatch->events[event].before, actor, arguments);
    }
    const ke_dispatch *dispatch = actor->link->dispatch;
    if (dispatch->scripted >> event & 1 ? script && !ke_is_silenced(actor, event) : native) {
        run(dispatch->events[event].function, actor, arguments);
    }
}

static bool call_script(ke_actor *actor, const char *name, const ke_struct *parameters,
                        void *arguments) {
    if (!actor->object.hidden->layout->runs_script || !ke_is_alive(actor)) {
        return false;
    }
    const ke_function *function =
        ke_actor_function(actor, ke_find_name(actor->level->registry, name));
    if (!ke_routine_of(function) || !function->run || function->parameters) {
        return false;
    }
    ke_linked_function described = *(const ke_linked_function *)function;
    described.function.parameters = parameters;
    ke_call(&described.function, &actor->object, arguments);
    return true;
}

bool ke_call_script(ke_actor *actor, const char *name) {
    return call_script(actor, name, NULL, NULL);
}

bool ke_call_script_about(ke_actor *actor, const char *name, ke_actor *other) {
    return call_script(actor, name, &other_parameters, &(ke_arguments){.other = other});
}

bool ke_call_hook(ke_actor *actor, const ke_function *hook, void *arguments) {
    const ke_function *found =
        ke_actor_function(actor, ke_find_name(actor->level->registry, hook->name));
    // A game's class that is loaded without its tree must not lose what the built-in class does.
    bool is_broken = ke_routine_of(found) && ke_routine_of(found)->error;
    found = found && found->parameters == hook->parameters && !is_broken ? found : hook;
    ke_call(found, &actor->object, arguments);
    return found->run != hook->run;
}

PARAMETERS(hit, {ROW("HitNormal", KE_VECTOR, impact.normal)},
           {ROW("Wall", KE_ACTOR, impact.other)});

bool ke_call_script_on_hit(ke_actor *actor, const char *name, kp_vec3 normal, ke_actor *other) {
    return call_script(actor, name, &hit_parameters,
                       &(ke_arguments){.impact = {.other = other ? other : actor->level->first,
                                                  .normal = normal}});
}
