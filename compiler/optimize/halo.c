#include "compiler/optimize/optimize.h"

static void raise_to(int32_t *value, int32_t least) {
    if (*value < least)
        *value = least;
}

// A bound that counts from the other end of the axis reaches farthest on the smallest grid.
static void note_reach(CourantAxis *axis, CourantBound low, CourantBound high, int offset) {
    const int32_t cells = axis->least_cells;
    raise_to(&axis->halo, -(low.offset + offset + (low.from_end ? cells : 0)));
    raise_to(&axis->halo, high.offset + offset - 1 - (high.from_end ? 0 : cells));
}

static void note_access(Program *program, const CourantExtent *extent, Offset offset) {
    for (int a = 0; a < program->abi.axis_count; a++)
        note_reach(&program->abi.axes[a], extent->low[a], extent->high[a], offset.along[a]);
}

static void measure_stmt(void *context, IrStmt *stmt) {
    Program *program = context;
    const CourantExtent *extent = &stmt->sweep.extent;
    if (stmt->kind == IR_WRAP || stmt->kind == IR_FOLD)
        note_access(program, extent, (Offset){0});
    EACH (store, stmt->sweep.stores)
        note_access(program, extent, store->offset);
    const IrExprList nodes = ir_stmt_nodes(&program->ir, stmt);
    EACH (node, nodes) {
        if ((*node)->kind == IR_LOAD || (*node)->kind == IR_COORDINATE)
            note_access(program, extent, (*node)->offset);
        for (int a = 0; (*node)->kind == IR_GATHER && a < program->abi.axis_count; a++)
            raise_to(&program->abi.axes[a].halo, (*node)->offset.along[a]);
    }
}

void measure_halos(Program *program) {
    ir_inspect_stmts(program, measure_stmt, program);
}
