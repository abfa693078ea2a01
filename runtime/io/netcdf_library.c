#include "runtime/io/netcdf_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static NetcdfLibrary library;
static bool is_loaded;

// The plain name comes only with the development package; the numbered ones are enough to run.
static const char *const library_names[] = {"libnetcdf.so", "libnetcdf.so.22", "libnetcdf.so.19",
                                            "libnetcdf.so.18", "libnetcdf.so.15"};

static void *open_library(Error *error) {
    char reason[256] = "";
    for (size_t i = 0; i < sizeof library_names / sizeof library_names[0]; i++) {
        void *handle = dlopen(library_names[i], RTLD_LAZY | RTLD_LOCAL);
        if (handle)
            return handle;
        if (i == 0)
            snprintf(reason, sizeof reason, "%s", dlerror());
    }
    fail(error, STATUS_RUN_FAILED,
         "the NetCDF library did not load (%s); unless memory is short, install it (libnetcdf-dev on "
         "Debian), or use .npy or .csv",
         reason);
    return NULL;
}

// Gives the name of a function that is missing, or null.
static const char *find_functions(void *handle) {
    const char *missing = NULL;
#define FIND(name)                                                                                           \
    library.name = (__typeof__(library.name))dlsym(handle, #name);                                           \
    missing = library.name ? missing : #name;
    NETCDF_FUNCTIONS(FIND)
#undef FIND
    return missing;
}

static bool load(Error *error) {
    void *handle = open_library(error);
    if (!handle)
        return false;
    const char *missing = find_functions(handle);
    if (!missing)
        return true;
    dlclose(handle);
    return fail(error, STATUS_RUN_FAILED, "the NetCDF library has no function %s", missing);
}

const NetcdfLibrary *netcdf_lock(Error *error) {
    pthread_mutex_lock(&lock);
    is_loaded = is_loaded || load(error);
    if (is_loaded)
        return &library;
    pthread_mutex_unlock(&lock);
    return NULL;
}

void netcdf_unlock(void) {
    pthread_mutex_unlock(&lock);
}
