#include "runtime/opencl/programs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/hash.h"
#include "runtime/base/resources.h"
#include "runtime/base/shelf.h"
#include "runtime/opencl/sources.h"

typedef struct BuiltProgram {
    struct BuiltProgram *next;
    const char *source;
    OclProgram *handle;
} BuiltProgram;

typedef struct Recipe {
    char options[200];
    // All that the binary depends on. The source is its end, and an entry of the shelf starts with it.
    char *key;
    const char *source;
    size_t key_size;
} Recipe;

// Subnormal numbers are flushed, as they are on the CPU.
static bool write_recipe(Accelerator *a, Recipe *recipe, const char *source) {
    const DeviceFacts *device = &a->device;
    snprintf(recipe->options, sizeof recipe->options, "-cl-std=CL1.2 -w -cl-denorms-are-zero%s%s%s",
             device->divides_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             device->has_doubles ? "" : " -cl-single-precision-constant -DWITHOUT_DOUBLES",
             a->in_rows ? " -DIN_ROWS" : "");
    const Heading heading = opencl_heading(a->domain->axis_count, a->point_size == sizeof(float));
    const int length = asprintf(&recipe->key, "%s\n%s\n%s\n%s\n%s%s%s", device->platform_name, device->name,
                                device->driver, recipe->options, heading.text, opencl_prelude, source);
    if (length < 0)
        return fail_for_memory(&a->error);
    recipe->key_size = (size_t)length + 1;
    recipe->source = recipe->key + length - (strlen(heading.text) + strlen(opencl_prelude) + strlen(source));
    return true;
}

static OclStatus build(const Accelerator *a, OclProgram *program, const Recipe *recipe) {
    return a->cl->BuildProgram(program, 1, &a->device.device, recipe->options, NULL, NULL);
}

// ---- Binaries ----

// One that the driver no longer takes is no failure: it is built again, and replaced.
static OclProgram *recall(Accelerator *a, const char *folder, const Recipe *recipe) {
    const Blob entry = shelf_get(folder, hash_bytes(recipe->key, recipe->key_size));
    OclProgram *program = NULL;
    if (entry.size > recipe->key_size && memcmp(entry.bytes, recipe->key, recipe->key_size) == 0) {
        const char *binary = entry.bytes + recipe->key_size;
        const size_t size = entry.size - recipe->key_size;
        OclStatus status = OCL_SUCCESS;
        program =
            a->cl->CreateProgramWithBinary(a->context, 1, &a->device.device, &size, &binary, NULL, &status);
        if (status != OCL_SUCCESS || build(a, program, recipe) != OCL_SUCCESS) {
            ACCELERATOR_RELEASE(a, Program, program);
            program = NULL;
        }
    }
    shelf_release(entry);
    return program;
}

// Nor is a driver that gives none.
static void keep(const Accelerator *a, const char *folder, const Recipe *recipe, OclProgram *program) {
    size_t size = 0;
    if (a->cl->GetProgramInfo(program, OCL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != OCL_SUCCESS ||
        !size)
        return;
    char *entry = malloc(recipe->key_size + size);
    char *binary = entry ? mempcpy(entry, recipe->key, recipe->key_size) : NULL;
    if (binary && a->cl->GetProgramInfo(program, OCL_PROGRAM_BINARIES, sizeof binary, (void *)&binary,
                                        NULL) == OCL_SUCCESS)
        shelf_put(folder, hash_bytes(recipe->key, recipe->key_size), (Blob){entry, recipe->key_size + size});
    free(entry);
}

// ---- Sources ----

static void explain_failure(Accelerator *a, OclProgram *program, OclStatus status) {
    OclDevice *device = a->device.device;
    size_t size = 0;
    char *log =
        a->cl->GetProgramBuildInfo(program, device, OCL_PROGRAM_BUILD_LOG, 0, NULL, &size) == OCL_SUCCESS
            ? calloc(1, size + 1)
            : NULL;
    const bool has_log =
        log &&
        a->cl->GetProgramBuildInfo(program, device, OCL_PROGRAM_BUILD_LOG, size, log, NULL) == OCL_SUCCESS &&
        *log;
    for (size_t length = has_log ? strlen(log) : 0; length > 0 && log[length - 1] == '\n';)
        log[--length] = '\0';
    fail(&a->error, STATUS_RUN_FAILED,
         "the driver of '%.100s' could not build the kernels (%s); update it, choose another --device, or "
         "use --backend "
         "cpu. 'courant explain --emit opencl' shows their source.%s%.600s",
         a->device.name, opencl_status_name(status).text, has_log ? " The driver says:\n" : "",
         has_log ? log : "");
    free(log);
}

static OclProgram *compile(Accelerator *a, const Recipe *recipe) {
    OclStatus status = OCL_SUCCESS;
    OclProgram *program = a->cl->CreateProgramWithSource(a->context, 1, &recipe->source, NULL, &status);
    if (!accelerator_check(a, status, "clCreateProgramWithSource"))
        return NULL;
    status = build(a, program, recipe);
    if (status != OCL_SUCCESS)
        explain_failure(a, program, status);
    return program;
}

static OclProgram *obtain(Accelerator *a, const char *source) {
    Recipe recipe;
    if (!write_recipe(a, &recipe, source))
        return NULL;
    const ShelfFolder folder = shelf_folder();
    OclProgram *program = *folder.path ? recall(a, folder.path, &recipe) : NULL;
    if (!program && accelerator_is_sound(a)) {
        program = compile(a, &recipe);
        if (*folder.path && accelerator_is_sound(a))
            keep(a, folder.path, &recipe, program);
    }
    free(recipe.key);
    return program;
}

static OclProgram *program_of(Accelerator *a, const char *source) {
    for (const BuiltProgram *program = a->programs; program; program = program->next)
        if (program->source == source)
            return program->handle;
    BuiltProgram *program = accelerator_allocate(a, sizeof *program);
    if (!program)
        return NULL;
    const double start = wall_seconds();
    *program = (BuiltProgram){.next = a->programs, .source = source, .handle = obtain(a, source)};
    a->programs = program;
    a->traffic.building_seconds += wall_seconds() - start;
    return program->handle;
}

// ---- Kernels ----

// A kernel that needs many registers may have a lower limit than the device.
static size_t choose_group_items(Accelerator *a, OclKernel *kernel) {
    size_t most = 1, items = 1;
    if (a->in_rows || !ACCELERATOR_CALL(a, GetKernelWorkGroupInfo, kernel, a->device.device,
                                        OCL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL))
        return 1;
    while (2 * items <= most && 2 * items <= MOST_GROUP_ITEMS && 2 * items <= a->device.most_items &&
           2 * items <= a->device.most_items_along[0])
        items *= 2;
    return items;
}

static const Kernel *add_kernel(Accelerator *a, const char *source, const char *name) {
    OclProgram *program = program_of(a, source);
    Kernel *kernel = accelerator_allocate(a, sizeof *kernel);
    if (!kernel)
        return NULL;
    OclStatus status = OCL_SUCCESS;
    *kernel = (Kernel){a->kernels, source, name, .handle = a->cl->CreateKernel(program, name, &status)};
    a->kernels = kernel;
    if (accelerator_check(a, status, "clCreateKernel"))
        kernel->group_items = choose_group_items(a, kernel->handle);
    return accelerator_is_sound(a) ? kernel : NULL;
}

const Kernel *programs_kernel(Accelerator *a, const char *source, const char *name) {
    if (!accelerator_is_sound(a))
        return NULL;
    for (const Kernel *kernel = a->kernels; kernel; kernel = kernel->next)
        if (kernel->source == source && kernel->name == name)
            return kernel;
    return add_kernel(a, source, name);
}

void programs_close(Accelerator *a) {
    for (Kernel *next = NULL; a->kernels; a->kernels = next) {
        next = a->kernels->next;
        ACCELERATOR_RELEASE(a, Kernel, a->kernels->handle);
        free(a->kernels);
    }
    for (BuiltProgram *next = NULL; a->programs; a->programs = next) {
        next = a->programs->next;
        ACCELERATOR_RELEASE(a, Program, a->programs->handle);
        free(a->programs);
    }
}
