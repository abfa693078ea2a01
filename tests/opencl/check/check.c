// Checks an OpenCL device's results against the CPU's, and sets its speed beside that of a plain copy. The
// models are built in, so it can be taken to a machine that has only the device's driver.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/resources.h"
#include "runtime/include/courant.h"
#include "runtime/opencl/blocks.h"
#include "runtime/opencl/call.h"

enum { CHECKED_STEPS = 8, MOST_STEPS = 1 << 14, TIMINGS = 3 };

static const double least_seconds = 0.1, aim = 0.8;

typedef const struct CourantProgram *ProgramSource(void);
ProgramSource heat_single_program, heat_double_program, gray_scott_single_program, gray_scott_double_program,
    heat_3d_single_program, heat_3d_double_program, mixture_single_program, mixture_double_program;

typedef struct Workload {
    const char *name;
    ProgramSource *in_single, *in_double;
    int axes;
    int moved;    // numbers that a step must read or write for each cell; 0 if it is only checked
    double slack; // beyond rounding, since solves and adaptive steps agree only as far as their tolerances
} Workload;

static const Workload workloads[] = {
    {"heat", heat_single_program, heat_double_program, 2, 2, 0},
    {"gray_scott", gray_scott_single_program, gray_scott_double_program, 2, 4, 0},
    {"heat_3d", heat_3d_single_program, heat_3d_double_program, 3, 2, 0},
    {"mixture", mixture_single_program, mixture_double_program, 2, 0, 1e-4},
};

typedef struct Bench {
    char device[16]; // its number
    bool has_doubles;
    double array_bytes;
    double copy_rate; // in bytes read and written a second
} Bench;

// ---- A plain copy ----

static const char copy_source[] = "kernel void copy(FRAME, global const float4 *from, global float4 *to) {\n"
                                  "    EACH_POINT to[i] = from[i];\n"
                                  "}\n";

static void copy(Accelerator *a, const DeviceBlock blocks[2], bool by_kernel) {
    if (!by_kernel) {
        (void)ACCELERATOR_CALL(a, EnqueueCopyBuffer, a->queue, blocks[0].memory, blocks[1].memory, 0, 0,
                               blocks[0].size, 0, NULL, NULL);
        return;
    }
    Call call = call_begin(a, copy_source, "copy", 0);
    call_add_memory(&call, blocks[0].memory);
    call_add_memory(&call, blocks[1].memory);
    call_sweep(&call, &(CourantBox){.high = {(int64_t)(blocks[0].size / (4 * sizeof(float))), 1, 1}});
}

// The better of the driver's own copy and a kernel's.
static double measure_copies(Accelerator *a, size_t size) {
    enum { COPIES = 8 };
    static const Domain line = {.axis_count = 1};
    a->domain = &line;
    a->point_size = sizeof(float);
    DeviceBlock blocks[] = {block_create(a, size), block_create(a, size)};
    block_fill(a, blocks[0], 0x3F9E0651); // some devices compress zeros
    double least = INFINITY;
    for (int trial = 0; trial < 2 * (TIMINGS + 1); trial++) {
        accelerator_wait(a);
        const double start = wall_seconds();
        for (int i = 0; i < COPIES; i++)
            copy(a, blocks, trial % 2);
        accelerator_wait(a);
        least = fmin(least, (wall_seconds() - start) / COPIES);
    }
    block_release(a, &blocks[0]);
    block_release(a, &blocks[1]);
    return 2 * (double)size / least;
}

static Status open_bench(Bench *bench, const char *wanted, double megabytes) {
    Error error = {0};
    Accelerator *a = accelerator_open(wanted, false, &error);
    if (a) {
        const DeviceFacts *device = &a->device;
        printf("%s '%s', %s, driver %s\n", device_kind(device), device->name, device->platform_name,
               device->driver);
        snprintf(bench->device, sizeof bench->device, "%d", device->number);
        bench->has_doubles = device->has_doubles;
        bench->array_bytes =
            fmin(1e6 * megabytes, fmin((double)device->memory / 16, (double)device->largest_block / 2));
        bench->copy_rate = measure_copies(a, (size_t)bench->array_bytes / 1024 * 1024);
        error = accelerator_close(a);
    }
    if (error.status)
        fprintf(stderr, "device-check: %s\n", error.message);
    else
        printf("a copy of %.0f MB moves %.1f GB/s\n\n", bench->array_bytes / 1e6, bench->copy_rate / 1e9);
    return error.status;
}

// ---- Models ----

static void need(const CourantRun *run, bool went_well) {
    if (went_well)
        return;
    fprintf(stderr, "device-check: %s\n", run ? courant_error(run) : "out of memory");
    exit(3); // NOLINT(concurrency-mt-unsafe): no other thread is at work
}

// A null device stands for the CPU. One that is only checked goes to its end, since its steps adapt.
static CourantRun *run_briefly(const Workload *workload, ProgramSource *program, const char *device,
                               int side) {
    CourantRun *run = courant_create(program());
    need(run, run && (!device || courant_configure(run, "device", device) == COURANT_OK) &&
                  courant_set(run, "n", side) == COURANT_OK &&
                  courant_set(run, "count", workload->moved ? (TIMINGS + 2) * MOST_STEPS : 1) == COURANT_OK &&
                  courant_advance(run, workload->moved ? CHECKED_STEPS : MOST_STEPS) == COURANT_OK);
    return run;
}

// The largest difference in `u`, against its largest size.
static double disagreement(CourantRun *run, CourantRun *reference, size_t cells) {
    double *values = malloc(2 * cells * sizeof *values);
    need(NULL, values);
    need(run, courant_read(run, "u", values, cells) == COURANT_OK);
    need(reference, courant_read(reference, "u", values + cells, cells) == COURANT_OK);
    double gap = 0, size = 0;
    for (size_t i = 0; i < cells; i++) {
        gap = fmax(gap, isnan(values[i]) ? INFINITY : fabs(values[i] - values[cells + i]));
        size = fmax(size, fabs(values[cells + i]));
    }
    free(values);
    return gap / size;
}

static double seconds_for(CourantRun *run, int steps) {
    const double start = wall_seconds();
    need(run, courant_advance(run, steps) == COURANT_OK);
    return wall_seconds() - start;
}

static double step_seconds(CourantRun *run) {
    int steps = CHECKED_STEPS;
    while (steps < MOST_STEPS / 2 && seconds_for(run, steps) < least_seconds)
        steps *= 2;
    double least = INFINITY;
    for (int i = 0; i < TIMINGS; i++)
        least = fmin(least, seconds_for(run, steps) / steps);
    return least;
}

// Gives whether the results agree.
static bool try_workload(const Bench *bench, const Workload *workload, bool is_single) {
    ProgramSource *program = is_single ? workload->in_single : workload->in_double;
    const double point_size = is_single ? sizeof(float) : sizeof(double);
    const int side = workload->moved ? (int)pow(bench->array_bytes / point_size, 1.0 / workload->axes) : 75;
    const double cells = pow(side, workload->axes);
    CourantRun *run = run_briefly(workload, program, bench->device, side);
    CourantRun *reference = run_briefly(workload, program, NULL, side);
    const double gap = disagreement(run, reference, (size_t)cells);
    const bool agrees = gap <= workload->slack + (is_single ? 1e-5 : 1e-12);
    need(NULL, courant_destroy(reference) == COURANT_OK);
    printf("%-10s  %-6s  %5d^%d  %-5s %7.0e", workload->name, is_single ? "single" : "double", side,
           workload->axes, agrees ? "right" : "WRONG", gap);
    if (workload->moved) {
        const double rate = cells / step_seconds(run),
                     share = rate * workload->moved * point_size / bench->copy_rate;
        printf("  %9.2f  %6.0f%%%s", rate / 1e9, 100 * share, share < aim ? "  below the aim of 80%" : "");
    }
    putchar('\n');
    fflush(stdout);
    need(NULL, courant_destroy(run) == COURANT_OK);
    return agrees;
}

int main(int argc, char **argv) {
    const double megabytes = argc > 2 ? strtod(argv[2], NULL) : 512;
    if (argc > 3 || (argc > 1 && argv[1][0] == '-') || !(megabytes >= 0.01)) {
        fputs(
            "usage: device-check [DEVICE [MEGABYTES]]    as for --device; and of one array, 512 by default\n",
            stderr);
        return 2;
    }
    Bench bench = {0};
    const Status status = open_bench(&bench, argc > 1 ? argv[1] : NULL, megabytes);
    if (status)
        return (int)status;
    puts("model       floats    cells  result    off   Gcells/s  of copy");
    bool agrees = true;
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        for (int is_double = 0; is_double <= bench.has_doubles; is_double++)
            agrees &= try_workload(&bench, &workloads[i], !is_double);
    return !agrees;
}
