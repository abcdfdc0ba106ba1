// Operations on the value of any property. A "value" is all of a property, and an "element" one
// item of it, which is the same thing unless the property is an array.
#pragma once

#include "object/model.h"
#include <karmic/engine/reflect.h>

typedef KE_ARRAY(char) ke_any_array;

size_t ke_value_size(const ke_property *property);

// `to` holds nothing yet. Owned objects are copied, and `owner` owns the copies through `holder`.
typedef struct ke_owner {
    ke_object *object;
    const ke_property *holder;
} ke_owner;
void ke_value_copy(const ke_property *property, void *to, const void *from, ke_owner owner);
bool ke_value_equal(const ke_property *property, const void *a, const void *b);

// The packages under which text names what a KE_OBJECT shares: an actor, by its name, and a saved
// game's `Begin SharedObject` block, by its number.
#define KE_SHARED_ACTOR "SharedActor"
#define KE_SHARED_OBJECT "SharedObject"

const char *ke_type_name(const ke_property *property);

// Multiplies `number` to bring it from the unit written after it to `unit`. False if that is no
// unit of the same quantity.
bool ke_convert_unit(double *number, ke_span written, ke_unit unit);
static inline bool ke_is_in_range(double number, ke_bounds range) {
    return !range.given ||
           ((range.above ? number > range.low : number >= range.low) && number <= range.high);
}

// Appends "0 to 1", "above 0" or "at least 0".
void ke_describe_range(ke_text *out, ke_bounds range);
