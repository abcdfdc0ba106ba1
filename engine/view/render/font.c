#include "render/font.h"

#include "render/internal.h"

#include <SDL.h>
#include <stb_truetype.h>
#include <stdlib.h>

enum {
    ATLAS_SIZE = 1024,
    LINE_PIXELS = 40,
    PADDING = 4,
    SOLID_SIZE = 4,
};

struct kv_font {
    void *file;
    stbtt_fontinfo info;
    float scale, ascent;
    GLuint atlas;
    int shelf_x, shelf_y, shelf_height;
    KV_LIST(kv_glyph) glyphs;
};

static void *load_system_font(void) {
    static const char *const places[] = {
        "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
        "/usr/share/fonts/dejavu/DejaVuSans.ttf",
        "/usr/share/fonts/TTF/DejaVuSans.ttf",
        "/usr/local/share/fonts/dejavu/DejaVuSans.ttf",
    };
    void *file = NULL;
    for (size_t i = 0; i < SDL_arraysize(places) && !file; i++) {
        file = SDL_LoadFile(places[i], NULL);
    }
    return file;
}

static bool read_metrics(kv_font *font) {
    int offset = stbtt_GetFontOffsetForIndex(font->file, 0);
    if (offset < 0 || !stbtt_InitFont(&font->info, font->file, offset)) {
        return false;
    }
    int ascent;
    stbtt_GetFontVMetrics(&font->info, &ascent, NULL, NULL);
    font->scale = stbtt_ScaleForPixelHeight(&font->info, LINE_PIXELS);
    font->ascent = (float)ascent * font->scale;
    return true;
}

kv_font *kv_open_font(const char *path) {
    kv_font *font = calloc(1, sizeof *font);
    uint8_t *blank = calloc(ATLAS_SIZE, ATLAS_SIZE);
    if (!font || !blank) {
        free(font);
        free(blank);
        return NULL;
    }
    for (int row = 0; row < SOLID_SIZE; row++) {
        SDL_memset(blank + row * ATLAS_SIZE, 255, SOLID_SIZE);
    }
    font->shelf_x = font->shelf_height = SOLID_SIZE + 1;
    glGenTextures(1, &font->atlas);
    kv_bind_font(font);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIZE, ATLAS_SIZE, 0, GL_RED, GL_UNSIGNED_BYTE,
                 blank);
    kv_set_sampling(GL_TEXTURE_2D, GL_LINEAR, GL_CLAMP_TO_EDGE);
    free(blank);

    size_t size = SIZE_MAX;
    font->file = path ? SDL_LoadFile(path, &size) : load_system_font();
    if (font->file && (size < 256 || !read_metrics(font))) {
        SDL_free(font->file);
        font->file = NULL;
    }
    return font;
}

void kv_close_font(kv_font *font) {
    if (font) {
        glDeleteTextures(1, &font->atlas);
        SDL_free(font->file);
        free(font->glyphs.items);
        free(font);
    }
}

bool kv_font_has_glyphs(const kv_font *font) {
    return font->file != NULL;
}

void kv_bind_font(const kv_font *font) {
    glActiveTexture(GL_TEXTURE0 + KV_UNIT_PICTURE);
    glBindTexture(GL_TEXTURE_2D, font->atlas);
}

// Moves to where a picture fits, row by row. False when the atlas is full.
static bool find_room(kv_font *font, int width, int height) {
    if (font->shelf_x + width > ATLAS_SIZE) {
        font->shelf_y += font->shelf_height;
        font->shelf_x = font->shelf_height = 0;
    }
    font->shelf_height = SDL_max(font->shelf_height, height + 1);
    return width <= ATLAS_SIZE && font->shelf_y + height <= ATLAS_SIZE;
}

static kv_glyph make_glyph(kv_font *font, uint32_t code) {
    int advance, width, height, left, top;
    stbtt_GetCodepointHMetrics(&font->info, (int)code, &advance, NULL);
    kv_glyph glyph = {.code = code, .advance = (float)advance * font->scale / LINE_PIXELS};
    uint8_t *field = stbtt_GetCodepointSDF(&font->info, font->scale, (int)code, PADDING, 128,
                                           128.0f / PADDING, &width, &height, &left, &top);
    if (field && find_room(font, width, height)) {
        kv_bind_font(font);
        glTexSubImage2D(GL_TEXTURE_2D, 0, font->shelf_x, font->shelf_y, width, height, GL_RED,
                        GL_UNSIGNED_BYTE, field);
        glyph.x0 = (float)left / LINE_PIXELS;
        glyph.y0 = ((float)top + font->ascent) / LINE_PIXELS;
        glyph.x1 = glyph.x0 + (float)width / LINE_PIXELS;
        glyph.y1 = glyph.y0 + (float)height / LINE_PIXELS;
        glyph.u0 = (float)font->shelf_x / ATLAS_SIZE;
        glyph.v0 = (float)font->shelf_y / ATLAS_SIZE;
        glyph.u1 = glyph.u0 + (float)width / ATLAS_SIZE;
        glyph.v1 = glyph.v0 + (float)height / ATLAS_SIZE;
        font->shelf_x += width + 1;
    }
    stbtt_FreeSDF(field, NULL);
    return glyph;
}

static uint32_t next_character(const char **text) {
    uint32_t code = (uint8_t)(*text)[0];
    ++*text;
    int more = code >= 0xF0 ? 3 : code >= 0xE0 ? 2 : code >= 0xC0 ? 1 : 0;
    code &= more ? 0x3Fu >> more : 0xFF;
    for (; more > 0 && (**text & 0xC0) == 0x80; more--, ++*text) {
        code = code << 6 | ((uint8_t)(*text)[0] & 0x3F);
    }
    return more ? 0xFFFD : code == '\t' ? ' ' : code;
}

kv_glyph kv_next_glyph(kv_font *font, const char **text) {
    uint32_t code = next_character(text);
    for (int i = 0; i < font->glyphs.count; i++) {
        if (font->glyphs.items[i].code == code) {
            return font->glyphs.items[i];
        }
    }
    if (!font->file || !KV_RESERVE(font->glyphs, font->glyphs.count + 1)) {
        return (kv_glyph){0};
    }
    return font->glyphs.items[font->glyphs.count++] = make_glyph(font, code);
}
