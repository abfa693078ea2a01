#include "runtime/time/odeiv.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/gsl_errors.h"
#include "runtime/base/resources.h"
#include "runtime/time/linearisation.h"

typedef struct Kind {
    const char *name;
    const gsl_odeiv2_step_type *const *type;
    int vector_count; // that GSL allocates
    int error_order;  // 0 for a multistep method, whose order varies
    int matrix_count; // dense ones, of an implicit method
} Kind;

enum { RKF45, RKCK, RK8PD, MSADAMS, MSBDF, BSIMP, RK4IMP, KIND_COUNT };

static const Kind kinds[KIND_COUNT] = {
    [RKF45] = {"gsl_rkf45", &gsl_odeiv2_step_rkf45, 8, 4, 0},
    [RKCK] = {"gsl_rkck", &gsl_odeiv2_step_rkck, 8, 4, 0},
    [RK8PD] = {"gsl_rk8pd", &gsl_odeiv2_step_rk8pd, 15, 7, 0},
    [MSADAMS] = {"gsl_msadams", &gsl_odeiv2_step_msadams, 33, 0, 0},
    [MSBDF] = {"gsl_msbdf", &gsl_odeiv2_step_msbdf, 24, 0, 2},
    [BSIMP] = {"gsl_bsimp", &gsl_odeiv2_step_bsimp, 24, 7, 2},
    [RK4IMP] = {"gsl_rk4imp", &gsl_odeiv2_step_rk4imp, 16, 4, 5},
};

enum { OWN_VECTORS = 3 };

// Factorising a dense matrix of this size takes about a second, and a run needs hundreds.
enum { MOST_DENSE_UNKNOWNS = 1024 };

struct Odeiv {
    const Unknowns *unknowns;
    ErrorEstimate *estimates;
    const Kind *kind;
    double reserved_bytes;
    bool has_stepped; // since the steppers were made
    gsl_odeiv2_system system;
    gsl_odeiv2_step *stepper;
    double *before, *after, *errors; // `after` is always what the states hold

    // The rest serves the multistep and implicit methods, which ask a driver's control for its tolerances.
    gsl_odeiv2_driver driver;
    gsl_odeiv2_control control;
    const Kind *retaker_kind;
    gsl_odeiv2_step *retaker; // a multistep method cannot take one step many times, so this does that
    double start;             // of the latest step
    int order, kept_order;    // of the latest step, and of the latest that was kept
};

static int evaluate(double time, const double values[], double rates[], void *parameters) {
    const Odeiv *odeiv = parameters;
    Run *run = odeiv->unknowns->run;
    run->context.slots[COURANT_SLOT_TIME] = time;
    unknowns_write(odeiv->unknowns, values);
    if (!run_call(run, run->model->restore) || !run_call(run, run->model->rates))
        return GSL_EBADFUNC;
    unknowns_read_rates(odeiv->unknowns, rates);
    return GSL_SUCCESS;
}

static int linearise(double time, const double values[], double *jacobian, double by_time[],
                     void *parameters) {
    const Odeiv *odeiv = parameters;
    Run *run = odeiv->unknowns->run;
    run->context.slots[COURANT_SLOT_TIME] = time;
    unknowns_write(odeiv->unknowns, values);
    return run_call(run, run->model->restore) && linearise_rates(odeiv->unknowns, jacobian, by_time)
               ? GSL_SUCCESS
               : GSL_EBADFUNC;
}

static int allowed_error(void *state, double value, double rate, double step, size_t index, double *allowed) {
    (void)rate;
    (void)step;
    const Odeiv *odeiv = state;
    const Unknowns *unknowns = odeiv->unknowns;
    int32_t i = 0;
    while (unknowns->items[i].first + unknowns->items[i].count <= (int64_t)index)
        i++;
    const double tolerance = unknowns->run->context.slots[COURANT_SLOT_TOLERANCE];
    *allowed = odeiv->estimates[i].absolute + tolerance * fabs(value);
    return GSL_SUCCESS;
}

static const gsl_odeiv2_control_type tolerances = {.name = "courant", .errlevel = allowed_error};

static const Kind *find_kind(const char *name) {
    for (int i = 0; i < KIND_COUNT; i++)
        if (strcmp(kinds[i].name, name) == 0)
            return &kinds[i];
    return NULL;
}

bool odeiv_is_multistep(const Odeiv *odeiv) {
    return odeiv->kind->error_order == 0;
}

static double numbers_in(const Kind *kind, double length) {
    return kind ? length * (kind->vector_count + (length * kind->matrix_count)) : 0;
}

static bool reserve(Odeiv *odeiv) {
    Run *run = odeiv->unknowns->run;
    const double length = (double)odeiv->unknowns->length;
    const CourantSite *site = &run->model->integrate_site;
    if (odeiv->kind->matrix_count && length > MOST_DENSE_UNKNOWNS)
        return run_fail(run, STATUS_BAD_INPUT, site,
                        "'%s' works with a dense Jacobian, which suits at most %d unknowns, and this model "
                        "has %.0f; use esdirk4 or trbdf2",
                        odeiv->kind->name, MOST_DENSE_UNKNOWNS, length);
    const double numbers =
        (OWN_VECTORS * length) + numbers_in(odeiv->kind, length) + numbers_in(odeiv->retaker_kind, length);
    if (!run_reserve(run, numbers * (double)sizeof(double), site, odeiv->kind->name))
        return false;
    odeiv->reserved_bytes = numbers * (double)sizeof(double);
    if (run->cluster && length > FEW_UNKNOWNS_FOR_RANKS)
        run_tell(run, MESSAGE_NOTE, site,
                 "'%s' is not split among ranks, so each holds all of the states; dopri5 is",
                 odeiv->kind->name);
    return true;
}

// The implicit ones use some of what they allocate without a check.
static gsl_odeiv2_step *make_stepper(const Kind *kind, size_t length) {
    const bool has_room =
        !kind->matrix_count || resources_allow(numbers_in(kind, (double)length) * sizeof(double));
    return has_room ? gsl_odeiv2_step_alloc(*kind->type, length) : NULL;
}

bool odeiv_renew(Odeiv *odeiv) {
    const size_t length = (size_t)odeiv->unknowns->length;
    gsl_odeiv2_step_free(odeiv->stepper);
    gsl_odeiv2_step_free(odeiv->retaker);
    odeiv->stepper = make_stepper(odeiv->kind, length);
    odeiv->retaker = odeiv->retaker_kind ? make_stepper(odeiv->retaker_kind, length) : NULL;
    if (!odeiv->stepper || (odeiv->retaker_kind && !odeiv->retaker))
        return run_fail_for_memory(odeiv->unknowns->run, NULL);
    odeiv->driver = (gsl_odeiv2_driver){.sys = &odeiv->system, .s = odeiv->stepper, .c = &odeiv->control};
    gsl_odeiv2_step_set_driver(odeiv->stepper, &odeiv->driver);
    odeiv_forget(odeiv);
    odeiv->has_stepped = false;
    return true;
}

bool odeiv_remembers(const Odeiv *odeiv) {
    return odeiv->has_stepped && (odeiv_is_multistep(odeiv) || odeiv->kind->matrix_count > 0);
}

static bool equip(Odeiv *odeiv, bool will_retake) {
    const int64_t length = odeiv->unknowns->length;
    const Kind *one_step = &kinds[odeiv->kind->matrix_count ? BSIMP : RK8PD];
    odeiv->retaker_kind = will_retake && odeiv_is_multistep(odeiv) ? one_step : NULL;
    odeiv->before =
        reserve(odeiv) ? run_allocate(odeiv->unknowns->run, OWN_VECTORS * length, sizeof(double)) : NULL;
    if (!odeiv->before)
        return false;
    make_gsl_return_errors();
    odeiv->after = odeiv->before + length;
    odeiv->errors = odeiv->after + length;
    odeiv->system = (gsl_odeiv2_system){
        .function = evaluate, .jacobian = linearise, .dimension = (size_t)length, .params = odeiv};
    odeiv->control = (gsl_odeiv2_control){.type = &tolerances, .state = odeiv};
    return odeiv_renew(odeiv);
}

Odeiv *odeiv_create(const Unknowns *unknowns, ErrorEstimate *estimates, bool will_retake) {
    Run *run = unknowns->run;
    const Kind *kind = find_kind(run->model->method.name);
    if (!kind) {
        run_fail(run, STATUS_BAD_INPUT, &run->model->integrate_site, "GSL has no stepper for '%s'",
                 run->model->method.name);
        return NULL;
    }
    Odeiv *odeiv = run_allocate(run, 1, sizeof *odeiv);
    if (!odeiv)
        return NULL;
    *odeiv = (Odeiv){.unknowns = unknowns, .estimates = estimates, .kind = kind};
    if (equip(odeiv, will_retake))
        return odeiv;
    odeiv_destroy(odeiv);
    return NULL;
}

void odeiv_destroy(Odeiv *odeiv) {
    if (!odeiv)
        return;
    odeiv->unknowns->run->reserved_bytes -= odeiv->reserved_bytes;
    gsl_odeiv2_step_free(odeiv->stepper);
    gsl_odeiv2_step_free(odeiv->retaker);
    free(odeiv->before);
    free(odeiv);
}

void odeiv_forget(Odeiv *odeiv) {
    if (odeiv_is_multistep(odeiv))
        gsl_odeiv2_step_reset(odeiv->stepper);
    odeiv->order = odeiv->kept_order = 1;
    odeiv->start = NAN;
}

static size_t vector_bytes(const Odeiv *odeiv) {
    return (size_t)odeiv->unknowns->length * sizeof(double);
}

void odeiv_undo(Odeiv *odeiv) {
    memcpy(odeiv->after, odeiv->before, vector_bytes(odeiv));
    unknowns_write(odeiv->unknowns, odeiv->before);
}

// Steps from `before`. If that does not succeed, the states are as they were.
static bool apply(Odeiv *odeiv, gsl_odeiv2_step *stepper, double step) {
    Run *run = odeiv->unknowns->run;
    const double start = run_time(run);
    memcpy(odeiv->after, odeiv->before, vector_bytes(odeiv));
    const int status =
        gsl_odeiv2_step_apply(stepper, start, step, odeiv->after, odeiv->errors, NULL, NULL, &odeiv->system);
    bool is_taken = status == GSL_SUCCESS;
    if (is_taken) {
        run->context.slots[COURANT_SLOT_TIME] = start + step;
        unknowns_write(odeiv->unknowns, odeiv->after);
        is_taken = run_call(run, run->model->restore);
        unknowns_read(odeiv->unknowns, odeiv->after); // as rounded and restored
    } else if (status != GSL_EBADFUNC) {
        run_fail(run, STATUS_RUN_FAILED, &run->model->integrate_site, "%s does not converge at t = %g",
                 odeiv->kind->name, start);
    }
    run->context.slots[COURANT_SLOT_TIME] = start;
    if (!is_taken)
        odeiv_undo(odeiv);
    if (!is_taken && status != GSL_FAILURE) // which alone leaves a history that GSL can recover
        odeiv_forget(odeiv);
    return is_taken;
}

static void estimate(const Odeiv *odeiv, const Unknown *unknown, ErrorEstimate *estimate) {
    const double tolerance = odeiv->unknowns->run->context.slots[COURANT_SLOT_TOLERANCE];
    estimate->size = estimate->error = 0;
    for (int64_t i = unknown->first; i < unknown->first + unknown->count; i++) {
        const double size = fabs(odeiv->after[i]);
        const double old_size = fabs(odeiv->before[i]);
        const double allowed = estimate->absolute + tolerance * (size > old_size ? size : old_size);
        if (size > estimate->size)
            estimate->size = size;
        if (!isfinite(size + odeiv->errors[i]))
            estimate->error = NAN;
        else if (fabs(odeiv->errors[i]) > estimate->error * allowed)
            estimate->error = fabs(odeiv->errors[i]) / allowed;
    }
}

// GSL knows a rejected step by its being taken again from the same time, and goes back in its history. But it
// cannot know that a `step` block changed the states, and if rejections cost it two orders it writes to
// stdout.
static void check_history(Odeiv *odeiv) {
    const double start = run_time(odeiv->unknowns->run);
    if (start != odeiv->start)
        odeiv->kept_order = odeiv->order;
    odeiv->order = (int)gsl_odeiv2_step_order(odeiv->stepper);
    if (odeiv->order < odeiv->kept_order - 1 || memcmp(odeiv->before, odeiv->after, vector_bytes(odeiv)) != 0)
        odeiv_forget(odeiv);
    odeiv->start = start;
}

bool odeiv_take(Odeiv *odeiv, double step) {
    odeiv->has_stepped = true;
    unknowns_read(odeiv->unknowns, odeiv->before);
    if (odeiv_is_multistep(odeiv))
        check_history(odeiv);
    if (!apply(odeiv, odeiv->stepper, step))
        return false;
    for (int32_t i = 0; i < odeiv->unknowns->count; i++)
        estimate(odeiv, &odeiv->unknowns->items[i], &odeiv->estimates[i]);
    return true;
}

bool odeiv_retake(Odeiv *odeiv, double step) {
    odeiv_forget(odeiv);
    return apply(odeiv, odeiv->retaker ? odeiv->retaker : odeiv->stepper, step);
}

int odeiv_error_order(const Odeiv *odeiv) {
    return odeiv_is_multistep(odeiv) ? odeiv->order : odeiv->kind->error_order;
}
