// What the console runs.
#pragma once

typedef struct kg_game kg_game;

void kg_run_console_line(kg_game *game, const char *line);
void kg_list_completions(kg_game *game);
// Of the command being typed. The caller frees it.
char *kg_console_usage(const kg_game *game);
