// Reads the values that a built program is given: numbers, pi and inf, with + - * / ^, sqrt and brackets, and
// vectors and matrices of those. The locale must be "C".
#pragma once

#include <stdbool.h>
#include <stdint.h>

// `lengths` has one for each of `rank` levels of square brackets. Gives false unless all of the text is such
// a value, and then `numbers` may hold anything.
bool formula_read(const char *text, int32_t rank, const int32_t *lengths, double *numbers);

// For a text that cannot be read: what to write in place of a decimal comma or a typeset sign, or else null.
const char *formula_advice(const char *text);
