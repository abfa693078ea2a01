#include "runtime/io/spool.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

#include "runtime/base/subnormals.h"
#include "runtime/base/thread.h"
#include "runtime/io/points.h"
#include "runtime/io/snapshot.h"

// A parcel weighs its bytes, within limits: no more than 16 frames of fields wait, so that a run ends soon
// after Ctrl-C; and one frame of any size leaves room for small ones, but not for another like it.
enum { CAPACITY = 64 << 20, LEAST_FIELD_WEIGHT = CAPACITY / 16, MOST_WEIGHT = CAPACITY - (CAPACITY / 4) };

typedef struct Parcel {
    struct Parcel *next;
    Snapshot *snapshot;
    CourantSite site;
    size_t weight;
} Parcel;

struct Spool {
    Files *files;
    atomic_bool *has_failed;
    locale_t locale;
    pthread_t thread;
    Error error; // this and its site are the thread's until it ends
    CourantSite error_site;

    pthread_mutex_t lock; // of all below
    pthread_cond_t changed;
    Parcel *first, *last; // a parcel stays in line until it is written
    size_t load;
    bool is_closing;
};

// ---- The thread ----

// Gives null when no more will come.
static Parcel *await_parcel(Spool *spool) {
    pthread_mutex_lock(&spool->lock);
    while (!spool->first && !spool->is_closing)
        pthread_cond_wait(&spool->changed, &spool->lock);
    Parcel *parcel = spool->first;
    pthread_mutex_unlock(&spool->lock);
    return parcel;
}

static void retire(Spool *spool, Parcel *parcel) {
    free(parcel->snapshot);
    pthread_mutex_lock(&spool->lock);
    spool->first = parcel->next;
    spool->load -= parcel->weight;
    pthread_cond_signal(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
    free(parcel);
}

// Numbers are written in the same modes as the run's own thread has.
static void *write_parcels(void *argument) {
    Spool *spool = argument;
    uselocale(spool->locale);
    subnormals_flush();
    for (Parcel *parcel = await_parcel(spool); parcel; parcel = await_parcel(spool)) {
        const Snapshot *snapshot = parcel->snapshot;
        if (!*spool->has_failed &&
            !files_write(spool->files, snapshot->name, &snapshot->frame, &spool->error)) {
            spool->error_site = parcel->site;
            *spool->has_failed = true;
        }
        retire(spool, parcel);
    }
    return NULL;
}

// ---- The run's side ----

Spool *spool_open(Files *files, atomic_bool *has_failed) {
    Spool *spool = malloc(sizeof *spool);
    if (!spool)
        return NULL;
    *spool = (Spool){.files = files,
                     .has_failed = has_failed,
                     .locale = uselocale((locale_t)0),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .changed = PTHREAD_COND_INITIALIZER};
    if (thread_start(&spool->thread, write_parcels, spool))
        return spool;
    free(spool);
    return NULL;
}

static void await_load(Spool *spool, size_t most) {
    pthread_mutex_lock(&spool->lock);
    while (spool->load > most)
        pthread_cond_wait(&spool->changed, &spool->lock);
    pthread_mutex_unlock(&spool->lock);
}

static size_t weight_of(const char *name, const Frame *frame) {
    const size_t size = sizeof(Parcel) + snapshot_size(name, frame);
    if (size < LEAST_FIELD_WEIGHT && frame_array_count(frame) > 0)
        return LEAST_FIELD_WEIGHT;
    return size < MOST_WEIGHT ? size : MOST_WEIGHT;
}

static void append(Spool *spool, Parcel *parcel) {
    pthread_mutex_lock(&spool->lock);
    *(spool->first ? &spool->last->next : &spool->first) = parcel;
    spool->last = parcel;
    spool->load += parcel->weight;
    pthread_cond_signal(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
}

bool spool_add(Spool *spool, const char *name, const Frame *frame, const CourantSite *site) {
    const size_t weight = weight_of(name, frame);
    await_load(spool, CAPACITY - weight);
    Parcel *parcel = malloc(sizeof *parcel);
    Snapshot *snapshot = parcel ? snapshot_take(name, frame) : NULL;
    if (!snapshot) {
        free(parcel);
        return false;
    }
    *parcel = (Parcel){.snapshot = snapshot, .site = *site, .weight = weight};
    append(spool, parcel);
    return true;
}

bool spool_is_idle(Spool *spool) {
    pthread_mutex_lock(&spool->lock);
    const bool is_idle = spool->load == 0;
    pthread_mutex_unlock(&spool->lock);
    return is_idle;
}

void spool_wait(Spool *spool) {
    await_load(spool, 0);
}

void spool_close(Spool *spool, Error *error, CourantSite *site) {
    pthread_mutex_lock(&spool->lock);
    spool->is_closing = true;
    pthread_cond_signal(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
    pthread_join(spool->thread, NULL);
    if (*spool->has_failed) {
        *error = spool->error;
        *site = spool->error_site;
    }
    pthread_cond_destroy(&spool->changed);
    pthread_mutex_destroy(&spool->lock);
    free(spool);
}
