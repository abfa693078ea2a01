// Each supernode takes the updates from those before it, and is then factorised. Every entry has its terms
// subtracted in one order, whoever does it.
#include "runtime/solve/sets/cholesky.h"

#include "runtime/solve/algebra/lanes.h"
#include "runtime/solve/sets/shares.h"

enum { STRIP = 4, HALVES = TILE / LANES, LOOK_AHEAD = 1024 };

// TILE rows of STRIP columns.
typedef union Block {
    Lanes lanes[STRIP][HALVES];
    double numbers[STRIP][TILE];
} Block;

bool cholesky_open(Cholesky *cholesky, const Pattern *pattern, Holding *holding, double most_operations) {
    *cholesky = (Cholesky){.pattern = pattern};
    const Supernodes *plan = &cholesky->plan;
    if (!supernodes_find(&cholesky->plan, pattern, holding, most_operations))
        return false;
    if (plan->count == 0)
        return true;
    const int64_t thread_count = share_count_for(pattern->space, plan->operations);
    cholesky->list =
        holding_take(holding, plan->size + (int64_t)BRANCHES * plan->trunk_width + TILE, sizeof(double));
    cholesky->offsets = holding_take(holding, thread_count * plan->size, sizeof(int32_t));
    for (int32_t i = 0; i < plan->count; i++)
        cholesky->most_width = (int32_t)index_max(cholesky->most_width, plan->items[i].width);
    cholesky->dots = holding_take(holding, (int64_t)BRANCHES * cholesky->most_width, sizeof(Lanes));
    float *room = holding_take(holding, plan->entry_count + 2L * LOOK_AHEAD, sizeof(float));
    cholesky->rounded = room ? room + LOOK_AHEAD : NULL;
    if (cholesky->list && cholesky->offsets && cholesky->dots && cholesky->rounded)
        cholesky->entries = holding_take(holding, plan->entry_count, sizeof(double));
    return cholesky->entries != NULL;
}

INLINED double *tile_of(const Cholesky *cholesky, const Supernode *node, int64_t tile) {
    return cholesky->entries + node->start + tile * TILE * node->width;
}

INLINED Lanes *lanes_of(double *tile, int64_t column) {
    return (Lanes *)(tile + column * TILE);
}

// ---- Factorising ----

// A tile's rows times some other rows, over the first `depth` columns.
INLINED void multiply(Block *product, double *tile, const double *const others[STRIP], int64_t depth) {
    Lanes sums[STRIP][HALVES] = {0};
    for (int64_t k = 0; k < depth; k++) {
#pragma GCC unroll 4
        for (int j = 0; j < STRIP; j++) {
            sums[j][0] += lanes_of(tile, k)[0] * others[j][k * TILE];
            sums[j][1] += lanes_of(tile, k)[1] * others[j][k * TILE];
        }
    }
#pragma GCC unroll 4
    for (int j = 0; j < STRIP; j++) {
        product->lanes[j][0] = sums[j][0];
        product->lanes[j][1] = sums[j][1];
    }
}

// The last is repeated, if there are too few.
INLINED void find_rows(const double *rows[STRIP], const Cholesky *cholesky, const Supernode *node,
                       int64_t first, int64_t count) {
    for (int j = 0; j < STRIP; j++)
        rows[j] =
            cholesky->entries + node->start + supernode_row_offset(node, first + index_min(j, count - 1));
}

// It may also write above the diagonal, which nothing reads until it is cleared.
INLINED void subtract_block(const Block *block, double *const columns[STRIP], int64_t count,
                            const int32_t *rows, Range range, const int32_t *offsets) {
    for (int64_t i = range.first; i < range.end; i++) {
        const int32_t offset = offsets[rows[i]];
        if (count == STRIP) {
#pragma GCC unroll 4
            for (int j = 0; j < STRIP; j++)
                columns[j][offset] -= block->numbers[j][i];
        } else {
            for (int j = 0; j < count; j++)
                columns[j][offset] -= block->numbers[j][i];
        }
    }
}

// To those of the target's rows that lie in a range of the factor's.
INLINED void take_update(const Cholesky *cholesky, const Supernode *target, const Update *update,
                         Range wanted, const int32_t *offsets) {
    const Supernode *source = &cholesky->plan.items[update->source];
    int64_t low = update->first_row, high = source->height;
    while (low < high && source->rows[low] < wanted.first)
        low++;
    while (low < high && source->rows[high - 1] >= wanted.end)
        high--;
    for (int64_t first = update->first_row; first < index_min(update->end_row, high); first += STRIP) {
        const int64_t count = index_min(STRIP, update->end_row - first), top = index_max(first, low);
        const double *others[STRIP];
        double *columns[STRIP];
        find_rows(others, cholesky, source, first, count);
        for (int j = 0; j < count; j++)
            columns[j] = tile_of(cholesky, target, 0) +
                         (int64_t)TILE * (source->rows[first + j] - target->first_column);
        for (int64_t row = top / TILE * TILE; row < high; row += TILE) {
            Block block;
            multiply(&block, tile_of(cholesky, source, row / TILE), others, source->width);
            subtract_block(&block, columns, count, source->rows + row,
                           (Range){index_max(0, top - row), index_min(TILE, high - row)}, offsets);
        }
    }
}

VECTORIZED static void take_updates(const Cholesky *cholesky, const Supernode *node, Range tiles,
                                    int32_t *offsets) {
    const int64_t first = tiles.first * TILE, end = index_min(tiles.end * TILE, node->height);
    if (first >= end)
        return;
    for (int64_t i = first; i < end; i++)
        offsets[node->rows[i]] = (int32_t)supernode_row_offset(node, i);
    for (const Update *update = node->updates; update < node->updates + node->update_count; update++)
        take_update(cholesky, node, update, (Range){node->rows[first], node->rows[end - 1] + 1}, offsets);
}

// A strip of one tile loses what the columns before the strip owe it.
INLINED void update_strip(double *tile, const double *const others[STRIP], int64_t first, int64_t count) {
    Block block;
    multiply(&block, tile, others, first);
    for (int j = 0; j < count; j++)
        for (int half = 0; half < HALVES; half++)
            lanes_of(tile, first + j)[half] -= block.lanes[j][half];
}

INLINED void reduce_column(double *tile, const double *own_row, int64_t first, int64_t column) {
    for (int64_t k = first; k < column; k++)
        for (int half = 0; half < HALVES; half++)
            lanes_of(tile, column)[half] -= lanes_of(tile, k)[half] * own_row[k * TILE];
}

INLINED void scale_column(double *tile, int64_t column, double factor) {
    for (int half = 0; half < HALVES; half++)
        lanes_of(tile, column)[half] *= factor;
}

INLINED bool finish_diagonal_strip(double *tile, int64_t first, int64_t count) {
    for (int64_t column = first; column < first + count; column++) {
        double *entries = tile + column * TILE;
        reduce_column(tile, tile + column % TILE, first, column);
        if (!(entries[column % TILE] > 0))
            return false;
        const double inverse = 1 / sqrt(entries[column % TILE]);
        scale_column(tile, column, inverse);
        for (int64_t i = 0; i <= column % TILE; i++)
            entries[i] = i == column % TILE ? inverse : 0;
    }
    return true;
}

// Needs the tiles above it that have a part of the diagonal.
INLINED bool finish_tile(const Cholesky *cholesky, const Supernode *node, int64_t number) {
    double *tile = tile_of(cholesky, node, number);
    for (int64_t first = 0; first < index_min(node->width, (number + 1) * TILE); first += STRIP) {
        const int64_t count = index_min(STRIP, node->width - first);
        const double *others[STRIP];
        find_rows(others, cholesky, node, first, count);
        update_strip(tile, others, first, count);
        if (first / TILE == number && !finish_diagonal_strip(tile, first, count))
            return false;
        for (int j = 0; first / TILE < number && j < count; j++) {
            reduce_column(tile, others[j], first, first + j);
            scale_column(tile, first + j, others[j][(first + j) * TILE]);
        }
    }
    return true;
}

VECTORIZED static bool finish_tiles(const Cholesky *cholesky, const Supernode *node, Range tiles) {
    for (int64_t tile = tiles.first; tile < tiles.end; tile++) {
        if (!finish_tile(cholesky, node, tile))
            return false;
        const int64_t first = tile_of(cholesky, node, tile) - cholesky->entries;
        for (int64_t i = first; i < first + (int64_t)TILE * node->width; i += LANES)
            store_lanes(true, cholesky->rounded, i, lanes_of(cholesky->entries + i, 0));
    }
    return true;
}

static void load_tiles(const Cholesky *cholesky, const Supernode *node, const double *values) {
    const Supernodes *plan = &cholesky->plan;
    memset(tile_of(cholesky, node, 0), 0,
           (size_t)(supernode_tile_count(node) * TILE * node->width) * sizeof(double));
    for (int32_t column = node->first_column; column < node->first_column + node->width; column++) {
        const int32_t *starts = cholesky->pattern->starts + plan->order[column];
        for (int32_t i = starts[0]; i < starts[1]; i++)
            if (plan->homes[i] != COURANT_NONE)
                cholesky->entries[plan->homes[i]] = values[i];
    }
}

typedef struct Job {
    const Cholesky *cholesky;
    const double *values;
    const Supernode *node; // of the trunk
    atomic_int next_branch;
    atomic_bool has_failed;
} Job;

static const Supernode *member(const Cholesky *cholesky, int32_t number) {
    return &cholesky->plan.items[cholesky->plan.members[number]];
}

static int32_t *offsets_of(const Job *job, int share) {
    return job->cholesky->offsets + (int64_t)share * job->cholesky->plan.size;
}

static void factorise_branches(void *argument, int share, __attribute__((unused)) int share_count) {
    Job *job = argument;
    const int32_t *firsts = job->cholesky->plan.first_members;
    for (int branch = job->next_branch++; branch < BRANCHES; branch = job->next_branch++)
        for (int32_t i = firsts[branch]; i < firsts[branch + 1] && !job->has_failed; i++) {
            const Supernode *node = member(job->cholesky, i);
            const Range tiles = {0, supernode_tile_count(node)};
            load_tiles(job->cholesky, node, job->values);
            take_updates(job->cholesky, node, tiles, offsets_of(job, share));
            if (!finish_tiles(job->cholesky, node, tiles))
                job->has_failed = true;
        }
}

// The work on a row grows down the diagonal, and then stays the same.
static int64_t tile_at_share(const Supernode *node, int share, int share_count) {
    const double corner = node->width / 2.0, work = (node->height - corner) * share / share_count;
    const double row = work < corner ? sqrt(2 * work * node->width) : work + corner;
    return share == share_count ? supernode_tile_count(node) : (int64_t)(row / TILE);
}

static void update_trunk(void *argument, int share, int share_count) {
    const Job *job = argument;
    const Range tiles = {tile_at_share(job->node, share, share_count),
                         tile_at_share(job->node, share + 1, share_count)};
    take_updates(job->cholesky, job->node, tiles, offsets_of(job, share));
}

static int64_t diagonal_tile_count(const Supernode *node) {
    return (node->width + TILE - 1) / TILE;
}

static void finish_trunk(void *argument, int share, int share_count) {
    const Job *job = argument;
    const int64_t done = diagonal_tile_count(job->node);
    const Range range = range_of_share(supernode_tile_count(job->node) - done, share, share_count);
    finish_tiles(job->cholesky, job->node, (Range){done + range.first, done + range.end});
}

bool cholesky_factorise(const Cholesky *cholesky, const double *values) {
    const Space *space = cholesky->pattern->space;
    const Supernodes *plan = &cholesky->plan;
    Job job = {.cholesky = cholesky, .values = values};
    share_out(space, factorise_branches, &job, plan->operations);
    for (int32_t i = plan->first_members[BRANCHES]; i < plan->count && !job.has_failed; i++) {
        const Supernode *node = job.node = member(cholesky, i);
        load_tiles(cholesky, node, values);
        share_out(space, update_trunk, &job, fmin(node->operations, plan->operations));
        if (!finish_tiles(cholesky, node, (Range){0, diagonal_tile_count(node)}) ||
            !run_may_go_on(space->run))
            return false;
        share_out(space, finish_trunk, &job,
                  (double)(node->height - node->width) * node->width * node->width);
    }
    return !job.has_failed;
}

// ---- Solving ----

typedef union Column {
    Lanes lanes[HALVES];
    double numbers[TILE];
} Column;

INLINED const float *rounded_tile(const Cholesky *cholesky, const Supernode *node, int64_t row) {
    return cholesky->rounded + node->start + row * node->width;
}

// The processor's own guesses are upset by the gaps above the diagonal.
INLINED void fetch_ahead(const float *entries, int distance) {
    __builtin_prefetch(entries + distance);
}

INLINED void add_column(Column *sum, const float *tile, int64_t column, double factor) {
    sum->lanes[0] += load_lanes(true, tile, column * TILE) * factor;
    sum->lanes[1] += load_lanes(true, tile, column * TILE + LANES) * factor;
}

VECTORIZED static void solve_forward(const Cholesky *cholesky, const Supernode *node) {
    double *list = cholesky->list, *own = list + node->first_column;
    for (int64_t row = 0; row < node->height; row += TILE) {
        const float *tile = rounded_tile(cholesky, node, row);
        Column known = {0};
        for (int64_t k = 0; k < index_min(row, node->width); k++) {
            fetch_ahead(tile + k * TILE, LOOK_AHEAD);
            add_column(&known, tile, k, own[k]);
        }
        Column sum = known;
        int64_t i = 0;
        for (; i < TILE && row + i < node->width; i++) {
            fetch_ahead(tile + (row + i) * TILE, LOOK_AHEAD);
            own[row + i] = (own[row + i] - sum.numbers[i]) * (double)tile[(row + i) * TILE + i];
            add_column(&sum, tile, row + i, own[row + i]);
        }
        for (; i < TILE; i++)
            list[node->sums[row + i]] -= sum.numbers[i];
    }
}

// `dots` gathers each column's product with the rows that are known, lane by lane.
VECTORIZED static void solve_backward(const Cholesky *cholesky, const Supernode *node, Lanes *dots) {
    double *list = cholesky->list, *own = list + node->first_column;
    memset(dots, 0, (size_t)node->width * sizeof *dots);
    for (int64_t row = (supernode_tile_count(node) - 1) * TILE; row >= 0; row -= TILE) {
        const float *tile = rounded_tile(cholesky, node, row);
        const int32_t *rows = node->rows + row;
        for (int64_t k = index_min(row + TILE, node->width) - 1; k >= row; k--) {
            fetch_ahead(tile + k * TILE, -LOOK_AHEAD);
            double rest = own[k] - ((dots[k][0] + dots[k][2]) + (dots[k][1] + dots[k][3]));
            for (int64_t below = TILE - 1; below > k - row; below--)
                rest -= (double)tile[k * TILE + below] * list[rows[below]];
            own[k] = rest * (double)tile[k * TILE + k - row];
        }
        const Lanes low = {list[rows[0]], list[rows[1]], list[rows[2]], list[rows[3]]};
        const Lanes high = {list[rows[4]], list[rows[5]], list[rows[6]], list[rows[7]]};
        for (int64_t k = index_min(row, node->width) - 1; k >= 0; k--) {
            fetch_ahead(tile + k * TILE, -LOOK_AHEAD);
            dots[k] +=
                load_lanes(true, tile, k * TILE) * low + load_lanes(true, tile, k * TILE + LANES) * high;
        }
    }
}

static void solve_branches_forward(void *argument, int share, int share_count) {
    const Cholesky *cholesky = ((const Job *)argument)->cholesky;
    const Range branches = range_of_share(BRANCHES, share, share_count);
    const int32_t *firsts = cholesky->plan.first_members;
    for (int32_t i = firsts[branches.first]; i < firsts[branches.end]; i++)
        solve_forward(cholesky, member(cholesky, i));
}

static void solve_branches_backward(void *argument, int share, int share_count) {
    const Cholesky *cholesky = ((const Job *)argument)->cholesky;
    const Range branches = range_of_share(BRANCHES, share, share_count);
    const int32_t *firsts = cholesky->plan.first_members;
    for (int32_t i = firsts[branches.end] - 1; i >= firsts[branches.first]; i--)
        solve_backward(cholesky, member(cholesky, i), cholesky->dots + branches.first * cholesky->most_width);
}

static void solve_trunk(const Cholesky *cholesky) {
    const Supernodes *plan = &cholesky->plan;
    double *sum = cholesky->list + plan->size;
    for (int branch = 0; branch < BRANCHES; branch++)
        for (int32_t i = 0; i < plan->trunk_width; i++, sum++) {
            cholesky->list[plan->trunk_columns[i]] += *sum;
            *sum = 0;
        }
    for (int32_t i = plan->first_members[BRANCHES]; i < plan->count; i++)
        solve_forward(cholesky, member(cholesky, i));
    for (int32_t i = plan->count - 1; i >= plan->first_members[BRANCHES]; i--)
        solve_backward(cholesky, member(cholesky, i), cholesky->dots);
}

void cholesky_solve(const Cholesky *cholesky, double *list) {
    const Supernodes *plan = &cholesky->plan;
    Job job = {.cholesky = cholesky};
    for (int32_t i = 0; i < plan->size; i++)
        cholesky->list[i] = list[plan->order[i]];
    share_out(cholesky->pattern->space, solve_branches_forward, &job, (double)plan->entry_count);
    solve_trunk(cholesky);
    share_out(cholesky->pattern->space, solve_branches_backward, &job, (double)plan->entry_count);
    for (int32_t i = 0; i < plan->size; i++)
        list[plan->order[i]] = cholesky->list[i];
}
