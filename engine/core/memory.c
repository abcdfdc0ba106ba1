#include "core/array.h"

#include <limits.h>
#include <stdalign.h>
#include <stdio.h>

enum {
    FIRST_CHUNK = 512,
    LARGEST_CHUNK = 1 << 20
};

struct ke_arena_chunk {
    struct ke_arena_chunk *next;
    max_align_t bytes[];
};

_Noreturn void ke_out_of_memory(void) {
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

void *ke_array_grow(void *items, int *capacity, int wanted, size_t item_size) {
    if (items && wanted <= *capacity) {
        return items;
    }
    int doubled = *capacity > INT_MAX / 2 ? INT_MAX : *capacity * 2;
    *capacity = wanted > doubled ? wanted : doubled;
    return ke_realloc(items, (size_t)*capacity, item_size);
}

void *ke_array_set_count(void *items, int *count, int *capacity, int wanted, size_t item_size) {
    char *grown = ke_array_grow(items, capacity, wanted, item_size);
    if (wanted > *count) {
        memset(grown + (size_t)*count * item_size, 0, (size_t)(wanted - *count) * item_size);
    }
    *count = wanted;
    return grown;
}

static char *add_chunk(ke_arena *arena, size_t size) {
    struct ke_arena_chunk *chunk = ke_alloc(1, sizeof *chunk + size);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return (char *)chunk->bytes;
}

void *ke_arena_alloc(ke_arena *arena, size_t size) {
    size = (size + alignof(double) - 1) & ~(alignof(double) - 1);
    if (!arena->next || size > arena->left) {
        if (arena->chunk_size < LARGEST_CHUNK) {
            arena->chunk_size = arena->chunk_size ? arena->chunk_size * 2 : FIRST_CHUNK;
        }
        if (size > arena->chunk_size / 2) {
            return add_chunk(arena, size);
        }
        arena->next = add_chunk(arena, arena->chunk_size);
        arena->left = arena->chunk_size;
    }
    char *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

char *ke_arena_chars(ke_arena *arena, const char *chars, size_t length) {
    char *copy = ke_arena_alloc(arena, length + 1);
    if (length) {
        memcpy(copy, chars, length);
    }
    return copy;
}

char *ke_arena_string(ke_arena *arena, const char *text) {
    return ke_arena_chars(arena, text, strlen(text));
}

void ke_arena_free(ke_arena *arena) {
    while (arena->chunks) {
        struct ke_arena_chunk *next = arena->chunks->next;
        free(arena->chunks);
        arena->chunks = next;
    }
    *arena = (ke_arena){0};
}
