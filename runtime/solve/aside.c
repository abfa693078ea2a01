#include "runtime/solve/aside.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "runtime/base/thread.h"

static const long poll_nanoseconds = 20000000, second = 1000000000;

typedef struct Errand {
    AsideJob *job, *discard;
    void *argument;
    atomic_bool is_left; // by the first of the two threads to be done with it; the second cleans up
} Errand;

static void *work(void *argument) {
    Errand *errand = argument;
    errand->job(errand->argument);
    if (atomic_exchange(&errand->is_left, true)) {
        errand->discard(errand->argument);
        free(errand);
    }
    return NULL;
}

static bool ends_soon(pthread_t thread) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + poll_nanoseconds) / second;
    deadline.tv_nsec = (deadline.tv_nsec + poll_nanoseconds) % second;
    return pthread_timedjoin_np(thread, NULL, &deadline) == 0;
}

bool aside_do(Run *run, AsideJob *job, AsideJob *discard, void *argument) {
    Errand *errand = malloc(sizeof *errand);
    pthread_t thread;
    if (errand)
        *errand = (Errand){.job = job, .discard = discard, .argument = argument};
    if (!errand || !thread_start(&thread, work, errand))
        job(argument);
    else
        while (!ends_soon(thread))
            if (!run_may_go_on(run) && !atomic_exchange(&errand->is_left, true)) {
                pthread_detach(thread);
                return false;
            }
    free(errand);
    return true;
}
