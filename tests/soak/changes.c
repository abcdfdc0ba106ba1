#include "changes.h"

#include "level/level_info.h"
#include "object/value.h"
#include "support/check.h"

#include <karmic/engine/text.h>

#define ONE_OF(seed, ...)                                                                          \
    ((const char *[]){__VA_ARGS__}[random_below(seed, KE_COUNT(((const char *[]){__VA_ARGS__})))])

typedef struct writer {
    uint32_t *seed;
    ke_registry *registry;
    ke_text line;
} writer;

int random_below(uint32_t *seed, int count) {
    return (int)(random_unit(seed) * (float)count);
}

static bool one_in(writer *w, int count) {
    return random_below(w->seed, count) == 0;
}

static void add_slot(writer *w) {
    ke_text_printf(&w->line, "A%d", random_below(w->seed, SLOTS));
}

static void add_tag(writer *w) {
    ke_text_printf(&w->line, "T%d", random_below(w->seed, 4));
}

static void add_triple(writer *w, float size, int decimals) {
    for (int axis = 0; axis < 3; axis++) {
        double value = random_between(w->seed, -size, size);
        ke_text_printf(&w->line, "%c%.*f", axis ? ',' : '(', decimals, value);
    }
    ke_text_add(&w->line, ")");
}

static void add_vector(writer *w, float size) {
    add_triple(w, size, 2);
}

// Any concrete class of that family.
static const ke_class *random_class(writer *w, const char *family) {
    const ke_class *base = ke_registry_find_class(w->registry, family ? family : "Actor");
    for (int tries = 0; tries < 1000; tries++) {
        int index = random_below(w->seed, ke_registry_class_count(w->registry));
        const ke_class *cls = ke_registry_class(w->registry, index);
        if (ke_class_is(cls, base) && !ke_class_is_abstract(cls)) {
            return cls;
        }
    }
    return base;
}

static float usual_size(ke_unit unit) {
    switch (unit) {
    case KE_RU:
    case KE_RU_PER_S:
        return 30000;
    case KE_NO_UNIT:
    case KE_KU:
    case KE_KU2:
    case KE_RAD:
    case KE_SECONDS:
        return 2;
    case KE_PER_S:
    case KE_RAD_PER_S:
        return 10;
    default:
        return 300;
    }
}

static void add_number(writer *w, const ke_property *property, ke_unit unit) {
    bool whole = property->type != KE_FLOAT && property->type != KE_DOUBLE;
    float size = whole && unit == KE_NO_UNIT ? 6 : usual_size(unit);
    double value = one_in(w, 8) ? 0 : random_between(w->seed, -size / 8, size);
    if (property->range.given) {
        value = fmin(fmax(value, property->range.low), property->range.high);
    }
    ke_text_printf(&w->line, "%.*f", whole ? 0 : 2, value);
}

static void add_name(writer *w, const ke_class *cls, const ke_property *property) {
    if (strstr(property->name, "State") && ke_class_state_count(cls) > 0) {
        int index = random_below(w->seed, ke_class_state_count(cls));
        ke_text_add(&w->line, ke_class_state(cls, index)->name);
    } else if (strstr(property->name, "Bone")) {
        ke_text_add(&w->line, ONE_OF(w->seed, "Pelvis", "Head", "LeftFoot", "None"));
    } else {
        add_tag(w);
    }
}

static void add_plain_value(writer *w, const ke_class *cls, const ke_property *property,
                            ke_unit unit) {
    int count = 0;
    switch (property->type) {
    case KE_BOOL:
        ke_text_add(&w->line, ONE_OF(w->seed, "True", "False"));
        break;
    case KE_ENUM:
        while (property->values[count]) {
            count++;
        }
        ke_text_add(&w->line, property->values[random_below(w->seed, count)]);
        break;
    case KE_NAME:
        add_name(w, cls, property);
        break;
    case KE_STRING:
        ke_text_add(&w->line, ONE_OF(w->seed, "\"=a, \\\"b\\\" // c\"", "\"trigger T1\"",
                                     "\"destroy A1\"", "\"A2.Location.Z\"", "\"Mannequin\""));
        break;
    case KE_VECTOR:
        add_vector(w, usual_size(unit));
        break;
    case KE_ROTATOR:
        add_triple(w, usual_size(KE_RU), 0);
        break;
    case KE_QUAT:
        ke_text_printf(&w->line, "(Yaw=%d)", random_below(w->seed, 65536));
        break;
    case KE_COLOR:
        ke_text_printf(&w->line, "(R=%d)", random_below(w->seed, 256));
        break;
    case KE_ACTOR:
        add_slot(w);
        break;
    case KE_OBJECT:
    case KE_CLASS:
        ke_text_add(&w->line,
                    one_in(w, 5) ? "None" : ke_class_name(random_class(w, property->class_name)));
        break;
    case KE_ASSET:
        ke_text_add(&w->line, ONE_OF(w->seed, "Shapes.Box", "Shapes.Sphere", "Shapes.Capsule",
                                     "Shapes.Cylinder", "Shapes.Plane", "None"));
        break;
    default:
        add_number(w, property, unit);
    }
}

// Most properties are Actor's, so a class's own are favoured.
static const ke_property *random_property(writer *w, const ke_class *cls) {
    const ke_class *base = cls;
    while (ke_class_parent(base) && (base == cls || one_in(w, 2))) {
        base = ke_class_parent(base);
    }
    int count = ke_class_property_count(cls), first = ke_class_property_count(base);
    for (int tries = 0; tries < 100; tries++) {
        first = first < count && tries < 50 ? first : 0;
        const ke_property *property =
            ke_class_property(cls, first + random_below(w->seed, count - first));
        if (property && !property->compute && !(property->flags & (KE_READ_ONLY | KE_HIDDEN))) {
            return property;
        }
    }
    return NULL;
}

static const ke_object *inline_object(const ke_object *object, const ke_property *property,
                                      int index) {
    if (!object || property->type != KE_OBJECT) {
        return NULL;
    }
    int count;
    const char *field = (const char *)object + property->offset;
    ke_object *const *items = (ke_object *const *)ke_elements(property, field, &count);
    return index < count ? items[index] : NULL;
}

// Adds a path into the object, `separator` and a value.
static void add_assignment(writer *w, const ke_object *object, char separator) {
    const ke_class *cls = object->cls;
    const ke_property *property = random_property(w, cls);
    if (ke_object_is(object, &ke_actor_class) && ((const ke_actor *)object)->k_params &&
        one_in(w, 4)) {
        property = ke_class_find_property(cls, "KParams");
    }
    for (ke_unit unit = KE_NO_UNIT; property; object = NULL) {
        unit = property->unit ? property->unit : unit;
        int index = ke_is_array(property) ? random_below(w->seed, 2) : 0, count = 0;
        ke_text_add(&w->line, property->name);
        if (ke_is_array(property)) {
            ke_text_printf(&w->line, "(%d)", index);
        }
        const ke_object *inner = inline_object(object, property, index);
        if (inner && !one_in(w, 8)) {
            ke_text_add(&w->line, ".");
            add_assignment(w, inner, separator);
            return;
        }
        if (property->type != KE_STRUCT) {
            ke_text_add_char(&w->line, separator);
            add_plain_value(w, cls, property, unit);
            return;
        }
        while (property->structure->members[count].name) {
            count++;
        }
        ke_text_add(&w->line, ".");
        property = &property->structure->members[random_below(w->seed, count)];
    }
}

static void add_living(writer *w, const ke_level *level, const char *property) {
    char *name = ke_format("A%d", random_below(w->seed, SLOTS));
    if (ke_find_actor(level, name)) {
        ke_text_printf(&w->line, " %s=%s", property, name);
    }
    free(name);
}

static void add_spawn(writer *w, const ke_level *level, const char *name) {
    const char *family = ONE_OF(w->seed, "Actor", "Actor", "KActor", "KConstraint", NULL, NULL);
    const ke_class *cls =
        family ? random_class(w, family) : ke_registry_find_class(w->registry, "KActor");
    ke_text_printf(&w->line, "spawn %s %s Location=", ke_class_name(cls), name);
    add_vector(w, 350);
    ke_text_add(&w->line, " Tag=");
    add_tag(w);
    ke_text_add(&w->line, " Event=");
    add_tag(w);
    if (ke_class_find_property(cls, "KConstraintActor1")) {
        add_living(w, level, "KConstraintActor1");
        add_living(w, level, "KConstraintActor2");
    } else if (ke_class_find_property(cls, "KRows")) {
        ke_text_add(&w->line, " KRows=3 KColumns=4"); // a full cloth would take most of the time
    } else if (!family) {
        ke_text_printf(&w->line, " StaticMesh=Shapes.%s KParams.KStartEnabled=True",
                       ONE_OF(w->seed, "Box", "Sphere", "Capsule", "Cylinder"));
    }
    for (int i = random_below(w->seed, 3); i > 0; i--) {
        ke_text_add(&w->line, " ");
        add_assignment(w, ke_class_defaults(cls), '=');
    }
}

// In a pattern, @ is the actor, & another, # a tag and * a vector.
static void add_action(writer *w, const char *name) {
    const char *pattern =
        ONE_OF(w->seed, "destroy @", "destroy @", "destroy @", "trigger #", "trigger #",
               "untrigger #", "impulse @ *", "wake @", "sleep @", "move @ near *", "rotate @ *",
               "collide @ & False", "damage @ 30 *", "use @ &", "reset @", "set @.Base &");
    for (; *pattern; pattern++) {
        if (*pattern == '@') {
            ke_text_add(&w->line, name);
        } else if (*pattern == '&') {
            add_slot(w);
        } else if (*pattern == '#') {
            add_tag(w);
        } else if (*pattern == '*') {
            add_vector(w, 350);
        } else {
            ke_text_add_char(&w->line, *pattern);
        }
    }
}

char *random_setting(uint32_t *seed, const ke_actor *actor) {
    writer w = {.registry = ke_level_registry(actor->level)};
    w.seed = seed;
    ke_text_printf(&w.line, "set %s.", ke_actor_name(actor));
    add_assignment(&w, &actor->object, ' ');
    return ke_text_take(&w.line);
}

char *random_command(uint32_t *seed, const ke_level *level) {
    writer w = {seed, ke_level_registry(level), {0}};
    char *name = ke_format("A%d", random_below(seed, SLOTS));
    const ke_actor *actor = ke_find_actor(level, name);
    if (!actor) {
        add_spawn(&w, level, name);
    } else if (one_in(&w, 3)) {
        add_action(&w, name);
    }
    free(name);
    return w.line.length || !actor ? ke_text_take(&w.line) : random_setting(seed, actor);
}
