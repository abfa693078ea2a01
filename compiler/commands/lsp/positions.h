// Between offsets in a text and the protocol's lines and columns.
#pragma once

#include <jansson.h>

#include "compiler/base/source.h"

// What a column counts.
typedef enum ColumnUnit { UNIT_UTF16, UNIT_UTF8, UNIT_UTF32 } ColumnUnit;

// A position past the end of its line, or of the text, is that end. Negative if it is no position.
int offset_of_position(const Source *source, const json_t *position, ColumnUnit unit);

json_t *range_of_span(Span span, ColumnUnit unit);
