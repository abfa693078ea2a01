#include "runtime/solve/multigrid/probing.h"

#include <stdlib.h>

#include "runtime/solve/algebra/operator.h"
#include "runtime/solve/algebra/stencil_matrix.h"
#include "runtime/solve/multigrid/handover.h"

enum { COST_PER_POINT = 6 };

// The entries among which one coupling is shared.
typedef struct Shares {
    int entries[ENTRIES];
    double factors[ENTRIES];
    int count;
} Shares;

// Along an axis of one point, every offset is none.
static int offset_of(const Fields *fields, const CourantCoupling *coupling, int axis) {
    return fields->shape.length[axis] > 1 ? coupling->offset[fields_axis(fields, axis)] : 0;
}

bool probing_is_wide(const Fields *fields) {
    const CourantProblem *problem = fields->space->problem;
    for (int32_t i = 0; i < problem->coupling_count; i++)
        for (int axis = X; axis < AXES; axis++)
            if (abs(offset_of(fields, &problem->couplings[i], axis)) > 1)
                return true;
    return false;
}

// The weight of the value at `node`, which is -1, 0 or 1, in the parabola's value at `offset`.
static double parabola(int node, int offset) {
    return node == 0 ? 1 - offset * offset : 0.5 * offset * (offset + node);
}

static Shares shares_of(const Fields *fields, const CourantCoupling *coupling) {
    Shares shares = {0};
    for (int entry = 0; entry < ENTRIES; entry++) {
        double factor = 1;
        for (int axis = X; axis < AXES && factor != 0; axis++)
            factor *= parabola(entry_offset(entry, axis), offset_of(fields, coupling, axis));
        if (factor != 0) {
            shares.entries[shares.count] = entry;
            shares.factors[shares.count++] = factor;
        }
    }
    return shares;
}

static bool open_entry(Block *block, int entry, const Shape *shape, Heap *heap) {
    if (!block->entries[entry])
        block->entries[entry] = shape_array(shape, heap);
    return block->entries[entry] != NULL;
}

static bool open_block(Block *block, const Shape *shape, const FinestHeaps *heaps) {
    if (!block->sums)
        block->sums = shape_array(shape, heaps->sums);
    return block->sums && open_entry(block, CENTRE, shape, heaps->lasting);
}

static bool open_coupling(const Stencil *stencil, const Fields *fields, const CourantCoupling *coupling,
                          const FinestHeaps *heaps) {
    const int row = fields_index(fields, coupling->row);
    Block *block = stencil_block(stencil, row, fields_index(fields, coupling->column));
    const Shares shares = shares_of(fields, coupling);
    for (int i = 0; i < shares.count; i++) {
        const bool may_go = coupling->row == coupling->column && shares.entries[i] < CENTRE;
        if (!open_entry(block, shares.entries[i], &stencil->shape,
                        may_go ? &heaps->first_halves[row] : heaps->lasting))
            return false;
    }
    return open_block(block, &stencil->shape, heaps);
}

bool probing_open(Stencil *stencil, const Fields *fields, const FinestHeaps *heaps) {
    const CourantProblem *problem = fields->space->problem;
    if (!stencil_open(stencil, &fields->shape, fields->count, heaps->lasting))
        return false;
    for (int32_t i = 0; i < problem->coupling_count; i++)
        if (!open_coupling(stencil, fields, &problem->couplings[i], heaps))
            return false;
    for (int field = 0; field < fields->count; field++)
        if (!open_block(stencil_block(stencil, field, field), &stencil->shape, heaps))
            return false;
    return true;
}

typedef struct Filling {
    const Stencil *stencil;
    const Fields *fields;
    const Making *making;
    const double *scales;
    const Shares *shares; // by coupling
    bool is_wide;
    int column; // whose sums are being found
    Vector *constant;
    const Vector *product;
} Filling;

static void receive(void *context, int32_t index, const int64_t point[COURANT_MAX_AXES], int64_t stride,
                    int64_t count, const double *coefficients) {
    const Filling *filling = context;
    const Fields *fields = filling->fields;
    const CourantCoupling *coupling = &fields->space->problem->couplings[index];
    const int row = fields_index(fields, coupling->row);
    const Block *block = stencil_block(filling->stencil, row, fields_index(fields, coupling->column));
    const int64_t at =
        point[X] + shape_row(&fields->shape, point[fields_axis(fields, Y)], point[fields_axis(fields, Z)]);
    const Shares *shares = &filling->shares[index];
    for (int n = 0; n < shares->count; n++) {
        if (shares->entries[n] == CENTRE && (!filling->is_wide || shares->count > 1))
            continue;
        float *out = block->entries[shares->entries[n]] + at;
        const double factor = shares->factors[n] * filling->scales[row];
        if (filling->is_wide)
            for (int64_t i = 0; i < count; i++)
                out[i * stride] += (float)(factor * coefficients[i]);
        else
            for (int64_t i = 0; i < count; i++)
                out[i * stride] = (float)(factor * coefficients[i]);
    }
}

static void paint_constant(void *context, const Hand *hand, int64_t j, int64_t k) {
    const Filling *filling = context;
    for (int field = 0; field < filling->fields->count; field++)
        fields_write(filling->fields, filling->constant, field, j, k, field == filling->column,
                     hand->team->ones);
}

static void read_sums(void *context, __attribute__((unused)) const Hand *hand, int64_t j, int64_t k) {
    const Filling *filling = context;
    for (int field = 0; field < filling->fields->count; field++) {
        float *sums = stencil_block(filling->stencil, field, filling->column)->sums;
        if (sums)
            fields_read(filling->fields, filling->product, field, j, k, filling->scales[field],
                        sums + shape_row(&filling->fields->shape, j, k));
    }
}

// The Jacobian's own product with a constant rounds far less than a sum of floats would.
static bool fill_sums(Filling *filling, const Team *team) {
    const Making *making = filling->making;
    const Fields *fields = filling->fields;
    for (int32_t unknown = 0; unknown < making->space->problem->unknown_count; unknown++)
        making->scratch[0]->numbers[unknown] = 0;
    for (filling->column = 0; filling->column < fields->count; filling->column++) {
        if (making->is_floating[fields->unknowns[filling->column]] &&
            !making->space->problem->has_far_couplings)
            continue;
        filling->constant = handover_outlet(fields, making->scratch[0]);
        team_each_row(team, &fields->shape, COST_PER_POINT, paint_constant, filling);
        handover_deliver(fields, making->scratch[0]);
        for (int field = 0; field < fields->count; field++)
            vector_publish(making->scratch[0], making->space, fields->unknowns[field]);
        if (!operator_apply(making->space, false, making->scratch[0], making->scratch[1]))
            return false;
        for (int field = 0; field < fields->count; field++)
            vector_fetch_own(making->scratch[1], making->space, fields->unknowns[field]);
        filling->product = handover_collect(fields, making->scratch[1]);
        team_each_row(team, &fields->shape, COST_PER_POINT, read_sums, filling);
    }
    return true;
}

static void hand_over_entries(const Stencil *stencil, const Fields *fields,
                              void (*step)(const Fields *, float *)) {
    for (int i = 0; fields->handover && i < fields->count * fields->count; i++)
        for (int entry = 0; entry < ENTRIES; entry++)
            if (stencil->blocks[i].entries[entry])
                step(fields, stencil->blocks[i].entries[entry]);
}

bool probing_fill(const Stencil *stencil, const Fields *fields, const Team *team, const Making *making,
                  const double *scales) {
    const CourantProblem *problem = making->space->problem;
    Shares *shares = run_allocate(making->space->run, problem->coupling_count, sizeof(Shares));
    if (!shares)
        return false;
    for (int32_t i = 0; i < problem->coupling_count; i++)
        shares[i] = shares_of(fields, &problem->couplings[i]);
    Filling filling = {
        .stencil = stencil,
        .fields = fields,
        .making = making,
        .scales = scales,
        .shares = shares,
        .is_wide = probing_is_wide(fields),
    };
    hand_over_entries(stencil, fields, handover_clear_beyond); // of what an earlier reading was sent
    const bool is_filled = stencil_matrix_probe_own(making, receive, &filling) && fill_sums(&filling, team);
    free(shares);
    if (is_filled)
        hand_over_entries(stencil, fields, handover_array);
    return is_filled;
}
