#include "runtime/base/error.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(Error *error, Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    return false;
}

bool fail_for_memory(Error *error) {
    error->lacks_memory = true;
    return fail(error, STATUS_RUN_FAILED, "out of memory");
}
