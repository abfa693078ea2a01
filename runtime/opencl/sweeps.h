// A model's own kernels.
#pragma once

#include "runtime/opencl/accelerator.h"

// `window` is as a Device's. Only a sweep with reductions is waited for.
void sweeps_enqueue(Accelerator *a, CourantContext *context, const CourantLaunch *launch,
                    const CourantNumber *numbers, const CourantBox *window);
