// The functions that come from SLEEF, whose "finz" family gives the same bits for a number at every width.
// That family needs fused multiply-adds, and vectors of under four numbers gain nothing from it. So where
// there is no AVX2, the C library's functions stand in everywhere.
#pragma once

#include <stdbool.h>

#include "compiler/base/arena.h"

// The others stay with the C library. SLEEF's sinh, cosh, asinh and acosh overflow early; its atan2 goes
// wrong when subnormals are flushed; and its erf and gamma are no faster.
// clang-format off
#define SLEEF_UNARY_FUNCTIONS(X) \
    X(cbrt) X(exp) X(log) X(log10) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(tanh) X(atanh)
// clang-format on

bool sleef_is_used(void);

// What generated code computes, whichever library that calls.
#define SLEEF_DECLARE(function) double sleef_##function(double a);
SLEEF_UNARY_FUNCTIONS(SLEEF_DECLARE)
#undef SLEEF_DECLARE
double sleef_pow(double a, double b);

// The symbol of a C function's counterpart for 1, 2, 4 or 8 doubles.
const char *sleef_symbol(Arena *arena, const char *function, int lanes);
