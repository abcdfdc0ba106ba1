// Allocation that cannot fail. Readers refuse input past their limits before allocating for it,
// so running out of memory is no caller's to handle: it prints a line and exits with status 1.
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define KE_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

// For memory that another library could not get.
_Noreturn void ke_out_of_memory(void);

// All are released with free().
void *ke_alloc(size_t count, size_t size) __attribute__((returns_nonnull)); // zeroed
void *ke_realloc(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *ke_copy_string(const char *text) __attribute__((returns_nonnull));
char *ke_copy_chars(const char *chars, size_t length) __attribute__((returns_nonnull));

// Many allocations, released together. Starts zeroed.
typedef struct ke_arena {
    struct ke_arena_chunk *chunks;
    char *next;
    size_t left, chunk_size;
} ke_arena;

void *ke_arena_alloc(ke_arena *arena, size_t size) __attribute__((returns_nonnull)); // zeroed
char *ke_arena_chars(ke_arena *arena, const char *chars, size_t length);
char *ke_arena_string(ke_arena *arena, const char *text);
void ke_arena_free(ke_arena *arena);
