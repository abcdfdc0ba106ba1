// Draws the console over the top of the picture.
#include "play/console.h"

#include <karmic/engine/containers.h>

#include <stdio.h>

static const float margin = 20, size = 16, line_height = 34;

enum {
    MOST_CHOICES = 8
};

// Upward from `bottom`, as far as there is room.
static void draw_printed(const kg_console *console, const kg_canvas *on, float bottom) {
    for (int i = console->printed.count - 1 - console->scrolled; i >= 0 && bottom > 0; i--) {
        const kg_console_line *line = &console->printed.items[i];
        kg_pen pen = {size,
                      line->kind == KG_LINE_PROBLEM ? kg_red
                      : line->kind == KG_LINE_TYPED ? kg_amber
                                                    : kg_white,
                      false, 0};
        float room = on->width - 2 * margin - size;
        bottom -= kg_measure_lines(on, pen, room, *line->text ? line->text : " ").height;
        kg_write_lines(on, pen, margin + size, bottom, room, line->text);
        if (line->kind == KG_LINE_TYPED) {
            kg_write(on, pen, margin, bottom + 1, "›");
        }
    }
}

static float width_of_start(const kg_canvas *on, kg_pen pen, const char *text, size_t length) {
    char *start = ke_copy_chars(text, length);
    float width = kg_measure(on, pen, start);
    free(start);
    return width;
}

static void draw_choices(const kg_console *console, const kg_canvas *on, float x, float y) {
    int count = console->completions.choices.count;
    int first = console->choice > MOST_CHOICES ? console->choice - MOST_CHOICES : 0;
    int end = first + MOST_CHOICES < count ? first + MOST_CHOICES : count;
    char *const *choices = console->completions.choices.items, more[32];
    ke_snprintf(more, sizeof more, "%d more", count - end);
    kg_pen pen = {size, kg_white, false, 0};
    float width = 110, row = 24;
    for (int i = first; i < end; i++) {
        width = kp_clamp(kg_measure(on, pen, choices[i]), width, 500);
    }
    x = kp_clamp(x, margin, on->width - width - margin);
    kg_fill(on, (kg_box){x - 10, y, width + 20, (float)(end - first + (end < count)) * row + 8},
            kg_faded(kg_ink, 0.94f), 6);
    for (int i = first; i < end; i++) {
        pen.color = i + 1 == console->choice ? kg_amber : kg_white;
        kg_write_within(on, pen, x, y + 8 + (float)(i - first) * row, width, choices[i]);
    }
    if (end < count) {
        kg_write(on, (kg_pen){14, kg_grey, false, 0}, x, y + 9 + (float)(end - first) * row, more);
    }
}

void kg_draw_console(const kg_console *console, const kg_canvas *on, const char *usage) {
    float bottom = roundf(0.48f * on->height), top = bottom - line_height;
    kg_fill(on, (kg_box){0, 0, on->width, top}, kg_faded(kg_ink, 0.88f), 0);
    kg_fill(on, (kg_box){0, top, on->width, line_height}, (kv_color){26, 33, 48, 245}, 0);
    kg_fill(on, (kg_box){0, bottom, on->width, 2}, kg_amber, 0);
    draw_printed(console, on, top - 8);

    const char *line = ke_text_string(&console->line);
    kg_pen pen = {18, kg_white, false, 0}, quiet = {15, kg_grey, false, 1};
    float cursor = width_of_start(on, pen, line, console->cursor);
    float x = kp_min(margin + size, on->width - 2 * margin - cursor), y = top + 8;
    kg_write(on, (kg_pen){18, kg_amber, true, 0}, x - size, y - 1, "›");
    float end = x + kg_write(on, pen, x, y, line);
    kg_fill(on, (kg_box){x + cursor, y - 1, 2, 20}, kg_amber, 0);
    if (end + margin + kg_measure(on, quiet, usage) < on->width - margin) {
        kg_write(on, quiet, on->width - margin, y + 2, usage);
    }
    bool has_begun = console->cursor > 0 || console->choice;
    if (console->completions.choices.count > 0 && has_begun && !console->stale) {
        draw_choices(console, on, x + width_of_start(on, pen, line, console->stem_start),
                     bottom + 6);
    }
}
