// Statements, of a function or of state code.
#include "script/compiler.h"

enum {
    DEEPEST_NESTING = 90
};

static void compile_statement(ke_compiler *c);

static ke_span peek(const ke_compiler *c) {
    ke_tokens next = c->tokens;
    ke_next_token(&next);
    return next.token;
}

static bool is_state_code(const ke_compiler *c) {
    return c->routine->modifiers & KE_UC_STATE_CODE;
}

// Whether a part of the expression may change a local while another part's value is waiting.
static bool assigns_within(const ke_node *node) {
    bool any = (node->left && node->left->may_assign) || (node->right && node->right->may_assign);
    for (int i = 0; i < node->count; i++) {
        any |= node->arguments[i] && node->arguments[i]->may_assign;
    }
    return any;
}

static void begin_expression(ke_compiler *c, const ke_node *node) {
    for (int i = 0; i < c->temporaries.count; i++) {
        c->temporaries.items[i].in_use = false;
    }
    c->copies_locals = assigns_within(node);
}

static ke_node *parse_condition(ke_compiler *c) {
    ke_expect_token(c, "(");
    ke_node *condition = ke_parse_expression(c);
    ke_expect_token(c, ")");
    return condition;
}

static int branch(ke_compiler *c, const ke_node *condition, bool wanted) {
    begin_expression(c, condition);
    return ke_compile_branch(c, condition, wanted, 0);
}

static int jump(ke_compiler *c, int chain) {
    return ke_emit(c, KE_OP_JUMP, chain, 0, 0, NULL);
}

// An assignment, or with no `value` an expression.
typedef struct ke_simple_statement {
    const ke_node *target, *value;
} ke_simple_statement;

static ke_simple_statement parse_simple(ke_compiler *c) {
    ke_simple_statement statement = {ke_parse_expression(c), NULL};
    statement.value = ke_accept(c, "=") ? ke_parse_expression(c) : NULL;
    return statement;
}

static void compile_simple(ke_compiler *c, ke_simple_statement statement) {
    const ke_node *node = statement.target;
    if (statement.value) {
        begin_expression(c, statement.value);
        c->copies_locals |=
            node->may_assign || (node->kind != KE_NODE_WORD && statement.value->may_assign);
        ke_compile_assignment(c, node, statement.value);
        return;
    }
    if (node->kind != KE_NODE_CALL && node->kind != KE_NODE_NEW && !node->may_assign &&
        node->kind < KE_NODE_PREFIX) {
        ke_point_at(c, node);
        ke_fail(c, "this does nothing; a statement assigns or calls");
    }
    begin_expression(c, node);
    c->statement = node;
    ke_compile_lvalue(c, node);
    c->statement = NULL;
}

static void compile_if(ke_compiler *c) {
    int ends = 0;
    for (;;) {
        int fails = branch(c, parse_condition(c), false);
        if (!ke_token_is_mark(&c->tokens, '}')) {
            compile_statement(c);
        }
        while (ke_token_is_mark(&c->tokens, ';') && ke_span_is(peek(c), "else")) {
            ke_next_token(&c->tokens);
        }
        bool has_else = ke_accept(c, "else");
        ends = has_else ? jump(c, ends) : ends;
        ke_patch(c, fails, ke_here(c));
        if (has_else && ke_accept(c, "if")) {
            continue;
        }
        if (has_else) {
            compile_statement(c);
        }
        ke_patch(c, ends, ke_here(c));
        return;
    }
}

static ke_loop *open_loop(ke_compiler *c, bool is_switch) {
    ke_loop *loop = ke_arena_alloc(&c->scratch, sizeof *loop);
    *loop = (ke_loop){.is_switch = is_switch, .outer = c->loop};
    return c->loop = loop;
}

static void close_loop(ke_compiler *c) {
    ke_patch(c, c->loop->breaks, ke_here(c));
    c->loop = c->loop->outer;
}

static int compile_loop_body(ke_compiler *c) {
    ke_loop *loop = open_loop(c, false);
    int start = ke_here(c);
    compile_statement(c);
    ke_patch(c, loop->continues, ke_here(c));
    return start;
}

// The test comes last, so that a pass takes one jump.
static void compile_loop(ke_compiler *c, const ke_node *condition, ke_simple_statement step) {
    int entry = jump(c, 0), start = compile_loop_body(c);
    if (step.target) {
        compile_simple(c, step);
    }
    ke_patch(c, entry, ke_here(c));
    ke_patch(c, condition ? branch(c, condition, true) : jump(c, 0), start);
    close_loop(c);
}

static void compile_while(ke_compiler *c) {
    compile_loop(c, parse_condition(c), (ke_simple_statement){0});
}

static void compile_for(ke_compiler *c) {
    ke_expect_token(c, "(");
    if (!ke_token_is_mark(&c->tokens, ';')) {
        compile_simple(c, parse_simple(c));
    }
    ke_expect_token(c, ";");
    const ke_node *condition = ke_token_is_mark(&c->tokens, ';') ? NULL : ke_parse_expression(c);
    ke_expect_token(c, ";");
    ke_simple_statement step =
        ke_token_is_mark(&c->tokens, ')') ? (ke_simple_statement){0} : parse_simple(c);
    ke_expect_token(c, ")");
    compile_loop(c, condition, step);
}

static void compile_do(ke_compiler *c) {
    int start = compile_loop_body(c);
    ke_patch(c, ke_accept(c, "until") ? branch(c, parse_condition(c), false) : jump(c, 0), start);
    close_loop(c);
}

static void assign_item(ke_compiler *c, const ke_node *variable, ke_operand item) {
    begin_expression(c, variable);
    ke_lvalue lvalue = ke_compile_lvalue(c, variable);
    ke_store(c, &lvalue, ke_coerce(c, item, ke_lvalue_type(c, &lvalue), true));
}

// `next` is one past the item's place in the lists.
static void assign_listed(ke_compiler *c, const ke_node *call, ke_operand next) {
    for (int i = 0; i < call->count && i < KE_MAX_PARAMETERS; i++) {
        if (c->iterated[i].type && call->arguments[i]) {
            ke_operand index = ke_new_slot(c, next.type),
                       item = ke_new_slot(c, ke_basic_type(c->iterated[i].type->type));
            ke_emit(c, KE_OP_SUBTRACT_INT, index.at, next.at, ke_int_constant(c, 1).at, NULL);
            ke_lvalue element = ke_element_lvalue(c, ke_value_lvalue(c->iterated[i]), index);
            ke_move(c, item, ke_load(c, &element));
            assign_item(c, call->arguments[i], item);
        }
    }
}

// The iterator gives a list, and the loop walks it.
static void compile_foreach(ke_compiler *c) {
    const ke_node *call = ke_parse_iterator(c);
    ke_point_at(c, call);
    if (call->kind != KE_NODE_CALL || call->count < 2 || !call->arguments[1]) {
        ke_fail(c, "foreach needs an iterator, as in AllActors(class'Actor', A)");
    }
    begin_expression(c, call);
    c->statement = call;
    c->wants_iterator = true;
    memset(c->iterated, 0, sizeof c->iterated);
    ke_operand list = ke_compile_value(c, call);
    c->statement = NULL;
    c->wants_iterator = false;
    if (list.type != ke_actor_list_type()) {
        ke_fail(c, "%.*s is no iterator", KE_SHOW(call->text));
    }
    ke_operand index = ke_new_slot(c, ke_basic_type(KE_INT)),
               item = ke_new_slot(c, ke_basic_type(KE_ACTOR));
    ke_move(c, index, ke_int_constant(c, 0));
    int start = ke_here(c);
    int ends = ke_emit(c, KE_OP_NEXT, 0, list.at, item.at, ke_keep(c, &index.at, sizeof index.at));
    assign_item(c, call->arguments[1], item);
    assign_listed(c, call, index);
    c->iterators++;
    compile_loop_body(c);
    c->iterators--;
    ke_patch(c, jump(c, 0), start);
    ke_patch(c, ends, ke_here(c));
    assign_item(c, call->arguments[1], item);
    close_loop(c);
}

static void compile_switch(ke_compiler *c) {
    const ke_node *node = parse_condition(c);
    begin_expression(c, node);
    ke_operand value = ke_compile_value(c, node), subject = ke_new_slot(c, value.type);
    ke_move(c, subject, value);
    ke_expect_token(c, "{");
    ke_loop *loop = open_loop(c, true);
    int untried = jump(c, 0), otherwise = -1;
    while (!ke_accept(c, "}")) {
        if (ke_accept(c, "case")) {
            int falls = jump(c, 0);
            ke_patch(c, untried, ke_here(c));
            node = ke_parse_expression(c);
            ke_expect_token(c, ":");
            begin_expression(c, node);
            untried = ke_jump_if(
                c, ke_apply_operator(c, ke_span_of("=="), subject, ke_compile_value(c, node)),
                false, 0);
            ke_patch(c, falls, ke_here(c));
        } else if (ke_span_is(c->tokens.token, "default") && ke_span_is(peek(c), ":")) {
            ke_next_token(&c->tokens);
            ke_next_token(&c->tokens);
            otherwise = ke_here(c);
        } else {
            compile_statement(c);
        }
    }
    ke_patch(c, untried, otherwise < 0 ? ke_here(c) : otherwise);
    c->loop = loop;
    close_loop(c);
}

static void compile_break(ke_compiler *c) {
    if (!c->loop) {
        ke_fail(c, "break needs a loop or a switch around it");
    }
    c->loop->breaks = jump(c, c->loop->breaks);
    ke_expect_token(c, ";");
}

static void compile_continue(ke_compiler *c) {
    ke_loop *loop = c->loop;
    while (loop && loop->is_switch) {
        loop = loop->outer;
    }
    if (!loop) {
        ke_fail(c, "continue needs a loop around it");
    }
    loop->continues = jump(c, loop->continues);
    ke_expect_token(c, ";");
}

static void compile_return(ke_compiler *c) {
    if (is_state_code(c)) {
        ke_fail(c, "state code cannot return; use Stop");
    }
    const ke_parameter *result = &c->routine->signature->result;
    if (!ke_token_is_mark(&c->tokens, ';')) {
        const ke_node *node = ke_parse_expression(c);
        if (!result->type) {
            ke_fail(c, "%s has no result, so it cannot return a value", c->routine->name.text);
        }
        begin_expression(c, node);
        ke_move(c, (ke_operand){result->type, result->at, false, false},
                ke_compile_as(c, node, result->type));
    }
    ke_emit(c, KE_OP_RETURN, 0, 0, 0, NULL);
    ke_expect_token(c, ";");
}

static ke_label *label_called(ke_compiler *c, ke_span name) {
    for (int i = 0; i < c->labels.count; i++) {
        if (ke_span_equal(c->labels.items[i].name, name)) {
            return &c->labels.items[i];
        }
    }
    ke_array_push(&c->labels, (ke_label){name, c->line, -1, 0});
    return &c->labels.items[c->labels.count - 1];
}

static void compile_goto(ke_compiler *c) {
    const ke_node *node = ke_parse_expression(c);
    begin_expression(c, node);
    if (is_state_code(c)) {
        bool is_bare = node->kind == KE_NODE_WORD && !ke_find_slot(c->layout, node->text);
        ke_name name = ke_intern_span(c->registry, node->text);
        ke_operand label = is_bare ? ke_constant(c, ke_basic_type(KE_NAME), &name)
                                   : ke_compile_as(c, node, ke_basic_type(KE_NAME));
        ke_emit(c, KE_OP_GOTO_LABEL, 0, label.at, 0, NULL);
    } else {
        ke_label *label = label_called(
            c, node->kind == KE_NODE_NAME ? (ke_span){node->text.chars + 1, node->text.length - 2}
                                          : node->text);
        label->jumps = jump(c, label->jumps);
    }
    ke_expect_token(c, ";");
}

static void compile_label(ke_compiler *c) {
    ke_label *label = label_called(c, ke_expect_word(c));
    ke_next_token(&c->tokens);
    if (label->start >= 0) {
        ke_fail(c, "there is already a label %.*s", KE_SHOW(label->name));
    }
    label->start = ke_here(c);
    if (is_state_code(c)) {
        ke_array_push(&c->entries,
                      (ke_entry_point){ke_intern_span(c->registry, label->name), 0, label->start});
    }
}

static void compile_assert(ke_compiler *c) {
    int holds = branch(c, ke_parse_expression(c), true);
    ke_emit(c, KE_OP_ASSERT, 0, 0, 0, NULL);
    ke_patch(c, holds, ke_here(c));
    ke_expect_token(c, ";");
}

void ke_declare_local(ke_compiler *c, ke_operand local) {
    ke_span name = ke_span_of(local.type->name);
    if (ke_dictionary_get(&c->locals, name)) {
        ke_fail(c, "there is already a variable %s here", local.type->name);
    }
    ke_dictionary_put(&c->locals, name,
                      memcpy(ke_arena_alloc(&c->scratch, sizeof local), &local, sizeof local));
    ke_array_push(&c->local_names, local.type->name);
}

static void compile_locals(ke_compiler *c) {
    if (is_state_code(c)) {
        ke_fail(c, "state code has no locals; declare a var in the class");
    }
    ke_uc_variable variable = {0};
    ke_parse_type(c, &variable);
    do {
        ke_declare_local(c, ke_new_slot(c, ke_parse_variable(c, &variable)));
    } while (ke_accept(c, ","));
    ke_expect_token(c, ";");
}

static void compile_block(ke_compiler *c) {
    while (!ke_accept(c, "}")) {
        compile_statement(c);
    }
}

static void finish_state_statement(ke_compiler *c, int start) {
    ke_emit(c, KE_OP_CHECK_STATE, 0, 0, 0, NULL);
    if (c->waits) {
        ke_entry_point entry = c->entries.items[c->entries.count - 1];
        int done = c->wait_until ? ke_emit(c, KE_OP_IF_TRUE, 0, c->wait_until - 1, 0, NULL) : 0;
        ke_emit(c, KE_OP_WAIT, c->entries.count, 0, 0, NULL);
        entry.latent_calls++;
        entry.start = c->wait_until ? start : ke_here(c);
        ke_array_push(&c->entries, entry);
        ke_patch(c, done, ke_here(c));
    }
    c->wait_until = 0;
    c->waits = false;
}

static bool compile_keyword(ke_compiler *c) {
    static const struct {
        const char *word;
        void (*compile)(ke_compiler *c);
        const char *before; // what must follow for it to be the keyword, if anything
    } keywords[] = {{"{", compile_block, NULL},
                    {"if", compile_if, NULL},
                    {"for", compile_for, "("},
                    {"while", compile_while, "("},
                    {"do", compile_do, NULL},
                    {"foreach", compile_foreach, NULL},
                    {"switch", compile_switch, "("},
                    {"break", compile_break, ";"},
                    {"continue", compile_continue, ";"},
                    {"return", compile_return, NULL},
                    {"goto", compile_goto, NULL},
                    {"assert", compile_assert, NULL},
                    {"local", compile_locals, NULL}};
    ke_span next = peek(c);
    for (int i = 0; i < KE_COUNT(keywords); i++) {
        bool fits =
            keywords[i].before ? ke_span_is(next, keywords[i].before) : !ke_span_is(next, "=");
        if (fits && ke_accept(c, keywords[i].word)) {
            keywords[i].compile(c);
            return true;
        }
    }
    return false;
}

static void compile_statement(ke_compiler *c) {
    c->place = c->tokens.token;
    c->line = c->tokens.token_line;
    if (++c->depth > DEEPEST_NESTING) {
        ke_fail(c, "this nests deeper than the limit of %d levels", DEEPEST_NESTING);
    }
    if (ke_token_is_word(&c->tokens) && ke_span_is(peek(c), ":")) {
        compile_label(c);
    } else if (is_state_code(c) && !c->entries.count) {
        ke_fail(c, "state code starts with a label, such as Begin:");
    } else if (is_state_code(c) && ke_span_is(peek(c), ";") && ke_accept(c, "Stop")) {
        ke_emit(c, KE_OP_STOP, 0, 0, 0, NULL);
        ke_expect_token(c, ";");
    } else if (!ke_accept(c, ";") && !compile_keyword(c)) {
        int start = ke_here(c);
        compile_simple(c, parse_simple(c));
        ke_expect_token(c, ";");
        if (is_state_code(c)) {
            finish_state_statement(c, start);
        }
    }
    c->depth--;
}

void ke_compile_body(ke_compiler *c) {
    if (is_state_code(c)) {
        while (c->tokens.token.length) {
            compile_statement(c);
        }
    } else if (c->routine->modifiers & KE_UC_HAS_BODY) {
        ke_expect_token(c, "{");
        compile_block(c);
    }
    ke_emit(c, is_state_code(c) ? KE_OP_STOP : KE_OP_RETURN, 0, 0, 0, NULL);
    for (int i = 0; i < c->labels.count; i++) {
        const ke_label *label = &c->labels.items[i];
        if (label->start < 0) {
            c->place = label->name;
            c->line = label->line;
            ke_fail(c, "this function has no label %.*s", KE_SHOW(label->name));
        }
        ke_patch(c, label->jumps, label->start);
    }
}
