// Changes a .ka file's text to hold other values, and copies all that it can.
#include "asset/skeletal/ka_schema.h"

#include <expat.h>

enum {
    DEEPEST_NODE = 5 // KARMA, ASSET, GEOMETRY, PRIMITIVE, RADIUS
};

// An element of the old text. In <EMPTY/>, `content` and `end_tag` are both its end.
typedef struct node {
    const char *name;
    const char *start, *content, *end_tag, *end;
    struct node *parent, *first, *last, *next;
} node;

typedef struct rewriter {
    XML_Parser parser;
    ke_span old;
    ke_arena arena;
    node *open;
    int depth;
    const char *newline;
    ke_text *out;
} rewriter;

// One record, as the old text has it and as it is to be.
typedef struct change {
    const ke_ka_element *element;
    const node *node;
    const char *was, *is;
    int depth;
} change;

static ke_span event_of(const rewriter *r) {
    return (ke_span){r->old.chars + XML_GetCurrentByteIndex(r->parser),
                     (size_t)XML_GetCurrentByteCount(r->parser)};
}

static void start_node(void *context, const char *name, const char **attributes) {
    rewriter *r = context;
    (void)attributes;
    if (++r->depth > DEEPEST_NODE) {
        return;
    }
    node *added = ke_arena_alloc(&r->arena, sizeof *added), *parent = r->open;
    ke_span tag = event_of(r);
    *added =
        (node){ke_arena_string(&r->arena, name), tag.chars, ke_span_end(tag), .parent = parent};
    *(parent->last ? &parent->last->next : &parent->first) = added;
    r->open = parent->last = added;
}

static void end_node(void *context, const char *name) {
    rewriter *r = context;
    (void)name;
    if (r->depth-- > DEEPEST_NODE) {
        return;
    }
    bool is_empty = r->open->content[-2] == '/';
    r->open->end_tag = is_empty ? r->open->content : event_of(r).chars;
    r->open->end = is_empty ? r->open->content : ke_span_end(event_of(r));
    r->open = r->open->parent;
}

static void copy(const rewriter *r, const char *from, const char *to) {
    ke_text_add_span(r->out, ke_span_between(from, to));
}

// Each line starts with its line break, so that they can follow any element. Frees them.
static void add_lines(const rewriter *r, ke_text *lines) {
    for (const char *at = ke_text_string(lines); *at; at = strchr(at, '\n') + 1) {
        ke_text_add(r->out, r->newline);
        copy(r, at, strchr(at, '\n'));
    }
    ke_text_free(lines);
}

static bool same_field(const ke_ka_field *field, const char *a, const char *b) {
    if (field->numbers == 0) {
        const char *first = ke_ka_text_in(a, field), *second = ke_ka_text_in(b, field);
        return first && second ? strcmp(first, second) == 0 : first == second;
    }
    float numbers[2][16];
    memcpy(numbers[0], a + field->offset, (size_t)field->numbers * sizeof(float));
    memcpy(numbers[1], b + field->offset, (size_t)field->numbers * sizeof(float));
    bool same = true;
    for (int i = 0; i < field->numbers; i++) {
        same &= numbers[0][i] == numbers[1][i];
    }
    return same;
}

static bool same_attributes(const ke_ka_element *element, const char *a, const char *b) {
    for (const ke_ka_field *field = element->fields; field->name; field++) {
        if (ke_ka_is_attribute(field) && !same_field(field, a, b)) {
            return false;
        }
    }
    return true;
}

static bool same_record(const ke_ka_element *element, const char *a, const char *b) {
    const ke_ka_field *first = element->fields;
    return strcmp(first->name, "id") == 0 ? same_field(first, a, b)
                                          : same_attributes(element, a, b);
}

static const char *record_at(ke_ka_list list, const ke_ka_children *kind, int index) {
    return list.items + (size_t)index * kind->element->size;
}

static const node *last_named(const node *parent, const char *name) {
    const node *found = NULL;
    for (const node *child = parent->first; child; child = child->next) {
        found = ke_same_text(child->name, name) ? child : found;
    }
    return found;
}

// The records of one kind within another.
typedef struct matching {
    const ke_ka_children *kind;
    ke_ka_list was, is;
    bool *taken; // for each of `is`
    int seen, first_free;
} matching;

// NULL if the old record has gone.
static const char *take_match(matching *m, const char *old) {
    while (m->first_free < m->is.count && m->taken[m->first_free]) {
        m->first_free++;
    }
    for (int i = m->first_free; i < m->is.count; i++) {
        if (!m->taken[i] && same_record(m->kind->element, old, record_at(m->is, m->kind, i))) {
            m->taken[i] = true;
            return record_at(m->is, m->kind, i);
        }
    }
    return NULL;
}

static void add_unmatched(const rewriter *r, const matching *m, int depth) {
    ke_text lines = {0};
    for (int i = 0; i < m->is.count; i++) {
        if (!m->taken[i]) {
            ke_ka_add_element(&lines, m->kind->element, record_at(m->is, m->kind, i), depth);
        }
    }
    add_lines(r, &lines);
}

// A dropped element takes the space before it along, but not a comment.
static const char *before_space(const char *from, const char *to) {
    while (to > from && ke_is_space(to[-1])) {
        to--;
    }
    return to;
}

static void rewrite(const rewriter *r, change c);

static void rewrite_child(const rewriter *r, matching *m, const node *child, const char *gap,
                          int depth) {
    const char *was = record_at(m->was, m->kind, m->seen++), *is = take_match(m, was);
    copy(r, gap, is ? child->start : before_space(gap, child->start));
    if (is) {
        rewrite(r, (change){m->kind->element, child, was, is, depth});
    }
    if (m->seen == m->was.count) {
        add_unmatched(r, m, depth);
    }
}

static void rewrite_field(const rewriter *r, change c, const node *child, const char *gap) {
    const ke_ka_field *field = c.element->fields;
    while (field->name && (ke_ka_is_attribute(field) || !ke_same_text(field->name, child->name))) {
        field++;
    }
    bool is_written = field->name && ke_ka_is_written(c.element, c.is, field);
    if (field->name && !is_written && ke_ka_is_written(c.element, c.was, field)) {
        copy(r, gap, before_space(gap, child->start));
    } else if (!is_written || same_field(field, c.was, c.is)) {
        copy(r, gap, child->end);
    } else {
        copy(r, gap, child->content);
        ke_ka_add_value(r->out, c.is, field);
        copy(r, child->end_tag, child->end);
    }
}

static void add_missing_fields(const rewriter *r, change c) {
    ke_text lines = {0};
    for (const ke_ka_field *field = c.element->fields; field->name; field++) {
        if (!ke_ka_is_attribute(field) && ke_ka_is_written(c.element, c.is, field) &&
            (!same_field(field, c.was, c.is) || !ke_ka_is_written(c.element, c.was, field)) &&
            !last_named(c.node, field->name)) {
            ke_ka_add_field(&lines, c.is, field, c.depth + 1);
        }
    }
    add_lines(r, &lines);
}

static void rewrite_content(const rewriter *r, change c) {
    KE_ARRAY(matching) kinds = {0};
    for (const ke_ka_children *kind = c.element->children; kind->element; kind++) {
        ke_ka_list is = ke_ka_list_in(c.is, kind);
        ke_array_push(&kinds, (matching){kind, ke_ka_list_in(c.was, kind), is,
                                         .taken = ke_alloc((size_t)is.count + 1, sizeof(bool))});
    }
    const char *gap = c.node->content;
    for (const node *child = c.node->first; child; gap = child->end, child = child->next) {
        int i = 0;
        while (i < kinds.count && !ke_same_text(kinds.items[i].kind->element->name, child->name)) {
            i++;
        }
        if (i < kinds.count) {
            rewrite_child(r, &kinds.items[i], child, gap, c.depth + 1);
        } else {
            rewrite_field(r, c, child, gap);
        }
    }
    add_missing_fields(r, c);
    for (int i = 0; i < kinds.count; i++) {
        if (kinds.items[i].was.count == 0) {
            add_unmatched(r, &kinds.items[i], c.depth + 1);
        }
        free(kinds.items[i].taken);
    }
    ke_array_free(&kinds);
    copy(r, gap, c.node->end_tag);
}

static void rewrite(const rewriter *r, change c) {
    const node *n = c.node;
    size_t start = r->out->length;
    bool keeps_tag = same_attributes(c.element, c.was, c.is);
    if (keeps_tag) {
        copy(r, n->start, n->content);
    } else {
        ke_ka_add_start_tag(r->out, c.element, c.is);
    }
    size_t content = r->out->length;
    rewrite_content(r, c);
    if (n->end_tag == n->end && keeps_tag && r->out->length > content) {
        // It was <EMPTY/>, and no longer is.
        ke_text_truncate(r->out, start);
        ke_ka_add_element(r->out, c.element, c.is, 0);
    } else if (keeps_tag) {
        copy(r, n->end_tag, n->end);
    } else {
        ke_text_printf(r->out, "</%s>", c.element->name);
    }
}

void ke_ka_rewrite(const ke_ka_file *file, ke_span old_text, ke_text *out) {
    node top = {0};
    rewriter r = {XML_ParserCreate("UTF-8"), old_text, .open = &top, .out = out};
    ke_ka_file *old = r.parser ? ke_ka_parse("", old_text, NULL) : NULL;
    if (old) {
        XML_SetUserData(r.parser, &r);
        XML_SetElementHandler(r.parser, start_node, end_node);
    }
    if (old && XML_Parse(r.parser, old_text.chars, (int)old_text.length, XML_TRUE) && top.first) {
        r.newline = memchr(old_text.chars, '\r', old_text.length) ? "\r\n" : "\n";
        copy(&r, old_text.chars, top.first->start);
        rewrite(&r, (change){&ke_ka_root, top.first, (const char *)old, (const char *)file, 0});
        copy(&r, top.first->end, ke_span_end(old_text));
    } else {
        ke_ka_write(file, out);
    }
    XML_ParserFree(r.parser);
    ke_arena_free(&r.arena);
    ke_ka_free(old);
}
