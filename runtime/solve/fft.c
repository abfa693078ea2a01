#include "runtime/solve/fft.h"

#include "runtime/device/arrays.h"
#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/libraries.h"
#include "runtime/solve/spectrum.h"

typedef struct FieldSolver {
    Spectrum spectrum;
    Transform *transforms[COURANT_MAX_AXES];
    int transform_count;
} FieldSolver;

// Both lists are by unknown.
typedef struct Fft {
    Preconditioner base;
    Holding holding;
    Separable *fields;
    FieldSolver *solvers;
} Fft;

static View view_of(const Vector *vector, const Separable *field) {
    const Span *spans = field->spans;
    const CourantArray *array = &vector->arrays[field->unknown];
    return (View){
        .origin = vector_address(vector, field->unknown, spans[0].first, spans[1].first, spans[2].first),
        .strides = {1, array->stride[0], array->stride[1]},
        .is_single = vector->storage.point_size == sizeof(float),
    };
}

static void solve_field(const FieldSolver *solver, const View *residual, const View *correction) {
    Spectrum spectrum = solver->spectrum;
    const View *amplitudes = &spectrum.amplitudes;
    if (!amplitudes->origin)
        spectrum.amplitudes = *correction;
    for (int i = 0; i < solver->transform_count; i++)
        transform_forward(solver->transforms[i], i == 0 ? residual : amplitudes, amplitudes);
    spectrum_solve(&spectrum);
    for (int i = solver->transform_count - 1; i >= 0; i--)
        transform_backward(solver->transforms[i], amplitudes, i == 0 ? correction : amplitudes);
}

static CourantBox spanned_box(const Separable *field) {
    CourantBox box;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        box.low[axis] = field->spans[axis].first;
        box.high[axis] = box.low[axis] + field->spans[axis].count;
    }
    return box;
}

static bool has_idle_points(const Space *space, const Separable *field) {
    const Span *spans = field->spans;
    return spans[0].count * spans[1].count * spans[2].count < space_point_count(space, field->unknown);
}

static bool apply(Preconditioner *self, const Vector *residual, Vector *correction) {
    const Fft *fft = (Fft *)self;
    const Space *space = &fft->holding.space;
    for (int32_t i = 0; i < space->problem->unknown_count; i++) {
        const bool is_field = space->problem->unknowns[i].is_field;
        if (!is_field || has_idle_points(space, &fft->fields[i]))
            unknown_fill(space, i, correction, 0);
        if (!is_field)
            continue;
        const View from = view_of(residual, &fft->fields[i]), to = view_of(correction, &fft->fields[i]);
        const CourantBox box = spanned_box(&fft->fields[i]);
        storage_fetch(&residual->storage, &residual->arrays[i], &box);
        solve_field(&fft->solvers[i], &from, &to);
        storage_publish(&correction->storage, &correction->arrays[i], &box);
    }
    return run_may_go_on(space->run);
}

static void destroy(Preconditioner *self) {
    Fft *fft = (Fft *)self;
    for (int32_t i = 0; fft->solvers && i < fft->holding.space.problem->unknown_count; i++)
        for (int n = 0; n < fft->solvers[i].transform_count; n++)
            transform_close(fft->solvers[i].transforms[n]);
    holding_release(&fft->holding);
}

// A line alone is copied in and out by a transform along an absent axis.
static bool open_transforms(FieldSolver *solver, Holding *holding, const Separable *field) {
    const int axis_count = holding->space.run->domain.axis_count;
    for (int axis = 0; axis < axis_count || solver->transform_count == 0; axis++) {
        if (axis == field->line)
            continue;
        solver->transforms[solver->transform_count] = transform_open(holding, field->spans, axis);
        if (!solver->transforms[solver->transform_count])
            return false;
        solver->transform_count++;
    }
    return true;
}

static bool open_field(Fft *fft, Making *making, int32_t unknown) {
    const Separable *field = &fft->fields[unknown];
    FieldSolver *solver = &fft->solvers[unknown];
    const View answers = view_of(making->scratch[0], field);
    if (!spectrum_open(&solver->spectrum, &fft->holding, field, &answers, making->is_floating[unknown]))
        return false;
    if (field->line != COURANT_NONE && (solver->spectrum.has_null_waves || !solver->spectrum.is_definite))
        return making_decline(making, "it is not definite, and its walls are not all of a value or a slope");
    // A field that floats may have more null waves than the constant, as on a checkerboard.
    const bool is_whole = space_is_sparse(making->space);
    if (solver->spectrum.has_null_waves && !(making->is_floating[unknown] && is_whole)) {
        making->is_singular = is_whole && !making->bears_singular;
        return making_decline(making, "its stencil is singular");
    }
    return open_transforms(solver, &fft->holding, field);
}

static bool fill(Fft *fft, Making *making, int line) {
    const CourantProblem *problem = making->space->problem;
    bool fits = false;
    fft->fields = holding_take(&fft->holding, problem->unknown_count, sizeof(Separable));
    fft->solvers = holding_take(&fft->holding, problem->unknown_count, sizeof(FieldSolver));
    if (!fft->fields || !fft->solvers ||
        !separable_recognise(fft->fields, &fft->holding, making, line, &fits))
        return false;
    if (!fits)
        return making_decline(making,
                              "it needs uncoupled fields on a whole box, with symmetric stencils that "
                              "vary along one axis at most, and a value or a slope on the other walls");
    making->lacks_library = cluster_any(making->space->run->cluster, !library_fftw());
    if (making->lacks_library)
        return making_decline(
            making, "the FFTW library is missing (libfftw3-dev on Debian), or there is no memory to load it");
    for (int32_t i = 0; i < problem->unknown_count; i++)
        if (problem->unknowns[i].is_field && !open_field(fft, making, i))
            return false;
    return true;
}

static Preconditioner *make_with_line(Making *making, int line) {
    Holding holding = {.space = *making->space};
    Fft *fft = holding_take(&holding, 1, sizeof *fft);
    if (!fft)
        return NULL;
    fft->base = (Preconditioner){
        .name = "fft", .apply = apply, .destroy = destroy, .is_exact = true, .cost = 5, .making_cost = 12};
    fft->holding = holding;
    making->unfit = NULL;
    if (fill(fft, making, line))
        return &fft->base;
    destroy(&fft->base);
    return NULL;
}

// Elimination along an axis is quicker than a transform, and asks less of it; the slowest axis suits it best.
Preconditioner *fft_make(Making *making) {
    const Domain *domain = &making->space->run->domain;
    if (space_field_count(making->space) == 0) {
        making_decline(making, "it has no field");
        return NULL;
    }
    for (int line = domain->axis_count - 1; line >= 0; line--) {
        if (domain->axes[line].periodic)
            continue;
        Preconditioner *made = make_with_line(making, line);
        if (made || !making->unfit || making->lacks_library)
            return made;
    }
    return make_with_line(making, COURANT_NONE);
}
