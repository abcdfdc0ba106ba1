// Operations on the value of any property. A "value" is all of a property, and an "element" one
// item of it, which is the same thing unless the property is an array.
#pragma once

#include "object/model.h"

typedef KE_ARRAY(char) ke_any_array;

// NULL unless it is a struct; vectors, rotators, quaternions and colours are.
const ke_struct *ke_struct_of(const ke_property *property);
const ke_property *ke_find_member(const ke_struct *structure, ke_span name);
size_t ke_element_size(const ke_property *property);
size_t ke_value_size(const ke_property *property);

static inline bool ke_is_array(const ke_property *property) {
    return property->count || property->flags & KE_DYNAMIC;
}

// The property as if it were one element.
ke_property ke_element_of(const ke_property *property);
char *ke_elements(const ke_property *property, const void *value, int *count);
void ke_value_resize(const ke_property *property, void *value, int count);

// `to` holds nothing yet. Owned objects are copied, and `owner` owns the copies through `holder`.
typedef struct ke_owner {
    ke_object *object;
    const ke_property *holder;
} ke_owner;
void ke_value_copy(const ke_property *property, void *to, const void *from, ke_owner owner);
// Leaves it zero.
void ke_value_clear(const ke_property *property, void *value);
bool ke_value_equal(const ke_property *property, const void *a, const void *b);
// Calls `visit` with each element of `type`, not entering inline objects.
void ke_value_visit(const ke_property *property, const void *value, ke_type type,
                    void (*visit)(void *context, void *element), void *context);

// The packages under which text names what a KE_OBJECT shares: an actor, by its name, and a saved
// game's `Begin SharedObject` block, by its number.
#define KE_SHARED_ACTOR "SharedActor"
#define KE_SHARED_OBJECT "SharedObject"

typedef struct ke_formatter {
    ke_text *out;
    bool bare; // an outermost name, string or reference goes without its quotes
    // Gives the name by which to refer to an inline object. If NULL, its own.
    const char *(*name_object)(void *context, const ke_object *object);
    void *context;
} ke_formatter;

// A NULL value is zero.
void ke_value_format(ke_formatter formatter, const ke_property *property, const void *value);
const char *ke_type_name(const ke_property *property);

// Multiplies `number` to bring it from the unit written after it to `unit`. False if that is no
// unit of the same quantity.
bool ke_convert_unit(double *number, ke_span written, ke_unit unit);
// Appends the units that a value of `unit` may be written in, with commas between.
void ke_list_units(ke_text *out, ke_unit unit);
static inline bool ke_is_in_range(double number, ke_bounds range) {
    return !range.given ||
           ((range.above ? number > range.low : number >= range.low) && number <= range.high);
}

// Appends "0 to 1", "above 0" or "at least 0".
void ke_describe_range(ke_text *out, ke_bounds range);
