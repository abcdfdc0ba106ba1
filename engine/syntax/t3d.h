// What writers of .t3d text need, beyond the public calls.
#pragma once

#include <karmic/engine/document.h>

// Whether the text, put in quotes, reads back whole from a `Begin` line.
bool ke_t3d_can_quote(const char *text);
