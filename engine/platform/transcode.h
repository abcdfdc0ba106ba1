#pragma once

#include <karmic/engine/platform.h>

// Converts one character that iconv refuses: moves `*out` past at most three bytes for each that it
// took, and returns how many it took. 0 gives up.
typedef size_t ke_transcode_fallback(const void *context, const unsigned char *in, size_t size,
                                     char **out);

// Converts between two encodings, named as iconv names them, and drops a last character that is
// cut short. The result ends with a NUL. NULL if the fallback gave up.
char *ke_transcode(const char *from, const char *to, const char *bytes, size_t size,
                   ke_transcode_fallback *fallback, const void *context, size_t *length);
