#include "runtime/domain/partition.h"

enum {
    LEAST_BLOCK_POINTS = 2048, // so that starting a kernel and folding its lanes cost little beside the block
    LEAST_SLICES = 8,          // for each thread, so that one more or less is a small imbalance
};

// Where part `index` of `count` begins, as [low, high) is cut. Rows are cut between whole vectors.
static int64_t cut(int axis, int64_t low, int64_t high, int index, int count) {
    const int64_t at = low + (high - low) * index / count;
    return axis == 0 ? at - at % COURANT_MAX_LANES : at;
}

// The first and last parts run to the ends of the box, whatever range was cut.
static void take_part(CourantBox *box, int axis, int64_t low, int64_t high, int index, int count) {
    if (index > 0)
        box->low[axis] = index_max(box->low[axis], cut(axis, low, high, index, count));
    if (index < count - 1)
        box->high[axis] = index_min(box->high[axis], cut(axis, low, high, index + 1, count));
}

static int64_t slices(const CourantBox *box, int axis) {
    return box_length(box, axis) / (axis == 0 ? COURANT_MAX_LANES : 1);
}

// The slowest axis that is long enough, or else the longest.
static int axis_to_share(const CourantBox *box, int share_count) {
    int longest = COURANT_MAX_AXES - 1;
    for (int axis = COURANT_MAX_AXES - 1; axis >= 0; axis--) {
        if (slices(box, axis) >= (int64_t)LEAST_SLICES * share_count)
            return axis;
        if (slices(box, axis) > slices(box, longest))
            longest = axis;
    }
    return longest;
}

CourantBox partition_share(const Domain *domain, const CourantBox *box, int share, int share_count) {
    const int axis = axis_to_share(box, share_count);
    const int64_t cells = domain->axes[axis].cells;
    const bool spans_grid = 8 * box_length(box, axis) >= 7 * cells &&
                            box_length(box, axis) <= cells + (2 * domain->axes[axis].halo) + 1;
    CourantBox part = *box;
    if (spans_grid)
        take_part(&part, axis, 0, cells, share, share_count);
    else
        take_part(&part, axis, box->low[axis], box->high[axis], share, share_count);
    return part;
}

Blocks partition_blocks(const CourantBox *box) {
    // A power of two, which the usual numbers of threads divide.
    const int64_t most = index_min(MOST_BLOCKS, box_points(box) / LEAST_BLOCK_POINTS);
    int wanted = 1;
    while (2 * (int64_t)wanted <= most)
        wanted *= 2;
    return partition_into(box, wanted);
}

Blocks partition_into(const CourantBox *box, int wanted) {
    Blocks blocks = {.count = 1};
    for (int axis = COURANT_MAX_AXES - 1; axis >= 0; axis--) {
        const int64_t possible = axis == 0 ? slices(box, axis) / 2 : slices(box, axis);
        blocks.along[axis] = (int)index_max(1, index_min(possible, wanted / blocks.count));
        blocks.count *= blocks.along[axis];
    }
    return blocks;
}

CourantBox partition_block(const CourantBox *box, const Blocks *blocks, int index) {
    CourantBox block = *box;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const int count = blocks->along[axis];
        take_part(&block, axis, box->low[axis], box->high[axis], index % count, count);
        index /= count;
    }
    return block;
}

// Images are numbered in base three, with a digit for each axis. Returns false if there is no such image.
static bool find_image(const Domain *domain, const CourantBox *window, int number, CourantBox *image) {
    for (int i = 0; i < COURANT_MAX_AXES; i++, number /= 3) {
        const DomainAxis *axis = &domain->axes[i];
        const int turns = number % 3 - 1;
        const bool repeats = axis->periodic && box_length(window, i) <= axis->cells;
        if (turns != 0 && !repeats)
            return false;
        const bool covers_axis = axis->periodic && !repeats;
        image->low[i] = covers_axis ? INT64_MIN : window->low[i] + turns * axis->cells;
        image->high[i] = covers_axis ? INT64_MAX : window->high[i] + turns * axis->cells;
    }
    return true;
}

int partition_clip(const Domain *domain, const CourantBox *box, const CourantBox *window,
                   CourantBox pieces[MOST_WINDOW_PIECES]) {
    int count = 0;
    for (int number = 0; number < MOST_WINDOW_PIECES; number++) {
        CourantBox image;
        if (!find_image(domain, window, number, &image))
            continue;
        pieces[count] = box_overlap(box, &image);
        count += box_points(&pieces[count]) > 0;
    }
    return count;
}

int partition_shell(const CourantBox *box, const CourantBox *hole, CourantBox pieces[MOST_SHELL_PIECES]) {
    const CourantBox inner = hole ? box_overlap(box, hole) : (CourantBox){0};
    CourantBox rest = pieces[0] = *box;
    if (box_points(&inner) == 0)
        return box_points(box) > 0;
    int count = 0;
    for (int axis = COURANT_MAX_AXES - 1; axis >= 0; axis--) {
        pieces[count] = rest;
        pieces[count].high[axis] = rest.low[axis] = inner.low[axis];
        count += box_points(&pieces[count]) > 0;
        pieces[count] = rest;
        pieces[count].low[axis] = rest.high[axis] = inner.high[axis];
        count += box_points(&pieces[count]) > 0;
    }
    return count;
}
