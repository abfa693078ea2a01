#include "runtime/solve/multigrid/cycle.h"

#include <string.h>

#include "runtime/device/arrays.h"
#include "runtime/solve/multigrid/handover.h"
#include "runtime/solve/multigrid/smoother.h"
#include "runtime/solve/multigrid/transfer.h"

enum {
    MOST_STAGES = 2 * CYCLE_SWEEPS + 4,
    COST_OF_COPY = 4,
};

static const float least_source = 1e-12F, most_source = 1e12F;

typedef struct Pass {
    const Hierarchy *hierarchy;
    const Level *level;
    const Vector *residual;
    Vector *correction;
    double gain;
    _Atomic float largest; // of the finest level's source
} Pass;

#define UNUSED __attribute__((unused))

static void read_residual(Pass *pass, int field, int64_t j, int64_t k) {
    const Shape *shape = &pass->level->stencil.shape;
    float *source = pass->level->fields[field].source + shape_row(shape, j, k);
    fields_read(&pass->hierarchy->fields, pass->residual, field, j, k,
                pass->gain * pass->hierarchy->jacobian.scales[field], source);
    raise_to(&pass->largest, floats_largest(source, shape->length[X]));
    const float *volumes = pass->hierarchy->jacobian.volumes[field].factors;
    if (volumes)
        floats_multiply(source, volumes + shape_row(shape, j, k), shape->width);
}

static void begin(void *context, UNUSED const Stage *stage, UNUSED const Hand *hand, int64_t k) {
    Pass *pass = context;
    const Level *level = pass->level;
    const Shape *shape = &level->stencil.shape;
    for (int field = 0; field < level->stencil.field_count; field++)
        for (int64_t j = 0; j < shape->length[Y]; j++) {
            if (level == pass->hierarchy->finest)
                read_residual(pass, field, j, k);
            memset(level->fields[field].values + shape_row(shape, j, k), 0,
                   (size_t)shape->width * sizeof(float));
            shape_seal(shape, level->fields[field].values, j, k);
        }
}

static void relax(void *context, const Stage *stage, const Hand *hand, int64_t k) {
    smoother_relax(((const Pass *)context)->level, stage, hand, k);
}

static void hold_residual(void *context, UNUSED const Stage *stage, UNUSED const Hand *hand, int64_t k) {
    transfer_hold_residual(((const Pass *)context)->level, k);
}

static void restrict_residual(void *context, UNUSED const Stage *stage, const Hand *hand, int64_t k) {
    transfer_restrict(((const Pass *)context)->level, hand, k);
}

static void correct_kept(void *context, UNUSED const Stage *stage, const Hand *hand, int64_t k) {
    transfer_correct_kept(((const Pass *)context)->level, hand, k);
}

static void correct_dropped(void *context, UNUSED const Stage *stage, UNUSED const Hand *hand, int64_t k) {
    transfer_correct_dropped(((const Pass *)context)->level, k);
}

static void write_correction(void *context, UNUSED const Stage *stage, UNUSED const Hand *hand, int64_t k) {
    const Pass *pass = context;
    const Shape *shape = &pass->level->stencil.shape;
    for (int field = 0; field < pass->level->stencil.field_count; field++)
        for (int64_t j = 0; j < shape->length[Y]; j++)
            fields_write(&pass->hierarchy->fields, pass->correction, field, j, k, 1 / pass->gain,
                         pass->level->fields[field].values + shape_row(shape, j, k));
}

static void set_first_values_aside(void *context, UNUSED const Stage *stage, UNUSED const Hand *hand,
                                   int64_t k) {
    const Level *level = ((const Pass *)context)->level;
    const Shape *shape = &level->stencil.shape;
    for (int field = 0; field < level->stencil.field_count; field++)
        for (int64_t j = 0; j < shape->length[Y]; j++) {
            const LevelField *own = &level->fields[field];
            const int64_t at = shape_row(shape, j, k);
            smoother_deduct(level, field, at);
            memcpy(own->first_values + at, own->values + at, (size_t)shape->width * sizeof(float));
        }
}

static void add_first_values(void *context, UNUSED const Stage *stage, const Hand *hand, int64_t k) {
    const Level *level = ((const Pass *)context)->level;
    const Shape *shape = &level->stencil.shape;
    for (int field = 0; field < level->stencil.field_count; field++)
        for (int64_t j = 0; j < shape->length[Y]; j++) {
            const LevelField *own = &level->fields[field];
            const int64_t at = shape_row(shape, j, k);
            const Product first = {hand->team->ones, own->first_values + at};
            floats_add(own->values + at, own->values + at, (Products){&first, 1}, 0, shape->width);
        }
}

static void share_values(void *context) {
    const Level *level = ((const Pass *)context)->level;
    float *values[MOST_FIELDS] = {0};
    for (int field = 0; field < level->stencil.field_count; field++)
        values[field] = level->fields[field].values;
    slabs_share(&level->stencil.shape, values, level->stencil.field_count, 1);
}

static void share_held(const Level *level, bool are_kept) {
    float *slices[MOST_FIELDS] = {0};
    for (int field = 0; field < level->stencil.field_count; field++)
        slices[field] = level->fields[field].slices;
    slabs_share_thinned(&level->stencil.shape, slices, level->stencil.field_count,
                        &level->weights[Z].thinning, are_kept);
}

static void share_residuals(void *context) {
    share_held(((const Pass *)context)->level, false);
}

static void share_corrections(void *context) {
    share_held(((const Pass *)context)->level, true);
}

static void gather_source(const Level *level) {
    float *sources[MOST_FIELDS] = {0};
    for (int field = 0; field < level->stencil.field_count; field++)
        sources[field] = level->fields[field].source;
    slabs_share(&level->fed, sources, level->stencil.field_count, SLABS_ALL);
}

bool cycle_eliminates(const Hierarchy *hierarchy, const Level *level) {
    return !level->next && hierarchy->band.factors;
}

// The last level or two are solved well enough by one visit.
int cycle_visits(const Level *level) {
    return level->is_visited_twice && level->next && level->next->next ? 2 : 1;
}

typedef struct Stages {
    Stage list[MOST_STAGES];
    int count;
} Stages;

static void append(Stages *stages, StageJob *job, StageSharing *share) {
    stages->list[stages->count++] = (Stage){.job = job, .share = share};
}

static void append_sweeps(Stages *stages, const Pass *pass, const Level *level, bool is_backward) {
    for (int i = 0; i < 2 * CYCLE_SWEEPS && !cycle_eliminates(pass->hierarchy, level); i++)
        stages->list[stages->count++] = (Stage){.job = relax,
                                                .share = share_values,
                                                .colour = (i % 2) ^ is_backward,
                                                .is_first = i == 0 && !is_backward,
                                                .is_backward = is_backward};
}

static void run_stages(Pass *pass, const Level *level, const Stages *stages) {
    pass->level = level;
    team_run_stages(&pass->hierarchy->team, &level->stencil.shape, COST_OF_COPY + CYCLE_SWEEPS * level->cost,
                    stages->list, stages->count, pass);
}

static void go_down(Pass *pass, const Level *level, bool is_second_visit) {
    Stages stages = {0};
    if (is_second_visit)
        append(&stages, set_first_values_aside, NULL);
    append(&stages, begin, share_values);
    append_sweeps(&stages, pass, level, false);
    if (level->next) {
        append(&stages, hold_residual, share_residuals);
        append(&stages, restrict_residual, NULL);
    }
    run_stages(pass, level, &stages);
}

static void go_up(Pass *pass, const Level *level, bool is_second_visit) {
    Stages stages = {0};
    if (level->next) {
        append(&stages, correct_kept, share_corrections);
        append(&stages, correct_dropped, share_values);
    }
    append_sweeps(&stages, pass, level, true);
    if (is_second_visit)
        append(&stages, add_first_values, NULL);
    if (level == pass->hierarchy->finest)
        append(&stages, write_correction, NULL);
    run_stages(pass, level, &stages);
}

// All that comes between the way down through a level and the way up.
static void descend(Pass *pass, const Level *level) {
    const Level *next = level->next;
    if (cycle_eliminates(pass->hierarchy, level)) {
        if (level->stencil.shape.slabs.cluster)
            gather_source(level);
        band_solve(&pass->hierarchy->band, level);
    }
    if (next && !next->stencil.shape.slabs.cluster)
        gather_source(next);
    for (int visit = 0; next && visit < cycle_visits(next); visit++) {
        go_down(pass, next, visit > 0);
        descend(pass, next);
        go_up(pass, next, visit > 0);
    }
}

bool cycle_suits_floats(double largest_source) {
    return largest_source > least_source && largest_source < most_source;
}

double cycle_measure_gain(const Hierarchy *hierarchy, const Vector *residual) {
    const Fields *fields = &hierarchy->fields;
    double largest = 0;
    for (int field = 0; field < fields->count; field++) {
        const CourantBox points = space_points(fields->space, fields->unknowns[field]);
        const double size = storage_largest(&fields->space->run->storage,
                                            &residual->arrays[fields->unknowns[field]], &points);
        largest = fmax(largest, size * fabs(hierarchy->jacobian.scales[field]));
    }
    return isnormal(largest) ? ldexp(1, -ilogb(largest)) : 1;
}

// Measuring every residual first would take a pass of its own, and nearly all are of the size of the last.
void cycle_apply(const Hierarchy *hierarchy, double *gain, const Vector *residual, Vector *correction) {
    const Fields *fields = &hierarchy->fields;
    Pass pass = {.hierarchy = hierarchy,
                 .residual = handover_collect(fields, residual),
                 .correction = handover_outlet(fields, correction),
                 .gain = *gain};
    go_down(&pass, hierarchy->finest, false);
    if (!cycle_suits_floats(slabs_max(&fields->shape, pass.largest))) {
        pass.gain = *gain = cycle_measure_gain(hierarchy, residual);
        go_down(&pass, hierarchy->finest, false);
    }
    descend(&pass, hierarchy->finest);
    go_up(&pass, hierarchy->finest, false);
    handover_deliver(fields, correction);
}
