// FFTW vectorises its complex transform but not its real ones, which take three times as long. So two lines
// go through at once, as the real and imaginary parts of one. For the commonest ends, the real transform is
// then a reordering, the complex transform, and a blend of each amplitude with its opposite: Hartley's for a
// periodic axis, and Makhoul's cosine transform between walls. Alternate signs turn that into the sine
// transform.
#include "runtime/solve/transform.h"

#include <complex.h>

#include "runtime/base/resources.h"
#include "runtime/solve/algebra/lanes.h"
#include "runtime/solve/algebra/libraries.h"

// Lines across the rows are taken a cache line's worth at a time.
enum { MOST_PAIRS = 4, COST_PER_POINT = 30 };
enum { FORWARD, BACKWARD };
enum { PLAN_BYTES_PER_POINT = 256 }; // a generous guess

typedef double Pair __attribute__((vector_size(2 * sizeof(double))));

// A complex factor, ready to multiply a pair and that pair swapped.
typedef struct Factor {
    Pair straight, crossed;
} Factor;

typedef struct Blend {
    Factor own, opposite;
} Blend;

struct Transform {
    Run *run;
    int axis, across[2];
    int64_t counts[COURANT_MAX_AXES];
    int64_t length, pitch;
    bool is_complex;
    fftw_plan plans[2];
    int64_t *order; // where each point goes before the transform
    double *signs;
    Blend *blends[2];
    Pair *scratch; // for each thread, MOST_PAIRS lines before the transform and as many after it
};

static bool has_complex_form(const Span *span) {
    return span->is_periodic || (!span->is_on_faces && span->ends[0] == span->ends[1]);
}

static int64_t cell_count(const Span *span) {
    return span->count +
           (span->is_on_faces ? (span->ends[0] == PARITY_ODD) + (span->ends[1] == PARITY_ODD) - 1 : 0);
}

double span_wavenumber(const Span *span, int64_t index) {
    const double k = (double)index, cells = (double)cell_count(span);
    if (span->is_periodic)
        return 2 * M_PI * k / (double)span->count;
    if (span->ends[0] != span->ends[1])
        return M_PI * (k + 0.5) / cells;
    if (span->ends[0] == PARITY_EVEN)
        return M_PI * k / cells;
    return M_PI * (span->is_on_faces ? k + 1 : cells - k) / cells;
}

// ---- Setting up ----

static Factor factor_of(double complex number) {
    return (Factor){{creal(number), creal(number)}, {-cimag(number), cimag(number)}};
}

static void set_blend(const Transform *transform, int way, int64_t k, double complex own,
                      double complex opposite) {
    transform->blends[way][k] = (Blend){factor_of(own), factor_of(opposite)};
}

// The way back also divides by what the two transforms multiply by.
static void tabulate(const Transform *transform, const Span *span, int64_t k) {
    const int64_t length = transform->length;
    const double n = (double)length;
    transform->order[k] = k;
    transform->signs[k] = 1;
    if (span->is_periodic) {
        set_blend(transform, FORWARD, k, (1 + I) / 2, (1 - I) / 2);
        set_blend(transform, BACKWARD, k, (1 - I) / (2 * n), (1 + I) / (2 * n));
    } else if (transform->is_complex) {
        const double complex turn = cexp(-I * M_PI * (double)k / (2 * n));
        transform->order[k] = k % 2 == 0 ? k / 2 : length - 1 - k / 2;
        transform->signs[k] = span->ends[0] == PARITY_ODD && k % 2 == 1 ? -1 : 1;
        set_blend(transform, FORWARD, k, turn / 2, conj(turn) / 2);
        set_blend(transform, BACKWARD, k, conj(turn) / n, k == 0 ? 0 : -I * conj(turn) / n);
    } else {
        set_blend(transform, FORWARD, k, 1, 0);
        set_blend(transform, BACKWARD, k, 1 / (2 * (double)cell_count(span)), 0);
    }
}

static fftw_r2r_kind real_kind(const Span *span, int way) {
    const bool starts_even = span->ends[0] == PARITY_EVEN;
    if (!span->is_on_faces)
        return starts_even ? FFTW_REDFT11 : FFTW_RODFT11;
    if (span->ends[0] == span->ends[1])
        return starts_even ? FFTW_REDFT00 : FFTW_RODFT00;
    if (way == FORWARD)
        return starts_even ? FFTW_REDFT01 : FFTW_RODFT01;
    return starts_even ? FFTW_REDFT10 : FFTW_RODFT10;
}

// Only plans that are estimated, not measured, give the same bits in every run.
static fftw_plan plan(const Transform *transform, const Span *span, int way) {
    const Fftw *fftw = library_fftw();
    const int length = (int)transform->length;
    Pair *in = transform->scratch, *out = in + MOST_PAIRS * transform->pitch;
    if (transform->is_complex)
        return fftw->fftw_plan_dft_1d(length, (fftw_complex *)in, (fftw_complex *)out,
                                      way == FORWARD ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
    const fftw_r2r_kind kind = real_kind(span, way);
    return fftw->fftw_plan_many_r2r(1, &length, 2, (double *)in, NULL, 2, 1, (double *)out, NULL, 2, 1, &kind,
                                    FFTW_ESTIMATE);
}

static bool allocate_tables(Transform *transform, Holding *holding) {
    const int64_t length = transform->length;
    transform->order = holding_take(holding, length, sizeof(int64_t));
    transform->signs = holding_take(holding, length, sizeof(double));
    transform->blends[FORWARD] = holding_take(holding, length, sizeof(Blend));
    transform->blends[BACKWARD] = holding_take(holding, length, sizeof(Blend));
    transform->scratch = holding_take(
        holding, transform->pitch * 2 * MOST_PAIRS * transform->run->device.thread_count, sizeof(Pair));
    return transform->order && transform->signs && transform->blends[FORWARD] &&
           transform->blends[BACKWARD] && transform->scratch;
}

Transform *transform_open(Holding *holding, const Span spans[COURANT_MAX_AXES], int axis) {
    const Span *span = &spans[axis];
    Transform *transform = holding_take(holding, 1, sizeof *transform);
    if (!transform)
        return NULL;
    *transform = (Transform){
        .run = holding->space.run,
        .axis = axis,
        .across = {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2},
        .counts = {spans[0].count, spans[1].count, spans[2].count},
        .length = span->count,
        .pitch = (span->count + 7) / 8 * 8 + 4, // aligned, and off powers of two
        .is_complex = has_complex_form(span),
    };
    if (!allocate_tables(transform, holding))
        return NULL;
    if (!resources_allow(PLAN_BYTES_PER_POINT * (double)span->count)) {
        run_fail_for_memory(transform->run, &holding->space.problem->site);
        return NULL;
    }
    for (int64_t k = 0; k < span->count; k++)
        tabulate(transform, span, k);
    library_lock_planner();
    for (int way = FORWARD; way <= BACKWARD; way++)
        transform->plans[way] = plan(transform, span, way);
    library_unlock_planner();
    if (transform->plans[FORWARD] && transform->plans[BACKWARD])
        return transform;
    transform_close(transform);
    run_fail(transform->run, STATUS_RUN_FAILED, &holding->space.problem->site, "FFTW could not make a plan");
    return NULL;
}

void transform_close(Transform *transform) {
    library_lock_planner();
    for (int way = FORWARD; transform && way <= BACKWARD; way++)
        if (transform->plans[way])
            library_fftw()->fftw_destroy_plan(transform->plans[way]);
    library_unlock_planner();
}

// ---- Transforming ----

typedef struct Job {
    const Transform *transform;
    const View *points, *amplitudes;
    int way;
    int pair_count;
} Job;

// Some lines of one view. Past the last line of the box, that line stands in again.
typedef struct Bundle {
    void *origin;
    int64_t stride, starts[2 * MOST_PAIRS];
} Bundle;

static int64_t line_count(const Transform *transform) {
    return transform->counts[transform->across[0]] * transform->counts[transform->across[1]];
}

INLINED Bundle bundle_of(const Job *job, const View *view, int64_t first_line) {
    const Transform *transform = job->transform;
    const int *across = transform->across;
    Bundle bundle = {.origin = view->origin, .stride = view->strides[transform->axis]};
    const int64_t width = transform->counts[across[0]];
    int64_t far = first_line < width ? 0 : first_line / width, near = first_line - far * width;
    for (int i = 0; i < 2 * job->pair_count; i++) {
        bundle.starts[i] = near * view->strides[across[0]] + far * view->strides[across[1]];
        if (first_line + i + 1 < line_count(transform) && ++near == width) {
            near = 0;
            far++;
        }
    }
    return bundle;
}

INLINED Pair load_pair(bool is_single, const Bundle *bundle, int64_t pair, int64_t k) {
    return (Pair){load_one(is_single, bundle->origin, bundle->starts[2 * pair] + k * bundle->stride),
                  load_one(is_single, bundle->origin, bundle->starts[2 * pair + 1] + k * bundle->stride)};
}

INLINED void store_pair(bool is_single, const Bundle *bundle, int64_t pair, int64_t k, Pair value) {
    store_one(is_single, bundle->origin, bundle->starts[2 * pair + 1] + k * bundle->stride, value[1]);
    store_one(is_single, bundle->origin, bundle->starts[2 * pair] + k * bundle->stride, value[0]);
}

INLINED Pair times(const Factor *factor, Pair value) {
    return factor->straight * value + factor->crossed * (Pair){value[1], value[0]};
}

INLINED Pair blended(const Blend *blend, Pair own, Pair opposite) {
    return times(&blend->own, own) + times(&blend->opposite, opposite);
}

static void execute(const Job *job, Pair *in, Pair *out) {
    const Transform *transform = job->transform;
    const Fftw *fftw = library_fftw();
    for (int pair = 0; pair < job->pair_count; pair++, in += transform->pitch, out += transform->pitch)
        if (transform->is_complex)
            fftw->fftw_execute_dft(transform->plans[job->way], (fftw_complex *)in, (fftw_complex *)out);
        else
            fftw->fftw_execute_r2r(transform->plans[job->way], (double *)in, (double *)out);
}

INLINED void go_forward(bool is_single, int pair_count, const Job *job, int64_t first_line, Pair *in) {
    const Transform t = *job->transform;
    const Bundle points = bundle_of(job, job->points, first_line);
    const Bundle amplitudes = bundle_of(job, job->amplitudes, first_line);
    Pair *out = in + MOST_PAIRS * t.pitch;
    for (int64_t k = 0; k < t.length; k++)
#pragma GCC unroll 4
        for (int pair = 0; pair < pair_count; pair++)
            in[pair * t.pitch + t.order[k]] = t.signs[k] * load_pair(is_single, &points, pair, k);
    execute(job, in, out);
    for (int64_t k = 0, opposite = 0; k < t.length; k++, opposite = t.length - k)
#pragma GCC unroll 4
        for (int pair = 0; pair < pair_count; pair++)
            store_pair(
                false, &amplitudes, pair, k,
                blended(&t.blends[FORWARD][k], out[pair * t.pitch + k], out[pair * t.pitch + opposite]));
}

INLINED void go_backward(bool is_single, int pair_count, const Job *job, int64_t first_line, Pair *in) {
    const Transform t = *job->transform;
    const Bundle points = bundle_of(job, job->points, first_line);
    const Bundle amplitudes = bundle_of(job, job->amplitudes, first_line);
    Pair *out = in + MOST_PAIRS * t.pitch;
    for (int64_t k = 0, opposite = 0; k < t.length; k++, opposite = t.length - k)
#pragma GCC unroll 4
        for (int pair = 0; pair < pair_count; pair++)
            in[pair * t.pitch + k] = blended(&t.blends[BACKWARD][k], load_pair(false, &amplitudes, pair, k),
                                             load_pair(false, &amplitudes, pair, opposite));
    execute(job, in, out);
    for (int64_t k = 0; k < t.length; k++)
#pragma GCC unroll 4
        for (int pair = 0; pair < pair_count; pair++)
            store_pair(is_single, &points, pair, k, t.signs[k] * out[pair * t.pitch + t.order[k]]);
}

INLINED void go(bool is_single, int pair_count, const Job *job, int64_t first_line, Pair *scratch) {
    if (job->way == FORWARD)
        go_forward(is_single, pair_count, job, first_line, scratch);
    else
        go_backward(is_single, pair_count, job, first_line, scratch);
}

VECTORIZED static void do_bundle(const Job *job, int64_t first_line, Pair *scratch) {
    if (job->points->is_single)
        go(true, job->pair_count, job, first_line, scratch);
    else if (job->pair_count == 1)
        go(false, 1, job, first_line, scratch);
    else
        go(false, MOST_PAIRS, job, first_line, scratch);
}

// Lines are paired in the same way whatever the shares are, so the bits do not depend on the threads.
static void do_share(void *argument, int share, int share_count) {
    const Job *job = argument;
    const int64_t width = 2 * (int64_t)job->pair_count;
    const int64_t count = (line_count(job->transform) + width - 1) / width;
    Pair *scratch = job->transform->scratch + job->transform->pitch * 2 * MOST_PAIRS * share;
    for (int64_t i = count * share / share_count; i < count * (share + 1) / share_count; i++)
        do_bundle(job, i * width, scratch);
}

static void launch(const Transform *transform, const View *points, const View *amplitudes, int way) {
    Device *device = &transform->run->device;
    const CourantBox box = {.high = {transform->counts[0], transform->counts[1], transform->counts[2]}};
    Job job = {transform, points, amplitudes, way, .pair_count = transform->axis == 0 ? 1 : MOST_PAIRS};
    thread_pool_run(device->pool, do_share, &job, device_share_count(device, &box, COST_PER_POINT));
}

void transform_forward(const Transform *transform, const View *points, const View *amplitudes) {
    launch(transform, points, amplitudes, FORWARD);
}

void transform_backward(const Transform *transform, const View *amplitudes, const View *points) {
    launch(transform, points, amplitudes, BACKWARD);
}
