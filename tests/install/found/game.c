// The whole karmic program, with one more class.
#include <karmic/game.h>

int main(int argc, char **argv) {
    static const ke_class_def marker = {.name = "Marker", .parent = "Actor"};
    const ke_class_def *classes[] = {&marker, NULL};
    return kg_main(argc, argv, &(kg_program){.classes = classes, .content = CONTENT});
}
