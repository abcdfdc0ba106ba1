#include "support.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void kv_fail(kv_error *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->text, sizeof error->text, format, arguments);
        va_end(arguments);
    }
}

bool kv_reserve(void *items, int *capacity, int wanted, size_t item_size) {
    if (wanted <= *capacity) {
        return true;
    }
    if (wanted > INT_MAX / 4) {
        return false;
    }
    void *memory;
    memcpy(&memory, items, sizeof memory);
    int grown = wanted * 2;
    memory = realloc(memory, (size_t)grown * item_size);
    if (!memory) {
        return false;
    }
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}

static uint64_t stir(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 29;
}

uint64_t kv_hash(uint64_t hash, const void *bytes, size_t size) {
    hash = stir(hash + 1, size);
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        if (size - at >= 8) {
            memcpy(&word, (const char *)bytes + at, 8);
        } else {
            memcpy(&word, (const char *)bytes + at, size - at);
        }
        hash = stir(hash, word);
    }
    return hash;
}
