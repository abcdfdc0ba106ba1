// Between the blocks of a .t3d document and objects.
#pragma once

#include "syntax/t3d.h"

#include <karmic/engine/object.h>
#include <karmic/engine/reflect.h>

// One for each document loaded. It gathers what had to be left out, so that a map exported from
// another game gets one line about it all, while a slip in a hand-written map gets its own.
typedef struct ke_loader ke_loader;

// `scope` gives the log and finds actors. A saved game also sets hidden and read-only properties.
ke_loader *ke_loader_new(ke_registry *registry, const ke_t3d *document, ke_scope scope,
                         bool is_saved_game);
// Reports the summary line, if there is anything to say, and frees the loader. False if there has
// been an error.
bool ke_loader_finish(ke_loader *loader);

// The class of an Actor block. NULL, already reported, if it is unknown or cannot be used.
const ke_class *ke_loader_class(ke_loader *loader, const ke_block *block);
// Applies the block's lines, and the object's .ini section before them. References point forward
// too, so make all the actors first. No `changed` hooks run. False after an error.
bool ke_loader_apply(ke_loader *loader, const ke_block *block, ke_object *object);
// For a saved game, around the filling of its actors: makes its shared objects, and fills them.
void ke_loader_make_shared(ke_loader *loader);
bool ke_loader_fill_shared(ke_loader *loader);
// Whether an editor exported the document, and no error has been found in it.
bool ke_loader_is_sound_export(ke_loader *loader);
// Counts something for the summary. `kind` is a plural that outlives the loader: "missing meshes".
void ke_loader_omit(ke_loader *loader, const char *kind, const char *name);
// Reports a slip in an actor: as a warning if it was written by hand, and else only to a check.
void ke_loader_remark(ke_loader *loader, const ke_block *actor, const char *cause);

// The objects of a saved game that have blocks of their own, since several references hold them or
// they lie too deep. Starts zeroed.
typedef struct ke_saver {
    KE_ARRAY(const ke_object *) shared;
    ke_map numbers; // by address
} ke_saver;

// As ke_object_write for an actor of a saved game, but it keeps sharing and does not copy.
void ke_save_object(ke_saver *saver, const ke_object *object, ke_text *out);
// After the last actor: appends those blocks, and frees the saver.
void ke_save_shared(ke_saver *saver, ke_text *out);
