// What to write in place of the symbols and words of print and of other languages.
#pragma once

#include "compiler/base/source.h"

// The messages for what the language does not have.
const char *explain_foreign_symbol(Arena *arena, const char *symbol);
const char *explain_superscript(Arena *arena, const char *power);
const char *explain_invisible(Arena *arena, const char *symbol);

// The keyword that does the job of another language's, or null.
const char *translate_foreign_word(const char *word);

// The same for a built-in name.
const char *translate_foreign_name(const char *name);

// Whether other languages put this before their functions, as in np.sin.
bool is_foreign_library(const char *name);

// Whether the text starts with the 5 of 0,5.
bool follows_decimal_comma(Span span);

// Whether the text could be the one word of a MATLAB comment: `L = 1 % length` fits the grammar.
bool follows_percent(Span span);
