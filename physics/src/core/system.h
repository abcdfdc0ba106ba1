// What the physics asks of the operating system, besides threads and pages.
#pragma once

#include <stdio.h>

// From any fixed time. Nothing that is simulated may depend on it.
double kp_now_ms(void);
// A stream that writes into the buffer and drops the rest, or NULL.
FILE *kp_open_buffer(char *buffer, size_t size);
// Cuts the text short if it does not fit. Only whole numbers are free of the locale.
__attribute__((format(printf, 3, 4))) void kp_format(char *buffer, size_t size, const char *format,
                                                     ...);
