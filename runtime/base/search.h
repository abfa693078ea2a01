// Finding a number among others.
#pragma once

#include <stdint.h>

// How many of the rising numbers are at most `value`.
static inline int64_t count_up_to(const double *numbers, int64_t count, double value) {
    int64_t low = 0;
    while (low < count) {
        const int64_t middle = low + (count - low) / 2;
        if (numbers[middle] <= value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
