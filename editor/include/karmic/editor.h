// The `karmic-editor` program as a function, so that a host can place and simulate its own classes.
#pragma once

#include <karmic/game.h>

// As kg_main. One editor runs in a process at a time.
KE_API int ed_main(int argc, char **argv, const kg_program *program);
