// Characters that a typesetter or an input method puts in place of the keyboard's.
#pragma once

#include <stdint.h>

#include "compiler/base/arena.h"

// 'a' for an italic, full-width, subscript or Cyrillic a; μ for the micro sign; any other is itself.
int32_t plain_character(int32_t character);

const char *plain_spelling(Arena *arena, const char *text);
