#pragma once

#include <karmic/engine/platform.h>

// A new string: the three, one after another.
char *ke_concatenate(const char *a, const char *b, const char *c) KE_NOT_NULL;
