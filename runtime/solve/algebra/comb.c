#include "runtime/solve/algebra/comb.h"

#include <stdlib.h>

enum {
    SEAM_CROSSINGS = 1 << COURANT_MAX_AXES,
    MOST_PLANAR_SLOPES = 16, // that are tried for one count of colours, which bounds the search's cost
    SLOWEST_GROWTH = 24,     // past this many colours, one more probe matters little, and counts are skipped
};

// The difference between the indices of two points that one equation reads.
typedef struct Gap {
    int64_t along[COURANT_MAX_AXES];
} Gap;

typedef struct Gaps {
    Gap *list;
    int64_t count;
} Gaps;

// Those within a row come first, then those within a plane.
static int compare_gaps(const void *left, const void *right) {
    const int64_t *a = ((const Gap *)left)->along;
    const int64_t *b = ((const Gap *)right)->along;
    for (int axis = COURANT_MAX_AXES - 1; axis >= 0; axis--) {
        if (llabs(a[axis]) != llabs(b[axis]))
            return llabs(a[axis]) < llabs(b[axis]) ? -1 : 1;
        if (a[axis] != b[axis])
            return a[axis] < b[axis] ? -1 : 1;
    }
    return 0;
}

static void drop_repeats(Gaps *gaps) {
    qsort(gaps->list, (size_t)gaps->count, sizeof *gaps->list, compare_gaps);
    int64_t kept = 0;
    for (int64_t i = 0; i < gaps->count; i++)
        if (kept == 0 || compare_gaps(&gaps->list[kept - 1], &gaps->list[i]) != 0)
            gaps->list[kept++] = gaps->list[i];
    gaps->count = kept;
}

// Counts them, and stores them too if there is a list.
static void pair_offsets(Gaps *gaps, const CourantProblem *problem, int32_t column) {
    gaps->count = 0;
    for (int32_t first = 0; first < problem->coupling_count; first++) {
        const CourantCoupling *a = &problem->couplings[first];
        for (int32_t second = 0; a->column == column && second <= first; second++) {
            const CourantCoupling *b = &problem->couplings[second];
            if (b->column != column || b->row != a->row)
                continue;
            for (int axis = 0; gaps->list && axis < COURANT_MAX_AXES; axis++)
                gaps->list[gaps->count].along[axis] = a->offset[axis] - b->offset[axis];
            gaps->count++;
        }
    }
}

// What a gap becomes when it spans the seams of the axes in `crossed`. Returns false if no two points are so
// far apart.
static bool cross_seams(Gap *gap, const Domain *domain, const CourantBox *points, int crossed) {
    bool is_apart = false;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const int64_t length = box_length(points, axis);
        const bool crosses = crossed >> axis & 1;
        if (domain->axes[axis].periodic)
            gap->along[axis] =
                index_wrap(gap->along[axis], domain->axes[axis].cells) - (crosses ? length : 0);
        else if (crosses)
            return false;
        if (llabs(gap->along[axis]) >= length)
            return false;
        is_apart |= gap->along[axis] != 0;
    }
    return is_apart;
}

static bool add_seam_gaps(Gaps *gaps, const Space *space, int32_t column) {
    const CourantBox points = space_points(space, column);
    Gaps all = {.list = run_allocate(space->run, gaps->count * SEAM_CROSSINGS, sizeof(Gap))};
    for (int64_t i = 0; all.list && i < gaps->count * SEAM_CROSSINGS; i++) {
        Gap gap = gaps->list[i / SEAM_CROSSINGS];
        if (cross_seams(&gap, &space->run->domain, &points, (int)(i % SEAM_CROSSINGS)))
            all.list[all.count++] = gap;
    }
    free(gaps->list);
    *gaps = all;
    return all.list != NULL;
}

// Whether the comb tells apart the ends of every gap that lies within the first `axis_count` axes.
static bool separates(const Comb *comb, const Gaps *gaps, int axis_count) {
    for (int64_t i = 0; i < gaps->count; i++) {
        const int64_t *along = gaps->list[i].along;
        if ((axis_count < 3 && along[2] != 0) || (axis_count < 2 && along[1] != 0))
            break;
        if ((along[0] + along[1] * comb->slope[0] + along[2] * comb->slope[1]) % comb->colour_count == 0)
            return false;
    }
    return true;
}

static bool find_slopes(Comb *comb, const Gaps *gaps) {
    if (!separates(comb, gaps, 1))
        return false;
    int tried = 0;
    for (comb->slope[0] = 0; comb->slope[0] < comb->colour_count && tried < MOST_PLANAR_SLOPES;
         comb->slope[0]++) {
        if (!separates(comb, gaps, 2))
            continue;
        tried++;
        for (comb->slope[1] = 0; comb->slope[1] < comb->colour_count; comb->slope[1]++)
            if (separates(comb, gaps, 3))
                return true;
    }
    return false;
}

bool comb_choose(Comb *comb, const Space *space, int32_t column) {
    *comb = (Comb){0};
    Gaps gaps = {0};
    pair_offsets(&gaps, space->problem, column);
    if (gaps.count == 0)
        return true;
    gaps.list = run_allocate(space->run, gaps.count, sizeof(Gap));
    if (!gaps.list)
        return false;
    pair_offsets(&gaps, space->problem, column);
    drop_repeats(&gaps);
    if (!add_seam_gaps(&gaps, space, column))
        return false;
    drop_repeats(&gaps);
    comb->colour_count = 1;
    while (!find_slopes(comb, &gaps))
        comb->colour_count += 1 + comb->colour_count / SLOWEST_GROWTH;
    free(gaps.list);
    return true;
}
