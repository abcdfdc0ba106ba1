// Loads and stores. A property that C declares, and a default, are changed in a copy that is then
// set as a whole, so that each change is checked.
#include "script/compiler.h"

ke_lvalue ke_value_lvalue(ke_operand value) {
    return (ke_lvalue){.root = KE_ROOT_VALUE, .base = value, .type = value.type};
}

ke_lvalue ke_property_lvalue(ke_compiler *c, ke_root root, ke_operand base, const ke_layout *layout,
                             const ke_slot *slot, const ke_node *through) {
    while (slot->index < layout->first_slot) {
        layout = layout->parent;
    }
    while (through && through->kind == KE_NODE_INDEX) {
        through = through->left;
    }
    const ke_property *property = slot->property;
    ke_check_access(c, layout, property->flags & KE_PRIVATE, property->flags & KE_PROTECTED,
                    property->name);
    ke_access access = {slot, layout, through ? ke_keep_span(c->registry, through->text) : "",
                        NULL};
    return (ke_lvalue){.root = root,
                       .base = base,
                       .access = ke_keep(c, &access, sizeof access),
                       .type = property,
                       .is_const = property->flags & KE_CONST && root != KE_ROOT_DEFAULT};
}

ke_lvalue ke_element_lvalue(ke_compiler *c, ke_lvalue array, ke_operand index) {
    ke_path_step *step = ke_arena_alloc(&c->scratch, sizeof *step);
    ke_property element = ke_element_of(array.type);
    *step = (ke_path_step){array.type, array.offset, index.at, array.last};
    array.is_const &= !(array.type->flags & KE_DYNAMIC); // as in the original
    array.last = step;
    array.offset = 0;
    array.type = ke_keep(c, &element, sizeof element);
    return array;
}

// A frame never owns an object outright.
static const ke_property *held_type(ke_compiler *c, const ke_property *type) {
    if (type->type != KE_OBJECT || type->flags & KE_SHARED) {
        return type;
    }
    ke_property *shared = ke_keep(c, type, sizeof *type);
    shared->flags |= KE_SHARED;
    return shared;
}

static bool is_instigator(const ke_lvalue *lvalue) {
    return lvalue->access && lvalue->access->slot->field >= 0 && lvalue->type->type == KE_ACTOR &&
           !lvalue->type->class_name && !strcmp(lvalue->type->name, "Instigator");
}

const ke_property *ke_lvalue_type(ke_compiler *c, const ke_lvalue *lvalue) {
    const ke_property *type = lvalue->type;
    if (lvalue->is_length || (type->type == KE_INT64 && !ke_is_array(type))) {
        return ke_basic_type(KE_INT);
    }
    if (is_instigator(lvalue)) {
        return ke_type_called(c, ke_span_of("Pawn"));
    }
    return type->type == KE_DOUBLE && !ke_is_array(type) ? ke_basic_type(KE_FLOAT)
                                                         : held_type(c, type);
}

static bool is_in_frame(const ke_lvalue *lvalue) {
    return lvalue->root <= KE_ROOT_LOCAL && !lvalue->last && !lvalue->is_length;
}

static bool is_own_variable(const ke_lvalue *lvalue) {
    const ke_slot *slot = lvalue->root == KE_ROOT_PROPERTY ? lvalue->access->slot : NULL;
    return slot && lvalue->base.at == KE_SELF && slot->field < 0 && !slot->property->compute;
}

// An element of a local dynamic array, of four bytes.
static bool is_local_element(const ke_lvalue *lvalue) {
    const ke_path_step *step = lvalue->last;
    return lvalue->root <= KE_ROOT_LOCAL && step && !step->previous &&
           step->array->flags & KE_DYNAMIC && ke_element_size(step->array) == 4;
}

static void emit_steps(ke_compiler *c, const ke_path_step *step, bool writes) {
    if (step) {
        emit_steps(c, step->previous, writes);
        ke_emit(c, KE_OP_AT_ELEMENT, step->offset, step->index, writes, step->array);
    }
}

static void emit_address(ke_compiler *c, const ke_lvalue *lvalue, bool writes) {
    ke_opcode op = lvalue->root <= KE_ROOT_LOCAL     ? KE_OP_AT_LOCAL
                   : lvalue->root == KE_ROOT_DEFAULT ? KE_OP_AT_DEFAULT
                   : is_own_variable(lvalue)         ? KE_OP_AT_SELF
                                                     : KE_OP_AT_OBJECT;
    ke_emit(c, op, op == KE_OP_AT_SELF ? lvalue->access->slot->index : 0, lvalue->base.at, writes,
            lvalue->access);
    emit_steps(c, lvalue->last, writes && !lvalue->keeps_length);
}

static ke_operand load_as_stored(ke_compiler *c, const ke_lvalue *lvalue) {
    const ke_property *type = held_type(c, lvalue->type);
    int size = (int)ke_value_size(type);
    ke_operand value = ke_new_temporary(c, type);
    if (size == 4 && !lvalue->last && !lvalue->offset && is_own_variable(lvalue)) {
        ke_emit(c, KE_OP_LOAD_SELF_4, value.at, lvalue->access->slot->index, 0, lvalue->access);
    } else if (size == 4 && is_local_element(lvalue)) {
        ke_emit(c, KE_OP_LOAD_ELEMENT_4, value.at, lvalue->base.at + lvalue->last->offset,
                lvalue->last->index, lvalue->last->array);
    } else {
        emit_address(c, lvalue, false);
        ke_emit(c,
                ke_is_owned(type) ? KE_OP_LOAD_OWNED
                : size == 4       ? KE_OP_LOAD_4
                                  : KE_OP_LOAD,
                value.at, lvalue->offset, size, type);
    }
    return value;
}

ke_operand ke_load(ke_compiler *c, const ke_lvalue *lvalue) {
    if (!lvalue->type) {
        ke_fail(c, "this gives no value");
    }
    if (lvalue->is_length) {
        ke_operand length = ke_new_temporary(c, ke_basic_type(KE_INT));
        emit_address(c, lvalue, false);
        ke_emit(c, KE_OP_LENGTH, length.at, lvalue->offset, 0, NULL);
        return length;
    }
    ke_operand value = lvalue->base;
    if (!is_in_frame(lvalue)) {
        value = load_as_stored(c, lvalue);
    } else if (lvalue->type != value.type) { // a member
        value = (ke_operand){held_type(c, lvalue->type), value.at + lvalue->offset, false, false};
    }
    if (is_in_frame(lvalue) && lvalue->root == KE_ROOT_LOCAL && c->copies_locals) {
        value = ke_copy_of(c, value);
    }
    return value.type == ke_none_type() ? value : ke_cast(c, value, ke_lvalue_type(c, lvalue));
}

static bool is_set_whole(const ke_lvalue *lvalue) {
    return lvalue->root == KE_ROOT_DEFAULT ||
           (lvalue->root == KE_ROOT_PROPERTY &&
            (lvalue->access->slot->field >= 0 || lvalue->access->slot->property->compute));
}

static ke_lvalue begin_change(ke_compiler *c, const ke_lvalue *lvalue) {
    if (lvalue->root == KE_ROOT_VALUE || lvalue->is_const) {
        ke_fail(c, "%s",
                lvalue->is_const ? "this is const, so it cannot be changed"
                                 : "only a variable can be changed");
    }
    if (!is_set_whole(lvalue)) {
        return *lvalue;
    }
    ke_lvalue whole = {.root = lvalue->root,
                       .base = lvalue->base,
                       .access = lvalue->access,
                       .type = lvalue->access->slot->property};
    ke_lvalue copy = *lvalue;
    bool replaces_all =
        lvalue->type == whole.type && !lvalue->is_length && !ke_is_array(whole.type);
    copy.root = KE_ROOT_LOCAL;
    copy.base =
        replaces_all ? ke_new_temporary(c, held_type(c, whole.type)) : load_as_stored(c, &whole);
    return copy;
}

static void end_change(ke_compiler *c, const ke_lvalue *lvalue, const ke_lvalue *changed) {
    if (is_set_whole(lvalue)) {
        ke_emit(c, lvalue->root == KE_ROOT_DEFAULT ? KE_OP_SET_DEFAULT : KE_OP_SET_FIELD,
                changed->base.at, lvalue->base.at, 0, lvalue->access);
    }
}

void ke_edit_array(ke_compiler *c, const ke_lvalue *array, ke_opcode op, int first, int second) {
    ke_lvalue changed = *array;
    changed.is_const = false;
    changed = begin_change(c, &changed);
    emit_address(c, &changed, true);
    ke_emit(c, op, changed.offset, first, second, held_type(c, changed.type));
    end_change(c, array, &changed);
}

void ke_reach(ke_compiler *c, ke_lvalue *lvalue) {
    if (lvalue->last && lvalue->root != KE_ROOT_VALUE && !lvalue->is_const &&
        !is_set_whole(lvalue)) {
        emit_address(c, lvalue, true);
        lvalue->keeps_length = true;
    }
}

void ke_store(ke_compiler *c, const ke_lvalue *lvalue, ke_operand value) {
    if (lvalue->is_length) {
        ke_edit_array(c, lvalue, KE_OP_SET_LENGTH,
                      ke_coerce(c, value, ke_basic_type(KE_INT), false).at, 0);
        return;
    }
    if (!lvalue->type) {
        ke_fail(c, "only a variable can be changed");
    }
    const ke_property *type = held_type(c, lvalue->type);
    value = ke_cast(c, ke_coerce(c, value, ke_lvalue_type(c, lvalue), false), type);
    ke_lvalue to = begin_change(c, lvalue);
    int size = (int)ke_value_size(type);
    if (is_in_frame(&to)) {
        ke_move(c, (ke_operand){type, to.base.at + to.offset, false, false}, value);
    } else if (size == 4 && !to.last && !to.offset && is_own_variable(&to)) {
        ke_emit(c, KE_OP_STORE_SELF_4, to.access->slot->index, value.at, 0, to.access);
    } else if (size == 4 && is_local_element(&to) && !to.keeps_length) {
        ke_emit(c, KE_OP_STORE_ELEMENT_4, to.base.at + to.last->offset, value.at, to.last->index,
                to.last->array);
    } else {
        emit_address(c, &to, true);
        ke_emit(c,
                ke_is_owned(type) ? KE_OP_STORE_OWNED
                : size == 4       ? KE_OP_STORE_4
                                  : KE_OP_STORE,
                to.offset, value.at, size, type);
    }
    end_change(c, lvalue, &to);
}
