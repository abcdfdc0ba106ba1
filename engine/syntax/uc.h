// What a .uc file declares. The spans are of the file's text, which must outlive it.
#pragma once

#include "syntax/t3d.h"

#include <karmic/engine/containers.h>

enum {
    KE_UC_CONST = 1 << 0,
    KE_UC_PRIVATE = 1 << 1,
    KE_UC_PROTECTED = 1 << 2,
    KE_UC_STATIC = 1 << 3,
    KE_UC_FINAL = 1 << 4,
    KE_UC_SINGULAR = 1 << 5,
    KE_UC_NATIVE = 1 << 6,
    KE_UC_LATENT = 1 << 7,
    KE_UC_ITERATOR = 1 << 8,
    KE_UC_DELEGATE = 1 << 9,
    KE_UC_OPERATOR = 1 << 10,
    KE_UC_PREFIX = 1 << 11,
    KE_UC_POSTFIX = 1 << 12,
    KE_UC_IGNORED = 1 << 13, // named by a state's `ignores`
    KE_UC_STATE_CODE = 1 << 14,
    KE_UC_HAS_BODY = 1 << 15,
    KE_UC_HIDDEN = 1 << 16,
};

// After a delegate's name, it names the variable that holds the delegate's object.
#define KE_DELEGATE_TARGET "_DelegateTarget"
// The variable that holds the Outer of a class that is `within` another.
#define KE_WITHIN "WithinObject"

typedef struct ke_uc_variable {
    ke_span name, category;
    ke_span type, type_owner; // `Owner.Type`
    ke_span limiter;          // `class<Limiter>`
    ke_span size;             // of a fixed array: a number, a const, or another array
    bool is_dynamic;
    unsigned modifiers; // KE_UC_ bits
    int line;
    struct ke_uc_variable *next;
} ke_uc_variable;

// An enum, whose members are bare names, or a struct.
typedef struct ke_uc_type {
    ke_span name, parent;
    bool is_enum;
    ke_uc_variable *members;
    int member_count, line;
} ke_uc_type;

typedef struct ke_uc_constant {
    ke_span name, value; // the first token of `text`
    ke_span text;
} ke_uc_constant;

// A function, or a state's code, which has no name.
typedef struct ke_uc_function {
    ke_span name, state;
    ke_span text; // from the type of the result to the end of the body
    int line;     // where that starts
    unsigned modifiers;
    int precedence;
} ke_uc_function;

typedef struct ke_uc_state {
    ke_span name, parent;
    bool is_auto;
} ke_uc_state;

typedef struct ke_uc {
    ke_span name, parent; // the name is empty if the file declares no class
    int line;
    bool is_abstract;
    ke_uc_variable *variables;
    int variable_count;
    KE_ARRAY(ke_uc_type *) types;
    KE_ARRAY(ke_uc_constant) constants;
    KE_ARRAY(ke_uc_state) states;
    KE_ARRAY(ke_uc_function) functions;
    int function_count; // of the functions and states that have a body
    ke_t3d defaults;
    ke_arena arena;
} ke_uc;

// Reads all that it can into a zeroed `script`. An error means that the file is cut short or has no
// class, and a warning that one declaration was passed over.
void ke_uc_parse(ke_uc *script, const char *path, ke_span text, ke_log *log);
void ke_uc_free(ke_uc *script);
