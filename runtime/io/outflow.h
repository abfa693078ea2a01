// Buffered writes to a descriptor. A failure is remembered, so that a writer checks once, at its end.
#pragma once

#include "runtime/base/error.h"
#include "runtime/io/bytes.h"

// Give it its descriptor and its error, and zeros for the rest.
typedef struct Outflow {
    int descriptor;
    Error *error;
    bool has_failed;
    Bytes pending;
} Outflow;

void outflow_add(Outflow *outflow, const void *data, size_t size);
void outflow_add_text(Outflow *outflow, const char *text);

// Writes what is left and frees the buffer. The descriptor stays open.
bool outflow_finish(Outflow *outflow);
