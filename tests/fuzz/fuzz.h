// What the fuzz targets share.
#pragma once

#include "karma/params.h"
#include "level/level_info.h"
#include "object/loader.h"
#include "object/objects.h"

#include <karmic/engine/containers.h>

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void expect(bool condition) {
    if (!condition) {
        abort();
    }
}

static inline void read_message(void *context, const ke_message *message) {
    (void)context;
    expect(strlen(message->cause) > 0 && (!message->place.file || message->place.line >= 0));
}

// Messages are formatted, which is where half the mistakes would be, and not shown.
static inline ke_log quiet_log(void) {
    return (ke_log){.receive = read_message};
}

// Gets every property of the object, and requires that what it writes parses.
static inline void exercise(const ke_object *object) {
    for (int i = 0; i < ke_class_property_count(object->cls); i++) {
        const ke_property *property = ke_class_property(object->cls, i);
        if (!property->compute && (!property->help || property->type >= KE_STRUCT)) {
            free(ke_object_get(object, property->name, NULL));
        }
    }
    ke_text text = {0};
    ke_text_add(&text, "Begin Actor\n");
    ke_object *clone = ke_object_clone(object);
    ke_object_write(clone, &text, 1, true);
    ke_object_free(clone);
    ke_text_add(&text, "End Actor\n");
    ke_t3d *document = ke_t3d_parse("written.t3d", text.chars, text.length, NULL);
    expect(document && document->actor_count == 1);
    ke_t3d_free(document);
    ke_text_free(&text);
}

static inline void exercise_class(const ke_class *cls) {
    ke_object *object = cls ? ke_object_new(cls, (ke_name){0}) : NULL;
    if (object) {
        exercise(object);
        ke_object_free(object);
    }
}

// Building every built-in class would take most of each run.
static inline ke_registry *small_registry(ke_log *log) {
    ke_registry *registry = ke_registry_new_bare(log);
    ke_registry_add_class(registry, &ke_actor_class);
    ke_registry_add_class(registry, &ke_collision_params_class);
    ke_registry_add_class(registry, &ke_body_params_class);
    return registry;
}

// Adds a class with a variable of every kind.
static inline ke_registry *with_sample(ke_registry *registry) {
    static const char script[] =
        "class Sample extends Actor; enum EKind { K_A, K_B };"
        "struct Pair { var name Key; var array<float> Values; var EKind Kinds[2]; var Object Held; "
        "};"
        "var array<Pair> Pairs; var array<string> Lines; var string Text; var byte Bytes[3];"
        "var class<Actor> Kind; var Sound Hum; var quat Turn; var array<Object> Things;";

    ke_registry_add_text(registry, "Fuzz/Sample.uc", script, sizeof script - 1);
    return registry;
}
