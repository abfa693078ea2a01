// Characters to bytes and back.
#pragma once

#include <stdint.h>

enum { UTF8_MAX_BYTES = 4, NOT_A_CHARACTER = -1 };

// Reads a character from text that ends in a NUL, and moves past it. Where the bytes are not UTF-8,
// gives NOT_A_CHARACTER and moves by one.
int32_t utf8_next(const char **text);

// Returns the end of what it wrote.
char *utf8_write(char *out, int32_t character);

// How many columns of a terminal a printable character takes: 0, 1 or 2.
int character_width(int32_t character);
