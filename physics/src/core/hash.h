// The hash of a run of bytes.
#pragma once

#include <stddef.h>
#include <stdint.h>

// XXH3. With a `seed` from an earlier call, it carries that hash on over more bytes.
uint64_t kp_hash_bytes(uint64_t seed, const void *bytes, size_t size);
