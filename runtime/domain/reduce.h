#pragma once

#include "runtime/include/abi.h"

// Folds the blocks' partial results, which it overwrites, into the sweep's slots. Each block has one for each
// reduction, side by side. No blocks at all give the identities.
void reduce_partials(const CourantSweep *sweep, double *partials, int block_count, double *slots);
void reduce_blocks(const CourantSweep *sweep, double *partials, int block_count); // into the first's
