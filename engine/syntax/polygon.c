// The polygons of a brush and the triangles of a static mesh.
#include "syntax/blocks.h"

#include <karmic/engine/limits.h>

enum {
    MOST_NUMBERS = 6
};

typedef struct numbers {
    double values[MOST_NUMBERS];
    int count; // -1 if the text is not a list of numbers
} numbers;

// Takes "1,2,3", "1 2 3" and "X=1 Y=2 Z=3" alike.
static numbers read_numbers(ke_span text) {
    numbers read = {.count = 0};
    for (text = ke_span_trim(text); text.length; text = ke_span_trim(text)) {
        ke_span labelled = text;
        if (ke_take_word(&labelled).length == 1 && ke_take_char(&labelled, '=')) {
            text = ke_span_trim(labelled);
        }
        size_t length =
            read.count < MOST_NUMBERS ? ke_read_number(text, &read.values[read.count++]) : 0;
        if (!length) {
            read.count = -1;
            break;
        }
        text = (ke_span){text.chars + length, text.length - length};
        if (!ke_take_char(&text, ',')) {
            ke_take_char(&text, ';');
        }
    }
    return read;
}

static kp_vec3 to_vector(const double *values) {
    return kp_v3((float)values[0], (float)values[1], (float)values[2]);
}

static bool within(const numbers *read, double limit) {
    for (int i = 0; i < read->count; i++) {
        if (!(fabs(read->values[i]) <= limit)) {
            return false;
        }
    }
    return true;
}

// A triangle's vertex is its number, its position and its texture coordinates.
static bool read_vertex(ke_polygon_reader *reader, ke_span text, ke_place place, bool is_triangle) {
    numbers read = read_numbers(text);
    if (read.count != (is_triangle ? 6 : 3)) {
        ke_error(reader->log, place, "a Vertex needs %s finite numbers, with no decimal comma",
                 is_triangle ? "six" : "three");
        return false;
    }
    if (!within(&read, KE_WORLD_LIMIT)) {
        ke_error(reader->log, place, "this Vertex is past the limit of 4,000,000 UU");
        return false;
    }
    ke_array_push(&reader->vertices, to_vector(read.values + is_triangle));
    for (int i = 4; i < read.count; i++) {
        ke_array_push(&reader->uvs, (float)read.values[i]);
    }
    return true;
}

static void read_mapping(ke_polygon_reader *reader, ke_span word, ke_span text, ke_place place,
                         ke_polygon *polygon) {
    kp_vec3 *vector = ke_span_is(word, "Origin")     ? &polygon->origin
                      : ke_span_is(word, "TextureU") ? &polygon->texture_u
                      : ke_span_is(word, "TextureV") ? &polygon->texture_v
                                                     : NULL;
    if (!vector && !ke_span_is(word, "Pan")) {
        ke_nearest nearest = ke_nearest_to(word);
        ke_nearest_offer(&nearest, "Vertex");
        if (nearest.best) { // other lines are some game's own
            ke_warning(reader->log, place, "a polygon has no %.*s%s", KE_SHOW(word), nearest.hint);
        }
        return;
    }
    numbers read = read_numbers(text);
    if (read.count != (vector ? 3 : 2) || !within(&read, 1e12)) {
        ke_warning(reader->log, place, "%.*s needs %s finite numbers, with no decimal comma",
                   KE_SHOW(word), vector ? "three" : "two");
    } else if (vector) {
        *vector = to_vector(read.values);
    } else {
        polygon->pan_u = (float)read.values[0];
        polygon->pan_v = (float)read.values[1];
    }
}

static const void *keep(ke_polygon_reader *reader, const void *items, size_t size) {
    return size ? memcpy(ke_arena_alloc(&reader->document->arena, size), items, size) : NULL;
}

static void set_texture(ke_polygon_reader *reader, ke_polygon *polygon, ke_span name) {
    polygon->texture = ke_arena_chars(&reader->document->arena, name.chars, name.length);
}

static void start_polygon(ke_polygon_reader *reader, const ke_line *begin, ke_polygon *polygon) {
    double flags = 0;
    ke_read_number(ke_header_value(begin->text, "Flags"), &flags);
    polygon->flags = fabs(flags) <= UINT32_MAX ? (uint32_t)(int64_t)flags : 0;
    polygon->line = begin->number;
    set_texture(reader, polygon, ke_header_value(begin->text, "Texture"));
    reader->vertices.count = reader->uvs.count = 0;
}

bool ke_read_polygon(ke_polygon_reader *reader, ke_lines *lines, const ke_line *begin,
                     ke_polygon *polygon) {
    ke_t3d *document = reader->document;
    ke_span kind = ke_span_of(""), rest;
    ke_is_block_line(begin->text, "Begin", &kind, &rest);
    bool is_triangle = ke_span_is(kind, "Triangle");
    const char *name = is_triangle ? "Triangle" : "Polygon";
    start_polygon(reader, begin, polygon);

    for (ke_line line; ke_next_line(lines, &line);) {
        ke_place place = ke_at(document->path, line.number);
        rest = line.text;
        ke_span word = ke_take_word(&rest);
        if (ke_span_is(word, "Vertex")) {
            if (!read_vertex(reader, rest, place, is_triangle)) {
                return false;
            }
        } else if (ke_span_is(word, "End") && ke_span_is(ke_take_word(&rest), name)) {
            int count = polygon->vertex_count = reader->vertices.count;
            polygon->vertices = keep(reader, reader->vertices.items, count * sizeof(kp_vec3));
            polygon->uvs = keep(reader, reader->uvs.items, reader->uvs.count * sizeof(float));
            document->vertex_count += count;
            ++*(is_triangle ? &document->triangle_count : &document->polygon_count);
            return true;
        } else if (ke_span_is(word, "End") || ke_span_is(word, "Begin")) {
            break;
        } else if (ke_span_is(word, "Texture")) {
            set_texture(reader, polygon, ke_span_trim(rest));
        } else if (!ke_span_is(word, "Normal")) {
            read_mapping(reader, word, rest, place, polygon);
        }
    }
    ke_error(reader->log, ke_at(document->path, lines->number - 1),
             "the text is cut short: `Begin %s` on line %d has no `End %s`", name, polygon->line,
             name);
    return false;
}
