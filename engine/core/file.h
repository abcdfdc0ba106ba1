// Whole files in and out. Failures are reported to the log, with the path.
#pragma once

#include "core/text.h"

#define KE_MAX_FILE_SIZE ((size_t)256 << 20)

typedef enum ke_encoding {
    KE_UTF8,
    KE_UTF8_BOM,
    KE_LATIN1,
    KE_UTF16_LE,
    KE_UTF16_BE,
} ke_encoding;

// Replaces `bytes`. Refuses all but regular files of up to KE_MAX_FILE_SIZE.
bool ke_read_file(const char *path, ke_text *bytes, ke_log *log);
// The same, decoded. `encoding` may be NULL.
bool ke_read_text_file(const char *path, ke_text *text, ke_encoding *encoding, ke_log *log);
// Writes beside `path` and renames, so that a failure leaves the old file whole.
bool ke_write_file(const char *path, const void *bytes, size_t size, ke_log *log);

// Turns a file's bytes into UTF-8 with no BOM, in place, and says what they were.
ke_encoding ke_decode(ke_text *text);
// The reverse. Text that Latin-1 cannot hold stays UTF-8.
void ke_encode(ke_text *text, ke_encoding encoding);

bool ke_is_file(const char *path);
bool ke_is_folder(const char *path);
// Appends a path to a pattern for glob(), so that it matches only itself.
void ke_add_glob_literal(ke_text *pattern, ke_span path);
