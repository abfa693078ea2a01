#include "compiler/ir/rounding.h"

#include <math.h>

#include "compiler/ir/derivative.h"
#include "compiler/ir/effects.h"

enum { MOST_COST = 100 }; // of an expression with earlier statements written into it

static const IrExpr *magnitude_of(Ir *ir, Table *known, const IrExpr *expr);

static const IrExpr *magnitude_of_product(Ir *ir, Table *known, const IrExpr *a, const IrExpr *b) {
    const IrExpr *first = ir_multiply(ir, magnitude_of(ir, known, a), ir_abs(ir, b));
    const IrExpr *second = ir_multiply(ir, ir_abs(ir, a), magnitude_of(ir, known, b));
    if (magnitude_of(ir, known, a) == ir_abs(ir, a))
        return second;
    return magnitude_of(ir, known, b) == ir_abs(ir, b) ? first : ir_add(ir, first, second);
}

// The rounding of a sum passes through the function's slope: log(1 + s) is no more exact than 1 is.
static const IrExpr *magnitude_of_function(Ir *ir, Table *known, const IrExpr *expr) {
    const IrExpr *argument = expr->arguments[0], *own = ir_abs(ir, expr);
    if (argument->type < IR_F64 || magnitude_of(ir, known, argument) == ir_abs(ir, argument))
        return own;
    const IrExpr *slope = ir_derivative(ir, expr, argument);
    if (!slope)
        return own;
    const IrExpr *passed = ir_multiply(ir, ir_abs(ir, slope), magnitude_of(ir, known, argument));
    return ir_select(ir, ir_less(ir, passed, ir_number(ir, INFINITY)), ir_add(ir, own, passed), own);
}

static const IrExpr *magnitude_of_operation(Ir *ir, Table *known, const IrExpr *expr) {
    const IrExpr *const *parts = expr->arguments;
    switch (expr->op) {
    case OP_SELECT:
        return ir_select(ir, parts[0], magnitude_of(ir, known, parts[1]), magnitude_of(ir, known, parts[2]));
    case OP_MIN:
    case OP_MAX:
        return ir_select(ir, ir_equal(ir, expr, parts[0]), magnitude_of(ir, known, parts[0]),
                         magnitude_of(ir, known, parts[1]));
    case OP_NEGATE: return magnitude_of(ir, known, parts[0]);
    case OP_ADD:
    case OP_SUBTRACT: return ir_add(ir, magnitude_of(ir, known, parts[0]), magnitude_of(ir, known, parts[1]));
    case OP_MULTIPLY: return magnitude_of_product(ir, known, parts[0], parts[1]);
    case OP_MULTIPLY_ADD:
        return ir_add(ir, magnitude_of_product(ir, known, parts[0], parts[1]),
                      magnitude_of(ir, known, parts[2]));
    case OP_DIVIDE: return ir_divide(ir, magnitude_of(ir, known, parts[0]), ir_abs(ir, parts[1]));
    default: return magnitude_of_function(ir, known, expr);
    }
}

static const IrExpr *magnitude_of(Ir *ir, Table *known, const IrExpr *expr) {
    const IrExpr *magnitude = table_get(known, &expr->id, sizeof expr->id);
    if (magnitude)
        return magnitude;
    if (expr->kind == IR_CONVERT && expr->arguments[0]->type >= IR_F64)
        magnitude = ir_convert(ir, magnitude_of(ir, known, expr->arguments[0]), expr->type);
    else if (expr->kind == IR_OPERATION && expr->type >= IR_F64 && !operation_only_steers(expr->op))
        magnitude = magnitude_of_operation(ir, known, expr);
    else
        magnitude = ir_abs(ir, expr);
    table_put(ir->arena, known, &expr->id, sizeof expr->id, magnitude);
    return magnitude;
}

static void note_sums(Ir *ir, IrSweep *sweep, const IrExpr *value, Table *known) {
    for (int i = 0, count = sweep->reductions.count; i < count; i++) {
        const IrReduction sum = sweep->reductions.items[i];
        const IrExpr *total = ir_slot(ir, sum.slot);
        if (sum.kind != COURANT_REDUCE_SUM || !ir_contains(ir, value, total))
            continue;
        const int slot = ir_new_slot(ir);
        PUSH(ir->arena, sweep->reductions,
             (IrReduction){sum.kind, slot, magnitude_of(ir, &(Table){0}, sum.value)});
        table_put(ir->arena, known, &total->id, sizeof total->id, ir_slot(ir, slot));
    }
}

static const IrExpr *written_out(Ir *ir, const IrStmt *stmt, const CourantExtent *extent,
                                 const IrExpr *value) {
    Rewriter rewriter = {.ir = ir};
    EACH (set, stmt->sets)
        ir_replace(&rewriter, ir_slot(ir, set->slot), set->value);
    EACH (store, stmt->sweep.stores)
        if (!stmt->sweep.is_on_wall && extent_equals(&stmt->sweep.extent, extent))
            ir_replace(&rewriter, ir_load(ir, store->array, store->offset), store->value);
    const IrExpr *longer = ir_rewrite(&rewriter, value);
    return ir_cost(ir_nodes(ir, &longer, 1)) <= MOST_COST ? longer : value;
}

static bool writes_what_is_read(const IrStmt *stmt, const Effects *reader) {
    bool found = false;
    EACH (set, stmt->sets)
        found |= access_to(reader, (IrHome){.slot = set->slot}) != 0;
    EACH (sum, stmt->sweep.reductions)
        found |= access_to(reader, (IrHome){.slot = sum->slot}) != 0;
    EACH (store, stmt->sweep.stores)
        found |= !stmt->sweep.is_on_wall && access_to(reader, (IrHome){.array = store->array});
    return found;
}

const IrExpr *ir_magnitude(Ir *ir, const IrBlock *block, const CourantExtent *extent, const IrExpr *value) {
    Table known = {0};
    Effects reads = effects_of(ir, &(IrStmt){.condition = value});
    for (int i = block->count - 1; i >= 0; i--) {
        if (!writes_what_is_read(block->items[i], &reads))
            continue;
        value = written_out(ir, block->items[i], extent, value);
        note_sums(ir, &block->items[i]->sweep, value, &known);
        reads = effects_of(ir, &(IrStmt){.condition = value});
    }
    return magnitude_of(ir, &known, value);
}

// ---- Errors that are carried along ----

static const IrExpr *less_nearest_whole(Ir *ir, const IrExpr *number) {
    return ir_subtract(ir, number, ir_unary(ir, OP_ROUND, number));
}

// Evenly spread between -1/2 and 1/2. The square keeps neighbours from being alike.
static const IrExpr *scramble(Ir *ir, const IrExpr *operation, size_t serial) {
    static const double slopes[MAX_AXES] = {0.8191725134, 0.6710436067, 0.5497004779}, spread = 97.6180339887;
    const IrExpr *place = ir_number(ir, 0.3);
    for (int axis = 0; axis < MAX_AXES; axis++)
        if (operation->varies & (1U << (unsigned)axis))
            place = ir_accumulate(ir, place, ir_number(ir, slopes[axis]),
                                  ir_convert(ir, ir_index(ir, axis), IR_F64));
    place = less_nearest_whole(ir, ir_multiply(ir, place, place));
    return less_nearest_whole(ir, ir_multiply(ir, place, ir_number(ir, spread * (double)(1 + serial))));
}

const IrExpr *ir_rounding_noise(Ir *ir, const IrExpr *operation, Table *serials) {
    const Operation op = operation->op;
    if (operation->kind != IR_OPERATION || (op != OP_ADD && op != OP_SUBTRACT && op != OP_MULTIPLY_ADD))
        return NULL;
    if (!table_get(serials, &operation->id, sizeof operation->id))
        table_put(ir->arena, serials, &operation->id, sizeof operation->id,
                  arena_copy(ir->arena, &serials->count, sizeof serials->count));
    const size_t *serial = table_get(serials, &operation->id, sizeof operation->id);
    const IrExpr *last = operation->arguments[operation->arity - 1];
    const IrExpr *size = ir_add(ir, ir_abs(ir, operation), ir_abs(ir, last));
    const IrExpr *share = ir_multiply(ir, ir_number(ir, 2), scramble(ir, operation, *serial));
    return ir_multiply(ir, size, ir_convert(ir, share, operation->type));
}
