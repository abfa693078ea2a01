// One use of a kernel: its arguments in order, one launch or several, and then the results of its reductions.
#pragma once

#include "runtime/opencl/programs.h"

typedef struct Call {
    Accelerator *a;
    const Kernel *kernel; // null if the accelerator has failed
    KernelFrame frame;
    uint32_t argument_count;
    int reduction_count;
    int slow_axis;   // 0 for a kernel that loops with EACH_ELEMENT
    int most_groups; // in a launch
} Call;

// Gives the kernel its FRAME.
Call call_begin(Accelerator *a, const char *source, const char *name, int reduction_count);

void call_add_array(Call *call, const CourantArray *array, bool writes);
void call_add_memory(Call *call, OclMemory *memory);
void call_add_int(Call *call, int32_t number);
void call_add_long(Call *call, int64_t number);
void call_add_float(Call *call, float number);
void call_add_wide(Call *call, double number);

// For a kernel that loops with EACH_COLUMN or EACH_ELEMENT.
void call_sweep(Call *call, const CourantBox *box);

// For one that loops with EACH_POINT_OF, over so many parts of at most so many points.
void call_deal(Call *call, const CourantBox *box, int part_count, int64_t points);

// For one that shares out its work itself, among at most so many work-groups.
void call_groups(Call *call, int64_t group_count);

// Waits, and joins what the launches have left for the sweep's reductions.
void call_reduce(Call *call, const CourantSweep *sweep, double *slots);
double call_result(Call *call, CourantReduce kind); // the same for a kernel with one
