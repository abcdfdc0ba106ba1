// The command language: command_line.c reads a line and runs a row of a table of commands.
#pragma once

#include "level/internal.h"

typedef struct ke_command_call {
    ke_level *level;
    char **words; // after the command's name, with their quotes
    int count;
} ke_command_call;

enum {
    KE_COMMAND_TAKES_REST = 1 << 0, // the last argument is the rest of the line
    KE_COMMAND_USES_FILES = 1 << 1,
    KE_COMMAND_ONLY_LOOKS = 1 << 2, // so a recording leaves it out
};

typedef struct ke_command {
    ke_command_info info;
    int least, most; // arguments
    unsigned flags;
    bool (*run)(const ke_command_call *call);
} ke_command;

// Ends with a row that has no `run`.
extern const ke_command ke_level_commands[];

// Reports an error in the running command, and returns false.
bool ke_command_fails(const ke_level *level, const char *format, ...) KE_PRINTF(2);
// Takes the double quotes from around a word, in place.
char *ke_unquote(char *word);
// As ke_path_actor, but reports an actor that does not exist.
ke_actor *ke_command_actor(const ke_level *level, const char *path, const char **rest);
// Answers the running command.
void ke_command_print(const ke_level *level, const char *format, ...) KE_PRINTF(2);
// These report what is wrong. The value stays as it is if the argument was not given.
ke_actor *ke_actor_argument(const ke_command_call *call, int index);
bool ke_value_argument(const ke_command_call *call, int index, ke_property property, void *value);
