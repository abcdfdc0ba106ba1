#include "play/canvas.h"

#include <karmic/engine/platform.h>
#include <karmic/engine/text.h>

#include <stdio.h>
#include <string.h>

#define LINE_SPACING 1.18f
#define HINT_GAP 1.3f // between hints, in the pen's size

enum {
    LONGEST_LINE = 400 // bytes
};

const kv_color kg_white = {244, 246, 250, 255}, kg_grey = {164, 174, 190, 255},
               kg_amber = {255, 200, 72, 255}, kg_green = {116, 220, 150, 255},
               kg_red = {255, 140, 124, 255}, kg_blue = {128, 200, 255, 255},
               kg_ink = {12, 16, 26, 255};

kg_canvas kg_canvas_of(kv_renderer *renderer, int width, int height) {
    float pixels = kp_max(kp_min((float)height / 720, (float)width / 860), 0.001f);
    return (kg_canvas){renderer, (float)width / pixels, (float)height / pixels, pixels};
}

kv_color kg_faded(kv_color color, float opacity) {
    color.a = (uint8_t)(color.a * kp_clamp(opacity, 0, 1));
    return color;
}

// On whole pixels, so that edges are sharp and neighbours meet.
static kv_panel panel_of(const kg_canvas *on, kg_box box, kv_color color) {
    float x = roundf(box.x * on->pixels), y = roundf(box.y * on->pixels);
    return (kv_panel){.x = x,
                      .y = y,
                      .width = kp_max(roundf((box.x + box.width) * on->pixels) - x, 1),
                      .height = kp_max(roundf((box.y + box.height) * on->pixels) - y, 1),
                      .color = color};
}

void kg_fill(const kg_canvas *on, kg_box box, kv_color color, float radius) {
    kv_panel panel = panel_of(on, box, color);
    panel.radius = radius * on->pixels;
    if (color.a > 0 && radius > 0) {
        kv_hud_panel(on->renderer, &panel);
    } else if (color.a > 0) {
        kv_hud_box(on->renderer, panel.x, panel.y, panel.width, panel.height, color);
    }
}

void kg_fill_fading(const kg_canvas *on, kg_box box, kv_color from, kv_color to, bool rightward) {
    kv_panel panel = panel_of(on, box, from);
    panel.fade = rightward ? KV_FADE_RIGHT : KV_FADE_DOWN;
    panel.fade_to = to;
    kv_hud_panel(on->renderer, &panel);
}

float kg_measure(const kg_canvas *on, kg_pen pen, const char *text) {
    return (pen.bold ? kv_bold_text_width : kv_text_width)(on->renderer, pen.size, text);
}

float kg_write(const kg_canvas *on, kg_pen pen, float x, float y, const char *text) {
    float width = kg_measure(on, pen, text);
    (pen.bold ? kv_hud_bold_text
              : kv_hud_text)(on->renderer, roundf((x - pen.align * width) * on->pixels),
                             roundf(y * on->pixels), pen.size * on->pixels, pen.color, text);
    return width;
}

// At least one character, so that a caller always gets on.
static size_t bytes_that_fit(const kg_canvas *on, kg_pen pen, float room, const char *text) {
    size_t fit = 0;
    while (text[fit] && text[fit] != '\n' && fit < LONGEST_LINE - 8) {
        size_t next = fit + ke_utf8_next(text + fit, NULL);
        char character[8];
        ke_snprintf(character, sizeof character, "%.*s", (int)(next - fit), text + fit);
        room -= kg_measure(on, pen, character);
        if (room < -0.01f && fit > 0) {
            break;
        }
        fit = next;
    }
    return fit;
}

void kg_write_within(const kg_canvas *on, kg_pen pen, float x, float y, float room,
                     const char *text) {
    bool fits = !text[bytes_that_fit(on, pen, room, text)];
    char line[LONGEST_LINE + 8];
    ke_snprintf(line, sizeof line, "%.*s%s",
                (int)bytes_that_fit(on, pen, fits ? room : room - pen.size, text), text,
                fits ? "" : "…");
    kg_write(on, pen, x, y, line);
}

size_t kg_first_line(const kg_canvas *on, kg_pen pen, float room, const char *text) {
    size_t fit = bytes_that_fit(on, pen, room, text), end = fit;
    while (end > 0 && text[end] && text[end] != ' ' && text[end] != '\n') {
        end--;
    }
    return end > 0 ? end : fit;
}

// Copies the first line, and returns the rest.
static const char *take_line(const kg_canvas *on, kg_pen pen, float room, const char *text,
                             char line[LONGEST_LINE + 1]) {
    size_t length = kg_first_line(on, pen, room, text);
    ke_snprintf(line, LONGEST_LINE + 1, "%.*s", (int)length, text);
    return text + length + (text[length] == ' ' || text[length] == '\n');
}

kg_box kg_measure_lines(const kg_canvas *on, kg_pen pen, float room, const char *text) {
    kg_box size = {0};
    for (char line[LONGEST_LINE + 1]; *text; size.height += pen.size * LINE_SPACING) {
        text = take_line(on, pen, room, text, line);
        size.width = kp_max(size.width, kg_measure(on, pen, line));
    }
    return size;
}

void kg_write_lines(const kg_canvas *on, kg_pen pen, float x, float y, float room,
                    const char *text) {
    y += pen.size * (LINE_SPACING - 1) / 2;
    for (char line[LONGEST_LINE + 1]; *text;) {
        text = take_line(on, pen, room, text, line);
        kg_write(on, pen, x, y, line);
        y += pen.size * LINE_SPACING;
    }
}

static kg_pen lettering_of_key(kg_pen pen) {
    return (kg_pen){0.85f * pen.size, kg_faded(kg_ink, pen.color.a / 255.0f), true, 0.5f};
}

static float width_of_key(const kg_canvas *on, kg_pen pen, const char *key) {
    return kp_max(kg_measure(on, lettering_of_key(pen), key) + 0.8f * pen.size, 1.5f * pen.size);
}

float kg_draw_key(const kg_canvas *on, kg_pen pen, float x, float y, const char *key) {
    float width = width_of_key(on, pen, key), height = 1.5f * pen.size;
    kg_pen lettering = lettering_of_key(pen);
    x -= pen.align * width;
    kg_fill(on, (kg_box){x, y, width, height}, kg_faded(pen.color, 0.92f), 0.28f * pen.size);
    kg_write(on, lettering, x + width / 2, y + (height - lettering.size) / 2, key);
    return width;
}

float kg_measure_hints(const kg_canvas *on, kg_pen pen, const kg_hint *hints, int count) {
    float width = 0;
    for (const kg_hint *hint = hints; hint < hints + count; hint++) {
        if (*hint->key) {
            width += (width > 0 ? HINT_GAP * pen.size : 0) + width_of_key(on, pen, hint->key) +
                     0.45f * pen.size + kg_measure(on, pen, hint->deed);
        }
    }
    return width;
}

void kg_draw_hints(const kg_canvas *on, kg_pen pen, float x, float y, const kg_hint *hints,
                   int count) {
    x -= pen.align * kg_measure_hints(on, pen, hints, count);
    pen.align = 0;
    for (const kg_hint *hint = hints; hint < hints + count; hint++) {
        if (*hint->key) {
            x += kg_draw_key(on, pen, x, y, hint->key) + 0.45f * pen.size;
            x += kg_write(on, pen, x, y + 0.25f * pen.size, hint->deed) + HINT_GAP * pen.size;
        }
    }
}
