#include <karmic/engine/containers.h>

#include <xxhash.h>

uint64_t ke_hash_more(uint64_t seed, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(size ? bytes : "", size, seed);
}

uint64_t ke_hash_bytes(const void *bytes, size_t size) {
    return ke_hash_more(0, bytes, size);
}

uint64_t ke_hash_bytes_v1(const void *bytes, size_t size) {
    uint64_t hash = size;
    for (size_t i = 0; i < size; i++) {
        hash = (hash + ((const uint8_t *)bytes)[i] + 1) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 29;
    }
    return hash;
}
