#include "runtime/solve/parts.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/opencl/arithmetic.h"
#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/lanes.h"
#include "runtime/solve/algebra/rows.h"

enum { SUM_BLOCKS = 16 };

// Segments are joined into trees, in each of which the earliest is the root.
typedef struct Forest {
    const Space *space;
    const Vector *probe;
    int32_t unknown;
    CourantBox box, own;
    int64_t *row_starts; // into `segments`
    Segment *segments;
    int64_t *parents;
    int64_t segment_count;
} Forest;

// The first index from `i` on at which the row is active, or is not.
INLINED int64_t next_where(bool is_single, const void *row, int64_t i, int64_t length, bool is_active) {
    for (; !is_active && i + 2 * LANES <= length; i += 2 * LANES) { // nearly all of a row is active
        const Mask zeros =
            (load_lanes(is_single, row, i) == 0) | (load_lanes(is_single, row, i + LANES) == 0);
        if (zeros[0] | zeros[1] | zeros[2] | zeros[3])
            break;
    }
    while (i < length && (load_one(is_single, row, i) != 0) != is_active)
        i++;
    return i;
}

VECTORIZED static int64_t next_change(const Forest *forest, const void *row, int64_t i, bool is_active) {
    return space_is_single(forest->space) ? next_where(true, row, i, forest->own.high[0], is_active)
                                          : next_where(false, row, i, forest->own.high[0], is_active);
}

// Counts the segments in one of this rank's rows, and lists them unless `segments` is null.
static int64_t cut_row(const Forest *forest, int64_t number, Segment *segments) {
    const CourantBox *own = &forest->own;
    const int64_t j = own->low[1] + number % box_length(own, 1),
                  k = own->low[2] + number / box_length(own, 1);
    const void *row = vector_address(forest->probe, forest->unknown, 0, j, k);
    int64_t count = 0;
    for (int64_t low = next_change(forest, row, own->low[0], true); low < own->high[0]; count++) {
        const int64_t high = next_change(forest, row, low, false);
        if (segments)
            segments[count] = (Segment){.first = {low, j, k}, .length = high - low};
        low = next_change(forest, row, high, true);
    }
    return count;
}

static int64_t end_of(const Segment *segment) {
    return segment->first[0] + segment->length;
}

static int compare_segments(const void *left, const void *right) {
    const int64_t *a = ((const Segment *)left)->first, *b = ((const Segment *)right)->first;
    for (int axis = COURANT_MAX_AXES - 1; axis >= 0; axis--)
        if (a[axis] != b[axis])
            return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

// Gives every rank the segments that a single process would have found. Each list is padded with empty ones.
static bool pool_segments(Forest *forest, Holding *scratch) {
    Run *run = forest->space->run;
    const int64_t total = forest->segment_count * run->cluster->active;
    const Segment *all =
        cluster_share(run->cluster, forest->segments, (size_t)forest->segment_count * sizeof *all);
    Segment *list = run_is_sound(run) ? holding_take(scratch, total, sizeof *list) : NULL;
    if (!list)
        return false;
    memcpy(list, all, (size_t)total * sizeof *list);
    qsort(list, (size_t)total, sizeof *list, compare_segments);
    int64_t count = 0;
    for (const Segment *next = list; next < list + total; next++) {
        if (count > 0 && end_of(&list[count - 1]) == next->first[0] &&
            list[count - 1].first[1] == next->first[1] && list[count - 1].first[2] == next->first[2])
            list[count - 1].length += next->length;
        else if (next->length > 0)
            list[count++] = *next;
    }
    forest->segments = list;
    forest->segment_count = count;
    return true;
}

static bool cut_rows(Forest *forest, Holding *scratch) {
    Cluster *cluster = forest->space->run->cluster;
    const int64_t rows = box_rows(&forest->own);
    int64_t count = 0;
    for (int64_t row = 0; row < rows; row++)
        count += cut_row(forest, row, NULL);
    forest->segment_count = (int64_t)cluster_max(cluster, (double)count);
    forest->segments = holding_take(scratch, forest->segment_count, sizeof(Segment));
    if (!forest->segments)
        return false;
    for (int64_t row = 0, done = 0; row < rows; row++)
        done += cut_row(forest, row, forest->segments + done);
    return !cluster || pool_segments(forest, scratch);
}

static bool index_rows(Forest *forest, Holding *scratch) {
    const int64_t rows = box_rows(&forest->box);
    forest->row_starts = holding_take(scratch, rows + 1, sizeof(int64_t));
    forest->parents = holding_take(scratch, forest->segment_count, sizeof(int64_t));
    if (!forest->row_starts || !forest->parents)
        return false;
    for (int64_t i = 0; i < forest->segment_count; i++) {
        const int64_t *first = forest->segments[i].first;
        forest->row_starts[first[1] + first[2] * forest->box.high[1] + 1]++;
        forest->parents[i] = i;
    }
    for (int64_t row = 0; row < rows; row++)
        forest->row_starts[row + 1] += forest->row_starts[row];
    return true;
}

static int64_t root_of(const Forest *forest, int64_t i) {
    while (forest->parents[i] != i)
        i = forest->parents[i] = forest->parents[forest->parents[i]];
    return i;
}

static void join(const Forest *forest, int64_t a, int64_t b) {
    const int64_t roots[2] = {root_of(forest, a), root_of(forest, b)};
    forest->parents[index_max(roots[0], roots[1])] = index_min(roots[0], roots[1]);
}

static void join_rows(const Forest *forest, int64_t row, int64_t other) {
    int64_t a = forest->row_starts[row], b = forest->row_starts[other];
    while (a < forest->row_starts[row + 1] && b < forest->row_starts[other + 1]) {
        const Segment *mine = &forest->segments[a], *theirs = &forest->segments[b];
        if (mine->first[0] < end_of(theirs) && theirs->first[0] < end_of(mine))
            join(forest, a, b);
        (*(end_of(mine) < end_of(theirs) ? &a : &b))++;
    }
}

static void join_neighbours(const Forest *forest, int64_t row) {
    const DomainAxis *axes = forest->space->run->domain.axes;
    const int64_t *size = forest->box.high;
    const int64_t j = row % size[1], k = row / size[1];
    const int64_t first = forest->row_starts[row], last = forest->row_starts[row + 1] - 1;
    if (axes[0].periodic && first < last && forest->segments[first].first[0] == 0 &&
        end_of(&forest->segments[last]) == size[0])
        join(forest, first, last);
    if (j > 0 || axes[1].periodic)
        join_rows(forest, row, index_wrap(j - 1, size[1]) + k * size[1]);
    if (k > 0 || axes[2].periodic)
        join_rows(forest, row, j + index_wrap(k - 1, size[2]) * size[1]);
}

// Replaces each segment's parent, which comes before it, by the number of its part.
static int64_t number_parts(const Forest *forest, int64_t segment_count) {
    int64_t count = 0;
    for (int64_t i = 0; i < segment_count; i++)
        forest->parents[i] = forest->parents[i] == i ? count++ : forest->parents[forest->parents[i]];
    return count;
}

// Lists the pieces of a part's segments that lie in a box, and gives their number.
static int64_t clip_segments(const Part *part, const CourantBox *own, Segment *pieces) {
    int64_t count = 0;
    for (int64_t i = 0; i < part->segment_count; i++) {
        const int64_t *first = part->segments[i].first;
        const CourantBox whole = {{first[0], first[1], first[2]},
                                  {end_of(&part->segments[i]), first[1] + 1, first[2] + 1}};
        const CourantBox piece = box_overlap(&whole, own);
        if (box_points(&piece) > 0)
            pieces[count++] = (Segment){{piece.low[0], first[1], first[2]}, box_length(&piece, 0)};
    }
    return count;
}

// All ranks ask for the same memory, so that none runs out alone.
bool part_find_own(Part *part, Holding *holding) {
    const Run *run = holding->space.run;
    part->own = part->segments;
    part->own_count = part->segment_count;
    if (!run->cluster)
        return true;
    Segment *pieces = holding_take(holding, part->segment_count, sizeof *pieces);
    part->own = pieces;
    part->own_count = pieces ? clip_segments(part, &run->domain.split.own, pieces) : 0;
    return pieces != NULL;
}

static bool gather_parts(const Forest *forest, Parts *parts, Holding *holding) {
    const int64_t segment_count = forest->segment_count;
    parts->count = number_parts(forest, segment_count);
    parts->items = holding_take(holding, parts->count, sizeof(Part));
    Segment *sorted = holding_take(holding, segment_count, sizeof(Segment));
    if (!parts->items || !sorted)
        return false;
    for (int64_t i = 0; i < segment_count; i++)
        parts->items[forest->parents[i]].segment_count++;
    for (int64_t i = 0, start = 0; i < parts->count; i++) {
        const int64_t count = parts->items[i].segment_count;
        parts->items[i] = (Part){.segments = sorted + start};
        start += count;
    }
    for (int64_t i = 0; i < segment_count; i++) {
        Part *part = &parts->items[forest->parents[i]];
        sorted[part->segments - sorted + part->segment_count++] = forest->segments[i];
    }
    for (int64_t i = 0; i < parts->count; i++)
        if (!part_find_own(&parts->items[i], holding))
            return false;
    return true;
}

static bool cut_grid(Forest *forest, Holding *scratch) {
    if (!cut_rows(forest, scratch) || !index_rows(forest, scratch))
        return false;
    for (int64_t row = 0; row < box_rows(&forest->box); row++)
        join_neighbours(forest, row);
    return true;
}

// Here the trees are of the pattern's nodes. Those that have no links are all taken as one part.
static void join_nodes(const Forest *nodes, const Pattern *pattern, const bool *is_idle) {
    int32_t loner = COURANT_NONE;
    for (int32_t node = 0; node < pattern->node_count; node++)
        nodes->parents[node] = node;
    for (int32_t node = 0; node < pattern->node_count; node++) {
        const int32_t first = pattern->first_links[node], end = pattern->first_links[node + 1];
        for (int32_t i = first; !is_idle[node] && i < end; i++)
            if (!is_idle[pattern->links[i]])
                join(nodes, node, pattern->links[i]);
        if (!is_idle[node] && end - first == 1) {
            loner = loner == COURANT_NONE ? node : loner;
            join(nodes, node, loner);
        }
    }
}

// `firsts` has, for each root among the nodes, one more than the number of its first segment.
static void add_point(Forest *forest, int64_t point, int64_t root, int64_t *firsts) {
    const int64_t last = forest->segment_count - 1;
    if (firsts[root] > 0 && forest->parents[last] == firsts[root] - 1 &&
        end_of(&forest->segments[last]) == point) {
        forest->segments[last].length++;
        return;
    }
    firsts[root] = firsts[root] > 0 ? firsts[root] : forest->segment_count + 1;
    forest->parents[forest->segment_count] = firsts[root] - 1;
    forest->segments[forest->segment_count++] = (Segment){.first = {point}, .length = 1};
}

static bool cut_set(Forest *forest, const Pattern *pattern, Holding *scratch) {
    const Place *place = &pattern->places[pattern->place_of[forest->unknown]];
    const Forest nodes = {.parents = holding_take(scratch, pattern->node_count, sizeof(int64_t))};
    int64_t *firsts = holding_take(scratch, pattern->node_count, sizeof(int64_t));
    bool *is_idle = holding_take(scratch, pattern->node_count, sizeof(bool));
    forest->segments = holding_take(scratch, place->point_count, sizeof(Segment));
    forest->parents = holding_take(scratch, place->point_count, sizeof(int64_t));
    if (!nodes.parents || !firsts || !is_idle || !forest->segments || !forest->parents)
        return false;
    for (int64_t i = 0; i < place->point_count; i++)
        is_idle[place->first_node + i] =
            vector_get(forest->probe, forest->unknown, (int64_t[]){i, 0, 0}) == 0;
    join_nodes(&nodes, pattern, is_idle);
    for (int64_t i = 0; i < place->point_count; i++)
        if (!is_idle[place->first_node + i])
            add_point(forest, i, root_of(&nodes, place->first_node + i), firsts);
    return true;
}

bool parts_find(Parts *parts, Holding *holding, const Pattern *pattern, const Vector *probe,
                int32_t unknown) {
    const Space *space = &holding->space;
    Holding scratch = {.space = *space};
    Forest forest = {.space = space,
                     .probe = probe,
                     .unknown = unknown,
                     .box = space_points(space, unknown),
                     .own = space_own_points(space, unknown)};
    run_name_host_part(space->run, &space->problem->site, "finding the connected parts of the fields");
    vector_fetch_own(probe, space, unknown);
    const bool is_on_set = courant_set_of(space->problem->unknowns[unknown].stagger) != COURANT_GRID;
    const bool is_done = (is_on_set ? cut_set(&forest, pattern, &scratch) : cut_grid(&forest, &scratch)) &&
                         gather_parts(&forest, parts, holding);
    holding_release(&scratch);
    return is_done;
}

// ---- Arithmetic ----

// It adds `number` to `out` if there is one, and otherwise takes the product of x and y.
typedef struct Visit {
    const Part *part;
    int32_t unknown;
    bool is_single;
    const Vector *x, *y;
    Vector *out;
    double number;
} Visit;

static void *segment_in(const Vector *vector, int32_t unknown, const Segment *segment) {
    const int64_t *first = segment->first;
    return vector ? vector_address(vector, unknown, first[0], first[1], first[2]) : NULL;
}

static double visit_block(const void *argument, int block, int block_count) {
    const Visit *visit = argument;
    const int64_t count = visit->part->own_count;
    double sum = 0;
    for (int64_t i = count * block / block_count; i < count * (block + 1) / block_count; i++) {
        const Segment *segment = &visit->part->own[i];
        if (visit->out)
            row_offset(visit->is_single, segment->length, segment_in(visit->out, visit->unknown, segment),
                       visit->number);
        else
            sum += row_dot(visit->is_single, segment->length, segment_in(visit->x, visit->unknown, segment),
                           segment_in(visit->y, visit->unknown, segment));
    }
    return sum;
}

static double visit_part(const Space *space, Visit *visit) {
    visit->is_single = space_is_single(space);
    const int block_count = visit->part->own_count > 4 * SUM_BLOCKS ? SUM_BLOCKS : 1;
    return blocks_sum(space, visit->unknown, block_count, visit_block, visit);
}

_Static_assert(sizeof(Segment) == 4 * sizeof(int64_t), "a device reads segments as they are");

double part_dot(const Space *space, const Part *part, int32_t unknown, const Vector *x, const Vector *y) {
    if (space->run->accelerator)
        return arithmetic_segments_dot(space->run->accelerator,
                                       (SegmentList){part->segments, part->segment_count},
                                       &x->arrays[unknown], y ? &y->arrays[unknown] : NULL);
    return cluster_sum(space->run->cluster,
                       visit_part(space, &(Visit){.part = part, .unknown = unknown, .x = x, .y = y}));
}

void part_add(const Space *space, const Part *part, int32_t unknown, Vector *vector, double number) {
    if (space->run->accelerator)
        arithmetic_segments_add(space->run->accelerator, (SegmentList){part->segments, part->segment_count},
                                &vector->arrays[unknown], number);
    else
        visit_part(space, &(Visit){.part = part, .unknown = unknown, .out = vector, .number = number});
}

int64_t part_point_count(const Part *part) {
    int64_t count = 0;
    for (int64_t i = 0; i < part->segment_count; i++)
        count += part->segments[i].length;
    return count;
}

void part_middle(const Part *part, int64_t point[COURANT_MAX_AXES]) {
    const Segment *segment = &part->segments[part->segment_count / 2];
    memcpy(point, segment->first, sizeof segment->first);
    point[0] += segment->length / 2;
}
