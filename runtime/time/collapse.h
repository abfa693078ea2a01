// Ends a run whose step has shrunk to nothing, and says which state forced that, and where.
#pragma once

#include "runtime/run/unknowns.h"

// Each of these returns false.

// Blames the unknown that changes fastest for its size.
bool collapse_unexplained(const Unknowns *unknowns);

// Blames an unknown whose error would not come down.
bool collapse_by_error(Run *run, const Unknown *culprit);

// Blames an unknown that every trial left not finite, last at `point`.
bool collapse_by_overflow(Run *run, const Unknown *culprit, const int64_t point[COURANT_MAX_AXES]);
