#include "runtime/solve/multigrid/handover.h"

#include "runtime/solve/multigrid/slabs.h"

typedef struct Handover {
    Vector slab;
    char *parcels; // room for all that goes out and comes in at once
} Handover;

static const Split *split_of(const Fields *fields) {
    return &fields->space->run->domain.split;
}

// Both of these are along the grid's axes.

static CourantBox all_points(const Fields *fields) {
    CourantBox box = {0};
    for (int axis = X; axis < AXES; axis++)
        box.high[axis] = fields->shape.length[fields_axis(fields, axis)];
    return box;
}

static CourantBox part_of(const Fields *fields, const CourantBox *points, int rank, bool is_slab) {
    Split split = *split_of(fields);
    split_take_rank(&split, rank);
    if (!is_slab)
        return split_own(&split, points);
    const int64_t *edges = fields->shape.slabs.edges;
    CourantBox slab = *points;
    if (edges) {
        slab.low[fields_axis(fields, Z)] = edges[rank];
        slab.high[fields_axis(fields, Z)] = edges[rank + 1];
    }
    return box_overlap(&slab, points);
}

static bool cut_slabs(Fields *fields, Heap *heap) {
    Cluster *cluster = fields->space->run->cluster;
    const int axis = fields_axis(fields, Z);
    const int per_layer = cluster->active / split_of(fields)->axes[axis].parts;
    const CourantBox all = all_points(fields);
    int64_t *edges = heap_take(heap, cluster->active + 1, sizeof *edges);
    if (!edges)
        return false;
    for (int rank = 0; rank < cluster->active; rank++) {
        const CourantBox box = part_of(fields, &all, rank, false);
        edges[rank + 1] = box.low[axis] + (box_length(&box, axis) * ((rank % per_layer) + 1) / per_layer);
    }
    fields->shape.slabs = (Slabs){cluster, edges, edges[cluster->roll.rank], edges[cluster->roll.rank + 1]};
    return true;
}

bool handover_open(Fields *fields, Heap *heap) {
    const Run *run = fields->space->run;
    if (!run->cluster)
        return true;
    if (!slabs_are_needless(&fields->shape) && !cut_slabs(fields, heap))
        return false;
    if (fields->shape.slabs.cluster &&
        split_of(fields)->axes[fields_axis(fields, Z)].parts == run->cluster->active)
        return true;
    const CourantBox all = all_points(fields), box = part_of(fields, &all, run->cluster->roll.rank, false),
                     slab = part_of(fields, &all, run->cluster->roll.rank, true);
    const int64_t copies = fields->shape.slabs.cluster ? 1 : run->cluster->active;
    char *parcels = heap_take(heap, (copies * box_points(&box)) + box_points(&slab), run->storage.point_size);
    fields->handover = parcels ? heap_take(heap, 1, sizeof(Handover)) : NULL;
    if (!fields->handover)
        return false;
    fields->handover->parcels = parcels;
    return vector_open(&fields->handover->slab, fields->space);
}

void handover_close(Fields *fields) {
    if (fields->handover)
        vector_close(&fields->handover->slab, fields->space);
}

typedef struct Move {
    const Fields *fields;
    CourantArray from, to;
    CourantBox points;
    size_t point_size;
    bool is_to_slabs;
} Move;

// Where every rank has the whole level, none needs another's results.
static CourantBox parcel_between(const Move *move, int sender, int receiver) {
    if (!move->is_to_slabs && !move->fields->shape.slabs.cluster && sender != receiver)
        return (CourantBox){0};
    const CourantBox has = part_of(move->fields, &move->points, sender, !move->is_to_slabs),
                     wants = part_of(move->fields, &move->points, receiver, move->is_to_slabs);
    return box_overlap(&has, &wants);
}

typedef enum Step { STEP_RECEIVE, STEP_SEND, STEP_UNPACK } Step;

// Gives the end of the parcels.
static char *take_step(const Move *move, Step step, char *bytes) {
    Cluster *cluster = move->fields->space->run->cluster;
    const int own = cluster->roll.rank;
    for (int other = 0; other < cluster->active; other++) {
        const CourantBox box =
            step == STEP_SEND ? parcel_between(move, own, other) : parcel_between(move, other, own);
        const size_t size = (size_t)box_points(&box) * move->point_size;
        if (other == own || size == 0)
            continue;
        const CourantArray parcel = dense_array(bytes, &box, move->point_size);
        if (step == STEP_RECEIVE) {
            cluster_receive(cluster, other, bytes, size);
        } else if (step == STEP_SEND) {
            copy_box(&parcel, &move->from, &box, move->point_size);
            cluster_send(cluster, other, bytes, size);
        } else {
            copy_box(&move->to, &parcel, &box, move->point_size);
        }
        bytes += size;
    }
    return bytes;
}

static void carry_out(const Move *move) {
    Cluster *cluster = move->fields->space->run->cluster;
    char *parcels = move->fields->handover->parcels;
    take_step(move, STEP_SEND, take_step(move, STEP_RECEIVE, parcels));
    const CourantBox staying = parcel_between(move, cluster->roll.rank, cluster->roll.rank);
    if (move->to.origin != move->from.origin)
        copy_box(&move->to, &move->from, &staying, move->point_size);
    if (cluster_finish(cluster))
        take_step(move, STEP_UNPACK, parcels);
}

static void move_vector(const Fields *fields, const Vector *from, const Vector *to, bool is_to_slabs) {
    for (int field = 0; field < fields->count; field++) {
        const int32_t unknown = fields->unknowns[field];
        carry_out(&(Move){fields, from->arrays[unknown], to->arrays[unknown],
                          space_points(fields->space, unknown), fields->space->run->storage.point_size,
                          is_to_slabs});
    }
}

const Vector *handover_collect(const Fields *fields, const Vector *vector) {
    if (!fields->handover)
        return vector;
    move_vector(fields, vector, &fields->handover->slab, true);
    return &fields->handover->slab;
}

Vector *handover_outlet(const Fields *fields, Vector *vector) {
    return fields->handover ? &fields->handover->slab : vector;
}

void handover_deliver(const Fields *fields, Vector *vector) {
    if (fields->handover)
        move_vector(fields, &fields->handover->slab, vector, false);
}

static void clear_slices(const Shape *shape, float *array, int64_t low, int64_t high) {
    if (low < high)
        heap_clear(array + shape_slice(shape, low),
                   (size_t)((high - low) * shape->stride[Z]) * sizeof *array);
}

void handover_clear_beyond(const Fields *fields, float *array) {
    const Shape *shape = &fields->shape;
    const int axis = fields_axis(fields, Z);
    const CourantBox all = all_points(fields), box = split_own(split_of(fields), &all);
    clear_slices(shape, array, box.low[axis], shape->slabs.low);
    clear_slices(shape, array, shape->slabs.high, box.high[axis]);
}

void handover_array(const Fields *fields, float *array) {
    const int64_t *stride = fields->shape.stride;
    const CourantArray points = {array, {stride[fields_axis(fields, Y)], stride[fields_axis(fields, Z)]}};
    carry_out(&(Move){fields, points, points, all_points(fields), sizeof *array, .is_to_slabs = true});
    handover_clear_beyond(fields, array);
}
