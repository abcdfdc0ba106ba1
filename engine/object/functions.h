// A layout's functions, and the flat tables through which events reach them.
#pragma once

#include <karmic/engine/function.h>

struct ke_layout;

typedef void (*ke_any_handler)(void);

// What every ke_function that a layout hands out is the start of.
typedef struct ke_linked_function {
    ke_function function;
    const struct ke_layout *layout;
    ke_name state, name;
    struct ke_routine *routine; // if a .uc file declares it
    ke_any_handler handler;     // if it stands for an entry of ke_handlers
} ke_linked_function;

// What each event runs in one state. Any entry may be NULL.
typedef struct ke_dispatch {
    ke_name state;
    uint64_t handled;  // a bit for each event that runs anything
    uint64_t scripted; // and for each whose `function` is script
    uint64_t native;   // and for each that runs C
    struct {
        const ke_function *before, *function, *after;
    } events[KE_EVENT_COUNT];
    void *handlers; // the ke_handlers in force
} ke_dispatch;

typedef struct ke_dispatch_tables {
    ke_dispatch stateless;
    const ke_dispatch *automatic; // NULL if no state is
    uint64_t ever_handled;        // in any state or none
    int state_count;
    ke_dispatch states[];
} ke_dispatch_tables;

// While the generation is being built, parents first. The function is copied. It replaces one of
// the same name in that state of the layout.
const ke_function *ke_add_function(struct ke_layout *layout, ke_name state,
                                   const ke_function *function);
// Adds those of the layout's C definition and its states: their `functions` and `handlers`.
// An event's declaration has as its `code` the ke_function_body that calls such a handler.
void ke_add_native_functions(struct ke_layout *layout);

// As ke_find_function. `from` is the layout itself, or for Super its parent.
const ke_function *ke_function_in(const struct ke_layout *layout, const struct ke_layout *from,
                                  ke_name state, ke_name name);
// The state that one extends, or None.
ke_name ke_parent_state(const struct ke_layout *layout, ke_name state);

static inline struct ke_routine *ke_routine_of(const ke_function *function) {
    return function ? ((const ke_linked_function *)function)->routine : NULL;
}

// Built on first use, and good for as long as the layout.
const ke_dispatch_tables *ke_dispatch_of(const struct ke_layout *layout);
// NULL if there is no such state.
const ke_dispatch *ke_find_dispatch(const ke_dispatch_tables *tables, ke_name state);
