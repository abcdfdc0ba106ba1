#include "app/files.h"

#include "ragdoll/ragdoll.h"
#include "syntax/line.h"
#include "user_files.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_RECENT = 10
};

void ed_free_paths(ed_paths *paths) {
    for (int i = 0; i < paths->count; i++) {
        free(paths->items[i]);
    }
    ke_array_free(paths);
}

ed_files ed_load_files(void) {
    ed_files files = {.lock = -1};
    char *list = kg_data_path("Editor/Recent.txt");
    ke_text text = {0};
    ke_read_file(list, &text, NULL);
    ke_lines lines = ke_lines_of(ke_span_of(text.chars), 1);
    for (ke_line line; ke_next_raw_line(&lines, &line) && files.recent.count < MOST_RECENT;) {
        if (line.text.length) {
            ke_array_push(&files.recent, ke_copy_chars(line.text.chars, line.text.length));
        }
    }
    ke_text_free(&text);
    free(list);
    return files;
}

static void remember(ed_files *files, const char *path) {
    struct stat status = {0};
    stat(path, &status);
    files->written = status.st_mtim;
    char *real = realpath(path, NULL), *list = kg_data_path("Editor/Recent.txt");
    ed_paths recent = {0};
    ke_array_push(&recent, real ? real : ke_copy_string(path));
    for (int i = 0; i < files->recent.count && recent.count < MOST_RECENT; i++) {
        if (strcmp(files->recent.items[i], recent.items[0]) != 0) {
            ke_array_push(&recent, ke_copy_string(files->recent.items[i]));
        }
    }
    ed_free_paths(&files->recent);
    files->recent = recent;
    ke_text text = {0};
    for (int i = 0; i < recent.count; i++) {
        ke_text_printf(&text, "%s\n", recent.items[i]);
    }
    if (kg_make_folders(list, NULL)) {
        ke_write_file(list, text.chars, text.length, NULL);
    }
    ke_text_free(&text);
    free(list);
}

bool ed_open_text(ed_editor *editor, char *text) {
    bool opened =
        text && ed_adopt(editor, ed_document_from_text(editor->registry, text, &editor->log));
    free(text);
    return opened;
}

bool ed_open_file(ed_editor *editor, ed_files *files, const char *path, const char *id) {
    ke_registry *registry = editor->registry;
    bool is_mesh =
        ke_ends_with(path, ".psk") || ke_ends_with(path, ".glb") || ke_ends_with(path, ".gltf");
    bool opened =
        is_mesh ? ed_open_text(editor, ed_ragdoll_from_mesh(registry, path, &editor->log))
        : ke_ends_with(path, ".ka")
            ? ed_open_text(editor, ed_ragdoll_from_file(registry, path, id, NULL, &editor->log))
            : ed_adopt(editor, ed_document_open(registry, path, &editor->log));
    if (opened) {
        remember(files, path);
    }
    return opened;
}

const char *ed_own_path(ed_editor *editor) {
    ed_document *document = editor->document;
    return ed_is_ragdoll(ed_level(document)) ? ed_ragdoll_file(document) : document->path;
}

// A ragdoll is merged into its file as that then stands, so only a map can overwrite anything.
bool ed_changed_on_disk(ed_editor *editor, const ed_files *files) {
    struct stat status;
    return editor->document->path && stat(editor->document->path, &status) == 0 &&
           (status.st_mtim.tv_sec != files->written.tv_sec ||
            status.st_mtim.tv_nsec != files->written.tv_nsec);
}

bool ed_save_file(ed_editor *editor, ed_files *files, const char *path) {
    ed_document *document = editor->document;
    char *own = ke_copy_string(path);
    ed_interrupt(editor);
    bool saved = ed_is_ragdoll(ed_level(document)) && !ke_ends_with(own, ".t3d")
                     ? ed_ragdoll_save(document, own)
                     : ed_document_save(document, own);
    if (saved) {
        remember(files, own);
        ed_autosave(editor, files);
        ed_say(editor, "Saved %s", own);
    }
    free(own);
    return saved;
}

// An autosave is STEM.t3d, and STEM.from with the map's own path, on which its editor holds a lock.
static void remove_autosave(const char *stem) {
    for (int i = 0; i < 2; i++) {
        char *path = ke_format("%s.%s", stem, i ? "from" : "t3d");
        unlink(path);
        free(path);
    }
}

static void drop_autosave(ed_files *files, bool removes) {
    if (files->autosave && removes) {
        remove_autosave(files->autosave);
    }
    if (files->lock >= 0) {
        close(files->lock);
    }
    free(files->autosave);
    files->autosave = NULL;
    files->lock = -1;
}

void ed_close_files(ed_files *files, bool keeps_autosave) {
    drop_autosave(files, !keeps_autosave);
    ed_free_paths(&files->recent);
}

static int lock_autosave(const char *stem) {
    char *path = ke_format("%s.from", stem);
    int lock = open(path, O_RDONLY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0) {
        close(lock);
        lock = -1;
    }
    free(path);
    return lock;
}

static bool start_autosave(ed_editor *editor, ed_files *files) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char *name = ke_format("Editor/Autosave/%lld-%ld", (long long)now.tv_sec, now.tv_nsec);
    char *own = editor->document->path ? realpath(editor->document->path, NULL) : NULL;
    const char *path = own ? own : editor->document->path ? editor->document->path : "";
    files->autosave = kg_data_path(name);
    char *from = ke_format("%s.from", files->autosave);
    bool started = kg_make_folders(from, &editor->log) &&
                   ke_write_file(from, path, strlen(path), &editor->log);
    files->lock = lock_autosave(files->autosave);
    free(name);
    free(own);
    free(from);
    return started;
}

static bool write_autosave(ed_editor *editor, ed_files *files) {
    ed_document *document = editor->document;
    if (!files->autosave && !start_autosave(editor, files)) {
        drop_autosave(files, true);
        return false;
    }
    char *path = ke_format("%s.t3d", files->autosave);
    bool written = ed_document_write(document, path);
    files->autosaved_revision = document->revision;
    files->autosaved_document = editor->document_count;
    free(path);
    return written;
}

void ed_autosave(ed_editor *editor, ed_files *files) {
    if (!ed_is_modified(editor->document) || files->autosaved_document != editor->document_count) {
        drop_autosave(files, true);
    }
    if (ed_is_modified(editor->document) &&
        (!files->autosave || files->autosaved_revision != editor->document->revision)) {
        write_autosave(editor, files);
    }
}

bool ed_find_orphan(ed_orphan *orphan) {
    char *folder = kg_data_path("Editor/Autosave/");
    ke_text pattern = {0}, path = {0};
    ke_add_glob_literal(&pattern, ke_span_of(folder));
    ke_text_add(&pattern, "*.t3d");
    glob_t found = {0};
    *orphan = (ed_orphan){0};
    glob(pattern.chars, 0, NULL, &found);
    for (size_t i = found.gl_pathc; i > 0 && !orphan->stem; i--) {
        char *stem =
            ke_copy_chars(found.gl_pathv[i - 1], strlen(found.gl_pathv[i - 1]) - strlen(".t3d"));
        char *from = ke_format("%s.from", stem);
        int lock = lock_autosave(stem);
        if (lock >= 0) {
            close(lock);
            ke_read_file(from, &path, NULL);
            *orphan = (ed_orphan){ke_copy_string(stem), ke_text_take(&path)};
        }
        free(from);
        free(stem);
    }
    globfree(&found);
    ke_text_free(&pattern);
    free(folder);
    return orphan->stem != NULL;
}

bool ed_recover(ed_editor *editor, ed_files *files, const ed_orphan *orphan) {
    char *path = ke_format("%s.t3d", orphan->stem);
    ed_document *document = ed_document_open(editor->registry, path, &editor->log);
    struct stat status = {0};
    stat(path, &status);
    free(path);
    if (!ed_adopt(editor, document)) {
        return false;
    }
    free(document->path);
    document->path = NULL;
    ed_refresh_all(document);
    if (orphan->path[0]) {
        // A map that was written after the autosave counts as changed by someone else.
        struct stat own = {0};
        stat(orphan->path, &own);
        files->written = own.st_mtime <= status.st_mtime ? own.st_mtim : status.st_mtim;
        ed_document_set_path(document, orphan->path);
    } else {
        ed_ragdoll_recover(document);
    }
    ed_mark_saved(document, false);
    drop_autosave(files, true);
    if (write_autosave(editor, files)) {
        ed_discard_orphan(orphan);
    }
    return true;
}

void ed_discard_orphan(const ed_orphan *orphan) {
    remove_autosave(orphan->stem);
}

void ed_free_orphan(ed_orphan *orphan) {
    free(orphan->stem);
    free(orphan->path);
    *orphan = (ed_orphan){0};
}
