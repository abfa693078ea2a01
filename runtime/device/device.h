// Runs sweeps and periodic copies on the CPU's cores.
#pragma once

#include "runtime/base/pool.h"
#include "runtime/cluster/exchange.h"
#include "runtime/device/tile_size.h"
#include "runtime/domain/storage.h"

// What some sweeps have read and written.
typedef struct Readings {
    bool *buffers, *written; // by number
    int64_t reach[COURANT_MAX_AXES];
    bool is_anywhere; // some point was not one of a stencil
} Readings;

typedef struct Device {
    const Domain *domain;
    const Storage *storage;
    Exchange *exchange; // null unless the grid is split
    bool keeps_bits;    // of sums, whatever the split
    bool has_run_on;    // past the sweep in which another rank stored what is forbidden
    // While this is set, only the points in it and in its periodic images are computed, and reductions keep
    // the values that they last had over the whole grid. That lets a small part of a large grid be studied.
    const CourantBox *window;
    bool kept_reduction; // set when one does so
    Readings *reads;     // to add to, or null
    // While this is set, its points are left alone, since tiles have been there. Each rank then knows only of
    // the forbidden values that it has stored itself.
    const CourantBox *core;

    ThreadPool *pool;
    int thread_count;
    int team;       // how many threads the costliest sweep so far was worth
    bool is_shared; // whether the grid's rows were last in the caches of the whole team
    int64_t cell_count;
    double streaming_bytes;

    bool tiles; // sweeps are put off, and the next two are in use
    TileSizer sizer;
    Backlog backlog;
    int64_t tiled_sweeps, tiled_passes;

    // Scratch, which grows when a wider sweep first comes.
    CourantArray *arrays;
    double *partials;
    int32_t array_capacity, reduction_capacity;
} Device;

typedef enum SweepOutcome { SWEEP_DONE, SWEEP_STORED_FORBIDDEN, SWEEP_OUT_OF_MEMORY } SweepOutcome;

// `threads` is 0 for all that the process may use. Returns false if memory runs out.
bool device_open(Device *device, const Domain *domain, const Storage *storage, int threads);
bool device_start_tiling(Device *device, int32_t slot_count, int64_t lanes); // if that pays; false likewise
void device_close(Device *device);

SweepOutcome device_sweep(Device *device, CourantContext *context, const CourantSweep *sweep);
void device_wrap(Device *device, const CourantArray *array, int axis, const CourantExtent *extent);

void device_fold(Device *device, const CourantArray *array, int axis, const CourantExtent *extent);

// The same for a task that was put off. A sweep returns false if it stored a forbidden value.
bool device_sweep_arrays(Device *device, const CourantContext *context, const CourantSweep *sweep,
                         const CourantArray *arrays);
void device_wrap_box(Device *device, const CourantArray *array, int axis, const CourantBox *box);
void device_copy_images(const Device *device, const CourantArray *array, int axis,
                        const CourantBox *box); // on this thread

// Returns false if the chore cannot be put off, or not until the backlog has been run and cleared.
bool device_put_off(Device *device, const CourantContext *context, const Chore *chore);
// Gives the first task that stored a forbidden value, or null.
const Task *device_run_backlog(Device *device);

// How many threads should share a box, at `cost` operations for each point.
int device_share_count(Device *device, const CourantBox *box, int32_t cost);
