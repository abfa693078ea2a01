// Values that a watch forbids. Kernels note them on the device, and the host asks only when it waits anyway.
#pragma once

#include "runtime/opencl/accelerator.h"

// A watch in one launch.
typedef struct Vigilance {
    const CourantWatch *watch;
    double time, steps;
} Vigilance;

typedef struct Alarm {
    Vigilance vigilance; // whose watch is null if none has sounded
    int64_t point[COURANT_MAX_AXES];
    double value;
} Alarm;

// Whether they must be read before this sweep is queued. That also keeps the queue short enough for Ctrl-C.
bool alarms_are_due(const Accelerator *a, const CourantSweep *sweep);

// Gives the first of the sweep's alarms, or 0 if it has none.
int alarms_set(Accelerator *a, const CourantSweep *sweep, const double *slots);

// Gives the earliest that has sounded, and frees them all.
Alarm alarms_read(Accelerator *a);
