// The command line after the subcommand's name.
#pragma once

#include <karmic/engine/class.h>

#include <stdio.h>

// Which subcommands take an option.
enum {
    KG_FOR_RUN = 1 << 0,
    KG_FOR_PLAY = 1 << 1,
    KG_FOR_OTHERS = 1 << 2,
    KG_FOR_IMPORT = 1 << 3,
    KG_FOR_EDITOR = 1 << 4,
};

typedef KE_ARRAY(const char *) kg_words;

// One --at, or one --script.
typedef struct kg_scheduled {
    double time;
    const char *command, *script;
} kg_scheduled;

// The strings are the program's arguments. What was not given is zero, unless it says otherwise.
typedef struct kg_options {
    kg_words operands, mods, watches;
    KE_ARRAY(kg_scheduled) schedule;
    double seconds; // negative if not given
    double every;   // seconds between rows
    const char *events, *screenshot, *plot, *record, *replay, *ragdoll;
    const char *display;
    int threads, simd;
    bool hash, help, version;
} kg_options;

// Returns NULL, or what is wrong, which the caller frees. Free the options either way.
char *kg_parse_options(kg_options *options, unsigned subcommand, int count, char **arguments);
void kg_free_options(kg_options *options);
void kg_print_options(unsigned subcommand, FILE *out);
// A number of seconds from 0 up, with or without a trailing "s".
bool kg_parse_time(const char *text, double *seconds);
