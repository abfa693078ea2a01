// Kernels, built when they are first needed. Their binaries are kept where compiled models are.
#pragma once

#include "runtime/opencl/accelerator.h"

typedef struct Kernel {
    struct Kernel *next;
    const char *source, *name; // which it is known by: their addresses, not their texts
    OclKernel *handle;
    size_t group_items; // a power of two
} Kernel;

// `source` follows the prelude. Gives null on failure.
const Kernel *programs_kernel(Accelerator *a, const char *source, const char *name);

void programs_close(Accelerator *a);
