// Fits a ragdoll to a skinned mesh. Each vertex belongs to its heaviest bone, bones too small to
// matter hand their vertices to their parents, and each bone that is left gets one shape.
#include "asset/skeletal/anatomy.h"
#include "asset/skeletal/skeleton.h"

#include <karmic/engine/units.h>

// As shares of the mesh's diagonal.
#define SMALLEST_PART 0.1f
#define THINNEST_PART 0.012f

#define FLATNESS 0.45f // thinner than this for its width, a part is a box
#define DENSITY 1000.0f
#define LEAST_MASS 1.0f
#define MOST_MASS 200.0f

enum {
    MOST_LIMBS = 24,
    AXIS_ROUNDS = 48,
};

typedef struct fitter {
    const ke_mesh *mesh;
    const ke_bone *bones;
    int bone_count;
    float size;
    int limb_of[KE_MAX_BONES];
    ke_limb limbs[MOST_LIMBS];
    int limb_count;
} fitter;

static const kp_aabb no_bounds = {{INFINITY, INFINITY, INFINITY},
                                  {-INFINITY, -INFINITY, -INFINITY}};

static kp_aabb join(kp_aabb a, kp_aabb b) {
    return (kp_aabb){kp_vmin(a.min, b.min), kp_vmax(a.max, b.max)};
}

static float diagonal(kp_aabb box) {
    return box.min.x <= box.max.x ? kp_distance(box.min, box.max) : 0;
}

// Marks the bones that are worth a part, and returns how many there are.
static int keep_bones(const fitter *f, float least_size, bool *kept) {
    kp_aabb bounds[KE_MAX_BONES];
    for (int i = 0; i < KE_MAX_BONES; i++) {
        bounds[i] = no_bounds;
    }
    for (uint32_t i = 0; i < f->mesh->vertex_count; i++) {
        kp_aabb *box = &bounds[f->mesh->weights[i].bones[0]];
        *box = join(*box, (kp_aabb){f->mesh->vertices[i].position, f->mesh->vertices[i].position});
    }
    int count = 0;
    for (int i = f->bone_count - 1; i >= 0; i--) {
        ke_role role = ke_role_of(f->bones[i].name);
        int parent = f->bones[i].parent;
        bool is_limb = role != KE_ROLE_OTHER && role != KE_ROLE_SPINE && role != KE_ROLE_DETAIL;
        float factor = is_limb ? 0.4f : role == KE_ROLE_DETAIL ? 2.5f : 1;
        kept[i] = diagonal(bounds[i]) > (parent < 0 ? 0 : least_size * factor);
        count += kept[i];
        if (!kept[i] && parent >= 0) {
            bounds[parent] = join(bounds[parent], bounds[i]);
        }
    }
    return count;
}

// Whatever has no part above it belongs to the first.
static void choose_limbs(fitter *f) {
    bool kept[KE_MAX_BONES] = {0};
    float least_size = SMALLEST_PART * f->size;
    int count = keep_bones(f, least_size, kept);
    while (count > MOST_LIMBS && least_size < 3 * f->size) {
        least_size *= 1.15f;
        count = keep_bones(f, least_size, kept);
    }
    kept[0] |= count == 0;
    for (int i = 0; i < f->bone_count; i++) {
        const ke_bone *bone = &f->bones[i];
        f->limb_of[i] = bone->parent < 0 ? 0 : f->limb_of[bone->parent];
        if (kept[i] && f->limb_count < MOST_LIMBS) {
            f->limbs[f->limb_count] = (ke_limb){bone->name, f->limb_count ? f->limb_of[i] : -1,
                                                ke_role_of(bone->name), .bone = bone->rest};
            f->limb_of[i] = f->limb_count++;
        }
    }
}

// The direction of greatest spread that is square to `other`, which may be zero.
static kp_vec3 main_axis(kp_mat3 spread, kp_vec3 other) {
    kp_vec3 axis = kp_v3(0.53f, 0.61f, 0.59f);
    for (int i = 0; i < AXIS_ROUNDS; i++) {
        axis = kp_mat3_apply(spread, axis);
        axis = kp_normalize(kp_add_scaled(axis, other, -kp_dot(axis, other)));
    }
    return axis;
}

// With Z the longest way and X the shortest.
static kp_pose principal_frame(const kp_vec3 *points, int count) {
    kp_vec3 mean = {0};
    kp_mat3 spread = {0};
    for (int i = 0; i < count; i++) {
        mean = kp_add_scaled(mean, points[i], 1 / (float)count);
    }
    for (int i = 0; i < count; i++) {
        kp_vec3 d = kp_scale(kp_sub(points[i], mean), 1 / sqrtf((float)count));
        spread =
            kp_mat3_add(spread, (kp_mat3){kp_scale(d, d.x), kp_scale(d, d.y), kp_scale(d, d.z)});
    }
    kp_vec3 z = main_axis(spread, kp_v3(0, 0, 0)), y = main_axis(spread, z);
    return (kp_pose){mean, kp_quat_from_axes(kp_cross(y, z), y)};
}

static ke_primitive fit_shape(const kp_vec3 *points, int count, float thinnest) {
    kp_pose frame = principal_frame(points, count);
    kp_aabb box = {{0, 0, 0}, {0, 0, 0}};
    for (int i = 0; i < count; i++) {
        kp_vec3 local = kp_to_local(frame, points[i]);
        box = join(box, (kp_aabb){local, local});
    }
    frame.position = kp_to_world(frame, kp_lerp(box.min, box.max, 0.5f));
    kp_vec3 half =
        kp_vmax(kp_scale(kp_sub(box.max, box.min), 0.5f), kp_v3(thinnest, thinnest, thinnest));
    if (half.x < FLATNESS * half.y) {
        return (ke_primitive){KE_PRIMITIVE_BOX, frame, .half_size = half};
    }
    float radius = (half.x + half.y) / 2;
    return (ke_primitive){KE_PRIMITIVE_CAPSULE, frame,
                          .half_size = {radius, radius, kp_max(half.z, radius)}};
}

static float volume_of(const ke_primitive *shape) {
    kp_vec3 half = kp_scale(shape->half_size, 1 / KE_UU_PER_METRE);
    return shape->kind == KE_PRIMITIVE_BOX ? 8 * half.x * half.y * half.z
                                           : 2 * KP_PI * half.x * half.x * (half.z - half.x / 3);
}

static void fit_shapes(fitter *f) {
    kp_vec3 *points = ke_alloc(f->mesh->vertex_count + 1, sizeof *points);
    float total = 0;
    for (int i = 0; i < f->limb_count; i++) {
        int count = 0;
        for (uint32_t k = 0; k < f->mesh->vertex_count; k++) {
            if (f->limb_of[f->mesh->weights[k].bones[0]] == i) {
                points[count++] = f->mesh->vertices[k].position;
            }
        }
        f->limbs[i].shape = fit_shape(points, count, THINNEST_PART * f->size);
        f->limbs[i].mass = DENSITY * volume_of(&f->limbs[i].shape);
        total += f->limbs[i].mass;
    }
    for (int i = 0; i < f->limb_count; i++) {
        f->limbs[i].mass *= kp_clamp(total, LEAST_MASS, MOST_MASS) / total;
    }
    free(points);
}

// A figure faces the way that its feet point. Zero if it has none.
static kp_vec3 facing(const fitter *f) {
    kp_vec3 toes = {0}, up = {0};
    for (int i = 1; i < f->limb_count; i++) {
        const ke_limb *limb = &f->limbs[i];
        if (limb->role == KE_ROLE_FOOT) {
            toes = kp_add(toes, kp_sub(limb->shape.pose.position, limb->bone.position));
            up = kp_add(up, kp_sub(f->limbs[0].bone.position, limb->bone.position));
        }
    }
    up = kp_normalize(up);
    return kp_normalize(kp_add_scaled(toes, up, -kp_dot(toes, up)));
}

ke_ka_file *ke_fit_ragdoll(const char *id, const ke_mesh *mesh) {
    fitter f = {.mesh = mesh,
                .bones = mesh->skeleton->bones.items,
                .bone_count = mesh->skeleton->bones.count,
                .size = kp_max(diagonal(mesh->bounds), 1)};
    choose_limbs(&f);
    fit_shapes(&f);
    ke_ka_file *file = ke_ka_from_limbs(id, f.limbs, f.limb_count, facing(&f));
    file->assets.items[0].scale *= ke_skeleton_unit(mesh->skeleton);
    return file;
}
