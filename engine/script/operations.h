// The language's own operators, and what every object can say of itself.
#pragma once

#include "script/code.h"

enum {
    KE_SWAPS = 1 << 0, // the instruction takes the right operand first
    KE_COERCES = 1 << 1,
};

typedef struct ke_overload {
    const char *symbol;
    ke_type left, right, result; // a prefix operator has no right
    ke_opcode op;
    unsigned flags;
    ke_operation operation; // for KE_OP_OPERATE
} ke_overload;

// Ends with {0}. Of two that fit as well, the first is taken.
extern const ke_overload ke_overloads[];

extern const ke_operation ke_class_of_object, ke_name_of_object, ke_outer_of_object,
    ke_level_of_actor, ke_is_being_destroyed, ke_volume_of_actor;

// The same bits on every machine, which libm's do not promise. Not finite where there is no answer.
double ke_exp(double x);
double ke_log_e(double x);
