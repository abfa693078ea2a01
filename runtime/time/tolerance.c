#include "runtime/time/tolerance.h"

#include <math.h>
#include <stdlib.h>

// An unknown without a size is credited with what it gains in a step this much shorter than the first that it
// rejected. That is far below any size that it will have, and cannot be the overshoot of an unstable step.
static const double credit_fraction = 1e-6;

static const double noise_allowance = 4; // the error that is allowed, in steps' worth of rounding

static const double first_review = 32;     // steps; there is another whenever their count has doubled
static const double crawling_share = 1e-5; // of the run, for one step

bool tolerances_open(Tolerances *tolerances, Scheme *scheme) {
    Run *run = scheme->unknowns.run;
    *tolerances = (Tolerances){.scheme = scheme,
                               .next_review = first_review,
                               .records = run_allocate(run, scheme->unknowns.count, sizeof(SizeRecord)),
                               .noise = run_allocate(run, scheme->unknowns.count, sizeof(RateNoise))};
    return tolerances->records && tolerances->noise;
}

void tolerances_close(Tolerances *tolerances) {
    free(tolerances->records);
    free(tolerances->noise);
}

double tolerances_family_size(const Tolerances *tolerances, int32_t index) {
    const Unknowns *unknowns = &tolerances->scheme->unknowns;
    double size = 0;
    for (int32_t i = 0; i < unknowns->count; i++)
        if (unknowns->items[i].state->family == unknowns->items[index].state->family)
            size = fmax(size, tolerances->records[i].largest);
    return size;
}

// This runs in every step of an ODE, where calls to fmax would show.
static double greater(double a, double b) {
    return a > b ? a : b;
}

// A solve's error is in proportion to the whole of a vector field, and swamps a component that should be 0.
static bool shares_size(const Scheme *scheme, int32_t index) {
    const bool solves = scheme->unknowns.run->model->has_standing_solves || scheme_is_implicit(scheme);
    return solves && unknown_is_field(&scheme->unknowns.items[index]);
}

static double reference_size(const Tolerances *tolerances, int32_t index) {
    return shares_size(tolerances->scheme, index) ? tolerances_family_size(tolerances, index)
                                                  : tolerances->records[index].largest;
}

// An implicit step outlasts the stiff modes, in which rounding dies away rather than adds up.
static double rounding_over(const Tolerances *tolerances, int32_t index, double step) {
    const RateNoise *noise = &tolerances->noise[index];
    if (scheme_is_implicit(tolerances->scheme))
        return (noise->own * fmin(step, tolerances->probed_step)) + (noise->forced * step);
    return step * (noise->own + noise->forced + step * noise->inherited);
}

void tolerances_set(const Tolerances *tolerances, double step) {
    const Unknowns *unknowns = &tolerances->scheme->unknowns;
    const double *slots = unknowns->run->context.slots;
    for (int32_t i = 0; i < unknowns->count; i++) {
        const double wanted = isnan(slots[COURANT_SLOT_ABSOLUTE])
                                  ? 1e-3 * slots[COURANT_SLOT_TOLERANCE] * reference_size(tolerances, i)
                                  : slots[COURANT_SLOT_ABSOLUTE];
        // Below this, errors are flushed to zero before the values are.
        const double least = run_epsilon(unknowns->run, &unknowns->items[i].state->value) == DBL_EPSILON
                                 ? DBL_MIN / DBL_EPSILON
                                 : FLT_MIN / FLT_EPSILON;

        tolerances->scheme->estimates[i].absolute =
            greater(greater(wanted, greater(least, tolerances->records[i].blur)),
                    noise_allowance * rounding_over(tolerances, i, step));
    }
}

void tolerances_measure_states(Tolerances *tolerances) {
    const Unknowns *unknowns = &tolerances->scheme->unknowns;
    for (int32_t i = 0; i < unknowns->count; i++) {
        SizeRecord *record = &tolerances->records[i];
        record->largest = fmax(record->largest, unknown_size(unknowns->run, &unknowns->items[i]));
    }
}

void tolerances_note_accepted(Tolerances *tolerances) {
    for (int32_t i = 0; i < tolerances->scheme->unknowns.count; i++) {
        SizeRecord *record = &tolerances->records[i];
        const double size = tolerances->scheme->estimates[i].size;
        record->refused_step = 0;
        if (size > record->largest)
            record->largest = size;
    }
}

static void credit_size(SizeRecord *record, double size, double step, double time) {
    if (record->largest == 0 && record->first_refusal == 0)
        record->first_refusal = step;
    const double short_enough = fmax(credit_fraction * record->first_refusal, 1e4 * DBL_EPSILON * fabs(time));
    if (record->first_refusal > 0 && step <= short_enough) {
        record->largest = fmax(record->largest, size);
        record->blur = size / step * 64 * DBL_EPSILON * fabs(time);
        record->first_refusal = 0;
    }
}

// A truncation error falls at least as the square of the step. A rounding error falls only as the step.
static bool fails_to_converge(const SizeRecord *record, double error, double step) {
    return record->refused_step > step &&
           error > record->refused_error * pow(step / record->refused_step, 1.5);
}

// Shocks and jumps raise suspicion too, so rounding is measured ever more seldom.
static bool look_into_rounding(Tolerances *tolerances, double step) {
    if (++tolerances->suspicions <= tolerances->next_probe)
        return true;
    tolerances->next_probe += 1 + tolerances->next_probe / 2;
    tolerances->probed_step = step;
    // Implicit steps span many decades. The rounding of an early, fast phase would excuse any error in a late
    // one.
    for (int32_t i = 0; scheme_is_implicit(tolerances->scheme) && i < tolerances->scheme->unknowns.count; i++)
        tolerances->noise[i].own = 0;
    return rounding_measure(&tolerances->scheme->unknowns, tolerances->suspicions, tolerances->noise);
}

bool tolerances_note_rejected(Tolerances *tolerances, double step) {
    const Unknowns *unknowns = &tolerances->scheme->unknowns;
    if (!tolerances->knows_forced && !rounding_measure_forced(unknowns, tolerances->noise))
        return false;
    tolerances->knows_forced = true;
    bool suspects_rounding = false;
    for (int32_t i = 0; i < unknowns->count; i++) {
        SizeRecord *record = &tolerances->records[i];
        const ErrorEstimate *estimate = &tolerances->scheme->estimates[i];
        // A component that started from 0 and met the tolerance gives the others their scale.
        if (estimate->error <= 1 && record->largest == 0 && shares_size(tolerances->scheme, i))
            record->largest = estimate->size;
        if (!(estimate->error > 1) || !isfinite(estimate->size))
            continue;
        credit_size(record, estimate->size, step, run_time(unknowns->run));
        suspects_rounding |= fails_to_converge(record, estimate->error, step);
        record->refused_step = step;
        record->refused_error = estimate->error;
    }
    return !suspects_rounding || look_into_rounding(tolerances, step);
}

bool tolerances_review(Tolerances *tolerances, double step) {
    const Unknowns *unknowns = &tolerances->scheme->unknowns;
    const double steps = unknowns->run->context.slots[COURANT_SLOT_STEPS];
    if (steps < tolerances->next_review)
        return true;
    tolerances->next_review = 2 * steps;
    tolerances->knows_forced = false;
    if (step > crawling_share * run_time_scale(unknowns->run) || scheme_is_implicit(tolerances->scheme))
        return true;
    tolerances->probed_step = step;
    return rounding_measure(unknowns, (int64_t)log2(steps), tolerances->noise);
}

void tolerances_keep(Tolerances *tolerances, Archive *archive) {
    for (int32_t i = 0; i < tolerances->scheme->unknowns.count; i++) {
        SizeRecord *record = &tolerances->records[i];
        archive_number(archive, "size largest", &record->largest);
        archive_number(archive, "size first refusal", &record->first_refusal);
        archive_number(archive, "size refused step", &record->refused_step);
        archive_number(archive, "size refused error", &record->refused_error);
        archive_number(archive, "size blur", &record->blur);
        archive_number(archive, "noise own", &tolerances->noise[i].own);
        archive_number(archive, "noise inherited", &tolerances->noise[i].inherited);
        archive_number(archive, "noise forced", &tolerances->noise[i].forced);
    }
    tolerances->suspicions =
        archive_whole(archive, "tolerance suspicions", tolerances->suspicions, INT64_MAX);
    tolerances->next_probe =
        archive_whole(archive, "tolerance next probe", tolerances->next_probe, INT64_MAX);
    archive_number(archive, "tolerance next review", &tolerances->next_review);
    archive_number(archive, "tolerance probed step", &tolerances->probed_step);
    archive_flag(archive, "tolerance knows forced", &tolerances->knows_forced);
}
