// Brings the awake contacts' patches up to date, and wakes what is about to be touched.
#pragma once

#include "world/state.h"

bool kp_update_contacts(kp_world *world);
