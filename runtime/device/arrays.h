// Arrays as a whole, wherever their points are: on the host, on an OpenCL device or among ranks.
#pragma once

#include "runtime/domain/storage.h"

// Points `buffers` at zeros. A buffer takes up no memory until it is written.
bool storage_map(Storage *storage, const Domain *domain, CourantArray *buffers, int32_t buffer_count,
                 Error *error);
void storage_unmap(Storage *storage);

// Whoever reads points by their address fetches them first, and whoever writes them publishes them
// afterwards. The functions below do so themselves.
//
// On a split grid, all ranks call each of these together. A fetch gives every one of them the whole box, so
// what must scale works on its own part instead (split_own), which is always at hand.
void storage_fetch(const Storage *storage, const CourantArray *array, const CourantBox *box);
void storage_publish(const Storage *storage, const CourantArray *array, const CourantBox *box);

// These copy a box of an array to and from a dense list of doubles, x running fastest.
void storage_read(const Storage *storage, const CourantArray *array, const CourantBox *box, double *values);
void storage_write(const Storage *storage, const CourantArray *array, const CourantBox *box,
                   const double *values);

// The greatest size of a finite value in a box.
double storage_largest(const Storage *storage, const CourantArray *array, const CourantBox *box);

// The greatest difference between two arrays there, NaN aside.
double storage_distance(const Storage *storage, const CourantArray *x, const CourantArray *y,
                        const CourantBox *box);

// It may copy other points too.
void storage_copy(const Storage *storage, const CourantArray *to, const CourantArray *from,
                  const CourantBox *box);
