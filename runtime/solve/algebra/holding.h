// Allocations that are counted against the run's memory, and given back together.
#pragma once

#include "runtime/solve/algebra/vector.h"

typedef struct Holding {
    Space space;
    struct Held *latest;
    double bytes;
} Holding;

// Zeros, aligned as a buffer's rows are. Null if the run has failed for the lack of memory.
void *holding_take(Holding *holding, int64_t count, size_t size);

// Counts memory that a library will allocate.
bool holding_count(Holding *holding, double bytes);

// The holding itself may lie in what it holds.
void holding_release(Holding *holding);
