// Objects, and their properties as text. A path is written as in `KParams.KMass`, `Location.Z` or
// `KeyPos(1).X`, in any case.
#pragma once

#include <karmic/engine/class.h>

// What reading a value needs from its caller. Any field may be zero.
typedef struct ke_scope {
    ke_log *log;
    ke_place place;
    ke_object *(*find_actor)(void *context, const char *name);
    void *context;
} ke_scope;

// A copy of the class's defaults, with inline objects of its own. NULL if the class's ancestry is
// broken. Actors are made by their level.
KE_API ke_object *ke_object_new(const ke_class *cls, ke_name name);
KE_API ke_object *ke_object_clone(const ke_object *object);
KE_API void ke_object_free(ke_object *object);

static inline bool ke_object_is(const ke_object *object, const ke_class_def *def) {
    return object && ke_class_extends(object->cls, def);
}

// The value as a person would type it: numbers that read back to the same bits, and names, strings
// and actors bare. The caller frees it. Reports an error and gives NULL if the path is wrong, and
// gives "" if it leads through None or past the end of a dynamic array. `scope` may be NULL.
KE_API char *ke_object_get(const ke_object *object, const char *path, const ke_scope *scope);

// Members left out of a struct keep their value, and a class's name makes a new inline object.
// Runs the `changed` hooks. On failure it reports an error and changes nothing.
KE_API bool ke_object_set(ke_object *object, const char *path, const char *value,
                          const ke_scope *scope);

// Whether a map or ke_object_set gave this property, or a part of it, a value.
KE_API bool ke_object_is_set(const ke_object *object, const char *property);
KE_API void ke_object_mark_set(ke_object *object, const char *property, bool set);

// After a live reload: takes up each default that changed, unless the property is set, and runs the
// `changed` hooks.
KE_API void ke_object_refresh(ke_object *object);
