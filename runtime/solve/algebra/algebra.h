// Arithmetic on vectors, shared among the threads. A sum has the same bits for any number of them.
// Each rank works on its own points, and all get the same sum.
#pragma once

#include "runtime/solve/algebra/vector.h"

// out = a*x + b*y, and in the same pass the product of `out` and z. Both y and z may be null, and any two of
// the vectors may be the same.
typedef struct Combination {
    Vector *out;
    double a;
    const Vector *x;
    double b;
    const Vector *y, *z;
} Combination;

// `weights` multiply each unknown's share of the product; null stands for ones.
double vector_combine(const Space *space, const Combination *combination, const double *weights);
double vector_dot(const Space *space, const Vector *x, const Vector *y, const double *weights);
void vector_scale(const Space *space, Vector *out, double a, const Vector *x);
__attribute__((nonnull)) void vector_add(const Space *space, Vector *sum, double a, const Vector *x);
void vector_clear(const Space *space, Vector *vector);

// The rest act on one unknown of a vector.

double unknown_combine(const Space *space, int32_t unknown, const Combination *combination);
double unknown_dot(const Space *space, int32_t unknown, const Vector *x, const Vector *y);
double unknown_rms(const Space *space, int32_t unknown, const Vector *x);
void unknown_multiply(const Space *space, int32_t unknown, Vector *out, const Vector *x, const Vector *y);
void unknown_fill(const Space *space, int32_t unknown, Vector *vector, double number);

// Fills it with noise: numbers of either sign, between 1/2 and 3/2 in size, that depend on the seed and the
// point. With `sizes`, each is multiplied by the value there, or by the least whose rounding is not flushed.
void unknown_scatter(const Space *space, int32_t unknown, Vector *vector, const Vector *sizes, uint64_t seed);

// Does at most MOST_BLOCKS jobs, which together cover about this rank's points of an unknown, and adds their
// results.
typedef double BlockJob(const void *argument, int block, int block_count);
double blocks_sum(const Space *space, int32_t unknown, int block_count, BlockJob *job, const void *argument);
