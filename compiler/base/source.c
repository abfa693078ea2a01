#include "compiler/base/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "compiler/base/utf8.h"

// Far beyond any model, and small enough to refuse a data file or an endless stream quickly.
enum { MAX_SOURCE_MEBIBYTES = 16, MAX_SOURCE_SIZE = MAX_SOURCE_MEBIBYTES << 20, FIRST_READ_SIZE = 16 << 10 };

// With a NUL after the last byte.
typedef struct Bytes {
    char *data;
    size_t length;
} Bytes;

static bool starts_with(Bytes bytes, const char *prefix) {
    return strncmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static int32_t utf16_unit(const char *pair, bool big_endian) {
    return (unsigned char)pair[big_endian ? 0 : 1] << 8 | (unsigned char)pair[big_endian ? 1 : 0];
}

// Half a surrogate pair, or half a unit, comes out as bytes that are not UTF-8, for the parser to point at.
static Bytes from_utf16(Arena *arena, Bytes bytes, bool big_endian) {
    char *text = arena_alloc(arena, 2 * bytes.length + 1);
    char *out = text;
    for (size_t i = 0; i + 1 < bytes.length; i += 2) {
        int32_t character = utf16_unit(bytes.data + i, big_endian);
        const int32_t next = i + 3 < bytes.length ? utf16_unit(bytes.data + i + 2, big_endian) : 0;
        if ((character & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            character = 0x10000 + ((character & 0x3FF) << 10 | (next & 0x3FF));
            i += 2;
        }
        out = utf8_write(out, character);
    }
    if (bytes.length % 2 != 0)
        *out++ = '\xFF';
    return (Bytes){text, (size_t)(out - text)};
}

// Whatever an editor wrote, the result has no byte-order mark, and its lines end in LF or CRLF.
static const Source *source_from_bytes(Arena *arena, const char *path, Bytes bytes) {
    static const char mark[] = "\xEF\xBB\xBF";
    const bool big_endian = starts_with(bytes, "\xFE\xFF");
    Encoding encoding = starts_with(bytes, mark) ? ENCODING_UTF8_MARKED : ENCODING_UTF8;
    if (big_endian || starts_with(bytes, "\xFF\xFE")) {
        encoding = big_endian ? ENCODING_UTF16_BIG : ENCODING_UTF16_LITTLE;
        bytes = from_utf16(arena, bytes, big_endian);
    }
    if (starts_with(bytes, mark))
        bytes = (Bytes){bytes.data + strlen(mark), bytes.length - strlen(mark)};
    for (size_t i = 0; i < bytes.length; i++)
        if (bytes.data[i] == '\r' && bytes.data[i + 1] != '\n')
            bytes.data[i] = '\n';
    const Source source = {arena_text(arena, path, strlen(path)), bytes.data, bytes.length, false, encoding};
    return arena_copy(arena, &source, sizeof source);
}

// Stops once it has more than MAX_SOURCE_SIZE. The size is not asked for, as a pipe has none.
static Bytes read_stream(Arena *arena, FILE *stream) {
    Bytes bytes = {0};
    for (size_t capacity = FIRST_READ_SIZE;; capacity *= 2) {
        char *larger = arena_alloc(arena, capacity + 2);
        bytes.data = bytes.length > 0 ? memcpy(larger, bytes.data, bytes.length) : larger;
        bytes.length += fread(bytes.data + bytes.length, 1, capacity + 1 - bytes.length, stream);
        if (feof(stream) || ferror(stream) || bytes.length > MAX_SOURCE_SIZE)
            return bytes;
    }
}

// Gives 0 or an errno. It returns even if memory runs out, so that the file can be closed.
static int try_to_read(Arena *arena, FILE *file, Bytes *bytes) {
    jmp_buf *const outer = arena->out_of_memory;
    jmp_buf out_of_memory;
    volatile int problem = ENOMEM;
    arena->out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory) == 0) {
        *bytes = read_stream(arena, file);
        problem = ferror(file) ? errno : 0;
    }
    arena->out_of_memory = outer;
    return problem;
}

const Source *source_read(Arena *arena, const char *path, const char **error) {
    const bool is_input = strcmp(path, "-") == 0;
    FILE *file = is_input ? stdin : fopen(path, "rb");
    Bytes bytes = {0};
    const int problem = file ? try_to_read(arena, file, &bytes) : errno;
    if (file && !is_input)
        fclose(file);
    if (problem == ENOMEM)
        arena_run_out(arena);
    if (problem == EISDIR)
        *error = "it is a folder, not a file";
    else if (problem != 0 || !bytes.data)
        *error = arena_format(arena, "%s", strerror(problem));
    else if (bytes.length > MAX_SOURCE_SIZE)
        *error = arena_format(arena, "it is over %d MiB, too large to be a model", MAX_SOURCE_MEBIBYTES);
    else
        return source_from_bytes(arena, is_input ? "<stdin>" : path, bytes);
    return NULL;
}

const Source *source_from_text(Arena *arena, const char *path, const char *text) {
    const size_t length = strlen(text);
    return source_from_bytes(arena, path, (Bytes){arena_text(arena, text, length), length});
}

Span span_whole_line(Span span) {
    const char *text = span.source->text;
    span.begin = span.end = span.caret;
    while (span.begin > 0 && text[span.begin - 1] != '\n')
        span.begin--;
    while ((size_t)span.end < span.source->length && text[span.end] != '\n')
        span.end++;
    if (span.end > span.begin && text[span.end - 1] == '\r')
        span.end--;
    return span;
}

Position span_position(Span span) {
    if (!span.source)
        return (Position){0};
    Position position = {1, 1};
    for (const char *at = span.source->text; at < span.source->text + span.caret;) {
        if (utf8_next(&at) == '\n')
            position = (Position){position.line + 1, 1};
        else
            position.column++;
    }
    return position;
}

const char *span_line(Arena *arena, Span span) {
    return span.source ? span_text(arena, span_whole_line(span)) : "";
}

const char *span_text(Arena *arena, Span span) {
    if (!span.source)
        return "";
    return arena_text(arena, span.source->text + span.begin, (size_t)(span.end - span.begin));
}

Span span_join(Span first, Span last) {
    if (!first.source)
        return last;
    if (last.source == first.source) {
        first.begin = last.begin < first.begin ? last.begin : first.begin;
        first.end = last.end > first.end ? last.end : first.end;
    }
    return first;
}
