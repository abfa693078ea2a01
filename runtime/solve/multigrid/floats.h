// Arithmetic on rows of floats. Widths are whole vectors.
#pragma once

#include <stdbool.h>

#include "runtime/solve/multigrid/lanes.h"

// The product of two rows, point by point.
typedef struct Product {
    const float *weight, *value;
} Product;

// Products of whole arrays serve for any row, since `at` is added to their addresses.
typedef struct Products {
    const Product *list;
    int count;
} Products;

// `base` may be `out`, but no factor may.
void floats_add(float *out, const float *base, Products products, int64_t at, int64_t width);
void floats_subtract(float *out, const float *base, Products products, int64_t at, int64_t width);

// As floats_subtract, but gives 0 where `gate` is 0.
void floats_subtract_gated(float *out, const float *base, Products products, int64_t at, int64_t width,
                           const float *gate);

// A factor of 0 clears even what is not finite.
void floats_scale(float *row, float factor, int64_t width);

void floats_multiply(float *row, const float *factors, int64_t width);

// Minus the sum of some rows.
void floats_negated_sum(float *out, const float *const *rows, int count, int64_t at, int64_t width);

// The greatest size among the first `length` values, where NaN counts as infinite.
float floats_largest(const float *row, int64_t length);
