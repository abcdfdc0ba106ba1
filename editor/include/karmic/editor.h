// The `karmic-editor` program as a function, so that a host can place and simulate its own classes.
#pragma once

#include <karmic/editor/class.h>
#include <karmic/game.h>

// As kg_main. One editor runs in a process at a time.
KE_API int ed_main(int argc, char **argv, const kg_program *program);
// The same, with what the host's classes bring to the editor. `classes` ends with {0}. One that
// names a built-in class replaces what that brings.
KE_API int ed_main_with(int argc, char **argv, const kg_program *program,
                        const ed_class_def *classes);
