// Stands in for play/ in a build without SDL and OpenGL.
#include "program.h"

#define ADVICE "this karmic was built without graphics; build it with -DKARMIC_GAME=ON"

int kg_play(kg_session *session) {
    ke_error(&session->log, ke_at(NULL, 0), ADVICE);
    return KG_EXIT_BAD_USAGE;
}

bool kg_screenshot(ke_level *level, const char *png) {
    ke_error(ke_level_log(level), ke_at(png, 0), ADVICE);
    return false;
}
