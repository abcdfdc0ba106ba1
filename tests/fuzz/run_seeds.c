// Stands in for libFuzzer: runs the target on each file named.
#include "fuzz.h"

int main(int argc, char **argv) {
    ke_log log = {0};
    ke_text bytes = {0};
    for (int i = 1; i < argc && ke_read_file(argv[i], &bytes, &log); i++) {
        LLVMFuzzerTestOneInput((const uint8_t *)bytes.chars, bytes.length);
    }
    ke_text_free(&bytes);
    return argc < 2 || log.errors;
}
