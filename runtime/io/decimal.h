// Numbers as text, exactly and whatever the locale.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// ±digits × 10^exponent
typedef struct Decimal {
    uint64_t digits;
    int exponent;
    bool negative;
} Decimal;

enum { DECIMAL_SIZE = 32 }; // holds the text of any number, with its NUL

// The fewest digits that read back as a finite `value`; of several such, the nearest.
Decimal decimal_of_double(double value);
Decimal decimal_of_float(float value);

Decimal decimal_trim(Decimal decimal); // drops trailing zeros
Decimal decimal_round(Decimal decimal, int significant_digits);
int decimal_length(uint64_t digits);

// As 0.0250 or 1200, and beyond that as 2.5e-7 or 1.2e16. Gives the length.
size_t decimal_spell(Decimal decimal, char text[static DECIMAL_SIZE]);

// The same for the shortest digits of any value, with "nan" and "inf" for those that have none.
size_t decimal_spell_shortest(double value, bool as_float, char text[static DECIMAL_SIZE]);
