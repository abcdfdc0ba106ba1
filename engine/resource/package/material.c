#include "resource/package/material.h"

#include "resource/dds.h"

enum {
    MOST_VISITS = 64, // objects of one material; it ends loops
    PALETTE_SIZE = 256,
};

enum {
    FORMAT_P8 = 0,
    FORMAT_DXT1 = 3,
    FORMAT_RGBA8 = 5,
    FORMAT_DXT3 = 7,
    FORMAT_DXT5 = 8,
    FORMAT_G16 = 10,
};

static const struct {
    const char *name;
    ke_dds_format stored_as;
} formats[] = {
    [FORMAT_P8] = {"P8", KE_DDS_BGRA},       [FORMAT_DXT1] = {"DXT1", KE_DDS_DXT1},
    [FORMAT_RGBA8] = {"RGBA8", KE_DDS_BGRA}, [FORMAT_DXT3] = {"DXT3", KE_DDS_DXT3},
    [FORMAT_DXT5] = {"DXT5", KE_DDS_DXT5},   [FORMAT_G16] = {"G16", KE_DDS_GREY16},
};

typedef struct search {
    ke_library *library;
    ke_log *log;
    ke_material found;
    int visits;
    bool takes_reflections;
} search;

static bool starts_with(const char *text, const char *start) {
    return strlen(text) >= strlen(start) && ke_span_is((ke_span){text, strlen(start)}, start);
}

bool ke_is_material_class(const char *name) {
    static const char *const others[] = {"Shader",         "Combiner",         "FinalBlend",
                                         "ColorModifier",  "OpacityModifier",  "Cubemap",
                                         "MaterialSwitch", "MaterialSequence", "ConstantColor",
                                         "FadeColor",      "VertexColor",      "VariableTexPanner"};
    for (int i = 0; i < KE_COUNT(others); i++) {
        if (ke_same_text(name, others[i])) {
            return true;
        }
    }
    return ke_ends_with(name, "Texture") ||
           (starts_with(name, "Tex") && !starts_with(name, "Text"));
}

const char *ke_texture_format(const ke_export *texture) {
    uint32_t format = ke_tagged_number(texture->tags, "Format", KE_TAG_BYTE);
    return format < (uint32_t)KE_COUNT(formats) ? formats[format].name : NULL;
}

static void take_color(ke_material *material, ke_cursor tags, const char *name) {
    ke_tag tag = ke_find_tag(tags, name, KE_TAG_STRUCT);
    const uint8_t *bgra = ke_take_bytes(&tag.value, 4);
    if (bgra && !material->has_color) {
        material->has_color = true;
        memcpy(material->rgb, (uint8_t[]){bgra[2], bgra[1], bgra[0]}, 3);
    }
}

// In a masked texture the first colour is the hole.
static void add_from_palette(search *s, const ke_export *texture, ke_span indices,
                             const int size[2]) {
    ke_packaged where = ke_follow_ref(s->library, texture->package,
                                      ke_tagged_ref(texture->tags, "Palette"), s->log);
    if (!where.entry) {
        return;
    }
    bool masked = ke_tagged_flag(texture->tags, "bMasked", false);
    bool has_alpha = ke_tagged_flag(texture->tags, "bAlphaTexture", false);
    ke_export palette = ke_load_export(where.package, where.entry->self);
    uint8_t colors[PALETTE_SIZE][4] = {{0}};
    int count = ke_take_count(&palette.data, 4);
    for (int i = 0; i < count && i < PALETTE_SIZE; i++) {
        const uint8_t *c = ke_take_bytes(&palette.data, 4);
        uint8_t alpha = masked && i == 0 ? 0 : has_alpha ? c[3] : 255;
        memcpy(colors[i], (uint8_t[]){c[2], c[1], c[0], alpha}, 4);
    }
    if (ke_finish_export(&palette, s->log)) {
        uint8_t *pixels = ke_alloc(indices.length, 4);
        for (size_t i = 0; i < indices.length; i++) {
            memcpy(pixels + 4 * i, colors[(uint8_t)indices.chars[i]], 4);
        }
        ke_write_dds(&s->found.image, (ke_dds){KE_DDS_BGRA, size[0], size[1], pixels});
        free(pixels);
    }
}

// A dedicated server's textures have no mips, and keep at most a colour.
static void read_texture(search *s, ke_export *texture) {
    ke_cursor *in = &texture->data;
    uint32_t format = ke_tagged_number(texture->tags, "Format", KE_TAG_BYTE);
    s->found.texels[0] = (int)ke_tagged_number(texture->tags, "USize", KE_TAG_INT);
    s->found.texels[1] = (int)ke_tagged_number(texture->tags, "VSize", KE_TAG_INT);
    take_color(&s->found, texture->tags, "MipZero");
    for (int mips = ke_take_count(in, 15); mips > 0 && !in->failed; mips--) {
        size_t length = (size_t)ke_take_lazy_count(in, 1);
        const uint8_t *pixels = ke_take_bytes(in, length);
        int size[2];
        size[0] = ke_take_int(in);
        size[1] = ke_take_int(in);
        ke_pass(in, "2");
        if (length == 0 || !ke_expect(in, ke_texture_format(texture))) {
            continue;
        }
        ke_dds image = {formats[format].stored_as, size[0], size[1], pixels};
        size_t needed = ke_dds_size(image) / (format == FORMAT_P8 ? 4 : 1);
        if (!ke_expect(in, needed > 0 && needed <= length)) {
            return;
        }
        if (format == FORMAT_P8) {
            add_from_palette(s, texture, (ke_span){(const char *)pixels, needed}, size);
        } else {
            ke_write_dds(&s->found.image, image);
        }
        return;
    }
}

// Alpha is often a mask for shine, so it is opacity only where the outermost object that decides
// such things says so.
static void take_blending(ke_material *material, const ke_export *object) {
    const char *cls = object->entry->class_name;
    ke_cursor tags = object->tags;
    material->two_sided |=
        ke_tagged_flag(tags, "TwoSided", false) || ke_tagged_flag(tags, "bTwoSided", false);
    if (ke_same_text(cls, "Shader")) {
        uint32_t mode = ke_tagged_number(tags, "OutputBlending", KE_TAG_BYTE);
        material->masked = mode == 1;
        material->blended = mode == 0 && ke_tagged_ref(tags, "Opacity");
        material->invisible = mode == 4;
        material->glows = mode > 1 && mode != 4;
    } else if (ke_same_text(cls, "FinalBlend")) {
        uint32_t mode = ke_tagged_number(tags, "FrameBufferBlending", KE_TAG_BYTE);
        material->masked = ke_tagged_flag(tags, "AlphaTest", false);
        material->blended = !material->masked && (mode == 2 || mode == 3);
        material->invisible = mode == 7;
        material->glows = mode == 1 || (mode > 3 && mode < 7);
    } else if (ke_ends_with(cls, "Texture")) {
        material->masked = ke_tagged_flag(tags, "bMasked", false);
        material->blended = !material->masked && ke_tagged_flag(tags, "bAlphaTexture", false);
    }
}

static bool visit(search *s, ke_packaged where);

static bool visit_ref(search *s, const ke_package *from, ke_ref ref) {
    return ref && s->visits < MOST_VISITS && visit(s, ke_follow_ref(s->library, from, ref, s->log));
}

static bool visit_parts(search *s, const ke_export *object) {
    static const char *const leads[] = {"Diffuse", "Material",         "Material1", "Material2",
                                        "Faces",   "SelfIllumination", "Specular",  "Opacity"};
    for (int i = 0; i < KE_COUNT(leads); i++) {
        if (visit_ref(s, object->package, ke_tagged_ref(object->tags, leads[i]))) {
            return true;
        }
    }
    ke_cursor list = ke_find_tag(object->tags, "Materials", KE_TAG_ARRAY).value;
    for (int count = ke_take_count(&list, 1); count > 0; count--) {
        if (visit_ref(s, object->package, ke_take_ref(&list))) {
            return true;
        }
    }
    list = ke_find_tag(object->tags, "SequenceItems", KE_TAG_ARRAY).value;
    return (ke_take_count(&list, 1) &&
            visit_ref(s, object->package, ke_tagged_ref(list, "Material"))) ||
           visit_ref(s, object->package, ke_tagged_ref(object->tags, "FallbackMaterial"));
}

// Returns whether it led to a texture.
static bool visit(search *s, ke_packaged where) {
    s->visits++;
    const char *cls = where.entry ? where.entry->class_name : "";
    bool reflects = ke_same_text(cls, "TexEnvMap") || ke_same_text(cls, "Cubemap");
    if (!where.entry || (reflects && !s->takes_reflections)) {
        return false;
    }
    ke_export object = ke_load_export(where.package, where.entry->self);
    bool is_texture = ke_ends_with(cls, "Texture");
    s->found.texture = is_texture ? where : s->found.texture;
    if (ke_same_text(cls, "Texture")) {
        read_texture(s, &object);
    } else if (is_texture) {
        take_color(&s->found, object.tags, "MipZero");
    }
    bool found = is_texture || visit_parts(s, &object);
    if (ke_same_text(cls, "ConstantColor")) {
        take_color(&s->found, object.tags, "Color");
    }
    take_blending(&s->found, &object);
    ke_finish_export(&object, s->log);
    return found;
}

ke_material ke_read_material(ke_library *library, ke_packaged object, ke_log *log) {
    search s = {.library = library, .log = log};
    if (!visit(&s, object)) {
        s = (search){.library = library, .takes_reflections = true};
        visit(&s, object);
    }
    return s.found;
}
