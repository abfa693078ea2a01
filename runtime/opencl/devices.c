#include "runtime/opencl/devices.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, MOST_DIMENSIONS = 16 };

static const char how_to_install[] =
    "install your GPU's OpenCL driver, or pocl-opencl-icd to run OpenCL on the CPU; or use --backend cpu";

// ---- Listing ----

static OclStatus describe(const OpenCl *cl, DeviceFacts *facts) {
    uint64_t singles = 0, doubles = 0;
    size_t along[MOST_DIMENSIONS] = {0};
    const struct {
        uint32_t what;
        void *answer;
        size_t size;
    } questions[] = {
        {OCL_DEVICE_NAME, facts->name, sizeof facts->name},
        {OCL_DRIVER_VERSION, facts->driver, sizeof facts->driver},
        {OCL_DEVICE_OPENCL_C_VERSION, facts->language, sizeof facts->language},
        {OCL_DEVICE_TYPE, &facts->type, sizeof facts->type},
        {OCL_DEVICE_GLOBAL_MEM_SIZE, &facts->memory, sizeof facts->memory},
        {OCL_DEVICE_MAX_MEM_ALLOC_SIZE, &facts->largest_block, sizeof facts->largest_block},
        {OCL_DEVICE_MAX_COMPUTE_UNITS, &facts->units, sizeof facts->units},
        {OCL_DEVICE_MAX_WORK_GROUP_SIZE, &facts->most_items, sizeof facts->most_items},
        {OCL_DEVICE_MAX_WORK_ITEM_SIZES, along, sizeof along},
        {OCL_DEVICE_SINGLE_FP_CONFIG, &singles, sizeof singles},
    };
    OclStatus status = cl->GetPlatformInfo(facts->platform, OCL_PLATFORM_NAME, sizeof facts->platform_name,
                                           facts->platform_name, NULL);
    for (size_t i = 0; status == OCL_SUCCESS && i < sizeof questions / sizeof *questions; i++)
        status =
            cl->GetDeviceInfo(facts->device, questions[i].what, questions[i].size, questions[i].answer, NULL);
    if (status == OCL_SUCCESS) {
        status =
            cl->GetDeviceInfo(facts->device, OCL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
        status = status == OCL_INVALID_VALUE ? OCL_SUCCESS : status; // as some answer that have none
    }
    memcpy(facts->most_items_along, along, sizeof facts->most_items_along);
    facts->has_doubles = doubles != 0;
    facts->divides_exactly = singles & OCL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    return status;
}

static OclStatus add_devices(const OpenCl *cl, OclPlatform *platform, DeviceList *list) {
    OclDevice *devices[MOST_DEVICES];
    uint32_t count = 0;
    OclStatus status =
        cl->GetDeviceIDs(platform, OCL_DEVICE_TYPE_CPU | OCL_DEVICE_TYPE_GPU | OCL_DEVICE_TYPE_ACCELERATOR,
                         MOST_DEVICES, devices, &count);
    for (uint32_t i = 0; status == OCL_SUCCESS && i < count && list->count < MOST_DEVICES; i++) {
        DeviceFacts *facts = &list->items[list->count];
        *facts = (DeviceFacts){.platform = platform, .device = devices[i], .number = list->count};
        status = describe(cl, facts);
        list->count += status == OCL_SUCCESS;
    }
    return status == OCL_DEVICE_NOT_FOUND ? OCL_SUCCESS : status;
}

static void note_fault(DeviceList *list, OclStatus status) {
    if (status != OCL_SUCCESS && status != OCL_PLATFORM_NOT_FOUND_KHR)
        fail(&list->fault, STATUS_RUN_FAILED, "an OpenCL driver failed to list its devices (%s)",
             opencl_status_name(status).text);
}

// Some drivers start up on the first question, and not safely if two threads ask it.
static uint32_t add_platforms(const OpenCl *cl, DeviceList *list) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    OclPlatform *platforms[MOST_PLATFORMS];
    uint32_t count = 0;
    pthread_mutex_lock(&lock);
    const OclStatus status = cl->GetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    note_fault(list, status);
    for (uint32_t i = 0; status == OCL_SUCCESS && i < count && i < MOST_PLATFORMS; i++)
        note_fault(list, add_devices(cl, platforms[i], list));
    pthread_mutex_unlock(&lock);
    return status == OCL_SUCCESS ? count : 0;
}

bool devices_list(DeviceList *list, Error *error) {
    *list = (DeviceList){0};
    const OpenCl *cl = opencl_api();
    if (!cl)
        return fail(error, STATUS_RUN_FAILED,
                    "there is no OpenCL 1.2 here (libOpenCL.so.1 did not load); unless memory is short, %s",
                    how_to_install);
    list->items = calloc(MOST_DEVICES, sizeof *list->items);
    if (!list->items)
        return fail_for_memory(error);
    const uint32_t platform_count = add_platforms(cl, list);
    const char *lack = platform_count ? "no OpenCL platform has a device" : "there is no OpenCL platform";
    return list->count > 0 || fail(error, STATUS_RUN_FAILED, "%.200s; %s",
                                   list->fault.status ? list->fault.message : lack, how_to_install);
}

// ---- Choosing ----

const char *device_kind(const DeviceFacts *facts) {
    if (facts->type & OCL_DEVICE_TYPE_GPU)
        return "GPU";
    return facts->type & OCL_DEVICE_TYPE_CPU ? "CPU" : "accelerator";
}

static bool is_called(const DeviceFacts *facts, const char *wanted) {
    if (strspn(wanted, "0123456789") == strlen(wanted) && strlen(wanted) <= 2) // "4090" is part of a name
        return strtol(wanted, NULL, 10) == facts->number;
    return strcasestr(facts->name, wanted) || strcasestr(facts->platform_name, wanted) ||
           strcasecmp(device_kind(facts), wanted) == 0;
}

const DeviceFacts *devices_choose(const DeviceList *list, const char *wanted, Error *error) {
    char names[600] = "";
    for (const DeviceFacts *facts = list->items; facts < list->items + list->count; facts++) {
        if (wanted ? is_called(facts, wanted) : facts->type & OCL_DEVICE_TYPE_GPU)
            return facts;
        const size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%d (%.100s)", length ? ", " : "", facts->number,
                 facts->name);
    }
    if (wanted)
        fail(error, STATUS_BAD_INPUT, "there is no OpenCL device '%.100s'; --device takes %s%s%.200s", wanted,
             names, list->fault.status ? "; " : "", list->fault.message);
    return wanted ? NULL : list->items;
}
