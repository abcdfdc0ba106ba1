#include "core/hash.h"

// From its header alone, so that whoever links the physics needs no more libraries.
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t kp_hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(size ? bytes : "", size, seed);
}
