#include "compiler/commands/verify/ladder.h"

#include <float.h>
#include <math.h>

static const double most_noise = 1e-4; // that a tolerance excuses

Rung rung_of(Arena *arena, const Trial *trial, double spacing, const Subjects *subjects) {
    return (Rung){trial, spacing, subjects_resample(arena, &trial->subjects, trial->values, subjects)};
}

void comparison_add(Arena *arena, Comparison *comparison, const Trial *trial, double spacing) {
    for (int level = 0; level < LEVELS - 1; level++)
        comparison->rungs[level] = comparison->rungs[level + 1];
    comparison->rungs[LEVELS - 1] = rung_of(arena, trial, spacing, comparison->subjects);
}

// Whether a coarse point falls inside a shock is luck, so a shock is compared on the finest grid.
void ladder_find_fronts(Arena *arena, Ladder *ladder) {
    const Trial *finest = ladder->usual.rungs[LEVELS - 1].trial;
    double *shifts = NEW_ARRAY(arena, double, finest->subjects.list.count);
    bool has_any = false;
    for (int i = 0; i < finest->subjects.list.count; i++) {
        shifts[i] = subject_front_shift(&finest->subjects.list.items[i], finest->values);
        has_any |= shifts[i] > 0;
    }
    if (!has_any)
        return;
    ladder->front_shifts = shifts;
    ladder->on_finest.subjects = subjects_weighed(arena, finest->subjects);
    for (const Rung *rung = ladder->usual.rungs; rung < ladder->usual.rungs + LEVELS; rung++)
        comparison_add(arena, &ladder->on_finest, rung->trial, rung->spacing);
}

// What should be 0, such as the pressure of a shear flow, holds only the others' noise.
static double noise_of(const Ladder *ladder, const Outline *outline, int subject, double rounding) {
    const double least = fmax(100 * rounding, outline->has_solves ? 10 * SOLVES_TOLERANCE : 0);
    const bool has_tolerance = outline->adapts || outline->model->schedule.until_steady;
    const double size = ladder->own.trial->peaks[subject];
    const double largest = ladder->own.trial->largest_size;
    return fmax(size * fmax(least, has_tolerance ? fmin(most_noise,
                                                        10 * ladder->usual.rungs[0].trial->variant.tolerance)
                                                 : 0),
                size < least * largest ? least * largest : 0);
}

static Series compared(Series series, const Comparison *comparison, int subject) {
    const Subject *own = &comparison->subjects->list.items[subject];
    series.points = (Points){comparison->subjects->weights + own->first, own->count};
    for (int level = 0; level < LEVELS; level++) {
        const Rung *rung = &comparison->rungs[level];
        series.values[level] = rung->trial ? rung->values + own->first : NULL;
        series.spacings[level] = rung->spacing;
    }
    return series;
}

bool ladder_can_compare(const Ladder *ladder, int subject) {
    for (const Rung *rung = ladder->usual.rungs; rung < ladder->usual.rungs + LEVELS; rung++)
        if (rung->trial && !subject_is_comparable(&rung->trial->subjects.list.items[subject],
                                                  &ladder->usual.subjects->list.items[subject]))
            return false;
    return true;
}

Estimate ladder_estimate(const Ladder *ladder, const Outline *outline, int subject) {
    if (!ladder->own.trial)
        return (Estimate){.finding = ladder->obstacle ? FINDING_UNKNOWN : FINDING_ABSENT, .order = NAN};
    if (!ladder_can_compare(ladder, subject))
        return (Estimate){.finding = FINDING_UNKNOWN, .order = NAN};
    const double rounding = DBL_EPSILON * (4 + sqrt(ladder->usual.rungs[LEVELS - 1].trial->steps));
    Series series = compared((Series){.order = ladder->order}, &ladder->usual, subject);
    series.own = ladder->own.values + ladder->usual.subjects->list.items[subject].first;
    series.is_own_finest = ladder->own.trial == ladder->usual.rungs[LEVELS - 1].trial;
    series.rounding = rounding * ladder->own.trial->last_sizes[subject];
    if (!series.values[0])
        return estimate_difference(&series);
    series.noise = noise_of(ladder, outline, subject, rounding);
    Estimate estimate = estimate_series(&series);
    const Comparison *used = &ladder->usual;
    if (ladder->front_shifts && ladder->front_shifts[subject] > 0 && estimate.finding != FINDING_NEGLIGIBLE &&
        estimate.gaps[0].in[NORM_LARGEST] + estimate.gaps[1].in[NORM_LARGEST] > series.noise) {
        used = &ladder->on_finest;
        const Series on_finest = compared(series, used, subject);
        estimate = estimate_front(&on_finest, ladder->front_shifts[subject]);
    } else if (ladder->wide.subjects && estimate.is_erratic) {
        used = &ladder->wide;
        const Series wide = compared(series, used, subject);
        estimate = estimate_again(&series, &wide);
    }
    if (ladder->has_chance && estimate.finding == FINDING_REGULAR)
        estimate.finding = FINDING_ROUGH;
    estimate.subject = &used->subjects->list.items[subject];
    return estimate;
}
