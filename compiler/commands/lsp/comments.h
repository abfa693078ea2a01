// The comments that describe a declaration or a file, without their `#`. Each is empty if there is none.
#pragma once

#include "compiler/base/source.h"

const char *comment_on(Arena *arena, Span statement); // the lines just above it, and then what is beside it
const char *comment_at_top(Arena *arena, const Source *source);

Span first_line_of(Arena *arena, Span code); // from its first token to the last on that line
