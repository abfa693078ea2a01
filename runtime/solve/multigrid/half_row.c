#include "runtime/solve/multigrid/half_row.h"

enum { ANY_COUNT = -1, MOST_UNROLLED = 6 };

// Where the counts are constants, all this stays in registers.
typedef struct Operands {
    float *values[MOST_FIELDS];
    const float *sources[MOST_FIELDS], *inverses[MOST_FIELDS][MOST_FIELDS];
    Product products[2][MOST_UNROLLED];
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
#pragma GCC unroll 6
        for (int n = 0; n < product_count; n++) {
            const Product *product = &half->products[row].list[n];
            operands->products[row][n] = (Product){product->weight + half->at, product->value + half->at};
        }
    }
}

static INLINED void find_residual(Lanes *residual, const Operands *operands, const HalfRow *half, int field,
                                  int product_count, int64_t i) {
    *residual = LOAD(operands->sources[field] + i);
#pragma GCC unroll 6
    for (int n = 0; n < product_count; n++)
        *residual -=
            LOAD(operands->products[field][n].weight + i) * LOAD(operands->products[field][n].value + i);
    const Product *list = half->products[field].list;
    for (int n = 0; product_count == ANY_COUNT && n < half->products[field].count; n++)
        *residual -= LOAD(list[n].weight + half->at + i) * LOAD(list[n].value + half->at + i);
}

// A vector is stored only once the next has been read, since a load that straddles a fresh store stalls.
static INLINED void relax(const HalfRow *half, const Level *level, int field_count, int product_count) {
    Operands operands;
    find_operands(&operands, half, level, field_count, product_count);
    const LaneMask is_due = (LaneMask){0, 1, 0, 1, 0, 1, 0, 1} == half->parity;
    const int64_t width = level->stencil.shape.width;
    Lanes pending[MOST_FIELDS];
#pragma GCC unroll 3
    for (int field = 0; field < field_count; field++)
        pending[field] = ALL(0);
    for (int64_t i = 0; i < width; i += LANE_COUNT) {
        Lanes residuals[MOST_FIELDS];
#pragma GCC unroll 3
        for (int field = 0; field < field_count; field++)
            find_residual(&residuals[field], &operands, half, field, product_count, i);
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
VECTORIZED static void relax_one(const HalfRow *half, const Level *level) {
    switch (half->products[0].count) {
    case 0: relax(half, level, 1, 0); break;
    case 2: relax(half, level, 1, 2); break;
    case 4: relax(half, level, 1, 4); break;
    case 6: relax(half, level, 1, 6); break;
    default: relax(half, level, 1, ANY_COUNT); break;
    }
}

VECTORIZED static void relax_two(const HalfRow *half, const Level *level) {
    if (half->products[0].count == 4 && half->products[1].count == 4)
        relax(half, level, 2, 4);
    else
        relax(half, level, 2, ANY_COUNT);
}

VECTORIZED static void relax_more(const HalfRow *half, const Level *level) {
    if (level->stencil.field_count == 3)
        relax(half, level, 3, ANY_COUNT);
    else
        relax(half, level, level->stencil.field_count, ANY_COUNT);
}

void half_row_relax(const HalfRow *half, const Level *level) {
    if (level->stencil.field_count == 1)
        relax_one(half, level);
    else if (level->stencil.field_count == 2)
        relax_two(half, level);
    else
        relax_more(half, level);
}
