// Changes single lines of an .ini file, and keeps every other byte: comments, order, line ends and
// encoding.
#pragma once

#include <karmic/engine/file.h>

typedef struct kg_ini_file {
    const char *path;
    ke_text text;
    ke_encoding encoding;
} kg_ini_file;

// A missing file opens as an empty one. One that is there and cannot be read is reported, and must
// not be saved over. Close it either way.
bool kg_open_ini(kg_ini_file *file, const char *path, ke_log *log);
// Makes its folder if need be.
bool kg_save_ini(const kg_ini_file *file, ke_log *log);
void kg_close_ini(kg_ini_file *file);

// The value of the last line with this key. False if there is none.
bool kg_get_ini(const kg_ini_file *file, const char *section, const char *key, ke_span *value);
// Rewrites the value of that line, or adds one.
void kg_set_ini(kg_ini_file *file, const char *section, const char *key, const char *value);
// For a key that repeats: adds a line after the section's last, or removes those with this value.
void kg_add_ini(kg_ini_file *file, const char *section, const char *key, const char *value);
void kg_remove_ini(kg_ini_file *file, const char *section, const char *key, const char *value);
