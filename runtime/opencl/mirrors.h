// The device's copies of what the runtime knows by an address on the host.
//
// An array's true values are on the device. Its memory on the host is only a place to fetch boxes to and to
// publish them from, and takes up no pages until that happens.
#pragma once

#include "runtime/opencl/accelerator.h"

// Zeros at first. `writes` says that a kernel is about to change it.
OclMemory *mirror_of_array(Accelerator *a, const CourantArray *array, bool writes);

// Of a list that does not change until it is forgotten.
OclMemory *mirror_of_list(Accelerator *a, const void *bytes, size_t size);

void mirror_fetch(Accelerator *a, const CourantArray *array, const CourantBox *box);
void mirror_publish(Accelerator *a, const CourantArray *array, const CourantBox *box);

// Before this memory of the host is freed.
void mirrors_forget(Accelerator *a, const void *start, size_t size);
