// The two lines under a message: the source's own, and the marks that point into it.
#pragma once

#include <stdio.h>

#include "compiler/base/source.h"

// Prints the caret's line, or of a very long one the part around the caret.
void excerpt_print_line(Span span, FILE *stream);

// Prints `^` under the caret and `~` under the rest of the span. Neither function ends its line.
void excerpt_print_marks(Span span, FILE *stream);
