// The inside of the Begin/End parser, which defaultproperties blocks share with .t3d files.
#pragma once

#include "syntax/line.h"
#include "syntax/t3d.h"

#include <karmic/engine/containers.h>

// Reads `text` into a zeroed document that has a path. The text must outlive it.
bool ke_parse_blocks(ke_t3d *document, ke_passage text, ke_log *log);
// Frees what the document holds, but not the document.
void ke_t3d_clear(ke_t3d *document);

// Whether the line is `keyword Kind ...`; `rest` is what follows the kind.
bool ke_is_block_line(ke_span text, const char *keyword, ke_span *kind, ke_span *rest);
bool ke_take_header_pair(ke_span *header, ke_span *key, ke_span *value);

typedef struct ke_polygon_reader {
    ke_t3d *document;
    ke_log *log;
    KE_ARRAY(kp_vec3) vertices;
    KE_ARRAY(float) uvs;
} ke_polygon_reader;

// Reads on from a `Begin Polygon` or `Begin Triangle` line to its End. False after an error.
bool ke_read_polygon(ke_polygon_reader *reader, ke_lines *lines, const ke_line *begin,
                     ke_polygon *polygon);
