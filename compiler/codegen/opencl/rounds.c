// Which parts of a kernel can run at once. A wall must wait only for those that touch the same points, as
// when it fills a corner from what the wall beside it has stored.
#include <stdlib.h>

#include "compiler/codegen/opencl/writer.h"

typedef struct Touch {
    int buffer;
    CourantExtent extent;
    bool is_anywhere, writes;
} Touch;
typedef LIST(Touch) Touches;

static Touches touches_of(Ir *ir, const IrStmt *stmt) {
    const CourantExtent extent = stmt->sweep.extent;
    Touches touches = {0};
    if (stmt->kind == IR_WRAP) {
        CourantExtent originals = extent;
        originals.low[stmt->axis].from_end = !extent.low[stmt->axis].from_end;
        originals.high[stmt->axis].from_end = !extent.high[stmt->axis].from_end;
        PUSH(ir->arena, touches, (Touch){stmt->array->buffer, extent, .writes = true});
        PUSH(ir->arena, touches, (Touch){stmt->array->buffer, originals, .writes = false});
    }
    const IrExprList nodes = ir_stmt_nodes(ir, stmt);
    EACH (node, nodes)
        if ((*node)->array)
            PUSH(ir->arena, touches,
                 (Touch){(*node)->array->buffer, extent_moved(extent, (*node)->offset),
                         .is_anywhere = (*node)->kind == IR_GATHER});
    EACH (store, stmt->sweep.stores)
        PUSH(ir->arena, touches,
             (Touch){store->array->buffer, extent_moved(extent, store->offset), .writes = true});
    return touches;
}

// On an axis whose two ends are far apart.
static bool is_at_most(CourantBound a, CourantBound b) {
    return a.from_end != b.from_end ? b.from_end : a.offset <= b.offset;
}

static bool collide(const Touch *a, const Touch *b, int axis_count) {
    if (a->buffer != b->buffer || !(a->writes || b->writes))
        return false;
    for (int axis = 0; axis < axis_count && !a->is_anywhere && !b->is_anywhere; axis++)
        if (is_at_most(a->extent.high[axis], b->extent.low[axis]) ||
            is_at_most(b->extent.high[axis], a->extent.low[axis]))
            return false;
    return true;
}

static bool must_wait(Touches later, Touches earlier, int axis_count) {
    EACH (a, later)
        EACH (b, earlier)
            if (collide(a, b, axis_count))
                return true;
    return false;
}

static void keep_ends_apart(CourantLaunch *launch, Touches touches) {
    EACH (touch, touches)
        for (int axis = 0; axis < MAX_AXES; axis++) {
            const int low = abs(touch->extent.low[axis].offset), high = abs(touch->extent.high[axis].offset);
            const int least = 2 * (low > high ? low : high);
            if (least > launch->least_cells[axis])
                launch->least_cells[axis] = least;
        }
}

void plan_rounds(Program *program, IrStmt *const *stmts, int count, CourantLaunch *launch) {
    Touches touches[COURANT_MAX_PARTS];
    int rounds[COURANT_MAX_PARTS] = {0};
    uint32_t *sets = NEW_ARRAY(program->ir.arena, uint32_t, count);
    for (int part = 0; part < count; part++) {
        touches[part] = touches_of(&program->ir, stmts[part]);
        keep_ends_apart(launch, touches[part]);
        for (int earlier = 0; earlier < part; earlier++)
            if (rounds[earlier] >= rounds[part] &&
                must_wait(touches[part], touches[earlier], program->abi.axis_count))
                rounds[part] = rounds[earlier] + 1;
        sets[rounds[part]] |= 1U << (unsigned)part;
        launch->round_count += rounds[part] == launch->round_count;
    }
    launch->rounds = sets;
}
