#include "play/console.h"

#include "user_files.h"

#include <karmic/engine/file.h>

enum {
    LONGEST_LINE = 4000,
    MOST_PRINTED = 1000,
    MOST_HISTORY = 200,
    PAGE = 10,
};

static const char history_file[] = "Console.history";

void kg_print(kg_console *console, kg_line_kind kind, const char *text) {
    do {
        size_t length = strcspn(text, "\n");
        if (console->printed.count == MOST_PRINTED) {
            free(console->printed.items[0].text);
            ke_array_remove(&console->printed, 0);
        }
        char *copy = ke_copy_chars(text, length < LONGEST_LINE ? length : LONGEST_LINE);
        ke_array_push(&console->printed, (kg_console_line){copy, kind});
        text += length + (text[length] == '\n');
    } while (*text);
}

void kg_clear_console(kg_console *console) {
    for (int i = 0; i < console->printed.count; i++) {
        free(console->printed.items[i].text);
    }
    ke_array_free(&console->printed);
    console->scrolled = 0;
}

void kg_free_console(kg_console *console) {
    kg_clear_console(console);
    for (int i = 0; i < console->history.count; i++) {
        free(console->history.items[i]);
    }
    ke_array_free(&console->history);
    kg_free_completions(&console->completions);
    ke_text_free(&console->line);
    free(console->draft);
}

// Leaves the cursor after what was put in.
static void replace(kg_console *console, size_t start, size_t end, ke_span with) {
    const char *old = ke_text_string(&console->line);
    if (console->line.length - (end - start) + with.length > LONGEST_LINE) {
        return;
    }
    ke_text line = {0};
    ke_text_add_span(&line, (ke_span){old, start});
    for (size_t i = 0; i < with.length; i++) {
        ke_text_add_char(&line, (char)(ke_is_space(with.chars[i]) ? ' ' : with.chars[i]));
    }
    ke_text_add(&line, old + end);
    ke_text_free(&console->line);
    console->line = line;
    console->cursor = start + with.length;
}

static void set_line(kg_console *console, const char *text) {
    replace(console, 0, console->line.length, ke_span_of(text));
}

static void remember(kg_console *console, ke_span line) {
    for (int i = console->history.count - 1; i >= 0; i--) {
        ke_span old = ke_span_of(console->history.items[i]);
        bool same = old.length == line.length && memcmp(old.chars, line.chars, old.length) == 0;
        if (same || (i == 0 && console->history.count == MOST_HISTORY)) {
            free(console->history.items[i]);
            ke_array_remove(&console->history, i);
        }
    }
    ke_array_push(&console->history, ke_copy_chars(line.chars, line.length));
}

static void recall(kg_console *console, int step) {
    int wanted = console->recalled + step, count = console->history.count;
    if (wanted < 0 || wanted > count) {
        return;
    }
    if (console->recalled == 0) {
        free(console->draft);
        console->draft = ke_copy_string(ke_text_string(&console->line));
    }
    console->recalled = wanted;
    set_line(console, wanted ? console->history.items[count - wanted] : console->draft);
}

static char *submit(kg_console *console) {
    ke_span typed = ke_span_trim(ke_span_of(console->line.chars));
    char *line = typed.length ? ke_copy_chars(typed.chars, typed.length) : NULL;
    if (line) {
        remember(console, typed);
        kg_print(console, KG_LINE_TYPED, line);
    }
    set_line(console, "");
    console->recalled = console->scrolled = 0;
    return line;
}

void kg_set_completions(kg_console *console, kg_completions completions, const char *before) {
    kg_free_completions(&console->completions);
    console->stem_start = (size_t)(completions.stem - before);
    console->completions = completions;
    console->completions.stem = NULL;
    console->choice = 0;
    console->stale = false;
}

// The first Tab fills in as much as is certain, and later ones go through the choices.
static void complete(kg_console *console, int step) {
    int count = console->completions.choices.count;
    char *const *choices = console->completions.choices.items;
    if (count == 0 || console->stale) {
        return;
    }
    size_t shared = kg_shared_length(&console->completions);
    if (count == 1 || (!console->choice && shared > console->cursor - console->stem_start)) {
        replace(console, console->stem_start, console->cursor, (ke_span){choices[0], shared});
        console->stale = true;
        return;
    }
    int from = console->choice ? console->choice - 1 : step > 0 ? -1 : 0;
    console->choice = (from + step + count) % count + 1;
    replace(console, console->stem_start, console->cursor,
            ke_span_of(choices[console->choice - 1]));
}

// One character or one word from the cursor.
static size_t neighbour(const kg_console *console, int step, bool by_word) {
    const char *line = ke_text_string(&console->line);
    size_t at = console->cursor, limit = step < 0 ? 0 : console->line.length;
    for (bool in_word = false; at != limit;) {
        bool is_word = ke_is_word(line[step < 0 ? at - 1 : at]);
        if (in_word && !is_word) {
            break;
        }
        in_word = is_word;
        at += (size_t)step;
        if (!by_word && ke_utf8_start(line, at) == at) {
            break;
        }
    }
    return at;
}

static void scroll(kg_console *console, float lines) {
    float most = kp_max((float)console->printed.count - 1, 0);
    console->scrolled = (int)kp_clamp((float)console->scrolled + roundf(lines), 0, most);
}

// False if the letter means nothing with Ctrl.
static bool take_shortcut(kg_console *console, int letter, kv_window *window) {
    size_t cursor = console->cursor, end = console->line.length;
    if (letter == 'a' || letter == 'e') {
        console->cursor = letter == 'a' ? 0 : end;
    } else if (letter == 'u' || letter == 'w') {
        replace(console, letter == 'u' ? 0 : neighbour(console, -1, true), cursor, ke_span_of(""));
    } else if (letter == 'k') {
        replace(console, cursor, end, ke_span_of(""));
    } else if (letter == 'l') {
        kg_clear_console(console);
    } else if (letter == 'v' && window) {
        replace(console, cursor, cursor, ke_span_trim(ke_span_of(kv_clipboard(window))));
    } else if (letter == 'c' && window) {
        kv_set_clipboard(window, ke_text_string(&console->line));
    } else {
        return false;
    }
    return true;
}

// False if the line and its cursor are as they were.
static bool take_key(kg_console *console, const kv_event *event, kv_window *window) {
    bool ctrl = event->modifiers & KV_CTRL;
    switch (event->key) {
    case KV_KEY_LEFT:
    case KV_KEY_RIGHT:
        console->cursor = neighbour(console, event->key == KV_KEY_LEFT ? -1 : 1, ctrl);
        return true;
    case KV_KEY_HOME:
    case KV_KEY_END:
        console->cursor = event->key == KV_KEY_HOME ? 0 : console->line.length;
        return true;
    case KV_KEY_BACKSPACE:
        replace(console, neighbour(console, -1, ctrl), console->cursor, ke_span_of(""));
        return true;
    case KV_KEY_DELETE:
        replace(console, console->cursor, neighbour(console, 1, ctrl), ke_span_of(""));
        return true;
    case KV_KEY_UP:
    case KV_KEY_DOWN:
        recall(console, event->key == KV_KEY_UP ? 1 : -1);
        return true;
    case KV_KEY_PAGE_UP:
    case KV_KEY_PAGE_DOWN:
        scroll(console, event->key == KV_KEY_PAGE_UP ? PAGE : -PAGE);
        return false;
    case KV_KEY_TAB:
        complete(console, event->modifiers & KV_SHIFT ? -1 : 1);
        return false;
    default:
        return ctrl && take_shortcut(console, event->letter, window);
    }
}

char *kg_console_event(kg_console *console, const kv_event *event, kv_window *window) {
    bool presses = event->type == KV_EVENT_KEY_DOWN || event->type == KV_EVENT_KEY_REPEAT;
    if (presses && (event->key == KV_KEY_RETURN || event->key == KV_KEY_KEYPAD_ENTER)) {
        console->stale = true;
        return submit(console);
    }
    if (event->type == KV_EVENT_TEXT) {
        replace(console, console->cursor, console->cursor, ke_span_of(event->text));
        console->stale = true;
    } else if (event->type == KV_EVENT_WHEEL) {
        scroll(console, -3 * event->dy);
    } else if (presses && take_key(console, event, window)) {
        console->stale = true;
    }
    return NULL;
}

void kg_load_console_history(kg_console *console) {
    char *path = kg_data_path(history_file);
    ke_text text = {0};
    ke_read_text_file(path, &text, NULL, NULL);
    for (const char *at = ke_text_string(&text); *at; at += *at == '\n') {
        ke_span line = {at, strcspn(at, "\n")};
        if (line.length > 0 && line.length <= LONGEST_LINE) {
            remember(console, line);
        }
        at += line.length;
    }
    ke_text_free(&text);
    free(path);
}

void kg_save_console_history(const kg_console *console, ke_log *log) {
    char *path = kg_data_path(history_file);
    ke_text text = {0};
    for (int i = 0; i < console->history.count; i++) {
        ke_text_printf(&text, "%s\n", console->history.items[i]);
    }
    if (text.length && kg_make_folders(path, log)) {
        ke_write_file(path, text.chars, text.length, log);
    }
    ke_text_free(&text);
    free(path);
}
