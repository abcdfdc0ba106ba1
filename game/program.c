#include "program.h"

#include "content.h"
#include "core/memory.h"
#include "core/text.h"
#include "interrupt.h"

#include <karmic/engine/inspect.h>
#include <karmic/game.h>

#include <errno.h>
#include <limits.h>
#include <unistd.h>

typedef struct subcommand {
    const char *name, *operands;
    int least, most; // operands
    unsigned options;
    int (*run)(kg_session *session);
    const char *help;
} subcommand;

static int status_of(bool succeeded) {
    return succeeded ? KG_EXIT_DONE : KG_EXIT_BAD_INPUT;
}

static int check(kg_session *session) {
    const kg_words *paths = &session->options.operands;
    FILE *progress = isatty(STDERR_FILENO) ? stderr : NULL;
    return status_of(
        ke_check_paths(session->registry, paths->items, paths->count, stdout, progress));
}

static int get(kg_session *session) {
    const char *query = session->options.operands.items[0];
    return status_of(ke_print_defaults(session->registry, query, stdout));
}

static int info(kg_session *session) {
    char *path = kg_find_map(session->content, session->options.operands.items[0], &session->log);
    bool printed = path && ke_print_info(session->registry, path, stdout);
    free(path);
    return status_of(printed);
}

static const subcommand subcommands[] = {
    {"play", "[MAP]", 0, 1, KG_FOR_PLAY, kg_play, "play in a window"},
    {"run", "MAP", 1, 1, KG_FOR_RUN, kg_run, "simulate with no window, and print values as CSV"},
    {"check", "PATH...", 1, INT_MAX, KG_FOR_OTHERS, check,
     "report the errors and likely mistakes in files or folders"},
    {"get", "CLASS[.PATH]", 1, 1, KG_FOR_OTHERS, get,
     "print one default, or all of them with where each came from"},
    {"info", "FILE", 1, 1, KG_FOR_OTHERS, info, "count what a file holds"},
    {"import", "FILE OUT", 1, 2, KG_FOR_IMPORT, kg_import,
     "make a map from a Havok scene or a model, or a ragdoll"},
};

static void print_overview(FILE *out) {
    fputs("usage: karmic COMMAND [OPTION]...\n\n", out);
    for (const subcommand *row = subcommands; row < subcommands + KE_COUNT(subcommands); row++) {
        fprintf(out, "  %s %-*s%s\n", row->name, 20 - (int)strlen(row->name), row->operands,
                row->help);
    }
    fputs("\nEvery command takes:\n", out);
    kg_print_options(KG_FOR_OTHERS, out);
    fputs(
        "\nMAP is a path, a saved game or the name of a shipped map.\n"
        "\"karmic COMMAND --help\" lists the options of a command.\n",
        out);
}

static void print_help(const subcommand *command) {
    printf("usage: karmic %s %s [OPTION]...\n%s\n\n", command->name, command->operands,
           command->help);
    kg_print_options(command->options, stdout);
    if (command->options & KG_FOR_RUN) {
        puts("\nCommands for --at and --script:");
        const ke_command_info *row;
        for (int i = 0; (row = ke_command_at(i)) != NULL; i++) {
            printf("  %s %-*s%s\n", row->name, 38 - (int)strlen(row->name), row->arguments,
                   row->help);
        }
    }
}

// Frees `mistake`.
static int refuse_usage(const subcommand *command, char *mistake) {
    fprintf(stderr, "karmic: error: %s\nSee \"karmic %s%s--help\".\n", mistake,
            command ? command->name : "", command ? " " : "");
    free(mistake);
    return KG_EXIT_BAD_USAGE;
}

static void print_message(void *context, const ke_message *message) {
    kg_session *session = context;
    kg_progress_clear(&session->progress);
    fprintf(stderr, "%s%s\n", message->place.file ? "" : "karmic: ", message->text);
}

static bool load_classes(kg_session *session, const kg_program *program) {
    session->content = program->content ? ke_copy_string(program->content) : kg_find_content();
    session->registry = ke_registry_new(&session->log);
    bool loaded = true;
    for (const ke_class_def *const *def = program->classes; def && *def; def++) {
        loaded &= ke_registry_add_class(session->registry, *def);
    }
    if (session->content) {
        loaded &= ke_registry_add_content(session->registry, session->content);
    }
    for (int i = 0; i < session->options.mods.count; i++) {
        loaded &= ke_registry_add_folder(session->registry, session->options.mods.items[i]);
    }
    return loaded;
}

static int perform(kg_session *session, const subcommand *command, const kg_program *program) {
    const kg_options *options = &session->options;
    if (options->version) {
        puts("karmic " KARMIC_VERSION);
        return KG_EXIT_DONE;
    }
    if (options->help) {
        print_help(command);
        return KG_EXIT_DONE;
    }
    if (options->operands.count < command->least) {
        return refuse_usage(command, ke_format("%s needs %s", command->name, command->operands));
    }
    if (options->operands.count > command->most) {
        return refuse_usage(command, ke_format("\"%s\" is one argument too many; a command or a "
                                               "path with spaces needs quotes",
                                               options->operands.items[command->most]));
    }
    return load_classes(session, program) ? command->run(session) : KG_EXIT_BAD_INPUT;
}

static int run_subcommand(const subcommand *command, int count, char **arguments,
                          const kg_program *program) {
    kg_session session = {.log = {.receive = print_message, .context = &session}};
    char *mistake = kg_parse_options(&session.options, command->options, count, arguments);
    int status = mistake ? refuse_usage(command, mistake) : perform(&session, command, program);
    if (session.registry) {
        ke_registry_free(session.registry);
    }
    free(session.content);
    kg_free_options(&session.options);
    return status;
}

static int dispatch(int count, char **arguments, const kg_program *program) {
    if (count < 1) {
        print_overview(stderr);
        return KG_EXIT_BAD_USAGE;
    }
    const char *name = arguments[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return KG_EXIT_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        puts("karmic " KARMIC_VERSION);
        return KG_EXIT_DONE;
    }
    ke_nearest nearest = ke_nearest_to(ke_span_of(name));
    for (const subcommand *row = subcommands; row < subcommands + KE_COUNT(subcommands); row++) {
        if (strcmp(name, row->name) == 0) {
            return run_subcommand(row, count - 1, arguments + 1, program);
        }
        ke_nearest_offer(&nearest, row->name);
    }
    if (name[0] == '-') {
        return refuse_usage(NULL, ke_format("a command such as run must come before %s", name));
    }
    return refuse_usage(NULL,
                        ke_format("there is no command \"%s\"%s", name, ke_nearest_hint(&nearest)));
}

int kg_main(int argc, char **argv, const kg_program *program) {
    kg_catch_signals();
    int status = dispatch(argc - 1, argv + 1, program ? program : &(kg_program){0});
    errno = 0;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "karmic: error: cannot write to standard output%s%s\n", errno ? ": " : "",
                errno ? strerror(errno) : "");
        status = status == KG_EXIT_DONE ? KG_EXIT_BAD_INPUT : status;
    }
    return status;
}
