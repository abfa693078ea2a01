#include "runtime/solve/multigrid/held.h"

#include <math.h>

enum { COST_PER_POINT = 16 };

typedef struct Survey {
    const Block *block;
    const Shape *shape;
    _Atomic float highest, lowest; // the sizes of the extreme diagonals of rows that are not held
    atomic_bool is_read;           // a held point, by another row
    float *factors;
} Survey;

static bool is_held(const Block *block, int64_t at) {
    for (int entry = 0; entry < ENTRIES; entry++)
        if (entry != CENTRE && block->entries[entry] && block->entries[entry][at] != 0)
            return false;
    return block->sums[at] != 0;
}

static void survey_row(void *context, __attribute__((unused)) const Hand *hand, int64_t j, int64_t k) {
    Survey *survey = context;
    const Block *block = survey->block;
    const int64_t first = shape_row(survey->shape, j, k);
    float highest = 0, lowest = 0;
    bool is_read = false;
    for (int64_t at = first; at < first + survey->shape->length[X]; at++) {
        if (is_held(block, at))
            continue;
        float centre = block->sums[at];
        for (int entry = 0; entry < ENTRIES; entry++)
            if (entry != CENTRE && block->entries[entry] && block->entries[entry][at] != 0) {
                centre -= block->entries[entry][at];
                is_read = is_read || is_held(block, at + entry_shift(entry, survey->shape));
            }
        highest = fmaxf(highest, centre);
        lowest = fmaxf(lowest, -centre);
    }
    raise_to(&survey->highest, highest);
    raise_to(&survey->lowest, lowest);
    if (is_read)
        survey->is_read = true;
}

static void choose_factors(void *context, __attribute__((unused)) const Hand *hand, int64_t j, int64_t k) {
    const Survey *survey = context;
    const float diagonal = survey->highest > survey->lowest ? survey->highest : -survey->lowest;
    const int64_t first = shape_row(survey->shape, j, k);
    for (int64_t at = first; at < first + survey->shape->length[X]; at++)
        survey->factors[at] = is_held(survey->block, at) ? diagonal / survey->block->sums[at] : 1;
    shape_seal(survey->shape, survey->factors, j, k);
}

bool held_rescale(Volumes *volumes, const Stencil *stencil, int field, const Team *team) {
    Survey survey = {.block = stencil_block(stencil, field, field), .shape = &stencil->shape};
    stencil_share(stencil, 1);
    team_each_row(team, survey.shape, COST_PER_POINT, survey_row, &survey);
    if (!slabs_any(survey.shape, survey.is_read))
        return true;
    survey.highest = slabs_max(survey.shape, survey.highest);
    survey.lowest = slabs_max(survey.shape, survey.lowest);
    *volumes = (Volumes){.heap = heap_for(team->space)};
    volumes->factors = survey.factors = shape_array(survey.shape, &volumes->heap);
    if (!survey.factors)
        return false;
    team_each_row(team, survey.shape, COST_PER_POINT, choose_factors, &survey);
    volumes_multiply(survey.factors, stencil, field, team);
    return true;
}
