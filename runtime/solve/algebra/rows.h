// Arithmetic on one row of an array, in either precision. Sums have the same bits on every CPU.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// out = a*x + b*y, and gives the sum of out*z. Both y and z may be null, and any two rows may be the same.
double row_combine(bool is_single, int64_t length, void *out, double a, const void *x, double b,
                   const void *y, const void *z);

// A null y stands for ones.
double row_dot(bool is_single, int64_t length, const void *x, const void *y);

void row_multiply(bool is_single, int64_t length, void *out, const void *x, const void *y);
void row_offset(bool is_single, int64_t length, void *row, double number);
void row_fill(bool is_single, int64_t length, void *row, double number);
