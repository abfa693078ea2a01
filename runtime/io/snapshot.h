// A copy of a frame that stays as it is while the run goes on.
#pragma once

#include <stddef.h>

#include "runtime/io/frame.h"

typedef struct Snapshot {
    const char *name; // of the file that it is for
    Frame frame;      // its items' names and its coordinates never change, so they are not copied
    FrameItem items[];
} Snapshot;

size_t snapshot_size(const char *name, const Frame *frame);

// One allocation, for the caller to free; or null.
Snapshot *snapshot_take(const char *name, const Frame *frame);
