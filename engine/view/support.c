#include "support.h"

#include <karmic/engine/platform.h>

#include <stdarg.h>

void kv_fail(kv_error *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        ke_vsnprintf(error->text, sizeof error->text, format, arguments);
        va_end(arguments);
    }
}
