#include "runtime/domain/split.h"

#include <math.h>
#include <stdlib.h>

enum {
    THICK_SLAB = 32,     // cells, from which cuts along the slowest axis alone are worth their larger faces
    PAGES_OF_ROW = 2048, // points; a shorter part of a row would share much of its pages with other ranks
};

// Rows are cut between whole vectors.
static int64_t granule_of(int axis) {
    return axis == 0 ? COURANT_MAX_LANES : 1;
}

int64_t split_edge(const Split *split, int axis, int part) {
    const SplitAxis *along = &split->axes[axis];
    if (part <= 0 || part >= along->parts)
        return part <= 0 ? -SPLIT_FAR : SPLIT_FAR;
    const int64_t granules = along->cells / granule_of(axis);
    return (((granules / along->parts) * part) + ((granules % along->parts) * part / along->parts)) *
           granule_of(axis);
}

int64_t split_thinnest(const Split *split, int axis) {
    const SplitAxis *along = &split->axes[axis];
    return along->parts > 1 ? along->cells / granule_of(axis) / along->parts * granule_of(axis)
                            : along->cells;
}

double split_share(const Split *split) {
    double share = 1;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        if (split_cuts(split, axis))
            share *= fmin(1, (double)(split_thinnest(split, axis) + granule_of(axis)) /
                                 (double)split->axes[axis].cells);
    return share;
}

int split_rank_of(const Split *split, const int parts[COURANT_MAX_AXES]) {
    return parts[0] + (split->axes[0].parts * (parts[1] + (split->axes[1].parts * parts[2])));
}

int split_owner(const Split *split, const int64_t point[COURANT_MAX_AXES]) {
    int parts[COURANT_MAX_AXES] = {0};
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        while (point[axis] >= split_edge(split, axis, parts[axis] + 1))
            parts[axis]++;
    return split_rank_of(split, parts);
}

void split_take_rank(Split *split, int rank) {
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        SplitAxis *along = &split->axes[axis];
        along->own = rank % along->parts;
        rank /= along->parts;
        split->own.low[axis] = split_edge(split, axis, along->own);
        split->own.high[axis] = split_edge(split, axis, along->own + 1);
    }
}

// ---- The choice ----

static int most_parts(const Split *split, int axis, int size) {
    const int64_t granule = granule_of(axis),
                  least = (split->axes[axis].least + granule - 1) / granule * granule;
    return (int)index_max(1, index_min(size, split->axes[axis].cells / least));
}

static int slowest_axis(const Split *split) {
    int axis = COURANT_MAX_AXES - 1;
    while (axis > 0 && split->axes[axis].cells == 1)
        axis--;
    return axis;
}

// The faces of a part, for each of its cells. Whole planes lie together in memory, and so are favoured.
static double cost_of(const Split *split) {
    const int slow = slowest_axis(split);
    double cost = 0;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const SplitAxis *along = &split->axes[axis];
        const double cells = (double)split_thinnest(split, axis);
        if (along->parts > 1)
            cost += (along->parts == 2 && !along->periodic ? 1 : 2) / cells;
        if (along->parts > 1 && axis == 0 && slow > 0 && cells < PAGES_OF_ROW)
            cost += PAGES_OF_ROW / cells;
    }
    return split->axes[slow].parts == split->ranks && split_thinnest(split, slow) >= THICK_SLAB ? 0 : cost;
}

static void set_parts(Split *split, int x, int y, int z) {
    split->axes[0].parts = x;
    split->axes[1].parts = y;
    split->axes[2].parts = z;
    split->ranks = x * y * z;
}

static bool take_given(Split *split, const char *text, int size, Error *error) {
    int64_t parts[] = {1, 1, 1};
    const char *rest = text;
    for (int axis = 0; axis < COURANT_MAX_AXES && *rest; axis++) {
        char *end = NULL;
        parts[axis] = strtol(rest, &end, 10);
        rest = end + (*end == 'x');
    }
    if (*rest || index_min(parts[0], index_min(parts[1], parts[2])) < 1 ||
        (double)parts[0] * (double)parts[1] * (double)parts[2] > size)
        return fail(error, STATUS_BAD_INPUT,
                    "COURANT_SPLIT=%.40s is not a split for %d ranks, as 1x2x2 is for 4", text, size);
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        if (parts[axis] > most_parts(split, axis, size))
            return fail(error, STATUS_BAD_INPUT,
                        "COURANT_SPLIT=%.40s does not fit: axis %d has too few cells for more parts than %d",
                        text, axis + 1, most_parts(split, axis, size));
    set_parts(split, (int)parts[0], (int)parts[1], (int)parts[2]);
    split->is_given = true;
    return true;
}

bool split_choose(Split *split, int size, Error *error) {
    const char *given = getenv("COURANT_SPLIT"); // NOLINT(concurrency-mt-unsafe): the runtime never sets one
    if (given && *given)
        return take_given(split, given, size, error);
    set_parts(split, 1, 1, 1);
    Split trial = *split;
    for (int x = 1; x <= most_parts(split, 0, size); x++)
        for (int y = 1; y <= most_parts(split, 1, size / x); y++) {
            set_parts(&trial, x, y, most_parts(split, 2, size / x / y));
            if (trial.ranks > split->ranks ||
                (trial.ranks == split->ranks && cost_of(&trial) < cost_of(split)))
                *split = trial;
        }
    return true;
}
