// One sweep on its way, as sweep.c and ranks.c share it.
#pragma once

#include <stdatomic.h>

#include "runtime/device/device.h"
#include "runtime/domain/partition.h"

typedef struct Launch {
    Device *device;
    const CourantContext *context;
    const CourantSweep *sweep;
    const CourantArray *arrays;
    CourantBox box;
    Blocks blocks;
    const CourantBox *only; // if not null, blocks that lie outside it are left out
    bool is_streaming;
    atomic_bool stored_forbidden;
    atomic_int next_block;
} Launch;

// Computes its box, or what of that is in the device's window. Gives how many partial results that leaves.
int launch_compute(Launch *launch);

// The same when the grid is split (ranks.c). The results, and `stored_forbidden`, are then those of all
// ranks.
int launch_among_ranks(Launch *launch);
