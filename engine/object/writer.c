// Objects as the lines of a .t3d block.
#include "object/loader.h"
#include "object/value.h"

typedef struct writer {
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

static const char *choose_name(writer *w, const ke_object *object) {
    ke_span own = ke_span_of(object->name.text), rest = own;
    bool usable = own.length && ke_take_word(&rest).length == own.length;
    ke_text name = {0};
    ke_text_add(&name, usable ? own.chars : object->cls->name);
    while (ke_dictionary_get(&w->names, ke_span_of(name.chars))) {
        ke_text_printf(&name, "_%u", w->names.count);
    }
    char *kept = ke_arena_string(&w->arena, name.chars);
    ke_dictionary_put(&w->names, ke_span_of(kept), kept);
    ke_text_free(&name);
    return kept;
}

// Writes the object's block, ahead of the line that is being made to refer to it.
static const char *write_inline(void *context, const ke_object *object) {
    writer *w = context;
    const char *name = choose_name(w, object);
    indent(w);
    ke_text_printf(w->out, "Begin Object Class=%s Name=%s\n", object->cls->name, name);
    ke_object_write(object, w->out, w->depth + 1, w->is_saved_game);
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

static void write_property(writer *w, const ke_object *object, const ke_slot *slot) {
    const ke_property *property = slot->property;
    const ke_layout *layout = object->hidden->layout;
    const char *value = ke_slot_value(object, slot);
    const char *usual = ke_slot_value(layout->defaults, slot);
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

void ke_object_write(const ke_object *object, ke_text *out, int depth, bool is_saved_game) {
    writer w = {.out = out, .depth = depth, .is_saved_game = is_saved_game};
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
