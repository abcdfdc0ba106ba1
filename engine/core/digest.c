#include "core/digest.h"

enum {
    MOST_ENTRIES = 10000
};

void ke_digest_add(ke_digest *digest, ke_digest_entry entry) {
    int count = entry.count ? entry.count : 1;
    bool first_error = entry.severity == KE_ERROR && !digest->errors;
    bool is_tally = entry.severity == KE_NOTE && !entry.place.file; // another digest's last line
    digest->errors += entry.severity == KE_ERROR;
    ke_digest_entry *kept = ke_dictionary_get(&digest->by_cause, ke_span_of(entry.cause));
    if (kept && kept->severity == entry.severity) {
        kept->count += count;
    } else if (digest->entries.count < MOST_ENTRIES || first_error || is_tally) {
        kept = ke_arena_alloc(&digest->arena, sizeof *kept);
        *kept = (ke_digest_entry){
            entry.severity, entry.place, ke_arena_string(&digest->arena, entry.cause),
            ke_arena_string(&digest->arena, entry.hint ? entry.hint : ""), count};
        ke_array_push(&digest->entries, kept);
        ke_dictionary_put(&digest->by_cause, ke_span_of(kept->cause), kept);
    } else {
        digest->dropped++;
    }
}

static void receive(void *digest, const ke_message *message) {
    ke_digest_add(digest,
                  (ke_digest_entry){message->severity, message->place, message->cause, "", 1});
}

ke_log ke_digest_log(ke_digest *digest) {
    return (ke_log){.receive = receive, .context = digest};
}

void ke_digest_report(const ke_digest *digest, ke_log *log, int most) {
    int shown[2] = {0, 0}, left_out = digest->dropped;
    for (int i = 0; i < digest->entries.count; i++) {
        const ke_digest_entry *entry = digest->entries.items[i];
        if (most && entry->severity == KE_NOTE) {
            continue;
        }
        if (most && shown[entry->severity == KE_ERROR]++ >= most) {
            left_out++;
        } else if (entry->count > 1) {
            ke_report(log, entry->severity, entry->place, "%s%s (and %d more like it)",
                      entry->cause, entry->hint, entry->count - 1);
        } else {
            ke_report(log, entry->severity, entry->place, "%s%s", entry->cause, entry->hint);
        }
    }
    if (left_out) {
        ke_note(log, ke_at(NULL, 0), "%d more messages are left out%s", left_out,
                most ? "; `karmic check` lists them" : "");
    }
}

void ke_digest_free(ke_digest *digest) {
    ke_array_free(&digest->entries);
    ke_dictionary_free(&digest->by_cause);
    ke_arena_free(&digest->arena);
    *digest = (ke_digest){0};
}
