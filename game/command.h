// From a command line to a session: options, help, classes, mods and messages. Each of karmic's
// subcommands starts this way, and so does a program that has none, such as the editor.
#pragma once

#include "program.h"

typedef struct kg_command {
    const char *name;     // NULL in a program with no subcommands
    const char *operands; // for the help, as in "[MAP]"
    int least, most;      // operands
    unsigned options;     // a KG_FOR_* bit
    int (*run)(kg_session *session);
    const char *help;
} kg_command;

// Each returns the exit status.
int kg_run_command(const char *name, const kg_command *command, int count, char **arguments,
                   const kg_program *program);
// Frees `mistake`. `subcommand` may be NULL.
int kg_refuse_usage(const char *name, const char *subcommand, char *mistake);
int kg_flush_output(const char *name, int status);
