// A growing run of bytes. Running out of memory is remembered, so that a writer checks once, at its end.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Bytes {
    char *data;
    size_t size, capacity;
    bool out_of_memory;
} Bytes;

void bytes_add(Bytes *bytes, const void *data, size_t size);
void bytes_add_text(Bytes *bytes, const char *text); // without its NUL
void bytes_free(Bytes *bytes);                       // leaves it empty, and fit for use
