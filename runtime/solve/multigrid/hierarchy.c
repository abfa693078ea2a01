#include "runtime/solve/multigrid/hierarchy.h"

#include "runtime/solve/multigrid/anisotropy.h"
#include "runtime/solve/multigrid/galerkin.h"
#include "runtime/solve/multigrid/handover.h"
#include "runtime/solve/multigrid/smoother.h"

// What a step of smoothing may leave of a constant error on a level that needs no next, and by how much it
// may enlarge one on any level: as it does on a wave with some twelve points to its length.
static const float most_left_alone = 0.6F, most_growth = 0.1F;

// The operations of an elimination that is too cheap to matter, and of one that is better than giving up: in
// all, and for each unknown of the finest level.
static const double slight_work = 8e3, slight_work_each = 1, bearable_work = 1e7, bearable_work_each = 300;

// The share of a level's points that the next may keep, before and after all of them number `most_total`
// times the finest's.
static const double most_share_at_first = 0.92, most_share_at_last = 0.6, most_total = 5;

// By how much the points must shrink before the visits double: for the first time, and each time after.
static const double first_shrinkage = 10, later_shrinkage = 3.5;

typedef struct Builder {
    Hierarchy *hierarchy;
    Making *making;
    Heap sums; // of the level in hand
    int depth;
    bool may_be_indefinite;
    double total_points, points_at_last_doubling;
} Builder;

static bool elimination_is_within(const Builder *builder, const Stencil *stencil, double work, double each) {
    const Fields *fields = &builder->hierarchy->fields;
    const BandOrder order = band_order(stencil);
    const double unknowns = (double)fields->count * (double)shape_points(&fields->shape);
    return (double)order.count * (double)order.reach * (double)order.reach <= work + each * unknowns;
}

static bool end_with_band(Builder *builder, const Level *level) {
    Hierarchy *hierarchy = builder->hierarchy;
    stencil_share(&level->stencil, SLABS_ALL);
    if (!band_factorize(&hierarchy->band, &level->stencil, &hierarchy->heap))
        return false;
    hierarchy->is_symmetric &= !hierarchy->band.has_negative_pivot;
    return true;
}

static int last_axis_thinned(const Level *level) {
    int axis = X;
    while (axis < Z && thinning_is_idle(&level->weights[axis].thinning))
        axis++;
    return axis;
}

// Each stencil in between is dropped as soon as the one after it stands.
static bool thin_axes(Builder *builder, Level *level) {
    Hierarchy *hierarchy = builder->hierarchy;
    Stencil stencil = level->stencil;
    bool is_done = true;
    for (int axis = Z; axis >= X && is_done; axis--) {
        Weights *weights = &level->weights[axis];
        if (thinning_is_idle(&weights->thinning))
            continue;
        const Stencil fine = stencil;
        Heap passing = builder->sums;
        builder->sums = heap_for(builder->making->space);
        Heap *heap = axis == last_axis_thinned(level) ? &hierarchy->heap : &builder->sums;
        Heap *sums_heap = level->next->is_visited_twice ? heap : &builder->sums;
        is_done = weights_compute(weights, &fine, &hierarchy->team, &hierarchy->heap, &passing) &&
                  galerkin_product(&stencil, &fine, weights, &hierarchy->team, heap, sums_heap);
        heap_release(&passing);
    }
    level->next->stencil = stencil;
    level->next->fed = stencil.shape;
    return is_done;
}

static bool open_passages(Level *level, Heap *heap) {
    const Shape *shape = &level->stencil.shape;
    level->slices_shape = slabs_gaps(shape, &level->weights[Z].thinning);
    for (int field = 0; field < level->stencil.field_count; field++) {
        LevelField *own = &level->fields[field];
        own->slices = shape_array(&level->slices_shape, heap);
        if (own->slices && level->is_visited_twice)
            own->first_values = shape_array(shape, heap);
        if (!own->slices || (level->is_visited_twice && !own->first_values))
            return false;
    }
    return true;
}

// Each level loses a little at jumps and cut cells. A second visit now and then keeps the losses from adding
// up.
static void plan_visits(Builder *builder, const Level *level) {
    double points = 1;
    for (int axis = X; axis < AXES; axis++)
        points *= (double)level->weights[axis].thinning.kept_count;
    const bool is_first =
        builder->points_at_last_doubling == (double)shape_points(&builder->hierarchy->fields.shape);
    level->next->is_visited_twice =
        points * (is_first ? first_shrinkage : later_shrinkage) <= builder->points_at_last_doubling;
    if (level->next->is_visited_twice)
        builder->points_at_last_doubling = points;
}

static bool add_next(Builder *builder, Level *level) {
    Hierarchy *hierarchy = builder->hierarchy;
    builder->total_points += (double)shape_points(&level->stencil.shape);
    const bool is_lavish =
        builder->total_points > most_total * (double)shape_points(&hierarchy->fields.shape);
    Thinning thinnings[AXES];
    if (!anisotropy_choose(thinnings, &level->stencil, &hierarchy->team, builder->depth++,
                           is_lavish ? most_share_at_last : most_share_at_first, &hierarchy->heap))
        return false;
    for (int axis = X; axis < AXES; axis++)
        level->weights[axis] = (Weights){.axis = axis, .thinning = thinnings[axis]};
    level->next = heap_take(&hierarchy->heap, 1, sizeof(Level));
    if (!level->next)
        return false;
    plan_visits(builder, level);
    return thin_axes(builder, level) && open_passages(level, &hierarchy->heap);
}

static void gather_if_small(Stencil *stencil) {
    if (!slabs_are_needless(&stencil->shape))
        return;
    stencil_share(stencil, SLABS_ALL);
    stencil->shape.slabs = (Slabs){.high = stencil->shape.length[Z]};
}

// Makes the level the last, or gives it a next.
static bool finish_level(Builder *builder, Level *level) {
    Hierarchy *hierarchy = builder->hierarchy;
    gather_if_small(&level->stencil);
    if (!run_may_go_on(builder->making->space->run) || !smoother_open_vectors(level, &hierarchy->heap))
        return false;
    // A device eliminates by a dense inverse, which is slight only if it is small.
    const double each = builder->making->space->run->accelerator ? 0 : slight_work_each;
    if (shape_is_line(&level->stencil.shape) ||
        elimination_is_within(builder, &level->stencil, slight_work, each))
        return end_with_band(builder, level);
    Damping damping;
    if (!smoother_prepare(level, &hierarchy->team, &hierarchy->heap, &damping))
        return false;
    hierarchy->is_symmetric &= !damping.has_negative_pivot;
    // Among coupled fields, one that would grow alone may be held in check by another.
    const bool has_bad_pivot = damping.has_negative_pivot && level->stencil.field_count == 1;
    builder->may_be_indefinite |= builder->depth == 0 && damping.mostly_grows;
    if (!has_bad_pivot && !(builder->may_be_indefinite && damping.most_growth > most_growth))
        return damping.most_left <= most_left_alone || add_next(builder, level);
    if (elimination_is_within(builder, &level->stencil, bearable_work, bearable_work_each))
        return end_with_band(builder, level);
    return making_decline(builder->making, "it is strongly indefinite");
}

static bool build_finest(Builder *builder) {
    Hierarchy *hierarchy = builder->hierarchy;
    const FinestHeaps heaps = {&hierarchy->heap, &builder->sums, hierarchy->first_halves};
    hierarchy->finest = heap_take(&hierarchy->heap, 1, sizeof(Level));
    if (!hierarchy->finest ||
        !finest_build(&hierarchy->jacobian, &hierarchy->fields, &hierarchy->team, builder->making, &heaps))
        return false;
    hierarchy->finest->stencil = hierarchy->jacobian.stencil;
    hierarchy->finest->fed = hierarchy->fields.shape;
    hierarchy->is_symmetric = hierarchy->jacobian.is_symmetric;
    return true;
}

bool hierarchy_build(Hierarchy *hierarchy, Making *making) {
    const Space *space = making->space;
    *hierarchy = (Hierarchy){.heap = heap_for(space)};
    for (int field = 0; field < MOST_FIELDS; field++)
        hierarchy->first_halves[field] = heap_for(space);
    Fields *fields = &hierarchy->fields;
    if (!fields_find(fields, space))
        return making_decline(making, fields->count == 0 ? "it has no fields" : "it has more than 12 fields");
    Builder builder = {.hierarchy = hierarchy,
                       .making = making,
                       .sums = heap_for(space),
                       .points_at_last_doubling = (double)shape_points(&fields->shape)};
    bool is_built = handover_open(fields, &hierarchy->heap) &&
                    team_open(&hierarchy->team, space, &fields->shape, fields->count, &hierarchy->heap) &&
                    build_finest(&builder);
    for (Level *level = hierarchy->finest; is_built && level; level = level->next)
        is_built = finish_level(&builder, level);
    heap_release(&builder.sums);
    return is_built;
}

void hierarchy_close(Hierarchy *hierarchy) {
    handover_close(&hierarchy->fields);
    heap_release(&hierarchy->heap);
    for (int field = 0; field < MOST_FIELDS; field++) {
        heap_release(&hierarchy->first_halves[field]);
        heap_release(&hierarchy->jacobian.volumes[field].heap);
    }
}
