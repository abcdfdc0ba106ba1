// The start of a function's declaration, up to its parameters.
#pragma once

#include "syntax/uc.h"
#include "syntax/uc_tokens.h"

// The KE_UC_ bit that a word stands for, or 0.
unsigned ke_uc_modifier(ke_span word);
// Fills in all but the state and the end of the text. False, taking nothing, if no function is
// next.
bool ke_uc_read_head(ke_tokens *tokens, ke_uc_function *function);
