// An .ini file of the user's, which is saved in the encoding that it had.
#pragma once

#include <karmic/engine/file.h>
#include <karmic/engine/ini.h>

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
