// UseTrigger, whose prompt the player reads.
#pragma once

#include "classes/logic/logic.h"

typedef struct ke_use_trigger {
    ke_actor actor;
    char *message, *prompt;
    bool hold_to_use;
    ke_actor *user;
    bool held_down; // apart from `user`, who may be destroyed meanwhile
} ke_use_trigger;

extern const ke_class_def ke_use_trigger_class;
