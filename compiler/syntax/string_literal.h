// Takes a string apart into its text and the `{expression:format}` within it.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/syntax/tree.h"

typedef struct StringPiece {
    const char *text; // with its escapes resolved
    Span expression;  // that follows the text, not yet parsed; without a source if there is none
    const char *format;
} StringPiece;
typedef LIST(StringPiece) StringPieceList;

// `literal` includes the quotes. Gives at least one piece, or none after reporting a mistake.
StringPieceList split_string(Span literal, Diagnostics *diagnostics);
