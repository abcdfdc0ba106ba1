#include "core/system.h"

#include <stdarg.h>
#include <time.h>

double kp_now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

FILE *kp_open_buffer(char *buffer, size_t size) {
    return fmemopen(buffer, size, "w");
}

void kp_format(char *buffer, size_t size, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(buffer, size, format, values);
    va_end(values);
}
