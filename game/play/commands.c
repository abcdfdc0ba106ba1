// What the console runs: the game's own few commands, and all of the level's.
#include "play/game.h"

#include "content.h"

#include "play/commands.h"
#include <karmic/engine/containers.h>

typedef struct command {
    ke_command_info info;
    void (*run)(kg_game *game, const char *argument);
} command;

static void open_map(kg_game *game, const char *name) {
    kg_session *session = game->session;
    if (game->source) {
        ke_error(&session->log, ke_at(NULL, 0), "stop playing to open another map");
        return;
    }
    char *path = kg_find_map(session->content, name, &session->log);
    if (path) {
        kg_play_map(game, path);
    }
    free(path);
}

static void restart(kg_game *game, const char *nothing) {
    (void)nothing;
    kg_play_map(game, game->playing.map);
}

static void show(kg_game *game, const char *name) {
    ke_text names = {0};
    bool found = false;
    for (kg_overlay overlay = 0; overlay < KG_OVERLAY_COUNT; overlay++) {
        bool named = ke_same_text(name, kg_overlay_name(overlay));
        game->view.overlays[overlay] ^= named;
        found |= named;
        ke_text_printf(&names, "%s%s", overlay ? ", " : "", kg_overlay_name(overlay));
    }
    if (!found) {
        ke_error(&game->session->log, ke_at(NULL, 0), "there is no overlay %.60s; they are %s",
                 name, names.chars);
    }
    ke_text_free(&names);
}

static void clear(kg_game *game, const char *nothing) {
    (void)nothing;
    kg_clear_console(&game->console);
}

static void quit(kg_game *game, const char *nothing) {
    (void)nothing;
    game->quitting = true;
}

static const command commands[] = {
    {{"open", "MAP", "play a map or a saved game"}, open_map},
    {{"restart", "", "read the map again and start over"}, restart},
    {{"show", "OVERLAY", "switch an overlay on or off"}, show},
    {{"clear", "", "empty the console"}, clear},
    {{"quit", "", "leave the game"}, quit},
};

static ke_span first_word(const char *line) {
    line += strspn(line, " ");
    return (ke_span){line, strcspn(line, " ")};
}

static const command *find_command(ke_span name) {
    for (int i = 0; i < KE_COUNT(commands); i++) {
        if (ke_span_is(name, commands[i].info.name)) {
            return &commands[i];
        }
    }
    return NULL;
}

static char *describe(const ke_command_info *info) {
    return ke_format("%s%s%s: %s", info->name, *info->arguments ? " " : "", info->arguments,
                     info->help);
}

static void run_own(kg_game *game, const command *own, const char *rest) {
    ke_span word = ke_span_trim(ke_span_of(rest));
    if (word.length >= 2 && word.chars[0] == '"' && word.chars[word.length - 1] == '"') {
        word = (ke_span){word.chars + 1, word.length - 2};
    }
    if ((word.length > 0) != (*own->info.arguments != '\0')) {
        ke_error(&game->session->log, ke_at(NULL, 0), "write it as: %s %s", own->info.name,
                 own->info.arguments);
        return;
    }
    char *argument = ke_copy_chars(word.chars, word.length);
    own->run(game, argument);
    free(argument);
}

void kg_run_console_line(kg_game *game, const char *line) {
    ke_span name = first_word(line);
    const command *own = find_command(name);
    if (own) {
        run_own(game, own, ke_span_end(name));
        return;
    }
    ke_level_command(game->playing.level, line, KE_FROM_USER);
    for (int i = 0; ke_span_is(name, "help") && i < KE_COUNT(commands); i++) {
        char *text = describe(&commands[i].info);
        kg_print(&game->console, KG_LINE_ANSWER, text);
        free(text);
    }
}

void kg_list_completions(kg_game *game) {
    char *before = ke_copy_chars(ke_text_string(&game->console.line), game->console.cursor);
    kg_completions found = kg_complete(game->playing.level, before);
    const command *own = found.word == 1 ? find_command(first_word(before)) : NULL;
    for (int i = 0; found.word == 0 && i < KE_COUNT(commands); i++) {
        kg_offer(&found, commands[i].info.name, " ");
    }
    for (kg_overlay i = 0; own && own->run == show && i < KG_OVERLAY_COUNT; i++) {
        kg_offer(&found, kg_overlay_name(i), "");
    }
    for (int i = 0; own && own->run == open_map && i < game->catalog.maps.count; i++) {
        if (game->catalog.maps.items[i].mod < 0) {
            kg_offer(&found, game->catalog.maps.items[i].name, "");
        }
    }
    kg_set_completions(&game->console, found, before);
    free(before);
}

char *kg_console_usage(const kg_game *game) {
    ke_span name = first_word(ke_text_string(&game->console.line));
    const command *own = find_command(name);
    const ke_command_info *info = own ? &own->info : NULL;
    for (int i = 0; !info && ke_command_at(i); i++) {
        info = ke_span_is(name, ke_command_at(i)->name) ? ke_command_at(i) : NULL;
    }
    return info ? describe(info)
                : ke_copy_string(name.length ? "" : "Tab completes, and help lists the commands");
}
