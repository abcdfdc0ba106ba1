// Instructions, jumps and the slots of the frame.
#include "script/compiler.h"

enum {
    LARGEST_FRAME = 1 << 20, // bytes
    WIDEST_QUOTE = 160,      // characters of a line of source
    LARGEST_TEMPORARY = 16,  // bytes; a larger one is rare, and is not used again
};

static void quote_source(const ke_compiler *c, ke_text *out) {
    const ke_text *file = &c->routine->source->text;
    const char *at = c->place.chars, *start = at, *end = at, *limit = file->chars + file->length;
    if ((uintptr_t)at - (uintptr_t)file->chars > file->length) {
        return; // in another class's const
    }
    while (start > file->chars && start[-1] != '\n' && start[-1] != '\r') {
        start--;
    }
    while (end < limit && *end != '\n' && *end != '\r') {
        end++;
    }
    ke_text_printf(out, " (column %d", (int)(at - start) + 1);
    ke_span line = ke_span_trim(ke_span_between(start, end));
    if (line.length <= WIDEST_QUOTE) {
        ke_text_printf(out, " of `%.*s`", (int)line.length, line.chars);
    }
    ke_text_add_char(out, ')');
}

void ke_fail(ke_compiler *c, const char *format, ...) {
    ke_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    ke_text_vprintf(&text, format, arguments);
    va_end(arguments);
    quote_source(c, &text);
    c->routine->error = ke_arena_string(c->kept, text.chars);
    c->routine->error_line = c->line;
    ke_text_free(&text);
    longjmp(c->on_error, 1);
}

void ke_point_at(ke_compiler *c, const ke_node *node) {
    c->place = node->text;
    c->line = node->line;
}

void *ke_keep(ke_compiler *c, const void *bytes, size_t size) {
    return size ? memcpy(ke_arena_alloc(c->kept, size), bytes, size) : NULL;
}

int ke_emit(ke_compiler *c, ke_opcode op, int a, int b, int third, const void *data) {
    ke_array_push(&c->code, (ke_instruction){op, a, b, third, data, c->line});
    return c->code.count;
}

ke_instruction *ke_producer_of(ke_compiler *c, ke_operand value) {
    ke_instruction *last =
        c->code.count > c->last_target ? &c->code.items[c->code.count - 1] : NULL;
    return last && value.is_temporary && last->op < KE_OP_IF_LESS_INT && last->a == value.at ? last
                                                                                             : NULL;
}

int ke_jump_if(ke_compiler *c, ke_operand condition, bool wanted, int chain) {
    ke_instruction *last = ke_producer_of(c, condition);
    if (!last || last->op < KE_OP_LESS_INT || last->op > KE_OP_UNEQUAL_FLOAT) {
        return ke_emit(c, wanted ? KE_OP_IF_TRUE : KE_OP_IF_FALSE, chain, condition.at, 0, NULL);
    }
    // No float is NaN, so the opposite of `b < c` is `c <= b`: its neighbour in the list.
    int test = (int)last->op - KE_OP_LESS_INT, b = last->b, third = last->c;
    *last = (ke_instruction){(ke_opcode)(KE_OP_IF_LESS_INT + (wanted ? test : test ^ 1)),
                             chain,
                             wanted ? b : third,
                             wanted ? third : b,
                             NULL,
                             last->line};
    return c->code.count;
}

int ke_here(ke_compiler *c) {
    return c->last_target = c->code.count;
}

// In the finished code a jump counts from itself.
void ke_patch(ke_compiler *c, int chain, int target) {
    while (chain) {
        ke_instruction *jump = &c->code.items[chain - 1];
        int next = jump->a;
        jump->a = target - (chain - 1);
        chain = next;
    }
}

int ke_reserve(ke_compiler *c, size_t size) {
    size_t alignment = size > 4 ? 8 : 4,
           at = ((size_t)c->image.count + alignment - 1) & ~(alignment - 1);
    if (at + size > LARGEST_FRAME) {
        ke_fail(c, "this function's values are past the limit of 1 MB; use a dynamic array");
    }
    ke_array_resize(&c->image, (int)(at + size));
    return (int)at;
}

ke_operand ke_new_slot(ke_compiler *c, const ke_property *type) {
    ke_operand slot = {type, ke_reserve(c, ke_value_size(type)), false, false};
    if (ke_is_owned(type)) {
        ke_array_push(&c->owned, (ke_frame_slot){type, slot.at});
    }
    return slot;
}

ke_operand ke_new_temporary(ke_compiler *c, const ke_property *type) {
    int size = (int)ke_value_size(type);
    bool is_reused = !ke_is_owned(type) && size <= LARGEST_TEMPORARY;
    for (int i = 0; is_reused && i < c->temporaries.count; i++) {
        ke_temporary *old = &c->temporaries.items[i];
        if (!old->in_use && old->size == size) {
            old->in_use = true;
            return (ke_operand){type, old->at, true, false};
        }
    }
    ke_operand slot = ke_new_slot(c, type);
    slot.is_temporary = true;
    if (is_reused) {
        ke_array_push(&c->temporaries, (ke_temporary){slot.at, size, true});
    }
    return slot;
}

ke_operand ke_constant(ke_compiler *c, const ke_property *type, const void *value) {
    size_t size = ke_value_size(type);
    uint32_t bits = 0;
    bool is_word = size == sizeof bits;
    if (is_word && value) {
        memcpy(&bits, value, sizeof bits);
    }
    const int *known = is_word ? ke_map_get(&c->constants, bits) : NULL;
    int at = known ? *known : ke_reserve(c, size);
    if (value) {
        memcpy(c->image.items + at, value, size);
    }
    if (is_word && !known) {
        ke_map_put(&c->constants, bits,
                   memcpy(ke_arena_alloc(&c->scratch, sizeof at), &at, sizeof at));
    }
    return (ke_operand){type, at, false, true};
}

ke_operand ke_int_constant(ke_compiler *c, int32_t value) {
    return ke_constant(c, ke_basic_type(KE_INT), &value);
}

void ke_move(ke_compiler *c, ke_operand to, ke_operand from) {
    int size = (int)ke_value_size(to.type);
    ke_instruction *producer = ke_producer_of(c, from);
    if (ke_is_owned(to.type)) {
        ke_emit(c, KE_OP_COPY, to.at, from.at, 0, to.type);
    } else if (producer) {
        producer->a = to.at;
    } else {
        ke_emit(c,
                size == 1   ? KE_OP_MOVE_1
                : size == 4 ? KE_OP_MOVE_4
                : size == 8 ? KE_OP_MOVE_8
                            : KE_OP_MOVE,
                to.at, from.at, size, NULL);
    }
}

ke_operand ke_copy_of(ke_compiler *c, ke_operand value) {
    ke_operand copy = ke_new_temporary(c, value.type);
    value.is_temporary = false;
    ke_move(c, copy, value);
    return copy;
}
