// Reading meshes through assimp. A build without it has import_none.c in place of import.c.
#pragma once

#include "asset/sources.h"

typedef struct ke_import {
    const char *path;
    ke_text bytes; // of the file itself; text has been decoded
    // With no `sources`, textures are not read, and other files must be in the folder of `path`.
    const char *stem;
    ke_sources *sources;
    ke_log *log;
    int objects; // out: how many the file holds
} ke_import;

// NULL after an error.
ke_mesh *ke_import_mesh(ke_import *import);

// assimp reads no file by itself: it asks for each through these.
struct aiScene;
// NULL after an error.
const struct aiScene *ke_import_scene(const ke_import *import);
