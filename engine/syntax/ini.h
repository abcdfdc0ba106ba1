// An .ini file, split into sections. The spans are of the file's text, which must outlive it.
#pragma once

#include "syntax/line.h"
#include "syntax/t3d.h"

#include <karmic/engine/containers.h>

typedef struct ke_ini_section {
    ke_span name;
    const char *path;
    ke_passage body; // its line is the one after the header
} ke_ini_section;

typedef struct ke_ini {
    KE_ARRAY(ke_ini_section) sections;
    int key_count;
} ke_ini;

// Reads into a zeroed `ini`. A bad line is a warning.
void ke_ini_parse(ke_ini *ini, const char *path, ke_span text, ke_log *log);
void ke_ini_free(ke_ini *ini);

// The next key among the lines of a section's body. The value is all the rest of the line.
bool ke_ini_next(ke_lines *lines, ke_span *key, ke_span *value, int *line);
