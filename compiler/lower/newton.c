// Newton's method on the few unknowns that a boundary condition has at each point.
#include <float.h>

#include "compiler/lower/lowering.h"

enum { MOST_NEWTON_STEPS = 100 };

void linearise(Lowering *l, System *system) {
    system->is_linear = true;
    for (int row = 0; row < system->size; row++) {
        for (int column = 0; column < system->size; column++) {
            const IrExpr *entry = ir_derivative(l->ir, system->residuals[row], system->unknowns[column]);
            if (!entry) {
                diagnose(l->diagnostics, SEVERITY_ERROR, system->span,
                         "this condition cannot be solved: its unknown is inside gamma, or in the order of a "
                         "Bessel function");
                entry = ir_number(l->ir, 1);
            }
            if (system->size == 1 && ir_is_number(entry, 0))
                diagnose(
                    l->diagnostics, SEVERITY_ERROR, system->span,
                    "this condition does not depend on the quantity that it is for, so it cannot fix it");
            system->jacobian[row][column] = entry;
            for (int k = 0; k < system->size; k++)
                system->is_linear &= !ir_contains(l->ir, entry, system->unknowns[k]);
        }
    }
}

// ---- One step ----

typedef const IrExpr *Row[MOST_UNKNOWNS + 1];

// A condition that is met already needs no change, even where its coefficient is 0.
static const IrExpr *quotient(Ir *ir, const IrExpr *residual, const IrExpr *slope) {
    if (slope->kind == IR_CONSTANT)
        return ir_divide(ir, residual, slope);
    // A flat slope makes any other residual overflow. Testing the residual instead would hide its derivative.
    const bool is_single = residual->type == IR_F32 || slope->type == IR_F32;
    const IrExpr *is_flat = ir_equal(ir, slope, ir_number(ir, 0));
    const IrExpr *divisor = ir_select(ir, is_flat, ir_number(ir, is_single ? FLT_MIN : DBL_MIN), slope);
    return ir_multiply(
        ir, ir_divide(ir, residual, divisor),
        ir_select(ir, is_flat, ir_number(ir, is_single ? FLT_MAX : DBL_MAX), ir_number(ir, 1)));
}

static void raise_largest(Ir *ir, Row *rows, int size, int pivot) {
    for (int row = pivot + 1; row < size; row++) {
        const IrExpr *is_larger = ir_less(ir, ir_abs(ir, rows[pivot][pivot]), ir_abs(ir, rows[row][pivot]));
        for (int column = pivot; column <= size; column++) {
            const IrExpr *upper = rows[pivot][column];
            rows[pivot][column] = ir_select(ir, is_larger, rows[row][column], upper);
            rows[row][column] = ir_select(ir, is_larger, upper, rows[row][column]);
        }
    }
}

// Gauss-Jordan, with partial pivoting.
static void eliminate(Ir *ir, Row *rows, int size) {
    for (int pivot = 0; pivot < size; pivot++) {
        raise_largest(ir, rows, size, pivot);
        for (int row = 0; row < size; row++) {
            if (row == pivot)
                continue;
            const IrExpr *factor = ir_divide(ir, rows[row][pivot], rows[pivot][pivot]);
            for (int column = pivot + 1; column <= size; column++)
                rows[row][column] =
                    ir_subtract(ir, rows[row][column], ir_multiply(ir, factor, rows[pivot][column]));
        }
    }
}

void newton_step(Lowering *l, const System *system, const IrExpr *const *from, const IrExpr **to) {
    const int size = system->size;
    Rewriter at_guess = {.ir = l->ir};
    for (int i = 0; i < size; i++)
        ir_replace(&at_guess, system->unknowns[i], from[i]);
    Row rows[MOST_UNKNOWNS] = {0};
    for (int row = 0; row < size; row++)
        for (int column = 0; column <= size; column++)
            rows[row][column] =
                ir_rewrite(&at_guess, column < size ? system->jacobian[row][column] : system->residuals[row]);
    eliminate(l->ir, rows, size);
    for (int i = 0; i < size; i++)
        to[i] = ir_subtract(l->ir, from[i], quotient(l->ir, rows[i][size], rows[i][i]));
}

// ---- Along a wall ----

typedef struct Iteration {
    const System *system;
    const Edge *edge;
    const IrExpr *where;
} Iteration;

static void store_unknowns(Lowering *l, IrSweep *sweep, const Iteration *iteration,
                           const IrExpr *const *values) {
    for (int i = 0; i < iteration->system->size; i++) {
        const IrExpr *unknown = iteration->system->unknowns[i];
        // Another condition may hold on the rest of the wall, but a partner's store is this system's alone.
        const bool is_shared = unknown->array == iteration->edge->supply->array;
        add_store(l, sweep, unknown->array, unknown->offset,
                  is_shared ? ir_select(l->ir, iteration->where, values[i], unknown) : values[i]);
    }
}

// Gives the slot that says by how much the step exceeded rounding, at the worst point.
static int emit_newton_sweep(Lowering *l, const Iteration *iteration) {
    Ir *ir = l->ir;
    const System *system = iteration->system;
    const IrExpr *next[MOST_UNKNOWNS] = {0};
    newton_step(l, system, system->unknowns, next);
    const IrExpr *worst = ir_number(ir, 0);
    for (int i = 0; i < system->size; i++) {
        const IrExpr *size = ir_add(ir, ir_abs(ir, next[i]), ir_abs(ir, system->guesses[i]));
        // Convergence is quadratic, so after a step this small the error is at the level of rounding.
        const IrExpr *allowed = ir_multiply(ir, ir_number(ir, ir->real == IR_F32 ? 1e-4 : 1e-9), size);
        const IrExpr *excess =
            ir_subtract(ir, ir_abs(ir, ir_subtract(ir, next[i], system->unknowns[i])), allowed);
        worst = ir_select(ir, ir_and(ir, iteration->where, is_finite(l, excess)),
                          ir_binary(ir, OP_MAX, worst, excess), worst);
    }
    IrSweep sweep = {0};
    store_unknowns(l, &sweep, iteration, next);
    const int slot = add_reduction(l, &sweep, COURANT_REDUCE_MAX, worst);
    emit_edge_sweep(l, iteration->edge, sweep);
    return slot;
}

static void fail_if(Lowering *l, const IrExpr *condition, Span span, const char *text) {
    Message message = {0};
    say(l, &message, text, NULL);
    emit_report_if(l, condition, COURANT_REPORT_FAILURE, span, &message);
}

// A value that is not finite ends the iteration too, and is then found in the state that reads it.
static void iterate(Lowering *l, const Iteration *iteration) {
    Ir *ir = l->ir;
    IrSweep start = {0};
    store_unknowns(l, &start, iteration, iteration->system->guesses);
    emit_edge_sweep(l, iteration->edge, start);
    const int count = ir_new_slot(ir);
    emit_set(l, count, ir_number(ir, 0));

    IrStmt *loop = emit(l, (IrStmt){.kind = IR_LOOP});
    IrBlock *outer = enter_block(l, &loop->body);
    loop->condition = ir_less(ir, ir_number(ir, 0), ir_slot(ir, emit_newton_sweep(l, iteration)));
    l->block = &loop->otherwise;
    emit_set(l, count, ir_add(ir, ir_slot(ir, count), ir_number(ir, 1)));
    fail_if(l, ir_less(ir, ir_number(ir, MOST_NEWTON_STEPS), ir_slot(ir, count)), iteration->system->span,
            "Newton's method finds no value that meets this condition");
    l->block = outer;
}

// Whether the determinant's products cancel to rounding, which no choice of units can change. Each minor of
// the first rows is indexed by the set of its columns.
static const IrExpr *is_singular(Ir *ir, const System *system) {
    const IrExpr *minors[1U << MOST_UNKNOWNS] = {ir_number(ir, 1)};
    const IrExpr *sizes[1U << MOST_UNKNOWNS] = {ir_number(ir, 1)};
    const unsigned all = (1U << (unsigned)system->size) - 1;
    for (unsigned set = 1; set <= all; set++) {
        minors[set] = sizes[set] = ir_number(ir, 0);
        for (unsigned column = 0; set >> column; column++) {
            const unsigned rest = set & ~(1U << column);
            const IrExpr *entry = system->jacobian[__builtin_popcount(set) - 1][column];
            if (rest == set)
                continue;
            minors[set] = ir_subtract(ir, ir_multiply(ir, entry, minors[rest]), minors[set]);
            sizes[set] = ir_add(ir, sizes[set], ir_multiply(ir, ir_abs(ir, entry), sizes[rest]));
        }
    }
    const IrExpr *rounding = ir_multiply(ir, ir_number(ir, ir->real == IR_F32 ? 1e-6 : 1e-14), sizes[all]);
    return ir_less(ir, ir_abs(ir, minors[all]), rounding);
}

static void refuse_if_singular(Lowering *l, const Iteration *iteration) {
    static const char *const text = "this condition repeats or contradicts those that it is solved with";
    Ir *ir = l->ir;
    const IrExpr *fails = ir_and(ir, iteration->where, is_singular(ir, iteration->system));
    if (ir_is_number(fails, 1)) {
        diagnose(l->diagnostics, SEVERITY_ERROR, iteration->system->span, "%s; change one of them", text);
        return;
    }
    if (fails->varies) {
        IrSweep sweep = {0};
        const int slot = add_reduction(l, &sweep, COURANT_REDUCE_MAX, ir_convert(ir, fails, IR_F64));
        emit_edge_sweep(l, iteration->edge, sweep);
        fails = ir_less(ir, ir_number(ir, 0), ir_slot(ir, slot));
    }
    if (!ir_is_number(fails, 0))
        fail_if(l, fails, iteration->system->span, text);
}

void solve_on_wall(Lowering *l, const System *system, const Edge *edge, const IrExpr *where,
                   const IrExpr **solution) {
    const Iteration iteration = {system, edge, where};
    if (!system->is_linear) {
        iterate(l, &iteration);
        for (int i = 0; i < system->size; i++)
            solution[i] = system->unknowns[i];
        return;
    }
    if (system->is_joint && !edge->has_corners)
        refuse_if_singular(l, &iteration);
    newton_step(l, system, system->guesses, solution);
}
