// Between a mechanism's bonds and the joints and patches that they stand for.
#pragma once

#include "solver/workspace.h"

// Once a step: ties each bond to its joint or manifold.
void kp_load_bonds(kp_workspace *w);
// Writes the rows for the present poses. `moved` says that a substep has just moved the bodies.
void kp_write_bonds(kp_workspace *w, bool moved);
// Adds the substep's impulses to what joints and patches report.
void kp_record_loads(kp_workspace *w);
// Applies the six-axis joints' projection, outward from the anchored end.
void kp_project_bonds(kp_workspace *w);
