#pragma once

#include "level/command.h"

// Ends with a row that has no `run`.
extern const ke_command ke_karma_commands[];
