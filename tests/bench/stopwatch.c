#include "stopwatch.h"

#include <time.h>

static double milliseconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

// Reading a processor clock is a system call, so the wall clock is read nearest to the step.
void start_step(stopwatch *watch) {
    watch->started.process = milliseconds_on(CLOCK_PROCESS_CPUTIME_ID);
    watch->started.thread = milliseconds_on(CLOCK_THREAD_CPUTIME_ID);
    watch->started.wall = milliseconds_on(CLOCK_MONOTONIC);
}

void end_step(stopwatch *watch) {
    clocks taken;
    taken.wall = milliseconds_on(CLOCK_MONOTONIC) - watch->started.wall;
    taken.thread = milliseconds_on(CLOCK_THREAD_CPUTIME_ID) - watch->started.thread;
    taken.process = milliseconds_on(CLOCK_PROCESS_CPUTIME_ID) - watch->started.process;

    if (++watch->steps == 1) {
        watch->first = taken;
    }
    if (taken.thread > watch->slowest.thread) {
        watch->slowest.thread = taken.thread;
        watch->slowest_step = watch->steps;
    }
    watch->slowest.wall = fmax(watch->slowest.wall, taken.wall);
    watch->total.wall += taken.wall;
    watch->total.thread += taken.thread;
    watch->total.process += taken.process;
}

void report_times(const stopwatch *watch, figures *list) {
    add_figure(list, "ms_per_step", watch->total.wall / watch->steps);
    add_figure(list, "thread_ms", watch->total.thread / watch->steps);
    add_figure(list, "process_ms", watch->total.process / watch->steps);
    add_figure(list, "slowest_ms", watch->slowest.wall);
    add_figure(list, "slowest_thread_ms", watch->slowest.thread);
    add_figure(list, "slowest_step", watch->slowest_step);
    add_figure(list, "first_step_ms", watch->first.wall);
    if (watch->steps > 1) {
        add_figure(list, "later_step_ms",
                   (watch->total.wall - watch->first.wall) / (watch->steps - 1));
    }
}
