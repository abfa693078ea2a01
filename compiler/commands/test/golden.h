// Compares a run's digest with the one on record: the words exactly, the numbers within a tolerance.
#pragma once

#include "compiler/commands/text.h"

// Far above what another CPU's rounding changes, and far below what a wrong scheme does.
#define GOLDEN_TOLERANCE 1e-6

// Two numbers agree if they differ by at most `tolerance` times the larger, or times 1e-4 if that is more.
bool golden_lines_agree(const char *golden, const char *actual, double tolerance);

// Shows the first line that disagrees; null if none does.
const char *golden_difference(Arena *arena, Strings golden, Strings actual, double tolerance);
