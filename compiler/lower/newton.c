// Newton's method on the few unknowns that a boundary condition has at each point.
#include <float.h>

#include "compiler/lower/lowering.h"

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

typedef const IrExpr *Row[MOST_CONSTRAINTS + 1];

// A condition that is met already needs no change, even where its coefficient is 0.
static const IrExpr *quotient(Ir *ir, const IrExpr *residual, const IrExpr *slope) {
    if (slope->kind == IR_CONSTANT)
        return ir_divide(ir, residual, slope);
    // A flat slope makes any other residual overflow. Testing the residual instead would hide its derivative.
    const bool is_single = residual->type == IR_F32 || slope->type == IR_F32;
    const IrExpr *is_flat = ir_equal(ir, slope, ir_number(ir, 0));
    const IrExpr *divisor = ir_select(ir, is_flat, ir_number(ir, is_single ? FLT_MIN : DBL_MIN), slope);
    return ir_multiply(ir, ir_divide(ir, residual, divisor),
                       ir_select(ir, is_flat, ir_number(ir, is_single ? FLT_MAX : DBL_MAX), ir_number(ir, 1)));
}

// Gauss-Jordan. Each condition involves every unknown, so no pivot is 0 unless the system is singular.
static void eliminate(Ir *ir, Row *rows, int size) {
    for (int pivot = 0; pivot < size; pivot++) {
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
    Row rows[MOST_CONSTRAINTS] = {0};
    for (int row = 0; row < size; row++)
        for (int column = 0; column <= size; column++)
            rows[row][column] =
                ir_rewrite(&at_guess, column < size ? system->jacobian[row][column] : system->residuals[row]);
    eliminate(l->ir, rows, size);
    for (int i = 0; i < size; i++)
        to[i] = ir_subtract(l->ir, from[i], quotient(l->ir, rows[i][size], rows[i][i]));
}
