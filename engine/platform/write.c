// Writing and removing files.
#include "platform/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static int write_all(int file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, bytes + done, size - done);
        if (written < 0 && errno != EINTR) {
            return errno;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

static int write_in_place(const char *path, const void *bytes, size_t size) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) {
        return errno;
    }
    int failure = write_all(file, bytes, size);
    close(file);
    return failure;
}

static int write_and_rename(const char *path, const struct stat *old, const void *bytes,
                            size_t size) {
    char *temporary = NULL;
    int file = -1, failure = EEXIST;
    for (int attempt = 0; failure == EEXIST && attempt < 100; attempt++) {
        free(temporary);
        char number[48];
        snprintf(number, sizeof number, ".%ld-%d", (long)getpid(), attempt);
        temporary = ke_concatenate(path, number, ".tmp");
        file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        failure = file < 0 ? errno : 0;
    }
    if (file >= 0) {
        if (old) {
            fchmod(file, old->st_mode & 0777);
        }
        failure = write_all(file, bytes, size);
        failure = !failure && fsync(file) != 0 ? errno : failure;
        failure = close(file) != 0 && !failure ? errno : failure;
        failure = !failure && rename(temporary, path) != 0 ? errno : failure;
        if (failure) {
            unlink(temporary);
        }
    }
    free(temporary);
    return failure;
}

// The standard stream that is open on this file, as when the path is /dev/stdout, or NULL.
static FILE *stream_on(const struct stat *file) {
    FILE *const streams[] = {stdout, stderr};
    for (int i = 0; i < 2; i++) {
        struct stat status;
        if (fstat(fileno(streams[i]), &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino) {
            return streams[i];
        }
    }
    return NULL;
}

int ke_replace_file(const char *path, const void *bytes, size_t size) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    FILE *stream = exists ? stream_on(&old) : NULL;
    int failure;
    if (stream) {
        failure = fflush(stream) != 0 ? errno : write_all(fileno(stream), bytes, size);
    } else if (exists && !S_ISREG(old.st_mode)) {
        failure = write_in_place(path, bytes, size); // renaming would replace a device or a pipe
    } else {
        char *target = ke_real_path(path); // a link stays a link
        failure = write_and_rename(target ? target : path, exists ? &old : NULL, bytes, size);
        free(target);
    }
    return failure;
}

int ke_why_unwritable(const char *path) {
    if (ke_is_folder(path)) {
        return EISDIR;
    }
    if (access(path, F_OK) == 0) {
        return access(path, W_OK) == 0 ? 0 : errno;
    }
    char *folder = ke_folder_of(path);
    int failure = ke_is_file(folder) ? ENOTDIR : access(folder, W_OK | X_OK) == 0 ? 0 : errno;
    free(folder);
    return failure;
}

void ke_remove_file(const char *path) {
    unlink(path);
}
