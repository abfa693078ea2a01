#include "runtime/time/kept_points.h"

#include <stdlib.h>

#include "runtime/cluster/exchange.h"
#include "runtime/device/arrays.h"
#include "runtime/domain/slab.h"

typedef struct Passage {
    const Storage *storage;
    size_t number_size; // that of a point, or of a double
    Archive *archive;
} Passage;

static void pass_row(const Passage *passage, void *row, int64_t length) {
    if (passage->number_size == passage->storage->point_size) {
        archive_part(passage->archive, row, (size_t)length * passage->number_size);
        return;
    }
    for (float *point = row; point < (float *)row + length; point++) {
        double number = *point;
        archive_part(passage->archive, &number, sizeof number);
        if (passage->archive->is_reading)
            *point = (float)number;
    }
}

// Skips the rest of the box.
static void pass_part(const Passage *passage, const CourantArray *array, const CourantBox *box,
                      const CourantBox *part) {
    const int64_t length = box_length(part, 0);
    int64_t passed = 0;
    for (int64_t k = part->low[2]; length && k < part->high[2]; k++)
        for (int64_t j = part->low[1]; j < part->high[1]; j++) {
            const int64_t offset = box_offset(box, (const int64_t[]){part->low[0], j, k});
            archive_skip(passage->archive, (size_t)(offset - passed) * passage->number_size);
            pass_row(passage, storage_address(passage->storage, array, part->low[0], j, k), length);
            passed = offset + length;
        }
    archive_skip(passage->archive, (size_t)(box_points(box) - passed) * passage->number_size);
}

static void write_from_ranks(Run *run, const Passage *passage, const CourantArray *array,
                             const CourantBox *box) {
    const size_t size = passage->storage->point_size;
    const bool is_first = cluster_is_first(run->cluster);
    void *values = run_allocate(run, is_first ? index_min(SLAB_POINTS, box_points(box)) : 0, size);
    for (CourantBox slab = {0}; cluster_is_sound(run->cluster) && slab_next(box, &slab);) {
        const CourantArray list = dense_array(values, &slab, size);
        exchange_gather(passage->storage->exchange, array, &list, size, &slab);
        if (is_first)
            pass_part(passage, &list, &slab, &slab);
    }
    free(values);
}

void keep_points(Run *run, const Storage *storage, const CourantArray *array, const CourantBox *box,
                 size_t number_size, Archive *archive) {
    const Passage passage = {storage, number_size, archive};
    const Purpose purpose = accelerator_set_purpose(run->accelerator, PURPOSE_FILES);
    if (archive->is_reading) {
        const CourantBox own = split_own(&run->domain.split, box);
        pass_part(&passage, array, box, &own);
        storage_publish(storage, array, box);
    } else if (storage->exchange) {
        write_from_ranks(run, &passage, array, box);
    } else {
        storage_fetch(storage, array, box);
        pass_part(&passage, array, box, box);
    }
    accelerator_set_purpose(run->accelerator, purpose);
}
