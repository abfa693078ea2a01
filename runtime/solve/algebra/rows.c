#include "runtime/solve/algebra/rows.h"

#include "runtime/solve/algebra/lanes.h"

// Two sums are kept at once, since each addition must wait for the one before it.
enum { PAIR = 2 * LANES };

INLINED double total(const Lanes sums[2]) {
    const Lanes both = sums[0] + sums[1];
    return (both[0] + both[2]) + (both[1] + both[3]);
}

INLINED double combine(bool is_single, int64_t length, void *out, double a, const void *x, double b,
                       const void *y, const void *z) {
    Lanes sums[2] = {0};
    int64_t i = 0;
    while (i + PAIR <= length) {
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++, i += LANES) {
            Lanes value = a * load_lanes(is_single, x, i);
            if (y)
                value += b * load_lanes(is_single, y, i);
            store_lanes(is_single, out, i, &value);
            if (z)
                sums[half] += value * load_lanes(is_single, z, i);
        }
    }
    double sum = total(sums);
    for (; i < length; i++) {
        const double value = a * load_one(is_single, x, i) + (y ? b * load_one(is_single, y, i) : 0);
        store_one(is_single, out, i, value);
        sum += z ? value * load_one(is_single, z, i) : 0;
    }
    return sum;
}

VECTORIZED double row_combine(bool is_single, int64_t length, void *out, double a, const void *x, double b,
                              const void *y, const void *z) {
    return is_single ? combine(true, length, out, a, x, b, y, z) : combine(false, length, out, a, x, b, y, z);
}

INLINED double dot(bool is_single, int64_t length, const void *x, const void *y) {
    Lanes sums[2] = {0};
    int64_t i = 0;
    while (i + PAIR <= length) {
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++, i += LANES)
            sums[half] +=
                y ? load_lanes(is_single, x, i) * load_lanes(is_single, y, i) : load_lanes(is_single, x, i);
    }
    double sum = total(sums);
    for (; i < length; i++)
        sum += load_one(is_single, x, i) * (y ? load_one(is_single, y, i) : 1);
    return sum;
}

VECTORIZED double row_dot(bool is_single, int64_t length, const void *x, const void *y) {
    return is_single ? dot(true, length, x, y) : dot(false, length, x, y);
}

INLINED void multiply(bool is_single, int64_t length, void *out, const void *x, const void *y) {
    int64_t i = 0;
    for (; i + LANES <= length; i += LANES) {
        const Lanes value = load_lanes(is_single, x, i) * load_lanes(is_single, y, i);
        store_lanes(is_single, out, i, &value);
    }
    for (; i < length; i++)
        store_one(is_single, out, i, load_one(is_single, x, i) * load_one(is_single, y, i));
}

VECTORIZED void row_multiply(bool is_single, int64_t length, void *out, const void *x, const void *y) {
    if (is_single)
        multiply(true, length, out, x, y);
    else
        multiply(false, length, out, x, y);
}

INLINED void offset(bool is_single, int64_t length, void *row, double number, bool keeps_row) {
    int64_t i = 0;
    for (; i + LANES <= length; i += LANES) {
        const Lanes value = (keeps_row ? load_lanes(is_single, row, i) : (Lanes){0}) + number;
        store_lanes(is_single, row, i, &value);
    }
    for (; i < length; i++)
        store_one(is_single, row, i, (keeps_row ? load_one(is_single, row, i) : 0) + number);
}

VECTORIZED void row_offset(bool is_single, int64_t length, void *row, double number) {
    if (is_single)
        offset(true, length, row, number, true);
    else
        offset(false, length, row, number, true);
}

VECTORIZED void row_fill(bool is_single, int64_t length, void *row, double number) {
    if (is_single)
        offset(true, length, row, number, false);
    else
        offset(false, length, row, number, false);
}
