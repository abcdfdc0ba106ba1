// Text and panels: unlit, and one draw call for each layer.
#include "render/font.h"
#include "render/internal.h"

// Of two triangles. Bit 0 is the right side and bit 1 the lower.
static const int corners[6] = {0, 1, 3, 0, 3, 2};

// A plane to write on: where it starts, and one line's height to the right and downward.
typedef struct page {
    kv_layer layer;
    kp_vec3 origin, right, down;
    kv_color color;
    bool bold;
    bool haloed;
} page;

void kv_create_overlay(kv_renderer *renderer) {
    glGenVertexArrays(1, &renderer->overlay_layout);
    glGenBuffers(1, &renderer->overlay_buffer);
    glBindVertexArray(renderer->overlay_layout);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->overlay_buffer);
    kv_set_attribute(0, 3, sizeof(kv_overlay_vertex), offsetof(kv_overlay_vertex, position), 0);
    kv_set_attribute(1, 2, sizeof(kv_overlay_vertex), offsetof(kv_overlay_vertex, u), 0);
    kv_set_attribute(2, 0, sizeof(kv_overlay_vertex), offsetof(kv_overlay_vertex, color), 0);
    kv_set_attribute(3, 4, sizeof(kv_overlay_vertex), offsetof(kv_overlay_vertex, half_width), 0);
    kv_set_attribute(4, 1, sizeof(kv_overlay_vertex), offsetof(kv_overlay_vertex, blur), 0);
}

static void add_vertices(kv_renderer *renderer, kv_layer layer, const kv_overlay_vertex *vertices,
                         int count) {
    ke_array_reserve(&renderer->layers[layer], renderer->layers[layer].count + count);
    for (int i = 0; i < count; i++) {
        renderer->layers[layer].items[renderer->layers[layer].count++] = vertices[i];
    }
}

static void add_glyph(kv_renderer *renderer, const page *on, float x, float y, kv_glyph glyph) {
    kv_overlay_vertex vertices[6];
    for (int i = 0; i < 6; i++) {
        bool right = corners[i] & 1, low = corners[i] & 2;
        kp_vec3 at = kp_add_scaled(on->origin, on->right, x + (right ? glyph.x1 : glyph.x0));
        at = kp_add_scaled(at, on->down, y + (low ? glyph.y1 : glyph.y0));
        vertices[i] = (kv_overlay_vertex){.position = at,
                                          .u = right ? glyph.u1 : glyph.u0,
                                          .v = low ? glyph.v1 : glyph.v0,
                                          .color = on->color,
                                          .outline = on->haloed};
    }
    add_vertices(renderer, on->layer, vertices, 6);
}

// Measures a line and moves to its end.
static float pass_line(kv_font *font, bool bold, const char **text) {
    float width = 0;
    while (**text && **text != '\n') {
        width += kv_next_glyph(font, bold, text).advance;
    }
    return width;
}

static void write_text(kv_renderer *renderer, const page *on, const char *text, bool centered) {
    for (int line = 0; *text; line++, text += *text == '\n') {
        const char *ahead = text;
        float x = centered ? -pass_line(renderer->font, on->bold, &ahead) / 2 : 0;
        while (*text && *text != '\n') {
            kv_glyph glyph = kv_next_glyph(renderer->font, on->bold, &text);
            if (glyph.x1 > glyph.x0) {
                add_glyph(renderer, on, x, (float)line, glyph);
            }
            x += glyph.advance;
        }
    }
}

const void *kv_font_file(const kv_renderer *renderer, size_t *size) {
    return kv_font_bytes(renderer->font, size);
}

bool kv_has_font(const kv_renderer *renderer) {
    return kv_font_has_glyphs(renderer->font);
}

static float measure(kv_renderer *renderer, bool bold, float size, const char *text) {
    float widest = 0;
    for (; *text; text += *text == '\n') {
        widest = kp_max(widest, pass_line(renderer->font, bold, &text));
    }
    return widest * size;
}

float kv_text_width(kv_renderer *renderer, float size, const char *text) {
    return measure(renderer, false, size, text);
}

float kv_bold_text_width(kv_renderer *renderer, float size, const char *text) {
    return measure(renderer, true, size, text);
}

void kv_hud_bold_text(kv_renderer *renderer, float x, float y, float size, kv_color color,
                      const char *text) {
    page on = {KV_LAYER_HUD, {x, y, 0}, {size, 0, 0}, {0, size, 0}, color, true, false};
    write_text(renderer, &on, text, false);
}

void kv_hud_text(kv_renderer *renderer, float x, float y, float size, kv_color color,
                 const char *text) {
    page on = {KV_LAYER_HUD, {x, y, 0}, {size, 0, 0}, {0, size, 0}, color, false, false};
    write_text(renderer, &on, text, false);
}

void kv_hud_box(kv_renderer *renderer, float x, float y, float width, float height,
                kv_color color) {
    page on = {KV_LAYER_HUD, {x, y, 0}, {width, 0, 0}, {0, height, 0}, color, false, false};
    kv_glyph solid = {.x1 = 1, .y1 = 1};
    solid.u0 = solid.v0 = solid.u1 = solid.v1 = KV_SOLID_TEXEL;
    add_glyph(renderer, &on, 0, 0, solid);
}

void kv_hud_panel(kv_renderer *renderer, const kv_panel *panel) {
    kv_overlay_vertex vertices[6];
    for (int i = 0; i < 6; i++) {
        bool right = corners[i] & 1, low = corners[i] & 2;
        bool faded = panel->fade == KV_FADE_DOWN ? low : panel->fade == KV_FADE_RIGHT && right;
        kv_overlay_vertex v = {.color = faded ? panel->fade_to : panel->color,
                               .half_width = panel->width / 2,
                               .half_height = panel->height / 2,
                               .outline = panel->outline > 0 ? panel->outline : 1e6f,
                               .blur = kp_max(panel->blur, 0.7f)};
        v.radius = kp_clamp(panel->radius, 0, kp_min(v.half_width, v.half_height));
        v.u = (v.half_width + v.blur) * (right ? 1.0f : -1.0f);
        v.v = (v.half_height + v.blur) * (low ? 1.0f : -1.0f);
        v.position = kp_v3(panel->x + v.half_width + v.u, panel->y + v.half_height + v.v, 0);
        vertices[i] = v;
    }
    if (panel->width > 0 && panel->height > 0) {
        add_vertices(renderer, KV_LAYER_HUD, vertices, 6);
    }
}

void kv_draw_label(kv_renderer *renderer, kp_pose pose, float size, kv_color color,
                   const char *text) {
    float lines = 1;
    for (const char *c = text; *c; c++) {
        lines += *c == '\n';
    }
    // Pale writing gets a dark halo, to be read against the sky.
    page on = {KV_LAYER_LABELS,
               kp_to_world(pose, kp_v3(0, 0, lines * size / 2)),
               kp_rotate(pose.rotation, kp_v3(0, -size, 0)),
               kp_rotate(pose.rotation, kp_v3(0, 0, -size)),
               color,
               false,
               color.r + color.g + color.b > 400};
    write_text(renderer, &on, text, true);
}

void kv_draw_layer(kv_renderer *renderer, kv_layer layer, mat4s to_clip) {
    int count = renderer->layers[layer].count;
    if (count == 0) {
        return;
    }
    glUseProgram(renderer->overlay_program);
    glUniformMatrix4fv(glGetUniformLocation(renderer->overlay_program, "to_clip"), 1, GL_FALSE,
                       to_clip.raw[0]);
    kv_bind_font(renderer->font);
    glBindVertexArray(renderer->overlay_layout);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->overlay_buffer);
    glBufferData(GL_ARRAY_BUFFER, count * (GLsizeiptr)sizeof(kv_overlay_vertex),
                 renderer->layers[layer].items, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, count);
    renderer->layers[layer].count = 0;
    renderer->stats.draw_calls++;
}
