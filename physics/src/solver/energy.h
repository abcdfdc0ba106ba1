// Rigid joints do no work, so any that they are found to have done is the solver's error. A
// mechanism keeps an account of it. One in debt first forgoes its centripetal impulses, which
// loses energy where it was gained; if that is not enough, it is slowed.
#pragma once

#include "solver/workspace.h"

// Leaves out the motion of a free mechanism as a whole, which its joints have no part in.
float kp_kinetic_energy(const kp_workspace *w);
// How much of the shift that has just been solved may go into the velocities.
float kp_affordable_share(const kp_workspace *w, float kinetic);
// After kp_undo_drift, with the share that it used.
void kp_settle_energy(kp_workspace *w, float share, float kinetic);
