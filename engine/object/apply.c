#include "object/apply.h"

// Objects are found by name within the block that holds them, and then anywhere in the document.
static uint64_t object_key(const ke_block *holder, ke_name name) {
    return (uint64_t)(holder ? (uint32_t)holder->line : UINT32_MAX) << 32 | name.id;
}

static void index_object(ke_applier *applier, const ke_block *block, ke_span name) {
    ke_name id = ke_intern_span(applier->reader.registry, name);
    if (id.id) {
        ke_map_put(&applier->objects, object_key(block->parent, id), (void *)block);
        ke_map_put(&applier->objects, object_key(NULL, id), (void *)block);
    }
}

static const ke_block *find_object(const ke_applier *applier, ke_span path) {
    ke_name name = ke_intern_span(applier->reader.registry, ke_span_after_last(path, '.'));
    const ke_block *holder = applier->depth ? applier->open[applier->depth - 1] : NULL;
    for (;; holder = holder->parent) {
        const ke_block *found = ke_map_get(&applier->objects, object_key(holder, name));
        if (found || !holder) {
            return found;
        }
    }
}

static bool can_enter(ke_applier *applier, const ke_block *block) {
    ke_reader *reader = &applier->reader;
    for (int i = 0; i < applier->depth; i++) {
        if (applier->open[i] == block) {
            return ke_complain(reader, KE_BAD_LINE, NULL, "the object %.120s would contain itself",
                               block->name);
        }
    }
    if (applier->depth > KE_MAX_NESTING) {
        return ke_complain(reader, KE_BAD_VALUE, NULL,
                           "inline objects nest deeper than the limit of 64 levels");
    }
    // Each use reads the block again, which is work to be paid for like memory.
    const char *end = block->tail.chars > block->head.chars ? block->tail.chars : block->head.chars;
    return ke_spend(reader, (size_t)(end - block->head.chars));
}

ke_object *ke_object_for_block(ke_reader *reader, const ke_block *block) {
    ke_span class_name = ke_span_of(block->class_name);
    ke_layout *layout = ke_find_layout(reader->registry, class_name);
    reader->place.line = block->line;
    if (!layout) {
        ke_nearest nearest = ke_nearest_layout(reader->registry, class_name, &reader->hints_left);
        reader->name = class_name;
        ke_complain(reader, KE_UNKNOWN_CLASS, &nearest, "no class is called %.*s",
                    KE_SHOW(class_name));
        return NULL;
    }
    if (layout->is_actor) {
        ke_complain(reader, KE_BAD_LINE, NULL, "%s is an actor, so it cannot be an inline object",
                    layout->cls->name);
        return NULL;
    }
    ke_object *object = ke_instantiate(reader, layout, ke_intern(reader->registry, block->name));
    if (object) {
        object->place = reader->place;
    }
    return object;
}

static ke_object *build_object(ke_applier *applier, const ke_block *block) {
    ke_object *object = ke_object_for_block(&applier->reader, block);
    if (object) {
        ke_apply_block(applier, block, object);
    }
    return object;
}

static ke_object *make_object(ke_reader *reader, ke_span path, bool *known) {
    ke_applier *applier = (ke_applier *)reader;
    const ke_block *block = find_object(applier, path);
    if (!block) {
        ke_object *borrowed = applier->borrow_object ? applier->borrow_object(applier, path) : NULL;
        *known = borrowed != NULL;
        return borrowed;
    }
    *known = true;
    ke_map_put(&applier->used, (uint64_t)block->line, (void *)block);
    ke_place place = reader->place;
    ke_object *object = can_enter(applier, block) ? build_object(applier, block) : NULL;
    reader->place = place;
    return object;
}

void ke_applier_start(ke_applier *applier) {
    const ke_block *root = &applier->document->root;
    applier->reader.make_object = make_object;
    applier->reader.place.file = applier->path;
    for (const ke_block *block = root; block; block = ke_next_block(block, root)) {
        if (ke_block_is(block, "Object")) {
            index_object(applier, block, ke_span_of(block->name));
            index_object(applier, block, ke_header_value(block->head, "ObjName"));
        }
    }
}

void ke_applier_free(ke_applier *applier) {
    ke_map_free(&applier->objects);
    ke_map_free(&applier->used);
}

static void apply_line(ke_applier *applier, ke_span text, ke_object *object) {
    ke_reader *reader = &applier->reader;
    ke_span key, value;
    if (!ke_split_assignment(text, &key, &value)) {
        ke_complain(reader, KE_BAD_LINE, NULL, "`%.*s` is not Property=Value", KE_SHOW(text));
    } else if (!ke_span_is(key, "Name") &&
               !(applier->skips && applier->skips(applier, object, key))) {
        ke_assign(reader, object, key, value);
    }
}

static void apply_passage(ke_applier *applier, ke_passage passage, ke_object *object) {
    ke_lines lines = ke_passage_lines(passage);
    for (ke_line line; ke_next_line(&lines, &line);) {
        if (line.text.length) {
            applier->reader.place.line = line.number;
            apply_line(applier, line.text, object);
        }
    }
    ke_lines_free(&lines);
}

static void check_header(ke_reader *reader, const ke_block *block) {
    ke_span header = ke_before_comment(block->head);
    for (ke_span key, value; ke_take_header_pair(&header, &key, &value);) {
        if (!ke_span_is(key, "Class") && !ke_span_is(key, "Name") && !ke_span_is(key, "ObjName") &&
            !ke_span_is(key, "Archetype") && !memchr(block->head.chars, '*', block->head.length)) {
            reader->place.line = block->line;
            reader->name = key;
            ke_complain(reader, KE_UNKNOWN_NAME, NULL,
                        "a Begin line holds Class and Name; give %.*s a line of its own",
                        KE_SHOW(key));
            return;
        }
    }
}

void ke_apply_block(ke_applier *applier, const ke_block *block, ke_object *object) {
    if (block->parent) {
        check_header(&applier->reader, block);
    }
    applier->open[applier->depth++] = block;
    for (const ke_block *child = block->first_child; child; child = child->next) {
        apply_passage(applier, child->before, object);
    }
    apply_passage(applier, block->rest, object);
    applier->depth--;
}

void ke_report_unused_objects(ke_applier *applier, const ke_block *block) {
    ke_reader *reader = &applier->reader;
    for (const ke_block *child = block->first_child; child; child = child->next) {
        if (!ke_block_is(child, "Object") || ke_map_get(&applier->used, (uint64_t)child->line)) {
            continue;
        }
        const ke_layout *layout = ke_find_layout(reader->registry, ke_span_of(child->class_name));
        if (layout && layout->cls->def) {
            reader->place.line = child->line;
            ke_complain(reader, KE_DANGLING, NULL,
                        "no property holds the object %.80s; add a line like %s=%.80s", child->name,
                        ke_layout_is(layout, "KarmaParamsCollision") ? "KParams" : "Property",
                        child->name);
        }
    }
}

// A repeated key adds an element to a dynamic array, and the first in a section starts it afresh.
static void apply_key(ke_reader *reader, ke_object *object, ke_span key, ke_span value,
                      ke_map *started) {
    const ke_slot *slot = ke_find_slot(object->hidden->layout, key);
    if (!slot || !(slot->property->flags & KE_DYNAMIC) || ke_is_list(slot->property, value)) {
        ke_assign(reader, object, key, value);
        return;
    }
    bool is_first = !ke_map_get(started, (uint64_t)slot->index);
    ke_map_put(started, (uint64_t)slot->index, object);
    if (is_first && (!ke_assign(reader, object, key, ke_span_of("()")) || !value.length)) {
        return;
    }
    int count;
    ke_elements(slot->property, ke_slot_storage(object, slot), &count);
    char *element = ke_format("%s(%d)", slot->property->name, count);
    ke_assign(reader, object, ke_span_of(element), value);
    free(element);
}

void ke_apply_section(ke_reader *reader, const ke_ini_section *section, ke_object *object) {
    ke_reader before = *reader;
    reader->author = KE_BY_MOD;
    reader->bare_strings = true;
    reader->make_object = NULL;
    reader->place.file = section->path;
    ke_map started = {0};
    ke_lines lines = ke_lines_of(section->body.text, section->body.line);
    for (ke_span key, value; ke_ini_next(&lines, &key, &value, &reader->place.line);) {
        apply_key(reader, object, key, value, &started);
    }
    ke_map_free(&started);
    before.problems = reader->problems;
    before.hints_left = reader->hints_left;
    *reader = before;
}
