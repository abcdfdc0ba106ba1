// An .ini file, applied to classes and read as settings.
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ke_log log = quiet_log();
    ke_registry *registry = with_sample(small_registry(&log));
    ke_registry_add_text(registry, "fuzz.ini", (const char *)data, size);
    ke_registry_setting(registry, "Karmic.Window", "Width");
    exercise_class(ke_registry_find_class(registry, "Sample"));
    ke_registry_free(registry);
    return 0;
}
