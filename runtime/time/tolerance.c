#include "runtime/time/tolerance.h"

#include <math.h>
#include <stdlib.h>

// An unknown without a size is credited with what it gains in a step this much shorter than the first that it
// rejected. That is far below any size that it will have, and cannot be the overshoot of an unstable step.
static const double credit_fraction = 1e-6;

// In units of the family's rounding: the largest size of noise, and the error that it is allowed.
static const double noise_size = 1024;
static const double noise_error = 64;

bool tolerances_open(Tolerances *tolerances, Scheme *scheme) {
    tolerances->scheme = scheme;
    tolerances->records = run_allocate(scheme->unknowns.run, scheme->unknowns.count, sizeof(SizeRecord));
    return tolerances->records != NULL;
}

void tolerances_close(Tolerances *tolerances) {
    free(tolerances->records);
}

double tolerances_family_size(const Tolerances *tolerances, int32_t index) {
    const Unknowns *unknowns = &tolerances->scheme->unknowns;
    double size = 0;
    for (int32_t i = 0; i < unknowns->count; i++)
        if (unknowns->items[i].state->family == unknowns->items[index].state->family)
            size = fmax(size, tolerances->records[i].largest);
    return size;
}

static double epsilon_of(const Tolerances *tolerances, int32_t index) {
    const Unknowns *unknowns = &tolerances->scheme->unknowns;
    return run_epsilon(unknowns->run, &unknowns->items[index].state->value);
}

static double family_rounding(const Tolerances *tolerances, int32_t index) {
    return epsilon_of(tolerances, index) * tolerances_family_size(tolerances, index);
}

static void set_absolute(const Tolerances *tolerances, int32_t index) {
    const double *slots = tolerances->scheme->unknowns.run->context.slots;
    const SizeRecord *record = &tolerances->records[index];
    double absolute = slots[COURANT_SLOT_ABSOLUTE];
    if (isnan(absolute)) {
        absolute = 1e-3 * slots[COURANT_SLOT_TOLERANCE] * record->largest;
        if (record->is_noise)
            absolute = fmax(absolute, noise_error * family_rounding(tolerances, index));
    }
    // Below this, errors are flushed to zero before the values are.
    const double least =
        epsilon_of(tolerances, index) == DBL_EPSILON ? DBL_MIN / DBL_EPSILON : FLT_MIN / FLT_EPSILON;
    tolerances->scheme->estimates[index].absolute = absolute > least ? absolute : least;
}

void tolerances_measure_states(Tolerances *tolerances) {
    const Unknowns *unknowns = &tolerances->scheme->unknowns;
    for (int32_t i = 0; i < unknowns->count; i++) {
        SizeRecord *record = &tolerances->records[i];
        record->largest = fmax(record->largest, unknown_size(unknowns->run, &unknowns->items[i]));
        set_absolute(tolerances, i);
    }
}

void tolerances_note_accepted(Tolerances *tolerances) {
    for (int32_t i = 0; i < tolerances->scheme->unknowns.count; i++) {
        SizeRecord *record = &tolerances->records[i];
        const double size = tolerances->scheme->estimates[i].size;
        record->refused_step = 0;
        if (size > record->largest)
            record->largest = size;
        set_absolute(tolerances, i);
    }
}

static void credit_size(SizeRecord *record, double size, double step, double time) {
    if (record->largest == 0 && record->first_refusal == 0)
        record->first_refusal = step;
    const double short_enough = fmax(credit_fraction * record->first_refusal, 1e4 * DBL_EPSILON * fabs(time));
    if (record->first_refusal > 0 && step <= short_enough) {
        record->largest = fmax(record->largest, size);
        record->first_refusal = 0;
    }
}

// A truncation error falls at least as the square of the step. A rounding error falls only as the step.
static bool fails_to_converge(const SizeRecord *record, double error, double step) {
    return record->refused_step > step &&
           error > record->refused_error * pow(step / record->refused_step, 1.5);
}

void tolerances_note_rejected(Tolerances *tolerances, double step) {
    const Unknowns *unknowns = &tolerances->scheme->unknowns;
    for (int32_t i = 0; i < unknowns->count; i++) {
        SizeRecord *record = &tolerances->records[i];
        const ErrorEstimate *estimate = &tolerances->scheme->estimates[i];
        if (!(estimate->error > 1) || !isfinite(estimate->size))
            continue;
        credit_size(record, estimate->size, step, run_time(unknowns->run));
        if (fails_to_converge(record, estimate->error, step) &&
            estimate->size <= noise_size * family_rounding(tolerances, i))
            record->is_noise = true;
        record->refused_step = step;
        record->refused_error = estimate->error;
        set_absolute(tolerances, i);
    }
}
