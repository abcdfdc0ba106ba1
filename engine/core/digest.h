// Holds messages back, so that repeats can be summed up and a flood cut short. Starts zeroed.
#pragma once

#include "core/array.h"
#include "core/map.h"

typedef struct ke_digest_entry {
    ke_severity severity;
    ke_place place; // of the first; the file's name must outlive the digest
    const char *cause, *hint;
    int count;
} ke_digest_entry;

typedef struct ke_digest {
    KE_ARRAY(ke_digest_entry *) entries;
    ke_dictionary by_cause;
    int dropped, errors;
    ke_arena arena;
} ke_digest;

// Messages with the same cause are one entry.
void ke_digest_add(ke_digest *digest, ke_digest_entry entry);
// A log that adds to the digest.
ke_log ke_digest_log(ke_digest *digest);
// Reports at most `most` errors and as many others, and how many that leaves out. With no limit,
// which is 0, the notes are reported too.
void ke_digest_report(const ke_digest *digest, ke_log *log, int most);
void ke_digest_free(ke_digest *digest);
