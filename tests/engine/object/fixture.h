// A registry with two test classes, a scratch folder, and a log that can be searched.
#pragma once

#include "support/check.h"

#include "object/objects.h"

#include <karmic/engine/actor.h>
#include <karmic/engine/file.h>
#include <karmic/engine/level.h>

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct test_part {
    ke_object object;
    float weight, grip;
} test_part;

typedef struct test_stop {
    float angle;
    ke_name event;
} test_stop;

typedef struct test_gadget {
    ke_actor actor;
    float speed, reach;
    int32_t count;
    uint8_t level;
    bool on;
    int mode;
    char *label;
    kp_quat aim;
    kp_vec3 keys[3];
    KE_ARRAY(test_stop) stops;
    KE_ARRAY(ke_name) events;
    test_part *part;
    KE_ARRAY(test_part *) spares;
    ke_actor *target;
    const ke_class *kind;
    float output, secret;
    int changes;
    const char *last_change;
} test_gadget;

static inline void gadget_changed(ke_object *object, const ke_property *property) {
    ((test_gadget *)object)->changes++;
    ((test_gadget *)object)->last_change = property->name;
}

static inline void double_speed(const ke_object *object, void *value) {
    *(float *)value = 2 * ((const test_gadget *)object)->speed;
}

static const ke_property part_properties[] = {
    {KE_PROPERTY("Weight", KE_FLOAT, test_part, weight), .unit = KE_KG, .range = KE_ABOVE(0)},
    {KE_PROPERTY("Grip", KE_FLOAT, test_part, grip)},
    {0}};
static const ke_class_def part_class = {.name = "Part",
                                        .parent = "Object",
                                        .size = sizeof(test_part),
                                        .properties = part_properties,
                                        .defaults = "Weight=1"};

static const ke_property stop_members[] = {
    {KE_PROPERTY("Angle", KE_FLOAT, test_stop, angle), .unit = KE_RU},
    {KE_PROPERTY("Event", KE_NAME, test_stop, event)},
    {0}};
static const ke_struct stop_struct = {"Stop", sizeof(test_stop), stop_members};
static const char *const gadget_modes[] = {"GM_Idle", "GM_Spin", NULL};

#define GADGET(name, type, field) KE_PROPERTY(name, type, test_gadget, field)
static const ke_property gadget_properties[] = {
    {GADGET("Speed", KE_FLOAT, speed), .unit = KE_RU_PER_S},
    {GADGET("Reach", KE_FLOAT, reach), .unit = KE_KU, .range = KE_BETWEEN(0.1, 100)},
    {GADGET("Count", KE_INT, count)},
    {GADGET("Grade", KE_BYTE, level)},
    {GADGET("bOn", KE_BOOL, on)},
    {GADGET("Mode", KE_ENUM, mode), .values = gadget_modes},
    {GADGET("Label", KE_STRING, label)},
    {GADGET("Aim", KE_QUAT, aim)},
    {GADGET("Keys", KE_VECTOR, keys), .count = 3, .unit = KE_UU},
    {GADGET("Stops", KE_STRUCT, stops), .flags = KE_DYNAMIC, .structure = &stop_struct},
    {GADGET("Events", KE_NAME, events), .flags = KE_DYNAMIC},
    {GADGET("Part", KE_OBJECT, part), .class_name = "Part", .new_class = "Part"},
    {GADGET("Spares", KE_OBJECT, spares), .flags = KE_DYNAMIC, .class_name = "Part"},
    {GADGET("Target", KE_ACTOR, target), .class_name = "Gadget"},
    {GADGET("Kind", KE_CLASS, kind), .class_name = "Actor"},
    {GADGET("Output", KE_FLOAT, output), .flags = KE_READ_ONLY},
    {GADGET("Secret", KE_FLOAT, secret), .flags = KE_HIDDEN},
    {.name = "DoubleSpeed", .type = KE_FLOAT, .compute = double_speed},
    {0}};
static const ke_class_def gadget_class = {.name = "Gadget",
                                          .parent = "Actor",
                                          .size = sizeof(test_gadget),
                                          .properties = gadget_properties,
                                          .defaults = "Reach=2\nCount=3\n",
                                          .changed = gadget_changed};

typedef struct fixture {
    ke_log log;
    ke_text said;
    ke_registry *registry;
    ke_level *level;
    KE_ARRAY(ke_object *) objects;
    char folder[64], path[256];
} fixture;

static inline void hear(void *context, const ke_message *message) {
    ke_text_printf(&((fixture *)context)->said, "%s\n", message->text);
}

static inline int set_up(void **state) {
    fixture *f = *state = ke_alloc(1, sizeof *f);
    f->log = (ke_log){.receive = hear, .context = f};
    f->registry = ke_registry_new(&f->log);
    snprintf(f->folder, sizeof f->folder, "/tmp/karmic-test-XXXXXX");
    return !mkdtemp(f->folder) || !ke_registry_add_class(f->registry, &gadget_class) ||
           !ke_registry_add_class(f->registry, &part_class);
}

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static inline int tear_down(void **state) {
    fixture *f = *state;
    for (int i = 0; i < f->objects.count; i++) {
        ke_object_free(f->objects.items[i]);
    }
    if (f->level) {
        ke_level_close(f->level);
    }
    nftw(f->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    ke_registry_free(f->registry);
    ke_array_free(&f->objects);
    ke_text_free(&f->said);
    free(f);
    return 0;
}

#define FIXTURE_TEST(name)                                                                         \
    static void name##_body(fixture *f);                                                           \
    static void name(void **state) {                                                               \
        name##_body(*state);                                                                       \
    }                                                                                              \
    static void name##_body(fixture *f)
#define WITH_FIXTURE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

// The path is good until the next call.
static inline const char *path_to(fixture *f, const char *name) {
    snprintf(f->path, sizeof f->path, "%s/%s", f->folder, name);
    return f->path;
}

static inline const char *write_file(fixture *f, const char *name, const char *text) {
    path_to(f, name);
    for (char *slash = strchr(f->path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(f->path, 0700);
        *slash = '/';
    }
    assert_true(ke_write_file(f->path, text, strlen(text), NULL));
    return f->path;
}

static inline void add_text(fixture *f, const char *path, const char *text) {
    assert_true(ke_registry_add_text(f->registry, path, text, strlen(text)));
}

static inline ke_object *make(fixture *f, const char *class_name) {
    const ke_class *cls = ke_registry_find_class(f->registry, class_name);
    require(cls);
    ke_object *object = ke_object_new(cls, ke_intern(f->registry, "Made"));
    require(object);
    ke_array_push(&f->objects, object);
    return object;
}

static inline bool set(fixture *f, ke_object *object, const char *path, const char *value) {
    return ke_object_set(object, path, value, &(ke_scope){.log = &f->log});
}

static inline bool open_map(fixture *f, const char *text) {
    if (f->level) {
        ke_level_close(f->level);
    }
    f->level = ke_level_open_text(f->registry, "map.t3d", text, strlen(text), NULL);
    return f->level != NULL;
}

static inline ke_object *actor_named(fixture *f, const char *name) {
    require(f->level);
    ke_actor *actor = ke_find_actor(f->level, name);
    require(actor);
    return &actor->object;
}

static inline void check_value(const ke_object *object, const char *path, const char *wanted,
                               const char *file, int line) {
    char *value = ke_object_get(object, path, NULL);
    _assert_string_equal(value ? value : "(no such path)", wanted, file, line);
    free(value);
}

static inline void check_said(fixture *f, const char *text, const char *file, int line) {
    bool found = *text ? strstr(ke_text_string(&f->said), text) != NULL : !f->said.length;
    if (!found) {
        print_error("wanted \"%s\", but the log holds:\n%.2000s", text, ke_text_string(&f->said));
        _fail(file, line);
    }
}

#define assert_value(object, path, wanted) check_value(object, path, wanted, __FILE__, __LINE__)
#define assert_said(f, text) check_said(f, text, __FILE__, __LINE__)
#define assert_silent(f) check_said(f, "", __FILE__, __LINE__)

static inline void repeat(ke_text *text, const char *piece, int times) {
    for (int i = 0; i < times; i++) {
        ke_text_printf(text, "%s", piece);
    }
}
