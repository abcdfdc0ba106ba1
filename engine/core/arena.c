#include <karmic/engine/containers.h>

#include <stdalign.h>

enum {
    FIRST_CHUNK = 512,
    LARGEST_CHUNK = 1 << 20
};

struct ke_arena_chunk {
    struct ke_arena_chunk *next;
    max_align_t bytes[];
};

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
