// From an asset or a mesh to the text of a map.
#include "ragdoll/figure.h"

#include <karmic/engine/document.h>
#include <karmic/engine/draft.h>

static const char scenery[] =
    "Begin Actor Class=StaticMeshActor Name=Floor\n"
    "    StaticMesh=StaticMesh'Shapes.Box'\n"
    "    Location=(Z=-10)\n"
    "    DrawScale3D=(X=30,Y=30,Z=0.2)\n"
    "End Actor\n";

typedef struct opening {
    ke_registry *registry;
    ke_log *log;
    ke_level *level; // an empty one, to hold the mesh
    const char *path;
    ed_skin skin;
    ed_figure figure;
} opening;

static opening begin(ke_registry *registry, ke_log *log) {
    ke_level *level = ke_level_load_draft(registry, &(ke_t3d){.path = "ragdoll"}, NULL, log);
    return (opening){registry, log, level, .figure.pose = kp_pose_identity()};
}

static bool take_mesh(opening *o, const char *mesh, ke_log *log) {
    if (!ed_find_skin(o->registry, mesh, &o->skin, &o->figure.arena, log)) {
        return false;
    }
    const ke_mesh *found = ke_find_mesh(o->level, o->skin.name);
    if (!found || !found->skeleton) {
        ke_error(log, ke_at(NULL, 0), "%s %s", mesh,
                 found ? "has no bones; a ragdoll's mesh must be skinned" : "cannot be read");
        return false;
    }
    o->figure.mesh = found;
    return true;
}

static void add_part(ed_figure *figure, const ke_ka_part *from, kp_pose frame) {
    const ke_ka_asset *asset = figure->source->assets.items;
    const ke_ka_model *model = ke_ka_find_model(asset, from->model);
    ed_part part = {.name = ed_new_name(figure, from->id, ""),
                    .bone = from->id,
                    .pose = frame,
                    .frame = frame,
                    .collides = !model->type || !ke_same_text(model->type, "dynamics_only"),
                    .mass = model->dynamics.count > 0 ? model->dynamics.items[0].mass : 0};
    // A model that only has mass may still name the shapes that it was weighed from.
    const ke_ka_geometry *geometry =
        ke_ka_geometry_of(asset, &(ke_ka_model){.geometry = model->geometry});
    for (int i = 0; geometry && i < geometry->primitives.count; i++) {
        ed_shape shape = {NULL, ed_new_name(figure, from->id, "_Shape"), i + 1,
                          ke_ka_shape(&geometry->primitives.items[i], figure->scale)};
        shape.primitive.pose = kp_pose_mul(frame, shape.primitive.pose);
        ke_array_push(&part.shapes, shape);
    }
    ke_array_push(&figure->parts, part);
}

static void add_joint(ed_figure *figure, const ke_ka_joint *from) {
    ed_ragdoll_joint joint = {
        NULL,
        ed_new_name(figure, from->parts[0], "_Joint"),
        {ed_find_part(figure, from->parts[0]), ed_find_part(figure, from->parts[1])},
        ke_joint_of_asset(from, 0, figure->scale)};
    joint.def.frame_b = kp_pose_mul(figure->parts.items[joint.parts[0]].frame, joint.def.frame_b);
    joint.def.frame_a = kp_pose_mul(figure->parts.items[joint.parts[1]].frame, joint.def.frame_a);
    ed_zero_joint(&joint.def);
    ke_array_push(&figure->joints, joint);
}

// The parts stand where a ragdoll's would.
static void build_figure(ed_figure *figure, const ke_rest_pose *rest) {
    const ke_ka_asset *asset = figure->source->assets.items;
    for (int i = 0; i < rest->count; i++) {
        add_part(figure, &asset->parts.items[ke_ka_find_part(asset, rest->names[i])],
                 rest->poses[i]);
    }
    for (int i = 0; i < asset->joints.count; i++) {
        add_joint(figure, &asset->joints.items[i]);
    }
    for (int i = 0; i < asset->no_collisions.count; i++) {
        const char *const *pair = asset->no_collisions.items[i].parts;
        int first = ed_find_part(figure, pair[0]), second = ed_find_part(figure, pair[1]);
        if (first >= 0 && second >= 0) {
            ke_array_push(&figure->parts.items[first].passes_through, second);
        }
    }
}

// Many assets lie along Y, as their modeller had it.
static kp_quat uprighting(const ed_figure *figure) {
    kp_vec3 up = {0};
    for (int i = 0; i < figure->parts.count; i++) {
        const ed_part *part = &figure->parts.items[i];
        ke_role role = ke_role_of(part->bone);
        kp_vec3 from_root = kp_sub(part->frame.position, figure->parts.items[0].frame.position);
        if (role == KE_ROLE_HEAD || role == KE_ROLE_CALF) {
            up = kp_add_scaled(up, from_root, role == KE_ROLE_HEAD ? 1 : -1);
        }
    }
    bool lies_along_y = fabsf(up.y) > 2 * kp_max(fabsf(up.x), fabsf(up.z));
    return ke_rotator_to_quat((ke_rotator){.roll = !lies_along_y ? 0 : up.y > 0 ? -16384 : 16384});
}

static void stand_on_floor(ed_figure *figure) {
    kp_quat turn = uprighting(figure);
    figure->pose = (kp_pose){{0, 0, -floorf(ed_lowest_point(figure, turn) + 0.01f)}, turn};
    for (int i = 0; i < figure->parts.count; i++) {
        ed_part *part = &figure->parts.items[i];
        part->pose = part->frame = kp_pose_mul(figure->pose, part->frame);
        for (int k = 0; k < part->shapes.count; k++) {
            kp_pose *pose = &part->shapes.items[k].primitive.pose;
            *pose = kp_pose_mul(figure->pose, *pose);
        }
    }
    for (int i = 0; i < figure->joints.count; i++) {
        kp_joint_def *def = &figure->joints.items[i].def;
        def->frame_a = kp_pose_mul(figure->pose, def->frame_a);
        def->frame_b = kp_pose_mul(figure->pose, def->frame_b);
    }
}

static char *write_map(const opening *o, const char *original, bool mirrored) {
    const ed_figure *figure = &o->figure;
    ke_text out = {0};
    ke_text_add(&out, "Begin Map\nBegin Actor Class=RagdollAsset Name=Ragdoll\n");
    ed_write_string(&out, "AssetId", figure->source->assets.items[0].id);
    ed_write_string(&out, "AssetFile", o->path);
    ed_write_pose(&out, figure->pose);
    if (figure->mesh) {
        ke_text_printf(&out, "    Mesh=SkeletalMesh'%s'\n    AssetScale=", o->skin.name);
        ke_text_add_float(&out, figure->scale);
        ke_text_add(&out, mirrored ? "\n    bMirrored=True\n" : "\n");
        ed_write_string(&out, "MeshFile", o->skin.outside);
    }
    ed_write_string(&out, "Original", original);
    ke_text_add(&out, "End Actor\n");
    ke_text_add(&out, scenery);
    for (int i = 0; i < figure->parts.count; i++) {
        const ed_part *part = &figure->parts.items[i];
        ed_write_part(&out, figure, part);
        for (int k = 0; k < part->shapes.count; k++) {
            ed_write_shape(&out, part, &part->shapes.items[k]);
        }
        for (int k = 0; k < figure->joints.count; k++) {
            if (figure->joints.items[k].parts[0] == i) {
                ed_write_joint(&out, figure, &figure->joints.items[k]);
            }
        }
    }
    ke_text_add(&out, "End Map\n");
    return ke_text_take(&out);
}

static char *map_of(opening *o, const ke_ka_asset *asset) {
    ed_figure *figure = &o->figure;
    ke_ka_asset alone = *asset;
    char *original = ed_one_line(&(ke_ka_file){"1.0", .assets = {&alone, 1, 1}});
    figure->source = ke_ka_parse(asset->id, ke_span_of(original), o->log);
    char *text = NULL;
    if (figure->source) {
        ke_rest_pose rest;
        ke_ka_rest_pose(o->level, figure->source->assets.items, figure->mesh, &rest);
        if (figure->mesh && !rest.fits_mesh) {
            ke_warning(o->log, ke_at(o->path, asset->line),
                       "%s is shown without %s, which has no bone %s", asset->id, o->skin.file_name,
                       rest.names[0]);
            figure->mesh = NULL;
            ke_ka_rest_pose(o->level, figure->source->assets.items, NULL, &rest);
        }
        if (rest.mirrored) {
            ke_ka_mirror(figure->source->assets.items);
        }
        figure->scale = figure->mesh ? ke_skeleton_unit(figure->mesh->skeleton) / asset->scale
                                     : KE_UU_PER_METRE;
        static const char *const taken[] = {"Ragdoll", "Floor", "Level", "LevelInfo", "LevelInfo0"};
        for (int i = 0; i < KE_COUNT(taken); i++) {
            ed_new_name(figure, taken[i], "");
        }
        build_figure(figure, &rest);
        stand_on_floor(figure);
        text = write_map(o, original, rest.mirrored);
    }
    free(original);
    return text;
}

// With no file it only tidies up. It frees the file.
static char *finish(opening *o, ke_ka_file *file, int index) {
    char *text = file && index >= 0 ? map_of(o, &file->assets.items[index]) : NULL;
    ke_level_close(o->level);
    ed_free_figure(&o->figure);
    ke_ka_free(file);
    return text;
}

char **ed_ragdoll_ids(const char *path, ke_log *log) {
    ke_ka_file *file = ke_ka_read(path, log);
    if (!file) {
        return NULL;
    }
    size_t table = ((size_t)file->assets.count + 1) * sizeof(char *), size = table;
    for (int i = 0; i < file->assets.count; i++) {
        size += strlen(file->assets.items[i].id) + 1;
    }
    char **ids = ke_alloc(1, size), *next = (char *)ids + table;
    for (int i = 0; i < file->assets.count; i++) {
        ids[i] = next;
        size_t length = strlen(file->assets.items[i].id) + 1;
        memcpy(next, file->assets.items[i].id, length);
        next += length;
    }
    ke_ka_free(file);
    return ids;
}

// Of two with one id the later is the one in use.
static int choose_asset(const ke_ka_file *file, const char *path, const char *id, ke_log *log) {
    id = id ? id : file->assets.count > 0 ? file->assets.items[0].id : "to edit";
    ke_nearest nearest = ke_nearest_to(ke_span_of(id));
    for (int i = file->assets.count - 1; i >= 0; i--) {
        if (ke_same_text(file->assets.items[i].id, id)) {
            return i;
        }
        ke_nearest_offer(&nearest, file->assets.items[i].id);
    }
    ke_error(log, ke_at(path, 0), "it has no asset %s%s", id, ke_nearest_hint(&nearest));
    return -1;
}

char *ed_ragdoll_from_file(ke_registry *registry, const char *path, const char *id,
                           const char *mesh, ke_log *log) {
    opening o = begin(registry, log);
    char *real_path = ke_real_path(path);
    o.path = real_path;
    ke_ka_file *file = ke_ka_read(path, log);
    int index = file ? choose_asset(file, path, id, log) : -1;
    if (index >= 0 && mesh) {
        index = take_mesh(&o, mesh, log) ? index : -1;
    } else if (index >= 0) {
        mesh =
            ed_path_of_graphic(registry, file->assets.items[index].graphic, path, &o.figure.arena);
        if (mesh) {
            take_mesh(&o, mesh, NULL);
        }
    }
    char *text = finish(&o, file, index);
    free(real_path);
    return text;
}

// The asset is named after the mesh's file.
char *ed_ragdoll_from_mesh(ke_registry *registry, const char *mesh, ke_log *log) {
    opening o = begin(registry, log);
    ke_ka_file *file = NULL;
    if (take_mesh(&o, mesh, log)) {
        const char *name = o.skin.file_name;
        size_t length = (size_t)(strrchr(name, '.') - name);
        file = ke_fit_ragdoll(ke_arena_chars(&o.figure.arena, name, length), o.figure.mesh);
        file->assets.items[0].graphic = name;
    }
    return finish(&o, file, 0);
}

char *ed_ragdoll_from_mannequin(ke_registry *registry, ke_log *log) {
    opening o = begin(registry, log);
    ke_ka_file *file = ke_make_mannequin();
    if (take_mesh(&o, "Figures.Mannequin", NULL)) {
        file->assets.items[0].graphic = o.skin.file_name;
    }
    return finish(&o, file, 0);
}
