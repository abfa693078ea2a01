// Turns a model's strings, with the numbers in them, into text.
#pragma once

#include <stdbool.h>

#include "runtime/include/abi.h"

// Gives a string for the caller to free, or null if memory runs out. `given` has, for each of the model's
// params, null or the string that replaces it.
char *wording_expand(const CourantText *text, const double *slots, char *const *given);

// Whether some numbers could make the text expand to that.
bool wording_fits(CourantText text, char *const *given, const char *expanded);

typedef struct Amount {
    char text[32];
} Amount;

Amount wording_bytes(double bytes); // such as "1.5 GB"
