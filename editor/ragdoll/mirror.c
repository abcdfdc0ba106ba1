// Gives one side of the figure what the other has. Sides are told by the bones' names.
#include "ragdoll/figure.h"

#define NEARLY_ALONG 0.9f // the cosine within which one axis is taken for another
#define OFF_CENTER 0.1f   // UU

// Takes `from` to `to`, and directions by a matrix that changes their handedness.
typedef struct reflection {
    kp_mat3 turn;
    kp_vec3 from, to;
} reflection;

typedef struct edit {
    int slot; // ED_NO_SLOT adds an actor
    char *text;
} edit;

typedef struct mirror {
    ed_document *document;
    ed_figure figure;
    const char *source_word, *target_word;
    int old_count;           // of the parts; those that follow are being added
    int twins[KE_MAX_PARTS]; // itself for a part in the middle
    bool is_source[KE_MAX_PARTS];
    kp_vec3 normal, center;
    bool is_symmetric; // the figure stands so, and not only its bones
    reflection reflections[KE_MAX_PARTS];
    kp_mat3 swaps[KE_MAX_PARTS]; // from a source part's own axes to its twin's
    bool has_swap[KE_MAX_PARTS];
    KE_ARRAY(edit) edits;
} mirror;

static bool is_letter(char c) {
    return ke_lower(c) >= 'a' && ke_lower(c) <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

// The name with `length` characters at `at` replaced by as much of the other side's word.
static const char *swap_side(mirror *m, const char *name, size_t at, size_t length) {
    ke_text swapped = {0};
    ke_text_add_span(&swapped, (ke_span){name, at});
    for (size_t i = 0; i < (length > 1 ? strlen(m->target_word) : 1); i++) {
        char letter = m->target_word[i];
        ke_text_add_char(&swapped,
                         (char)(is_upper(name[at + (i > 0)]) ? letter - 'a' + 'A' : letter));
    }
    ke_text_add(&swapped, name + at + length);
    const char *kept = ke_arena_string(&m->figure.arena, swapped.chars);
    ke_text_free(&swapped);
    return kept;
}

// "LeftFoot", "bip01 l foot" and "foot.L" name their side plainly. The letter in "chr_lthigh"
// counts only if there is a "chr_rthigh". NULL for a bone that is not on the source side, and for
// one of the mesh that has no twin there.
static const char *twin_name(mirror *m, const ed_part *part) {
    const char *name = part->bone;
    size_t word = strlen(m->source_word);
    const char *plain = NULL;
    for (size_t at = 0; name[at]; at++) {
        if (ke_lower(name[at]) != m->source_word[0]) {
            continue;
        }
        bool is_word =
            strlen(name + at) >= word && ke_span_is((ke_span){name + at, word}, m->source_word);
        const char *twin = swap_side(m, name, at, is_word ? word : 1);
        kp_pose ignored;
        if (ed_find_part(&m->figure, twin) >= 0 || ed_bone_frame(&m->figure, twin, &ignored)) {
            return twin;
        }
        bool starts = at == 0 || !is_letter(name[at - 1]);
        if (!plain &&
            (is_word ? starts || is_upper(name[at]) : starts && !is_letter(name[at + 1]))) {
            plain = twin;
        }
    }
    return part->is_bone ? NULL : plain;
}

static bool pair_parts(mirror *m) {
    ed_figure *figure = &m->figure;
    bool any = false;
    m->old_count = figure->parts.count;
    for (int i = 0; i < m->old_count; i++) {
        m->twins[i] = i;
    }
    for (int i = 0; i < m->old_count; i++) {
        const char *bone = m->twins[i] == i ? twin_name(m, &figure->parts.items[i]) : NULL;
        int twin = ed_find_part(figure, bone);
        if (bone && twin < 0 && figure->parts.count < KE_MAX_PARTS) {
            ed_part added = {.name = ed_new_name(figure, bone, ""), .bone = bone, .parent = -1};
            added.is_bone = ed_bone_frame(figure, bone, &added.frame);
            twin = figure->parts.count;
            m->twins[twin] = twin;
            ke_array_push(&figure->parts, added);
        }
        if (twin >= 0 && m->twins[twin] == twin) {
            m->twins[i] = twin;
            m->twins[twin] = i;
            any = m->is_source[i] = true;
        }
    }
    return any;
}

static bool is_target(const mirror *m, int part) {
    return m->twins[part] != part && !m->is_source[part];
}

static bool has_frame(const mirror *m, int part) {
    return part < m->old_count || m->figure.parts.items[part].is_bone;
}

static kp_vec3 nearest_axis(kp_vec3 v) {
    kp_vec3 size = kp_vabs(v);
    return size.x > size.y && size.x > size.z ? kp_v3(copysignf(1, v.x), 0, 0)
           : size.z > size.y                  ? kp_v3(0, 0, copysignf(1, v.z))
                                              : kp_v3(0, copysignf(1, v.y), 0);
}

static reflection about_plane(kp_vec3 point, kp_vec3 n) {
    kp_mat3 along = {kp_scale(n, -2 * n.x), kp_scale(n, -2 * n.y), kp_scale(n, -2 * n.z)};
    return (reflection){kp_mat3_add(kp_mat3_diagonal(kp_v3(1, 1, 1)), along), point, point};
}

static kp_vec3 reflect_point(const reflection *r, kp_vec3 point) {
    return kp_add(r->to, kp_mat3_apply(r->turn, kp_sub(point, r->from)));
}

// X and Y are the images of the frame's own, so a turn about X changes its sign.
static kp_pose reflect_pose(const reflection *r, kp_pose pose) {
    kp_mat3 axes = kp_mat3_mul(r->turn, kp_mat3_from_quat(pose.rotation));
    return (kp_pose){reflect_point(r, pose.position), kp_quat_from_axes(axes.x, axes.y)};
}

// Between the pairs or, while one side is bare, across the way that the other's limbs branch off.
static void find_plane(mirror *m) {
    const ed_part *parts = m->figure.parts.items;
    kp_vec3 across = {0}, outward = {0}, middles = {0};
    float pairs = 0;
    m->center = parts[0].frame.position;
    for (int i = 0; i < m->old_count; i++) {
        kp_vec3 own = parts[i].frame.position, other = parts[m->twins[i]].frame.position;
        int parent = parts[i].parent;
        if (m->is_source[i] && has_frame(m, m->twins[i])) {
            across = kp_add(across, kp_sub(own, other));
            middles = kp_add(middles, kp_lerp(own, other, 0.5f));
            pairs++;
        }
        if (m->is_source[i] && parent >= 0 && m->twins[parent] == parent) {
            m->center = parts[parent].frame.position;
            outward = kp_add(outward, kp_sub(own, m->center));
        }
    }
    kp_quat axes = m->figure.pose.rotation;
    m->normal = kp_rotate(axes, nearest_axis(kp_unrotate(axes, pairs > 0 ? across : outward)));
    bool has_middle = kp_length(outward) > 0;
    m->center = has_middle || pairs == 0 ? m->center : kp_scale(middles, 1 / pairs);
    reflection whole = about_plane(m->center, m->normal);
    m->is_symmetric = true;
    for (int i = 0; i < m->old_count; i++) {
        m->is_symmetric &= !has_frame(m, m->twins[i]) ||
                           kp_distance(reflect_point(&whole, parts[i].frame.position),
                                       parts[m->twins[i]].frame.position) < OFF_CENTER;
    }
}

// In a pose, a part in the middle takes its own plane along: the one between the limbs on it.
static reflection middle_reflection(const mirror *m, int index) {
    const ed_part *parts = m->figure.parts.items;
    while (index >= 0 && m->twins[index] != index) {
        index = parts[index].parent;
    }
    if (index < 0 || m->is_symmetric) {
        return about_plane(m->center, m->normal);
    }
    kp_vec3 across = kp_scale(m->normal, OFF_CENTER);
    for (int i = 0; i < m->old_count; i++) {
        if (m->is_source[i] && parts[i].parent == index && has_frame(m, m->twins[i])) {
            across =
                kp_add(across, kp_sub(parts[i].frame.position, parts[m->twins[i]].frame.position));
        }
    }
    across = kp_normalize(across);
    kp_pose frame = parts[index].frame;
    kp_vec3 own = kp_rotate(frame.rotation, nearest_axis(kp_unrotate(frame.rotation, across)));
    return about_plane(frame.position, kp_dot(own, across) > NEARLY_ALONG ? own : across);
}

static kp_mat3 axes_of(const mirror *m, int part) {
    return kp_mat3_from_quat(m->figure.parts.items[part].frame.rotation);
}

// For a source part whose swap is known, while its twin still stands where it did.
static kp_mat3 turn_to_twin(const mirror *m, int index) {
    return kp_mat3_mul(axes_of(m, m->twins[index]),
                       kp_mat3_mul(m->swaps[index], kp_mat3_transpose(axes_of(m, index))));
}

// In its own frame: toward its first child or else, as edits would mislead, toward where the asset
// first had its shape. It may be zero.
static kp_vec3 limb_direction(const mirror *m, int index) {
    const ed_part *parts = m->figure.parts.items, *part = &parts[index];
    for (int i = 0; i < m->old_count; i++) {
        if (parts[i].parent == index) {
            return kp_normalize(kp_to_local(part->frame, parts[i].frame.position));
        }
    }
    const ke_ka_asset *asset = m->figure.source->assets.items;
    int stored = ke_ka_find_part(asset, part->bone);
    const ke_ka_geometry *geometry =
        stored < 0
            ? NULL
            : ke_ka_geometry_of(asset, ke_ka_find_model(asset, asset->parts.items[stored].model));
    return geometry && geometry->primitives.count > 0
               ? kp_normalize(ke_ka_pose(geometry->primitives.items[0].tm).position)
               : kp_v3(0, 0, 0);
}

static float likeness(kp_mat3 a, kp_mat3 b) {
    return kp_dot(a.x, b.x) + kp_dot(a.y, b.y) + kp_dot(a.z, b.z);
}

// Twin bones have the same axes but for their order and signs, however they are posed. Of the 24
// such matrices that mirror, this takes the nearest to `posed` that also takes `from` to `to`.
static kp_mat3 likeliest_swap(kp_mat3 posed, kp_vec3 from, kp_vec3 to) {
    static const kp_vec3 ways[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                   {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    kp_mat3 best = posed;
    float best_score = -INFINITY;
    for (int i = 0; i < 36; i++) {
        kp_mat3 swap = {ways[i / 6], ways[i % 6], kp_cross(ways[i % 6], ways[i / 6])};
        float score = likeness(swap, posed) + 2 * kp_dot(kp_mat3_apply(swap, from), to);
        if (kp_length_squared(swap.z) > 0 && score > best_score) {
            best = swap;
            best_score = score;
        }
    }
    return best;
}

// It is judged from the parent's, so that the differences of a pose do not add up along a limb.
static void find_swap(mirror *m, int index) {
    if (m->has_swap[index]) {
        return;
    }
    m->has_swap[index] = true;
    int parent = m->figure.parts.items[index].parent, twin = m->twins[index];
    kp_mat3 turn = m->reflections[index].turn;
    bool hangs_on_source = parent >= 0 && m->is_source[parent];
    if (hangs_on_source) {
        find_swap(m, parent);
    }
    if (!has_frame(m, twin)) {
        kp_vec3 normal = kp_unrotate(m->figure.parts.items[index].frame.rotation, m->normal);
        m->swaps[index] =
            hangs_on_source ? m->swaps[parent] : about_plane(m->center, nearest_axis(normal)).turn;
        return;
    }
    if (hangs_on_source && has_frame(m, m->twins[parent]) && !m->is_symmetric) {
        turn = turn_to_twin(m, parent);
    }
    kp_mat3 posed =
        kp_mat3_mul(kp_mat3_transpose(axes_of(m, twin)), kp_mat3_mul(turn, axes_of(m, index)));
    kp_vec3 from = limb_direction(m, index), to = limb_direction(m, twin);
    bool is_image = m->is_symmetric && kp_dot(kp_mat3_apply(posed, from), to) >=
                                           NEARLY_ALONG * kp_length(from) * kp_length(to);
    m->swaps[index] = is_image ? posed : likeliest_swap(posed, from, to);
}

// A twin that is a bone stays where the mesh has it, and any other moves to the mirror image.
static void place_twin(mirror *m, int index) {
    kp_vec3 origin = m->figure.parts.items[index].frame.position;
    ed_part *twin = &m->figure.parts.items[m->twins[index]];
    reflection *r = &m->reflections[index];
    if (twin->is_bone) {
        *r = (reflection){turn_to_twin(m, index), origin, twin->frame.position};
    } else {
        kp_mat3 axes = kp_mat3_mul(
            r->turn, kp_mat3_mul(axes_of(m, index), kp_mat3_transpose(m->swaps[index])));
        twin->frame = (kp_pose){reflect_point(r, origin), kp_quat_from_axes(axes.x, axes.y)};
    }
    twin->pose = twin->frame;
}

// Takes the text; an empty one deletes the actor.
static void post(mirror *m, const ke_actor *actor, ke_text *text) {
    ke_array_push(&m->edits, (edit){ed_slot_of(m->document, actor), ke_text_take(text)});
}

static void mirror_shapes(mirror *m, int index) {
    const ed_part *source = &m->figure.parts.items[index];
    const ed_part *twin = &m->figure.parts.items[m->twins[index]];
    for (int i = 0; i < source->shapes.count || i < twin->shapes.count; i++) {
        ed_shape shape = i < twin->shapes.count
                             ? twin->shapes.items[i]
                             : (ed_shape){.name = ed_new_name(&m->figure, twin->bone, "_Shape")};
        ke_text text = {0};
        if (i < source->shapes.count) {
            shape.primitive = source->shapes.items[i].primitive;
            shape.primitive.pose = reflect_pose(&m->reflections[index], shape.primitive.pose);
            ed_write_shape(&text, twin, &shape);
        }
        post(m, shape.actor, &text);
    }
}

// A pair that reaches across the figure belongs to both sides, and stays.
static void mirror_part(mirror *m, int index) {
    ed_part *part = &m->figure.parts.items[index];
    const ed_part *source = &m->figure.parts.items[m->twins[index]];
    bool in_middle = part == source, listed[KE_MAX_PARTS] = {0}, was_listed[KE_MAX_PARTS] = {0};
    for (int i = 0; i < part->passes_through.count; i++) {
        int other = part->passes_through.items[i];
        was_listed[other] = true;
        listed[other] = in_middle ? !is_target(m, other) : m->is_source[other];
    }
    for (int i = 0; i < source->passes_through.count; i++) {
        int other = source->passes_through.items[i];
        listed[m->twins[other]] |= !in_middle || m->is_source[other];
    }
    if (in_middle && memcmp(listed, was_listed, sizeof listed) == 0) {
        return;
    }
    part->passes_through.count = 0;
    for (int other = 0; other < m->figure.parts.count; other++) {
        if (listed[other]) {
            ke_array_push(&part->passes_through, other);
        }
    }
    part->mass = source->mass;
    part->collides = source->collides;
    ke_text text = {0};
    ed_write_part(&text, &m->figure, part);
    post(m, part->actor, &text);
}

static void reverse_limit(kp_limit *limit) {
    *limit = (kp_limit){limit->enabled, -limit->high, .high = -limit->low};
}

static kp_joint_def reflect_joint(const mirror *m, const ed_ragdoll_joint *joint) {
    kp_joint_def def = joint->def;
    const reflection *on_limb = &m->reflections[joint->parts[!m->is_source[joint->parts[0]]]];
    def.frame_b = reflect_pose(on_limb, def.frame_b);
    def.frame_a = reflect_pose(on_limb, def.frame_a);
    if (def.type == KP_JOINT_BALL) {
        return def;
    }
    // The limits are fixed to the parent, and the twin may be bent further or less.
    kp_quat unbent = def.frame_a.rotation;
    def.frame_a.rotation =
        reflect_pose(&m->reflections[joint->parts[1]], joint->def.frame_a).rotation;
    reverse_limit(def.type == KP_JOINT_HINGE ? &def.hinge.limit : &def.cone.twist);
    ed_zero_joint(&def);
    if (def.type == KP_JOINT_HINGE) {
        def.frame_a.rotation = unbent;
        def.hinge.motor.speed = -def.hinge.motor.speed;
    }
    return def;
}

static bool is_on_side(const mirror *m, const ed_ragdoll_joint *joint, bool source) {
    bool on_source = m->is_source[joint->parts[0]] || m->is_source[joint->parts[1]];
    bool on_target = is_target(m, joint->parts[0]) || is_target(m, joint->parts[1]);
    return on_source == source && on_target != source;
}

// A joint that is replaced keeps its actor's name.
static void mirror_joints(mirror *m) {
    ed_figure *figure = &m->figure;
    bool replaced[KE_MAX_PARTS] = {0};
    for (int i = 0; i < figure->joints.count; i++) {
        const ed_ragdoll_joint *source = &figure->joints.items[i];
        if (!is_on_side(m, source, true)) {
            continue;
        }
        ed_ragdoll_joint twin = {.parts = {m->twins[source->parts[0]], m->twins[source->parts[1]]},
                                 .def = reflect_joint(m, source)};
        for (int k = 0; k < figure->joints.count && !twin.actor; k++) {
            const ed_ragdoll_joint *old = &figure->joints.items[k];
            if (old->parts[0] == twin.parts[0] && !replaced[k] && is_on_side(m, old, false)) {
                twin.actor = old->actor;
                replaced[k] = true;
            }
        }
        twin.name = twin.actor
                        ? ke_actor_name(twin.actor)
                        : ed_new_name(figure, figure->parts.items[twin.parts[0]].bone, "_Joint");
        ke_text text = {0};
        ed_write_joint(&text, figure, &twin);
        post(m, twin.actor, &text);
    }
    for (int i = 0; i < figure->joints.count; i++) {
        const ed_ragdoll_joint *old = &figure->joints.items[i];
        // A part with no twin keeps its hold on the target side.
        if (!replaced[i] && is_on_side(m, old, false) && is_target(m, old->parts[0])) {
            post(m, old->actor, &(ke_text){0});
        }
    }
}

static bool plan(mirror *m, ke_level *level) {
    for (const ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
        ke_dictionary_put(&m->figure.names, ke_span_of(ke_actor_name(actor)), m);
    }
    if (!pair_parts(m)) {
        ke_error(m->document->log, ke_at(NULL, 0),
                 "no part on the %s has a twin; a side is told by a Bone such as LeftHand, hand.L "
                 "or l_hand",
                 m->source_word);
        return false;
    }
    find_plane(m);
    for (int i = 0; i < m->old_count; i++) {
        m->reflections[i] = middle_reflection(m, i);
    }
    for (int i = 0; i < m->old_count; i++) {
        if (m->is_source[i]) {
            find_swap(m, i);
        }
    }
    for (int i = 0; i < m->old_count; i++) {
        if (m->is_source[i]) {
            place_twin(m, i);
        }
    }
    for (int i = 0; i < m->figure.parts.count; i++) {
        if (!m->is_source[i]) {
            mirror_part(m, i);
        }
        if (is_target(m, i)) {
            mirror_shapes(m, m->twins[i]);
        }
    }
    mirror_joints(m);
    return true;
}

bool ed_ragdoll_mirror(ed_document *document, bool left_to_right) {
    mirror *m = ke_alloc(1, sizeof *m);
    m->document = document;
    m->source_word = left_to_right ? "left" : "right";
    m->target_word = left_to_right ? "right" : "left";
    ke_level *level = ed_level(document);
    bool planned = ed_read_figure(&m->figure, level, document->log) && plan(m, level);
    ed_free_figure(&m->figure);

    ed_begin(document, left_to_right ? "Mirror left to right" : "Mirror right to left");
    for (int i = 0; i < m->edits.count; i++) {
        edit *e = &m->edits.items[i];
        if (e->slot == ED_NO_SLOT) {
            ed_add(document, e->text);
        } else {
            ed_put(document, e->slot, e->text);
        }
        free(e->text);
    }
    ed_commit(document);
    ke_array_free(&m->edits);
    free(m);
    return planned;
}
