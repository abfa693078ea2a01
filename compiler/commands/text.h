// Lists of strings, and the few ways in which commands make them.
#pragma once

#include <stdbool.h>

#include "compiler/base/arena.h"

typedef LIST(const char *) Strings;

// The pieces between separators. Nothing after the last separator is no piece.
Strings text_split(Arena *arena, const char *text, char separator);

Strings text_words(Arena *arena, const char *text); // between spaces

const char *text_after(const char *text, const char *prefix); // null if it does not start with that
bool text_ends_with(const char *text, const char *suffix);
