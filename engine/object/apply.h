// Applies blocks of property lines, with their inline objects, and .ini sections to objects.
#pragma once

#include "object/reader.h"
#include "syntax/blocks.h"

typedef struct ke_applier {
    ke_reader reader;
    const ke_t3d *document;
    const char *path; // the document's, lasting as long as the registry
    // Whether a line is to be passed over. May be NULL.
    bool (*skips)(struct ke_applier *applier, const ke_object *object, ke_span key);
    // Finds an inline object that the document lacks. May be NULL.
    ke_object *(*borrow_object)(struct ke_applier *applier, ke_span path);

    ke_map objects, used;
    const ke_block *open[KE_MAX_NESTING + 1]; // being applied, outermost first
    int depth;
} ke_applier;

// The caller has filled in the reader and the fields above `objects`.
void ke_applier_start(ke_applier *applier);
void ke_applier_free(ke_applier *applier);

// A new object of the block's class and name, with no line applied. NULL after a complaint.
ke_object *ke_object_for_block(ke_reader *reader, const ke_block *block);
void ke_apply_block(ke_applier *applier, const ke_block *block, ke_object *object);
// Complains of the block's inline objects of built-in classes that no line has used.
void ke_report_unused_objects(ke_applier *applier, const ke_block *block);
void ke_apply_section(ke_reader *reader, const ke_ini_section *section, ke_object *object);
