// Copying, pasting and deleting the selection.
#pragma once

#include "document/document.h"

// A whole .t3d, for the caller to free.
char *ed_copy(ed_document *document);
// Adds the text's actors and selects them. Where their names are taken they get new ones, and link
// to each other; their links to the rest of the map are kept. False after an error.
bool ed_paste(ed_document *document, const char *text);
void ed_duplicate(ed_document *document, kp_vec3 offset);
// The constraints that held them go too. Returns how many actors went.
int ed_delete(ed_document *document);
