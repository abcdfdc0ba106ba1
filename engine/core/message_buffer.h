// Holds messages back, so that repeats can be summed up and a flood cut short. Starts zeroed.
#pragma once

#include <karmic/engine/containers.h>

typedef struct ke_buffered_message {
    ke_severity severity;
    ke_place place; // of the first; the file's name must outlive the buffer
    const char *cause, *hint;
    int count;
} ke_buffered_message;

typedef struct ke_message_buffer {
    KE_ARRAY(ke_buffered_message *) entries;
    ke_dictionary by_cause;
    int dropped, errors;
    ke_arena arena;
} ke_message_buffer;

// Messages with the same cause are one entry.
void ke_message_buffer_add(ke_message_buffer *buffer, ke_buffered_message entry);
// A log that adds to the buffer.
ke_log ke_message_buffer_log(ke_message_buffer *buffer);
// Reports at most `most` errors and as many others, and how many that leaves out. With no limit,
// which is 0, the notes are reported too.
void ke_message_buffer_report(const ke_message_buffer *buffer, ke_log *log, int most);
void ke_message_buffer_free(ke_message_buffer *buffer);
