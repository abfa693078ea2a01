#include "runtime/base/pool.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "runtime/base/resources.h"
#include "runtime/base/subnormals.h"
#include "runtime/base/thread.h"

// About what it costs to sleep and be woken. Spinning for longer would starve others on a busy machine.
static const double spin_seconds = 50e-6;

typedef enum Phase { PHASE_IDLE, PHASE_OFFERED, PHASE_WORKING } Phase;

// All that passes between the caller and a worker is in the worker's first cache line.
typedef struct Worker {
    alignas(128) _Atomic Phase phase;
    atomic_int sleepers;
    PoolJob *job; // null to end the thread
    void *argument;
    int share, share_count;

    bool is_running;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
} Worker;

struct ThreadPool {
    int started_count;
    Worker workers[];
};

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

static bool spin_for(const Worker *worker, Phase phase) {
    double deadline = 0;
    for (;;) {
        for (int i = 0; i < 64; i++) {
            if (worker->phase == phase)
                return true;
            relax();
        }
        const double now = wall_seconds();
        if (deadline == 0)
            deadline = now + spin_seconds;
        else if (now > deadline)
            return false;
    }
}

// A waiter counts itself and then reads the phase; enter() writes the phase and then reads the count. All
// four are sequentially consistent, so one side sees the other and no waking is lost.
static void sleep_once(Worker *worker, Phase unless) {
    pthread_mutex_lock(&worker->lock);
    worker->sleepers++;
    if (worker->phase != unless)
        pthread_cond_wait(&worker->changed, &worker->lock);
    worker->sleepers--;
    pthread_mutex_unlock(&worker->lock);
}

// A worker that wakes too late for one job spins again, and so is in time for the next.
static void wait_for(Worker *worker, Phase phase) {
    while (!spin_for(worker, phase))
        sleep_once(worker, phase);
}

// The store is a full fence, so it also publishes what a kernel wrote past the cache.
static void enter(Worker *worker, Phase phase) {
    worker->phase = phase;
    if (worker->sleepers == 0)
        return;
    pthread_mutex_lock(&worker->lock);
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_broadcast(&worker->changed);
}

static bool claim(Worker *worker, Phase next) {
    Phase expected = PHASE_OFFERED;
    return worker->phase == expected && atomic_compare_exchange_strong(&worker->phase, &expected, next);
}

static void *work(void *argument) {
    Worker *worker = argument;
    subnormals_flush();
    for (;;) {
        wait_for(worker, PHASE_OFFERED);
        if (!claim(worker, PHASE_WORKING))
            continue;
        if (!worker->job)
            return NULL;
        worker->job(worker->argument, worker->share, worker->share_count);
        enter(worker, PHASE_IDLE);
    }
}

// A thread that cannot start does no harm: the caller takes its shares.
static void start(Worker *worker, int share) {
    *worker =
        (Worker){.share = share, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    worker->is_running = thread_start(&worker->thread, work, worker);
}

ThreadPool *thread_pool_create(int size) {
    ThreadPool *pool = aligned_alloc(alignof(ThreadPool), sizeof *pool + (size_t)(size - 1) * sizeof(Worker));
    if (pool)
        pool->started_count = 0;
    return pool;
}

void thread_pool_destroy(ThreadPool *pool) {
    for (int i = 0; pool && i < pool->started_count; i++) {
        Worker *worker = &pool->workers[i];
        worker->job = NULL;
        enter(worker, PHASE_OFFERED);
        if (worker->is_running)
            pthread_join(worker->thread, NULL);
        pthread_cond_destroy(&worker->changed);
        pthread_mutex_destroy(&worker->lock);
    }
    free(pool);
}

void thread_pool_run(ThreadPool *pool, PoolJob *job, void *argument, int share_count) {
    const int worker_count = share_count - 1;
    for (; pool->started_count < worker_count; pool->started_count++)
        start(&pool->workers[pool->started_count], pool->started_count + 1);
    for (int i = 0; i < worker_count; i++) {
        Worker *worker = &pool->workers[i];
        worker->job = job;
        worker->argument = argument;
        worker->share_count = share_count;
        enter(worker, PHASE_OFFERED);
    }
    job(argument, 0, share_count);
    for (int i = 0; i < worker_count; i++)
        if (claim(&pool->workers[i], PHASE_IDLE))
            job(argument, i + 1, share_count);
    for (int i = 0; i < worker_count; i++)
        wait_for(&pool->workers[i], PHASE_IDLE);
}
