// Stands in for libOpenCL.so.1, and passes each call on to REAL_OPENCL unless the environment says otherwise:
//
//   FAIL="Name N"   the Nth call of clName gives CL_OUT_OF_RESOURCES
//   NO_DOUBLES=1    the device has no double precision
//   BAD_SOURCE=1    programs get a line that no compiler takes
//   CALL_LOG=FILE   gets the name of each call
//
// Every argument of these functions is an integer or a pointer, so one signature can pass on any of them.
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/opencl/api.h"

#define WORDS(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j, T k, T l, T m, T n

typedef void *Word;
typedef Word Function(WORDS(Word));

// NOLINTBEGIN(concurrency-mt-unsafe,performance-no-int-to-ptr): one thread calls, and words are all one here
static bool is_to_fail(const char *name) {
    static long calls;
    const char *wanted = getenv("FAIL"), *path = getenv("CALL_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", name);
        fclose(log);
    }
    const size_t length = strlen(name);
    return wanted && strncmp(wanted, name, length) == 0 && wanted[length] == ' ' &&
           ++calls == strtol(wanted + length, NULL, 10);
}

// A function that makes something gives its status through its last argument.
static Word pass_on(const char *symbol, int argument_count, Word *w) {
    const char *name = symbol + strlen("cl");
    if (is_to_fail(name)) {
        if (strncmp(name, "Create", strlen("Create")) != 0)
            return (Word)(intptr_t)OCL_OUT_OF_RESOURCES;
        *(OclStatus *)w[argument_count - 1] = OCL_OUT_OF_RESOURCES;
        return NULL;
    }
    static const char *nonsense = "kernel void broken() { no_such_thing; }";
    if (getenv("BAD_SOURCE") && strcmp(name, "CreateProgramWithSource") == 0)
        w[2] = (Word)&nonsense;
    Function *real = (Function *)dlsym(dlopen(getenv("REAL_OPENCL"), RTLD_LAZY), symbol);
    Word result =
        real(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13]);
    if (getenv("NO_DOUBLES") && strcmp(name, "GetDeviceInfo") == 0 &&
        (uint32_t)(uintptr_t)w[1] == OCL_DEVICE_DOUBLE_FP_CONFIG)
        *(uint64_t *)w[3] = 0;
    return result;
}
// NOLINTEND(concurrency-mt-unsafe,performance-no-int-to-ptr)

#define FIFTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, count, ...) count
#define COUNT(...) FIFTEENTH(__VA_ARGS__, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define DEFINE(result, name, ...)                                                                            \
    Word cl##name(WORDS(Word)) {                                                                             \
        return pass_on("cl" #name, COUNT(__VA_ARGS__), (Word[]){WORDS()});                                   \
    }

OCL_FUNCTIONS(DEFINE)
