// assimp trusts every count and index in an .ase file, and crashes on a wrong one. So the text is
// checked first, and written again in one plain form, without what we have no use for.
#pragma once

#include <karmic/engine/text.h>

typedef struct ke_ase_counts {
    int objects, vertices, faces;
} ke_ase_counts;

// Replaces the text. False after an error.
bool ke_vet_ase(ke_text *text, const char *path, ke_ase_counts *counts, ke_log *log);
