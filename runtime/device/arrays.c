#include "runtime/device/arrays.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/base/clones.h"
#include "runtime/cluster/exchange.h"
#include "runtime/domain/guard.h"
#include "runtime/opencl/arithmetic.h"
#include "runtime/opencl/mirrors.h"

enum { HUGE_PAGE = 2 << 20 };

// Gives the start of the usable part.
static char *map_zeros(Storage *storage, size_t size) {
    const bool is_large = size >= HUGE_PAGE;
    const size_t rounded = is_large ? (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE : size;
    const size_t padded = rounded + (is_large ? HUGE_PAGE : 0);
    char *start = mmap(NULL, padded, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | (storage->exchange ? MAP_NORESERVE : 0), -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    storage->mapping = start;
    storage->mapping_size = padded;
    if (is_large) {
        start += -(uintptr_t)start % HUGE_PAGE;
        madvise(start, rounded,
                storage->is_sparse || storage->exchange ? MADV_NOHUGEPAGE : MADV_HUGEPAGE); // only a hint
    }
    return start;
}

// Only a part that is in one piece can have them, and only those that lie wholly in it.
static void give_huge_pages(const Storage *storage, const Domain *domain, const CourantArray *array) {
    const CourantBox all = domain_with_halo(domain), own = split_own(&domain->split, &all);
    const int slow = domain->axis_count - 1;
    if (storage->is_sparse || domain->split.axes[slow].parts < domain->split.ranks)
        return;
    char *first = storage_address(storage, array, own.low[0], own.low[1], own.low[2]);
    const char *end = storage_address(storage, array, own.high[0], own.high[1] - 1, own.high[2] - 1);
    first += -(uintptr_t)first % HUGE_PAGE;
    if (end - first >= HUGE_PAGE)
        madvise(first, (size_t)(end - first) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

bool storage_map(Storage *storage, const Domain *domain, CourantArray *buffers, int32_t buffer_count,
                 Error *error) {
    if (buffer_count == 0)
        return true;
    char *start = map_zeros(storage, (size_t)storage_span(storage, domain, buffer_count));
    if (!start && storage->exchange)
        cluster_abandon(storage->exchange->cluster);
    if (!start) {
        error->lacks_memory = true;
        return fail(error, STATUS_RUN_FAILED, "cannot get memory for the grid: %s", strerror(errno));
    }
    const ArrayLayout layout = storage_layout(storage, domain);
    const size_t pitch = (size_t)storage_span(storage, domain, 1);
    for (int32_t i = 0; i < buffer_count; i++)
        buffers[i] = (CourantArray){.origin = start + ((size_t)layout.origin * storage->point_size) +
                                              ((size_t)i * pitch),
                                    .stride = {layout.row, layout.plane}};
    for (int32_t i = 0; storage->exchange && i < buffer_count; i++)
        give_huge_pages(storage, domain, &buffers[i]);
    guard_buffers(storage, domain, buffers, buffer_count);
    return true;
}

void storage_unmap(Storage *storage) {
    if (storage->mapping && storage->accelerator)
        mirrors_forget(storage->accelerator, storage->mapping, storage->mapping_size);
    guard_release(storage);
    if (storage->mapping)
        munmap(storage->mapping, storage->mapping_size);
    storage->mapping = NULL;
}

void storage_fetch(const Storage *storage, const CourantArray *array, const CourantBox *box) {
    if (storage->accelerator)
        mirror_fetch(storage->accelerator, array, box);
    if (!storage->exchange)
        return;
    const Need need = need_everywhere(box);
    exchange_add(storage->exchange, array, array, storage->point_size, &need);
    exchange_finish(storage->exchange);
}

static CourantBox own_part(const Storage *storage, const CourantBox *box) {
    return storage->exchange ? split_own(storage->exchange->split, box) : *box;
}

static double largest_of_ranks(const Storage *storage, double own) {
    return storage->exchange ? cluster_max(storage->exchange->cluster, own) : own;
}

void storage_publish(const Storage *storage, const CourantArray *array, const CourantBox *box) {
    if (storage->accelerator)
        mirror_publish(storage->accelerator, array, box);
}

// It goes straight into the list, so that the array's own pages stay untouched. Floats then widen from the
// last.
static void read_from_ranks(const Storage *storage, const CourantArray *array, const CourantBox *box,
                            double *values) {
    const CourantArray list = dense_array(values, box, storage->point_size);
    const CourantBox own = own_part(storage, box);
    const Need need = need_everywhere(box);
    exchange_add(storage->exchange, array, &list, storage->point_size, &need);
    exchange_finish(storage->exchange);
    copy_box(&list, array, &own, storage->point_size);
    for (int64_t i = box_points(box) - 1; storage->point_size == sizeof(float) && i >= 0; i--) {
        float value = 0;
        memcpy(&value, (const char *)values + ((size_t)i * sizeof value), sizeof value);
        values[i] = value;
    }
}

void storage_read(const Storage *storage, const CourantArray *array, const CourantBox *box, double *values) {
    if (storage->exchange) {
        read_from_ranks(storage, array, box, values);
        return;
    }
    storage_fetch(storage, array, box);
    const int64_t length = box_length(box, 0);
    for (int64_t k = box->low[2]; k < box->high[2]; k++)
        for (int64_t j = box->low[1]; j < box->high[1]; j++, values += length) {
            const void *row = storage_address(storage, array, box->low[0], j, k);
            if (storage->point_size == sizeof(double))
                memcpy(values, row, (size_t)length * sizeof(double));
            else
                for (int64_t i = 0; i < length; i++)
                    values[i] = (double)((const float *)row)[i];
        }
}

void storage_write(const Storage *storage, const CourantArray *array, const CourantBox *box,
                   const double *values) {
    const CourantBox own = own_part(storage, box);
    const CourantArray list = dense_array((void *)values, box, sizeof *values);
    const int64_t length = box_length(&own, 0);
    for (int64_t k = own.low[2]; length && k < own.high[2]; k++)
        for (int64_t j = own.low[1]; j < own.high[1]; j++) {
            void *row = storage_address(storage, array, own.low[0], j, k);
            const double *source =
                storage_address(&(Storage){.point_size = sizeof *values}, &list, own.low[0], j, k);
            if (storage->point_size == sizeof(double))
                memcpy(row, source, (size_t)length * sizeof(double));
            else
                for (int64_t i = 0; i < length; i++)
                    ((float *)row)[i] = (float)source[i];
        }
    storage_publish(storage, array, box);
}

enum { RACES = 16 }; // maxima that are kept apart, so that they fill vectors and none waits for another

static inline double larger_if_finite(double largest, double value) {
    const double size = fabs(value) < INFINITY ? fabs(value) : 0;
    return size > largest ? size : largest;
}

VECTORIZED static void race_along(const Storage *storage, const void *row, int64_t length,
                                  double *restrict largest) {
    int64_t i = 0;
    for (; storage->point_size == sizeof(double) && i + RACES <= length; i += RACES)
        for (int race = 0; race < RACES; race++)
            largest[race] = larger_if_finite(largest[race], ((const double *)row)[i + race]);
    for (; storage->point_size == sizeof(float) && i + RACES <= length; i += RACES)
        for (int race = 0; race < RACES; race++)
            largest[race] = larger_if_finite(largest[race], ((const float *)row)[i + race]);
    for (; i < length; i++)
        largest[0] = larger_if_finite(largest[0], storage_value(storage, row, i));
}

double storage_largest(const Storage *storage, const CourantArray *array, const CourantBox *box) {
    if (storage->accelerator)
        return arithmetic_largest(storage->accelerator, box, array);
    const CourantBox own = own_part(storage, box);
    box = &own;
    double largest[RACES] = {0};
    for (int64_t k = box->low[2]; k < box->high[2]; k++)
        for (int64_t j = box->low[1]; j < box->high[1]; j++)
            race_along(storage, storage_address(storage, array, box->low[0], j, k), box_length(box, 0),
                       largest);
    for (int race = 1; race < RACES; race++)
        largest[0] = fmax(largest[0], largest[race]);
    return largest_of_ranks(storage, largest[0]);
}

double storage_distance(const Storage *storage, const CourantArray *x, const CourantArray *y,
                        const CourantBox *box) {
    if (storage->accelerator)
        return arithmetic_distance(storage->accelerator, box, x, y);
    const CourantBox own = own_part(storage, box);
    box = &own;
    double largest = 0;
    for (int64_t k = box->low[2]; k < box->high[2]; k++)
        for (int64_t j = box->low[1]; j < box->high[1]; j++) {
            const void *rows[] = {storage_address(storage, x, 0, j, k), storage_address(storage, y, 0, j, k)};
            for (int64_t i = box->low[0]; i < box->high[0]; i++) {
                const double gap =
                    fabs(storage_value(storage, rows[0], i) - storage_value(storage, rows[1], i));
                largest = gap > largest ? gap : largest;
            }
        }
    return largest_of_ranks(storage, largest);
}

void storage_copy(const Storage *storage, const CourantArray *to, const CourantArray *from,
                  const CourantBox *box) {
    if (storage->accelerator) {
        arithmetic_copy(storage->accelerator, to, from);
        return;
    }
    const CourantBox own = own_part(storage, box);
    copy_box(to, from, &own, storage->point_size);
}
