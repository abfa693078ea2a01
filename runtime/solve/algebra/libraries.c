#include "runtime/solve/algebra/libraries.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>

#define QUOTED(text) #text
#define VERSIONED(name, version) name "." QUOTED(version)

static Fftw fftw;
static SuiteSparse suitesparse;
static bool has_fftw, has_suitesparse;
static pthread_mutex_t planner_lock = PTHREAD_MUTEX_INITIALIZER;

#define FIND(name)                                                                                           \
    table->name = handle ? (__typeof__(table->name))dlsym(handle, #name) : NULL;                             \
    has_all = has_all && table->name;

static void load_fftw(void) {
    Fftw *table = &fftw;
    bool has_all = true;
    void *handle = dlopen("libfftw3.so.3", RTLD_LAZY | RTLD_LOCAL);
    FFTW_FUNCTIONS(FIND)
    has_fftw = has_all;
}

// Only the version whose headers were compiled in will do, since its structures change.
static void load_suitesparse(void) {
    SuiteSparse *table = &suitesparse;
    bool has_all = true;
    void *handle = dlopen(VERSIONED("libcholmod.so", CHOLMOD_MAIN_VERSION), RTLD_LAZY | RTLD_LOCAL);
    CHOLMOD_FUNCTIONS(FIND)
    handle = dlopen(VERSIONED("libumfpack.so", UMFPACK_MAIN_VERSION), RTLD_LAZY | RTLD_LOCAL);
    UMFPACK_FUNCTIONS(FIND)
    has_suitesparse = has_all;
}

const Fftw *library_fftw(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_fftw);
    return has_fftw ? &fftw : NULL;
}

const SuiteSparse *library_suitesparse(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_suitesparse);
    return has_suitesparse ? &suitesparse : NULL;
}

void library_lock_planner(void) {
    pthread_mutex_lock(&planner_lock);
}

void library_unlock_planner(void) {
    pthread_mutex_unlock(&planner_lock);
}
