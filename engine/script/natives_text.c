// Object's functions of strings. A string is UTF-8, and positions count its characters.
#include "script/natives.h"

static int32_t count_characters(ke_vm *vm, ke_span text) {
    int32_t count = 0;
    ke_charge_items(vm, text.length);
    for (size_t at = 0; at < text.length; at += ke_utf8_next(text.chars + at, NULL)) {
        count++;
    }
    return count;
}

static const char *skip(ke_span text, int64_t characters) {
    const char *at = text.chars;
    for (; characters > 0 && at < ke_span_end(text); characters--) {
        at += ke_utf8_next(at, NULL);
    }
    return at;
}

static void give_part(ke_native_call *call, int64_t first, int64_t end) {
    ke_span text = TEXT(0);
    ke_charge_items(call->vm, text.length);
    ke_vm_set_text(call->vm, call->result,
                   ke_span_between(skip(text, first), skip(text, end > first ? end : first)));
}

// NULL if it is not there. An empty part is nowhere.
static const char *find(ke_vm *vm, ke_span text, ke_span part, bool minds_case) {
    size_t compared = 0;
    for (size_t at = 0; part.length && at + part.length <= text.length; at++) {
        size_t same = 0;
        while (same < part.length &&
               (minds_case ? text.chars[at + same] == part.chars[same]
                           : ke_lower(text.chars[at + same]) == ke_lower(part.chars[same]))) {
            same++;
        }
        compared += same + 1;
        if (same == part.length || !ke_charge_items(vm, compared)) {
            return vm->abandoned ? NULL : text.chars + at;
        }
        compared %= KE_ITEMS_PER_STEP;
    }
    return NULL;
}

void ke_vm_replace(ke_vm *vm, void *string, ke_span text, ke_span part, ke_span with,
                   bool minds_case) {
    ke_text out = {0};
    ke_charge_items(vm, text.length);
    for (const char *at;
         out.length <= KE_LONGEST_STRING && (at = find(vm, text, part, minds_case)) != NULL;) {
        ke_text_add_span(&out, ke_span_between(text.chars, at));
        ke_text_add_span(&out, with);
        text = ke_span_between(at + part.length, ke_span_end(text));
    }
    ke_text_add_span(&out, text);
    ke_vm_set_text(vm, string, ke_span_of(out.chars));
    ke_text_free(&out);
}

GIVES(length, int32_t, count_characters(call->vm, TEXT(0)))
DOES(middle, give_part(call, INT(1), GIVEN(2) ? (int64_t)INT(1) + INT(2) : INT32_MAX))
DOES(left, give_part(call, 0, INT(1)))
DOES(right, give_part(call, (int64_t)count_characters(call->vm, TEXT(0)) - INT(1), INT32_MAX))
DOES(replace, ke_vm_replace(call->vm, call->result, TEXT(0), TEXT(1), TEXT(2), BOOL(3)))
DOES(choose, ke_vm_set_text(call->vm, call->result, BOOL(0) ? TEXT(1) : TEXT(2)))

static void position(ke_native_call *call) {
    const char *at = TEXT(1).length ? find(call->vm, TEXT(0), TEXT(1), true) : TEXT(0).chars;
    RESULT(int32_t) = at ? count_characters(call->vm, ke_span_between(TEXT(0).chars, at)) : -1;
}

static void change_case(ke_native_call *call, char from, char to) {
    ke_vm_set_text(call->vm, call->result, TEXT(0));
    for (char *at = RESULT(char *); at && *at; at++) {
        *at = (char)(*at >= from && *at <= from + ('z' - 'a') ? *at - from + to : *at);
    }
}

DOES(upper, change_case(call, 'a', 'A'))
DOES(lower, change_case(call, 'A', 'a'))

static void character(ke_native_call *call) {
    uint32_t code = (uint32_t)INT(0) & 0xffff;
    code = code >= 0xd800 && code < 0xe000 ? KE_REPLACEMENT_CHARACTER : code;
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : 2;
    char bytes[4] = {0};
    bytes[0] = (char)((more == 2 ? 0xe0 : more ? 0xc0 : 0) | code >> 6 * more);
    for (int i = 1; i <= more; i++) {
        bytes[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3f));
    }
    ke_vm_set_text(call->vm, call->result, ke_span_of(bytes));
}

static void code_of(ke_native_call *call) {
    if (TEXT(0).length) {
        ke_utf8_next(TEXT(0).chars, call->result);
    }
}

static void divide(ke_native_call *call) {
    ke_span text = TEXT(0);
    const char *at = find(call->vm, text, TEXT(1), true);
    RESULT(bool) = at != NULL;
    if (at) {
        ke_vm_set_text(call->vm, call->arguments[2], ke_span_between(text.chars, at));
        ke_vm_set_text(call->vm, call->arguments[3],
                       ke_span_between(at + TEXT(1).length, ke_span_end(text)));
    }
}

static void split(ke_native_call *call) {
    const ke_any_array *parts = call->arguments[2];
    ke_span text = TEXT(0), divider = TEXT(1);
    for (bool more = text.length > 0; more && !call->vm->abandoned;) {
        const char *at = divider.length ? find(call->vm, text, divider, true) : skip(text, 1);
        char *part = ke_element_address(call->vm, call->signature->parameters[2].type,
                                        call->arguments[2], parts->count, true);
        if (part && ke_charge_items(call->vm, KE_ITEMS_PER_STEP)) {
            ke_vm_set_text(call->vm, part, at ? ke_span_between(text.chars, at) : text);
        }
        more = at && (divider.length || at < ke_span_end(text));
        text = at ? ke_span_between(at + divider.length, ke_span_end(text)) : text;
    }
    RESULT(int32_t) = parts->count;
}

static void compare(ke_native_call *call) {
    const char *a = TEXT(0).chars, *b = TEXT(1).chars;
    ke_charge_items(call->vm, TEXT(0).length);
    for (int i = 0; !RESULT(int32_t) && (INT(2) <= 0 || i < INT(2)) && (a[i] || b[i]); i++) {
        RESULT(int32_t) = BOOL(3) ? (uint8_t)a[i] - (uint8_t)b[i]
                                  : (uint8_t)ke_lower(a[i]) - (uint8_t)ke_lower(b[i]);
    }
}

static const ke_face_line lines[] = {
    {STATIC "int Len(coerce string S);", length},
    {STATIC "int InStr(coerce string S, coerce string T);", position},
    {STATIC "string Mid(coerce string S, int At, optional int Count);", middle},
    {STATIC "string Left(coerce string S, int Count);", left},
    {STATIC "string Right(coerce string S, int Count);", right},
    {STATIC "string Caps(coerce string S);", upper},
    {STATIC "string Locs(coerce string S);", lower},
    {STATIC "string Chr(int Code);", character},
    {STATIC "int Asc(string S);", code_of},
    {STATIC "bool Divide(coerce string S, string Divider, out string Before, out string After);",
     divide},
    {STATIC "int Split(coerce string S, string Divider, out array<string> Parts);", split},
    {STATIC "int StrCmp(coerce string S, coerce string T, optional int Count, optional bool "
            "bCaseSensitive);",
     compare},
    {STATIC "string Repl(coerce string S, coerce string Match, coerce string With, optional bool "
            "bCaseSensitive);",
     replace},
    {STATIC "string Eval(bool bCondition, coerce string IfTrue, coerce string IfFalse);", choose},
    {0}};

const ke_class_face ke_text_face = {"Object", lines};
