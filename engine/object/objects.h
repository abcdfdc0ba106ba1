// What the rest of the engine does with objects, beyond the public calls.
#pragma once

#include "resource/folders.h"

#include <karmic/engine/property.h>
#include <karmic/engine/registry.h>
#include <karmic/engine/text.h>

// With no class but Object.
ke_registry *ke_registry_new_bare(ke_log *log);
ke_folders *ke_registry_folders(const ke_registry *registry);
struct ke_library *ke_registry_library(const ke_registry *registry);
const ke_providers *ke_registry_providers(const ke_registry *registry);

// Visits objects and all that they hold, but for other actors. One walk comes to a shared object
// once, from however many roots. Starts zeroed.
typedef struct ke_walk {
    ke_map seen;
    KE_ARRAY(ke_object *) queue;
} ke_walk;

typedef void ke_object_visitor(void *context, ke_object *object);
void ke_walk_from(ke_walk *walk, const ke_object *root, ke_object_visitor *visit, void *context);
// From every object that has been shared, which perhaps no actor leads to.
void ke_walk_shared(ke_walk *walk, ke_registry *registry, ke_object_visitor *visit, void *context);
void ke_walk_free(ke_walk *walk);
// A visitor that clears the KE_ACTOR elements whose actors are destroyed.
void ke_forget_destroyed(void *context, ke_object *object);

// For an actor that is destroyed: the inline objects that others hold have no owner from now on.
void ke_object_disown(ke_object *object);
// For one whose level is done with it. If anything still holds it, it stays, empty, to read as
// None.
void ke_object_discard(ke_object *object);
// Frees the objects that only hold each other: `now`, or once there may be enough of them. It
// changes no result.
void ke_collect_circles(ke_registry *registry, bool now);

// As ke_object_mark_set, by the address of a field.
void ke_field_mark_set(ke_object *object, const void *field);

// Puts `object`, which may be NULL, into a KE_OBJECT field of `owner`, and frees what was there.
void ke_object_adopt(ke_object *owner, void *field, ke_object *object);

// Gives every property its class's default again, and runs no hooks.
void ke_object_revert(ke_object *object);

// Runs the `changed` hooks, as ke_object_set does.
void ke_object_notify(ke_object *object, const ke_property *property);
// Runs the `check` hooks of the object and its inline objects.
void ke_object_check(const ke_object *object, ke_log *log);

// Reads a value of the type, unit and range of `property` into `value`, which holds plain data,
// as for a command's argument. Only the name and type are needed. Reports an error on failure.
bool ke_parse_value(ke_registry *registry, const ke_property *property, const char *text,
                    void *value, const ke_scope *scope);

// "; did you mean KHinge?" is in the result's hint.
ke_nearest ke_nearest_class(ke_registry *registry, const char *name);
