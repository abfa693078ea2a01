// Source texts, and positions in them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "compiler/base/arena.h"

// All but the first start with a byte-order mark.
typedef enum Encoding {
    ENCODING_UTF8,
    ENCODING_UTF8_MARKED,
    ENCODING_UTF16_LITTLE,
    ENCODING_UTF16_BIG
} Encoding;

typedef struct Source {
    const char *path; // as messages show it
    const char *text; // UTF-8, with a NUL after its last byte
    size_t length;
    bool is_library;   // part of stdlib/, built into the program
    Encoding encoding; // of the file that it was read from
} Source;

// The bytes from `begin` up to `end`. A message puts its caret at `caret`: an expression's operator, say.
typedef struct Span {
    const Source *source;
    int begin, end, caret;
} Span;

typedef struct Position {
    int line, column; // from 1; a column counts characters, not bytes
} Position;

// Reads a file, or standard input for "-". On failure returns null, with the reason in `*error`.
const Source *source_read(Arena *arena, const char *path, const char **error);
const Source *source_from_text(Arena *arena, const char *path, const char *text);

Position span_position(Span span);              // of the caret
const char *span_line(Arena *arena, Span span); // the caret's whole line, without its end
const char *span_text(Arena *arena, Span span); // what the span covers
Span span_join(Span first, Span last);          // keeps the caret of `first`
Span span_whole_line(Span span);                // covers what span_line gives, and keeps the caret
