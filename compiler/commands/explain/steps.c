// The method, its steps, and what stability allows.
#include "compiler/commands/explain/page.h"
#include "compiler/commands/explain/sections.h"
#include "compiler/commands/explain/spectrum.h"

enum { MOST_BOUNDED = 32 }; // unknowns

static const char *family_of(const Method *method) {
    if (method->kind == METHOD_SYMPLECTIC)
        return "symplectic";
    if (method->a_explicit)
        return "implicit in the marked terms and explicit in the rest";
    return method->is_implicit ? "implicit" : "explicit";
}

static const char *reason_for(const Model *model) {
    const Schedule *schedule = &model->schedule;
    if (!schedule->was_chosen)
        return "as asked";
    if (model_has_noise(model))
        return "chosen since the model has noise";
    if (schedule->step)
        return "chosen since a step is given";
    return schedule->method->kind == METHOD_GSL ? "chosen since these are a few smooth ODEs"
                                                : "chosen since neither a method nor a step is given";
}

static void tell_method(Arena *arena, const Model *model) {
    const Method *method = model->schedule.method;
    page_entry(arena, "method", "%s, %s: %s%s%s", method->name, reason_for(model), family_of(method),
               method->kind == METHOD_GSL ? ", from GSL"
                                          : arena_format(arena, ", of order %d", method->order),
               model_has_noise(model) && method->order > 1 ? ", but 1 with the noise" : "");
    if (model->schedule.fallback)
        page_entry(arena, "", "%s takes over if the run proves stiff", model->schedule.fallback->name);
}

static const char *count_of_steps(Arena *arena, const Run *run, double step, const char *lead) {
    const double count = ceil(run_span(run) / step * (1 - 1e-12));
    return isfinite(count) && count > 0
               ? arena_format(arena, "%s%s", lead, words_counted(arena, count, "step"))
               : "";
}

static void tell_stepping(Arena *arena, const Model *model, const Run *run, const Limit *limit) {
    switch (model->schedule.stepping) {
    case COURANT_STEPS_CONSTANT:
        page_entry(arena, "steps", "constant, of %g%s", limit->given_step,
                   count_of_steps(arena, run, limit->given_step, ": the run takes "));
        break;
    case COURANT_STEPS_COMPUTED:
        page_entry(arena, "steps", "computed before each, and %g at t = %g", limit->given_step, limit->time);
        break;
    case COURANT_STEPS_STABLE:
        page_entry(arena, "steps", "at most 0.9 of the stable step, with no check of their error");
        break;
    default:
        page_entry(arena, "steps", "adaptive, to a tolerance of %g",
                   run->context.slots[COURANT_SLOT_TOLERANCE]);
    }
}

// The factor of a step on y' = λy, for a tableau that has nothing above its diagonal.
static double complex amplification_of(const Method *method, double complex z) {
    double complex stages[MAX_STAGES], factor = 1;
    for (int i = 0; i < method->stages; i++) {
        const double *row = &method->a[(ptrdiff_t)i * method->stages];
        stages[i] = 1;
        for (int j = 0; j < i; j++)
            stages[i] += z * row[j] * stages[j];
        stages[i] /= 1 - (z * row[i]);
        factor += z * method->b[i] * stages[i];
    }
    return factor;
}

// With its poles on the right, the factor is greatest on the imaginary axis.
static bool is_a_stable(const Method *method) {
    bool is_stable = true;
    for (int i = 0; i < method->stages; i++)
        is_stable &= method->a[(i * method->stages) + i] >= 0;
    for (int i = -40; i <= 80; i++)
        is_stable &= cabs(amplification_of(method, I * exp2(i / 4.0))) <= 1 + 1e-8;
    return is_stable;
}

static const char *own_limit_of(const Method *method) {
    if (method->kind == METHOD_GSL)
        return method->is_implicit ? "none that matters to an implicit method"
                                   : "not known for a method of GSL's";
    return is_a_stable(method) ? "any, for modes that do not grow: the method is A-stable"
                               : "not known: the method is implicit, but not A-stable";
}

static void tell_margin(Arena *arena, const Run *run, const Limit *limit) {
    const double ratio = limit->given_step / limit->step;
    if (ratio > 1 && isfinite(ratio))
        page_entry(arena, "", "the model's step is %.3g times that, and so is NOT stable", ratio);
    else if (ratio > 0 && ratio <= 1)
        page_entry(arena, "", "the model's step is %.2g of that", ratio);
    else if (run->model->stepping >= COURANT_STEPS_STABLE && isfinite(run_span(run)))
        page_entry(arena, "", "at that, the run takes about %s", count_of_steps(arena, run, limit->step, ""));
}

static void tell_limit(Arena *arena, const Model *model, const Run *run, const Limit *limit) {
    const Method *method = model->schedule.method;
    const char *moment =
        run->model->has_constant_jacobian ? "" : arena_format(arena, " at t = %g", limit->time);
    if (limit->is_for_comparison) {
        page_entry(arena, "stable step", "%s", own_limit_of(method));
        if (isfinite(limit->step))
            page_entry(arena, "", "rk4's would be %.4g%s", limit->step, moment);
    } else if (limit->has_no_step && method->a_explicit) {
        page_entry(arena, "stable step",
                   "not known%s: the explicit terms alone have undamped waves, which %s lets grow unless the "
                   "implicit ones damp them",
                   moment, method->name);
    } else if (limit->has_no_step) {
        page_entry(arena, "stable step", "none%s: %s makes undamped waves grow at any step", moment,
                   method->name);
    } else if (!isfinite(limit->step)) {
        page_entry(arena, "stable step", "nothing limits it%s", moment);
    } else if (method->a_explicit) {
        page_entry(arena, "stable step",
                   "%.4g%s for the explicit terms alone; the implicit ones may allow more", limit->step,
                   moment);
    } else {
        page_entry(arena, "stable step", "%.4g%s", limit->step, moment);
        tell_margin(arena, run, limit);
        if (creal(limit->fastest) > fabs(cimag(limit->fastest)) && limit->step < 1e3 * run_span(run))
            page_entry(arena, "",
                       "the fastest mode grows at any step: this is the limit if it decayed as fast");
    }
}

static void tell_culprits(const Explanation *explanation, const Limit *limit) {
    Arena *arena = explanation->arena;
    double total = 0;
    EACH (culprit, limit->culprits)
        total += culprit->share;
    EACH (culprit, limit->culprits)
        page_entry(
            arena, culprit == limit->culprits.items ? "limited by" : "", "%s (%s)%s",
            dial_name(arena, culprit->dial), span_where(arena, dial_span(culprit->dial), explanation->source),
            limit->culprits.count > 1 ? arena_format(arena, ": %.0f%%", 100 * culprit->share / total) : "");
}

// No mode of the sampled stencils is faster than the greatest eigenvalue of their sums of magnitudes. Gives 0
// if they are not all that the rates have.
static double bound_from_stencils(Arena *arena, const Specimen *specimen) {
    const CourantProblem *problem = specimen->course.run.model->rates_problem;
    const int count = specimen->model->unknowns.count;
    if (problem->unknown_count != count || count > MOST_BOUNDED || problem->has_far_couplings)
        return 0;
    EACH (unknown, specimen->model->unknowns)
        if (!(*unknown)->place.is_placed)
            return 0;
    double *sums = NEW_ARRAY(arena, double, count *count);
    EACH (sample, specimen->rate_samples)
        for (int row = 0; row < count; row++) {
            double here[MOST_BOUNDED] = {0};
            EACH (weight, sample->rows[row].weights) {
                double *sum = &sums[(row * count) + weight->column];
                here[weight->column] += fabs(weight->value);
                *sum = fmax(*sum, here[weight->column]);
            }
        }
    double complex modes[MOST_BOUNDED];
    double bound = 0;
    for (int i = eigenvalues_of(sums, count, count, modes) - 1; i >= 0; i--)
        bound = fmax(bound, cabs(modes[i]));
    return bound;
}

static void tell_locality(const Explanation *explanation, const Limit *limit) {
    const double bound = bound_from_stencils(explanation->arena, &explanation->specimen);
    if (bound > 0 && cabs(limit->fastest) > 1.5 * bound && !explanation->specimen.dials.implicit.factor)
        page_entry(explanation->arena, "where",
                   "in a small part of the grid, such as a wall, a pole or a spot: the fastest mode is %.3g "
                   "times as fast as the stencils at the points sampled allow",
                   cabs(limit->fastest) / bound);
}

void explain_steps(Explanation *explanation, const Limit *limit) {
    Arena *arena = explanation->arena;
    const Model *model = explanation->specimen.model;
    const Run *run = &explanation->specimen.course.run;
    if (model->schedule.stepping == COURANT_STEPS_NONE)
        return;
    page_section("Time");
    if (explanation->never_advances)
        page_subject("the model has no 'integrate'; with 'integrate to 1', this would hold");
    if (model->schedule.method)
        tell_method(arena, model);
    if (!specimen_is_alive(&explanation->specimen))
        return;
    tell_stepping(arena, model, run, limit);
    if (!model->schedule.method || !limit->is_measured)
        return;
    tell_limit(arena, model, run, limit);
    tell_culprits(explanation, limit);
    tell_locality(explanation, limit);
    explain_stiffness(explanation, limit);
    if (!run->model->has_constant_jacobian && isnan(explanation->time))
        page_entry(arena, "later", "these may change during the run: --at T explains it at the time T");
}
