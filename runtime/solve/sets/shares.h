// Sharing a job among the run's threads.
#pragma once

#include "runtime/solve/algebra/vector.h"

typedef struct Range {
    int64_t first, end;
} Range;

static inline Range range_of_share(int64_t count, int share, int share_count) {
    return (Range){count * share / share_count, count * (share + 1) / share_count};
}

// As many as so many operations are worth.
static inline int share_count_for(const Space *space, double operations) {
    const double least_share = 1e5;
    return (int)fmax(1, fmin(space->run->device.thread_count, operations / least_share));
}

static inline void share_out(const Space *space, PoolJob *job, void *argument, double operations) {
    thread_pool_run(space->run->device.pool, job, argument, share_count_for(space, operations));
}
