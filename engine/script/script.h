// UnrealScript, as the rest of the engine sees it.
#pragma once

#include "level/command.h"

// Gives the built-in classes their faces, and makes the code of .uc files run.
void ke_add_script_language(ke_registry *registry);

// For ke_level_modules.
void ke_prepare_script(ke_actor *actor);
void ke_apply_written_defaults(ke_level *level, ke_object *object);
void ke_run_state_code(ke_actor *actor);
extern const ke_command ke_script_commands[];
