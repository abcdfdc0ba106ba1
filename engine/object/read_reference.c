// References to inline objects, actors, classes and assets.
#include "object/reader.h"

// The name that a path from ke_reference_path spells, with its escapes undone.
static ke_name intern_path(ke_registry *registry, ke_span path) {
    if (!memchr(path.chars, '\\', path.length)) {
        return ke_intern_span(registry, path);
    }
    char *quoted = ke_format("\"%.*s\"", (int)path.length, path.chars);
    ke_text plain = {0};
    ke_add_unquoted(&plain, ke_span_of(quoted));
    ke_name name = ke_intern(registry, plain.chars);
    ke_text_free(&plain);
    free(quoted);
    return name;
}

ke_object *ke_instantiate(ke_reader *reader, ke_layout *layout, ke_name name) {
    const ke_object *defaults = ke_layout_defaults(layout);
    if (layout->fault) {
        ke_complain(reader, KE_BAD_VALUE, NULL, "class %s cannot be used: %s", layout->cls->name,
                    layout->fault);
        return NULL;
    }
    if (!defaults) {
        ke_complain(reader, KE_BAD_LINE, NULL, "an object of class %s would contain itself",
                    layout->cls->name);
        return NULL;
    }
    return ke_spend(reader, 0) ? ke_object_make(layout, defaults, name) : NULL;
}

void ke_store_object(const ke_target *target, ke_object *object) {
    ke_object **field = target->value;
    ke_release_reference(&target->property, *field);
    *field = object;
    if (object && !(target->property.flags & KE_SHARED)) {
        object->owner = target->owner.object;
        object->hidden->holder = target->owner.holder;
    }
}

void ke_assign_object(const ke_target *target, ke_object *object) {
    bool copies = object && !object->hidden->counted;
    if (object && !(target->property.flags & KE_SHARED)) {
        copies |= object->owner != NULL;
        for (const ke_object *above = target->owner.object; above; above = above->owner) {
            copies |= above == object; // it would own itself
        }
    }
    ke_store_object(target, copies ? ke_object_clone(object) : ke_object_retain(object));
}

const ke_slot *ke_holder_slot(const ke_target *target) {
    const ke_object *owner = target->owner.object;
    return owner ? ke_find_slot(owner->hidden->layout, ke_span_of(target->owner.holder->name))
                 : NULL;
}

const char *ke_after_package(const char *path, const char *package) {
    const char *dot = strchr(path, '.');
    return dot && ke_span_is(ke_span_between(path, dot), package) ? dot + 1 : NULL;
}

// A limit that names an unknown class limits nothing.
bool ke_check_class(ke_reader *reader, const ke_target *target, const ke_layout *layout) {
    const char *wanted = target->property.class_name;
    if (!wanted || ke_layout_is(layout, wanted) ||
        !ke_find_layout(reader->registry, ke_span_of(wanted))) {
        return true;
    }
    return ke_complain(reader, KE_BAD_LINE, NULL, "%s needs a kind of %s, which %s is not",
                       target->property.name, wanted, layout->cls->name);
}

// A variable of a game's own class may name something in a binary package, which no code of ours
// will follow; a field must not.
static ke_object *make_external(ke_reader *reader, const ke_target *target, ke_span text) {
    const ke_slot *slot = ke_holder_slot(target);
    if (!slot || slot->field >= 0) {
        return NULL;
    }
    ke_object *object = ke_object_make(ke_find_layout(reader->registry, ke_span_of("Object")), NULL,
                                       ke_intern_span(reader->registry, text));
    object->hidden->external = true;
    return object;
}

static bool read_object(ke_reader *reader, const ke_target *target, ke_span text, ke_span path) {
    ke_object *existing = NULL;
    if (reader->find_object &&
        reader->find_object(reader, ke_name_text(intern_path(reader->registry, path)), &existing)) {
        bool fits = ke_check_reference(reader, target, existing);
        if (fits) {
            ke_assign_object(target, existing);
        }
        return fits;
    }
    bool known = false;
    ke_object *object = reader->make_object ? reader->make_object(reader, path, &known) : NULL;
    ke_layout *layout = known ? NULL : ke_find_layout(reader->registry, path);
    if (layout && path.length == text.length) {
        known = true;
        object = ke_instantiate(reader, layout, ke_intern(reader->registry, layout->cls->name));
    }
    if (!known) {
        object = make_external(reader, target, text);
    }
    if (!object && !known) {
        ke_complain(reader, KE_DANGLING, NULL,
                    "%s names %.*s, which is neither a `Begin Object` block nor a class",
                    target->property.name, KE_SHOW(path));
    }
    if (!object) {
        return false;
    }
    if (known && !ke_check_class(reader, target, object->hidden->layout)) {
        ke_object_free(object);
        return false;
    }
    ke_store_object(target, object);
    return true;
}

static bool read_actor(ke_reader *reader, const ke_target *target, ke_span text, ke_span path) {
    if (!reader->find_actor) {
        return ke_complain(reader, KE_DANGLING, NULL,
                           "%s names the actor %.*s, which only a map or a command can do",
                           target->property.name, KE_SHOW(path));
    }
    const char *name = ke_name_text(intern_path(reader->registry, path));
    const char *dot = strchr(name, '.');
    bool has_package = dot && (text.chars[text.length - 1] == '\'' ||
                               ke_span_is(ke_span_between(name, dot), "myLevel"));
    ke_object *actor = NULL;
    if (!reader->find_actor(reader, has_package ? dot + 1 : name, &actor) ||
        (actor && !ke_check_class(reader, target, actor->hidden->layout))) {
        return false;
    }
    *(ke_object **)target->value = actor;
    return true;
}

static bool read_class(ke_reader *reader, const ke_target *target, ke_span path) {
    const ke_layout *layout = ke_find_layout(reader->registry, path);
    if (!layout) {
        ke_nearest nearest = ke_nearest_layout(reader->registry, path, &reader->hints_left);
        return ke_complain(reader, KE_DANGLING, &nearest, "no class is called %.*s", KE_SHOW(path));
    }
    if (layout->native && !ke_check_class(reader, target, layout)) {
        return false;
    }
    *(const ke_class **)target->value = layout->cls;
    return true;
}

bool ke_read_reference(ke_reader *reader, const ke_target *target, ke_span text) {
    ke_span path;
    if (target->property.type == KE_OBJECT && text.length && text.chars[0] == '(') {
        return ke_complain(reader, KE_BAD_LINE, NULL,
                           "%s is an object and not a struct; give each of its properties a line "
                           "like %s.Name=Value",
                           target->property.name, target->property.name);
    }
    if (!ke_reference_path(text, &path)) {
        return ke_complain(reader, KE_BAD_LINE, NULL,
                           "%s needs a reference like %s'Name', not `%.*s`", target->property.name,
                           ke_type_name(&target->property), KE_SHOW(text));
    }
    if (!path.length || ke_span_is(path, "None")) {
        ke_value_clear(&target->property, target->value);
        return true;
    }
    switch (target->property.type) {
    case KE_OBJECT:
        return read_object(reader, target, text, path);
    case KE_ACTOR:
        return read_actor(reader, target, text, path);
    case KE_CLASS:
        return read_class(reader, target, path);
    default:
        *(ke_name *)target->value = intern_path(reader->registry, path);
        return true;
    }
}
