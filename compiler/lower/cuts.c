// The geometry of excluded regions. It is found once, before the run, and kept in arrays with a value for
// each line between two neighbouring points.
#include "compiler/lower/cuts.h"

enum { BISECTIONS = 48 };

// The normal is the gradient of a level function, by differences over this fraction of a cell.
static const double NORMAL_STEP = 1e-4;

// For the lines along one axis from the points with one stagger, each indexed by its lower end.
typedef struct Cuts {
    CourantStagger stagger;
    int axis;
    Supply *fraction, *normal[MAX_AXES];
} Cuts;

// Beyond a wall, it is the wall that rules.
const IrExpr *is_within_walls(Lowering *l, At at) {
    Ir *ir = l->ir;
    const IrExpr *within = ir_truth(ir, true);
    for (int index = 0; index < l->grid->axis_count; index++) {
        if (l->grid->axes[index].periodic ||
            (at.home >= 0 && at.half[index] == at_points(l, (CourantStagger)at.home).half[index]))
            continue;
        const IrExpr *halves = ir_add(ir, ir_add(ir, ir_index(ir, index), ir_index(ir, index)),
                                      ir_integer(ir, at.half[index] + 1));
        const IrExpr *last = ir_add(ir, cell_count(l, index), cell_count(l, index));
        within = ir_and(ir, within,
                        ir_and(ir, ir_binary(ir, OP_AT_MOST, ir_integer(ir, 0), halves),
                               ir_binary(ir, OP_AT_MOST, halves, last)));
    }
    return within;
}

const IrExpr *is_in_hole(Lowering *l, const Hole *hole, At at) {
    at.crossing = 0;
    return ir_and(l->ir, lower_term(l, hole->covers, at), is_within_walls(l, at));
}

// Each region's conditions ask this again, so it is remembered among the terms, whose keys are longer.
const IrExpr *is_excluded(Lowering *l, At at) {
    const IrExpr *excluded = ir_truth(l->ir, false);
    if (!at.has_point || at.set || !l->grid->holes.count)
        return excluded;
    const IrExpr *known = table_get(&l->epoch.terms, &at, sizeof at);
    if (known)
        return known;
    EACH (hole, l->grid->holes)
        excluded = ir_or(l->ir, excluded, is_in_hole(l, hole, at));
    table_put(l->arena, &l->epoch.terms, &at, sizeof at, excluded);
    return excluded;
}

const IrExpr *is_in_domain(Lowering *l, At at) {
    return ir_and(l->ir, is_within_walls(l, at), ir_not(l->ir, is_excluded(l, at)));
}

const IrExpr *unless_excluded(Lowering *l, At at, const IrExpr *value, const IrExpr *otherwise) {
    return ir_select(l->ir, is_excluded(l, at), otherwise, value);
}

At beyond(const Cut *cut) {
    return moved(cut->from, cut->axis, 2 * cut->direction);
}

At behind(const Cut *cut) {
    return moved(cut->from, cut->axis, -2 * cut->direction);
}

const IrExpr *is_cut(Lowering *l, const Cut *cut) {
    return ir_and(l->ir, is_excluded(l, beyond(cut)), ir_not(l->ir, is_excluded(l, cut->from)));
}

// ---- Reading the arrays ----

static Cuts *cuts_for(Lowering *l, const Cut *cut) {
    const CourantStagger stagger = stagger_at(&cut->from);
    EACH (cuts, l->cuts)
        if ((*cuts)->stagger == stagger && (*cuts)->axis == cut->axis)
            return *cuts;
    PUSH(l->arena, l->cuts,
         arena_copy(l->arena, &(Cuts){.stagger = stagger, .axis = cut->axis}, sizeof(Cuts)));
    return l->cuts.items[l->cuts.count - 1];
}

static Supply *lasting_supply(Lowering *l, Supply **supply, const char *name, CourantStagger stagger) {
    if (!*supply) {
        *supply = new_supply(l, name, stagger);
        (*supply)->is_deferred = (*supply)->array->is_persistent = true;
    }
    return *supply;
}

static const IrExpr *read_line(Lowering *l, const Cut *cut, Supply **supply, const char *name) {
    const At lower_end = cut->direction > 0 ? cut->from : beyond(cut);
    return load_at(l, lasting_supply(l, supply, name, stagger_at(&lower_end)), &lower_end);
}

const IrExpr *cut_fraction(Lowering *l, const Cut *cut) {
    const IrExpr *fraction = read_line(l, cut, &cuts_for(l, cut)->fraction, "cut");
    return cut->direction > 0 ? fraction : ir_subtract(l->ir, ir_number(l->ir, 1), fraction);
}

const IrExpr *cut_normal(Lowering *l, const Cut *cut, int axis) {
    return read_line(l, cut, &cuts_for(l, cut)->normal[axis], "normal");
}

static const IrExpr *coordinate_step(Lowering *l, const Cut *cut) {
    const At far = beyond(cut);
    return ir_subtract(l->ir, coordinate_at(l, cut->axis, &far, false),
                       coordinate_at(l, cut->axis, &cut->from, false));
}

const IrExpr *cut_coordinate(Lowering *l, const Cut *cut, int axis) {
    const IrExpr *here = coordinate_at(l, axis, &cut->from, true);
    return axis == cut->axis ? ir_accumulate(l->ir, here, ir_convert(l->ir, cut_fraction(l, cut), IR_F64),
                                             coordinate_step(l, cut))
                             : here;
}

const IrExpr *cut_length(Lowering *l, const Cut *cut) {
    return ir_multiply(l->ir, ir_abs(l->ir, coordinate_step(l, cut)),
                       lower_term(l, l->grid->axes[cut->axis].scale, cut->from));
}

// ---- Filling them ----

// Moves a formula from the line's lower end to its cut, and from there by `nudge` along an axis.
static const IrExpr *at_cut(Lowering *l, const Cut *line, const IrExpr *formula, int axis,
                            const IrExpr *nudge) {
    Rewriter move = {.ir = l->ir};
    for (int a = 0; a < l->grid->axis_count; a++) {
        const IrExpr *there = cut_coordinate(l, line, a);
        const Axis *along = &l->grid->axes[a];
        if (along->periodic) {
            const IrExpr *max = lower_number(l, along->max);
            there = ir_select(l->ir, ir_less(l->ir, there, max), there,
                              ir_add(l->ir, ir_subtract(l->ir, there, max), lower_number(l, along->min)));
        }
        ir_replace(&move, coordinate_at(l, a, &line->from, true),
                   a == axis ? ir_add(l->ir, there, nudge) : there);
    }
    return ir_rewrite(&move, formula);
}

// A function that is positive where the truth value holds, and 0 on the edge of that.
static const IrExpr *level_of(Lowering *l, const Term *truth, At at) {
    Ir *ir = l->ir;
    const Operation op = truth->kind == TERM_OPERATION ? truth->op : OPERATION_COUNT;
    if (op == OP_LESS || op == OP_AT_MOST) {
        const IrExpr *larger = lower_term(l, truth->arguments[1], at);
        return ir_subtract(ir, larger, lower_term(l, truth->arguments[0], at));
    }
    if (op == OP_NOT)
        return ir_unary(ir, OP_NEGATE, level_of(l, truth->arguments[0], at));
    if (op != OP_AND && op != OP_OR)
        return ir_subtract(ir, ir_convert(ir, lower_term(l, truth, at), IR_BOOL), ir_number(ir, 0.5));
    const IrExpr *first = level_of(l, truth->arguments[0], at);
    return ir_binary(ir, op == OP_AND ? OP_MIN : OP_MAX, first, level_of(l, truth->arguments[1], at));
}

static IrSweep normal_sweep(Lowering *l, const Cuts *cuts, const Cut *line) {
    Ir *ir = l->ir;
    const IrExpr *level = NULL;
    EACH (hole, l->grid->holes)
        level = level ? ir_binary(ir, OP_MAX, level, level_of(l, hole->covers, line->from))
                      : level_of(l, hole->covers, line->from);
    const IrExpr *slopes[MAX_AXES] = {0};
    const IrExpr *square = NULL;
    for (int axis = 0; axis < l->grid->axis_count; axis++) {
        const IrExpr *nudge =
            ir_multiply(ir, ir_number(ir, NORMAL_STEP), lower_number(l, l->grid->axes[axis].spacing));
        const IrExpr *ahead = at_cut(l, line, level, axis, nudge);
        const IrExpr *rise =
            ir_subtract(ir, ahead, at_cut(l, line, level, axis, ir_unary(ir, OP_NEGATE, nudge)));
        slopes[axis] =
            ir_divide(ir, rise, ir_multiply(ir, nudge, lower_term(l, l->grid->axes[axis].scale, line->from)));
        square = ir_accumulate(ir, square, slopes[axis], slopes[axis]);
    }
    // Where the level function is flat, as that of a staircase is, the boundary is square to the line.
    const IrExpr *has_slope = ir_and(ir, ir_less(ir, ir_number(ir, 0), square), is_finite(l, square));
    const IrExpr *along = ir_select(ir, is_excluded(l, line->from), ir_number(ir, -1), ir_number(ir, 1));
    IrSweep sweep = {0};
    for (int axis = 0; axis < l->grid->axis_count; axis++) {
        const Supply *normal = cuts->normal[axis];
        if (!normal || !normal->has_extent)
            continue;
        sweep.extent = sweep.stores.count ? extent_hull(sweep.extent, &normal->extent) : normal->extent;
        add_store(l, &sweep, normal->array, (Offset){0},
                  ir_select(ir, has_slope, ir_divide(ir, slopes[axis], ir_unary(ir, OP_SQRT, square)),
                            axis == cuts->axis ? along : ir_number(ir, 0)));
    }
    return sweep;
}

static void bisect(Lowering *l, const Supply *fraction, const Cut *line) {
    Ir *ir = l->ir;
    IrSweep start = {.extent = fraction->extent};
    add_store(l, &start, fraction->array, (Offset){0}, ir_number(ir, 0.5));
    emit_sweep(l, start);
    const int slot = ir_new_slot(ir);
    const IrExpr *stride = ir_slot(ir, slot);
    emit_set(l, slot, ir_number(ir, 0.25));

    const IrExpr *here = ir_truth(ir, false);
    EACH (hole, l->grid->holes)
        here = ir_or(ir, here, lower_term(l, hole->covers, line->from));
    const IrExpr *is_short = ir_equal(ir, at_cut(l, line, here, COURANT_NONE, NULL), here);
    IrSweep narrow = {.extent = fraction->extent};
    add_store(
        l, &narrow, fraction->array, (Offset){0},
        ir_add(ir, cut_fraction(l, line), ir_select(ir, is_short, stride, ir_unary(ir, OP_NEGATE, stride))));
    IrStmt *loop =
        emit(l, (IrStmt){.kind = IR_LOOP,
                         .condition = ir_less(ir, ir_number(ir, 1.0 / (double)(1ULL << (unsigned)BISECTIONS)),
                                              stride)});
    IrBlock *outer = enter_block(l, &loop->otherwise);
    emit_sweep(l, narrow);
    emit_set(l, slot, ir_multiply(ir, stride, ir_number(ir, 0.5)));
    l->block = outer;
}

// They go before all else that is computed once, which may read them.
void locate_cuts(Lowering *l) {
    IrBlock geometry = {0};
    forget(l);
    EACH (entry, l->cuts) {
        const Cuts *cuts = *entry;
        Cut line = {at_points(l, cuts->stagger), cuts->axis, 1};
        line.from.home = -1;
        IrBlock normals = {0};
        l->block = &normals;
        const IrSweep sweep = normal_sweep(l, cuts, &line);
        if (sweep.stores.count)
            emit_sweep(l, sweep);
        l->block = &geometry;
        if (cuts->fraction->has_extent)
            bisect(l, cuts->fraction, &line);
        EACH (stmt, normals)
            PUSH(l->arena, geometry, *stmt);
    }
    if (l->geometry) {
        l->geometry->body = geometry;
        geometry = (IrBlock){0};
        ir_append(l->ir, &geometry, (IrStmt){.kind = IR_CALL, .callee = l->geometry});
    }
    EACH (stmt, l->constants->body)
        PUSH(l->arena, geometry, *stmt);
    l->constants->body = geometry;
    l->block = NULL;
}
