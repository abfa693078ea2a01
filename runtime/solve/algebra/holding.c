#include "runtime/solve/algebra/holding.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "runtime/opencl/mirrors.h"

enum { HUGE_PAGE = 2 << 20 };

typedef struct Held {
    struct Held *earlier;
    size_t size;
} Held;

bool holding_count(Holding *holding, double bytes) {
    if (!run_reserve(holding->space.run, bytes, &holding->space.problem->site, "solving this"))
        return false;
    holding->bytes += bytes;
    return true;
}

// Most of the time that a large array takes to set up goes on faulting its pages in.
static void ask_for_huge_pages(char *start, size_t size) {
    const size_t lead = -(uintptr_t)start % HUGE_PAGE;
    if (size >= lead + HUGE_PAGE)
        madvise(start + lead, (size - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE); // only a hint
}

void *holding_take(Holding *holding, int64_t count, size_t size) {
    if (!holding_count(holding, (double)count * (double)size))
        return NULL;
    const size_t bytes = (size_t)count * size;
    Held *held = run_allocate(holding->space.run, 1, sizeof(Held) + COURANT_ALIGNMENT + bytes);
    if (!held)
        return NULL;
    *held = (Held){holding->latest, sizeof(Held) + COURANT_ALIGNMENT + bytes};
    holding->latest = held;
    char *start = (char *)(held + 1);
    start += -(uintptr_t)start % COURANT_ALIGNMENT;
    ask_for_huge_pages(start, bytes);
    return start;
}

void holding_release(Holding *holding) {
    Held *held = holding->latest;
    Accelerator *accelerator = held ? holding->space.run->accelerator : NULL;
    if (holding->space.run)
        holding->space.run->reserved_bytes -= holding->bytes;
    holding->latest = NULL;
    holding->bytes = 0;
    while (held) {
        Held *earlier = held->earlier;
        if (accelerator)
            mirrors_forget(accelerator, held, held->size);
        free(held);
        held = earlier;
    }
}
