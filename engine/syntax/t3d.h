// A .t3d file as a tree of Begin/End blocks. The tree keeps every character of the file, so that
// writing it loses nothing, and it knows no classes: object/loader.h applies it to objects.
#pragma once

#include <karmic/engine/file.h>

#include <stdint.h>

#define KE_MAX_ACTORS 1000000
#define KE_MAX_NESTING 64

typedef struct ke_polygon {
    const kp_vec3 *vertices; // in the brush's own space, in file order; finite
    const float *uvs;        // two for each vertex of a Begin Triangle; otherwise NULL
    int vertex_count;        // may be under 3
    int line;
    uint32_t flags;
    const char *texture; // "" if none
    kp_vec3 origin, texture_u, texture_v;
    float pan_u, pan_v;
} ke_polygon;

typedef struct ke_polygons {
    const ke_polygon *items;
    int count;
} ke_polygons;

// Text between blocks: property lines, comments, blank lines, polygons.
typedef struct ke_passage {
    ke_span text;
    int line;
    bool in_comment; // which began on the Begin or End line before it
} ke_passage;

typedef struct ke_block {
    const char *kind;              // "Actor", "Object", "Brush"..., as spelt
    const char *class_name, *name; // from the header; "" if absent
    int line;
    struct ke_block *parent, *first_child, *next;
    ke_polygons polygons; // all within it, at any depth: an actor's are its brush

    // In file order: before, head, the children, rest, tail.
    ke_passage before, rest;
    ke_span head, tail;
} ke_block;

typedef struct ke_t3d {
    const char *path;
    ke_block root;     // the file; its polygons are all there is in a brush or a static mesh file
    ke_block **actors; // every Begin Actor, in file order, whatever holds it
    int actor_count, brush_count, polygon_count, triangle_count, object_count, vertex_count;
    ke_encoding encoding;
    const char *newline;
    ke_text source;
    ke_polygon *polygons;
    ke_arena arena;
} ke_t3d;

// NULL after an error: a file cut short, or one past a limit. `path` is for messages.
ke_t3d *ke_t3d_parse(const char *path, const char *bytes, size_t size, ke_log *log);
ke_t3d *ke_t3d_read(const char *path, ke_log *log);
void ke_t3d_free(ke_t3d *document);

bool ke_block_is(const ke_block *block, const char *kind);
// The last value that the block's own lines give `key` ("Location", "KeyPos(1)"), as written.
bool ke_block_get(const ke_block *block, const char *key, ke_span *value);

// Rewrites the value on the last line that sets `key`, keeping its spelling and comment, or adds a
// line. A NULL value removes every line that sets it. False if it would not read back as one line.
bool ke_block_set(ke_t3d *document, ke_block *block, const char *key, const char *value);

// Appends the block from its Begin line to its End line; for the root, the whole file, as UTF-8.
void ke_block_write(const ke_block *block, ke_text *out);

// Whether the text, put in quotes, reads back whole from a `Begin` line.
bool ke_t3d_can_quote(const char *text);
