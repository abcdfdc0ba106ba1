#include <karmic/engine/platform.h>

#include <string.h>

void ke_out_of_memory(void) {
    fputs("error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void *ke_alloc(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory) {
        ke_out_of_memory();
    }
    return memory;
}

void *ke_realloc(void *memory, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) {
        ke_out_of_memory();
    }
    void *moved = realloc(memory, total ? total : 1);
    if (!moved) {
        ke_out_of_memory();
    }
    return moved;
}

char *ke_copy_chars(const char *chars, size_t length) {
    char *copy = ke_alloc(length + 1, 1);
    if (length) {
        memcpy(copy, chars, length);
    }
    return copy;
}

char *ke_copy_string(const char *text) {
    return ke_copy_chars(text, text ? strlen(text) : 0);
}
