#include "ini_file.h"

#include "user_files.h"

#include <errno.h>

bool kg_open_ini(kg_ini_file *file, const char *path, ke_log *log) {
    *file = (kg_ini_file){.path = path};
    int error = ke_stat(path).error;
    bool missing = error == ENOENT || error == ENOTDIR;
    return missing || ke_read_text_file(path, &file->text, &file->encoding, log);
}

bool kg_save_ini(const kg_ini_file *file, ke_log *log) {
    ke_text bytes = {0};
    ke_text_add_span(&bytes, (ke_span){ke_text_string(&file->text), file->text.length});
    ke_encode(&bytes, file->encoding);
    bool saved = kg_make_folders(file->path, log) &&
                 ke_write_file(file->path, ke_text_string(&bytes), bytes.length, log);
    ke_text_free(&bytes);
    return saved;
}

void kg_close_ini(kg_ini_file *file) {
    ke_text_free(&file->text);
}
