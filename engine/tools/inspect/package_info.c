#include "tools/inspect/package_info.h"

#include "asset/package/meshes.h"
#include "asset/skeletal/skeleton.h"
#include "asset/terrain.h"
#include "level/binary_map.h"
#include "object/objects.h"
#include "resource/package/material.h"

typedef struct total {
    char *label;
    int64_t count;
} total;

typedef struct survey {
    ke_registry *registry;
    ke_library *library;
    ke_log *log;
    KE_ARRAY(total *) totals; // in the order that they first came up
    ke_dictionary by_label;
    ke_text objects; // a line for each
} survey;

static void count(survey *s, const char *label, const char *kind, int64_t more) {
    char *whole = ke_format("%s%s", label, kind);
    total *found = ke_dictionary_get(&s->by_label, ke_span_of(whole));
    if (found) {
        free(whole);
    } else {
        found = ke_alloc(1, sizeof *found);
        found->label = whole;
        ke_array_push(&s->totals, found);
        ke_dictionary_put(&s->by_label, ke_span_of(whole), found);
    }
    found->count += more;
}

static void start_line(survey *s, ke_packaged object) {
    char *path = ke_entry_path(object.package, object.entry->self);
    ke_text_printf(&s->objects, "%s %s: ", object.entry->class_name, path);
    free(path);
}

static void add_point(ke_text *out, const char *before, kp_vec3 p, int places) {
    const float parts[] = {p.x, p.y, p.z};
    ke_text_add(out, before);
    for (int i = 0; i < 3; i++) {
        ke_text_add(out, i ? ", " : "(");
        ke_text_add_fixed(out, parts[i], places);
    }
    ke_text_add_char(out, ')');
}

static void survey_shapes(survey *s, const ke_mesh *mesh) {
    static const char *const kinds[][2] = {[KE_PRIMITIVE_BOX] = {"box", "boxes"},
                                           [KE_PRIMITIVE_SPHERE] = {"sphere", "spheres"},
                                           [KE_PRIMITIVE_CYLINDER] = {"cylinder", "cylinders"},
                                           [KE_PRIMITIVE_CAPSULE] = {"capsule", "capsules"},
                                           [KE_PRIMITIVE_HULL] = {"hull", "hulls"}};
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        count(s, kinds[mesh->primitives[i].kind][1], "", 1);
    }
    const ke_primitive *only = mesh->primitives;
    if (mesh->primitive_count != 1) {
        ke_text_printf(&s->objects, ", %u shapes", mesh->primitive_count);
    } else if (only->kind == KE_PRIMITIVE_HULL) {
        ke_text_printf(&s->objects, ", a hull of %u points", only->point_count);
    } else {
        ke_text_printf(&s->objects, ", a %s", kinds[only->kind][0]);
        add_point(&s->objects, " of size ", kp_scale(only->half_size, 2), 2);
        add_point(&s->objects, " at ", only->pose.position, 2);
    }
    if (mesh->has_mass) {
        const float *i = mesh->inertia;
        add_point(&s->objects, ", centre of mass in KU ", mesh->center_of_mass, 3);
        add_point(&s->objects, ", inertia ", kp_v3(i[0], i[3], i[5]), 3);
    }
}

static void survey_mesh(survey *s, ke_packaged object) {
    ke_mesh *mesh = ke_read_packaged_mesh(s->library, object, NULL, s->log);
    if (!mesh) {
        return;
    }
    count(s, mesh->skeleton ? "skeletal meshes" : "static meshes", "", 1);
    count(s, "triangles", "", mesh->index_count / 3);
    start_line(s, object);
    if (mesh->skeleton) {
        count(s, "bones", "", mesh->bone_count);
        count(s, "skin triangles", "", mesh->index_count / 3);
        ke_text_printf(&s->objects, "%u bones, %d points, Scale %g, ", mesh->bone_count,
                       mesh->skeleton->stored_points, (double)mesh->skeleton->unit);
    }
    ke_text_printf(&s->objects, "%u vertices, %u triangles, %u sections", mesh->vertex_count,
                   mesh->index_count / 3, mesh->section_count);
    add_point(&s->objects, ", from ", mesh->bounds.min, 1);
    add_point(&s->objects, " to ", mesh->bounds.max, 1);
    survey_shapes(s, mesh);
    ke_text_add_char(&s->objects, '\n');
    ke_mesh_free(mesh);
}

static void survey_animation(survey *s, ke_packaged object) {
    ke_skeleton *skeleton = ke_alloc(1, sizeof *skeleton);
    ke_read_packaged_animation(object, skeleton, s->log);
    for (int i = 0; i < skeleton->animations.count; i++) {
        const ke_animation *sequence = &skeleton->animations.items[i];
        count(s, "sequences", "", 1);
        count(s, "frames", "", sequence->frame_count);
        ke_text_printf(&s->objects, "sequence %s.%s: %d frames, rate %.1f\n", object.entry->name,
                       sequence->name, sequence->frame_count, (double)sequence->rate);
    }
    ke_skeleton_free(skeleton);
}

static void add_mean(ke_text *out, const ke_text *image) {
    int sides[2];
    uint8_t *rgba = ke_decode_dds((const uint8_t *)image->chars, image->length, sides);
    if (!rgba) {
        ke_text_add(out, "no pixels\n");
        return;
    }
    double sums[4] = {0}, pixels = (double)sides[0] * sides[1];
    for (size_t i = 0; i < 4 * (size_t)pixels; i++) {
        sums[i % 4] += rgba[i];
    }
    ke_text_printf(out, "%d x %d, mean %.0f, %.0f, %.0f, %.0f\n", sides[0], sides[1],
                   sums[0] / pixels, sums[1] / pixels, sums[2] / pixels, sums[3] / pixels);
    free(rgba);
}

static void survey_material(survey *s, ke_packaged object) {
    ke_material material = ke_read_material(s->library, object, s->log);
    start_line(s, object);
    if (ke_same_text(object.entry->class_name, "Texture")) {
        ke_export texture = ke_load_export(object.package, object.entry->self);
        const char *format = ke_texture_format(&texture);
        count(s, "textures", "", 1);
        if (format && material.image.length) {
            count(s, "textures ", format, 1);
            ke_text_printf(&s->objects, "%s, ", format);
        }
        ke_finish_export(&texture, NULL);
        add_mean(&s->objects, &material.image);
    } else {
        char *path = material.texture.entry
                         ? ke_entry_path(material.texture.package, material.texture.entry->self)
                         : ke_copy_string("no texture");
        ke_text_printf(&s->objects, "leads to %s\n", path);
        free(path);
    }
    ke_text_free(&material.image);
}

static void survey_sound(survey *s, ke_packaged object) {
    ke_text wave = {0};
    if (ke_read_packaged_sound(s->library, object, &wave, s->log)) {
        count(s, "sounds", "", 1);
        count(s, "sound bytes", "", (int64_t)wave.length);
        start_line(s, object);
        ke_text_printf(&s->objects, "%zu bytes\n", wave.length);
    }
    ke_text_free(&wave);
}

static void survey_terrain(survey *s, ke_packaged object) {
    ke_export actor = ke_load_export(object.package, object.entry->self);
    char *map = ke_entry_path(object.package, ke_tagged_ref(actor.tags, "TerrainMap"));
    ke_tag scale = ke_find_tag(actor.tags, "TerrainScale", KE_TAG_STRUCT);
    ke_tag location = ke_find_tag(actor.tags, "Location", KE_TAG_STRUCT);
    ke_tag holes = ke_find_tag(actor.tags, "QuadVisibilityBitmap", KE_TAG_ARRAY);
    ke_terrain terrain = {.map = ke_intern(s->registry, map),
                          .scale = scale.type ? ke_take_vector(&scale.value) : kp_v3(64, 64, 64)};
    for (int words = ke_take_count(&holes.value, 4); words > 0; words--) {
        ke_array_push(&terrain.visible, ke_take_int(&holes.value));
    }
    ke_sources sources = {.registry = s->registry, .log = s->log};
    ke_mesh *mesh = ke_build_terrain(&terrain, &sources, &(const char *){NULL});
    if (mesh) {
        float low = INFINITY, high = -INFINITY, z = ke_take_vector(&location.value).z;
        for (uint32_t i = 0; i < mesh->surface.point_count; i++) {
            low = kp_min(low, z + mesh->surface.points[i].z);
            high = kp_max(high, z + mesh->surface.points[i].z);
        }
        count(s, "terrain triangles", "", mesh->surface.triangle_count);
        start_line(s, object);
        ke_text_printf(&s->objects, "%u points, Z from %.2f to %.2f\n", mesh->surface.point_count,
                       (double)low, (double)high);
    }
    ke_mesh_free(mesh);
    ke_sources_clear(&sources);
    ke_array_free(&terrain.visible);
    free(map);
    ke_finish_export(&actor, NULL);
}

static bool survey_level(survey *s, const ke_package *package) {
    ke_text text = {0};
    ke_exporter exporter = {.registry = s->registry, .package = package, .out = &text};
    ke_map_counts counts;
    bool ok = ke_export_map(&exporter, &counts);
    if (!ok) {
        ke_error(s->log, ke_at(package->path, 0), "this map is damaged; copy it again");
    }
    count(s, "actors", "", counts.actors);
    count(s, "polygons", "", counts.polygons);
    count(s, "BSP nodes", "", counts.bsp_nodes);
    ke_free_exporter(&exporter);
    ke_text_free(&text);
    return ok;
}

static void survey_export(survey *s, ke_packaged object) {
    const char *cls = object.entry->class_name;
    ke_resource_class kind = ke_resource_class_of(cls);
    if (kind == KE_MESH_RESOURCE) {
        survey_mesh(s, object);
    } else if (kind == KE_TEXTURE_RESOURCE) {
        survey_material(s, object);
    } else if (ke_same_text(cls, "Sound")) {
        survey_sound(s, object);
    } else if (ke_same_text(cls, "MeshAnimation")) {
        survey_animation(s, object);
    } else if (ke_same_text(cls, "TerrainInfo")) {
        survey_terrain(s, object);
    } else if (!object.entry->cls && object.entry->size > 0) {
        count(s, "classes", "", 1);
    }
}

bool ke_describe_package(ke_registry *registry, const ke_package *package, ke_text *out,
                         ke_log *log) {
    survey s = {.registry = registry, .library = ke_registry_library(registry), .log = log};
    ke_text_printf(out, "version: %d/%d\nnames: %d\nimports: %d\nexports: %d\n", package->version,
                   package->licensee, package->name_count, package->import_count,
                   package->export_count);
    bool is_map = false;
    for (int i = 0; i < package->export_count; i++) {
        is_map |= ke_same_text(package->exports[i].class_name, "Level");
    }
    bool ok = !is_map || survey_level(&s, package);
    count(&s, "triangles", "", 0);
    count(&s, "bones", "", 0);
    for (int i = 0; i < package->export_count; i++) {
        survey_export(&s, (ke_packaged){package, &package->exports[i]});
    }
    for (int i = 0; i < package->export_count; i++) {
        count(&s, "class ", package->exports[i].class_name, 1);
    }
    for (int i = 0; i < s.totals.count; i++) {
        ke_text_printf(out, "%s: %lld\n", s.totals.items[i]->label,
                       (long long)s.totals.items[i]->count);
        free(s.totals.items[i]->label);
        free(s.totals.items[i]);
    }
    ke_text_add(out, ke_text_string(&s.objects));
    ke_text_free(&s.objects);
    ke_array_free(&s.totals);
    ke_dictionary_free(&s.by_label);
    return ok;
}
