// Completes the last word of a command from the level: commands, actors, properties, tags, classes
// and values.
#pragma once

#include <karmic/engine/level.h>

typedef struct kg_completions {
    const char *stem;         // the end of the line, which each choice would replace
    KE_ARRAY(char *) choices; // a choice ends with the space, dot or = that should follow it
    int word;                 // which word that is; the command is 0
} kg_completions;

// `stem` points into `line`.
kg_completions kg_complete(const ke_level *level, const char *line);
// Adds a choice of the host's own, if it starts with the stem in any case. They stay sorted.
void kg_offer(kg_completions *completions, const char *name, const char *ending);
// How many bytes every choice starts with.
size_t kg_shared_length(const kg_completions *completions);
void kg_free_completions(kg_completions *completions);
