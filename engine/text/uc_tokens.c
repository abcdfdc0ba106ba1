#include "text/uc_tokens.h"

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

static bool looking_at(const ke_tokens *t, char first, char second) {
    return t->end - t->at >= 2 && t->at[0] == first && t->at[1] == second;
}

static void advance(ke_tokens *t) {
    t->line += ends_line(*t->at) && !looking_at(t, '\r', '\n');
    t->at++;
}

static void skip_block_comment(ke_tokens *t) {
    int line = t->line;
    for (t->at += 2; t->at < t->end; advance(t)) {
        if (looking_at(t, '*', '/')) {
            t->at += 2;
            return;
        }
    }
    t->comment_line = line;
}

static void skip_space(ke_tokens *t) {
    while (t->at < t->end) {
        if (ke_is_space(*t->at)) {
            advance(t);
        } else if (*t->at == '#' || looking_at(t, '/', '/')) {
            while (t->at < t->end && !ends_line(*t->at)) {
                t->at++;
            }
        } else if (looking_at(t, '/', '*')) {
            skip_block_comment(t);
        } else if (looking_at(t, '\xc2', '\xa0')) {
            t->at += 2;
        } else {
            return;
        }
    }
}

// A quote that is never closed ends with its line.
static void skip_quoted(ke_tokens *t) {
    char quote = *t->at++;
    while (t->at < t->end && !ends_line(*t->at)) {
        bool escape = looking_at(t, '\\', quote) || looking_at(t, '\\', '\\');
        char c = *t->at;
        t->at += 1 + escape;
        if (c == quote) {
            return;
        }
    }
}

void ke_next_token(ke_tokens *t) {
    skip_space(t);
    const char *start = t->at;
    t->token_line = t->line;
    if (start < t->end && (*start == '"' || *start == '\'')) {
        skip_quoted(t);
    } else if (start < t->end && ke_is_word(*t->at++)) {
        while (t->at < t->end && ke_is_word(*t->at) && !looking_at(t, '\xc2', '\xa0')) {
            t->at++;
        }
    }
    t->token = ke_span_between(start, t->at);
}
