// Which handlers are in force: each class's and each state's are merged once into a flat table.
#include "level/internal.h"

#define MAX_STATE_DEPTH 64

typedef struct state_table {
    ke_name name;
    ke_handlers handlers;
} state_table;

typedef struct ke_class_table {
    ke_handlers handlers;
    const state_table *automatic;
    int state_count;
    state_table states[];
} ke_class_table;

typedef void (*any_handler)(void);
_Static_assert(sizeof(ke_handlers) % sizeof(any_handler) == 0, "only handlers may be in the table");

// Fills the entries that are still NULL.
static void inherit(ke_handlers *into, const ke_handlers *from) {
    for (size_t at = 0; from && at < sizeof *into; at += sizeof(any_handler)) {
        any_handler own;
        memcpy(&own, (char *)into + at, sizeof own);
        if (!own) {
            memcpy((char *)into + at, (const char *)from + at, sizeof own);
        }
    }
}

static void inherit_from_states(ke_handlers *into, const ke_class *cls, const char *name) {
    for (int depth = 0; name && depth < MAX_STATE_DEPTH; depth++) {
        const char *parent = NULL;
        for (int i = ke_class_state_count(cls) - 1; i >= 0; i--) {
            const ke_state *state = ke_class_state(cls, i);
            if (ke_same_text(state->name, name)) {
                inherit(into, state->handlers);
                parent = parent ? parent : state->parent;
            }
        }
        name = parent;
    }
}

static const state_table *find_state(const ke_class_table *table, ke_name name) {
    for (int i = 0; i < table->state_count; i++) {
        if (ke_name_equal(table->states[i].name, name)) {
            return &table->states[i];
        }
    }
    return NULL;
}

static ke_class_table *build_table(ke_registry *registry, const ke_class *cls) {
    int count = ke_class_state_count(cls);
    ke_class_table *table = ke_alloc(1, sizeof *table + (size_t)count * sizeof(state_table));
    for (const ke_class *ancestor = cls; ancestor; ancestor = ke_class_parent(ancestor)) {
        const ke_class_def *def = ke_class_definition(ancestor);
        inherit(&table->handlers, def ? def->handlers : NULL);
    }
    for (int i = 0; i < count; i++) {
        const ke_state *state = ke_class_state(cls, i);
        ke_name name = ke_intern(registry, state->name);
        if (!find_state(table, name)) {
            state_table *added = &table->states[table->state_count++];
            added->name = name;
            inherit_from_states(&added->handlers, cls, state->name);
            inherit(&added->handlers, &table->handlers);
        }
        if (state->is_auto) {
            table->automatic = find_state(table, name);
        }
    }
    return table;
}

static const ke_class_table *table_of(ke_level *level, const ke_class *cls) {
    int index = ke_class_index(cls);
    if (index >= level->class_tables.count) {
        ke_array_resize(&level->class_tables, index + 1);
    }
    if (!level->class_tables.items[index]) {
        level->class_tables.items[index] = build_table(level->registry, cls);
    }
    return level->class_tables.items[index];
}

void ke_free_class_tables(ke_level *level) {
    for (int i = 0; i < level->class_tables.count; i++) {
        free(level->class_tables.items[i]);
    }
    ke_array_free(&level->class_tables);
}

const ke_handlers *ke_class_handlers(ke_level *level, const ke_class *cls) {
    return &table_of(level, cls)->handlers;
}

const ke_handlers *ke_actor_handlers(const ke_actor *actor) {
    return actor->link->handlers;
}

const char *ke_actor_state(const ke_actor *actor) {
    return actor->records.state.id ? actor->records.state.text : "";
}

// Warns if the class has no such state.
static const state_table *state_called(const ke_actor *actor, const char *name) {
    const ke_class_table *table = table_of(actor->level, actor->object.cls);
    const state_table *state = find_state(table, ke_find_name(actor->level->registry, name));
    if (!state) {
        ke_nearest nearest = ke_nearest_to(ke_span_of(name));
        for (int i = 0; i < table->state_count; i++) {
            ke_nearest_offer(&nearest, ke_name_text(table->states[i].name));
        }
        ke_actor_warn(actor, "%s has no state called %s%s", ke_class_name(actor->object.cls), name,
                      ke_nearest_hint(&nearest));
    }
    return state;
}

static void adopt_state(ke_actor *actor, const state_table *state) {
    actor->records.state = state ? state->name : (ke_name){0};
    actor->link->handlers =
        state ? &state->handlers : ke_class_handlers(actor->level, actor->object.cls);
}

// Going to the state that it is in does nothing, as in UnrealScript.
static void change_state(ke_actor *actor, const state_table *state) {
    ke_actor_link *link = actor->link;
    ke_name old = actor->records.state;
    if (ke_name_equal(old, state ? state->name : (ke_name){0})) {
        return;
    }
    if (old.id && link->handlers->end_state && !link->changing_state) {
        link->changing_state = true;
        link->handlers->end_state(actor);
        link->changing_state = false;
        if (!ke_is_alive(actor) || !ke_name_equal(actor->records.state, old)) {
            return; // end_state chose otherwise
        }
    }
    adopt_state(actor, state);
    link->changing_state = false;
    ke_enlist(actor);
    if (state && link->handlers->begin_state) {
        link->handlers->begin_state(actor);
    }
}

bool ke_goto_state(ke_actor *actor, const char *state) {
    if (!ke_is_alive(actor)) {
        return false;
    }
    bool leaves = !state || !*state || ke_same_text(state, "None");
    const state_table *target = leaves ? NULL : state_called(actor, state);
    if (!leaves && !target) {
        return false;
    }
    ke_level *level = actor->level;
    if (level->state_depth >= MAX_STATE_DEPTH) {
        ke_actor_warn(actor, "its states lead to each other without end, so it stays in %s",
                      ke_name_text(actor->records.state));
        return false;
    }
    level->state_depth++;
    change_state(actor, target);
    level->state_depth--;
    return true;
}

void ke_enter_first_state(ke_actor *actor) {
    if (actor->records.state.id) {
        return; // a start-up handler has chosen
    }
    const state_table *state =
        actor->initial_state.id ? state_called(actor, actor->initial_state.text) : NULL;
    change_state(actor, state ? state : table_of(actor->level, actor->object.cls)->automatic);
}

void ke_check_initial_state(const ke_actor *actor) {
    if (actor->initial_state.id) {
        state_called(actor, actor->initial_state.text);
    }
}

void ke_resume_state(ke_actor *actor) {
    ke_name name = actor->records.state;
    adopt_state(actor, name.id ? state_called(actor, name.text) : NULL);
}
