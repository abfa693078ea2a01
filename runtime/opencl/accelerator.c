#include "runtime/opencl/accelerator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/domain/coordinates.h"
#include "runtime/opencl/blocks.h"
#include "runtime/opencl/mirrors.h"
#include "runtime/opencl/programs.h"
#include "runtime/opencl/sorter.h"

// Kernels index with 32 bits, which GPUs are much quicker at. This leaves room to step past the end.
static const double most_points = 2e9;

bool accelerator_check(Accelerator *a, OclStatus status, const char *function) {
    if (status == OCL_SUCCESS || !accelerator_is_sound(a))
        return accelerator_is_sound(a);
    const bool lacks_memory = status == OCL_MEM_OBJECT_ALLOCATION_FAILURE || status == OCL_OUT_OF_RESOURCES ||
                              status == OCL_OUT_OF_HOST_MEMORY || status == OCL_INVALID_BUFFER_SIZE;
    return fail(&a->error, STATUS_RUN_FAILED, "OpenCL failed on '%s': %s gave %s; %s, or use --backend cpu",
                a->device.name, function, opencl_status_name(status).text,
                lacks_memory ? "its memory may be full: use fewer cells, end other programs that use it"
                             : "try another --device");
}

void *accelerator_allocate(Accelerator *a, size_t size) {
    void *memory = accelerator_is_sound(a) ? calloc(1, size) : NULL;
    if (!memory && accelerator_is_sound(a))
        fail_for_memory(&a->error);
    return memory;
}

void accelerator_wait(Accelerator *a) {
    if (ACCELERATOR_CALL(a, Finish, a->queue))
        accelerator_count_wait(a);
}

// ---- Opening ----

static bool is_fit(const DeviceFacts *device, bool needs_doubles, Error *error) {
    if (strstr(device->language, "C 1.0") || strstr(device->language, "C 1.1"))
        return fail(error, STATUS_RUN_FAILED,
                    "'%s' has %.40s, and Courant needs 1.2; update its driver, or choose another --device",
                    device->name, device->language);
    return device->has_doubles || !needs_doubles ||
           fail(error, STATUS_RUN_FAILED,
                "'%s' has no double precision; add 'option precision = single' to the model, or choose "
                "another "
                "--device ('courant devices' lists them)",
                device->name);
}

static bool find_device(Accelerator *a, const char *wanted, bool needs_doubles) {
    DeviceList list;
    const DeviceFacts *device =
        devices_list(&list, &a->error) ? devices_choose(&list, wanted, &a->error) : NULL;
    if (device && is_fit(device, needs_doubles, &a->error))
        a->device = *device;
    free(list.items);
    return accelerator_is_sound(a);
}

static void connect(Accelerator *a) {
    const intptr_t properties[] = {OCL_CONTEXT_PLATFORM, (intptr_t)a->device.platform, 0};
    OclStatus status = OCL_SUCCESS;
    a->context = a->cl->CreateContext(properties, 1, &a->device.device, NULL, NULL, &status);
    if (!accelerator_check(a, status, "clCreateContext"))
        return;
    a->queue = a->cl->CreateCommandQueue(a->context, a->device.device, 0, &status);
    accelerator_check(a, status, "clCreateCommandQueue");
}

// COURANT_OPENCL_SHAPE lets a CPU run the kernels that a GPU would.
static bool runs_in_rows(const DeviceFacts *device) {
    const char *shape =
        getenv("COURANT_OPENCL_SHAPE"); // NOLINT(concurrency-mt-unsafe): the runtime never sets one
    if (shape && *shape)
        return strcmp(shape, "cpu") == 0;
    return !(device->type & (OCL_DEVICE_TYPE_GPU | OCL_DEVICE_TYPE_ACCELERATOR));
}

Accelerator *accelerator_open(const char *wanted, bool needs_doubles, Error *error) {
    Accelerator *a = calloc(1, sizeof *a);
    if (!a) {
        fail_for_memory(error);
        return NULL;
    }
    a->cl = opencl_api();
    if (find_device(a, wanted, needs_doubles))
        connect(a);
    a->in_rows = runs_in_rows(&a->device);
    if (accelerator_is_sound(a))
        return a;
    *error = accelerator_close(a);
    return NULL;
}

// ---- The grid ----

static size_t table_length(const DomainAxis *axis) {
    return (size_t)coordinates_bytes(axis) / sizeof(double);
}

void accelerator_give_tables(Accelerator *a, const double *lookups, size_t lookup_length) {
    const DomainAxis *axes = a->domain->axes;
    const size_t length = table_length(&axes[0]) + table_length(&axes[1]) + table_length(&axes[2]);
    block_release(a, &a->tables);
    a->tables = block_create(a, (length + lookup_length) * accelerator_wide_size(a));
    a->frame.lookups = (int)length;
    if (lookup_length > 0)
        block_write_wide(a, a->tables, length, lookup_length, lookups);
    size_t start = 0;
    for (int i = 0; i < COURANT_MAX_AXES; start += table_length(&axes[i++])) {
        a->frame.cells[i] = (int)axes[i].cells;
        for (int place = 0; place < 2; place++) {
            a->frame.tables[i][place] =
                (int)start + (int)(axes[i].coordinates.straight[place] - axes[i].tables);
            a->frame.tables[i][2 + place] =
                (int)start + (int)(axes[i].coordinates.wrapped[place] - axes[i].tables);
        }
        block_write_wide(a, a->tables, start, table_length(&axes[i]), axes[i].tables);
    }
}

bool accelerator_lay_out(Accelerator *a, const Domain *domain, const Storage *storage, int32_t array_count) {
    const double bytes = storage_bytes(storage, domain, 1);
    const DomainAxis *axes = domain->axes;
    const double longest = (double)index_max(axes[0].cells, index_max(axes[1].cells, axes[2].cells));
    if ((double)domain->largest_set > most_points / 8)
        return fail(&a->error, STATUS_RUN_FAILED,
                    "a set on an OpenCL device has at most %.0f elements; use fewer, or --backend cpu",
                    most_points / 8);
    if (bytes / (double)storage->point_size > most_points || longest > most_points / 8)
        return fail(
            &a->error, STATUS_RUN_FAILED,
            "a grid on an OpenCL device has at most %.0f points, and an eighth of that along one axis; use "
            "fewer cells, or --backend cpu",
            most_points);
    a->point_size = storage->point_size;
    if (!block_fits(a, bytes, array_count, domain->axis_count ? "this grid" : "this model"))
        return false;
    const ArrayLayout layout = storage_layout(storage, domain);
    a->domain = domain;
    a->array_size = (size_t)bytes;
    a->frame =
        (KernelFrame){.origin = (int)layout.origin, .row = (int)layout.row, .plane = (int)layout.plane};
    return true;
}

Error accelerator_close(Accelerator *a) {
    if (a->queue)
        accelerator_check(a, a->cl->Finish(a->queue), "clFinish");
    programs_close(a);
    sorter_close(a);
    mirrors_forget(a, NULL, SIZE_MAX);
    block_release(a, &a->tables);
    block_release(a, &a->alarms);
    block_release(a, &a->partials);
    ACCELERATOR_RELEASE(a, CommandQueue, a->queue);
    ACCELERATOR_RELEASE(a, Context, a->context);
    const Error error = a->error;
    free(a->host_partials);
    free(a->vigilance);
    free(a);
    return error;
}
