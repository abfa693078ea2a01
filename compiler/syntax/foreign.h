// What to write in place of the symbols and words of print and of other languages.
#pragma once

#include "compiler/base/arena.h"

// The message for a symbol that the language does not have.
const char *explain_foreign_symbol(Arena *arena, const char *symbol);

// The keyword that does the job of another language's, or null.
const char *translate_foreign_word(const char *word);
