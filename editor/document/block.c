#include "document/block.h"

bool ed_read_block(ed_block *block, const ed_document *document, int slot) {
    const char *text = document->slots.items[slot].passage.text, *name = ed_document_name(document);
    *block = (ed_block){.file = ke_t3d_parse(name, text, strlen(text), NULL)};
    if (!block->file && *text) { // a map may leave out an End Actor
        char *ended = ke_format("%sEnd Actor%s", text, document->newline);
        block->file = ke_t3d_parse(name, ended, strlen(ended), NULL);
        free(ended);
    }
    if (!block->file || block->file->actor_count != 1) {
        ed_drop_block(block);
        return false;
    }
    block->actor = block->file->actors[0];
    return true;
}

bool ed_open_block(ed_block *block, const ed_document *document, int slot) {
    if (ed_read_block(block, document, slot)) {
        return true;
    }
    int *lines = ed_slot_lines(document);
    ke_error(document->log, ke_at(ed_document_name(document), lines[slot]),
             "this actor cannot be changed, since a /* comment runs over its Begin or End line; "
             "give the comment lines of its own");
    free(lines);
    return false;
}

void ed_store_block(ed_block *block, ed_document *document, int slot) {
    ke_text text = {0};
    ke_text_add_span(&text, block->actor->head);
    ke_text_add(&text, ke_text_string(&block->new_objects));
    block->actor->head.length = 0;
    ke_block_write(block->actor, &text);
    ed_put(document, slot, text.chars);
    ke_text_free(&text);
    ed_drop_block(block);
}

void ed_drop_block(ed_block *block) {
    ke_t3d_free(block->file);
    ke_text_free(&block->new_objects);
    *block = (ed_block){0};
}

ke_block *ed_find_object(const ed_block *block, const char *name) {
    for (ke_block *at = block->actor; at && name; at = ke_next_block(at, block->actor)) {
        if (ke_block_is(at, "Object") && at->head.length && ke_same_text(at->name, name)) {
            return at;
        }
    }
    return NULL;
}

void ed_remove_object(ke_block *object) {
    object->first_child = NULL;
    object->head.length = object->rest.text.length = object->tail.length = 0;
}

static void visit_passage(ke_passage passage, ed_line_visitor *visit, void *context) {
    ke_lines lines = ke_passage_lines(passage);
    for (ke_line line; ke_next_line(&lines, &line);) {
        ke_span key, value;
        if (ke_split_assignment(line.text, &key, &value)) {
            const char *start = line.raw.chars + line.indent;
            visit(context, (ke_span){start + (key.chars - line.text.chars), key.length},
                  (ke_span){start + (value.chars - line.text.chars), value.length});
        }
    }
    ke_lines_free(&lines);
}

void ed_visit_lines(const ke_block *block, ed_line_visitor *visit, void *context) {
    for (const ke_block *child = block->first_child; child; child = child->next) {
        visit_passage(child->before, visit, context);
    }
    visit_passage(block->rest, visit, context);
}

typedef struct removal {
    ke_span whole;
    bool itself;
    KE_ARRAY(char *) keys;
} removal;

static void note_if_within(void *context, ke_span key, ke_span value) {
    (void)value;
    removal *self = context;
    ke_span whole = self->whole, rest = key;
    bool deeper = false;
    do {
        if (!ke_span_equal(ke_take_word(&whole), ke_take_word(&rest))) {
            return;
        }
        int wanted = ke_take_index(&whole), found = ke_take_index(&rest);
        deeper = wanted < 0 && found > 0 && !whole.length;
        if (!deeper && wanted != found && (wanted > 0 || found > 0)) {
            return;
        }
    } while (ke_take_char(&whole, '.') && ke_take_char(&rest, '.'));
    if (!whole.length && (self->itself || deeper || rest.length)) {
        ke_array_push(&self->keys, ke_copy_chars(key.chars, key.length));
    }
}

void ed_remove_lines(ed_block *block, ke_block *within, const char *key, bool itself) {
    removal found = {.whole = ke_span_of(key), .itself = itself};
    ed_visit_lines(within, note_if_within, &found);
    for (int i = 0; i < found.keys.count; i++) {
        ke_block_set(block->file, within, found.keys.items[i], NULL);
        free(found.keys.items[i]);
    }
    ke_array_free(&found.keys);
}

void ed_rename_block(ke_t3d *file, ke_block *block, const char *name) {
    ke_span header = ke_before_comment(block->head), old = ke_header_value(header, "Name");
    bool has_name = old.length > 0;
    old = has_name ? old : (ke_span){ke_span_end(ke_span_trim(header)), 0};
    ed_splices splices = {0};
    ke_array_push(&splices, (ed_splice){old, ke_format("%s%s", has_name ? "" : " Name=", name)});
    char *head = ed_apply_splices(block->head, &splices);
    block->head = ke_span_of(ke_arena_string(&file->arena, head));
    free(head);
}

static int earlier_first(const void *left, const void *right) {
    const char *a = ((const ed_splice *)left)->old.chars,
               *b = ((const ed_splice *)right)->old.chars;
    return (a > b) - (a < b);
}

char *ed_apply_splices(ke_span text, ed_splices *splices) {
    if (splices->count) {
        qsort(splices->items, (size_t)splices->count, sizeof(ed_splice), earlier_first);
    }
    ke_text out = {0};
    const char *at = text.chars;
    for (int i = 0; i < splices->count; i++) {
        ke_text_add_span(&out, ke_span_between(at, splices->items[i].old.chars));
        ke_text_add(&out, splices->items[i].with);
        at = ke_span_end(splices->items[i].old);
        free(splices->items[i].with);
    }
    ke_text_add_span(&out, ke_span_between(at, ke_span_end(text)));
    ke_array_free(splices);
    return ke_text_take(&out);
}

double ed_tidy(double number) {
    return round(number * 1000) / 1000 + 0.0;
}

void ed_add_vector(ke_text *text, kp_vec3 vector) {
    const float parts[3] = {vector.x, vector.y, vector.z};
    for (int i = 0; i < 3; i++) {
        ke_text_printf(text, "%c%c=", i ? ',' : '(', "XYZ"[i]);
        ke_text_add_float(text, (float)ed_tidy(parts[i]));
    }
    ke_text_add_char(text, ')');
}

void ed_add_rotator(ke_text *text, ke_rotator rotator) {
    ke_text_printf(text, "(Pitch=%d,Yaw=%d,Roll=%d)", rotator.pitch, rotator.yaw, rotator.roll);
}

// Frees the value.
static void write_line(ed_block *block, const char *key, ke_text *value) {
    ed_remove_lines(block, block->actor, key, false);
    ke_block_set(block->file, block->actor, key, value->chars);
    ke_text_free(value);
}

void ed_write_vector(ed_block *block, const char *key, kp_vec3 value) {
    ke_text text = {0};
    ed_add_vector(&text, value);
    write_line(block, key, &text);
}

void ed_write_rotator(ed_block *block, const char *key, ke_rotator value) {
    ke_text text = {0};
    ed_add_rotator(&text, value);
    write_line(block, key, &text);
}
