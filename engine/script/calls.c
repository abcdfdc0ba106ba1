// Calls, and what looks like one: casts, vect and rot, ArrayCount, and an array's Insert and
// Remove.
#include "script/compiler.h"

typedef struct ke_callee {
    ke_call_site site;
    const ke_layout *layout, *from; // where to look, as for ke_function_in
    ke_name state;
    const ke_node *through;
    ke_routine *declared; // NULL for a function that only C declares
} ke_callee;

const ke_slot *ke_delegate_target(const ke_layout *layout, const char *name) {
    char *text = ke_format("%s" KE_DELEGATE_TARGET, name);
    const ke_slot *slot = ke_find_slot(layout, ke_span_of(text));
    free(text);
    const ke_property *members =
        slot && slot->property->type == KE_STRUCT ? slot->property->structure->members : NULL;
    bool is_ours = members && slot->property->flags & KE_HIDDEN && members[0].type == KE_OBJECT &&
                   !ke_is_array(&members[0]) && members[1].type == KE_BOOL &&
                   !ke_is_array(&members[1]);
    return is_ours ? slot : NULL;
}

static void need_arguments(ke_compiler *c, const ke_node *node, int count) {
    bool fits = node->count == count;
    for (int i = 0; fits && i < count; i++) {
        fits = node->arguments[i] != NULL;
    }
    if (!fits) {
        ke_fail(c, "%.*s takes %d argument%s", KE_SHOW(node->text), count, count == 1 ? "" : "s");
    }
}

static ke_operand compile_triple(ke_compiler *c, const ke_node *node, ke_type whole, ke_type part) {
    char bytes[3 * 4];
    need_arguments(c, node, 3);
    for (size_t i = 0; i < 3; i++) {
        ke_operand value = ke_compile_value(c, node->arguments[i]);
        if (!value.is_constant || (value.type->type != KE_INT && value.type->type != part)) {
            ke_fail(c, "%.*s takes literal %s; set the members of a variable instead",
                    KE_SHOW(node->text), part == KE_INT ? "ints" : "numbers");
        }
        int at = ke_cast(c, value, ke_basic_type(part)).at;
        memcpy(bytes + 4 * i, c->image.items + at, 4);
    }
    return ke_constant(c, ke_basic_type(whole), bytes);
}

static const ke_property *enum_argument(ke_compiler *c, const ke_node *node) {
    ke_span name = node->kind == KE_NODE_OBJECT
                       ? (ke_span){node->text.chars + 1, node->text.length - 2}
                       : node->text;
    const ke_property *type = ke_type_called(c, ke_span_after_last(name, '.'));
    if (!type || type->type != KE_ENUM) {
        ke_point_at(c, node);
        ke_fail(c, "no enum is called %.*s", KE_SHOW(name));
    }
    return type;
}

static ke_operand compile_count(ke_compiler *c, const ke_node *node) {
    int count = 0;
    need_arguments(c, node, 1);
    if (ke_span_is(node->text, "EnumCount")) {
        for (const char *const *values = enum_argument(c, node->arguments[0])->values;
             values[count];) {
            count++;
        }
        return ke_int_constant(c, count);
    }
    // Only the type is wanted, so a static function may name a variable.
    const ke_node *array = node->arguments[0];
    const ke_slot *slot = array->kind == KE_NODE_WORD && !ke_dictionary_get(&c->locals, array->text)
                              ? ke_find_slot(c->layout, array->text)
                              : NULL;
    int skip = ke_emit(c, KE_OP_JUMP, 0, 0, 0, NULL);
    const ke_property *type = slot ? slot->property : ke_compile_lvalue(c, array).type;
    ke_patch(c, skip, ke_here(c));
    if (!type || !type->count) {
        ke_fail(c, "ArrayCount takes a fixed array; a dynamic one has Length");
    }
    return ke_int_constant(c, type->count);
}

static ke_operand compile_get_enum(ke_compiler *c, const ke_node *node) {
    need_arguments(c, node, 2);
    const ke_property *type = enum_argument(c, node->arguments[0]);
    ke_operand value =
        ke_coerce(c, ke_compile_value(c, node->arguments[1]), ke_basic_type(KE_INT), true);
    value.type = type;
    return ke_cast(c, value, ke_basic_type(KE_NAME));
}

static const ke_signature *signature_from_c(ke_compiler *c, const ke_function *function) {
    ke_signature *signature =
        ke_arena_alloc(c->kept, sizeof *signature + KE_MAX_PARAMETERS * sizeof(ke_parameter));
    for (const ke_property *row = function->parameters ? function->parameters->members : NULL;
         row && row->name; row++) {
        const ke_property *type = ke_lvalue_type(c, &(ke_lvalue){.type = row});
        ke_parameter parameter = {.type = type,
                                  .size = (int)ke_value_size(type),
                                  .is_out = row->flags & KE_OUT,
                                  .is_owned = ke_is_owned(type)};
        if (row->flags & KE_RESULT) {
            signature->result = parameter;
        } else if (signature->count < KE_MAX_PARAMETERS) {
            signature->parameters[signature->count++] = parameter;
        }
    }
    return signature;
}

static bool find_callee(ke_compiler *c, ke_callee *callee) {
    ke_call_site *site = &callee->site;
    const ke_function *function =
        ke_function_in(callee->layout, callee->from, callee->state, site->name);
    if (!function) {
        return false;
    }
    ke_routine *declared = ke_routine_of(function);
    for (ke_name state = callee->state; !declared || declared->modifiers & KE_UC_IGNORED;
         state = (ke_name){0}) {
        declared = ke_find_routine(callee->layout, state, site->name);
        if (!state.id) {
            break;
        }
    }
    callee->declared = declared;
    site->signature = declared ? ke_signature_of(declared) : signature_from_c(c, function);
    if (declared && !site->signature) {
        ke_fail(c, "the declaration of %s has an error, at %s:%d", site->name.text,
                declared->place.file, declared->error_line);
    }
    site->owner = callee->layout;
    unsigned modifiers = declared ? declared->modifiers : 0;
    if (declared) {
        ke_check_access(c, declared->layout, modifiers & KE_UC_PRIVATE, modifiers & KE_UC_PROTECTED,
                        site->name.text);
    }
    if (modifiers & KE_UC_DELEGATE && site->lookup != KE_LOOKUP_NONE && !site->is_on_class) {
        site->delegate = ke_find_slot(declared->layout, ke_span_of(site->name.text));
        site->delegate_target = ke_delegate_target(declared->layout, site->name.text);
        bool is_sound = site->delegate_target && site->delegate && site->delegate->field < 0 &&
                        ke_same_storage(site->delegate->property, ke_basic_type(KE_NAME));
        site->lookup = is_sound ? KE_LOOKUP_DELEGATE : site->lookup;
    } else if (site->lookup == KE_LOOKUP_NONE || modifiers & (KE_UC_FINAL | KE_UC_PRIVATE)) {
        site->lookup = KE_LOOKUP_NONE;
        site->function = function;
        site->routine = ke_routine_of(function);
        site->native = site->routine ? ke_native_of(site->routine) : NULL;
    }
    return true;
}

static _Noreturn void fail_to_find(ke_compiler *c, const ke_layout *layout, const ke_node *node) {
    ke_nearest nearest = ke_nearest_to(node->text);
    for (const ke_layout *at = layout; at && ke_afford_hint(&c->layout->generation->hints_left, 0);
         at = at->parent) {
        for (int i = 0; i < at->functions.count; i++) {
            ke_nearest_offer(&nearest, at->functions.items[i]->name);
        }
    }
    ke_fail(c, "%s has no function %.*s%s", layout->cls->name, KE_SHOW(node->text),
            ke_nearest_hint(&nearest));
}

static ke_operand emit_call(ke_compiler *c, const ke_call_site *site, const int *arguments,
                            ke_operand result) {
    size_t size = (size_t)site->signature->count * sizeof *arguments;
    ke_call_site *kept = ke_keep(c, site, sizeof *site);
    kept->result = result.at;
    kept->arguments = ke_keep(c, arguments, size);
    bool is_direct = site->native && site->target == KE_SELF;
    ke_emit(c, is_direct ? KE_OP_NATIVE : KE_OP_CALL, 0, 0, 0, kept);
    return result;
}

static ke_operand new_result(ke_compiler *c, const ke_signature *signature) {
    return signature->result.type ? ke_new_temporary(c, signature->result.type) : (ke_operand){0};
}

ke_operand ke_call_operator(ke_compiler *c, ke_routine *routine, const ke_operand *arguments) {
    const ke_signature *signature = routine->signature;
    if (!(routine->modifiers & KE_UC_STATIC)) {
        ke_compile_self(c);
    }
    int places[2] = {0};
    for (int i = 0; i < signature->count; i++) {
        ke_operand value = ke_cast(c, arguments[i], signature->parameters[i].type);
        places[i] = signature->parameters[i].is_out && !value.is_temporary ? ke_copy_of(c, value).at
                                                                           : value.at;
    }
    ke_call_site site = {.name = routine->name,
                         .signature = signature,
                         .owner = routine->layout,
                         .target = KE_SELF,
                         .given = 3,
                         .routine = routine};
    return emit_call(c, &site, places, new_result(c, signature));
}

static void check_use(ke_compiler *c, const ke_node *node, const ke_callee *callee) {
    unsigned modifiers = callee->declared ? callee->declared->modifiers : 0;
    const char *name = callee->site.name.text;
    bool is_statement = node == c->statement;
    if (!(modifiers & KE_UC_STATIC) && callee->site.is_on_class) {
        ke_fail(c, "%s is not static, so it needs an object", name);
    }
    if (!(modifiers & KE_UC_STATIC) && callee->site.target == KE_SELF) {
        ke_compile_self(c);
    }
    if (modifiers & KE_UC_LATENT &&
        !(is_statement && c->routine->modifiers & KE_UC_STATE_CODE && !c->iterators)) {
        ke_fail(c, "%s is latent, so it can only be a statement of state code, outside foreach",
                name);
    }
    if (!(modifiers & KE_UC_ITERATOR) == (is_statement && c->wants_iterator)) {
        ke_fail(c, "%s %s", name,
                modifiers & KE_UC_ITERATOR ? "is an iterator, and needs foreach"
                                           : "is no iterator");
    }
    c->waits |= (modifiers & KE_UC_LATENT) != 0;
    int count = node->count;
    while (count > callee->site.signature->count && !node->arguments[count - 1]) {
        count--;
    }
    if (count > callee->site.signature->count &&
        !(callee->declared && callee->declared->has_twin)) {
        ke_fail(c, "%s takes %d arguments, not %d", name, callee->site.signature->count, count);
    }
}

static ke_operand compile_argument(ke_compiler *c, const ke_node *call, int index,
                                   const ke_parameter *parameter, ke_lvalue *out) {
    const ke_node *node = index < call->count ? call->arguments[index] : NULL;
    if (!node && !parameter->is_optional) {
        ke_point_at(c, call);
        ke_fail(c, "%.*s needs its argument %s", KE_SHOW(call->text), parameter->type->name);
    }
    if (!node) {
        ke_operand zero = ke_constant(c, parameter->type, NULL);
        return parameter->is_out ? ke_copy_of(c, zero) : zero;
    }
    ke_lvalue lvalue = ke_compile_lvalue(c, node);
    ke_point_at(c, node);
    if (parameter->is_out) {
        ke_reach(c, &lvalue);
    }
    ke_operand value = ke_load(c, &lvalue);
    if (!parameter->is_out) {
        return value;
    }
    if (lvalue.root == KE_ROOT_VALUE) {
        ke_fail(c, "%s is an `out` parameter, so it needs a variable", parameter->type->name);
    }
    *out = lvalue;
    return value.is_temporary ? value : ke_copy_of(c, value);
}

static ke_operand list_argument(ke_compiler *c, int index, const ke_parameter *parameter) {
    c->iterated[index] = ke_new_slot(c, parameter->type);
    ke_emit(c, KE_OP_CLEAR, c->iterated[index].at, 0, 0, parameter->type);
    return c->iterated[index];
}

// A face's latent function that gives a bool is called each tick until that is true.
static void note_wait(ke_compiler *c, const ke_routine *declared, ke_operand result) {
    if (declared && declared->is_face && declared->modifiers & KE_UC_LATENT && result.type) {
        c->wait_until = result.at + 1;
    }
}

static ke_operand finish_call(ke_compiler *c, const ke_node *node, ke_callee *callee) {
    ke_call_site *site = &callee->site;
    const ke_signature *signature = site->signature;
    check_use(c, node, callee);
    bool iterates = callee->declared && callee->declared->modifiers & KE_UC_ITERATOR;
    ke_operand result = new_result(c, signature), first = {0};
    int skip = 0, places[KE_MAX_PARAMETERS] = {0};
    if (site->target != KE_SELF) {
        if (result.type) {
            ke_emit(c, KE_OP_CLEAR, result.at, 0, 0, result.type);
        }
        skip = ke_emit(c, KE_OP_IF_NONE, 0, site->target, site->is_on_class,
                       ke_keep_span(c->registry, callee->through->text));
    }
    ke_lvalue *outs = ke_arena_alloc(&c->scratch, (size_t)(signature->count + 1) * sizeof *outs);
    for (int i = 0; i < signature->count; i++) {
        const ke_parameter *parameter = &signature->parameters[i];
        // A face's iterator gives an array for each further variable that the loop sets.
        bool is_listed = iterates && callee->declared->is_face && ke_is_array(parameter->type);
        ke_operand value = is_listed ? list_argument(c, i, parameter)
                                     : compile_argument(c, node, i, parameter, &outs[i]);
        first = i ? first : value;
        places[i] = ke_coerce(c, value, parameter->type, parameter->coerces).at;
        site->given |= (unsigned)(i < node->count && node->arguments[i]) << i;
    }
    ke_point_at(c, node);
    emit_call(c, site, places, result);
    note_wait(c, callee->declared, result);
    for (int i = 0; i < signature->count; i++) {
        if (outs[i].type && !outs[i].is_const && !(iterates && i == 1)) {
            ke_store(c, &outs[i],
                     ke_cast(c,
                             (ke_operand){signature->parameters[i].type, places[i], false, false},
                             ke_lvalue_type(c, &outs[i])));
        }
    }
    ke_patch(c, skip, ke_here(c));
    // A native that is given a class gives an object of it, as Spawn does.
    if (callee->declared && callee->declared->modifiers & KE_UC_NATIVE && !iterates &&
        result.type && first.type && first.type->type == KE_CLASS &&
        (result.type->type == KE_ACTOR || result.type->type == KE_OBJECT) &&
        !ke_is_array(result.type)) {
        const ke_layout *made = ke_layout_of_type(c, first.type);
        result = ke_layout_extends(made, ke_layout_of_type(c, result.type))
                     ? ke_cast(c, result, ke_object_type(c, made))
                     : result;
    }
    return result;
}

static bool aim_at_ancestor(ke_compiler *c, const ke_node *left, ke_callee *callee) {
    if (ke_node_is(left, KE_NODE_WORD, "Super")) {
        callee->from = c->layout->parent;
    } else if (ke_node_is(left, KE_NODE_CALL, "Super") && left->left->kind == KE_NODE_WORD) {
        need_arguments(c, left, 1);
        callee->from = ke_find_layout(c->registry, left->arguments[0]->text);
        if (!callee->from || !ke_layout_extends(c->layout, callee->from)) {
            ke_fail(c, "%s does not descend from %.*s", c->layout->cls->name,
                    KE_SHOW(left->arguments[0]->text));
        }
        callee->layout = callee->from;
    } else {
        return false;
    }
    callee->site.lookup = KE_LOOKUP_NONE;
    return true;
}

static void aim_at(ke_compiler *c, ke_callee *callee, ke_operand target, bool is_on_class) {
    callee->layout = callee->from = ke_layout_of_type(c, target.type);
    callee->state = (ke_name){0};
    callee->site.target = target.at;
    callee->site.is_on_class = is_on_class;
}

// False if it was an array's Insert or Remove, which it has compiled.
static bool aim(ke_compiler *c, const ke_node *node, ke_callee *callee) {
    const ke_node *left = callee->through = node->left->left;
    if (ke_node_is(left, KE_NODE_WORD, "Global")) {
        callee->site.lookup = KE_LOOKUP_GLOBAL;
        callee->state = (ke_name){0};
    } else if (ke_node_is(left, KE_NODE_MEMBER, "static")) {
        callee->through = left->left;
        aim_at(c, callee, ke_compile_class_of(c, left->left), true);
    } else if (!ke_node_is(left, KE_NODE_WORD, "static") &&
               !ke_node_is(left, KE_NODE_WORD, "Self") && !aim_at_ancestor(c, left, callee)) {
        ke_lvalue target = ke_compile_lvalue(c, left);
        ke_point_at(c, node);
        bool inserts = ke_span_is(node->text, "Insert");
        if (target.type && !target.is_length && target.type->flags & KE_DYNAMIC &&
            (inserts || ke_span_is(node->text, "Remove"))) {
            need_arguments(c, node, 2);
            int at = ke_compile_as(c, node->arguments[0], ke_basic_type(KE_INT)).at;
            ke_edit_array(c, &target, inserts ? KE_OP_INSERT : KE_OP_REMOVE, at,
                          ke_compile_as(c, node->arguments[1], ke_basic_type(KE_INT)).at);
            return false;
        }
        aim_at(c, callee, ke_as_object(c, ke_load(c, &target)), false);
    }
    return true;
}

static bool find_in_outers(ke_compiler *c, const ke_node *node, ke_callee *callee) {
    ke_operand object = {ke_object_type(c, callee->layout), callee->site.target, false, false};
    bool has_object = !callee->site.is_on_class && callee->site.lookup == KE_LOOKUP_VIRTUAL &&
                      (object.at != KE_SELF || !(c->routine->modifiers & KE_UC_STATIC));
    callee->through = node;
    for (int i = 0; has_object && i < KE_MOST_OUTERS && ke_find_outer(c, &object); i++) {
        aim_at(c, callee, object, false);
        if (find_callee(c, callee)) {
            return true;
        }
    }
    return false;
}

ke_operand ke_compile_call(ke_compiler *c, const ke_node *node) {
    ke_span name = node->text;
    bool is_bare = node->left->kind == KE_NODE_WORD;
    if (is_bare && (ke_span_is(name, "vect") || ke_span_is(name, "rot"))) {
        return ke_span_is(name, "vect") ? compile_triple(c, node, KE_VECTOR, KE_FLOAT)
                                        : compile_triple(c, node, KE_ROTATOR, KE_INT);
    }
    if (is_bare && (ke_span_is(name, "ArrayCount") || ke_span_is(name, "EnumCount"))) {
        return compile_count(c, node);
    }
    if (is_bare && ke_span_is(name, "GetEnum") && node->count && node->arguments[0] &&
        node->arguments[0]->kind == KE_NODE_OBJECT) {
        return compile_get_enum(c, node);
    }
    ke_callee *callee = ke_arena_alloc(&c->scratch, sizeof *callee);
    callee->site = (ke_call_site){
        .name = ke_intern_span(c->registry, name), .lookup = KE_LOOKUP_VIRTUAL, .target = KE_SELF};
    callee->layout = callee->from = c->layout;
    callee->state = c->routine->state;
    if (!is_bare && !aim(c, node, callee)) {
        return (ke_operand){0};
    }
    ke_point_at(c, node);
    const ke_property *type =
        is_bare && node->count == 1 && node->arguments[0] ? ke_type_called(c, name) : NULL;
    bool found = find_callee(c, callee);
    // A function hides a type of its name, unless it could not give this value.
    if (type && (!found || callee->site.signature->count == 0 ||
                 (!callee->site.signature->result.type && node != c->statement))) {
        return ke_coerce(c, ke_compile_value(c, node->arguments[0]), type, true);
    }
    const ke_layout *searched = callee->from ? callee->from : c->layout;
    if (!found && !find_in_outers(c, node, callee)) {
        fail_to_find(c, searched, node);
    }
    return finish_call(c, node, callee);
}
