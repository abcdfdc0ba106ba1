// Class files, with a form feed between one and the next: compiled, spawned, run, saved and
// reopened.
#include "fuzz.h"
#include "object/model.h"

#include <karmic/engine/level.h>

enum {
    MOST_FILES = 4,
    TICKS = 3
};

static void play(ke_registry *registry, int first_class) {
    static const char map[] =
        "Begin Actor Class=KActor Name=Box\nStaticMesh=Shapes.Box\nEnd Actor\n";
    ke_level *level = ke_level_open_text(registry, "fuzz.t3d", map, sizeof map - 1,
                                         &(ke_level_def){.threads = 1});
    if (!level) {
        return;
    }
    for (int i = first_class; i < ke_registry_class_count(registry); i++) {
        ke_trigger(ke_spawn(level, ke_registry_class(registry, i), kp_pose_identity()), NULL, NULL);
    }
    for (int i = 0; i < TICKS; i++) {
        ke_level_tick(level);
    }
    size_t size;
    char *saved = ke_level_save_text(level, &size);
    ke_level_close(level);
    level = saved ? ke_level_open_text(registry, "saved.t3d", saved, size,
                                       &(ke_level_def){.threads = 1})
                  : NULL;
    if (level) {
        ke_level_tick(level);
    }
    ke_level_close(level);
    free(saved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ke_log log = quiet_log();
    ke_registry *registry = ke_registry_new(&log);
    int first_class = registry->classes.count;
    const char *at = (const char *)data, *end = at + size;
    for (int i = 0; at < end && i < MOST_FILES; i++) {
        const char *stop = memchr(at, '\f', (size_t)(end - at));
        stop = stop ? stop : end;
        ke_registry_add_text(registry, "Fuzz/File.uc", at, (size_t)(stop - at));
        at = stop + (stop < end);
    }
    play(registry, first_class);
    ke_registry_free(registry);
    return 0;
}
