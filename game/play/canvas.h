// The look that the menus, the HUD and the console share. Lengths are in points, of which the
// picture is 720 high, or more if it is narrow, so everything keeps its share of any screen.
#pragma once

#include <karmic/view/renderer.h>

typedef struct kg_canvas {
    kv_renderer *renderer;
    float width, height;
    float pixels; // to the point
} kg_canvas;

typedef struct kg_box {
    float x, y, width, height;
} kg_box;

typedef struct kg_pen {
    float size;
    kv_color color;
    bool bold;
    float align; // 0 starts at x, 0.5 centres on it, and 1 ends there
} kg_pen;

// A key and what it does.
typedef struct kg_hint {
    const char *key, *deed;
} kg_hint;

extern const kv_color kg_white, kg_grey, kg_amber, kg_green, kg_red, kg_blue, kg_ink;

// `renderer` may be NULL where only the size is wanted.
kg_canvas kg_canvas_of(kv_renderer *renderer, int width, int height);
kv_color kg_faded(kv_color color, float opacity);

void kg_fill(const kg_canvas *on, kg_box box, kv_color color, float radius);
void kg_fill_fading(const kg_canvas *on, kg_box box, kv_color from, kv_color to, bool rightward);
float kg_measure(const kg_canvas *on, kg_pen pen, const char *text);
// Returns the width.
float kg_write(const kg_canvas *on, kg_pen pen, float x, float y, const char *text);
// Ends with an ellipsis what is wider than `room`.
void kg_write_within(const kg_canvas *on, kg_pen pen, float x, float y, float room,
                     const char *text);

// How many bytes of the text make its first line: up to a line end, or what fits in `room`.
size_t kg_first_line(const kg_canvas *on, kg_pen pen, float room, const char *text);
// The size of the text in lines no wider than `room`, as kg_write_lines draws it.
kg_box kg_measure_lines(const kg_canvas *on, kg_pen pen, float room, const char *text);
void kg_write_lines(const kg_canvas *on, kg_pen pen, float x, float y, float room,
                    const char *text);

// A key's cap, one and a half times the pen's size high. Returns the width.
float kg_draw_key(const kg_canvas *on, kg_pen pen, float x, float y, const char *key);
// A row of them, each with its words. Those with a key of "" are left out.
float kg_measure_hints(const kg_canvas *on, kg_pen pen, const kg_hint *hints, int count);
void kg_draw_hints(const kg_canvas *on, kg_pen pen, float x, float y, const kg_hint *hints,
                   int count);
