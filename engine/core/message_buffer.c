#include "core/message_buffer.h"

enum {
    MOST_ENTRIES = 10000
};

void ke_message_buffer_add(ke_message_buffer *buffer, ke_buffered_message entry) {
    int count = entry.count ? entry.count : 1;
    bool first_error = entry.severity == KE_ERROR && !buffer->errors;
    bool is_tally = entry.severity == KE_NOTE && !entry.place.file; // another buffer's last line
    buffer->errors += entry.severity == KE_ERROR;
    ke_buffered_message *kept = ke_dictionary_get(&buffer->by_cause, ke_span_of(entry.cause));
    if (kept && kept->severity == entry.severity) {
        kept->count += count;
    } else if (buffer->entries.count < MOST_ENTRIES || first_error || is_tally) {
        kept = ke_arena_alloc(&buffer->arena, sizeof *kept);
        *kept = (ke_buffered_message){
            entry.severity, entry.place, ke_arena_string(&buffer->arena, entry.cause),
            ke_arena_string(&buffer->arena, entry.hint ? entry.hint : ""), count};
        ke_array_push(&buffer->entries, kept);
        ke_dictionary_put(&buffer->by_cause, ke_span_of(kept->cause), kept);
    } else {
        buffer->dropped++;
    }
}

static void receive(void *buffer, const ke_message *message) {
    ke_message_buffer_add(
        buffer, (ke_buffered_message){message->severity, message->place, message->cause, "", 1});
}

ke_log ke_message_buffer_log(ke_message_buffer *buffer) {
    return (ke_log){.receive = receive, .context = buffer};
}

void ke_message_buffer_report(const ke_message_buffer *buffer, ke_log *log, int most) {
    int shown[2] = {0, 0}, left_out = buffer->dropped;
    for (int i = 0; i < buffer->entries.count; i++) {
        const ke_buffered_message *entry = buffer->entries.items[i];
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

void ke_message_buffer_free(ke_message_buffer *buffer) {
    ke_array_free(&buffer->entries);
    ke_dictionary_free(&buffer->by_cause);
    ke_arena_free(&buffer->arena);
    *buffer = (ke_message_buffer){0};
}
