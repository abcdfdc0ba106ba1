#include "syntax/ini.h"

#include <karmic/engine/ini.h>

// Each span is of the file's text, and has no `chars` if nothing was found.
typedef struct finding {
    ke_span key, value; // of the last line that matches
    ke_span last;       // the section's last value, or else its name
} finding;

static ke_span all_of(const ke_text *file) {
    return (ke_span){ke_text_string(file), file->length};
}

// A NULL `value` matches any.
static finding find(const ke_text *file, const char *section, const char *key, const char *value) {
    finding found = {0};
    ke_ini ini = {0};
    ke_ini_parse(&ini, "", all_of(file), NULL);
    for (int i = 0; i < ini.sections.count; i++) {
        const ke_ini_section *each = &ini.sections.items[i];
        if (!ke_span_is(each->name, section)) {
            continue;
        }
        found.last = each->name;
        ke_lines lines = ke_lines_of(each->body.text, 1);
        ke_span line_key, line_value;
        for (int line; ke_ini_next(&lines, &line_key, &line_value, &line);) {
            found.last = line_key;
            if (ke_span_is(line_key, key) && (!value || ke_span_is(line_value, value))) {
                found.key = line_key;
                found.value = line_value;
            }
        }
    }
    ke_ini_free(&ini);
    return found;
}

static void replace(ke_text *file, const char *start, const char *end, const char *with) {
    ke_span all = all_of(file);
    ke_text text = {0};
    ke_text_add_span(&text, ke_span_between(all.chars, start));
    ke_text_add(&text, with);
    ke_text_add_span(&text, ke_span_between(end, ke_span_end(all)));
    ke_text_free(file);
    *file = text;
}

bool ke_ini_get(const ke_text *file, const char *section, const char *key, ke_span *value) {
    finding found = find(file, section, key, NULL);
    *value = found.value;
    return found.key.chars != NULL;
}

void ke_ini_add(ke_text *file, const char *section, const char *key, const char *value) {
    ke_span all = all_of(file), last = find(file, section, key, NULL).last;
    const char *newline = strstr(all.chars, "\r\n") ? "\r\n" : "\n";
    const char *at = last.chars ? last.chars + strcspn(last.chars, "\r\n") : ke_span_end(all);
    ke_text lines = {0};
    if (last.chars) {
        ke_text_printf(&lines, "%s%s=%s", newline, key, value);
    } else {
        ke_text_add(&lines, all.length && at[-1] != '\n' ? newline : "");
        ke_text_add(&lines, all.length ? newline : "");
        ke_text_printf(&lines, "[%s]%s%s=%s%s", section, newline, key, value, newline);
    }
    replace(file, at, at, lines.chars);
    ke_text_free(&lines);
}

void ke_ini_set(ke_text *file, const char *section, const char *key, const char *value) {
    finding found = find(file, section, key, NULL);
    if (found.key.chars) {
        replace(file, found.value.chars, ke_span_end(found.value), value);
    } else {
        ke_ini_add(file, section, key, value);
    }
}

void ke_ini_remove(ke_text *file, const char *section, const char *key, const char *value) {
    for (finding found; (found = find(file, section, key, value)).key.chars;) {
        // It has a section's line before it, so the search backwards ends.
        const char *start = found.key.chars, *end = start + strcspn(start, "\r\n");
        while (start[-1] != '\n' && start[-1] != '\r') {
            start--;
        }
        end += *end == '\r';
        replace(file, start, end + (*end == '\n'), "");
    }
}
