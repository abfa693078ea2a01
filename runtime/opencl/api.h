// The part of OpenCL 1.2 that the runtime uses. It is declared here and loaded on first use, so that Courant
// builds and runs where there is no OpenCL.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct OclPlatform OclPlatform;
typedef struct OclDevice OclDevice;
typedef struct OclContext OclContext;
typedef struct OclQueue OclQueue;
typedef struct OclMemory OclMemory;
typedef struct OclProgram OclProgram;
typedef struct OclKernel OclKernel;
typedef int32_t OclStatus;

// Each is the standard's, with OCL_ for CL_. A test compares them with Khronos's header.
#define OCL_STATUSES(X)                                                                                      \
    X(SUCCESS, 0)                                                                                            \
    X(DEVICE_NOT_FOUND, -1)                                                                                  \
    X(DEVICE_NOT_AVAILABLE, -2)                                                                              \
    X(COMPILER_NOT_AVAILABLE, -3)                                                                            \
    X(MEM_OBJECT_ALLOCATION_FAILURE, -4)                                                                     \
    X(OUT_OF_RESOURCES, -5)                                                                                  \
    X(OUT_OF_HOST_MEMORY, -6)                                                                                \
    X(BUILD_PROGRAM_FAILURE, -11)                                                                            \
    X(INVALID_VALUE, -30)                                                                                    \
    X(INVALID_COMMAND_QUEUE, -36)                                                                            \
    X(INVALID_BUILD_OPTIONS, -43)                                                                            \
    X(INVALID_KERNEL_ARGS, -52)                                                                              \
    X(INVALID_WORK_GROUP_SIZE, -54)                                                                          \
    X(INVALID_BUFFER_SIZE, -61)                                                                              \
    X(PLATFORM_NOT_FOUND_KHR, -1001)

#define OCL_CONSTANTS(X)                                                                                     \
    X(PLATFORM_NAME, 0x0902)                                                                                 \
    X(DEVICE_TYPE, 0x1000)                                                                                   \
    X(DEVICE_MAX_COMPUTE_UNITS, 0x1002)                                                                      \
    X(DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)                                                                    \
    X(DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)                                                                    \
    X(DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)                                                                     \
    X(DEVICE_SINGLE_FP_CONFIG, 0x101B)                                                                       \
    X(DEVICE_GLOBAL_MEM_SIZE, 0x101F)                                                                        \
    X(DEVICE_NAME, 0x102B)                                                                                   \
    X(DRIVER_VERSION, 0x102D)                                                                                \
    X(DEVICE_DOUBLE_FP_CONFIG, 0x1032)                                                                       \
    X(DEVICE_OPENCL_C_VERSION, 0x103D)                                                                       \
    X(CONTEXT_PLATFORM, 0x1084)                                                                              \
    X(PROGRAM_BINARY_SIZES, 0x1165)                                                                          \
    X(PROGRAM_BINARIES, 0x1166)                                                                              \
    X(PROGRAM_BUILD_LOG, 0x1183)                                                                             \
    X(KERNEL_WORK_GROUP_SIZE, 0x11B0)                                                                        \
    X(DEVICE_TYPE_CPU, 2)                                                                                    \
    X(DEVICE_TYPE_GPU, 4)                                                                                    \
    X(DEVICE_TYPE_ACCELERATOR, 8)                                                                            \
    X(FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 128)                                                                 \
    X(MEM_READ_WRITE, 1)                                                                                     \
    X(MEM_COPY_HOST_PTR, 32)

#define OCL_ENUMERATE(name, value) OCL_##name = (value),
enum { OCL_STATUSES(OCL_ENUMERATE) OCL_CONSTANTS(OCL_ENUMERATE) };

#define OCL_QUESTION uint32_t what, size_t size, void *answer, size_t *answer_size
#define OCL_EVENTS uint32_t wait_count, const void *waits, void *event
#define OCL_RECTANGLE                                                                                        \
    OclQueue *, OclMemory *, uint32_t blocks, const size_t *start, const size_t *host_start,                 \
        const size_t *region, size_t row, size_t slice, size_t host_row, size_t host_slice

// clang-format off
#define OCL_FUNCTIONS(X) \
    X(OclStatus, GetPlatformIDs, uint32_t, OclPlatform **, uint32_t *) \
    X(OclStatus, GetPlatformInfo, OclPlatform *, OCL_QUESTION) \
    X(OclStatus, GetDeviceIDs, OclPlatform *, uint64_t types, uint32_t, OclDevice **, uint32_t *) \
    X(OclStatus, GetDeviceInfo, OclDevice *, OCL_QUESTION) \
    X(OclContext *, CreateContext, const intptr_t *, uint32_t, OclDevice *const *, void *, void *, OclStatus *) \
    X(OclStatus, ReleaseContext, OclContext *) \
    X(OclQueue *, CreateCommandQueue, OclContext *, OclDevice *, uint64_t properties, OclStatus *) \
    X(OclStatus, ReleaseCommandQueue, OclQueue *) \
    X(OclMemory *, CreateBuffer, OclContext *, uint64_t flags, size_t, const void *, OclStatus *) \
    X(OclStatus, ReleaseMemObject, OclMemory *) \
    X(OclProgram *, CreateProgramWithSource, OclContext *, uint32_t, const char *const *, const size_t *, \
      OclStatus *) \
    X(OclProgram *, CreateProgramWithBinary, OclContext *, uint32_t, OclDevice *const *, const size_t *, \
      const char *const *, OclStatus *, OclStatus *) \
    X(OclStatus, BuildProgram, OclProgram *, uint32_t, OclDevice *const *, const char *, void *, void *) \
    X(OclStatus, GetProgramInfo, OclProgram *, OCL_QUESTION) \
    X(OclStatus, GetProgramBuildInfo, OclProgram *, OclDevice *, OCL_QUESTION) \
    X(OclStatus, ReleaseProgram, OclProgram *) \
    X(OclKernel *, CreateKernel, OclProgram *, const char *, OclStatus *) \
    X(OclStatus, GetKernelWorkGroupInfo, OclKernel *, OclDevice *, OCL_QUESTION) \
    X(OclStatus, SetKernelArg, OclKernel *, uint32_t, size_t, const void *) \
    X(OclStatus, ReleaseKernel, OclKernel *) \
    X(OclStatus, EnqueueNDRangeKernel, OclQueue *, OclKernel *, uint32_t, const size_t *offset, \
      const size_t *global, const size_t *local, OCL_EVENTS) \
    X(OclStatus, EnqueueReadBuffer, OclQueue *, OclMemory *, uint32_t blocks, size_t, size_t, void *, OCL_EVENTS) \
    X(OclStatus, EnqueueWriteBuffer, OclQueue *, OclMemory *, uint32_t blocks, size_t, size_t, const void *, \
      OCL_EVENTS) \
    X(OclStatus, EnqueueReadBufferRect, OCL_RECTANGLE, void *, OCL_EVENTS) \
    X(OclStatus, EnqueueWriteBufferRect, OCL_RECTANGLE, const void *, OCL_EVENTS) \
    X(OclStatus, EnqueueFillBuffer, OclQueue *, OclMemory *, const void *, size_t, size_t, size_t, OCL_EVENTS) \
    X(OclStatus, EnqueueCopyBuffer, OclQueue *, OclMemory *, OclMemory *, size_t, size_t, size_t, OCL_EVENTS) \
    X(OclStatus, Flush, OclQueue *) \
    X(OclStatus, Finish, OclQueue *)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): these are a type and a name
#define OCL_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
typedef struct OpenCl {
    OCL_FUNCTIONS(OCL_MEMBER)
} OpenCl;

// Null if the library is not there, or is older than 1.2.
const OpenCl *opencl_api(void);

typedef struct StatusName {
    char text[48];
} StatusName;

StatusName opencl_status_name(OclStatus status);
