// Ctrl-C, closed pipes and file-size limits, turned from sudden death into something to report.
#pragma once

#include <stdbool.h>

// From now on Ctrl-C ends the program at once with a message, and a failed write returns an error.
void kg_catch_signals(void);
// For a loop with files to finish: the first Ctrl-C now only sets kg_interrupted.
void kg_defer_interrupt(void);
bool kg_interrupted(void);
