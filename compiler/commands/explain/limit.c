// The largest stable step, and the terms that set it.
#include <stdlib.h>

#include "compiler/commands/explain/sections.h"
#include "runtime/stability/region.h"
#include "runtime/stability/survey.h"

enum { MOST_CULPRITS = 6 };

static const double turn = 1.1;         // of a dial
static const double least_share = 0.03; // of the limit, for a term to be named

typedef struct Inquiry {
    Explanation *explanation;
    Run *run;
    Survey survey;
    double typical_step;
    Limit *limit;
} Inquiry;

// A method without a limit of its own, or without a tableau to find it from, is compared with rk4.
static void choose_method(Arena *arena, const Method *method, Limit *limit) {
    static const double classical[] = {1, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24};
    if (method->a_explicit) {
        const Method explicit = {.stages = method->stages, .a = method->a_explicit, .b = method->b_explicit};
        limit->method.amplification = method_amplification(arena, &explicit);
        limit->method.amplification_count = method->stages + 1;
    } else if (method->is_implicit || method->kind == METHOD_GSL) {
        limit->is_for_comparison = true;
        limit->method = (CourantMethod){
            .name = "rk4", .amplification = classical, .amplification_count = COUNT_OF(classical)};
    }
}

static bool find_spectrum(Inquiry *inquiry, Spectrum *spectrum) {
    return survey_spectrum(&inquiry->survey, inquiry->typical_step, MOST_KRYLOV_VECTORS, spectrum) &&
           survey_follow_wind(&inquiry->survey, inquiry->typical_step, MOST_KRYLOV_VECTORS, spectrum);
}

static void set_dials(const Inquiry *inquiry, const Dial *dials, int count, double value) {
    for (int i = 0; i < count; i++)
        *dial_slot(&dials[i], inquiry->run->model, inquiry->run->context.slots) = value;
}

// A term's share is the power of its factor with which the limit falls. Halving the set of terms finds the
// few that have one among hundreds.
static bool blame(Inquiry *inquiry, const Dial *dials, int count) {
    Limit *limit = inquiry->limit;
    if (count == 0 || limit->culprits.count == MOST_CULPRITS)
        return true;
    Spectrum spectrum;
    set_dials(inquiry, dials, count, turn);
    const bool is_found = find_spectrum(inquiry, &spectrum);
    set_dials(inquiry, dials, count, 1);
    if (!is_found)
        return false;
    const double share =
        log(limit->step / region_limit(&limit->method, &spectrum, run_span(inquiry->run))) / log(turn);
    if (!(share > least_share))
        return true;
    if (count == 1)
        PUSH(inquiry->explanation->arena, limit->culprits, (Culprit){dials, share});
    return count == 1 ||
           (blame(inquiry, dials, count / 2) && blame(inquiry, dials + (count / 2), count - (count / 2)));
}

static int by_share(const void *a, const void *b) {
    const Culprit *first = a, *second = b;
    const double lead = round(100 * second->share) - round(100 * first->share);
    return lead != 0 ? (int)copysign(1, lead) : (int)(first->dial - second->dial);
}

static bool find_limit(Inquiry *inquiry) {
    Limit *limit = inquiry->limit;
    const Dials *dials = &inquiry->explanation->specimen.dials;
    Spectrum spectrum;
    if (!survey_explore(&inquiry->survey, inquiry->typical_step) || !find_spectrum(inquiry, &spectrum))
        return false;
    limit->fastest = cabs(limit->fastest) > 0 ? limit->fastest : spectrum_fastest(&spectrum);
    limit->step = region_limit(&limit->method, &spectrum, run_span(inquiry->run));
    limit->has_no_step = region_has_no_step(&limit->method, &spectrum);
    limit->culprits.count = 0;
    if (isfinite(limit->step) && !blame(inquiry, dials->terms.items, dials->terms.count))
        return false;
    if (limit->culprits.count)
        qsort(limit->culprits.items, (size_t)limit->culprits.count, sizeof(Culprit), by_share);
    return true;
}

// Under an IMEX method the fastest mode is that of all the terms, and the limit that of the explicit ones.
static bool inquire(Inquiry *inquiry) {
    const Dial *implicit = &inquiry->explanation->specimen.dials.implicit;
    if (!survey_open(&inquiry->survey, inquiry->run, INFINITY))
        return false;
    inquiry->survey.jacobian.is_centred = !inquiry->run->model->has_constant_jacobian;
    if (!find_limit(inquiry))
        return false;
    if (!implicit->factor)
        return true;
    set_dials(inquiry, implicit, 1, 0);
    const bool is_found = find_limit(inquiry);
    set_dials(inquiry, implicit, 1, 1);
    return is_found;
}

static double step_as_given(Run *run) {
    const double *slots = run->context.slots;
    if (run->model->stepping == COURANT_STEPS_CONSTANT)
        return slots[COURANT_SLOT_STEP];
    return run->model->choose_step && run_call(run, run->model->choose_step) ? slots[COURANT_SLOT_RESULT] : 0;
}

Limit measure_limit(Explanation *explanation) {
    Run *run = &explanation->specimen.course.run;
    const Method *method = explanation->specimen.model->schedule.method;
    if (!specimen_is_alive(&explanation->specimen))
        return (Limit){0};
    Limit limit = {.method = run->model->method, .time = run_time(run), .given_step = step_as_given(run)};
    if (!method)
        return limit;
    choose_method(explanation->arena, method, &limit);
    const CourantModel *own = run->model;
    CourantModel studied = *own;
    studied.method = limit.method;
    run->model = &studied;
    const bool has_step = limit.given_step > 0 && isfinite(limit.given_step) && !method->is_implicit;
    Inquiry inquiry = {explanation, run, .limit = &limit,
                       .typical_step = has_step ? limit.given_step : 1e-6 * run_time_scale(run)};
    specimen_note_probing(&explanation->specimen, -1);
    limit.is_measured = inquire(&inquiry);
    specimen_note_probing(&explanation->specimen, 1);
    survey_close(&inquiry.survey);
    run->model = own;
    return limit;
}
