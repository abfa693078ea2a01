#include "runtime/cluster/cluster.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/base/resources.h"

typedef enum Tag { TAG_WORK, TAG_MEETING, TAG_NOTICE } Tag;

enum {
    LONGEST_MESSAGE = 1 << 30, // bytes, which MPI counts in an int
    EAGER_LOOKS = 64,          // at a message, before the wait is timed
    FIRST_TICKETS = 8,         // so that sharing a little cannot fail
    NAP_MICROSECONDS = 100,
    WINK_MICROSECONDS = 30, // at real-time priority, a shorter sleep ends before the core is given up
};

// In seconds: until a wait leaves the core to others, and until a rank that has failed takes it that it did
// so alone. Most failures are the same on all ranks, and those then need no notices.
static const double wakeful = 0.02, patience = 0.2;
static const double time_slice = 1e-3, crowded_spell = 0.1;

// ---- Rounds ----

static void listen_for_notice(Cluster *c) {
    c->notice_ticket = c->post->receive(&c->notice, sizeof c->notice, POST_ANYONE, TAG_NOTICE);
}

bool cluster_open(Cluster *cluster, const Post *post, Error *error) {
    *cluster = (Cluster){.post = post, .last_round = INT64_MAX};
    if (!post->open(&cluster->roll))
        return fail(error, STATUS_RUN_FAILED, "MPI could not be started");
    cluster->active = cluster->roll.size;
    cluster->table_size = 2 * (size_t)CLUSTER_SMALL * (size_t)cluster->roll.size;
    cluster->table = malloc(cluster->table_size);
    cluster->hall = malloc(cluster->table_size);
    cluster->ticket_capacity = FIRST_TICKETS;
    cluster->tickets = malloc(FIRST_TICKETS * sizeof *cluster->tickets);
    listen_for_notice(cluster);
    return (cluster->table && cluster->hall && cluster->tickets) || fail_for_memory(error);
}

// Once it is broken, messages are still under way, and MPI might wait for them for ever.
void cluster_close(Cluster *cluster) {
    if (cluster->is_broken)
        return;
    cluster->post->cancel(&cluster->notice_ticket);
    cluster->post->close();
    free(cluster->tickets);
    free(cluster->table);
    free(cluster->hall);
}

void cluster_abandon(Cluster *cluster) {
    cluster->is_broken = true;
}

static bool has_room_for_ticket(Cluster *c) {
    if (c->ticket_count == c->ticket_capacity && !c->is_broken) {
        PostTicket *grown = realloc(c->tickets, (size_t)((2 * c->ticket_count) + 8) * sizeof *grown);
        c->tickets = grown ? grown : c->tickets;
        c->ticket_capacity = grown ? (2 * c->ticket_count) + 8 : c->ticket_capacity;
        c->is_broken = !grown;
    }
    return !c->is_broken;
}

static int piece_of(size_t size, size_t done) {
    return size - done < LONGEST_MESSAGE ? (int)(size - done) : LONGEST_MESSAGE;
}

void cluster_send(Cluster *cluster, int rank, const void *bytes, size_t size) {
    cluster->traffic.messages++;
    cluster->traffic.bytes += (int64_t)size;
    for (size_t done = 0; done < size && has_room_for_ticket(cluster); done += LONGEST_MESSAGE)
        cluster->tickets[cluster->ticket_count++] =
            cluster->post->send((const char *)bytes + done, piece_of(size, done), rank, TAG_WORK);
}

void cluster_receive(Cluster *cluster, int rank, void *bytes, size_t size) {
    for (size_t done = 0; done < size && has_room_for_ticket(cluster); done += LONGEST_MESSAGE)
        cluster->tickets[cluster->ticket_count++] =
            cluster->post->receive((char *)bytes + done, piece_of(size, done), rank, TAG_WORK);
}

static void hear_notices(Cluster *c) {
    for (; c->post->is_done(&c->notice_ticket); listen_for_notice(c))
        if (c->notice.meeting == c->meetings && c->notice.rounds < c->last_round)
            c->last_round = c->notice.rounds;
}

// On a core that another program wants too, yielding loses a whole time slice, while a sleeper gets its turn
// at once.
static void idle(Cluster *c, double start) {
    const double now = wall_seconds();
    if (now - start > wakeful || now < c->crowded_until) {
        usleep(now - start > wakeful ? NAP_MICROSECONDS : WINK_MICROSECONDS);
        return;
    }
    sched_yield();
    if (wall_seconds() - now > time_slice)
        c->crowded_until = now + crowded_spell;
}

static void await_work(Cluster *c, PostTicket *ticket) {
    for (int look = 0; look < EAGER_LOOKS; look++)
        if (c->post->is_done(ticket))
            return;
    const double start = wall_seconds();
    while (!c->is_broken && !c->post->is_done(ticket)) {
        hear_notices(c);
        c->is_broken = c->is_victim = c->rounds >= c->last_round;
        idle(c, start);
    }
    c->traffic.waiting_seconds += wall_seconds() - start;
}

bool cluster_finish(Cluster *cluster) {
    for (int i = 0; i < cluster->ticket_count && !cluster->is_broken; i++)
        await_work(cluster, &cluster->tickets[i]);
    cluster->ticket_count = 0;
    cluster->rounds += !cluster->is_broken;
    return !cluster->is_broken;
}

// ---- All to all ----

typedef void Swap(Cluster *c, int to, const void *out, int from, void *in, size_t size);

// Bruck's method: in each round, all that is known so far goes to the rank that many places before.
static const char *spread(Cluster *c, int ranks, const void *own, size_t size, char *room, Swap *swap) {
    const int rank = c->roll.rank;
    char *known = room + ((size_t)ranks * size);
    memcpy(known, own, size);
    for (int count = 1; count < ranks; count *= 2)
        swap(c, (rank + ranks - count) % ranks, known, (rank + count) % ranks, known + ((size_t)count * size),
             (size_t)(count < ranks - count ? count : ranks - count) * size);
    memcpy(room + ((size_t)rank * size), known, (size_t)(ranks - rank) * size);
    memcpy(room, known + ((size_t)(ranks - rank) * size), (size_t)rank * size);
    return room;
}

static void swap_work(Cluster *c, int to, const void *out, int from, void *in, size_t size) {
    cluster_receive(c, from, in, size);
    cluster_send(c, to, out, size);
    cluster_finish(c);
}

// Once it is broken, messages may still arrive in the table, which must then stay where it is.
static bool has_room_in_table(Cluster *c, size_t size) {
    char *grown = size > c->table_size && !c->is_broken ? realloc(c->table, size) : NULL;
    if (grown) {
        c->table = grown;
        c->table_size = size;
    }
    c->is_broken |= size > c->table_size;
    return size <= c->table_size;
}

const void *cluster_share(Cluster *cluster, const void *own, size_t size) {
    if (!has_room_in_table(cluster, 2 * size * (size_t)cluster->active))
        return NULL;
    cluster->traffic.collectives++;
    if (!cluster->is_broken)
        spread(cluster, cluster->active, own, size, cluster->table, swap_work);
    for (int i = 0; cluster->is_broken && i < cluster->active; i++)
        memcpy(cluster->table + ((size_t)i * size), own, size);
    return cluster->table;
}

void cluster_broadcast(Cluster *cluster, int from, void *bytes, size_t size) {
    if (!cluster || !has_room_in_table(cluster, size))
        return;
    const int ranks = cluster->active, place = (cluster->roll.rank + ranks - from) % ranks;
    char *copy = memcpy(cluster->table, bytes, size);
    cluster->traffic.collectives++;
    for (int informed = 1; informed < ranks; informed *= 2) {
        if (place < informed && place + informed < ranks)
            cluster_send(cluster, (from + place + informed) % ranks, copy, size);
        if (place >= informed && place < 2 * informed)
            cluster_receive(cluster, (from + place - informed) % ranks, copy, size);
        cluster_finish(cluster);
    }
    if (!cluster->is_broken)
        memcpy(bytes, copy, size);
}

double cluster_sum(Cluster *cluster, double own) {
    const double *all = cluster ? cluster_share(cluster, &own, sizeof own) : NULL;
    double sum = all ? all[0] : own;
    for (int i = 1; all && i < cluster->active; i++)
        sum += all[i];
    return sum;
}

double cluster_max(Cluster *cluster, double own) {
    const double *all = cluster ? cluster_share(cluster, &own, sizeof own) : NULL;
    double most = all ? all[0] : own;
    for (int i = 1; all && i < cluster->active; i++)
        most = all[i] > most || isnan(all[i]) ? all[i] : most;
    return most;
}

// ---- Meetings ----

typedef struct Report {
    int64_t rounds; // or -1 from a rank that was not active
    int32_t status; // 0 from a victim
    int32_t is_broken;
} Report;

static void send_notices(Cluster *c) {
    for (int rank = 0; rank < c->active; rank++)
        if (rank != c->roll.rank)
            c->post->send(&c->own_notice, sizeof c->own_notice, rank,
                          TAG_NOTICE); // too short to be held back
    c->owes_notices = false;
}

static void swap_reports(Cluster *c, int to, const void *out, int from, void *in, size_t size) {
    PostTicket tickets[] = {c->post->receive(in, (int)size, from, TAG_MEETING),
                            c->post->send(out, (int)size, to, TAG_MEETING)};
    const double start = wall_seconds();
    while (!c->post->is_done(&tickets[0]) || !c->post->is_done(&tickets[1])) {
        hear_notices(c);
        if (c->owes_notices && wall_seconds() - start > patience)
            send_notices(c);
        idle(c, start);
    }
}

static int find_culprit(Cluster *c, const Report *reports) {
    int culprit = 0;
    for (int rank = 0; rank < c->roll.size; rank++) {
        c->is_broken |=
            reports[rank].is_broken || (reports[rank].rounds >= 0 && reports[rank].rounds != reports->rounds);
        culprit = reports[rank].status > reports[culprit].status ? rank : culprit;
    }
    return culprit;
}

Status cluster_meet(Cluster *cluster, Status own, bool *is_to_blame) {
    *is_to_blame = true;
    if (!cluster)
        return own;
    const bool was_active = cluster->roll.rank < cluster->active;
    const Report report = {was_active ? cluster->rounds : -1, cluster->is_victim ? 0 : (int32_t)own,
                           cluster->is_broken};
    cluster->own_notice = (Notice){cluster->meetings, cluster->rounds};
    cluster->owes_notices = was_active && !cluster->is_victim && own > STATUS_EXPECT_FAILED;
    const Report *reports = (const Report *)spread(cluster, cluster->roll.size, &report, sizeof report,
                                                   cluster->hall, swap_reports);
    const int culprit = find_culprit(cluster, reports);
    *is_to_blame = culprit == cluster->roll.rank;
    cluster->meetings++;
    cluster->rounds = 0;
    cluster->last_round = INT64_MAX;
    cluster->active = cluster->roll.size;
    cluster->is_victim = false;
    return reports[culprit].status || !cluster->is_broken ? (Status)reports[culprit].status
                                                          : STATUS_RUN_FAILED;
}
