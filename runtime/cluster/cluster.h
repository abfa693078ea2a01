// The processes of one launch, and what they do together.
//
// All ranks run the same code on the same numbers, and so come to each of these calls in the same order. One
// that fails alone simply leaves for the next meeting. Whoever then waits for it is told so, and the cluster
// is *broken*: from there on every call returns at once, with this rank's own numbers, until the run has
// unwound.
#pragma once

#include <stddef.h>

#include "runtime/base/error.h"
#include "runtime/cluster/post.h"

enum { CLUSTER_SMALL = 256 }; // bytes, up to which cluster_share needs no more memory

typedef struct Notice {
    int64_t meeting, rounds;
} Notice;

typedef struct ClusterTraffic {
    int64_t messages, bytes; // that this rank has sent
    int64_t collectives;
    double waiting_seconds;
} ClusterTraffic;

typedef struct Cluster {
    const Post *post;
    PostRoll roll;
    int active; // the first so many ranks take part, until the next meeting
    bool is_broken;
    bool is_victim; // of another rank's failure, and so has nothing to say
    ClusterTraffic traffic;

    int64_t meetings, rounds; // of messages, that have been finished since the last meeting
    int64_t last_round;       // that a rank which has left had finished
    Notice notice, own_notice;
    PostTicket notice_ticket, *tickets;
    int ticket_count, ticket_capacity;
    bool owes_notices;
    double crowded_until; // it naps while it waits
    char *hall, *table;   // room for a meeting, and for cluster_share
    size_t table_size;
} Cluster;

bool cluster_open(Cluster *cluster, const Post *post, Error *error);
void cluster_close(Cluster *cluster);

// A round of messages. Every active rank finishes it, even if it had none; until then the bytes must stay.
void cluster_send(Cluster *cluster, int rank, const void *bytes, size_t size);
void cluster_receive(Cluster *cluster, int rank, void *bytes, size_t size);
bool cluster_finish(Cluster *cluster); // false if it is broken

// This rank cannot go on as the others will: it lacks memory, say, or has been interrupted.
void cluster_abandon(Cluster *cluster);

// Gives every active rank's bytes, in their order, until the next call; or null if memory runs out.
const void *cluster_share(Cluster *cluster, const void *own, size_t size);

// In all the rest, a null cluster stands for a single process. A result has the same bits on every rank.

void cluster_broadcast(Cluster *cluster, int from, void *bytes, size_t size);
double cluster_sum(Cluster *cluster, double own);
double cluster_max(Cluster *cluster, double own); // NaN if any is
static inline double cluster_min(Cluster *cluster, double own) {
    return -cluster_max(cluster, -own);
}
static inline bool cluster_any(Cluster *cluster, bool own) {
    return cluster_max(cluster, own) > 0;
}

// The first rank prints, and writes the files.
static inline bool cluster_is_first(const Cluster *cluster) {
    return !cluster || cluster->roll.rank == 0;
}

static inline bool cluster_is_sound(const Cluster *cluster) {
    return !cluster || !cluster->is_broken;
}

// All ranks come to this, active or not, and whatever has become of them. Gives the worst of their statuses,
// and whether this is the first rank that has it.
Status cluster_meet(Cluster *cluster, Status own, bool *is_to_blame);
