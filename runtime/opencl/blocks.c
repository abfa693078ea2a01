#include "runtime/opencl/blocks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/wording.h"

bool block_fits(Accelerator *a, double size, int32_t count, const char *purpose) {
    const DeviceFacts *device = &a->device;
    const double needed = a->allocated_bytes + (size * count);
    const char *way_out =
        a->point_size == sizeof(float) ? "use fewer cells" : "use fewer cells or single precision";
    if (!accelerator_is_sound(a))
        return false;
    if (needed > (double)device->memory)
        return fail(&a->error, STATUS_RUN_FAILED,
                    "%s needs %s of device memory, but '%s' has %s; %s, or --backend cpu", purpose,
                    wording_bytes(needed).text, device->name, wording_bytes((double)device->memory).text,
                    way_out);
    return size <= (double)device->largest_block ||
           fail(&a->error, STATUS_RUN_FAILED,
                "%s needs %s of device memory in one piece, but '%s' gives at most %s; %s, or --backend cpu",
                purpose, wording_bytes(size).text, device->name,
                wording_bytes((double)device->largest_block).text, way_out);
}

double block_room(const Accelerator *a) {
    return fmin((double)a->device.largest_block, (double)a->device.memory - a->allocated_bytes);
}

static DeviceBlock create(Accelerator *a, size_t size, const void *bytes) {
    if (!block_fits(a, (double)size, 1, "this run"))
        return (DeviceBlock){0};
    OclStatus status = OCL_SUCCESS;
    OclMemory *memory = a->cl->CreateBuffer(
        a->context, OCL_MEM_READ_WRITE | (bytes ? OCL_MEM_COPY_HOST_PTR : 0), size, bytes, &status);
    if (!accelerator_check(a, status, "clCreateBuffer"))
        return (DeviceBlock){0};
    a->allocated_bytes += (double)size;
    return (DeviceBlock){memory, size};
}

DeviceBlock block_create(Accelerator *a, size_t size) {
    const DeviceBlock block = create(a, size ? size : sizeof(uint32_t), NULL);
    block_fill(a, block, 0);
    return block;
}

DeviceBlock block_copy_of(Accelerator *a, const void *bytes, size_t size) {
    return size ? create(a, size, bytes) : block_create(a, 0);
}

// The driver keeps it until the kernels that are queued have done with it.
void block_release(Accelerator *a, DeviceBlock *block) {
    ACCELERATOR_RELEASE(a, MemObject, block->memory);
    a->allocated_bytes -= (double)block->size;
    *block = (DeviceBlock){0};
}

void block_fill(Accelerator *a, DeviceBlock block, uint32_t word) {
    (void)ACCELERATOR_CALL(a, EnqueueFillBuffer, a->queue, block.memory, &word, sizeof word, 0, block.size, 0,
                           NULL, NULL);
}

bool block_read(Accelerator *a, DeviceBlock block, size_t offset, size_t size, void *bytes) {
    accelerator_count_wait(a);
    return ACCELERATOR_CALL(a, EnqueueReadBuffer, a->queue, block.memory, true, offset, size, bytes, 0, NULL,
                            NULL);
}

void block_write(Accelerator *a, DeviceBlock block, size_t offset, size_t size, const void *bytes) {
    if (ACCELERATOR_CALL(a, EnqueueWriteBuffer, a->queue, block.memory, true, offset, size, bytes, 0, NULL,
                         NULL))
        accelerator_count_wait(a);
}

// Floats are widened in place, from the last.
bool block_read_wide(Accelerator *a, DeviceBlock block, size_t count, double *numbers) {
    if (!block_read(a, block, 0, count * accelerator_wide_size(a), numbers))
        return false;
    for (size_t i = count; !a->device.has_doubles && i-- > 0;) {
        float number = 0;
        memcpy(&number, (const char *)numbers + (i * sizeof number), sizeof number);
        numbers[i] = number;
    }
    return true;
}

void block_write_wide(Accelerator *a, DeviceBlock block, size_t first, size_t count, const double *numbers) {
    const size_t size = accelerator_wide_size(a);
    float *narrow = a->device.has_doubles ? NULL : accelerator_allocate(a, count * size);
    for (size_t i = 0; narrow && i < count; i++)
        narrow[i] = (float)numbers[i];
    block_write(a, block, first * size, count * size, narrow ? (const void *)narrow : numbers);
    free(narrow);
}
