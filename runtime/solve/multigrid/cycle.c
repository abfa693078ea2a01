#include "runtime/solve/multigrid/cycle.h"

#include <string.h>

#include "runtime/solve/multigrid/smoother.h"
#include "runtime/solve/multigrid/transfer.h"

enum { MOST_STAGES = 2 * MOST_SWEEPS + 3, COST_OF_COPY = 4 };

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
    volumes_multiply(&pass->hierarchy->jacobian.volumes[field], source, j, k, shape->width);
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

static bool is_eliminated(const Pass *pass, const Level *level) {
    return !level->next && pass->hierarchy->band.factors;
}

static int count_sweeps(const Pass *pass, const Level *level) {
    return is_eliminated(pass, level) ? 0 : level->sweeps;
}

static void run_stages(Pass *pass, const Level *level, const Stage *stages, int count) {
    pass->level = level;
    team_run_stages(&pass->hierarchy->team, &level->stencil.shape,
                    COST_OF_COPY + level->cost * count_sweeps(pass, level), stages, count, pass);
}

static void go_down(Pass *pass, const Level *level) {
    Stage stages[MOST_STAGES] = {{.job = begin}};
    int count = 1;
    for (int i = 0; i < 2 * count_sweeps(pass, level); i++)
        stages[count++] = (Stage){.job = relax, .colour = i % 2};
    if (level->next) {
        stages[count++] = (Stage){.job = hold_residual};
        stages[count++] = (Stage){.job = restrict_residual};
    }
    run_stages(pass, level, stages, count);
}

static void go_up(Pass *pass, const Level *level) {
    Stage stages[MOST_STAGES];
    int count = 0;
    if (level->next) {
        stages[count++] = (Stage){.job = correct_kept};
        stages[count++] = (Stage){.job = correct_dropped};
    }
    for (int i = 0; i < 2 * count_sweeps(pass, level); i++)
        stages[count++] = (Stage){.job = relax, .colour = 1 - i % 2, .is_backward = true};
    if (level == pass->hierarchy->finest)
        stages[count++] = (Stage){.job = write_correction};
    run_stages(pass, level, stages, count);
}

static void finish_cycle(Pass *pass, const Level *level) {
    if (level->next) {
        go_down(pass, level->next);
        finish_cycle(pass, level->next);
    } else if (is_eliminated(pass, level)) {
        band_solve(&pass->hierarchy->band, level);
    }
    go_up(pass, level);
}

static double measure_gain(const Hierarchy *hierarchy, const Vector *residual) {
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
    Pass pass = {.hierarchy = hierarchy, .residual = residual, .correction = correction, .gain = *gain};
    go_down(&pass, hierarchy->finest);
    if (!(pass.largest > least_source && pass.largest < most_source)) {
        pass.gain = *gain = measure_gain(hierarchy, residual);
        go_down(&pass, hierarchy->finest);
    }
    finish_cycle(&pass, hierarchy->finest);
}
