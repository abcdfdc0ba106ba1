#include "asset/sources.h"
#include "object/objects.h"
#include "resource/package/material.h"

// The renderer only blends by opacity, so light that is added, such as a beam's, is drawn faint.
#define GLOW_OPACITY 0.3f
// For leaves and grilles whose pixels are not there to cut them out.
#define STUB_OPACITY 0.5f

static const ke_resource *look_up(ke_registry *registry, const ke_source *source,
                                  const char **found_as) {
    return ke_find_resource(ke_registry_providers(registry), source->stem, source->fallback,
                            source->ending, found_as);
}

// Takes the source's strings over.
static const ke_resource *find(ke_sources *sources, ke_source source) {
    source.file = look_up(sources->registry, &source, &source.found_as);
    source.revision = source.file ? source.file->revision : 0;
    ke_array_push(&sources->list, source);
    return source.file;
}

static char *named_stem(const char *folder, const char *name, bool with_groups) {
    const char *first = strchr(name, '.'), *last = strrchr(name, '.');
    ke_text stem = {0};
    if (first) {
        ke_text_add_span(&stem, ke_span_between(name, first));
        ke_text_add_char(&stem, '/');
        name = (with_groups ? first : last) + 1;
    }
    ke_text_printf(&stem, "%s/", folder);
    for (; *name; name++) {
        ke_text_add_char(&stem, (char)(*name == '.' ? '/' : *name));
    }
    return ke_text_take(&stem);
}

const ke_resource *ke_find_named_source(ke_sources *sources, ke_resource_class cls,
                                        const char *name, const char **stem) {
    const char *folder = ke_resource_folder(cls);
    if (!folder || !*name || strpbrk(name, "/\\")) {
        return NULL;
    }
    bool has_groups = strchr(name, '.') != strrchr(name, '.');
    const ke_resource *file =
        find(sources, (ke_source){.stem = named_stem(folder, name, true),
                                  .fallback = has_groups ? named_stem(folder, name, false) : NULL});
    if (file && stem) {
        *stem = sources->list.items[sources->list.count - 1].found_as;
    }
    return file;
}

// Takes the last part off a path, and returns whether it had one.
static bool step_up(ke_text *path) {
    const char *text = ke_text_string(path), *slash = strrchr(text, '/');
    bool had_part = path->length > 0;
    ke_text_truncate(path, slash ? (size_t)(slash - text) : 0);
    return had_part;
}

const ke_resource *ke_find_source_beside(ke_sources *sources, const char *stem, const char *path) {
    ke_text joined = {0};
    ke_text_add(&joined, stem);
    bool inside = step_up(&joined) && *path != '/' && *path != '\\';
    while (*path && inside) {
        ke_span part = {path, strcspn(path, "/\\")};
        if (ke_span_is(part, "..")) {
            inside = step_up(&joined);
        } else if (part.length > 0 && !ke_span_is(part, ".")) {
            ke_text_add(&joined, joined.length > 0 ? "/" : "");
            ke_text_add_span(&joined, part);
        }
        path += part.length + (path[part.length] != '\0');
    }
    const char *text = ke_text_string(&joined), *dot = strrchr(text, '.');
    const ke_resource *file = NULL;
    if (inside && dot && !strchr(dot, '/')) {
        file = find(sources, (ke_source){.stem = ke_copy_chars(text, (size_t)(dot - text)),
                                         .ending = ke_copy_string(dot)});
    }
    ke_text_free(&joined);
    return file;
}

const ke_resource *ke_find_image_for(ke_sources *sources, const char *stem, const char *path) {
    const char *bare = ke_span_after_last(ke_span_after_last(ke_span_of(path), '/'), '\\').chars;
    const ke_resource *file = ke_find_source_beside(sources, stem, path);
    file = file || bare == path ? file : ke_find_source_beside(sources, stem, bare);
    if (!file) {
        const char *dot = strrchr(bare, '.');
        char *in_package = ke_format("%.*s/Textures/%.*s", (int)strcspn(stem, "/"), stem,
                                     (int)(dot ? (size_t)(dot - bare) : strlen(bare)), bare);
        file = find(sources, (ke_source){.stem = in_package});
    }
    return file;
}

ke_image_file ke_read_image(ke_sources *sources, const ke_resource *file) {
    ke_text bytes = {0};
    // A picture that cannot be read spoils a look, and is no reason to refuse a level.
    if (file && !ke_read_resource(file, &bytes, NULL)) {
        ke_warning(sources->log, ke_at(file->path, 0), "this texture cannot be read");
    }
    if (bytes.length == 0) {
        ke_text_free(&bytes);
    }
    return (ke_image_file){(uint8_t *)bytes.chars, bytes.length};
}

ke_image_file ke_read_texture(ke_sources *sources, const char *name) {
    return ke_read_image(sources, ke_find_named_source(sources, KE_TEXTURE_RESOURCE, name, NULL));
}

void ke_free_texture_pool(ke_texture_pool *pool) {
    for (int i = 0; i < pool->images.count; i++) {
        free(pool->images.items[i]);
    }
    ke_array_free(&pool->images);
    ke_map_free(&pool->by_export);
}

// The size is part of the key in case the file has been changed in place.
static void share_texture(ke_texture_pool *pool, ke_packaged texture, ke_mesh_section *section) {
    const uint64_t parts[] = {(uintptr_t)texture.entry, section->texture.size};
    uint64_t key = ke_hash_bytes(parts, sizeof parts);
    uint8_t *known = ke_map_get(&pool->by_export, key);
    if (known) {
        free(section->texture.bytes);
        section->texture.bytes = known;
    } else {
        ke_map_put(&pool->by_export, key, section->texture.bytes);
        ke_array_push(&pool->images, section->texture.bytes);
    }
    section->shares_texture = true;
}

void ke_dress_section(ke_sources *sources, ke_mesh_section *section) {
    const char *name = section->texture_name ? section->texture_name : "";
    const ke_resource *file = ke_find_named_source(sources, KE_TEXTURE_RESOURCE, name, NULL);
    const ke_packaged_resource *packaged = ke_as_packaged(file);
    if (!packaged) {
        section->texture = ke_read_image(sources, file);
        return;
    }
    ke_material material = ke_read_material(packaged->library, packaged->object, sources->log);
    section->texture = (ke_image_file){(uint8_t *)material.image.chars, material.image.length};
    if (sources->pool && section->texture.bytes) {
        share_texture(sources->pool, material.texture, section);
    }
    memcpy(section->texels, material.texels, sizeof section->texels);
    for (int i = 0; i < 3 && material.has_color && !section->texture.bytes; i++) {
        section->color[i] = (float)material.rgb[i] / 255;
    }
    section->flags |= (material.two_sided ? KE_SECTION_TWO_SIDED : 0) |
                      (material.masked ? KE_SECTION_MASKED : 0) |
                      (material.blended || material.glows ? KE_SECTION_TRANSLUCENT : 0) |
                      (material.glows ? KE_SECTION_UNLIT : 0);
    if (material.invisible || material.glows) {
        section->color[3] = material.invisible ? 0 : GLOW_OPACITY;
    } else if (!section->texture.bytes && (material.masked || material.blended)) {
        section->color[3] = STUB_OPACITY;
    }
}

bool ke_sources_are_stale(const ke_sources *sources, ke_search_turns *turns) {
    bool stale = false;
    for (int i = 0; i < sources->list.count; i++) {
        const ke_source *source = &sources->list.items[i];
        const ke_resource *file = source->file;
        bool searches = turns->seen++ % turns->period == turns->round % turns->period;
        stale = stale || (file && (file->missing || file->revision != source->revision)) ||
                (searches && look_up(sources->registry, source, &(const char *){NULL}) != file);
    }
    return stale;
}

void ke_sources_clear(ke_sources *sources) {
    for (int i = 0; i < sources->list.count; i++) {
        free(sources->list.items[i].stem);
        free(sources->list.items[i].fallback);
        free(sources->list.items[i].ending);
    }
    ke_array_free(&sources->list);
}
