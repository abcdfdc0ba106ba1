// KE_ASSERT states an invariant, which no input can break. It is checked unless NDEBUG is defined,
// so in the debug, sanitizer and fuzz builds.
#pragma once

#ifdef NDEBUG
#define KE_ASSERT(condition) ((void)sizeof(!(condition)))
#else
#include <assert.h>
#define KE_ASSERT(condition) assert(condition)
#endif
