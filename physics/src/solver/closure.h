// Keeps joints closed. The velocity solve moves bodies along straight lines, and joints are curved.
#pragma once

#include "solver/workspace.h"

// After the bodies have moved and the rows have been written again: takes out what the substep
// added to the errors. That correction goes into the velocities too, as far as the mechanism can
// afford it. It is the centripetal impulse, without which a swing loses energy (as in SHAKE;
// Ryckaert and others, 1977). Returns the share that did, and sets `loose` if errors are left.
float kp_undo_drift(kp_workspace *w, float kinetic, bool *loose);
// Closes what is still open, moving poses only, so that a joint that starts apart gives no kick.
void kp_tighten(kp_workspace *w);
