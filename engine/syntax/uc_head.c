#include "syntax/uc_head.h"

static const struct {
    const char *word;
    unsigned bit;
    bool declares;
} modifiers[] = {
    {"function", 0, true},
    {"event", 0, true},
    {"simulated", 0, false},
    {"static", KE_UC_STATIC, false},
    {"final", KE_UC_FINAL, false},
    {"native", KE_UC_NATIVE, false},
    {"intrinsic", KE_UC_NATIVE, false},
    {"exec", 0, false},
    {"private", KE_UC_PRIVATE, false},
    {"protected", KE_UC_PROTECTED, false},
    {"public", 0, false},
    {"const", KE_UC_CONST, false},
    {"singular", KE_UC_SINGULAR, false},
    {"latent", KE_UC_LATENT, false},
    {"iterator", KE_UC_ITERATOR, false},
    {"coerce", 0, false},
    {"noexport", 0, false},
    {"delegate", KE_UC_DELEGATE, true},
    {"operator", KE_UC_OPERATOR, true},
    {"preoperator", KE_UC_PREFIX, true},
    {"postoperator", KE_UC_POSTFIX, true},
};

static int find_modifier(ke_span word) {
    for (int i = 0; i < KE_COUNT(modifiers); i++) {
        if (ke_span_is(word, modifiers[i].word)) {
            return i;
        }
    }
    return -1;
}

unsigned ke_uc_modifier(ke_span word) {
    int found = find_modifier(word);
    return found < 0 ? 0 : modifiers[found].bit;
}

// The number in `native(256)` or `operator(20)`.
static int read_number(ke_tokens *t) {
    double number = 0;
    ke_next_token(t);
    ke_read_number(t->token, &number);
    ke_next_token(t);
    ke_next_token(t);
    return number > 0 && number < 256 ? (int)number : 0;
}

static bool read_modifiers(ke_tokens *t, ke_uc_function *function) {
    bool declares = false;
    for (int found; (found = find_modifier(t->token)) >= 0;) {
        ke_tokens next = *t;
        ke_next_token(&next);
        unsigned bit = modifiers[found].bit;
        if (ke_token_is_mark(&next, '(')) {
            if (!(bit & (KE_UC_NATIVE | KE_UC_OPERATOR))) {
                break; // the word is the function's name
            }
            int number = read_number(&next);
            function->precedence = bit == KE_UC_OPERATOR ? number : function->precedence;
        }
        function->modifiers |= bit;
        declares |= modifiers[found].declares;
        *t = next;
    }
    return declares;
}

bool ke_uc_read_head(ke_tokens *tokens, ke_uc_function *function) {
    ke_tokens t = *tokens;
    if (!read_modifiers(&t, function) || ke_token_is_mark(&t, ':')) {
        return false;
    }
    function->text = t.token;
    function->line = t.token_line;
    function->name = ke_span_of("");
    while (t.token.length && !strchr("({;", t.token.chars[0]) && !ke_span_is(t.token, "var") &&
           !ke_span_is(t.token, "defaultproperties")) {
        ke_span name = function->name;
        bool joins = name.length && !ke_is_word(name.chars[0]) && !ke_token_is_word(&t) &&
                     ke_span_end(name) == t.token.chars;
        function->name = joins ? ke_span_between(name.chars, ke_span_end(t.token)) : t.token;
        ke_next_token(&t);
    }
    *tokens = t;
    return true;
}
