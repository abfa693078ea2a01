// Particles that are seeded `per cell`. The candidates stand in for the set a batch at a time, so that memory
// follows those that are kept.
#include <stdlib.h>

#include "runtime/domain/seeds.h"
#include "runtime/run/sets.h"

enum { LEAST_BATCH = 1 << 16 };

typedef struct Seeding {
    Run *run;
    DomainSet *set;
    Seeds seeds;
    int64_t candidates, kept;
} Seeding;

// Puts the next candidates after those that were kept.
static bool add_candidates(const Seeding *seeding, int64_t first, int64_t count) {
    DomainSet *set = seeding->set;
    const int64_t room = seeding->kept + count;
    if (!sets_can_hold(seeding->run, set, room, set->form->dimensions * (double)sizeof(double)))
        return false;
    double *added[COURANT_MAX_AXES] = {0};
    for (int axis = 0; axis < set->form->dimensions; axis++) {
        double *grown = realloc(set->places[axis], (size_t)room * sizeof *grown);
        if (!grown)
            return run_fail_for_memory(seeding->run, NULL);
        set->places[axis] = grown;
        added[axis] = grown + seeding->kept;
    }
    seeds_place(&seeding->seeds, first, count, added);
    return true;
}

static bool sift_batch(Seeding *seeding, int64_t first, double *is_chosen) {
    DomainSet *set = seeding->set;
    const int64_t start = seeding->kept;
    if (!add_candidates(seeding, first, set->count))
        return false;
    sets_give_places(seeding->run, set, start);
    if (!sets_choose(seeding->run, set, first, is_chosen))
        return false;
    for (int axis = 0; axis < set->form->dimensions; axis++) {
        double *places = set->places[axis];
        int64_t kept = start;
        for (int64_t n = 0; n < set->count; n++) {
            places[kept] = places[start + n];
            kept += is_chosen[n] != 0;
        }
        seeding->kept = kept;
    }
    return true;
}

// A batch is as large as the grid, since each may cost a sweep over that and the buffers have the room
// anyway.
static bool sift(Seeding *seeding) {
    Run *run = seeding->run;
    DomainSet *set = seeding->set;
    const int64_t cells = seeding->candidates / seeding->seeds.per_cell;
    const int64_t batch = index_min(seeding->candidates, index_max(LEAST_BATCH, index_min(cells, 1 << 22)));
    set->count = batch;
    double *is_chosen = run_allocate(run, batch, sizeof *is_chosen);
    bool ok = is_chosen && sets_fit_buffers(run) && run_call(run, set->form->survey);
    for (int64_t first = 0; ok && first < seeding->candidates; first += batch) {
        set->count = index_min(batch, seeding->candidates - first);
        ok = sift_batch(seeding, first, is_chosen);
    }
    free(is_chosen);
    return ok;
}

static bool keep_all(Seeding *seeding) {
    const bool are_added = add_candidates(seeding, 0, seeding->candidates);
    seeding->kept = seeding->candidates;
    return are_added;
}

bool sets_seed(Run *run, DomainSet *set) {
    const double per_cell = run->context.slots[set->form->count_slot];
    if (!(per_cell >= 1 && per_cell <= COURANT_MOST_PER_CELL && per_cell == floor(per_cell)))
        return run_fail(run, STATUS_BAD_INPUT, &set->form->site,
                        "the count for each cell must be a whole number from 1 to %d, but is %g",
                        COURANT_MOST_PER_CELL, per_cell);
    const CourantBox cells = domain_points(&run->domain, 0);
    Seeding seeding = {.run = run,
                       .set = set,
                       .seeds = {.domain = &run->domain,
                                 .key = set->form->seed,
                                 .per_cell = (int64_t)per_cell,
                                 .strata = run_allocate(run, (int64_t)per_cell, sizeof(Stratum)),
                                 .is_single = run->model->single_precision},
                       .candidates = box_points(&cells) * (int64_t)per_cell};
    if (!seeding.seeds.strata)
        return false;
    seeds_cut_cell(&seeding.seeds);
    const bool is_seeded = set->form->choose ? sift(&seeding) : keep_all(&seeding);
    free(seeding.seeds.strata);
    if (!is_seeded)
        return false;
    set->count = seeding.kept;
    if (!set->count)
        run_tell(run, MESSAGE_WARNING, &set->form->site, "no place in the grid qualifies, so there are no %s",
                 set->form->name);
    if (run->domain.largest_set != domain_largest_set(&run->domain))
        return sets_fit_buffers(run);
    sets_give_places(run, set, 0);
    return true;
}
