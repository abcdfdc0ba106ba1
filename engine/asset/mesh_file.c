#include "asset/mesh_file.h"

ke_mesh *ke_read_mesh_file(const char *path, const char *stem, ke_sources *sources, ke_log *log) {
    (void)stem;
    (void)sources;
    ke_error(log, ke_at(path, 0), "mesh files cannot be read yet");
    return NULL;
}
