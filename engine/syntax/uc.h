// What a .uc file declares. The spans are of the file's text, which must outlive it.
#pragma once

#include "syntax/t3d.h"

#include <karmic/engine/containers.h>

typedef struct ke_uc_variable {
    ke_span name, category;
    ke_span type, type_owner; // `Owner.Type`
    ke_span limiter;          // `class<Limiter>`
    ke_span size;             // of a fixed array: a number, a const, or another array
    bool is_dynamic;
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
    ke_span name, value;
} ke_uc_constant;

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
    int function_count, first_function_line; // of those with a body
    ke_t3d defaults;
    ke_arena arena;
} ke_uc;

// Reads all that it can into a zeroed `script`. An error means that the file is cut short or has no
// class, and a warning that one declaration was passed over.
void ke_uc_parse(ke_uc *script, const char *path, ke_span text, ke_log *log);
void ke_uc_free(ke_uc *script);
