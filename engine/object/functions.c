#include "object/functions.h"

#include "core/assert.h"
#include "object/model.h"

enum {
    LONGEST_STATE_CHAIN = 64
};

_Static_assert(KE_EVENT_COUNT <= 64, "a mask has a bit for each event");

const char *ke_event_name(ke_event event) {
#define NAME(id, name, handler, shape, flags) [KE_EVENT_##id] = (name),
    static const char *const names[KE_EVENT_COUNT] = {KE_EVENTS(NAME)};
    return event > KE_NO_EVENT && event < KE_EVENT_COUNT ? names[event] : "";
}

typedef struct query {
    ke_name name;
    ke_event event;  // if given, a function that only hides it is passed over
    bool of_handler; // looks among the entries of ke_handlers alone
} query;

// A state, and those that it extends.
typedef struct state_chain {
    ke_name states[LONGEST_STATE_CHAIN];
    int count;
} state_chain;

static uint64_t key_of(ke_name state, ke_name name, bool of_handler) {
    return (uint64_t)of_handler << 63 | (uint64_t)state.id << 32 | name.id;
}

static const ke_linked_function *linked(const ke_function *function) {
    return (const ke_linked_function *)function;
}

// The latest declaration that names a parent decides.
static const char *parent_state(const ke_layout *layout, const char *name) {
    for (; layout; layout = layout->parent) {
        for (int i = layout->state_count - 1; i >= 0; i--) {
            if (layout->states[i].parent && ke_same_text(layout->states[i].name, name)) {
                return layout->states[i].parent;
            }
        }
    }
    return NULL;
}

static void follow_states(const ke_layout *layout, ke_name state, state_chain *chain) {
    for (chain->count = 0; state.id && chain->count < LONGEST_STATE_CHAIN;) {
        chain->states[chain->count++] = state;
        state = ke_intern(layout->cls->registry, parent_state(layout, state.text));
    }
}

static const ke_function *find_in_ancestors(const ke_layout *layout, ke_name state, query wanted) {
    uint64_t key = key_of(state, wanted.name, wanted.of_handler);
    for (; layout; layout = layout->parent) {
        const ke_function *found = ke_map_get(&layout->functions_by_key, key);
        if (found && (!wanted.event || found->event == wanted.event)) {
            return found;
        }
    }
    return NULL;
}

// `from` is the layout itself, or for Super its parent.
static const ke_function *find(const ke_layout *layout, const ke_layout *from,
                               const state_chain *chain, query wanted) {
    for (int i = 0; i < chain->count; i++) {
        bool is_first = ke_name_equal(chain->states[i], chain->states[0]);
        const ke_function *found =
            find_in_ancestors(is_first ? from : layout, chain->states[i], wanted);
        if (found) {
            return found;
        }
    }
    return find_in_ancestors(from, (ke_name){0}, wanted);
}

static const ke_function *find_in_state(const ke_layout *layout, const ke_layout *from,
                                        ke_name state, query wanted) {
    state_chain chain;
    follow_states(layout, state, &chain);
    return find(layout, from, &chain, wanted);
}

const ke_function *ke_find_function(const ke_object *object, ke_name state, ke_name name) {
    const ke_layout *layout = object->hidden->layout;
    return find_in_state(layout, layout, state, (query){.name = name});
}

const ke_function *ke_function_in(const ke_layout *layout, const ke_layout *from, ke_name state,
                                  ke_name name) {
    return find_in_state(layout, from, state, (query){.name = name});
}

ke_name ke_parent_state(const ke_layout *layout, ke_name state) {
    return ke_intern(layout->cls->registry, state.id ? parent_state(layout, state.text) : NULL);
}

const ke_function *ke_super_function(const ke_function *function) {
    const ke_linked_function *own = linked(function);
    return find_in_state(own->layout, own->layout->parent, own->state,
                         (query){.name = own->name, .event = function->event});
}

const ke_class *ke_function_class(const ke_function *function) {
    return linked(function)->layout->cls;
}

ke_name ke_function_state(const ke_function *function) {
    return linked(function)->state;
}

const ke_function *ke_class_function(const ke_class *cls, int index) {
    ke_registry_update(cls->registry);
    const ke_layout *layout = cls->layout;
    return index >= 0 && index < layout->functions.count ? layout->functions.items[index] : NULL;
}

static ke_linked_function *new_function(ke_layout *layout, ke_name state,
                                        const ke_function *function) {
    KE_ASSERT(layout->cls->registry->linking && !layout->dispatch);
    ke_linked_function *added = ke_arena_alloc(&layout->generation->arena, sizeof *added);
    *added = (ke_linked_function){
        *function, layout, state, ke_intern(layout->cls->registry, function->name), NULL, NULL};
    return added;
}

static void publish(ke_layout *layout, ke_linked_function *added) {
    uint64_t key = key_of(added->state, added->name, false);
    ke_linked_function *replaced = ke_map_get(&layout->functions_by_key, key);
    if (replaced) {
        *replaced = *added;
    } else {
        ke_map_put(&layout->functions_by_key, key, added);
        ke_array_push(&layout->functions, &added->function);
    }
}

const ke_function *ke_add_function(ke_layout *layout, ke_name state, const ke_function *function) {
    ke_linked_function *added = new_function(layout, state, function);
    const ke_function *inherited =
        find_in_state(layout, layout, state, (query){.name = added->name});
    if (inherited && (!function->parameters || function->parameters == inherited->parameters)) {
        added->function.parameters = inherited->parameters;
        added->function.flags |= inherited->flags;
        added->function.event = inherited->event;
    }
    publish(layout, added);
    return ke_map_get(&layout->functions_by_key, key_of(state, added->name, false));
}

static void add_handler(ke_layout *layout, ke_name state, ke_event event, ke_any_handler handler) {
    const ke_function *declaration = layout->generation->events[event];
    if (!declaration || !layout->is_actor) {
        return;
    }
    ke_linked_function *added = new_function(layout, state, declaration);
    added->handler = handler;
    added->function.run = *(ke_function_body *const *)declaration->code;
    ke_map_put(&layout->functions_by_key, key_of(state, added->name, true), added);
    const ke_function *own =
        ke_map_get(&layout->functions_by_key, key_of(state, added->name, false));
    if (declaration->flags & KE_RESPONSE &&
        (!own || linked(own)->function.code == added->function.code)) {
        publish(layout, added);
    }
}

static void add_table(ke_layout *layout, ke_name state, const ke_function *functions,
                      const struct ke_handlers *handlers) {
    for (const ke_function *function = functions; function && function->name; function++) {
        ke_add_function(layout, state, function);
        if (function->event && !layout->generation->events[function->event]) {
            layout->generation->events[function->event] = function;
        }
    }
    for (ke_event event = 1; handlers && event < KE_EVENT_COUNT; event++) {
        ke_any_handler handler;
        memcpy(&handler, (const char *)handlers + (event - 1) * sizeof handler, sizeof handler);
        if (handler) {
            add_handler(layout, state, event, handler);
        }
    }
}

void ke_add_native_functions(ke_layout *layout) {
    const ke_class_def *def = layout->cls->def;
    if (!def) {
        return;
    }
    add_table(layout, (ke_name){0}, def->functions, def->handlers);
    for (const ke_state *state = def->states; state && state->name; state++) {
        add_table(layout, ke_intern(layout->cls->registry, state->name), state->functions,
                  state->handlers);
    }
}

static void fill_dispatch(const ke_layout *layout, ke_name state, ke_dispatch *dispatch) {
    state_chain chain;
    follow_states(layout, state, &chain);
    dispatch->state = state;
    dispatch->handlers =
        ke_arena_alloc(&layout->generation->arena, (KE_EVENT_COUNT - 1) * sizeof(ke_any_handler));
    for (ke_event event = 1; event < KE_EVENT_COUNT; event++) {
        query wanted = {ke_intern(layout->cls->registry, ke_event_name(event)), event, false};
        const ke_function *function = find(layout, layout, &chain, wanted);
        wanted.of_handler = true;
        const ke_function *handler = find(layout, layout, &chain, wanted);
        unsigned flags = handler ? handler->flags : 0;
        if (handler) {
            memcpy((char *)dispatch->handlers + (event - 1) * sizeof(ke_any_handler),
                   &linked(handler)->handler, sizeof(ke_any_handler));
        }
        dispatch->events[event].before = flags & KE_HANDLER_FIRST ? handler : NULL;
        dispatch->events[event].function = function && function->run ? function : NULL;
        dispatch->events[event].after = flags & KE_HANDLER_LAST ? handler : NULL;
        bool runs = dispatch->events[event].function != NULL,
             is_script = runs && ke_routine_of(function);
        dispatch->scripted |= (uint64_t)is_script << event;
        dispatch->native |= (uint64_t)((runs && !is_script) || (handler && !(flags & KE_RESPONSE)))
                            << event;
        dispatch->handled = dispatch->scripted | dispatch->native;
    }
}

const ke_dispatch *ke_find_dispatch(const ke_dispatch_tables *tables, ke_name state) {
    for (int i = 0; i < tables->state_count; i++) {
        if (ke_name_equal(tables->states[i].state, state)) {
            return &tables->states[i];
        }
    }
    return NULL;
}

static void add_state_tables(const ke_layout *layout, const ke_layout *declarer,
                             ke_dispatch_tables *tables) {
    if (declarer->parent) {
        add_state_tables(layout, declarer->parent, tables);
    }
    for (int i = 0; i < declarer->state_count; i++) {
        ke_name name = ke_intern(layout->cls->registry, declarer->states[i].name);
        if (!ke_find_dispatch(tables, name)) {
            ke_dispatch *added = &tables->states[tables->state_count++];
            fill_dispatch(layout, name, added);
            tables->ever_handled |= added->handled;
        }
        if (declarer->states[i].is_auto) {
            tables->automatic = ke_find_dispatch(tables, name);
        }
    }
}

const ke_dispatch_tables *ke_dispatch_of(const ke_layout *layout) {
    if (!layout->dispatch) {
        size_t most = (size_t)layout->first_state + (size_t)layout->state_count;
        ke_dispatch_tables *tables =
            ke_arena_alloc(&layout->generation->arena, sizeof *tables + most * sizeof(ke_dispatch));
        fill_dispatch(layout, (ke_name){0}, &tables->stateless);
        tables->ever_handled = tables->stateless.handled;
        add_state_tables(layout, layout, tables);
        ((ke_layout *)layout)->dispatch = tables;
    }
    return layout->dispatch;
}
