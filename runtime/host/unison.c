// Ranks that were asked for different things would mix their numbers, or take each other's messages amiss.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/hash.h"
#include "runtime/cluster/cluster.h"
#include "runtime/host/host.h"

typedef struct Setting {
    const char *name;
    uint64_t digest;
} Setting;

static uint64_t digest_of(const char *text) {
    return text ? hash_bytes(text, strlen(text)) : hash_bytes("", 0);
}

static uint64_t digest_of_all(Words words) {
    uint64_t pair[2] = {0};
    for (int i = 0; i < words.count; i++) {
        pair[1] = digest_of(words.items[i]);
        pair[0] = hash_bytes(pair, sizeof pair);
    }
    return pair[0];
}

static Setting variable(const char *name) {
    return (Setting){name, digest_of(getenv(name))}; // NOLINT(concurrency-mt-unsafe): the runtime sets none
}

static Status refuse(const char *name, int rank) {
    fprintf(stderr, "courant: error: %s is not the same on rank %d as on rank 0; ", name, rank);
    if (name[0] == '-')
        fputs("ranks share one run. For copies that each run alone, set COURANT_MPI=off\n", stderr);
    else
        fprintf(stderr, "have the launcher pass it to all, as with mpirun -x %s\n", name);
    return STATUS_BAD_INPUT;
}

Status host_check_unison(const RunOptions *options) {
    const Plan *plan = &options->plan;
    if (!plan->cluster)
        return STATUS_DONE;
    const Setting settings[] = {
        {"--set", digest_of_all(plan->overrides.settings)},
        {"--to", digest_of(plan->overrides.to)},
        {"--step", digest_of(plan->overrides.step)},
        {"--method", digest_of(plan->overrides.method)},
        {"--sweep", digest_of_all(options->sweeps)},
        {"--out", digest_of(plan->out)},
        {"--checkpoint", digest_of(plan->checkpoint)},
        {"--resume", digest_of(plan->resume)},
        {"--stats", options->stats},
        variable("COURANT_SPLIT"),
        variable("COURANT_TILE"),
        variable("COURANT_HALO"),
    };
    enum { COUNT = sizeof settings / sizeof *settings };
    uint64_t own[COUNT];
    _Static_assert(sizeof own <= CLUSTER_SMALL, "sharing them cannot fail");
    for (int i = 0; i < COUNT; i++)
        own[i] = settings[i].digest;
    const uint64_t *all = cluster_share(plan->cluster, own, sizeof own);
    for (int i = COUNT; i < COUNT * plan->cluster->active; i++)
        if (all[i] != all[i % COUNT])
            return refuse(settings[i % COUNT].name, i / COUNT);
    return STATUS_DONE;
}
