// The inside of the Begin/End parser, which defaultproperties blocks share with .t3d files.
#pragma once

#include "syntax/line.h"
#include "syntax/t3d.h"

#include <karmic/engine/containers.h>

// Reads `text` into a zeroed document that has a path. The text must outlive it.
bool ke_parse_blocks(ke_t3d *document, ke_passage text, ke_log *log);
// Frees what the document holds, but not the document.
void ke_t3d_clear(ke_t3d *document);

ke_lines ke_passage_lines(ke_passage passage);

// The block after `block` in file order, within `root`, or NULL.
ke_block *ke_next_block(const ke_block *block, const ke_block *root);

// Whether the line is `keyword Kind ...`; `rest` is what follows the kind.
bool ke_is_block_line(ke_span text, const char *keyword, ke_span *kind, ke_span *rest);
bool ke_take_header_pair(ke_span *header, ke_span *key, ke_span *value);
// The value of `key` among a Begin line's `Key=Value` pairs; empty if it has none.
ke_span ke_header_value(ke_span header, const char *key);

typedef struct ke_polygon_reader {
    ke_t3d *document;
    ke_log *log;
    KE_ARRAY(kp_vec3) vertices;
    KE_ARRAY(float) uvs;
} ke_polygon_reader;

// Reads on from a `Begin Polygon` or `Begin Triangle` line to its End. False after an error.
bool ke_read_polygon(ke_polygon_reader *reader, ke_lines *lines, const ke_line *begin,
                     ke_polygon *polygon);
