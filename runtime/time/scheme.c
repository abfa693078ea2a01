#include "runtime/time/scheme.h"

#include <math.h>
#include <stdlib.h>

bool scheme_open(Scheme *scheme, Run *run, bool will_retake) {
    *scheme = (Scheme){0};
    if (!unknowns_open(&scheme->unknowns, run, NULL))
        return false;
    scheme->estimates = run_allocate(run, scheme->unknowns.count, sizeof(ErrorEstimate));
    if (!scheme->estimates)
        return false;
    if (run->model->stepping != COURANT_STEPS_GSL || scheme->unknowns.count == 0)
        return true;
    scheme->odeiv = odeiv_create(&scheme->unknowns, scheme->estimates, will_retake);
    return scheme->odeiv != NULL;
}

void scheme_close(Scheme *scheme) {
    odeiv_destroy(scheme->odeiv);
    free(scheme->estimates);
    unknowns_close(&scheme->unknowns);
}

// Commits a step, or undoes it.
static void swap_with_next(const Unknowns *unknowns) {
    CourantContext *context = &unknowns->run->context;
    for (int32_t i = 0; i < unknowns->count; i++) {
        const CourantState *state = unknowns->items[i].state;
        if (unknown_is_field(&unknowns->items[i])) {
            const CourantArray value = context->buffers[state->value.buffer];
            context->buffers[state->value.buffer] = context->buffers[state->next];
            context->buffers[state->next] = value;
        } else {
            const double value = context->slots[state->value.slot];
            context->slots[state->value.slot] = context->slots[state->next];
            context->slots[state->next] = value;
        }
    }
}

static bool take_own(Scheme *scheme) {
    const Unknowns *unknowns = &scheme->unknowns;
    Run *run = unknowns->run;
    double *slots = run->context.slots;
    const CourantStepping stepping = run->model->stepping;
    const bool has_estimates = stepping == COURANT_STEPS_ADAPTIVE || scheme->stiff_step ||
                               (stepping == COURANT_STEPS_STABLE && !run->model->has_constant_jacobian);
    const int32_t estimate_count = has_estimates ? unknowns->count : 0;
    for (int32_t i = 0; i < estimate_count; i++)
        slots[unknowns->items[i].state->absolute_slot] = scheme->estimates[i].absolute;
    if (!run_call(run, scheme->stiff_step ? scheme->stiff_step : run->model->integrate))
        return false;
    for (int32_t i = 0; i < estimate_count; i++) {
        const bool is_empty =
            slots[unknowns->items[i].state->size_slot] == -INFINITY; // the largest of no elements
        scheme->estimates[i].size = is_empty ? 0 : slots[unknowns->items[i].state->size_slot];
        scheme->estimates[i].error = is_empty ? 0 : slots[unknowns->items[i].state->error_slot];
    }
    swap_with_next(unknowns);
    return true;
}

static double set_clock(const Scheme *scheme, double from, double to) {
    double step = to - from;
    while (from + step > to)
        step = nextafter(step, 0);
    double *slots = scheme->unknowns.run->context.slots;
    slots[COURANT_SLOT_TIME] = from;
    slots[COURANT_SLOT_STEP] = step;
    return step;
}

bool scheme_take(Scheme *scheme, double from, double to) {
    const double step = set_clock(scheme, from, to);
    return scheme->odeiv ? odeiv_take(scheme->odeiv, step) : take_own(scheme);
}

bool scheme_retake(Scheme *scheme, double from, double to) {
    scheme_undo(scheme);
    const double step = set_clock(scheme, from, to);
    return scheme->odeiv ? odeiv_retake(scheme->odeiv, step) : take_own(scheme);
}

void scheme_undo(Scheme *scheme) {
    if (scheme->odeiv)
        odeiv_undo(scheme->odeiv);
    else
        swap_with_next(&scheme->unknowns);
}

void scheme_forget(Scheme *scheme) {
    if (scheme->odeiv)
        odeiv_forget(scheme->odeiv);
}

int scheme_error_order(const Scheme *scheme) {
    const CourantModel *model = scheme->unknowns.run->model;
    if (scheme->odeiv)
        return odeiv_error_order(scheme->odeiv);
    return (scheme->stiff_step ? model->stiff_method : model->method).error_order;
}

bool scheme_is_implicit(const Scheme *scheme) {
    return scheme->stiff_step || scheme->unknowns.run->model->method.is_implicit;
}

void scheme_replace_step(Scheme *scheme, CourantProcedure *stiff_step) {
    odeiv_destroy(scheme->odeiv);
    scheme->odeiv = NULL;
    scheme->stiff_step = stiff_step;
}
