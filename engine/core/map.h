// Hash maps to pointers. Both kinds start zeroed, and neither can be walked, so no order depends on
// a hash.
#pragma once

#include "core/text.h"

#include <stdint.h>

// Keys are 64-bit numbers. Putting NULL removes a key.
typedef struct ke_map {
    struct ke_map_entry *entries;
    uint32_t count, capacity;
} ke_map;

void *ke_map_get(const ke_map *map, uint64_t key);
void ke_map_put(ke_map *map, uint64_t key, void *value);
void ke_map_free(ke_map *map);

// Keys are text, compared without regard to case. They are not copied, and must outlive the map.
typedef struct ke_dictionary {
    struct ke_dictionary_entry *entries;
    uint32_t count, capacity;
} ke_dictionary;

void *ke_dictionary_get(const ke_dictionary *dictionary, ke_span key);
void ke_dictionary_put(ke_dictionary *dictionary, ke_span key, void *value);
void ke_dictionary_free(ke_dictionary *dictionary);

// XXH3. With a `seed` from an earlier call, it carries that hash on over more bytes.
uint64_t ke_hash_more(uint64_t seed, const void *bytes, size_t size);
uint64_t ke_hash_bytes(const void *bytes, size_t size);
// The slow hash that Karmic 0.1 put into saved games and their names. Only for those.
uint64_t ke_hash_bytes_v1(const void *bytes, size_t size);
