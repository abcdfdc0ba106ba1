// One actor's text, parsed so that its lines can be changed.
#pragma once

#include "document/document.h"
#include <karmic/engine/document.h>

struct ed_block {
    ke_t3d *file;
    ke_block *actor;
    ke_text new_objects; // Begin Object blocks, to follow the Begin line
};

// False for an empty slot, and for a block whose Begin or End line is part of a longer comment.
bool ed_read_block(ed_block *block, const ed_document *document, int slot);
// The same, and says why not.
bool ed_open_block(ed_block *block, const ed_document *document, int slot);
// Puts it in the slot, and drops it.
void ed_store_block(ed_block *block, ed_document *document, int slot);
void ed_drop_block(ed_block *block);

// The Begin Object block of that name, or NULL.
ke_block *ed_find_object(const ed_block *block, const char *name);
void ed_remove_object(ke_block *object);
// Removes the lines that set a part of `key`, and with `itself` those that set all of it.
void ed_remove_lines(ed_block *block, ke_block *within, const char *key, bool itself);
void ed_rename_block(ke_t3d *file, ke_block *block, const char *name);

// Visits the block's own assignments. The spans are of the text itself.
typedef void ed_line_visitor(void *context, ke_span key, ke_span value);
void ed_visit_lines(const ke_block *block, ed_line_visitor *visit, void *context);

// Pieces of a parsed text to be replaced, in any order.
typedef struct ed_splice {
    ke_span old;
    char *with;
} ed_splice;
typedef KE_ARRAY(ed_splice) ed_splices;

// Returns the text with the pieces replaced, and frees them.
char *ed_apply_splices(ke_span text, ed_splices *splices);

// Rounded to a thousandth, as what comes from a mouse should be.
double ed_tidy(double number);
void ed_add_vector(ke_text *text, kp_vec3 vector);
void ed_add_rotator(ke_text *text, ke_rotator rotator);
