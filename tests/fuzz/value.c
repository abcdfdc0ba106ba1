// Lines of `PATH VALUE`, as the set command gives them. One that is refused changes nothing.
#include "fuzz.h"

static char *describe(const ke_object *object, const char *path) {
    ke_span rest = ke_span_of(path);
    size_t length = 0;
    while (length < rest.length && ke_is_word(path[length])) {
        length++;
    }
    char *property = ke_copy_chars(path, length), *value = ke_object_get(object, property, NULL);
    free(property);
    return value ? value : ke_copy_string("");
}

static void run_line(ke_object *object, char *path, ke_log *log) {
    char *space = strchr(path, ' ');
    if (!space) {
        return;
    }
    *space = '\0';
    char *before = describe(object, path);
    int errors = log->errors;
    bool done = ke_object_set(object, path, space + 1, &(ke_scope){.log = log});
    char *after = describe(object, path);
    expect(done ? log->errors == errors : log->errors > errors && strcmp(before, after) == 0);
    free(ke_object_get(object, path, NULL));
    free(before);
    free(after);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char script[] =
        "class Holder extends Object; var array<Pair> Pairs;"
        "var KarmaParams Params; var rotator Turns[2]; var quat Aim;"
        "var string Text; var name Tag; var color Tint; var bool bOn;"
        "var class<Actor> Kind; var Sound Hum; var Actor Friend;";
    ke_log log = quiet_log();
    ke_registry *registry = with_sample(small_registry(&log));
    ke_registry_add_text(registry, "Fuzz/Holder.uc", script, sizeof script - 1);
    ke_object *object = ke_object_new(ke_registry_find_class(registry, "Holder"), (ke_name){0});
    char *text = ke_copy_chars((const char *)data, size), *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        run_line(object, line, &log);
    }
    exercise(object);
    free(text);
    ke_object_free(object);
    ke_registry_free(registry);
    return 0;
}
