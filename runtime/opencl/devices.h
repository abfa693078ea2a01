// The OpenCL devices of this machine, and the choice among them.
#pragma once

#include "runtime/base/error.h"
#include "runtime/opencl/api.h"

typedef struct DeviceFacts {
    OclPlatform *platform;
    OclDevice *device;
    int number; // in the list
    char name[256], platform_name[256], driver[256], language[256];
    uint64_t type, memory, largest_block; // the last two in bytes
    uint32_t units;
    size_t most_items, most_items_along[2]; // in a work-group
    bool has_doubles, divides_exactly;
} DeviceFacts;

typedef struct DeviceList {
    DeviceFacts *items; // for the caller to free
    int count;
    Error fault; // of a driver that did not answer, and whose devices are therefore missing
} DeviceList;

// Fails if there are none.
bool devices_list(DeviceList *list, Error *error);

// `wanted` is a device's number, or a part of its name or of its platform's. Null takes the first GPU, or
// else the first of all. Gives null on failure.
const DeviceFacts *devices_choose(const DeviceList *list, const char *wanted, Error *error);

const char *device_kind(const DeviceFacts *facts);
