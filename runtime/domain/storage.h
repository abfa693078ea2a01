// Where the points of a run's buffers lie in memory. All have one layout.
#pragma once

#include <stddef.h>

#include "runtime/domain/grid.h"

typedef struct Storage {
    size_t point_size;               // in bytes
    bool is_sparse;                  // little of it will be written, so it gets no huge pages
    struct Accelerator *accelerator; // which holds the true values; null if the host does
    struct Exchange *exchange;       // with the ranks that hold the rest; null if the grid is not split
    void *mapping;
    size_t mapping_size;
} Storage;

static inline Storage storage_like(const Storage *other) {
    return (Storage){
        .point_size = other->point_size, .accelerator = other->accelerator, .exchange = other->exchange};
}

// In points, from the start of a buffer.
typedef struct ArrayLayout {
    int64_t origin, row, plane;
} ArrayLayout;

ArrayLayout storage_layout(const Storage *storage, const Domain *domain);

// The address space that so many buffers take.
double storage_span(const Storage *storage, const Domain *domain, int32_t buffer_count);

// That this rank will write to, or any other. A double, since the size of a grid that must be refused may
// overflow any integer.
double storage_bytes(const Storage *storage, const Domain *domain, int32_t buffer_count);

static inline void *storage_address(const Storage *storage, const CourantArray *array, int64_t i, int64_t j,
                                    int64_t k) {
    const int64_t offset = i + j * array->stride[0] + k * array->stride[1];
    return (char *)array->origin + offset * (int64_t)storage->point_size;
}

static inline double storage_value(const Storage *storage, const void *row, int64_t i) {
    return storage->point_size == sizeof(float) ? (double)((const float *)row)[i] : ((const double *)row)[i];
}
