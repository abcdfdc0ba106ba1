#include "core/file.h"

#include "core/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool ke_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool ke_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// Returns why it failed, or NULL.
static const char *read_all(int file, ke_text *bytes) {
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file";
    }
    if (status.st_size > (off_t)KE_MAX_FILE_SIZE) {
        return "it is larger than the limit of 256 MB";
    }
    size_t size = (size_t)status.st_size;
    *bytes = (ke_text){ke_realloc(NULL, size + 1, 1), 0, size + 1};
    while (bytes->length < size) {
        ssize_t got = read(file, bytes->chars + bytes->length, size - bytes->length);
        if (got == 0) {
            break;
        }
        if (got < 0 && errno != EINTR) {
            return strerror(errno);
        }
        bytes->length += got > 0 ? (size_t)got : 0;
    }
    bytes->chars[bytes->length] = '\0';
    return NULL;
}

bool ke_read_file(const char *path, ke_text *bytes, ke_log *log) {
    ke_text_free(bytes);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // opening a pipe would wait
    const char *failure = read_all(file, bytes);
    if (failure) {
        ke_error(log, ke_at(path, 0), "cannot read the file: %s", failure);
        ke_text_free(bytes);
    }
    if (file >= 0) {
        close(file);
    }
    return !failure;
}

bool ke_read_text_file(const char *path, ke_text *text, ke_encoding *encoding, ke_log *log) {
    if (!ke_read_file(path, text, log)) {
        return false;
    }
    ke_encoding found = ke_decode(text);
    if (encoding) {
        *encoding = found;
    }
    return true;
}

// These return an errno value, or 0.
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
        temporary = ke_format("%s.%ld-%d.tmp", path, (long)getpid(), attempt);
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

bool ke_write_file(const char *path, const void *bytes, size_t size, ke_log *log) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    FILE *stream = exists ? stream_on(&old) : NULL;
    int failure;
    if (stream) {
        failure = fflush(stream) != 0 ? errno : write_all(fileno(stream), bytes, size);
    } else if (exists && !S_ISREG(old.st_mode)) {
        failure = write_in_place(path, bytes, size); // renaming would replace a device or a pipe
    } else {
        char *target = realpath(path, NULL); // a link stays a link
        failure = write_and_rename(target ? target : path, exists ? &old : NULL, bytes, size);
        free(target);
    }
    if (failure) {
        ke_error(log, ke_at(path, 0), "cannot write the file: %s", strerror(failure));
    }
    return !failure;
}

void ke_add_glob_literal(ke_text *pattern, ke_span path) {
    for (size_t i = 0; i < path.length; i++) {
        ke_text_printf(pattern, "%s%c", strchr("*?[\\", path.chars[i]) ? "\\" : "", path.chars[i]);
    }
}
