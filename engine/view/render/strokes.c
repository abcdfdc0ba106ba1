// Flat-coloured lines and triangles in the world, for overlays and an editor's handles.
#include "render/internal.h"

void kv_create_strokes(kv_renderer *renderer) {
    glGenVertexArrays(1, &renderer->stroke_layout);
    glBindVertexArray(renderer->stroke_layout);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->overlay_buffer);
    kv_set_attribute(0, 4, sizeof(kv_stroke_vertex), offsetof(kv_stroke_vertex, position), 0);
    kv_set_attribute(1, 0, sizeof(kv_stroke_vertex), offsetof(kv_stroke_vertex, color), 0);
}

void kv_draw_line(kv_renderer *renderer, kp_vec3 from, kp_vec3 to, kv_color color,
                  bool through_walls) {
    kv_draw_wide_line(renderer, from, to, 1, color, through_walls);
}

void kv_draw_wide_line(kv_renderer *renderer, kp_vec3 from, kp_vec3 to, float width, kv_color color,
                       bool through_walls) {
    kv_stroke kind = width > 1 ? KV_STROKE_WIDE_LINE : KV_STROKE_LINE;
    kv_stroke_list *list = &renderer->strokes[through_walls][kind];
    ke_array_reserve(list, list->count + 2);
    list->items[list->count++] = (kv_stroke_vertex){from, width, color};
    list->items[list->count++] = (kv_stroke_vertex){to, width, color};
}

void kv_draw_triangle(kv_renderer *renderer, kp_vec3 a, kp_vec3 b, kp_vec3 c, kv_color color,
                      bool through_walls) {
    kv_stroke_list *list = &renderer->strokes[through_walls][KV_STROKE_TRIANGLE];
    ke_array_reserve(list, list->count + 3);
    list->items[list->count++] = (kv_stroke_vertex){a, 0, color};
    list->items[list->count++] = (kv_stroke_vertex){b, 0, color};
    list->items[list->count++] = (kv_stroke_vertex){c, 0, color};
}

void kv_draw_strokes(kv_renderer *renderer, bool through_walls, float nudge) {
    for (int kind = 0; kind < KV_STROKE_COUNT; kind++) {
        kv_stroke_list *list = &renderer->strokes[through_walls][kind];
        if (list->count == 0) {
            continue;
        }
        GLuint program =
            kind == KV_STROKE_WIDE_LINE ? renderer->wide_line_program : renderer->stroke_program;
        glUseProgram(program);
        glUniform1f(glGetUniformLocation(program, "nudge"), nudge);
        glUniform2f(glGetUniformLocation(program, "pixels"), (float)renderer->target.width,
                    (float)renderer->target.height);
        glBindVertexArray(renderer->stroke_layout);
        glBindBuffer(GL_ARRAY_BUFFER, renderer->overlay_buffer);
        glBufferData(GL_ARRAY_BUFFER, list->count * (GLsizeiptr)sizeof *list->items, list->items,
                     GL_STREAM_DRAW);
        glDrawArrays(kind == KV_STROKE_TRIANGLE ? GL_TRIANGLES : GL_LINES, 0, list->count);
        list->count = 0;
        renderer->stats.draw_calls++;
    }
}
