#include "runtime/opencl/api.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

static OpenCl api;
static bool is_loaded;

#define FIND(result, name, ...)                                                                              \
    api.name = (__typeof__(api.name))dlsym(handle, "cl" #name);                                              \
    is_loaded &= api.name != NULL;

// What the process has already comes first, since that is how checkers and profilers step in.
static void load(void) {
    const bool is_present = dlsym(RTLD_DEFAULT, "clGetPlatformIDs") != NULL;
    void *handle = is_present ? RTLD_DEFAULT : dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!is_present && !handle)
        return;
    is_loaded = true;
    OCL_FUNCTIONS(FIND)
}

const OpenCl *opencl_api(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded ? &api : NULL;
}

#define NAMED(name, value) {value, "CL_" #name},

StatusName opencl_status_name(OclStatus status) {
    static const struct {
        OclStatus status;
        const char *name;
    } known[] = {OCL_STATUSES(NAMED)};
    StatusName name;
    snprintf(name.text, sizeof name.text, "status %d", status);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i].status == status)
            snprintf(name.text, sizeof name.text, "%s", known[i].name);
    return name;
}
