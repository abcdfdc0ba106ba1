#pragma once

#include <karmic/engine/platform.h>

// Converts between two encodings, named as iconv names them, and drops a last character that is
// cut short. The result ends with a NUL. NULL if a character is not valid in both.
char *ke_transcode(const char *from, const char *to, const char *bytes, size_t size,
                   size_t *length);
