#include "runtime/cluster/exchange.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_HALOS = 256, IMAGES = 3, KEPT_BYTES = 64 << 20 };

typedef struct Parcel {
    int rank, serial;
    bool is_outgoing;
    CourantArray array;
    CourantBox box;
    size_t point_size, offset; // the second, among the round's bytes
} Parcel;

typedef struct Halo {
    const void *origin;
    int64_t depth[COURANT_MAX_AXES];
    bool wraps;
} Halo;

bool exchange_open(Exchange *exchange, Cluster *cluster, const Split *split) {
    *exchange = (Exchange){.cluster = cluster, .split = split, .halos = malloc(MOST_HALOS * sizeof(Halo))};
    return exchange->halos != NULL;
}

// Messages may still arrive in a cluster that is broken.
void exchange_close(Exchange *exchange) {
    if (cluster_is_sound(exchange->cluster))
        free(exchange->bytes);
    free(exchange->parcels);
    free(exchange->halos);
}

// ---- Needs ----

static const CourantBox all_space = {{-SPLIT_FAR, -SPLIT_FAR, -SPLIT_FAR}, {SPLIT_FAR, SPLIT_FAR, SPLIT_FAR}};

Need need_around(const int64_t depth[COURANT_MAX_AXES]) {
    return (Need){.within = all_space,
                  .low = {-depth[0], -depth[1], -depth[2]},
                  .high = {depth[0], depth[1], depth[2]}};
}

Need need_everywhere(const CourantBox *box) {
    Need need = {.within = all_space, .is_absolute = {true, true, true}};
    memcpy(need.low, box->low, sizeof need.low);
    memcpy(need.high, box->high, sizeof need.high);
    return need;
}

static Need need_on_first(const CourantBox *box) {
    Need need = need_everywhere(box);
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        need.within.high[axis] = 1;
    return need;
}

typedef struct Span {
    int64_t low, high;
} Span;

typedef struct Spans {
    Span items[IMAGES];
    int count;
} Spans;

static Span clipped(Span span, int64_t low, int64_t high) {
    return (Span){index_max(span.low, low), index_min(span.high, high)};
}

static Span in_array(const SplitAxis *along, Span span) {
    return clipped(span, -along->halo, along->cells + along->halo + along->is_present);
}

static Span start_of(const Split *split, const Need *need, int axis, int part) {
    Span span = clipped((Span){need->within.low[axis], need->within.high[axis]},
                        split_edge(split, axis, part), split_edge(split, axis, part + 1));
    span = in_array(&split->axes[axis], span);
    const int64_t *marks = need->marks[axis];
    for (int i = 0; span.low < span.high && i + 1 < need->mark_count[axis]; i++)
        if (marks[i] < span.high && marks[i + 1] > span.low)
            span = (Span){index_min(span.low, marks[i]), index_max(span.high, marks[i + 1])};
    return span;
}

CourantBox need_part(const Split *split, const Need *need) {
    CourantBox box;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const Span span = start_of(split, need, axis, split->axes[axis].own);
        box.low[axis] = span.low;
        box.high[axis] = span.high;
    }
    return box;
}

// What one part needs of another, along one axis.
static Spans wanted_by(const Split *split, const Need *need, int axis, int wanter, int owner) {
    const SplitAxis *along = &split->axes[axis];
    Spans spans = {0};
    Span span = start_of(split, need, axis, wanter);
    if (span.low >= span.high)
        return spans;
    span = need->is_absolute[axis] ? (Span){need->low[axis], need->high[axis]}
                                   : (Span){span.low + need->low[axis], span.high + need->high[axis]};
    const bool wraps = need->wraps && along->periodic && !need->is_absolute[axis];
    const bool is_whole = wraps && (along->parts == 1 || span.high - span.low >= along->cells);
    const int turns = wraps && !is_whole;
    span = is_whole ? (Span){-SPLIT_FAR, SPLIT_FAR} : span;
    for (int64_t shift = -turns * along->cells; shift <= turns * along->cells; shift += along->cells) {
        const Span image = clipped(in_array(along, (Span){span.low + shift, span.high + shift}),
                                   split_edge(split, axis, owner), split_edge(split, axis, owner + 1));
        if (image.low < image.high)
            spans.items[spans.count++] = image;
    }
    return spans;
}

// ---- Parcels ----

static void add_parcel(Exchange *e, Parcel parcel) {
    if (e->parcel_count == e->parcel_capacity) {
        Parcel *grown = realloc(e->parcels, (size_t)((2 * e->parcel_count) + 16) * sizeof *grown);
        if (!grown) {
            cluster_abandon(e->cluster);
            return;
        }
        e->parcels = grown;
        e->parcel_capacity = (2 * e->parcel_count) + 16;
    }
    parcel.serial = e->parcel_count;
    e->parcels[e->parcel_count++] = parcel;
}

// Settles the axes from the last to the first; `parts` are those of the other rank.
static void add_parcels(Exchange *e, const Need *need, Parcel parcel, int *parts, int axis) {
    if (axis < 0) {
        parcel.rank = split_rank_of(e->split, parts);
        if (parcel.rank != e->cluster->roll.rank)
            add_parcel(e, parcel);
        return;
    }
    const SplitAxis *along = &e->split->axes[axis];
    for (parts[axis] = 0; parts[axis] < along->parts; parts[axis]++) {
        const Spans spans = parcel.is_outgoing ? wanted_by(e->split, need, axis, parts[axis], along->own)
                                               : wanted_by(e->split, need, axis, along->own, parts[axis]);
        for (int i = 0; i < spans.count; i++) {
            parcel.box.low[axis] = spans.items[i].low;
            parcel.box.high[axis] = spans.items[i].high;
            add_parcels(e, need, parcel, parts, axis - 1);
        }
    }
}

void exchange_add(Exchange *exchange, const CourantArray *from, const CourantArray *to, size_t point_size,
                  const Need *need) {
    int parts[COURANT_MAX_AXES];
    add_parcels(exchange, need, (Parcel){.array = *to, .point_size = point_size}, parts,
                COURANT_MAX_AXES - 1);
    add_parcels(exchange, need, (Parcel){.is_outgoing = true, .array = *from, .point_size = point_size},
                parts, COURANT_MAX_AXES - 1);
    exchange->is_due = true;
}

// ---- Halos ----

void exchange_note_change(Exchange *exchange, const CourantArray *array) {
    for (int i = 0; i < exchange->halo_count; i++)
        if (exchange->halos[i].origin == array->origin)
            exchange->halos[i--] = exchange->halos[--exchange->halo_count];
}

void exchange_forget_halos(Exchange *exchange) {
    exchange->halo_count = 0;
}

static bool has_halo(const Exchange *e, const Halo *wanted) {
    for (const Halo *halo = e->halos; halo < e->halos + e->halo_count; halo++)
        if (halo->origin == wanted->origin && halo->wraps >= wanted->wraps &&
            halo->depth[0] >= wanted->depth[0] && halo->depth[1] >= wanted->depth[1] &&
            halo->depth[2] >= wanted->depth[2])
            return true;
    return false;
}

void exchange_add_halo(Exchange *exchange, const CourantArray *array, size_t point_size,
                       const int64_t depth[COURANT_MAX_AXES], bool wraps) {
    Halo halo = {.origin = array->origin, .wraps = wraps};
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        halo.depth[axis] = split_cuts(exchange->split, axis) ? index_max(0, depth[axis]) : 0;
    if (halo.depth[0] + halo.depth[1] + halo.depth[2] == 0 || has_halo(exchange, &halo))
        return;
    Need need = need_around(halo.depth);
    need.wraps = wraps;
    exchange->has_halos = true;
    exchange_add(exchange, array, array, point_size, &need);
    if (exchange->halo_count < MOST_HALOS)
        exchange->halos[exchange->halo_count++] = halo;
}

// ---- Rounds ----

static char *address_in(const CourantArray *array, int64_t i, int64_t j, int64_t k, size_t point_size) {
    return (char *)array->origin +
           ((i + (j * array->stride[0]) + (k * array->stride[1])) * (int64_t)point_size);
}

CourantArray dense_array(void *values, const CourantBox *box, size_t point_size) {
    CourantArray array = {values, {box_length(box, 0), box_length(box, 0) * box_length(box, 1)}};
    array.origin = address_in(&array, -box->low[0], -box->low[1], -box->low[2], point_size);
    return array;
}

void copy_box(const CourantArray *to, const CourantArray *from, const CourantBox *box, size_t point_size) {
    const size_t size = (size_t)box_length(box, 0) * point_size;
    for (int64_t k = box->low[2]; size && k < box->high[2]; k++)
        for (int64_t j = box->low[1]; j < box->high[1]; j++)
            memcpy(address_in(to, box->low[0], j, k, point_size),
                   address_in(from, box->low[0], j, k, point_size), size);
}

static int compare_parcels(const void *first, const void *second) {
    const Parcel *a = first, *b = second;
    if (a->is_outgoing != b->is_outgoing)
        return a->is_outgoing - b->is_outgoing;
    return a->rank != b->rank ? a->rank - b->rank : a->serial - b->serial;
}

static bool lay_out_parcels(Exchange *e) {
    if (e->parcel_count > 1)
        qsort(e->parcels, (size_t)e->parcel_count, sizeof *e->parcels, compare_parcels);
    size_t size = 0;
    for (Parcel *parcel = e->parcels; parcel < e->parcels + e->parcel_count; parcel++) {
        parcel->offset = size;
        size += (size_t)box_points(&parcel->box) * parcel->point_size;
    }
    if (e->has_halos && size > e->halo_bytes)
        e->halo_bytes = size;
    if (size > e->byte_capacity && cluster_is_sound(e->cluster)) {
        free(e->bytes);
        e->bytes = malloc(size);
        e->byte_capacity = e->bytes ? size : 0;
    }
    if (size > e->byte_capacity)
        cluster_abandon(e->cluster);
    return cluster_is_sound(e->cluster);
}

static CourantArray packed(const Exchange *e, const Parcel *parcel) {
    return dense_array(e->bytes + parcel->offset, &parcel->box, parcel->point_size);
}

// All the parcels between two ranks go as one message.
void exchange_begin(Exchange *exchange) {
    if (!exchange->is_due || exchange->is_under_way || !lay_out_parcels(exchange))
        return;
    exchange->is_under_way = true;
    const Parcel *first = exchange->parcels, *end = first + exchange->parcel_count;
    for (const Parcel *parcel = first; parcel < end; parcel++) {
        const CourantArray bytes = packed(exchange, parcel);
        if (parcel->is_outgoing)
            copy_box(&bytes, &parcel->array, &parcel->box, parcel->point_size);
        if (parcel + 1 < end && parcel[1].rank == parcel->rank &&
            parcel[1].is_outgoing == parcel->is_outgoing)
            continue;
        const size_t size =
            parcel->offset + ((size_t)box_points(&parcel->box) * parcel->point_size) - first->offset;
        if (parcel->is_outgoing)
            cluster_send(exchange->cluster, parcel->rank, exchange->bytes + first->offset, size);
        else
            cluster_receive(exchange->cluster, parcel->rank, exchange->bytes + first->offset, size);
        first = parcel + 1;
    }
}

void exchange_finish(Exchange *exchange) {
    if (!exchange->is_due)
        return;
    exchange_begin(exchange);
    const bool has_arrived = cluster_finish(exchange->cluster);
    for (int i = 0; has_arrived && i < exchange->parcel_count && !exchange->parcels[i].is_outgoing; i++) {
        const Parcel *parcel = &exchange->parcels[i];
        const CourantArray bytes = packed(exchange, parcel);
        copy_box(&parcel->array, &bytes, &parcel->box, parcel->point_size);
    }
    if (has_arrived && exchange->byte_capacity > KEPT_BYTES + exchange->halo_bytes) {
        free(exchange->bytes);
        exchange->bytes = NULL;
        exchange->byte_capacity = 0;
    }
    exchange->rounds++;
    exchange->parcel_count = 0;
    exchange->is_due = exchange->is_under_way = exchange->has_halos = false;
}

void exchange_gather(Exchange *exchange, const CourantArray *from, const CourantArray *to, size_t point_size,
                     const CourantBox *box) {
    const Need need = need_on_first(box);
    const CourantBox own = split_own(exchange->split, box);
    exchange_add(exchange, from, to, point_size, &need);
    exchange_begin(exchange);
    if (cluster_is_first(exchange->cluster))
        copy_box(to, from, &own, point_size);
    exchange_finish(exchange);
}
