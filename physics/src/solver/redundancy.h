// Locks that repeat each other, as in a closed loop or two hinges on one door.
#pragma once

#include "solver/workspace.h"

// Marks the locks that others already imply, so that the solve leaves them out.
void kp_find_redundant_rows(kp_workspace *w);
// Those then carry nothing, though any split of the load would do. This makes the joints report
// the evenest one.
void kp_share_loads(kp_workspace *w);
