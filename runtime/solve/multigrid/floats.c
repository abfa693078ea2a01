#include "runtime/solve/multigrid/floats.h"

#include <math.h>
#include <stddef.h>

enum { MOST_UNROLLED = 6 };

// Few enough products to keep their addresses in registers.
typedef struct Batch {
    const float *weight[MOST_UNROLLED], *value[MOST_UNROLLED];
} Batch;

static INLINED Batch batch_of(const Product *list, int count, int64_t at) {
    Batch batch = {0};
#pragma GCC unroll 6
    for (int n = 0; n < count; n++) {
        batch.weight[n] = list[n].weight + at;
        batch.value[n] = list[n].value + at;
    }
    return batch;
}

static INLINED void accumulate(Lanes *sum, const Batch *batch, int count, bool subtracts, int64_t i) {
#pragma GCC unroll 6
    for (int n = 0; n < count; n++) {
        const Lanes product = LOAD(batch->weight[n] + i) * LOAD(batch->value[n] + i);
        *sum = subtracts ? *sum - product : *sum + product;
    }
}

static INLINED void combine_batch(float *out, const float *base, const Product *list, int count,
                                  bool subtracts, int64_t at, int64_t width, const float *gate) {
    const Batch batch = batch_of(list, count, at);
    for (int64_t i = 0; i < width; i += LANE_COUNT) {
        Lanes sum = LOAD(base + i);
        accumulate(&sum, &batch, count, subtracts, i);
        STORE(out + i, gate ? ONLY(LOAD(gate + i) != 0, sum) : sum);
    }
}

// Each count gets a loop of its own, and many products are taken six at a time.
static INLINED void combine(float *out, const float *base, Products products, bool subtracts, int64_t at,
                            int64_t width, const float *gate) {
    const Product *list = products.list;
    int count = products.count;
    for (; count > 6; count -= 6, list += 6, base = out)
        combine_batch(out, base, list, 6, subtracts, at, width, NULL);
    switch (count) {
    case 0: combine_batch(out, base, list, 0, subtracts, at, width, gate); break;
    case 1: combine_batch(out, base, list, 1, subtracts, at, width, gate); break;
    case 2: combine_batch(out, base, list, 2, subtracts, at, width, gate); break;
    case 3: combine_batch(out, base, list, 3, subtracts, at, width, gate); break;
    case 4: combine_batch(out, base, list, 4, subtracts, at, width, gate); break;
    case 5: combine_batch(out, base, list, 5, subtracts, at, width, gate); break;
    default: combine_batch(out, base, list, 6, subtracts, at, width, gate); break;
    }
}

VECTORIZED void floats_add(float *out, const float *base, Products products, int64_t at, int64_t width) {
    combine(out, base, products, false, at, width, NULL);
}

VECTORIZED void floats_subtract(float *out, const float *base, Products products, int64_t at, int64_t width) {
    combine(out, base, products, true, at, width, NULL);
}

VECTORIZED void floats_subtract_gated(float *out, const float *base, Products products, int64_t at,
                                      int64_t width, const float *gate) {
    combine(out, base, products, true, at, width, gate);
}

VECTORIZED void floats_scale(float *row, float factor, int64_t width) {
    for (int64_t i = 0; i < width; i += LANE_COUNT)
        STORE(row + i, ONLY(ALL(factor) != 0, factor * LOAD(row + i)));
}

VECTORIZED void floats_multiply(float *row, const float *factors, int64_t width) {
    for (int64_t i = 0; i < width; i += LANE_COUNT)
        STORE(row + i, LOAD(row + i) * LOAD(factors + i));
}

VECTORIZED void floats_negated_sum(float *out, const float *const *rows, int count, int64_t at,
                                   int64_t width) {
    for (int64_t i = 0; i < width; i += LANE_COUNT) {
        Lanes sum = {0};
        for (int n = 0; n < count; n++)
            sum -= LOAD(rows[n] + at + i);
        STORE(out + i, sum);
    }
}

// The bits of sizes are ordered as the sizes are, with NaN last.
VECTORIZED float floats_largest(const float *row, int64_t length) {
    LaneMask largest = {0};
    for (int64_t i = 0; i < length; i += LANE_COUNT) {
        const LaneMask size = WITHIN(i, length) & (LaneMask)MAGNITUDE(LOAD(row + i));
        largest = (LaneMask)EITHER(size > largest, size, largest);
    }
    const Lanes sizes = LESSER((Lanes)largest, ALL(INFINITY));
    return lanes_greatest(&sizes);
}
