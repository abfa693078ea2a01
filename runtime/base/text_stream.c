#include "runtime/base/text_stream.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static ssize_t append(void *cookie, const char *bytes, size_t size) {
    TextStream *stream = cookie;
    char *longer = realloc(stream->text, stream->length + size + 1);
    if (!longer)
        return 0;
    *(char *)mempcpy(longer + stream->length, bytes, size) = '\0';
    stream->text = longer;
    stream->length += size;
    return (ssize_t)size;
}

FILE *text_stream_open(TextStream *stream) {
    *stream = (TextStream){.file = fopencookie(stream, "w", (cookie_io_functions_t){.write = append})};
    return stream->file;
}

char *text_stream_close(TextStream *stream) {
    const bool was_whole = !ferror(stream->file);
    if (fclose(stream->file) == 0 && was_whole)
        return stream->text ? stream->text : strdup("");
    free(stream->text);
    return NULL;
}
