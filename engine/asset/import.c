// Turns the scene that assimp read into a mesh.
#include "asset/import.h"

#include "asset/fit.h"
#include "asset/import_frame.h"
#include "asset/mesh_builder.h"
#include "syntax/t3d.h"

#include <karmic/engine/units.h>

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

// A small file can use one object any number of times.
enum {
    MAX_ELEMENTS = 1 << 23
};

// One use of one of the scene's meshes, each of which has a single material.
typedef struct part {
    const struct aiMesh *mesh;
    ke_frame frame;
    int order;
    const struct aiNode *node;
} part;

typedef struct converter {
    ke_import *import;
    const struct aiScene *scene;
    bool is_gltf, is_stl;
    ke_model_objects *objects; // when each is to be a mesh of its own
    ke_mesh_builder builder;
    KE_ARRAY(part) drawn;
    ke_skin_import *skin; // NULL if nothing is skinned
    size_t elements;
    bool failed;
} converter;

static void fail(converter *c, const char *cause) {
    if (!c->failed) {
        ke_error(c->import->log, ke_at(c->import->path, 0), "%s", cause);
    }
    c->failed = true;
}

static bool is_mirrored(const ke_frame *f) {
    return kp_dot(kp_cross(f->axes.x, f->axes.y), f->axes.z) < 0;
}

static kp_vec3 place_normal(const ke_frame *f, kp_vec3 normal) {
    kp_mat3 m = f->axes;
    kp_mat3 cofactors = {kp_cross(m.y, m.z), kp_cross(m.z, m.x), kp_cross(m.x, m.y)};
    kp_vec3 placed = kp_normalize(kp_mat3_apply(cofactors, normal));
    return !kp_is_finite(placed) ? kp_v3(0, 0, 1) : is_mirrored(f) ? kp_neg(placed) : placed;
}

// glTF's colours are linear. They feed no simulation, so libm will do.
static float channel(const converter *c, float value, bool is_opacity) {
    value = kp_clamp(value, 0, 1);
    if (!c->is_gltf || is_opacity) {
        return value;
    }
    return value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

static ke_image_file embedded_image(const converter *c, const char *path) {
    unsigned long index = strtoul(path + 1, NULL, 10);
    const struct aiTexture *texture =
        index < c->scene->mNumTextures ? c->scene->mTextures[index] : NULL;
    // With no height it is a file's bytes, as in every format that we read.
    if (!texture || texture->mHeight != 0 || texture->mWidth == 0) {
        return (ke_image_file){0};
    }
    ke_image_file image = {ke_alloc(texture->mWidth, 1), texture->mWidth};
    memcpy(image.bytes, texture->pcData, image.size);
    return image;
}

// glTF writes paths as URIs, with %20 for a space.
static void unescape(char *path) {
    char *out = path;
    for (; *path; path++) {
        bool escaped = *path == '%' && strspn(path + 1, "0123456789abcdefABCDEF") >= 2;
        *out++ = (char)(escaped ? strtol((char[]){path[1], path[2], 0}, NULL, 16) : *path);
        path += escaped ? 2 : 0;
    }
    *out = '\0';
}

static ke_image_file image_in_folder(const ke_import *import, const char *path) {
    const char *bare = ke_span_after_last(ke_span_after_last(ke_span_of(path), '/'), '\\').chars;
    ke_text bytes = {0};
    if (!(ke_read_within_folder(import, path, &bytes) ||
          ke_read_within_folder(import, bare, &bytes)) ||
        bytes.length == 0) {
        ke_text_free(&bytes);
    }
    return (ke_image_file){(uint8_t *)bytes.chars, bytes.length};
}

static void read_texture(converter *c, ke_mesh_section *section) {
    ke_import *import = c->import;
    char *path = section->texture_name;
    if (path[0] == '*') {
        section->texture = embedded_image(c, path);
        return;
    }
    if (c->is_gltf) {
        unescape(path);
    }
    section->texture =
        import->sources
            ? ke_read_image(import->sources, ke_find_image_for(import->sources, import->stem, path))
            : image_in_folder(import, path);
    for (int i = 0; i < c->builder.sections.count - 1; i++) {
        const char *earlier = c->builder.sections.items[i].texture_name;
        if (earlier && strcmp(earlier, path) == 0) {
            return;
        }
    }
    if (!section->texture.bytes) {
        ke_warning(import->log, ke_at(import->path, 0),
                   "its texture %s is neither beside it nor in its package's Textures folder",
                   path);
    }
}

// An .mtl file says that a texture has holes by naming it for its opacity too.
static bool has_own_mask(const struct aiMaterial *material) {
    struct aiString color, mask;
    return aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &color) == AI_SUCCESS &&
           aiGetMaterialString(material, AI_MATKEY_TEXTURE_OPACITY(0), &mask) == AI_SUCCESS &&
           strcmp(color.data, mask.data) == 0;
}

static bool material_says(const struct aiMaterial *material, const char *key, const char *text) {
    struct aiString value;
    return aiGetMaterialString(material, key, 0, 0, &value) == aiReturn_SUCCESS &&
           strcmp(value.data, text) == 0;
}

static void start_section(converter *c, const struct aiMaterial *material) {
    struct aiString path = {0};
    aiGetMaterialTexture(material, aiTextureType_DIFFUSE, 0, &path, NULL, NULL, NULL, NULL, NULL,
                         NULL);
    ke_mesh_section *section = ke_builder_section(&c->builder, path.data);
    if (section->texture_name && (c->import->sources || c->objects)) {
        read_texture(c, section);
    }
    struct aiColor4D color = {1, 1, 1, 1};
    // In the other formats a texture takes the colour's place.
    if (c->is_gltf || (!section->texture.bytes &&
                       !material_says(material, "?mat.name", AI_DEFAULT_MATERIAL_NAME))) {
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    }
    float opacity = 1;
    int two_sided = 0;
    aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &opacity, NULL);
    aiGetMaterialIntegerArray(material, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    bool blends =
        c->is_gltf ? material_says(material, "$mat.gltf.alphaMode", "BLEND") : opacity < 1;
    const float rgba[4] = {color.r, color.g, color.b, blends ? opacity : 1};
    for (int i = 0; i < 4; i++) {
        section->color[i] = channel(c, rgba[i], i == 3);
    }
    section->flags =
        (two_sided ? KE_SECTION_TWO_SIDED : 0) | (blends ? KE_SECTION_TRANSLUCENT : 0) |
        (material_says(material, "$mat.gltf.alphaMode", "MASK") || has_own_mask(material)
             ? KE_SECTION_MASKED
             : 0);
}

// assimp gives an alpha of 0 to a glTF colour that has none.
static bool has_alpha(const struct aiMesh *mesh) {
    for (unsigned i = 0; mesh->mColors[0] && i < mesh->mNumVertices; i++) {
        if (mesh->mColors[0][i].a != 0) {
            return true;
        }
    }
    return false;
}

static void add_vertex(converter *c, ke_mesh_builder *builder, const struct aiMesh *mesh,
                       unsigned index, const ke_frame *f, bool with_alpha) {
    kp_vec3 position = ke_frame_point(f, ke_vector_of(mesh->mVertices[index])),
            size = kp_vabs(position);
    if (!(size.x <= KE_WORLD_LIMIT && size.y <= KE_WORLD_LIMIT && size.z <= KE_WORLD_LIMIT)) {
        fail(c, "a vertex is not a number, or is over 4000000 UU from the origin");
        position = kp_v3(0, 0, 0);
    }
    kp_vec3 normal =
        mesh->mNormals && !c->is_stl ? ke_vector_of(mesh->mNormals[index]) : kp_v3(0, 0, 0);
    kp_vec3 uv =
        mesh->mTextureCoords[0] ? ke_vector_of(mesh->mTextureCoords[0][index]) : kp_v3(0, 1, 0);
    uint32_t added = ke_builder_vertex(builder, position, place_normal(f, normal), uv.x, 1 - uv.y);
    if (mesh->mColors[0]) {
        struct aiColor4D color = mesh->mColors[0][index];
        const float rgba[4] = {color.r, color.g, color.b, with_alpha ? color.a : 1};
        for (int i = 0; i < 4; i++) {
            builder->vertices.items[added].color[i] =
                (uint8_t)lroundf(255 * channel(c, rgba[i], i == 3));
        }
    }
}

// Some exporters write normals of zero, and those in STL files are often wrong.
static void supply_normals(ke_mesh_vertex *vertices, const uint32_t corners[3]) {
    kp_vec3 a = vertices[corners[0]].position;
    kp_vec3 normal = kp_normalize(kp_cross(kp_sub(vertices[corners[1]].position, a),
                                           kp_sub(vertices[corners[2]].position, a)));
    for (int k = 0; k < 3; k++) {
        if (kp_length_squared(vertices[corners[k]].normal) == 0) {
            vertices[corners[k]].normal = normal;
        }
    }
}

// `node` is NULL for what is not drawn.
static void add_triangles(converter *c, ke_mesh_builder *builder, const struct aiMesh *mesh,
                          const ke_frame *f, const struct aiNode *node) {
    c->elements += (size_t)mesh->mNumVertices + mesh->mNumFaces;
    if (c->elements > MAX_ELEMENTS) {
        fail(c, "it has over 8 million vertices and faces; simplify it");
        return;
    }
    uint32_t first = builder->vertices.count;
    ke_frame *skinned = c->skin && node ? ke_skin_add_mesh(c->skin, mesh, node) : NULL;
    bool with_alpha = has_alpha(mesh);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        add_vertex(c, builder, mesh, i, skinned ? &skinned[i] : f, with_alpha);
    }
    int turn = is_mirrored(skinned ? skinned : f);
    free(skinned);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        const unsigned *face = mesh->mFaces[i].mIndices;
        if (mesh->mFaces[i].mNumIndices == 3) {
            uint32_t corners[3] = {first + face[0], first + face[1 + turn], first + face[2 - turn]};
            supply_normals(builder->vertices.items, corners);
            ke_builder_draw(builder, corners[0], corners[1], corners[2]);
        }
    }
}

static void add_collision(converter *c, const struct aiNode *node, const ke_frame *f,
                          ke_primitive_kind kind) {
    ke_mesh_builder builder = {0};
    ke_builder_section(&builder, NULL);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        add_triangles(c, &builder, c->scene->mMeshes[node->mMeshes[i]], f, NULL);
    }
    ke_builder_collide_with_drawn(&builder);
    ke_mesh *object = ke_builder_finish(&builder);
    if (!c->failed && object->surface.triangle_count > 0) {
        ke_primitive primitive;
        if (!ke_fit_primitive(kind, &object->surface, &primitive)) {
            ke_warning(c->import->log, ke_at(c->import->path, 0),
                       "%s is not the shape that its name says, so its hull is used",
                       node->mName.data);
        }
        ke_array_push(&c->builder.primitives, primitive);
    }
    ke_mesh_free(object);
}

static void list_parts(converter *c, const struct aiNode *node, const ke_frame *f) {
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        part used = {c->scene->mMeshes[node->mMeshes[i]], *f, c->drawn.count, node};
        if (used.mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) {
            ke_array_push(&c->drawn, used);
        }
    }
}

static void add_object(converter *c, const struct aiNode *node, const ke_frame *f) {
    c->import->objects++;
    ke_primitive_kind kind;
    if (ke_collision_kind(node->mName.data, &kind) ||
        ke_collision_kind(c->scene->mMeshes[node->mMeshes[0]]->mName.data, &kind)) {
        add_collision(c, node, f, kind);
        return;
    }
    list_parts(c, node, f);
}

static int by_material(const void *left, const void *right) {
    const part *a = left, *b = right;
    int order = (int)a->mesh->mMaterialIndex - (int)b->mesh->mMaterialIndex;
    return order ? order : a->order - b->order;
}

// One section, and so one copy of a texture, for each material.
static void draw_parts(converter *c) {
    const part *parts = c->drawn.items;
    if (c->drawn.count > 0) {
        qsort(c->drawn.items, c->drawn.count, sizeof(part), by_material);
    }
    for (int i = 0; i < c->drawn.count && !c->failed; i++) {
        unsigned material = parts[i].mesh->mMaterialIndex;
        if (i == 0 || material != parts[i - 1].mesh->mMaterialIndex) {
            start_section(c, c->scene->mMaterials[material]);
        }
        add_triangles(c, &c->builder, parts[i].mesh, &parts[i].frame, parts[i].node);
    }
    ke_array_free(&c->drawn);
}

static float mass_of(const struct aiMetadata *data) {
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &data->mValues[i];
        if (ke_same_text(data->mKeys[i].data, "mass") && entry->mData) {
            return entry->mType == AI_DOUBLE   ? (float)fmin(*(const double *)entry->mData, 1e9)
                   : entry->mType == AI_FLOAT  ? *(const float *)entry->mData
                   : entry->mType == AI_UINT64 ? (float)*(const uint64_t *)entry->mData
                   : entry->mType == AI_INT32  ? (float)*(const int32_t *)entry->mData
                                               : 0;
        }
    }
    return 0;
}

static void add_own_mesh(converter *c, const struct aiNode *node, const ke_frame *f) {
    list_parts(c, node, f);
    draw_parts(c);
    ke_mesh *mesh = ke_builder_finish(&c->builder);
    if (mesh->index_count == 0) {
        ke_mesh_free(mesh);
        return;
    }
    // The object's own axes are exchanged or mirrored as the scene's are.
    kp_vec3 y = c->is_gltf ? f->axes.z : kp_neg(f->axes.y);
    kp_pose pose = {f->origin, kp_quat_from_axes(f->axes.x, y)};
    bool sound = kp_is_finite(pose.position) && isnormal(kp_quat_dot(pose.rotation, pose.rotation));
    ke_array_push(c->objects,
                  (ke_model_object){ke_copy_string(node->mName.data),
                                    ke_copy_string(node->mParent ? node->mParent->mName.data : ""),
                                    mesh, sound ? pose : kp_pose_identity(),
                                    mass_of(node->mMetaData)});
}

static void add_node(converter *c, const struct aiNode *node, ke_frame f, int depth) {
    if (depth > KE_MAX_NESTING) {
        fail(c, "its objects are nested more than 64 deep");
    }
    if (node->mNumMeshes > 0 && !c->failed) {
        (c->objects ? add_own_mesh : add_object)(c, node, &f);
    }
    for (unsigned i = 0; i < node->mNumChildren && !c->failed; i++) {
        const struct aiNode *child = node->mChildren[i];
        add_node(c, child, ke_child_frame(&f, &child->mTransformation), depth + 1);
    }
}

// Modellers' axes are right-handed and ours are not, so a model keeps its look only if one axis is
// mirrored or two are exchanged.
static const ke_frame y_up = {
    .axes = {{KE_UU_PER_METRE, 0, 0}, {0, 0, KE_UU_PER_METRE}, {0, KE_UU_PER_METRE, 0}}};

static ke_frame root_frame(const converter *c) {
    if (!c->is_gltf) {
        // The root holds only assimp's own turn from Z up to Y up.
        return (ke_frame){.axes = kp_mat3_diagonal(kp_v3(1, -1, 1))};
    }
    return ke_child_frame(&y_up, &c->scene->mRootNode->mTransformation);
}

static converter open_scene(ke_import *import) {
    return (converter){.import = import,
                       .scene = ke_import_scene(import),
                       .is_stl = ke_ends_with(import->path, ".stl"),
                       .is_gltf = ke_ends_with(import->path, ".gltf") ||
                                  ke_ends_with(import->path, ".glb")};
}

bool ke_import_objects(ke_import *import, ke_model_objects *objects) {
    converter c = open_scene(import);
    if (!c.scene) {
        return false;
    }
    c.objects = objects;
    if (c.scene->mRootNode) {
        add_node(&c, c.scene->mRootNode, root_frame(&c), 0);
    }
    if (c.scene->mNumAnimations + c.scene->mNumLights + c.scene->mNumCameras > 0) {
        ke_warning(import->log, ke_at(import->path, 0),
                   "its animations, lights and cameras are left out");
    }
    aiReleaseImport(c.scene);
    if (objects->count == 0) {
        fail(&c, "it holds no triangles");
    }
    return !c.failed;
}

ke_mesh *ke_import_mesh(ke_import *import) {
    converter c = open_scene(import);
    if (!c.scene) {
        return NULL;
    }
    if (c.scene->mRootNode) {
        c.skin = c.is_gltf ? ke_skin_begin(c.scene, y_up) : NULL;
        add_node(&c, c.scene->mRootNode, root_frame(&c), 0);
    }
    draw_parts(&c);
    if (c.builder.indices.count == 0 && c.builder.primitives.count == 0) {
        fail(&c, "it holds no triangles");
    }
    ke_builder_collide_with_drawn(&c.builder);
    ke_mesh *mesh = ke_builder_finish(&c.builder);
    const char *fault = c.skin ? ke_skin_finish(c.skin, mesh) : NULL;
    if (fault) {
        fail(&c, fault);
    }
    aiReleaseImport(c.scene);
    if (c.failed) {
        ke_mesh_free(mesh);
        return NULL;
    }
    return mesh;
}
