// From what a statement reads to the sweeps that must come before it.
#include "compiler/lower/lowering.h"

// ---- Extents ----

CourantExtent own_extent(const Lowering *l, CourantStagger stagger) {
    CourantExtent extent = {.set = courant_set_of(stagger)};
    for (int axis = 0; axis < MAX_AXES; axis++) {
        const bool has_last_face = (stagger & axis_bit(axis)) && !l->grid->axes[axis].periodic;
        extent.high[axis] = (CourantBound){has_last_face, true};
    }
    return extent;
}

CourantExtent extent_widened(CourantExtent extent, Reach reach) {
    for (int axis = 0; axis < MAX_AXES; axis++) {
        extent.low[axis].offset -= reach.width[axis][0];
        extent.high[axis].offset += reach.width[axis][1];
    }
    return extent;
}

CourantExtent on_wall(CourantExtent extent, int wall) {
    const bool is_high = wall % 2;
    extent.low[wall / 2] = (CourantBound){-is_high, is_high};
    extent.high[wall / 2] = (CourantBound){!is_high, is_high};
    return extent;
}

// ---- Supplies ----

static Supply *register_supply(Lowering *l, IrArray *array, CourantStagger stagger) {
    Supply *supply = NEW(l->arena, Supply);
    *supply = (Supply){.array = array, .stagger = stagger, .epoch = l->epoch.number};
    table_put(l->arena, &l->supplies, &array->id, sizeof array->id, supply);
    return supply;
}

Supply *new_supply(Lowering *l, const char *name, CourantStagger stagger) {
    return register_supply(l, ir_new_array(l->ir, name), stagger);
}

Supply *supply_of(Lowering *l, const IrArray *array) {
    Supply *supply = table_get(&l->supplies, &array->id, sizeof array->id);
    if (supply && supply->is_ruled && supply->epoch != l->epoch.number)
        *supply = (Supply){.array = supply->array,
                           .stagger = supply->stagger,
                           .is_ruled = true,
                           .quantity = supply->quantity,
                           .epoch = l->epoch.number};
    return supply;
}

static Supply *let_supply(Lowering *l, const Quantity *let) {
    Supply *supply = table_get(&l->epoch.lets, &let->id, sizeof let->id);
    if (supply)
        return supply;
    supply = new_supply(l, let->name, let->place.stagger);
    supply->is_ruled = true;
    supply->quantity = let;
    table_put(l->arena, &l->epoch.lets, &let->id, sizeof let->id, supply);
    At at = at_points(l, let->place.stagger);
    if (let->flux_axes)
        at.flux_axis = __builtin_ctz(let->flux_axes);
    supply->definition = lower_term(l, let->definition, at);
    return supply;
}

Supply *ruled_supply(Lowering *l, IrArray *array, CourantStagger stagger) {
    Supply *supply = supply_of(l, array);
    supply = supply ? supply : register_supply(l, array, stagger);
    supply->is_ruled = true;
    return supply;
}

Supply *quantity_supply(Lowering *l, const Quantity *quantity) {
    if (quantity->kind == QUANTITY_LET)
        return let_supply(l, quantity);
    refresh(l, quantity);
    Supply *supply = ruled_supply(l, l->homes[quantity->id].array, quantity->place.stagger);
    supply->quantity = quantity;
    return supply;
}

// ---- Needs ----

typedef struct Need {
    Supply *supply;
    CourantExtent extent;
    Reach reach;
} Need;
typedef LIST(Need) Needs;

static CourantExtent points_read(const Lowering *l, const Supply *supply, const IrExpr *read,
                                 CourantExtent extent) {
    Reach reach = {0};
    for (int axis = 0; axis < MAX_AXES; axis++) {
        reach.width[axis][0] = read->kind == IR_GATHER ? read->offset.along[axis] : -read->offset.along[axis];
        reach.width[axis][1] = read->offset.along[axis];
    }
    return extent_widened(read->kind != IR_LOAD ? own_extent(l, supply->stagger) : extent, reach);
}

static int at_least(int value, int least) {
    return value > least ? value : least;
}

static Reach overflow_of(const Lowering *l, const Supply *supply, const CourantExtent *points) {
    const CourantExtent own = own_extent(l, supply->stagger);
    Reach reach = {0};
    int axes = 0;
    for (int axis = 0; axis < l->grid->axis_count; axis++) {
        int *width = reach.width[axis];
        width[0] = points->low[axis].from_end ? 0 : at_least(-points->low[axis].offset, 0);
        width[1] =
            points->high[axis].from_end ? at_least(points->high[axis].offset - own.high[axis].offset, 0) : 0;
        axes += width[0] || width[1];
    }
    reach.has_corners = axes > 1;
    return reach;
}

// What is read from one wall must not run into the other.
static void require_cells(Lowering *l, const Supply *supply, const CourantExtent *points) {
    for (int axis = 0; axis < l->grid->axis_count; axis++) {
        int *least = &l->least_cells[axis];
        if (!points->high[axis].from_end)
            *least = at_least(*least, points->high[axis].offset - ((supply->stagger & axis_bit(axis)) != 0));
        if (points->low[axis].from_end)
            *least = at_least(*least, -points->low[axis].offset);
    }
}

static void add_need(Lowering *l, Needs *needs, Need wanted) {
    EACH (need, *needs) {
        if (need->supply != wanted.supply)
            continue;
        need->extent = extent_hull(need->extent, &wanted.extent);
        need->reach.has_corners |= wanted.reach.has_corners;
        for (int end = 0; end < FIRST_HOLE; end++)
            need->reach.width[end / 2][end % 2] =
                at_least(need->reach.width[end / 2][end % 2], wanted.reach.width[end / 2][end % 2]);
        return;
    }
    PUSH(l->arena, *needs, wanted);
}

// Gives whether the supply has to be computed again, over its new extent.
static bool grow_extent(Lowering *l, const Need *need) {
    Supply *supply = need->supply;
    const CourantExtent wanted = supply->is_ruled ? own_extent(l, supply->stagger) : need->extent;
    const CourantExtent grown = supply->has_extent ? extent_hull(supply->extent, &wanted) : wanted;
    const bool is_new = !supply->has_extent || !extent_equals(&grown, &supply->extent);
    supply->has_extent = true;
    supply->extent = grown;
    return is_new && supply->definition;
}

typedef LIST(Supply *) Supplies;

// Those with one extent share a sweep, and with it their common subexpressions.
static void compute_alike(Lowering *l, Supplies pending, int first) {
    IrSweep sweep = {.extent = pending.items[first]->extent};
    Supplies alike = {0};
    for (int i = first; i < pending.count; i++) {
        Supply *supply = pending.items[i];
        if (!supply || !extent_equals(&supply->extent, &sweep.extent))
            continue;
        add_store(l, &sweep, supply->array, (Offset){0}, supply->definition);
        supply->is_being_computed = true;
        PUSH(l->arena, alike, supply);
        pending.items[i] = NULL;
    }
    emit_sweep(l, sweep);
    EACH (supply, alike) {
        (*supply)->is_being_computed = false;
        if ((*supply)->quantity)
            restore_fixed(l, *supply);
    }
}

// Whether the definition reads no array that itself has to be computed.
static bool stands_alone(Lowering *l, const Supply *supply) {
    const IrExprList nodes = ir_nodes(l->ir, &supply->definition, 1);
    EACH (node, nodes) {
        const Supply *source = (*node)->array ? supply_of(l, (*node)->array) : NULL;
        if (source && source->definition)
            return false;
    }
    return !supply->is_ruled;
}

static void compute(Lowering *l, Needs needs) {
    Supplies pending = {0};
    EACH (need, needs) {
        Supply *supply = need->supply;
        if (supply->is_being_computed && supply->quantity)
            diagnose(l->diagnostics, SEVERITY_ERROR, supply->quantity->span,
                     "'%s' is needed for a boundary condition that it depends on; write that condition in "
                     "the fields themselves",
                     supply->quantity->name);
        if (supply->is_being_computed || !(supply->definition || supply->is_deferred) ||
            !grow_extent(l, need))
            continue;
        PUSH(l->arena, pending, supply);
    }
    for (int i = 0; i < pending.count; i++)
        if (pending.items[i])
            compute_alike(l, pending, i);
}

// Those that stand alone go first and together. The others follow singly, each bringing what it reads.
static void compute_in_order(Lowering *l, Needs needs) {
    Needs alone = {0};
    EACH (need, needs)
        if (need->supply->definition && stands_alone(l, need->supply))
            PUSH(l->arena, alone, *need);
    compute(l, alone);
    EACH (need, needs)
        compute(l, (Needs){need, 1, 1});
}

void prepare_reads(Lowering *l, IrExprList nodes, const CourantExtent *extent, const IrArray *exempt,
                   int wall) {
    Needs needs = {0};
    EACH (node, nodes) {
        Supply *supply = (*node)->array ? supply_of(l, (*node)->array) : NULL;
        if (!supply)
            continue;
        const CourantExtent points = points_read(l, supply, *node, *extent);
        const Reach reach = overflow_of(l, supply, &points);
        require_cells(l, supply, &points);
        if (supply->array != exempt || !reach.width[wall / 2][wall % 2])
            add_need(l, &needs, (Need){supply, points, reach});
    }
    compute_in_order(l, needs);
    EACH (need, needs) {
        if (!need->supply->is_ruled)
            continue;
        if (need->supply->is_read_in_holes && !need->supply->is_extended && need->supply->array != exempt)
            extend_into_holes(l, need->supply);
        fill_ghosts(l, need->supply, need->reach);
    }
}
