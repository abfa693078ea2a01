#include "runtime/solve/multigrid/heap.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { LINE = COURANT_ALIGNMENT, HUGE_PAGE = 2 << 20, LINES_PER_PAGE = 64, GOLDEN_LINES = 39 };

struct HeapChunk {
    HeapChunk *next;
    size_t size;
};

static bool is_mapped(size_t size) {
    return size >= HUGE_PAGE;
}

static HeapChunk *allocate_chunk(size_t size) {
    if (!is_mapped(size))
        return calloc(1, size);
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, size, MADV_HUGEPAGE); // only a hint
    return start;
}

// Mappings start on a page, where the same point of all arrays would compete for one set of the cache.
static size_t stagger(const Heap *heap, size_t bytes) {
    return is_mapped(bytes) ? (size_t)((heap->count + 1) * GOLDEN_LINES % LINES_PER_PAGE) * LINE : 0;
}

void *heap_take(Heap *heap, int64_t count, size_t size) {
    const size_t lead = sizeof(HeapChunk) + stagger(heap, (size_t)count * size);
    const size_t bytes = lead + LINE + (size_t)count * size;
    if (!run_reserve(heap->run, (double)bytes, heap->site, "multigrid"))
        return NULL;
    HeapChunk *chunk = allocate_chunk(bytes);
    if (!chunk) {
        heap->run->reserved_bytes -= (double)bytes;
        run_fail(heap->run, STATUS_RUN_FAILED, heap->site, "out of memory");
        return NULL;
    }
    *chunk = (HeapChunk){.next = heap->chunks, .size = bytes};
    heap->chunks = chunk;
    heap->count++;
    char *start = (char *)chunk + lead;
    return start + -(uintptr_t)start % LINE;
}

void heap_release(Heap *heap) {
    while (heap->chunks) {
        HeapChunk *chunk = heap->chunks;
        heap->chunks = chunk->next;
        heap->run->reserved_bytes -= (double)chunk->size;
        if (is_mapped(chunk->size))
            munmap(chunk, chunk->size);
        else
            free(chunk);
    }
}
