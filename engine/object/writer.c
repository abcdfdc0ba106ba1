// Objects as the lines of a .t3d block.
#include "object/loader.h"
#include "object/value.h"

enum {
    DEEPEST_INLINE = 16 // in a saved game, well within what the reader takes
};

typedef struct writer {
    const ke_object *object;
    const struct writer *outer; // of the block that holds this one
    ke_saver *saver;            // or NULL, to write copies
    ke_text *out;
    int depth;
    bool is_saved_game;
    ke_dictionary names; // of this block's inline objects
    ke_arena arena;
} writer;

static void indent(const writer *w) {
    for (int i = 0; i < w->depth; i++) {
        ke_text_add(w->out, "    ");
    }
}

static const char *writable_name(const ke_object *object) {
    ke_span own = ke_span_of(object->name.text), rest = own;
    return own.length && ke_take_word(&rest).length == own.length ? own.chars : object->cls->name;
}

static const char *choose_name(writer *w, const ke_object *object) {
    ke_text name = {0};
    ke_text_add(&name, writable_name(object));
    while (ke_dictionary_get(&w->names, ke_span_of(name.chars))) {
        ke_text_printf(&name, "_%u", w->names.count);
    }
    char *kept = ke_arena_string(&w->arena, name.chars);
    ke_dictionary_put(&w->names, ke_span_of(kept), kept);
    ke_text_free(&name);
    return kept;
}

static void write_properties(writer w);

static const char *refer_to_shared(writer *w, const ke_object *object) {
    ke_saver *saver = w->saver;
    intptr_t number = (intptr_t)ke_map_get(&saver->numbers, (uintptr_t)object);
    if (!number) {
        ke_array_push(&saver->shared, object);
        number = saver->shared.count;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        ke_map_put(&saver->numbers, (uintptr_t)object, (void *)number);
    }
    char *path = ke_format(KE_SHARED_OBJECT ".%d", (int)number);
    const char *kept = ke_arena_string(&w->arena, path);
    free(path);
    return kept;
}

// Writes the object's block, ahead of the line that is being made to refer to it.
static const char *write_inline(void *context, const ke_object *object) {
    writer *w = context;
    if (w->saver && (object->hidden->references > 1 || w->depth > DEEPEST_INLINE)) {
        return refer_to_shared(w, object);
    }
    for (const writer *open = w; open; open = open->outer) {
        if (open->object == object) {
            return NULL; // a copy cannot hold itself
        }
    }
    const char *name = choose_name(w, object);
    indent(w);
    ke_text_printf(w->out, "Begin Object Class=%s Name=%s\n", object->cls->name, name);
    write_properties(
        (writer){object, w, w->saver, w->out, w->depth + 1, .is_saved_game = w->is_saved_game});
    indent(w);
    ke_text_add(w->out, "End Object\n");
    return name;
}

static void write_line(writer *w, const ke_property *property, int index, const void *value) {
    ke_text line = {0};
    ke_text_add(&line, property->name);
    if (index >= 0) {
        ke_text_printf(&line, "(%d)", index);
    }
    ke_text_add_char(&line, '=');
    ke_value_format((ke_formatter){&line, false, write_inline, w}, property, value);
    indent(w);
    ke_text_add(w->out, line.chars);
    ke_text_add_char(w->out, '\n');
    ke_text_free(&line);
}

// What other references can reach may have changed unseen, and must keep its identity.
static void note_sharing(void *found, void *element) {
    const ke_object *object = *(ke_object **)element;
    if (!object || *(bool *)found || !object->hidden->counted) {
        return;
    }
    *(bool *)found = !object->owner || object->hidden->references > 1;
    if (!*(bool *)found) {
        ke_object_visit(object, KE_OBJECT, note_sharing, found);
    }
}

static void write_property(writer *w, const ke_object *object, const ke_slot *slot) {
    const ke_property *property = slot->property;
    const ke_layout *layout = object->hidden->layout;
    const char *value = ke_slot_value(object, slot);
    bool shares = false;
    if (w->saver) {
        ke_value_visit(property, value, KE_OBJECT, note_sharing, &shares);
    }
    const char *usual = shares ? NULL : ke_slot_value(layout->defaults, slot);
    bool is_output = property->flags & (KE_READ_ONLY | KE_HIDDEN);
    bool same = usual && ke_value_equal(property, value, usual);
    if ((is_output && !w->is_saved_game) || (same && !ke_slot_is_set(object, slot)) ||
        ke_find_slot(layout, ke_span_of(property->name)) != slot) {
        return;
    }
    if (!property->count) {
        write_line(w, property, -1, value);
        return;
    }
    ke_property element = ke_element_of(property);
    size_t size = ke_element_size(property);
    for (int i = 0; i < property->count; i++) {
        if (!usual || (same && !i) ||
            !ke_value_equal(&element, value + i * size, usual + i * size)) {
            write_line(w, &element, i, value + i * size);
        }
    }
}

static void write_properties(writer w) {
    const ke_object *object = w.object;
    const ke_layout *layout = object->hidden->layout;
    const ke_variables *variables = object->hidden->variables;
    for (int i = 0; i < layout->field_count; i++) {
        write_property(&w, object, layout->fields[i]);
    }
    for (int i = 0; variables && i < variables->list.count; i++) {
        write_property(&w, object, variables->list.items[i]->slot);
    }
    ke_dictionary_free(&w.names);
    ke_arena_free(&w.arena);
}

void ke_object_write(const ke_object *object, ke_text *out, int depth, bool is_saved_game) {
    write_properties(
        (writer){.object = object, .out = out, .depth = depth, .is_saved_game = is_saved_game});
}

void ke_save_object(ke_saver *saver, const ke_object *object, ke_text *out) {
    write_properties(
        (writer){.object = object, .saver = saver, .out = out, .depth = 1, .is_saved_game = true});
}

void ke_save_shared(ke_saver *saver, ke_text *out) {
    for (int i = 0; i < saver->shared.count; i++) {
        const ke_object *object = saver->shared.items[i];
        ke_text_printf(out, "Begin " KE_SHARED_OBJECT " Class=%s Name=%s\n", object->cls->name,
                       writable_name(object));
        ke_save_object(saver, object, out);
        ke_text_add(out, "End " KE_SHARED_OBJECT "\n");
    }
    ke_array_free(&saver->shared);
    ke_map_free(&saver->numbers);
}
