// The console's line, its history and what it has printed. It runs no command itself.
#pragma once

#include "completion.h"
#include "play/canvas.h"

#include <karmic/engine/text.h>

typedef enum kg_line_kind {
    KG_LINE_ANSWER,
    KG_LINE_TYPED,
    KG_LINE_PROBLEM,
} kg_line_kind;

typedef struct kg_console_line {
    char *text;
    kg_line_kind kind;
} kg_console_line;

// Starts zeroed.
typedef struct kg_console {
    bool open;
    ke_text line;
    size_t cursor;
    KE_ARRAY(kg_console_line) printed;
    int scrolled; // lines up from the last
    KE_ARRAY(char *) history;
    int recalled; // how far back in the history the line is from; 0 is the user's own
    char *draft;  // that line, meanwhile

    // For the text before the cursor. The host lists them afresh when `stale` is set.
    kg_completions completions;
    size_t stem_start;
    int choice; // that Tab has put in, from 1
    bool stale;
} kg_console;

// Returns a line to run, for the caller to free, or NULL. The clipboard is the window's, and there
// is none if that is NULL.
char *kg_console_event(kg_console *console, const kv_event *event, kv_window *window);
// Takes over completions that were made for `before`, a copy of the text before the cursor.
void kg_set_completions(kg_console *console, kg_completions completions, const char *before);
void kg_print(kg_console *console, kg_line_kind kind, const char *text);
void kg_clear_console(kg_console *console);
void kg_free_console(kg_console *console);

// The history lasts from one game to the next in the user's data folder.
void kg_load_console_history(kg_console *console);
void kg_save_console_history(const kg_console *console, ke_log *log);

// `usage` is a line of help on the command being typed, or "".
void kg_draw_console(const kg_console *console, const kg_canvas *on, const char *usage);
