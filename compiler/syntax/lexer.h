// Text to tokens.
#pragma once

#include "compiler/syntax/token.h"

// The tokens of what the span covers, and then TOKEN_END. Text that makes no token becomes TOKEN_INVALID,
// to be reported with its statement.
TokenList lex(Arena *arena, Span text);
