#include "runtime/domain/reduce.h"

#include <math.h>
#include <stddef.h>

static double identity(CourantReduce kind) {
    switch (kind) {
    case COURANT_REDUCE_SUM: return 0;
    case COURANT_REDUCE_MIN: return INFINITY;
    case COURANT_REDUCE_MAX: return -INFINITY;
    case COURANT_REDUCE_WITNESS: break;
    }
    return NAN;
}

// NaN beats any number, and the earlier block wins a tie.
static bool exceeds(double later, double earlier) {
    return later > earlier || (isnan(later) && !isnan(earlier));
}

static void merge(const CourantSweep *sweep, double *earlier, const double *later) {
    bool later_has_max = false;
    for (int32_t i = 0; i < sweep->reduction_count; i++) {
        bool takes_later = false;
        switch (sweep->reductions[i].kind) {
        case COURANT_REDUCE_SUM: earlier[i] += later[i]; break;
        case COURANT_REDUCE_MIN: takes_later = exceeds(-later[i], -earlier[i]); break;
        case COURANT_REDUCE_MAX: takes_later = later_has_max = exceeds(later[i], earlier[i]); break;
        case COURANT_REDUCE_WITNESS: takes_later = later_has_max; break;
        }
        if (takes_later)
            earlier[i] = later[i];
    }
}

// In pairs, so that a sum's rounding error grows only as the logarithm of the number of blocks.
void reduce_blocks(const CourantSweep *sweep, double *partials, int block_count) {
    const ptrdiff_t width = sweep->reduction_count;
    for (int gap = 1; gap < block_count; gap *= 2)
        for (int block = 0; block + gap < block_count; block += 2 * gap)
            merge(sweep, partials + block * width, partials + (block + gap) * width);
    for (int32_t i = 0; block_count == 0 && i < sweep->reduction_count; i++)
        partials[i] = identity(sweep->reductions[i].kind);
}

void reduce_partials(const CourantSweep *sweep, double *partials, int block_count, double *slots) {
    if (block_count > 0)
        reduce_blocks(sweep, partials, block_count);
    for (int32_t i = 0; i < sweep->reduction_count; i++) {
        const CourantReduction *reduction = &sweep->reductions[i];
        slots[reduction->slot] = block_count > 0 ? partials[i] : identity(reduction->kind);
    }
}
