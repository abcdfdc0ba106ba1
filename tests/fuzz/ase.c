// An .ase file that passes our own checks must be safe to hand to assimp.
#include "fuzz.h"

#include "asset/ase.h"
#include "asset/import.h"
#include "asset/mesh_builder.h"

// assimp leaks when it refuses a file.
// NOLINTBEGIN(bugprone-reserved-identifier)
KE_API int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void) {
    return 1;
}
// NOLINTEND(bugprone-reserved-identifier)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ke_log log = quiet_log();
    ke_import import = {.path = "fuzz.ase", .log = &log};
    ke_text_add_span(&import.bytes, (ke_span){(const char *)data, size});
    ke_ase_counts counts;
    bool passed = ke_vet_ase(&import.bytes, import.path, &counts, &log);
    ke_mesh *mesh = passed ? ke_import_mesh(&import) : NULL;
    expect(!mesh == (log.errors > 0));
    ke_mesh_free(mesh);
    ke_text_free(&import.bytes);
    return 0;
}
