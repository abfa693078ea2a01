#include "runtime/solve/multigrid/relax.h"

enum { ANY_COUNT = -1, MOST_UNROLLED = 6 };

#define OF_PARITY(parity) ((LaneMask){0, 1, 0, 1, 0, 1, 0, 1} == (parity))

// Every other point of a row. The sources have the other rows' products taken off already.
typedef struct HalfRow {
    int64_t at;
    int parity;
    const float *sources[MOST_FIELDS];
} HalfRow;

// Where the counts are constants, all this stays in registers.
typedef struct Operands {
    float *values[MOST_FIELDS];
    const float *sources[MOST_FIELDS], *inverses[MOST_FIELDS][MOST_FIELDS];
    Product products[2][4];
} Operands;

static INLINED void find_operands(Operands *operands, const HalfRow *half, const Level *level,
                                  int field_count, int product_count) {
#pragma GCC unroll 3
    for (int row = 0; row < field_count; row++) {
        operands->values[row] = level->fields[row].values + half->at;
        operands->sources[row] = half->sources[row];
#pragma GCC unroll 3
        for (int column = 0; column < field_count; column++)
            operands->inverses[row][column] = level->fields[row].inverses[column] + half->at;
#pragma GCC unroll 4
        for (int n = 0; n < product_count; n++) {
            const Product *product = &level->fields[row].in_row.list[n];
            operands->products[row][n] = (Product){product->weight + half->at, product->value + half->at};
        }
    }
}

static INLINED void find_residual(Lanes *residual, const Operands *operands, const HalfRow *half,
                                  const LevelField *own, int field, int product_count, int64_t i) {
    *residual = LOAD(operands->sources[field] + i);
#pragma GCC unroll 4
    for (int n = 0; n < product_count; n++)
        *residual -=
            LOAD(operands->products[field][n].weight + i) * LOAD(operands->products[field][n].value + i);
    const Product *list = own->in_row.list;
    for (int n = 0; product_count == ANY_COUNT && n < own->in_row.count; n++)
        *residual -= LOAD(list[n].weight + half->at + i) * LOAD(list[n].value + half->at + i);
}

// A vector is stored only once the next has been read, since a load that straddles a fresh store stalls.
static INLINED void relax_half_of(const HalfRow *half, const Level *level, int field_count,
                                  int product_count) {
    Operands operands;
    find_operands(&operands, half, level, field_count, product_count);
    const LaneMask is_due = OF_PARITY(half->parity);
    const int64_t width = level->stencil.shape.width;
    Lanes pending[MOST_FIELDS];
#pragma GCC unroll 3
    for (int field = 0; field < field_count; field++)
        pending[field] = ALL(0);
    for (int64_t i = 0; i < width; i += LANE_COUNT) {
        Lanes residuals[MOST_FIELDS];
#pragma GCC unroll 3
        for (int field = 0; field < field_count; field++)
            find_residual(&residuals[field], &operands, half, &level->fields[field], field, product_count, i);
#pragma GCC unroll 3
        for (int field = 0; field < field_count; field++) {
            Lanes value = LOAD(operands.inverses[field][0] + i) * residuals[0];
#pragma GCC unroll 3
            for (int column = 1; column < field_count; column++)
                value += LOAD(operands.inverses[field][column] + i) * residuals[column];
            if (i > 0)
                STORE(operands.values[field] + i - LANE_COUNT, pending[field]);
            pending[field] = EITHER(is_due, value, LOAD(operands.values[field] + i));
        }
    }
#pragma GCC unroll 3
    for (int field = 0; field < field_count; field++)
        STORE(operands.values[field] + width - LANE_COUNT, pending[field]);
}

// The commonest counts get loops of their own.
VECTORIZED static void relax_half(const HalfRow *half, const Level *level) {
    const int field_count = level->stencil.field_count;
    const int first = level->fields[0].in_row.count;
    if (field_count == 1 && first == 2)
        relax_half_of(half, level, 1, 2);
    else if (field_count == 2 && first == 2 && level->fields[1].in_row.count == 2)
        relax_half_of(half, level, 2, 2);
    else if (field_count == 2 && first == 4 && level->fields[1].in_row.count == 4)
        relax_half_of(half, level, 2, 4);
    else if (field_count == 3)
        relax_half_of(half, level, 3, ANY_COUNT);
    else
        relax_half_of(half, level, field_count, ANY_COUNT);
}

static void relax_by_halves(const RowSweep *sweep, const Level *level, const Hand *hand) {
    const Shape *shape = &level->stencil.shape;
    HalfRow half;
    half.at = shape_row(shape, sweep->j, sweep->k);
    for (int field = 0; field < level->stencil.field_count; field++) {
        const LevelField *own = &level->fields[field];
        half.sources[field] = sweep->is_among_zeros ? own->source + half.at : hand_row(hand, field);
        if (!sweep->is_among_zeros)
            floats_subtract(hand_row(hand, field), own->source + half.at, own->other_rows, half.at,
                            shape->width);
    }
    for (int turn = 0; turn < 2; turn++) {
        half.parity = turn ^ sweep->first_parity;
        relax_half(&half, level);
        for (int field = 0; field < level->stencil.field_count; field++)
            shape_seal(shape, level->fields[field].values, sweep->j, sweep->k);
    }
}

// One field's row between walls, where both halves can be done in one loop.
typedef struct WholeRow {
    float *values;
    const float *source, *inverse, *low_links, *high_links;
    const Product *other_rows;
    int64_t at, width;
} WholeRow;

// A vector whose first half is done, with what the second needs. The second half's values mean nothing yet.
typedef struct Halfway {
    Lanes values, source, inverse, low_link, high_link;
} Halfway;

static INLINED void do_first_half(Halfway *out, const WholeRow *row, const Product *others, int count,
                                  int64_t i) {
    out->source = LOAD(row->source + i);
#pragma GCC unroll 6
    for (int n = 0; n < count; n++)
        out->source -= LOAD(others[n].weight + i) * LOAD(others[n].value + i);
    out->inverse = LOAD(row->inverse + i);
    out->low_link = LOAD(row->low_links + i);
    out->high_link = LOAD(row->high_links + i);
    out->values = out->inverse * (out->source - out->low_link * LOAD(row->values + i - 1) -
                                  out->high_link * LOAD(row->values + i + 1));
}

static INLINED void do_second_half(float *out, const Lanes *before, const Halfway *own, const Lanes *after,
                                   int parity) {
    const Lanes values = own->values;
    Lanes low = __builtin_shufflevector(values, values, 0, 0, 2, 2, 4, 4, 6, 6);
    Lanes high = __builtin_shufflevector(values, *after, 2, 2, 4, 4, 6, 6, 8, 8);
    if (parity == 0) {
        low = __builtin_shufflevector(values, *before, 15, 15, 1, 1, 3, 3, 5, 5);
        high = __builtin_shufflevector(values, values, 1, 1, 3, 3, 5, 5, 7, 7);
    }
    const Lanes second = own->inverse * (own->source - own->low_link * low - own->high_link * high);
    STORE(out, EITHER(OF_PARITY(parity), second, values));
}

// The second half runs a vector behind the first, and reads it from registers.
static INLINED void relax_whole_of(WholeRow row, int count, int first_parity) {
    Product others[MOST_UNROLLED];
#pragma GCC unroll 6
    for (int n = 0; n < count; n++)
        others[n] = (Product){row.other_rows[n].weight + row.at, row.other_rows[n].value + row.at};
    const Lanes beyond = {0};
    Lanes before = beyond;
    Halfway own;
    do_first_half(&own, &row, others, count, 0);
    for (int64_t i = LANE_COUNT; i < row.width; i += LANE_COUNT) {
        Halfway next;
        do_first_half(&next, &row, others, count, i);
        do_second_half(row.values + i - LANE_COUNT, &before, &own, &next.values, 1 - first_parity);
        before = own.values;
        own = next;
    }
    do_second_half(row.values + row.width - LANE_COUNT, &before, &own, &beyond, 1 - first_parity);
}

static INLINED void relax_whole_from(const WholeRow *row, int count, int first_parity) {
    switch (count) {
    case 0: relax_whole_of(*row, 0, first_parity); break;
    case 2: relax_whole_of(*row, 2, first_parity); break;
    case 4: relax_whole_of(*row, 4, first_parity); break;
    default: relax_whole_of(*row, MOST_UNROLLED, first_parity); break;
    }
}

VECTORIZED static void relax_whole(const RowSweep *sweep, const Level *level, const Hand *hand) {
    const Shape *shape = &level->stencil.shape;
    const LevelField *own = &level->fields[0];
    const int64_t at = shape_row(shape, sweep->j, sweep->k);
    const int total = sweep->is_among_zeros ? 0 : own->other_rows.count;
    const int count = total < MOST_UNROLLED ? total - total % 2 : MOST_UNROLLED;
    const WholeRow row = {
        .values = own->values + at,
        .source = count < total ? hand_row(hand, 0) : own->source + at,
        .inverse = own->inverses[0] + at,
        .low_links = own->in_row.list[LOW].weight + at,
        .high_links = own->in_row.list[HIGH].weight + at,
        .other_rows = own->other_rows.list,
        .at = at,
        .width = shape->width,
    };
    if (count < total)
        floats_subtract(hand_row(hand, 0), own->source + at,
                        (Products){row.other_rows + count, total - count}, at, shape->width);
    if (sweep->first_parity == 0)
        relax_whole_from(&row, count, 0);
    else
        relax_whole_from(&row, count, 1);
    shape_seal(shape, own->values, sweep->j, sweep->k);
}

void relax_row(const RowSweep *sweep, const Level *level, const Hand *hand) {
    if (level->stencil.field_count == 1 && level->fields[0].in_row.count == ENDS &&
        !level->stencil.shape.is_periodic[X])
        relax_whole(sweep, level, hand);
    else
        relax_by_halves(sweep, level, hand);
}
