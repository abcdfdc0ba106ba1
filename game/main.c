#include <karmic/game.h>

int main(int argc, char **argv) {
    return kg_main(argc, argv, NULL);
}
