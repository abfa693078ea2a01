// Plain memory on the device. Offsets and sizes are in bytes, and every transfer waits until it is done.
#pragma once

#include "runtime/opencl/accelerator.h"

// Fails unless there is room for so many more blocks of this size.
bool block_fits(Accelerator *a, double size, int32_t count, const char *purpose);

double block_room(const Accelerator *a); // for one more

DeviceBlock block_create(Accelerator *a, size_t size);                     // zeros
DeviceBlock block_copy_of(Accelerator *a, const void *bytes, size_t size); // which does not wait
void block_release(Accelerator *a, DeviceBlock *block);

void block_fill(Accelerator *a, DeviceBlock block, uint32_t word);
bool block_read(Accelerator *a, DeviceBlock block, size_t offset, size_t size, void *bytes);
void block_write(Accelerator *a, DeviceBlock block, size_t offset, size_t size, const void *bytes);

// The same in numbers of the kernels' type `wide`.
bool block_read_wide(Accelerator *a, DeviceBlock block, size_t count, double *numbers);
void block_write_wide(Accelerator *a, DeviceBlock block, size_t first, size_t count, const double *numbers);
