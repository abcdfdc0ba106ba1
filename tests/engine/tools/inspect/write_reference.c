// Writes the reference of the built-in classes to the file that its argument names.
#include <karmic/engine/inspect.h>

int main(int argc, char **argv) {
    FILE *out = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!out) {
        fputs("usage: write-class-reference FILE\n", stderr);
        return 2;
    }
    ke_log log = {0};
    ke_registry *registry = ke_registry_new(&log);
    ke_print_class_reference(registry, out);
    ke_registry_free(registry);
    return fclose(out) != 0 || log.errors;
}
