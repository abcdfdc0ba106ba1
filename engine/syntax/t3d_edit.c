// Changing and writing a document. An edit replaces one passage and touches nothing else.
#include "syntax/blocks.h"

// A line that sets a key. The spans are of the passage's own text.
typedef struct setting {
    const ke_passage *passage;
    ke_span line, value;
} setting;

static void search_passage(const ke_passage *passage, ke_span key, setting *last) {
    ke_lines lines = ke_passage_lines(*passage);
    for (ke_line line; ke_next_line(&lines, &line);) {
        ke_span found, value;
        if (ke_split_assignment(line.text, &found, &value) && ke_same_key(found, key)) {
            const char *start = line.raw.chars + line.indent + (value.chars - line.text.chars);
            *last = (setting){passage, line.raw, {start, value.length}};
        }
    }
    ke_lines_free(&lines);
}

static setting find_setting(const ke_block *block, const char *key) {
    setting last = {0};
    for (const ke_block *child = block->first_child; child; child = child->next) {
        search_passage(&child->before, ke_span_of(key), &last);
    }
    search_passage(&block->rest, ke_span_of(key), &last);
    return last;
}

bool ke_block_get(const ke_block *block, const char *key, ke_span *value) {
    setting found = find_setting(block, key);
    *value = found.passage ? found.value : ke_span_of("");
    return found.passage != NULL;
}

static void splice(ke_t3d *document, const ke_passage *passage, ke_span old, const char *with) {
    ke_text text = {0};
    ke_text_add_span(&text, ke_span_between(passage->text.chars, old.chars));
    ke_text_add(&text, with);
    ke_text_add_span(&text, ke_span_between(ke_span_end(old), ke_span_end(passage->text)));
    ((ke_passage *)passage)->text =
        (ke_span){ke_arena_chars(&document->arena, text.chars, text.length), text.length};
    ke_text_free(&text);
}

static bool find_indent(ke_span text, ke_span *indent) {
    ke_lines lines = ke_lines_of(text, 1);
    for (ke_line line; ke_next_raw_line(&lines, &line);) {
        if (line.text.length) {
            *indent = (ke_span){line.raw.chars, line.indent};
            return true;
        }
    }
    return false;
}

static void add_line(ke_t3d *document, ke_block *block, const char *assignment) {
    const ke_block *child = block->first_child;
    ke_span indent = ke_span_of("");
    ke_text line = {0};
    bool like_others =
        find_indent(block->rest.text, &indent) || (child && find_indent(child->head, &indent));
    if (!like_others) {
        find_indent(block->head, &indent);
    }
    ke_text_add_span(&line, indent);
    ke_text_printf(&line, "%s%s%s", like_others ? "" : "    ", assignment, document->newline);
    splice(document, &block->rest, (ke_span){ke_span_end(block->rest.text), 0}, line.chars);
    ke_text_free(&line);
}

static bool reads_back(const char *assignment, const char *value) {
    ke_lines lines = ke_lines_of(ke_span_of(assignment), 1);
    ke_line line;
    ke_span key, read;
    bool same = !strpbrk(assignment, "\r\n") && ke_next_line(&lines, &line) &&
                ke_split_assignment(line.text, &key, &read) && ke_span_is(read, value);
    ke_lines_free(&lines);
    return same;
}

bool ke_block_set(ke_t3d *document, ke_block *block, const char *key, const char *value) {
    setting found = find_setting(block, key);
    if (!value) {
        for (; found.passage; found = find_setting(block, key)) {
            // The line may open or close a comment, which has to stay.
            bool has_comment = memchr(found.line.chars, '*', found.line.length) != NULL;
            const char *start = found.value.chars;
            while (start > found.line.chars && start[-1] != '/') {
                start--;
            }
            splice(document, found.passage,
                   has_comment ? ke_span_between(start, ke_span_end(found.value)) : found.line, "");
        }
        return true;
    }
    char *assignment = ke_format("%s=%s", key, value);
    bool ok = block->parent && reads_back(assignment, value);
    if (ok && found.passage) {
        splice(document, found.passage, found.value, value);
    } else if (ok) {
        ke_passage before = block->rest;
        add_line(document, block, assignment);
        ok = find_setting(block, key).passage != NULL; // the End line may close a comment
        block->rest = ok ? block->rest : before;
    }
    free(assignment);
    return ok;
}

void ke_block_write(const ke_block *block, ke_text *out) {
    ke_text_add_span(out, block->head);
    for (const ke_block *child = block->first_child; child; child = child->next) {
        ke_text_add_span(out, child->before.text);
        ke_block_write(child, out);
    }
    ke_text_add_span(out, block->rest.text);
    ke_text_add_span(out, block->tail);
}
