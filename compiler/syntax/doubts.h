// Text that fits the grammar, but means something else in another country or another language.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/syntax/engine.h"

// If the token is a comma with digits close on both sides, as in 0,5, what to write for one number; else
// null. The token must not be the first or the last of its phrase.
const char *advise_on_decimal_comma(Arena *arena, const Token *token);

// Warns of `[0,5, 1,5]`, `print 0,5` and `[1 -2]`, but not of `max(0,5)`. Gives false after an error.
bool report_doubts(Phrase phrase, Diagnostics *diagnostics);
