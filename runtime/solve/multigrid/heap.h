// Memory that is counted against the run's, and given back all at once.
#pragma once

#include "runtime/solve/algebra/vector.h"

typedef struct HeapChunk HeapChunk;

typedef struct Heap {
    Run *run;
    const CourantSite *site;
    HeapChunk *chunks;
    int count;
} Heap;

static inline Heap heap_for(const Space *space) {
    return (Heap){.run = space->run, .site = &space->problem->site};
}

// Zeros at the start of a cache line; null if the run has failed for the lack of them.
void *heap_take(Heap *heap, int64_t count, size_t size);

// The same, where this rank will touch little but the items from `first` to `end`. Only those are counted.
void *heap_take_part(Heap *heap, int64_t count, size_t size, int64_t first, int64_t end);

// Fills part of what was taken with zeros, and gives its pages back.
void heap_clear(void *start, size_t size);

// The heap may be used again.
void heap_release(Heap *heap);
