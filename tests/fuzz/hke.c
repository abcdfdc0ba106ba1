// An HKE file is either refused with a message, or gives a map that opens with no error.
#include "fuzz.h"

#include "tools/import/hke_scene.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ke_log log = quiet_log();
    ke_draft draft = {.package = "Fuzz", .log = &log};
    bool done = ke_draft_hke(&draft, (ke_span){(const char *)data, size}, "fuzz.hke", NULL);
    if (done) {
        ke_finish_draft(&draft);
        ke_registry *registry = ke_registry_new(&log);
        ke_level_close(ke_level_open_text(registry, "fuzz.t3d", draft.map.chars, draft.map.length,
                                          &(ke_level_def){.threads = 1}));
        ke_registry_free(registry);
    }
    expect(done == (log.errors == 0));
    ke_free_draft(&draft);
    return 0;
}
