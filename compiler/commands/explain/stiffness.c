// The stiffness ratio: the rate of the fastest mode over that of the slowest that changes at all.
//
// Slow modes are smooth, so a coarse grid has nearly the same ones, and on it all modes can be found.
#include <stdlib.h>

#include "compiler/commands/explain/page.h"
#include "compiler/commands/explain/sections.h"
#include "compiler/commands/explain/spectrum.h"
#include "runtime/solve/dense.h"
#include "runtime/stability/calibrate.h"

// A model that does not run on the first miniature gets a second, which takes a few seconds.
enum { USUAL_VALUES = 400, MOST_VALUES = 1000, LEAST_CELLS = 4 };

typedef struct Extremes {
    double complex fastest, slowest;
    bool is_coarse, is_from_rounding; // the slowest
} Extremes;

// Each row is a column of the Jacobian, which leaves its eigenvalues as they are.
static bool fill_by_differences(Arena *arena, Jacobian *jacobian, int size, double *matrix) {
    double *work = NEW_ARRAY(arena, double, 3 * jacobian->most_length);
    double *impulse = NEW_ARRAY(arena, double, size);
    jacobian->is_centred = true;
    if (!jacobian_focus(jacobian, (int64_t[COURANT_MAX_AXES]){0}) || !calibrate_jacobian(jacobian, work))
        return false;
    jacobian_set_nudge(jacobian, 1e5); // well clear of the solves' tolerance
    for (int i = 0; i < size; i++) {
        impulse[i] = 1;
        if (!jacobian_apply(jacobian, impulse, matrix + ((ptrdiff_t)i * size)))
            return false;
        impulse[i] = 0;
    }
    return true;
}

// Only differences of the rates see through a solve.
static bool difference_rates(Arena *arena, Run *run, int size, double *matrix) {
    Jacobian jacobian;
    const bool is_filled = jacobian_open(&jacobian, run) &&
                           jacobian_begin(&jacobian, 1e-6 * run_time_scale(run)) &&
                           fill_by_differences(arena, &jacobian, size, matrix) && jacobian_end(&jacobian);
    jacobian_close(&jacobian);
    return is_filled;
}

static double count_values(const Model *model, const int cells[COURANT_MAX_AXES]) {
    double count = 0;
    EACH (unknown, model->unknowns) {
        double points = 1;
        for (int axis = 0; (*unknown)->place.is_placed && axis < model->grid.axis_count; axis++)
            points *= cells[axis] +
                      (!model->grid.axes[axis].periodic && ((*unknown)->place.stagger & axis_bit(axis)));
        count += points;
    }
    return count;
}

// Rounding turns a mode that stands still into a very slow one, and a double one into far less slow ones.
static void find_extremes(const double complex *modes, int count, double span, bool is_exact,
                          Extremes *extremes) {
    extremes->fastest = 0;
    extremes->slowest = INFINITY;
    for (int i = 0; i < count; i++)
        extremes->fastest = cabs(modes[i]) > cabs(extremes->fastest) ? modes[i] : extremes->fastest;
    for (int i = 0; i < count; i++) {
        const double share = cabs(modes[i]) / cabs(extremes->fastest);
        const bool is_still =
            share < (is_exact ? 1e-14 : 1e-6) || (share < 1e-7 && cabs(modes[i]) * span < 1e-3);
        if (!is_still && cabs(modes[i]) < cabs(extremes->slowest))
            extremes->slowest = modes[i];
    }
}

// A value whose row or column is empty, as in an excluded region, only adds a mode that stands still. Gives
// the size that is left.
static int drop_idle_values(Arena *arena, double *matrix, int size) {
    int *kept = NEW_ARRAY(arena, int, size);
    int count = 0;
    for (int i = 0; i < size; i++) {
        bool has_row = false, has_column = false;
        for (int j = 0; j < size; j++) {
            has_row |= matrix[(i * size) + j] != 0;
            has_column |= matrix[(j * size) + i] != 0;
        }
        if (has_row && has_column)
            kept[count++] = i;
    }
    for (int i = 0; i < count * count; i++)
        matrix[i] = matrix[(kept[i / count] * size) + kept[i % count]];
    return count < size ? drop_idle_values(arena, matrix, count) : count;
}

// Where a flow leaves through a wall, modes are far from orthogonal, and rounding alone moves them a long
// way. A little more of it then moves them further.
static bool is_from_rounding(Arena *arena, double *matrix, int size, Extremes extremes) {
    double complex *modes = NEW_ARRAY(arena, double complex, size);
    for (int i = 0; i < size * size; i++)
        matrix[i] += 1e-12 * cabs(extremes.slowest) * sin((double)i * i);
    for (int i = eigenvalues_of(matrix, size, size, modes) - 1; i >= 0; i--)
        if (cabs(modes[i] - extremes.slowest) < 0.01 * cabs(extremes.slowest))
            return false;
    return true;
}

static bool has_open_end(const Grid *grid) {
    for (int wall = 0; wall < 2 * grid->axis_count; wall++)
        if (grid_has_wall(grid, wall))
            return true;
    return false;
}

static bool find_modes(Specimen *miniature, int size, Extremes *extremes) {
    Arena *arena = miniature->arena;
    const Space rates = specimen_rates(miniature);
    double *matrix = NEW_ARRAY(arena, double, size *size);
    double complex *modes = NEW_ARRAY(arena, double complex, size);
    const bool is_exact = rates.problem && rates.problem->unknown_count == miniature->model->unknowns.count;
    if (!rates.problem ||
        !(is_exact ? dense_jacobian(&rates, matrix) : difference_rates(arena, rates.run, size, matrix)))
        return false;
    for (int i = 0; i < size * size; i++)
        if (!isfinite(matrix[i]))
            return false;
    size = drop_idle_values(arena, matrix, size);
    double *copy = NEW_ARRAY(arena, double, size *size);
    for (int i = 0; i < size * size; i++)
        copy[i] = matrix[i];
    if (eigenvalues_of(matrix, size, size, modes) < size)
        return false;
    find_extremes(modes, size, run_time_scale(rates.run), is_exact, extremes);
    extremes->is_from_rounding = size <= USUAL_VALUES && has_open_end(&miniature->model->grid) &&
                                 isfinite(cabs(extremes->slowest)) &&
                                 is_from_rounding(arena, copy, size, *extremes);
    return true;
}

// Takes cells from the axis that has most. An even count stays even, as a pole may need.
static bool coarsen(const Model *model, const CourantModel *compiled, int most_values,
                    int cells[COURANT_MAX_AXES]) {
    while (count_values(model, cells) > most_values) {
        int longest = COURANT_NONE;
        for (int axis = 0; axis < model->grid.axis_count; axis++)
            if (cells[axis] - 2 >= (int)index_max(LEAST_CELLS, compiled->axes[axis].least_cells) &&
                (longest == COURANT_NONE || cells[axis] > cells[longest]))
                longest = axis;
        if (longest == COURANT_NONE)
            return false;
        cells[longest] -= 2 + (cells[longest] / 64 * 2);
    }
    return true;
}

static const char *behaviour_of(Arena *arena, double complex mode) {
    if (fabs(cimag(mode)) > fabs(creal(mode)))
        return arena_format(arena, "oscillates at the angular frequency %.4g", fabs(cimag(mode)));
    return arena_format(arena, "%s at the rate %.4g", creal(mode) < 0 ? "decays" : "grows",
                        fabs(creal(mode)));
}

// `coarse` says where the slowest was found, unless that was on the model's own grid.
static void tell_ratio(Arena *arena, Extremes extremes, const char *coarse) {
    if (cabs(extremes.fastest) == 0 || isinf(cabs(extremes.slowest))) {
        page_entry(arena, "stiffness", "no ratio, since no mode changes at this state");
        return;
    }
    page_entry(arena, "stiffness", "a ratio of %.3g: the fastest mode %s, and the slowest%s %s",
               cabs(extremes.fastest) / cabs(extremes.slowest), behaviour_of(arena, extremes.fastest), coarse,
               behaviour_of(arena, extremes.slowest));
}

static void tell_advice(const Explanation *explanation, const Limit *limit, Extremes extremes) {
    const bool is_held_back = creal(extremes.fastest) < -fabs(cimag(extremes.fastest)) &&
                              cabs(extremes.fastest) > 1e4 * cabs(extremes.slowest) &&
                              run_span(&explanation->specimen.course.run) > 1e4 * limit->step;
    const Schedule *schedule = &explanation->specimen.model->schedule;
    if (is_held_back && !schedule->method->is_implicit && !schedule->fallback &&
        !model_has_noise(explanation->specimen.model))
        page_entry(explanation->arena, "", "an implicit method such as esdirk4 may take far fewer steps");
}

// Gives the cells that it used, or null if the model does not run with so few values.
static const int *study_miniature(const Explanation *explanation, int most_values, Extremes *extremes) {
    const Specimen *specimen = &explanation->specimen;
    const Model *model = specimen->model;
    int *cells = NEW_ARRAY(explanation->arena, int, COURANT_MAX_AXES);
    for (int axis = 0; axis < model->grid.axis_count; axis++)
        cells[axis] = (int)specimen->course.run.domain.axes[axis].cells;
    extremes->is_coarse = count_values(model, cells) > most_values;
    Specimen miniature = {.arena = explanation->arena,
                          .request = specimen->request,
                          .plan = specimen->plan,
                          .is_miniature = true};
    miniature.request.overrides.cells = extremes->is_coarse ? cells : NULL;
    const bool is_found = coarsen(model, specimen->loaded.model, most_values, cells) &&
                          !specimen_open(&miniature, explanation->time) &&
                          find_modes(&miniature, (int)count_values(model, cells), extremes);
    const bool lacks_memory = miniature.course.run.error.lacks_memory;
    specimen_close(&miniature);
    if (lacks_memory)
        arena_run_out(explanation->arena);
    return is_found ? cells : NULL;
}

void explain_stiffness(Explanation *explanation, const Limit *limit) {
    Arena *arena = explanation->arena;
    if (explanation->specimen.model->sets.count) {
        page_entry(arena, "stiffness",
                   "no ratio, since a set cannot be made coarse to find the slowest mode. The fastest %s",
                   behaviour_of(arena, limit->fastest));
        return;
    }
    Extremes extremes = {0};
    const int *cells = study_miniature(explanation, USUAL_VALUES, &extremes);
    if (!cells && extremes.is_coarse)
        cells = study_miniature(explanation, MOST_VALUES, &extremes);
    if (!cells || extremes.is_from_rounding) {
        page_entry(arena, "stiffness", "no ratio: %s. The fastest %s",
                   cells ? "the slowest mode is lost in rounding, as it is where a flow leaves through a wall"
                         : arena_format(arena,
                                        "the slowest mode is sought with at most %d values, and this model "
                                        "does not run with so few",
                                        MOST_VALUES),
                   behaviour_of(arena, limit->fastest));
        return;
    }
    if (extremes.is_coarse)
        extremes.fastest = limit->fastest;
    tell_ratio(arena, extremes,
               extremes.is_coarse
                   ? arena_format(arena, ", on a grid of %s cells,",
                                  words_for_cells(arena, cells, explanation->specimen.model->grid.axis_count))
                   : "");
    tell_advice(explanation, limit, extremes);
}
