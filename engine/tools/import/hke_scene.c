#include "tools/import/hke_scene.h"

#include <karmic/engine/containers.h>

#define USUAL_WORLD_SCALE 0.0254f

kp_vec3 ke_hke_direction(const ke_hke_scene *scene, const float numbers[3]) {
    return scene->y_up ? kp_v3(numbers[0], numbers[2], numbers[1])
                       : kp_v3(numbers[0], -numbers[1], numbers[2]);
}

kp_vec3 ke_hke_vector(const ke_hke_scene *scene, const ke_hke_record *record, const char *keyword) {
    const ke_hke_field *field = ke_hke_find(record, keyword);
    return field ? ke_hke_direction(scene, field->numbers) : kp_v3(0, 0, 0);
}

kp_vec3 ke_hke_place(const ke_hke_scene *scene, const ke_hke_record *record, const char *keyword) {
    return kp_scale(ke_hke_vector(scene, record, keyword), KE_UU_PER_METRE);
}

// In a mirror a turn goes the other way.
kp_quat ke_hke_rotation(const ke_hke_scene *scene, const ke_hke_record *record,
                        const char *keyword) {
    const ke_hke_field *field = ke_hke_find(record, keyword);
    kp_vec3 axis = field ? ke_hke_direction(scene, field->numbers + 1) : kp_v3(0, 0, 0);
    return field && kp_length(axis) > 1e-9f
               ? kp_quat_from_axis_angle(kp_normalize(axis), -field->numbers[0])
               : kp_quat_identity();
}

float ke_hke_amount(const ke_hke_record *record, const char *keyword, float otherwise) {
    return kp_clamp(ke_hke_number(record, keyword, otherwise), 0, 1e9f);
}

// Unlike our names, the file's differ by case.
static uint64_t key_of(const char *name) {
    return ke_hash_bytes(name, strlen(name));
}

void *ke_hke_look_up(const ke_map *map, const char *name) {
    return name ? ke_map_get(map, key_of(name)) : NULL;
}

static const ke_hke_record *next_of(const ke_hke_record *record, const char *kind,
                                    const char *type) {
    do {
        record = record->next;
    } while (record && !ke_hke_is(record, kind, type));
    return record;
}

static void add_sleep_settings(ke_draft *draft, const ke_hke_record *space) {
    if (!ke_hke_flag(space, "HAS_DEACTIVATOR", true)) {
        ke_draft_line(draft, "bKAllowSleep=False");
        return;
    }
    float quick = ke_hke_amount(space, "DEACTIVATOR_SHORT_FREQUENCY", 2);
    float slow = ke_hke_amount(space, "DEACTIVATOR_LONG_FREQUENCY", 0.1f);
    ke_draft_number(draft, "KSleepTime", 1 / kp_max(quick, 1e-6f));
    ke_draft_number(draft, "KSettleTime", 1 / kp_max(slow, 1e-6f));
    ke_draft_line(draft, "KSettleDistance=0.5");
}

static void add_settings(ke_hke_scene *scene, const ke_hke_record *world) {
    ke_draft *draft = scene->draft;
    const ke_hke_record *space = next_of(world, "SUBSPACE", NULL),
                        *drag = next_of(world, "ACTION", "Drag");
    space = space ? space : world;
    const ke_hke_field *given = ke_hke_find(space, "GRAVITY");
    scene->y_up = given && -given->numbers[1] > fabsf(given->numbers[2]);
    kp_vec3 gravity =
        given ? ke_hke_place(scene, space, "GRAVITY") : kp_v3(0, 0, -9.81f * KE_UU_PER_METRE);

    ke_draft_actor(draft, "LevelInfo", "LevelInfo");
    ke_draft_number(draft, "DefaultGravity", gravity.z);
    ke_draft_line(draft, "KFrictionRule=KC_GeometricMean");
    ke_draft_line(draft, "KRestitutionRule=KC_GeometricMean");
    ke_draft_number(draft, "KTolerance",
                    kp_min(ke_hke_amount(space, "TOLERANCE", 0) * KE_UU_PER_METRE, 1));
    add_sleep_settings(draft, space);
    if (drag) {
        ke_draft_number(draft, "KDrag.Linear", ke_hke_amount(drag, "LINEAR_DRAG", 0));
        ke_draft_number(draft, "KDrag.Angular", ke_hke_amount(drag, "ANGULAR_DRAG", 0));
    }
    ke_draft_end_actor(draft);
    if (gravity.x != 0 || gravity.y != 0) {
        ke_draft_actor(draft, "DefaultPhysicsVolume", "Gravity");
        ke_draft_vector(draft, "Gravity", gravity);
        ke_draft_end_actor(draft);
    }
    const ke_hke_record *extras[] = {next_of(space, "SUBSPACE", NULL),
                                     drag ? next_of(drag, "ACTION", "Drag") : NULL};
    for (int i = 0; i < KE_COUNT(extras); i++) {
        if (extras[i]) {
            ke_warning(draft->log, extras[i]->place,
                       "the settings of %s are left out: a level has one %s", extras[i]->name,
                       i ? "drag" : "gravity");
        }
    }
}

static void index_record(ke_hke_scene *scene, const ke_hke_record *record, ke_hke_body **bodies) {
    uint64_t key = key_of(record->name);
    if (ke_hke_is(record, "GEOMETRY", NULL)) {
        ke_map_put(&scene->geometries, key, (ke_hke_record *)record);
    } else if (ke_hke_is(record, "RIGID_BODY", NULL)) {
        ke_hke_body *body = (*bodies)++;
        *body = (ke_hke_body){.record = record,
                              .name = ke_draft_name(scene->draft, record->name),
                              .pose = {ke_hke_place(scene, record, "TRANSLATION"),
                                       ke_hke_rotation(scene, record, "ROTATION")}};
        if (!ke_map_get(&scene->bodies, key)) {
            ke_map_put(&scene->bodies, key, body);
        }
        for (const ke_hke_record *piece = record->first_child; piece; piece = piece->next_sibling) {
            ke_map_put(&scene->pieces, key_of(piece->name), body);
        }
    }
}

static ke_hke_body *body_or_piece(const ke_hke_scene *scene, const ke_hke_record *list,
                                  const char *name) {
    ke_hke_body *body = ke_hke_look_up(&scene->bodies, name);
    if (!body) {
        body = ke_hke_look_up(&scene->pieces, name);
        if (!body) {
            ke_warning(scene->draft->log, list->place, "NO_COLLISION names %s, which is no body",
                       name);
        } else if (body->record->first_child->next_sibling) {
            ke_warning(scene->draft->log, list->place,
                       "NO_COLLISION names the piece %s, and applies to the whole of %s", name,
                       body->record->name);
        }
    }
    return body;
}

static void note_disabled_pairs(const ke_hke_scene *scene, const ke_hke_record *record) {
    for (const ke_hke_field *field = record->fields; field; field = field->next) {
        if (strcmp(field->keyword, "NO_COLLISION") == 0) {
            ke_hke_body *one = body_or_piece(scene, record, field->names[0]);
            const ke_hke_body *other = body_or_piece(scene, record, field->names[1]);
            if (one && other && one != other && one->passes_through.count <= UINT16_MAX) {
                ke_array_push(&one->passes_through, other);
            }
        }
    }
}

static void add_other_record(ke_hke_scene *scene, const ke_hke_record *record) {
    if (ke_hke_is(record, "CONSTRAINT", NULL) || ke_hke_is(record, "ACTION", "Spring") ||
        ke_hke_is(record, "ACTION", "Dashpot")) {
        ke_draft_hke_joint(scene, record);
    } else if (record->fields && (ke_hke_is(record, "ENABLED_COLLISION_GROUPS", NULL) ||
                                  ke_hke_is(record, "MARKER_LIST", NULL))) {
        ke_warning(scene->draft->log, record->place, "BEGIN_%s cannot be imported, and is left out",
                   record->kind);
    }
}

// A glTF file is in metres with Y up. Any other is in the units and axes of the scene.
static void align_display(const ke_hke_scene *scene, const ke_hke_record *world) {
    if (scene->display && !scene->display->is_gltf) {
        float metres = ke_hke_number(world, "WORLD_SCALE", USUAL_WORLD_SCALE);
        scene->display->scale = kp_clamp(metres, 1e-6f, 1e3f) * KE_UU_PER_METRE;
        scene->display->turn =
            kp_quat_from_axis_angle(kp_v3(1, 0, 0), scene->y_up ? -KP_PI / 2 : 0);
    }
}

static bool add_actors(ke_hke_scene *scene, const ke_hke_record *world) {
    size_t records = 0;
    for (const ke_hke_record *record = world; record; record = record->next) {
        records++;
    }
    ke_hke_body *bodies = ke_alloc(records, sizeof *bodies), *end = bodies;
    for (const ke_hke_record *record = world; record; record = record->next) {
        index_record(scene, record, &end);
    }
    for (const ke_hke_record *record = world; record; record = record->next) {
        note_disabled_pairs(scene, record);
    }
    bool done = true;
    for (ke_hke_body *body = bodies; body < end; body++) {
        done = done && ke_draft_hke_body(scene, body);
        ke_array_free(&body->passes_through);
    }
    for (const ke_hke_record *record = world; record && done; record = record->next) {
        add_other_record(scene, record);
    }
    free(bodies);
    return done;
}

bool ke_draft_hke(ke_draft *draft, ke_span bytes, const char *path, ke_display *display) {
    ke_arena arena = {0};
    const ke_hke_record *world = ke_read_hke(bytes, path, &arena, draft->log);
    ke_hke_scene scene = {.draft = draft, .display = display};
    kp_world_def def = kp_default_world_def();
    bool done = world && kp_create_world(&def, &scene.scales) == KP_OK;
    if (done) {
        add_settings(&scene, world);
        align_display(&scene, world);
        done = add_actors(&scene, world);
    }
    kp_destroy_world(scene.scales);
    ke_map_free(&scene.geometries);
    ke_map_free(&scene.bodies);
    ke_map_free(&scene.pieces);
    ke_arena_free(&arena);
    return done;
}
