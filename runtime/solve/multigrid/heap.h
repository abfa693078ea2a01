// Memory that is counted against the run's, and given back all at once.
#pragma once

#include "runtime/solve/vector.h"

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

// The heap may be used again.
void heap_release(Heap *heap);
