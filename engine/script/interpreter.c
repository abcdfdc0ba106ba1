// Runs instructions. Each one ends by jumping straight to the next one's label.
#include "script/vm.h"

#include <float.h>

#define AS(type, offset) (*(type *)(frame + (offset)))
#define INT(x) AS(int32_t, i->x)
#define BITS(x) AS(uint32_t, i->x)
#define FLOAT(x) AS(float, i->x)
#define BYTE(x) AS(uint8_t, i->x)
#define VECTOR(x) AS(kp_vec3, i->x)
#define OBJECT(x) (i->x == KE_SELF ? call->self : ke_live_object(frame + i->x))

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DISPATCH() goto *labels[i->op]
#define DO(name, work)                                                                             \
    name:                                                                                          \
    work;                                                                                          \
    i++;                                                                                           \
    DISPATCH()
// For what may warn, call, or be abandoned.
#define SLOWLY(work)                                                                               \
    call->at = i;                                                                                  \
    work;                                                                                          \
    if (vm->abandoned) {                                                                           \
        goto leave;                                                                                \
    }
#define DO_SLOWLY(name, work) DO(name, SLOWLY(work))
#define DO_FLOAT(name, value)                                                                      \
    DO(name, FLOAT(a) = (value); if (!(fabsf(FLOAT(a)) <= FLT_MAX)){                               \
        SLOWLY(ke_vm_make_finite(vm, ke_basic_type(KE_FLOAT), &FLOAT(a)))})
#define DO_VECTOR(name, value)                                                                     \
    DO(name, VECTOR(a) = (value); if (!is_modest(VECTOR(a))){                                      \
        SLOWLY(ke_vm_make_finite(vm, ke_basic_type(KE_VECTOR), &VECTOR(a)))})
#define JUMP_IF(name, condition)                                                                   \
    name:                                                                                          \
    if (!(condition)) {                                                                            \
        i++;                                                                                       \
        DISPATCH();                                                                                \
    }                                                                                              \
    if (i->a <= 0 && ++vm->steps > vm->step_limit) {                                               \
        goto run_away;                                                                             \
    }                                                                                              \
    i += i->a;                                                                                     \
    DISPATCH()
#define COMPARE(name, condition)                                                                   \
    DO(name, BYTE(a) = (condition));                                                               \
    JUMP_IF(IF_##name, condition)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool is_modest(kp_vec3 v) {
    return fabsf(v.x + v.y + v.z) <= FLT_MAX;
}

static inline int32_t divide(int32_t a, int32_t b) {
    return b == 0 ? 0 : b == -1 ? (int32_t)(0 - (uint32_t)a) : a / b;
}

static inline ke_variable *own_variable(ke_vm *vm, ke_activation *call, const ke_instruction *i,
                                        int index) {
    ke_variable *const *dense = call->self->hidden->dense;
    if (dense && dense[index]) {
        return dense[index];
    }
    call->at = i;
    return ke_vm_variable(vm, call->self, ((const ke_access *)i->data)->slot);
}

static inline char *for_writing(ke_variable *variable, bool writes) {
    variable->set |= writes;
    return (char *)variable->value;
}

static inline char *word_element(ke_vm *vm, ke_activation *call, const ke_instruction *i,
                                 char *array, int index) {
    const ke_any_array *items = (ke_any_array *)array;
    if ((unsigned)index < (unsigned)items->count) {
        return items->items + (size_t)index * 4;
    }
    call->at = i;
    return ke_element_address(vm, i->data, array, index, i->op == KE_OP_STORE_ELEMENT_4);
}

static inline void load(char *to, const char *address, int offset, size_t size) {
    if (address) {
        memmove(to, address + offset, size);
    } else {
        memset(to, 0, size);
    }
}

static inline void store(char *address, int offset, const char *from, size_t size) {
    if (address) {
        memmove(address + offset, from, size);
    }
}

static void load_owned(ke_vm *vm, const ke_property *type, char *to, const char *address,
                       int offset) {
    if (address) {
        ke_vm_copy(vm, type, to, address + offset);
    } else {
        ke_value_clear(type, to);
    }
}

static bool is_none(ke_vm *vm, ke_activation *call, const ke_instruction *i) {
    const char *target = call->frame + i->b;
    if (i->c ? *(const ke_class *const *)target != NULL : ke_live_object(target) != NULL) {
        return false;
    }
    call->at = i;
    ke_vm_warn(vm, "Accessed None: %s, for a call", (const char *)i->data);
    return true;
}

static bool take_next(char *frame, const ke_instruction *i) {
    const ke_actor_list *list = &AS(ke_actor_list, i->b);
    int32_t *index = &AS(int32_t, *(const int *)i->data);
    while (*index < list->count && !ke_is_alive(list->items[*index])) {
        ++*index;
    }
    AS(ke_actor *, i->c) = *index < list->count ? list->items[(*index)++] : NULL;
    return AS(ke_actor *, i->c) != NULL;
}

static void load_self(const ke_activation *call, const ke_instruction *i) {
    if (((const ke_property *)i->data)->type == KE_ACTOR) {
        *(ke_object **)(call->frame + i->a) = call->self;
    } else {
        ke_vm_set_object(call->frame + i->a, call->self);
    }
}

static void begin_wait(ke_vm *vm, const ke_activation *call, int entry) {
    const ke_routine *routine = call->routine;
    ke_script_records *script = &((ke_actor *)call->self)->records.script;
    script->label = routine->code->entries[entry].label;
    script->latent_calls = routine->code->entries[entry].latent_calls;
    script->code_class = routine->layout->cls;
    script->code_state = routine->state;
    script->code_hash = routine->code->hash;
    script->wake_time = ke_level_time(vm->level) + vm->sleep;
    vm->sleep = 0;
}

static void stop(ke_actor *actor) {
    unsigned restarts = actor->link->restarts;
    ke_restart_state_code(actor, (ke_name){0});
    actor->link->restarts = restarts;
    actor->records.script.label = (ke_name){0};
}

// A call on the same object, of a function that owns nothing, stays within ke_execute.
static inline bool is_quick(const ke_vm *vm, const ke_activation *call, const ke_call_site *site) {
    const ke_layout *layout = call->layout;
    uint32_t state =
        call->self && layout->is_actor ? ((ke_actor *)call->self)->records.state.id : 0;
    return site->is_quick && layout == site->layout && state == site->state &&
           (call->self || site->routine->modifiers & KE_UC_STATIC) &&
           ke_has_room(vm, site->routine->code);
}

static inline ke_activation *enter_quickly(ke_vm *vm, ke_activation *caller,
                                           const ke_call_site *site) {
    ke_activation *call = &vm->quick_calls[vm->depth];
    const ke_signature *signature = site->routine->signature;
    call->routine = site->routine;
    call->self = caller->self;
    call->layout = caller->layout;
    call->at = NULL;
    ke_open_frame(vm, call);
    for (int i = 0; i < signature->count; i++) {
        ke_move_bytes(call->frame + signature->parameters[i].at, caller->frame + site->arguments[i],
                      signature->parameters[i].size);
    }
    return call;
}

static inline ke_activation *return_quickly(ke_vm *vm, const ke_activation *call) {
    ke_activation *caller = call->caller;
    const ke_call_site *site = caller->at->data;
    const ke_parameter *result = &site->signature->result;
    if (result->size) {
        ke_move_bytes(caller->frame + site->result,
                      call->frame + call->routine->signature->result.at, result->size);
    }
    ke_close_frame(vm, call);
    return caller;
}

// NOLINTNEXTLINE(readability-function-size, readability-function-cognitive-complexity)
void ke_execute(ke_vm *vm, ke_activation *call, const ke_instruction *start) {
#define LABEL(name) &&name, // NOLINT(bugprone-macro-parentheses)
    static const void *const labels[] = {KE_OPCODES(LABEL)};
    const ke_activation *outermost = call;
    const ke_instruction *i = start;
    char *frame = call->frame, *at = NULL;
    DISPATCH();

    // clang-format off
    DO(MOVE_1, BYTE(a) = BYTE(b));
    DO(MOVE_4, memmove(frame + i->a, frame + i->b, 4));
    DO(MOVE_8, memmove(frame + i->a, frame + i->b, 8));
    DO(MOVE, memmove(frame + i->a, frame + i->b, (size_t)i->c));
    DO(ADD_INT, BITS(a) = BITS(b) + BITS(c));
    DO(SUBTRACT_INT, BITS(a) = BITS(b) - BITS(c));
    DO(MULTIPLY_INT, BITS(a) = BITS(b) * BITS(c));
    DO(DIVIDE_INT, INT(a) = divide(INT(b), INT(c)));
    DO(AND, BITS(a) = BITS(b) & BITS(c));
    DO(OR, BITS(a) = BITS(b) | BITS(c));
    DO(XOR, BITS(a) = BITS(b) ^ BITS(c));
    DO(SHIFT_LEFT, BITS(a) = BITS(b) << (BITS(c) & 31));
    DO(SHIFT_RIGHT, INT(a) = INT(b) >> (BITS(c) & 31));
    DO(SHIFT_UNSIGNED, BITS(a) = BITS(b) >> (BITS(c) & 31));
    DO_FLOAT(ADD_FLOAT, FLOAT(b) + FLOAT(c));
    DO_FLOAT(SUBTRACT_FLOAT, FLOAT(b) - FLOAT(c));
    DO_FLOAT(MULTIPLY_FLOAT, FLOAT(b) * FLOAT(c));
    DO_FLOAT(DIVIDE_FLOAT, FLOAT(b) / FLOAT(c));
    DO_VECTOR(ADD_VECTOR, kp_add(VECTOR(b), VECTOR(c)));
    DO_VECTOR(SUBTRACT_VECTOR, kp_sub(VECTOR(b), VECTOR(c)));
    DO_VECTOR(SCALE_VECTOR, kp_scale(VECTOR(b), FLOAT(c)));
    DO_FLOAT(DOT, kp_dot(VECTOR(b), VECTOR(c)));
    DO_VECTOR(CROSS, kp_cross(VECTOR(b), VECTOR(c)));
    DO(INT_TO_FLOAT, FLOAT(a) = (float)INT(b));
    DO(FLOAT_TO_INT, INT(a) = ke_truncate(FLOAT(b)));
    DO(BYTE_TO_INT, INT(a) = BYTE(b));
    DO(INT_TO_BYTE, BYTE(a) = (uint8_t)INT(b));
    DO(NOT, BYTE(a) = !BYTE(b));
    COMPARE(LESS_INT, INT(b) < INT(c));
    COMPARE(AT_MOST_INT, INT(b) <= INT(c));
    COMPARE(EQUAL_INT, INT(b) == INT(c));
    COMPARE(UNEQUAL_INT, INT(b) != INT(c));
    COMPARE(LESS_FLOAT, FLOAT(b) < FLOAT(c));
    COMPARE(AT_MOST_FLOAT, FLOAT(b) <= FLOAT(c));
    COMPARE(EQUAL_FLOAT, FLOAT(b) == FLOAT(c));
    COMPARE(UNEQUAL_FLOAT, FLOAT(b) != FLOAT(c));
    JUMP_IF(JUMP, true);
    JUMP_IF(IF_TRUE, BYTE(b));
    JUMP_IF(IF_FALSE, !BYTE(b));
    JUMP_IF(IF_NONE, is_none(vm, call, i));
    JUMP_IF(NEXT, !take_next(frame, i));

    DO(AT_LOCAL, at = frame + i->b);
    DO(AT_SELF, at = for_writing(own_variable(vm, call, i, i->a), i->c));
    DO_SLOWLY(AT_OBJECT, at = ke_property_address(vm, OBJECT(b), (ke_access *)i->data, i->c));
    DO_SLOWLY(AT_DEFAULT,
              at = ke_default_address(vm, AS(const ke_class *, i->b), (ke_access *)i->data));
    DO_SLOWLY(AT_ELEMENT,
              at = at ? ke_element_address(vm, i->data, at + i->a, INT(b), i->c) : NULL);
    DO(LOAD_4, load(frame + i->a, at, i->b, 4));
    DO(LOAD, load(frame + i->a, at, i->b, (size_t)i->c));
    DO_SLOWLY(LOAD_OWNED, load_owned(vm, i->data, frame + i->a, at, i->b));
    DO(LOAD_SELF_4, memcpy(frame + i->a, own_variable(vm, call, i, i->b)->value, 4));
    DO(LOAD_ELEMENT_4, load(frame + i->a, word_element(vm, call, i, frame + i->b, INT(c)), 0, 4));
    DO(STORE_4, store(at, i->a, frame + i->b, 4));
    DO(STORE, store(at, i->a, frame + i->b, (size_t)i->c));
    DO_SLOWLY(STORE_OWNED, if (at) { ke_vm_copy(vm, i->data, at + i->a, frame + i->b); });
    DO(STORE_SELF_4, memcpy(for_writing(own_variable(vm, call, i, i->a), true), frame + i->b, 4));
    DO_SLOWLY(STORE_ELEMENT_4,
              store(word_element(vm, call, i, frame + i->a, INT(c)), 0, frame + i->b, 4));
    DO(LENGTH, INT(a) = at ? ((ke_any_array *)(at + i->b))->count : 0);
    DO_SLOWLY(SET_LENGTH, if (at) { ke_vm_edit_array(vm, i, at + i->a, INT(b), 0); });
INSERT:
    DO_SLOWLY(REMOVE, if (at) { ke_vm_edit_array(vm, i, at + i->a, INT(b), INT(c)); });
    DO_SLOWLY(SET_FIELD, ke_vm_set_field(vm, OBJECT(b), (ke_access *)i->data, frame + i->a));
    DO_SLOWLY(SET_DEFAULT, ke_vm_set_default(vm, AS(const ke_class *, i->b), (ke_access *)i->data,
                                             frame + i->a));

    DO_SLOWLY(COPY, ke_vm_copy(vm, i->data, frame + i->a, frame + i->b));
    DO(CLEAR, ke_value_clear(i->data, frame + i->a));
    DO_SLOWLY(CONVERT, ke_vm_convert(vm, i->data, frame + i->a, frame + i->b));
    DO_SLOWLY(OPERATE,
              ((const ke_operation *)i->data)->run(vm, frame + i->a, frame + i->b, frame + i->c));
    DO_SLOWLY(EQUAL, BYTE(a) = ke_vm_equal(vm, i->data, frame + i->b, frame + i->c));
    DO(SELF, load_self(call, i));
    DO(OWN_CLASS, AS(const ke_class *, i->a) = call->layout->cls);
    DO_SLOWLY(NEW,
              ke_vm_new(vm, frame + i->a, AS(const ke_class *, i->b), ke_string_at(frame + i->c),
                        frame + *(const int *)i->data));
CALL:
    call->at = i;
    if (is_quick(vm, call, i->data)) {
        call = enter_quickly(vm, call, i->data);
        frame = call->frame;
        i = call->routine->code->instructions;
        DISPATCH();
    }
    SLOWLY(ke_vm_call(vm, call, (ke_call_site *)i->data));
    i++;
    DISPATCH();
    DO_SLOWLY(NATIVE, ke_vm_call_native(vm, call, i->data, call->self));
    DO(CHECK_STATE, if (call->self->destroyed ||
                        ((ke_actor *)call->self)->link->restarts != vm->restarts) { return; });
    // clang-format on

GOTO_LABEL:
    call->at = i;
    ke_restart_state_code((ke_actor *)call->self, AS(ke_name, i->b));
    return;
STOP:
    stop((ke_actor *)call->self);
    return;
WAIT:
    begin_wait(vm, call, i->a);
    return;
ASSERT:
    call->at = i;
    ke_vm_warn(vm, "an assert failed");
    if (call->routine->modifiers & KE_UC_STATE_CODE) {
        stop((ke_actor *)call->self);
    }
RETURN:
    if (call == outermost) {
        return;
    }
    call = return_quickly(vm, call);
    frame = call->frame;
    i = call->at + 1;
    DISPATCH();
run_away:
    call->at = i;
    ke_run_away(vm, NULL);
leave:
    while (call != outermost) {
        call = return_quickly(vm, call);
    }
}
