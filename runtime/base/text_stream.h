// A stream that writes to memory. glibc's open_memstream drops what it has no room for, and reports no error.
#pragma once

#include <stdio.h>

typedef struct TextStream {
    FILE *file;
    char *text;
    size_t length;
} TextStream;

// Gives the file to write to, or null if there is no memory. The stream must not move until it is closed.
FILE *text_stream_open(TextStream *stream);

// Gives all that was written, for the caller to free; or null if memory ran out.
char *text_stream_close(TextStream *stream);
