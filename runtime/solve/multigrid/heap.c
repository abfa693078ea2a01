#include "runtime/solve/multigrid/heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LINE = COURANT_ALIGNMENT,
    HUGE_PAGE = 2 << 20,
    LEAST_SPARSE = 64 << 10, // bytes, from which it pays to leave other ranks' pages untouched
    LINES_PER_PAGE = 64,
    GOLDEN_LINES = 39,
};

struct HeapChunk {
    HeapChunk *next;
    size_t size, counted;
    bool is_mapped;
};

// A huge page may stick out of the part that is used by a quarter.
static HeapChunk *map_chunk(size_t size, size_t first, size_t used) {
    const bool is_sparse = used < size;
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | (is_sparse ? MAP_NORESERVE : 0), -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, size, is_sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE); // only a hint
    const int64_t skew = (int64_t)((uintptr_t)start % HUGE_PAGE), slack = HUGE_PAGE / 4;
    const int64_t low = index_max(0, (int64_t)first - slack) + skew,
                  high = index_min((int64_t)size, (int64_t)(first + used) + slack) + skew;
    const int64_t first_page = (low + HUGE_PAGE - 1) / HUGE_PAGE, pages = (high / HUGE_PAGE) - first_page;
    if (is_sparse && pages > 0)
        madvise(start + ((first_page * HUGE_PAGE) - skew), (size_t)pages * HUGE_PAGE, MADV_HUGEPAGE);
    return (HeapChunk *)start;
}

// Mappings start on a page, where the same point of all arrays would compete for one set of the cache.
static size_t stagger(const Heap *heap) {
    return (size_t)((heap->count + 1) * GOLDEN_LINES % LINES_PER_PAGE) * LINE;
}

void *heap_take_part(Heap *heap, int64_t count, size_t size, int64_t first, int64_t end) {
    const bool is_mapped = (size_t)count * size >= (end - first < count ? LEAST_SPARSE : HUGE_PAGE);
    const size_t lead = sizeof(HeapChunk) + (is_mapped ? stagger(heap) : 0);
    const size_t bytes = lead + LINE + ((size_t)count * size);
    const size_t counted = is_mapped ? lead + LINE + ((size_t)(end - first) * size) : bytes;
    if (!run_reserve(heap->run, (double)counted, heap->site, "multigrid"))
        return NULL;
    HeapChunk *chunk = is_mapped ? map_chunk(bytes, (size_t)first * size, counted) : calloc(1, bytes);
    if (!chunk) {
        heap->run->reserved_bytes -= (double)counted;
        run_fail_for_memory(heap->run, heap->site);
        return NULL;
    }
    *chunk = (HeapChunk){.next = heap->chunks, .size = bytes, .counted = counted, .is_mapped = is_mapped};
    heap->chunks = chunk;
    heap->count++;
    char *start = (char *)chunk + lead;
    return start + -(uintptr_t)start % LINE;
}

void *heap_take(Heap *heap, int64_t count, size_t size) {
    return heap_take_part(heap, count, size, 0, count);
}

void heap_clear(void *start, size_t size) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), head = -(uintptr_t)start % page;
    const size_t whole = size > head ? (size - head) / page * page : 0;
    if (whole == 0 || madvise((char *)start + head, whole, MADV_DONTNEED) != 0) {
        memset(start, 0, size);
        return;
    }
    memset(start, 0, head);
    memset((char *)start + head + whole, 0, size - head - whole);
}

// Messages may still arrive in a cluster that is broken, so the memory then stays.
void heap_release(Heap *heap) {
    while (heap->chunks && cluster_is_sound(heap->run->cluster)) {
        HeapChunk *chunk = heap->chunks;
        heap->chunks = chunk->next;
        heap->run->reserved_bytes -= (double)chunk->counted;
        if (chunk->is_mapped)
            munmap(chunk, chunk->size);
        else
            free(chunk);
    }
}
