// Class files, with a form feed between one and the next.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ke_log log = quiet_log();
    ke_registry *registry = small_registry(&log);
    const char *at = (const char *)data, *end = at + size;
    for (int i = 0; at < end; i++) {
        const char *stop = memchr(at, '\f', (size_t)(end - at));
        stop = stop ? stop : end;
        ke_registry_add_text(registry, i % 2 ? "B/File.uc" : "A/File.uc", at, (size_t)(stop - at));
        at = stop + (stop < end);
    }
    for (int i = 0; i < ke_registry_class_count(registry); i++) {
        const ke_class *cls = ke_registry_class(registry, i);
        if (!ke_class_definition(cls) || ke_same_text(ke_class_name(cls), "Actor")) {
            ke_class_usable(cls, &log, ke_at("fuzz", 1));
            exercise_class(cls);
        }
    }
    ke_registry_free(registry);
    return 0;
}
