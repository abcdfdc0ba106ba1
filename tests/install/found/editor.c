#include <karmic/editor.h>

#include <stddef.h>

int main(int argc, char **argv) {
    return ed_main(argc, argv, NULL);
}
