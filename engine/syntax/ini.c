#include "syntax/ini.h"

enum {
    MOST_SECTIONS = 1000000
};

static bool is_comment(ke_span text) {
    return !text.length || text.chars[0] == ';' || text.chars[0] == '#' ||
           (text.length > 1 && text.chars[0] == '/' && text.chars[1] == '/');
}

// A no-break space, as text copied from a web page has, counts as a space.
static ke_span trim(ke_span text) {
    for (text = ke_span_trim(text); text.length >= 2; text = ke_span_trim(text)) {
        if (memcmp(text.chars, "\xc2\xa0", 2) == 0) {
            text.chars += 2;
        } else if (memcmp(ke_span_end(text) - 2, "\xc2\xa0", 2) != 0) {
            break;
        }
        text.length -= 2;
    }
    return text;
}

// Keys of sections that are not classes may be anything, so this is looser than a property line.
static bool split(ke_span text, ke_span *key, ke_span *value) {
    const char *equals = is_comment(text) ? NULL : memchr(text.chars, '=', text.length);
    if (!equals || equals == text.chars) {
        return false;
    }
    *key = trim(ke_span_between(text.chars, equals));
    *value = trim(ke_span_between(equals + 1, ke_span_end(text)));
    return true;
}

bool ke_ini_next(ke_lines *lines, ke_span *key, ke_span *value, int *line) {
    for (ke_line next; ke_next_raw_line(lines, &next);) {
        if (split(trim(next.text), key, value)) {
            *line = next.number;
            return true;
        }
    }
    return false;
}

static void add_section(ke_ini *ini, ke_span header, const ke_line *line, const char *path,
                        ke_log *log) {
    const char *close = memchr(header.chars, ']', header.length);
    if (!close) {
        ke_warning(log, ke_at(path, line->number), "this section's name has no closing ]");
    }
    ke_span name = trim(ke_span_between(header.chars + 1, close ? close : ke_span_end(header)));
    ke_passage body = {.text = {ke_span_end(line->raw), 0}, .line = line->number + 1};
    ke_array_push(&ini->sections, (ke_ini_section){name, path, body});
}

void ke_ini_parse(ke_ini *ini, const char *path, ke_span text, ke_log *log) {
    ke_lines lines = ke_lines_of(text, 1);
    for (ke_line line; ke_next_raw_line(&lines, &line);) {
        ke_span content = trim(line.text), key, value;
        ke_place place = ke_at(path, line.number);
        if (is_comment(content)) {
            continue;
        }
        if (content.chars[0] == '[' && ini->sections.count == MOST_SECTIONS) {
            ke_error(log, place, "the file is past the limit of 1,000,000 sections");
            return;
        }
        if (content.chars[0] == '[') {
            add_section(ini, content, &line, path, log);
        } else if (!split(content, &key, &value)) {
            ke_warning(log, place, "`%.*s` is neither Key=Value nor a [section]", KE_SHOW(content));
        } else if (!ini->sections.count) {
            ke_warning(log, place, "%.*s comes before any [Package.Class] line", KE_SHOW(key));
        } else {
            ke_span *body = &ini->sections.items[ini->sections.count - 1].body.text;
            *body = ke_span_between(body->chars, ke_span_end(line.raw));
            ini->key_count++;
        }
    }
}

void ke_ini_free(ke_ini *ini) {
    ke_array_free(&ini->sections);
}
