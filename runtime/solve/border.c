// The border has a direction for each var, and one for each constant that the stencils leave free but the
// whole problem does not, as in laplacian(u) + c = f with mean(u) = 0. For each there is a test: the var's
// equation, or the mean of the field's. The Schur complement says how far to go in each direction, so that
// the tests are met once the inner preconditioner has dealt with what that does to the fields.
#include "runtime/solve/border.h"

#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/operator.h"
#include "runtime/solve/dense_lu.h"
#include "runtime/solve/floating.h"

typedef struct Border {
    Preconditioner base;
    Holding holding;
    Preconditioner *inner;
    const Floating *floating;
    DenseLu schur;
    double *amounts;
    Vector direction, product;
} Border;

static bool is_in_border(const Raft *raft) {
    return raft->floats_near && !raft->floats_fully;
}

static int64_t border_size(const Space *space, const Floating *floating) {
    int64_t size = space->problem->unknown_count - space_field_count(space);
    for (int64_t i = 0; i < floating->raft_count; i++)
        size += is_in_border(&floating->rafts[i]);
    return size;
}

static void add_directions(const Border *border, const double *amounts, Vector *vector) {
    const Space *space = &border->holding.space;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        if (!space->problem->unknowns[i].is_field)
            vector->numbers[i] += *amounts++;
    for (int64_t i = 0; i < border->floating->raft_count; i++) {
        const Raft *raft = &border->floating->rafts[i];
        if (is_in_border(raft))
            part_add(space, &raft->part, raft->unknown, vector, *amounts++);
    }
}

static void take_tests(const Border *border, const Vector *vector, double *results, int64_t stride) {
    const Space *space = &border->holding.space;
    int64_t count = 0;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        if (!space->problem->unknowns[i].is_field)
            results[stride * count++] = vector->numbers[i];
    for (int64_t i = 0; i < border->floating->raft_count; i++) {
        const Raft *raft = &border->floating->rafts[i];
        if (is_in_border(raft))
            results[stride * count++] = raft_mean(border->floating, raft, raft->source, vector);
    }
}

// The inner preconditioner is for residuals in balance, so this changes `residual`.
static bool solve_fields(const Border *border, Vector *residual, Vector *correction) {
    const Space *space = &border->holding.space;
    for (int64_t i = 0; i < border->floating->raft_count; i++) {
        const Raft *raft = &border->floating->rafts[i];
        if (raft->floats_near)
            part_add(space, &raft->part, raft->source, residual,
                     -raft_mean(border->floating, raft, raft->source, residual));
    }
    if (!border->inner->apply(border->inner, residual, correction))
        return false;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        correction->numbers[i] = 0;
    return true;
}

// Leaves residual - Jacobian*direction in `product`. A null residual is 0.
static bool find_remainder(Border *border, const Vector *residual, Vector *direction) {
    const Space *space = &border->holding.space;
    if (!operator_apply(space, true, direction, &border->product))
        return false;
    floating_balance(border->floating, &border->product);
    vector_combine(space, &(Combination){&border->product, -1, &border->product, 1, residual, NULL}, NULL);
    return true;
}

// Goes `amounts` in the border's directions, and solves for the fields that go with that.
static bool respond(Border *border, const Vector *residual, Vector *correction) {
    vector_clear(&border->holding.space, &border->direction);
    add_directions(border, border->amounts, &border->direction);
    if (!find_remainder(border, residual, &border->direction) ||
        !solve_fields(border, &border->product, correction))
        return false;
    add_directions(border, border->amounts, correction);
    return true;
}

static bool apply(Preconditioner *self, const Vector *residual, Vector *correction) {
    Border *border = (Border *)self;
    vector_scale(&border->holding.space, &border->product, 1, residual);
    if (!solve_fields(border, &border->product, &border->direction) ||
        !find_remainder(border, residual, &border->direction))
        return false;
    take_tests(border, &border->product, border->amounts, 1);
    dense_lu_solve(&border->schur, border->amounts);
    return respond(border, residual, correction);
}

static bool find_complement(Border *border, Making *making) {
    const int64_t size = border->schur.size;
    for (int64_t column = 0; column < size; column++) {
        for (int64_t i = 0; i < size; i++)
            border->amounts[i] = i == column ? -1 : 0;
        if (!respond(border, NULL, making->scratch[0]) || !find_remainder(border, NULL, making->scratch[0]))
            return false;
        take_tests(border, &border->product, border->schur.matrix + column, size);
    }
    if (!dense_lu_factorise(&border->schur, making->space->run, space_epsilon(making->space)))
        making->is_singular = true;
    return run_may_go_on(making->space->run);
}

static void destroy(Preconditioner *self) {
    Border *border = (Border *)self;
    border->inner->destroy(border->inner);
    vector_close(&border->direction, &border->holding.space);
    vector_close(&border->product, &border->holding.space);
    holding_release(&border->holding);
}

// It is never taken for exact: elimination by blocks loses digits where the stencils alone are nearly
// singular, as in an eigenproblem, and GMRES wins them back.
Preconditioner *border_wrap(Preconditioner *inner, Making *making) {
    const Space *space = making->space;
    const int64_t size = border_size(space, making->floating);
    inner->is_exact = inner->is_symmetric = false;
    if (size == 0)
        return inner;
    Holding holding = {.space = *space};
    Border *border = holding_take(&holding, 1, sizeof *border);
    if (!border) {
        inner->destroy(inner);
        return NULL;
    }
    *border = (Border){.holding = holding, .inner = inner, .floating = making->floating};
    border->base = (Preconditioner){.name = inner->name,
                                    .apply = apply,
                                    .destroy = destroy,
                                    .is_whole = true,
                                    .cost = 2 * inner->cost + 4,
                                    .making_cost = inner->making_cost + (double)size * (inner->cost + 4)};
    border->amounts = holding_take(&border->holding, size, sizeof(double));
    if (border->amounts && dense_lu_open(&border->schur, &border->holding, size) &&
        vector_open(&border->direction, space) && vector_open(&border->product, space) &&
        find_complement(border, making))
        return &border->base;
    destroy(&border->base);
    return NULL;
}
