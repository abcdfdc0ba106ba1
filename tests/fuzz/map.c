// A map or a saved game, all the way to a level that has started.
#include "fuzz.h"

#include <karmic/engine/level.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ke_log log = quiet_log();
    ke_registry *registry = with_sample(ke_registry_new(&log));
    ke_level *level = ke_level_open_text(registry, "fuzz.t3d", (const char *)data, size, NULL);
    expect(level || log.errors);
    if (level) {
        for (ke_actor *actor = ke_first_actor(level); actor; actor = ke_next_actor(actor)) {
            ke_object_check((const ke_object *)actor, &log);
        }
        free(ke_level_save_text(level, &size));
        ke_level_close(level);
    }
    ke_registry_free(registry);
    return 0;
}
