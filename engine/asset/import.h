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

// One object of a modeller's scene. Its mesh and pose are in the scene's space.
typedef struct ke_model_object {
    char *name, *parent;
    ke_mesh *mesh;
    kp_pose pose;
    float mass; // its custom property of that name, or 0
} ke_model_object;

typedef KE_ARRAY(ke_model_object) ke_model_objects;

// Appends each object that has triangles, collision shapes too, with its textures. False after an
// error.
bool ke_import_objects(ke_import *import, ke_model_objects *objects);
// Reads a file in the folder of the import's `path`, or below it.
bool ke_read_within_folder(const ke_import *import, const char *name, ke_text *bytes);

// assimp reads no file by itself: it asks for each through these.
struct aiScene;
// NULL after an error.
const struct aiScene *ke_import_scene(const ke_import *import);
