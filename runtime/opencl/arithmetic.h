// The runtime's arithmetic on boxes of arrays. Each does on the device what its namesake does on the host.
#pragma once

#include "runtime/opencl/accelerator.h"

// out = a*x + b*y, and the sum of out*z. Both y and z may be null.
typedef struct ArrayCombination {
    const CourantArray *out, *x, *y, *z;
    double a, b;
} ArrayCombination;

double arithmetic_combine(Accelerator *a, const CourantBox *box, const ArrayCombination *combination);

// A null y stands for ones.
double arithmetic_dot(Accelerator *a, const CourantBox *box, const CourantArray *x, const CourantArray *y);
void arithmetic_multiply(Accelerator *a, const CourantBox *box, const CourantArray *out,
                         const CourantArray *x, const CourantArray *y);
void arithmetic_fill(Accelerator *a, const CourantBox *box, const CourantArray *out, double number);

double arithmetic_largest(Accelerator *a, const CourantBox *box, const CourantArray *x);
double arithmetic_distance(Accelerator *a, const CourantBox *box, const CourantArray *x,
                           const CourantArray *y);
void arithmetic_copy(Accelerator *a, const CourantArray *out, const CourantArray *x); // all of it

// Noise, times the sum of `least_size` and `sizes` unless that is null.
void arithmetic_scatter(Accelerator *a, const CourantBox *box, const CourantArray *out,
                        const CourantArray *sizes, double least_size, uint64_t key);

void arithmetic_fold(Accelerator *a, const CourantBox *box, const CourantArray *array, int axis);

// A segment is four 64-bit integers: its first point and its length along x. The list is as for
// mirror_of_list.
typedef struct SegmentList {
    const void *items;
    int64_t count;
} SegmentList;

double arithmetic_segments_dot(Accelerator *a, SegmentList segments, const CourantArray *x,
                               const CourantArray *y);
void arithmetic_segments_add(Accelerator *a, SegmentList segments, const CourantArray *out, double number);
