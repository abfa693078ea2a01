// Brings to each rank the points of an array that it needs and others own.
//
// Every rank maps the whole of every array, but touches only its own part and what it has been sent. So a
// point has one address everywhere, kernels need know nothing of ranks, and a halo may be of any depth.
#pragma once

#include "runtime/cluster/cluster.h"
#include "runtime/domain/split.h"

// What every rank needs, in such a form that each can work out what the others do. Start from its own part of
// `within`; a rank that has none needs nothing. Along each axis, `low` and `high` are added to the ends of
// that, or if `is_absolute` they are the range itself.
typedef struct Need {
    CourantBox within;
    int64_t low[COURANT_MAX_AXES], high[COURANT_MAX_AXES];
    bool is_absolute[COURANT_MAX_AXES];
    bool wraps; // the periodic images of that are needed too
    // If there are any, a rank's part is first widened to the nearest of these rising indices.
    const int64_t *marks[COURANT_MAX_AXES];
    int mark_count[COURANT_MAX_AXES];
} Need;

Need need_around(const int64_t depth[COURANT_MAX_AXES]); // each rank's own part
Need need_everywhere(const CourantBox *box);

// What this rank starts from.
CourantBox need_part(const Split *split, const Need *need);

typedef struct Exchange {
    Cluster *cluster;
    const Split *split;

    struct Parcel *parcels;
    int parcel_count, parcel_capacity;
    char *bytes;
    size_t byte_capacity, halo_bytes; // halos come again and again, so room for them is kept
    bool is_due, is_under_way, has_halos;

    struct Halo *halos; // that are still valid
    int halo_count;

    int64_t rounds;
} Exchange;

bool exchange_open(Exchange *exchange, Cluster *cluster, const Split *split);
void exchange_close(Exchange *exchange);

// Adds to the next round. What arrives goes to the same indices of `to`, which may be `from`.
void exchange_add(Exchange *exchange, const CourantArray *from, const CourantArray *to, size_t point_size,
                  const Need *need);

// The same for need_around, unless the array has had that since it was last changed.
void exchange_add_halo(Exchange *exchange, const CourantArray *array, size_t point_size,
                       const int64_t depth[COURANT_MAX_AXES], bool wraps);
void exchange_note_change(Exchange *exchange, const CourantArray *array);
void exchange_forget_halos(Exchange *exchange);

// The arrays may be changed once it has begun, and the points that arrive read once it has finished. Neither
// does anything if nothing has been added; the second begins it, if need be.
void exchange_begin(Exchange *exchange);
void exchange_finish(Exchange *exchange);

// A whole round, after which the first rank has all of the box in `to`. The others leave theirs alone.
void exchange_gather(Exchange *exchange, const CourantArray *from, const CourantArray *to, size_t point_size,
                     const CourantBox *box);

void copy_box(const CourantArray *to, const CourantArray *from, const CourantBox *box, size_t point_size);

// An array that has just the points of a box, x running fastest.
CourantArray dense_array(void *values, const CourantBox *box, size_t point_size);
