// The compiler of one routine. Statements go straight from tokens to code; an expression is a tree
// first. The first error ends the work, by a long jump, and all memory is in the compiler's arrays
// and arenas.
#pragma once

#include "script/code.h"
#include "syntax/uc_tokens.h"

#include <setjmp.h>

typedef enum ke_node_kind {
    KE_NODE_NUMBER,
    KE_NODE_STRING,
    KE_NODE_NAME,
    KE_NODE_OBJECT, // `text` is the path and `left` the type's word
    KE_NODE_WORD,
    KE_NODE_MEMBER,     // left.text
    KE_NODE_INDEX,      // left[right]
    KE_NODE_CALL,       // of `left`, which is a word or a member
    KE_NODE_CLASS_CAST, // class<text>(left)
    KE_NODE_PREFIX,
    KE_NODE_POSTFIX,
    KE_NODE_BINARY,
    KE_NODE_NEW, // of the class `left`
} ke_node_kind;

typedef struct ke_node {
    ke_node_kind kind;
    ke_span text;
    int line, height;
    bool may_assign; // it or something in it may change a local
    struct ke_node *left, *right;
    struct ke_node **arguments; // NULL for one that is left out
    int count;
} ke_node;

typedef struct ke_operand {
    const ke_property *type; // NULL for what a function with no result gives
    int at;
    bool is_temporary, is_constant;
} ke_operand;

typedef enum ke_root {
    KE_ROOT_VALUE, // cannot be assigned
    KE_ROOT_LOCAL,
    KE_ROOT_PROPERTY,
    KE_ROOT_DEFAULT,
} ke_root;

typedef struct ke_path_step {
    const ke_property *array;
    int offset, index;
    struct ke_path_step *previous;
} ke_path_step;

// Where a value is. Its object and its indices have been evaluated, but no address has been taken,
// since any call may move an array.
typedef struct ke_lvalue {
    ke_root root;
    ke_operand base; // the value itself, or its object or class
    ke_access *access;
    const ke_property *type;
    ke_path_step *last; // index
    int offset;         // past that
    bool is_length;     // of the array `type`
    bool is_const;
    bool keeps_length; // a store past an array's end is lost, and does not grow it
} ke_lvalue;

// Jumps that wait for their target are chained through it, from 1.
typedef struct ke_loop {
    int breaks, continues;
    bool is_switch;
    struct ke_loop *outer;
} ke_loop;

typedef struct ke_label {
    ke_span name;
    int line, start, jumps; // `start` is -1 until it is met
} ke_label;

typedef struct ke_temporary {
    int at, size;
    bool in_use;
} ke_temporary;

typedef struct ke_compiler {
    ke_routine *routine;
    ke_layout *layout;
    ke_registry *registry;
    ke_arena *kept, scratch;
    jmp_buf on_error;
    ke_tokens tokens;
    ke_span place; // what is being compiled
    int line, depth;

    KE_ARRAY(ke_instruction) code;
    KE_ARRAY(char) image;
    KE_ARRAY(ke_frame_slot) owned;
    KE_ARRAY(ke_temporary) temporaries;
    KE_ARRAY(ke_entry_point) entries;
    KE_ARRAY(ke_label) labels;
    ke_dictionary locals; // of ke_operand
    KE_ARRAY(const char *) local_names;
    ke_map constants;
    int last_target; // of a jump; no instruction before it may be merged with a later one
    ke_loop *loop;
    int iterators;            // around this statement
    bool copies_locals;       // since this expression may change one after reading it
    const ke_node *statement; // the only call that may be latent, or an iterator
    bool wants_iterator, waits;
    int wait_until; // where a latent call left the bool that ends its wait, plus 1
    ke_operand iterated[KE_MAX_PARAMETERS]; // arrays from the last iterator, by argument
} ke_compiler;

// emit.c
_Noreturn void ke_fail(ke_compiler *c, const char *format, ...) KE_PRINTF(2);
void ke_point_at(ke_compiler *c, const ke_node *node);
void *ke_keep(ke_compiler *c, const void *bytes, size_t size);
// For a jump, `a` is a chain and so is the result.
int ke_emit(ke_compiler *c, ke_opcode op, int a, int b, int third, const void *data);
// The last instruction, if it has just computed that temporary and could compute anything else.
ke_instruction *ke_producer_of(ke_compiler *c, ke_operand value);
int ke_jump_if(ke_compiler *c, ke_operand condition, bool wanted, int chain);
int ke_here(ke_compiler *c);
void ke_patch(ke_compiler *c, int chain, int target);
int ke_reserve(ke_compiler *c, size_t size);
// It lasts for the whole call; a temporary lasts for one statement.
ke_operand ke_new_slot(ke_compiler *c, const ke_property *type);
ke_operand ke_new_temporary(ke_compiler *c, const ke_property *type);
// A NULL value is zero.
ke_operand ke_constant(ke_compiler *c, const ke_property *type, const void *value);
ke_operand ke_int_constant(ke_compiler *c, int32_t value);
void ke_move(ke_compiler *c, ke_operand to, ke_operand from);
ke_operand ke_copy_of(ke_compiler *c, ke_operand value);

// parse.c
bool ke_accept(ke_compiler *c, const char *token);
void ke_expect_token(ke_compiler *c, const char *token);
ke_span ke_expect_word(ke_compiler *c);
ke_node *ke_parse_expression(ke_compiler *c);
ke_node *ke_parse_iterator(ke_compiler *c);
void ke_parse_type(ke_compiler *c, ke_uc_variable *variable);
// The name and size that follow a type.
const ke_property *ke_parse_variable(ke_compiler *c, ke_uc_variable *variable);

// convert.c
enum {
    KE_NO_CONVERSION = 1000
};
// NULL if no type has that name.
const ke_property *ke_type_called(ke_compiler *c, ke_span name);
const ke_property *ke_resolve_type(ke_compiler *c, const ke_uc_variable *variable);
bool ke_is_scriptless_class(ke_span name);
const ke_property *ke_object_type(ke_compiler *c, const ke_layout *layout);
const ke_property *ke_class_type(ke_compiler *c, const char *limit);
// The class of a reference, or the limit of a class. Object if it is not known.
ke_layout *ke_layout_of_type(ke_compiler *c, const ke_property *type);
const char *ke_describe_type(ke_compiler *c, const ke_property *type);
// How far from mild an unasked conversion is.
int ke_conversion_cost(ke_compiler *c, const ke_property *from, const ke_property *to,
                       bool coerces);
ke_operand ke_coerce(ke_compiler *c, ke_operand value, const ke_property *to, bool coerces);
// With no check that it makes sense.
ke_operand ke_cast(ke_compiler *c, ke_operand value, const ke_property *to);

// lvalues.c
ke_lvalue ke_value_lvalue(ke_operand value);
ke_lvalue ke_property_lvalue(ke_compiler *c, ke_root root, ke_operand base, const ke_layout *layout,
                             const ke_slot *slot, const ke_node *through);
ke_lvalue ke_element_lvalue(ke_compiler *c, ke_lvalue array, ke_operand index);
// The type that script sees.
const ke_property *ke_lvalue_type(ke_compiler *c, const ke_lvalue *lvalue);
ke_operand ke_load(ke_compiler *c, const ke_lvalue *lvalue);
// Grows the arrays on the way to it, as a store would. Later stores to it then grow nothing.
void ke_reach(ke_compiler *c, ke_lvalue *lvalue);
void ke_store(ke_compiler *c, const ke_lvalue *lvalue, ke_operand value);
void ke_edit_array(ke_compiler *c, const ke_lvalue *array, ke_opcode op, int first, int second);

// expressions.c
ke_lvalue ke_compile_lvalue(ke_compiler *c, const ke_node *node);
ke_operand ke_compile_value(ke_compiler *c, const ke_node *node);
ke_operand ke_compile_as(ke_compiler *c, const ke_node *node, const ke_property *type);
// Adds to the chain the jumps that are taken when the condition is as wanted.
int ke_compile_branch(ke_compiler *c, const ke_node *node, bool wanted, int chain);
void ke_compile_assignment(ke_compiler *c, const ke_node *target, const ke_node *value);
ke_operand ke_compile_self(ke_compiler *c);
// The class that `X.static` or `X.default` means. A NULL node is the function's own.
ke_operand ke_compile_class_of(ke_compiler *c, const ke_node *node);
// The object whose member is wanted.
ke_operand ke_as_object(ke_compiler *c, ke_operand value);
enum {
    KE_MOST_OUTERS = 8
};
// Replaces the object by its Outer, if its class is `within` another.
bool ke_find_outer(ke_compiler *c, ke_operand *object);
bool ke_node_is(const ke_node *node, ke_node_kind kind, const char *text);
void ke_check_access(ke_compiler *c, const ke_layout *owner, bool is_private, bool is_protected,
                     const char *name);

// operators.c
// 0 if it is no binary operator.
int ke_precedence(ke_compiler *c, ke_span symbol);
bool ke_has_operator(ke_compiler *c, ke_span symbol, unsigned kind);
ke_operand ke_compile_operator(ke_compiler *c, const ke_node *node);
ke_operand ke_apply_operator(ke_compiler *c, ke_span symbol, ke_operand left, ke_operand right);

// calls.c
ke_operand ke_compile_call(ke_compiler *c, const ke_node *node);
ke_operand ke_call_operator(ke_compiler *c, ke_routine *routine, const ke_operand *arguments);

// The variable that holds the object of a delegate. NULL if that is no delegate.
const ke_slot *ke_delegate_target(const ke_layout *layout, const char *name);

// statements.c
void ke_declare_local(ke_compiler *c, ke_operand local);
void ke_compile_body(ke_compiler *c);
