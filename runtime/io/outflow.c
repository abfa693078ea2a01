#include "runtime/io/outflow.h"

#include <errno.h>
#include <string.h>

#include "runtime/io/disk.h"

enum { BUFFER_SIZE = 1 << 16 };

static void flush(Outflow *outflow) {
    Bytes *pending = &outflow->pending;
    if (!outflow->has_failed)
        outflow->has_failed = !(pending->out_of_memory ? disk_fail(outflow->error, ENOMEM)
                                                       : disk_write(outflow->descriptor, pending->data,
                                                                    pending->size, outflow->error));
    pending->size = 0;
}

void outflow_add(Outflow *outflow, const void *data, size_t size) {
    bytes_add(&outflow->pending, data, size);
    if (outflow->pending.size >= BUFFER_SIZE)
        flush(outflow);
}

void outflow_add_text(Outflow *outflow, const char *text) {
    outflow_add(outflow, text, strlen(text));
}

bool outflow_finish(Outflow *outflow) {
    flush(outflow);
    bytes_free(&outflow->pending);
    return !outflow->has_failed;
}
