// Times a run's steps by three clocks, since the wall clock alone also counts other programs.
#pragma once

#include "engine.h"

// In milliseconds. The thread is the one that calls the step.
typedef struct clocks {
    double wall, thread, process;
} clocks;

typedef struct stopwatch {
    clocks started, total, first, slowest;
    int steps;
    int slowest_step; // by the thread's clock, counted from 1
} stopwatch;

void start_step(stopwatch *watch);
void end_step(stopwatch *watch);
void report_times(const stopwatch *watch, figures *list);
