#include "runtime/io/bytes.h"

#include <stdlib.h>
#include <string.h>

static bool make_room(Bytes *bytes, size_t extra) {
    if (extra <= bytes->capacity - bytes->size)
        return true;
    const size_t capacity = 2 * (bytes->size + extra);
    char *data = realloc(bytes->data, capacity);
    if (!data) {
        bytes->out_of_memory = true;
        return false;
    }
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

void bytes_add(Bytes *bytes, const void *data, size_t size) {
    if (size == 0 || !make_room(bytes, size))
        return;
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void bytes_add_text(Bytes *bytes, const char *text) {
    bytes_add(bytes, text, strlen(text));
}

void bytes_free(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}
