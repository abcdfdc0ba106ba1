// Runs scenes on the one engine that it is linked with, and prints a line of figures for each.
#include "benchmark.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NUMBER 1000000

static const char usage[] =
    "usage: %s [OPTION...] SCENE[:SIZE]...\n"
    "       %s --list\n"
    "SIZE is a mass or a count. In place of a scene, the name of a group runs it at every size.\n"
    "  --threads N\n"
    "  --steps N      in place of the scene's own count\n"
    "  --hash         print a hash of the bodies' final poses and velocities\n"
    "  --simd PATH    Karmic's: auto, scalar, sse2, avx2, avx512 or neon\n"
    "  --allocations  count Karmic's in the last second\n";

// getrusage would count what the parent process used before this one was started.
static double peak_mebibytes(void) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) {
        return NAN;
    }
    double peak = NAN;
    char line[256];
    while (fgets(line, sizeof line, status)) {
        if (strncmp(line, "VmHWM:", 6) == 0) {
            peak = strtod(line + 6, NULL) / 1024;
        }
    }
    fclose(status);
    return peak;
}

static void run_and_print(const benchmark *bench, run_options options) {
    figures list = run_benchmark(bench, options);
    add_figure(&list, "peak_mib", peak_mebibytes());
    printf("%s", bench->name);
    if (options.size) {
        printf(":%d", options.size);
    }
    for (int i = 0; i < list.count; i++) {
        printf(" %s=%.5g", list.items[i].name, list.items[i].value);
    }
    if (options.prints_hash) {
        printf(" hash=%016" PRIx64, list.hash);
    }
    putchar('\n');
    fflush(stdout);
}

static bool run_group(const char *group, run_options options) {
    bool found = false;
    for (int i = 0; benchmark_at(i); i++) {
        const benchmark *bench = benchmark_at(i);
        if (strcmp(bench->group, group) != 0) {
            continue;
        }
        found = true;
        for (int k = 0; k == 0 || bench->sizes[k]; k++) {
            options.size = bench->sizes[k];
            run_and_print(bench, options);
        }
    }
    return found;
}

static void list_scenes(void) {
    for (int i = 0; benchmark_at(i); i++) {
        const benchmark *bench = benchmark_at(i);
        printf("%s %s", bench->group, bench->name);
        for (const int *size = bench->sizes; *size; size++) {
            printf(" %d", *size);
        }
        putchar('\n');
    }
}

static bool read_number(const char *what, const char *text, int *number) {
    char *end = NULL;
    long value = text ? strtol(text, &end, 10) : 0;
    if (value < 1 || value > MAX_NUMBER || *end) {
        fprintf(stderr, "bench: %s takes a whole number from 1 to %d\n", what, MAX_NUMBER);
        return false;
    }
    *number = (int)value;
    return true;
}

static bool read_simd(const char *text, kp_simd *simd) {
    static const char *const names[] = {
        [KP_SIMD_AUTO] = "auto", [KP_SIMD_SCALAR] = "scalar", [KP_SIMD_SSE2] = "sse2",
        [KP_SIMD_AVX2] = "avx2", [KP_SIMD_NEON] = "neon",     [KP_SIMD_AVX512] = "avx512"};
    for (size_t i = 0; text && i < sizeof names / sizeof names[0]; i++) {
        if (strcmp(text, names[i]) == 0 && kp_simd_is_available((kp_simd)i)) {
            *simd = (kp_simd)i;
            return true;
        }
    }
    fputs(
        "bench: --simd takes auto, scalar, or one of sse2, avx2, avx512 and neon that this machine "
        "has\n",
        stderr);
    return false;
}

static bool run_named(char *name, run_options options) {
    char *colon = strchr(name, ':');
    if (colon) {
        *colon = '\0';
    }
    const benchmark *bench = find_benchmark(name);
    if (colon && bench && !bench->sizes[0]) {
        fprintf(stderr, "bench: %s comes in one size only\n", name);
        return false;
    }
    if (colon && !read_number("SIZE", colon + 1, &options.size)) {
        return false;
    }
    if (bench) {
        run_and_print(bench, options);
    } else if (!run_group(name, options)) {
        fprintf(stderr, "bench: there is no scene '%s'; --list shows them\n", name);
        return false;
    }
    return true;
}

int main(int argc, char **argv) {
    run_options options = {.threads = 1};
    int scenes = 0;
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        int *number = strcmp(word, "--threads") == 0 ? &options.threads
                      : strcmp(word, "--steps") == 0 ? &options.steps
                                                     : NULL;
        if (strcmp(word, "--list") == 0) {
            list_scenes();
            return 0;
        }
        if (strcmp(word, "--help") == 0) {
            printf(usage, argv[0], argv[0]);
            return 0;
        }
        if (strcmp(word, "--allocations") == 0) {
            options.counts_allocations = true;
        } else if (strcmp(word, "--hash") == 0) {
            options.prints_hash = true;
        } else if (strcmp(word, "--simd") == 0) {
            if (!read_simd(argv[++i], &options.simd)) {
                return 2;
            }
        } else if (!number) {
            argv[1 + scenes++] = argv[i];
        } else if (!read_number(word, argv[++i], number)) {
            return 2;
        }
    }
    if (scenes == 0) {
        fprintf(stderr, usage, argv[0], argv[0]);
        return 2;
    }
    for (int i = 0; i < scenes; i++) {
        if (!run_named(argv[1 + i], options)) {
            return 2;
        }
    }
    return 0;
}
