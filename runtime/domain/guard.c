#include "runtime/domain/guard.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/domain/box.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { IS_SANITIZED = true };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
enum { IS_SANITIZED = false };
#endif

bool guards_are_on(void) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the runtime never sets one
    const char *given = IS_SANITIZED ? getenv("COURANT_GUARD") : NULL;
    return given && strcmp(given, "on") == 0;
}

static void allow_rows(const Storage *storage, const CourantArray *array, const CourantBox *box) {
    const size_t size = (size_t)(box_length(box, 0) + COURANT_MAX_LANES) * storage->point_size;
    for (int64_t k = box->low[2]; k < box->high[2]; k++)
        for (int64_t j = box->low[1]; j < box->high[1]; j++)
            ASAN_UNPOISON_MEMORY_REGION(storage_address(storage, array, box->low[0], j, k), size);
}

void guard_buffers(const Storage *storage, const Domain *domain, const CourantArray *buffers,
                   int32_t buffer_count) {
    if (!is_guarded(storage))
        return;
    const CourantBox grid = domain_with_halo(domain);
    const CourantBox set = {.low = {-1}, .high = {domain->largest_set, 1, 1}}; // a sum reads the point before
    ASAN_POISON_MEMORY_REGION(storage->mapping, storage->mapping_size);
    for (int32_t i = 0; i < buffer_count; i++) {
        allow_rows(storage, &buffers[i], &grid);
        if (domain->set_count)
            allow_rows(storage, &buffers[i], &set);
    }
}

void guard_release(const Storage *storage) {
    if (storage->mapping && is_guarded(storage))
        ASAN_UNPOISON_MEMORY_REGION(storage->mapping, storage->mapping_size);
}
