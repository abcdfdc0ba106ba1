// The notation that .uc, .t3d and .ini files share: lines, `Key=Value`, lists and strings.
#pragma once

#include <karmic/engine/text.h>

#define KE_MAX_INDEX 65535

typedef struct ke_line {
    ke_span raw;   // with its ending
    ke_span text;  // trimmed, comments blanked; good until the next line is read
    size_t indent; // how far into `raw` the text starts
    int number;
} ke_line;

typedef struct ke_lines {
    const char *at, *end;
    int number;
    int comment_line; // where the /* that is still open began, or 0
    ke_text scratch;
} ke_lines;

ke_lines ke_lines_of(ke_span text, int first_number);
// Lines end in LF, CRLF or CR. The raw form knows no comments.
bool ke_next_line(ke_lines *lines, ke_line *line);
bool ke_next_raw_line(ke_lines *lines, ke_line *line);
void ke_lines_free(ke_lines *lines);

// These take from the front of `rest`, after any space.
bool ke_take_char(ke_span *rest, char c);
ke_span ke_take_word(ke_span *rest);
// "(3)" or "[3]". Gives -1 if there is none, and some number past KE_MAX_INDEX for any such.
int ke_take_index(ke_span *rest);
// Up to the next comma outside parentheses and strings, which it drops.
ke_span ke_take_item(ke_span *rest);

// Splits `Path=Value;`. False if the text is not an assignment.
bool ke_split_assignment(ke_span text, ke_span *key, ke_span *value);
// Whether two keys name the same thing, as `Keys[0]` and `keys` do.
bool ke_same_key(ke_span a, ke_span b);
// How deep its parentheses nest, or -1 if they do not balance.
int ke_nesting_of(ke_span value);
// The text before a `;`, ` #` or `//` outside strings.
ke_span ke_before_comment(ke_span value);

bool ke_is_quoted(ke_span value);
// Appends what is between the quotes of a quoted value; ke_add_quoted is the reverse.
void ke_add_unquoted(ke_text *out, ke_span value);
void ke_add_quoted(ke_text *out, const char *text);
// "Pkg.Name" from `Class'Pkg.Name'`, `"Pkg.Name"` or `Pkg.Name`. False if a quote is left open.
bool ke_reference_path(ke_span value, ke_span *path);
