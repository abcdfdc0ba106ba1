// What the engine's readers need of the line notation, beyond the public calls.
#pragma once

#include <karmic/engine/line.h>

#define KE_MAX_INDEX 65535

// Up to the next comma outside parentheses and strings, which it drops.
ke_span ke_take_item(ke_span *rest);

// Whether two keys name the same thing, as `Keys[0]` and `keys` do.
bool ke_same_key(ke_span a, ke_span b);
// How deep its parentheses nest, or -1 if they do not balance.
int ke_nesting_of(ke_span value);

bool ke_is_quoted(ke_span value);
// Appends what is between the quotes of a quoted value.
void ke_add_unquoted(ke_text *out, ke_span value);
// "Pkg.Name" from `Class'Pkg.Name'`, `"Pkg.Name"` or `Pkg.Name`. False if a quote is left open.
bool ke_reference_path(ke_span value, ke_span *path);
