// Chooses the contacts that are solved directly, with the joints. The rule is in promote.c.
#pragma once

#include "solver/solver.h"

// Sets the manifolds' `direct`, and the loads' `exact`. False when memory has run out.
bool kp_promote_contacts(kp_solver *solver);
// Has the contacts and bodies remember the choice, for its hysteresis.
void kp_note_promotions(kp_solver *solver);
