// Links between all the points that began `within` a distance of each other.
#include <stdlib.h>

#include "runtime/domain/bins.h"
#include "runtime/domain/spread.h"
#include "runtime/opencl/mirrors.h"
#include "runtime/run/sets.h"

// Points of a lattice are meant to be joined at exactly the radius, however their coordinates were rounded.
// So that much is forgiven, up to this share of the radius.
static const double most_slack = 1e-3;

typedef struct Pairing {
    Run *run;
    DomainSet *set;
    Spread spread;
    Bins bins;
    double radius, epsilon;
    int32_t b;        // whose partners are sought among the points before it
    int32_t *tallies; // by first end: how many links it has; later, where the latest of them went
    int64_t count;
} Pairing;

static bool is_partner(const Pairing *pairing, int32_t a) {
    if (a >= pairing->b)
        return false;
    const Distance distance = spread_distance(&pairing->spread, a, pairing->b);
    return distance.length <= pairing->radius + (2 * pairing->epsilon * distance.size) &&
           distance.length <= pairing->spread.cloud.radius;
}

static void count_pair(void *context, int32_t a) {
    Pairing *pairing = context;
    if (!is_partner(pairing, a))
        return;
    pairing->tallies[a]++;
    pairing->count++;
}

// The second ends come in falling order, so the links need no sorting.
static void list_pair(void *context, int32_t a) {
    const Pairing *pairing = context;
    if (!is_partner(pairing, a))
        return;
    const int32_t link = --pairing->tallies[a];
    pairing->set->ends[0][link] = a;
    pairing->set->ends[1][link] = pairing->b;
}

static bool can_hold_pairs(const Pairing *pairing) {
    Run *run = pairing->run;
    const size_t own_bytes = (2 * sizeof(int32_t)) + (pairing->set->form->choose ? sizeof(double) : 0);
    return sets_can_hold(run, pairing->set, pairing->count, (double)own_bytes) ||
           run_fail(run, STATUS_RUN_FAILED, &pairing->set->form->site,
                    "at least %lld pairs are within %g, and so many links %s; use a shorter distance",
                    (long long)pairing->count, pairing->radius,
                    pairing->count > INT32_MAX - COURANT_MAX_LANES ? "cannot be numbered"
                                                                   : "do not fit in memory");
}

// It gives up as soon as there are too many. The last points have the most before them, and show that
// soonest.
static bool visit_pairs(Pairing *pairing, void (*visit)(void *context, int32_t a)) {
    int64_t checked = pairing->count;
    for (pairing->b = (int32_t)pairing->spread.cloud.count - 1; pairing->b >= 0; pairing->b--) {
        double centre[COURANT_MAX_AXES] = {0};
        for (int axis = 0; axis < pairing->spread.cloud.axis_count; axis++)
            centre[axis] = cloud_coordinate(&pairing->spread.cloud, axis, pairing->b);
        bins_visit(&pairing->bins, &pairing->spread.cloud, centre, visit, pairing);
        const bool is_due = pairing->count > checked + (checked / 8);
        checked = is_due ? pairing->count : checked;
        if (!run_may_go_on(pairing->run) || (is_due && !can_hold_pairs(pairing)))
            return false;
    }
    return true;
}

static bool list_pairs(Pairing *pairing) {
    if (!visit_pairs(pairing, count_pair) || !can_hold_pairs(pairing))
        return false;
    for (int end = 0; end < 2; end++) {
        pairing->set->ends[end] =
            run_allocate(pairing->run, pairing->count + COURANT_MAX_LANES, sizeof(int32_t));
        if (!pairing->set->ends[end])
            return false;
    }
    for (int64_t a = 1; a < pairing->spread.cloud.count; a++)
        pairing->tallies[a] += pairing->tallies[a - 1];
    pairing->set->count = pairing->count;
    return visit_pairs(pairing, list_pair);
}

static bool find_pairs(Run *run, DomainSet *set, double radius) {
    Pairing pairing = {.run = run,
                       .set = set,
                       .radius = radius,
                       .epsilon = run->model->single_precision ? FLT_EPSILON : DBL_EPSILON};
    BinScratch scratch = {0};
    const bool is_sorted = (spread_open(&pairing.spread, &run->domain, run->model->geometry, set->form->base,
                                        radius * (1 + most_slack)) &&
                            bins_sort(&pairing.bins, &scratch, &pairing.spread.cloud, run->device.pool,
                                      run->device.thread_count)) ||
                           run_fail_for_memory(run, NULL);
    bin_scratch_free(&scratch);
    pairing.tallies =
        is_sorted ? run_allocate(run, pairing.spread.cloud.count, sizeof *pairing.tallies) : NULL;
    const bool are_found = pairing.tallies && list_pairs(&pairing);
    free(pairing.tallies);
    bins_free(&pairing.bins);
    spread_close(&pairing.spread);
    return are_found;
}

// ---- Their `where` ----

static void keep_chosen(Run *run, DomainSet *set, const double *is_chosen) {
    const int64_t candidates = set->count;
    for (int end = 0; end < 2; end++) {
        int32_t *ends = set->ends[end];
        if (run->accelerator)
            mirrors_forget(run->accelerator, ends, sizeof *ends);
        set->count = 0;
        for (int64_t link = 0; link < candidates; link++) {
            ends[set->count] = ends[link];
            set->count += is_chosen[link] != 0;
        }
        int32_t *shrunk = realloc(ends, (size_t)(set->count + COURANT_MAX_LANES) * sizeof *ends);
        set->ends[end] = shrunk ? shrunk : ends;
    }
}

static bool sift_pairs(Run *run, DomainSet *set) {
    CourantIncidence *incidences = &run->domain.incidences[(set - run->domain.sets) * COURANT_MAX_ENDS];
    for (int end = 0; end < 2; end++)
        incidences[end].ends = set->ends[end];
    double *is_chosen = sets_fit_buffers(run) ? run_allocate(run, set->count, sizeof *is_chosen) : NULL;
    const bool ok = is_chosen && run_call(run, set->form->survey) && sets_choose(run, set, 0, is_chosen);
    if (ok)
        keep_chosen(run, set, is_chosen);
    free(is_chosen);
    return ok;
}

bool sets_pair(Run *run, DomainSet *set) {
    const double radius = run->context.slots[set->form->radius_slot];
    if (!(radius > 0))
        return run_fail(run, STATUS_BAD_INPUT, &set->form->site, "the distance must be above 0, but is %g",
                        radius);
    if (!find_pairs(run, set, radius) || (set->form->choose && !sift_pairs(run, set)) ||
        !sets_fit_buffers(run))
        return run_blame(run, &set->form->site);
    if (!set->count && run->domain.sets[set->form->base].count > 1)
        run_tell(run, MESSAGE_WARNING, &set->form->site, "no pair within %g qualifies, so there are no %s",
                 radius, set->form->name);
    return true;
}
