// A program's sweeps and periodic copies as kernels in OpenCL C. All else stays with the host's code.
#pragma once

#include "compiler/ir/program.h"

typedef LIST(int32_t) BufferList;
typedef LIST(CourantJointTable) JointTableList;

// What takes the place of a sweep, or of several walls and periodic copies in a row.
typedef struct DeviceLaunch {
    int statement_count;
    CourantLaunch abi; // all but its sweep, its source and its joints' tables
    IrSweep whole;     // the hull, the stores and the reductions of all the statements
    BufferList buffers;
    LIST(CourantFootprint) footprints; // by buffer
    JointTableList joint_tables;
    IrExprList numbers; // that the host computes, since they are the same at all points
} DeviceLaunch;

typedef struct DeviceCode {
    const char *source; // to follow the runtime's prelude
    Table launches;     // by the address of their first statement
    int most_numbers;
} DeviceCode;

DeviceCode opencl_translate(Program *program);

// Null for a statement that the host must do.
const DeviceLaunch *opencl_launch_at(const DeviceCode *code, const IrStmt *stmt);

// With the prelude, so that any compiler of OpenCL C takes it.
const char *opencl_whole_source(Program *program);
