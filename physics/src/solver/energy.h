// Rigid joints do no work, so any that they are found to have done is the solver's error. A
// mechanism keeps an account of it, and one that is in debt forgoes its centripetal impulses,
// which loses energy, until the debt is paid.
#pragma once

#include "solver/workspace.h"

float kp_kinetic_energy(const kp_workspace *w);
// How much of the drift's correction may go into the velocities.
float kp_affordable_share(const kp_workspace *w, float kinetic);
// After kp_undo_drift, with the share that it used.
void kp_settle_energy(kp_workspace *w, float share, float kinetic);
