// What the rest of the engine does with objects, beyond the public calls.
#pragma once

#include "resource/folders.h"

#include <karmic/engine/object.h>
#include <karmic/engine/registry.h>
#include <karmic/engine/text.h>

// With no class but Object.
ke_registry *ke_registry_new_bare(ke_log *log);
ke_folders *ke_registry_folders(const ke_registry *registry);

// Calls `visit` with each KE_ACTOR field that is not None, in arrays, structs and inline objects
// too. It may overwrite the field.
typedef void ke_reference_visitor(void *context, ke_object **reference);
void ke_object_visit_references(ke_object *object, ke_reference_visitor *visit, void *context);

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
