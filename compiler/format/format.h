// Lays a model's text out in the one style. Only white space changes.
#pragma once

#include "compiler/base/diagnostics.h"

// Gives null, with diagnostics, if the text has syntax errors, or if the result would not say the same.
// The result is UTF-8 without a byte-order mark, and all its lines end as the source's first does.
const char *format_source(Arena *arena, const Source *source, Diagnostics *diagnostics);
