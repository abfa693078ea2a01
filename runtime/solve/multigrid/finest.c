#include "runtime/solve/multigrid/finest.h"

#include <string.h>

#include "runtime/solve/multigrid/floats.h"
#include "runtime/solve/multigrid/held.h"
#include "runtime/solve/multigrid/wide.h"

enum { COST_PER_FIELD = 12, MOST_READINGS = 6, BLIND_EXPONENT = 150 };

static const float least_readable = 1e-20F, most_readable = 1e30F; // of a field's largest coefficient
static const float least_handy = 1e-9F, most_handy = 1e9F;         // the same, for all that follows
static const float least_diagonal = 1e-4F;                         // against the couplings of its row

// What the rows of one field's equation were found to hold.
typedef struct Findings {
    _Atomic float largest, largest_foreign; // in its own block, and in the others
    atomic_bool has_positive, has_negative,
        has_hollow;        // of diagonals; a hollow one is 0 in a row that is not
    atomic_bool has_alone; // a row that reads no other point of its own field
} Findings;

typedef struct Inspection {
    Finest *finest;
    float rounding; // of the Jacobian's product, against the sizes of its terms
    Findings findings[MOST_FIELDS];
    double factors[MOST_FIELDS];
    atomic_bool is_lopsided[MOST_FIELDS], is_lopsided_across; // a field's own block, and any other
} Inspection;

// Clears the sums that are only rounding, and gives the size of each equation's couplings.
VECTORIZED static void tidy_sums(const Block *block, int64_t at, int64_t width, float rounding, float *sizes,
                                 float *centres) {
    const float *links[ENTRIES];
    int count = 0;
    for (int entry = 0; entry < ENTRIES; entry++)
        if (block->entries[entry] && entry != CENTRE)
            links[count++] = block->entries[entry] + at;
    float *sums = block->sums + at;
    for (int64_t i = 0; i < width; i += LANE_COUNT) {
        Lanes size = {0};
        Lanes total = {0};
        for (int n = 0; n < count; n++) {
            size += MAGNITUDE(LOAD(links[n] + i));
            total += LOAD(links[n] + i);
        }
        const Lanes sum = ONLY(~(MAGNITUDE(LOAD(sums + i)) <= rounding * size), LOAD(sums + i));
        STORE(sums + i, sum);
        STORE(sizes + i, size + MAGNITUDE(sum));
        STORE(centres + i, sum - total);
    }
}

static void note(atomic_bool *flag, bool is_so) {
    if (is_so && !atomic_load_explicit(flag, memory_order_relaxed))
        *flag = true;
}

// `sizes` are those of a block of the equation, and `least` is the share of them that a diagonal must reach.
VECTORIZED static void note_signs(Findings *findings, const float *centres, const float *sums,
                                  const float *sizes, float least, int64_t length) {
    LaneMask positive = {0};
    LaneMask negative = {0};
    LaneMask hollow = {0};
    LaneMask alone = {0};
    for (int64_t i = 0; i < length; i += LANE_COUNT) {
        const LaneMask is_used = WITHIN(i, length) & (LOAD(sizes + i) != 0);
        positive |= is_used & (LOAD(centres + i) > 0);
        negative |= is_used & (LOAD(centres + i) < 0);
        hollow |= is_used & (MAGNITUDE(LOAD(centres + i)) <= least * LOAD(sizes + i));
        alone |= is_used & (MAGNITUDE(LOAD(centres + i)) == LOAD(sizes + i)) &
                 (LOAD(sums + i) == LOAD(centres + i));
    }
    note(&findings->has_positive, lanes_total(&positive) != 0);
    note(&findings->has_negative, lanes_total(&negative) != 0);
    note(&findings->has_hollow, lanes_total(&hollow) != 0);
    note(&findings->has_alone, lanes_total(&alone) != 0);
}

static void seal_block(const Block *block, const Shape *shape, int64_t j, int64_t k) {
    for (int entry = 0; entry < ENTRIES; entry++)
        if (block->entries[entry])
            shape_seal(shape, block->entries[entry], j, k);
    shape_seal(shape, block->sums, j, k);
}

static void inspect_row(void *context, const Hand *hand, int64_t j, int64_t k) {
    Inspection *inspection = context;
    const Stencil *stencil = &inspection->finest->stencil;
    const Shape *shape = &stencil->shape;
    float *sizes = hand_row(hand, 0);
    for (int row = 0; row < stencil->field_count; row++) {
        Findings *findings = &inspection->findings[row];
        for (int n = 0; n < stencil->field_count; n++) {
            const Block *block = stencil_block(stencil, row, (row + n) % stencil->field_count);
            const bool is_own = n == 0;
            if (!block->sums)
                continue;
            tidy_sums(block, shape_row(shape, j, k), shape->width, inspection->rounding, sizes,
                      hand_row(hand, is_own ? 1 : 2));
            raise_to(is_own ? &findings->largest : &findings->largest_foreign,
                     floats_largest(sizes, shape->length[X]));
            note_signs(findings, hand_row(hand, 1), block->sums + shape_row(shape, j, k), sizes,
                       is_own ? least_diagonal : 0, shape->length[X]);
            seal_block(block, shape, j, k);
        }
    }
}

// Multiplies a field's equation by its factor. A factor of 0 clears it, whatever it held.
static void multiply_row(void *context, __attribute__((unused)) const Hand *hand, int64_t j, int64_t k) {
    const Inspection *inspection = context;
    const Stencil *stencil = &inspection->finest->stencil;
    const Shape *shape = &stencil->shape;
    for (int i = 0; i < stencil->field_count * stencil->field_count; i++) {
        const Block *block = &stencil->blocks[i];
        const float factor = (float)inspection->factors[i / stencil->field_count];
        for (int entry = 0; entry <= ENTRIES && block->sums && factor != 1; entry++) {
            float *array = entry < ENTRIES ? block->entries[entry] : block->sums;
            if (!array || (entry == CENTRE && factor != 0))
                continue;
            floats_scale(array + shape_row(shape, j, k), factor, shape->width);
            shape_seal(shape, array, j, k);
        }
    }
}

static void each_row(Inspection *inspection, const Team *team, RowJob *job) {
    const Stencil *stencil = &inspection->finest->stencil;
    team_each_row(team, &stencil->shape, COST_PER_FIELD * stencil->field_count, job, inspection);
}

static void inspect(Inspection *inspection, const Team *team) {
    const Stencil *stencil = &inspection->finest->stencil;
    const Shape *shape = &stencil->shape;
    memset(inspection->findings, 0, sizeof inspection->findings);
    each_row(inspection, team, inspect_row);
    for (Findings *own = inspection->findings; own < inspection->findings + stencil->field_count; own++) {
        own->largest = slabs_max(shape, own->largest);
        own->largest_foreign = slabs_max(shape, own->largest_foreign);
        own->has_positive = slabs_any(shape, own->has_positive);
        own->has_negative = slabs_any(shape, own->has_negative);
        own->has_hollow = slabs_any(shape, own->has_hollow);
        own->has_alone = slabs_any(shape, own->has_alone);
    }
}

// The power of two by which a field's equation must be read again, or 0 if this reading will do.
static int exponent_to_read(const Findings *findings) {
    if (!isfinite(findings->largest) || !isfinite(findings->largest_foreign))
        return -BLIND_EXPONENT;
    if (findings->largest == 0)
        return findings->largest_foreign == 0 ? BLIND_EXPONENT : 0;
    const bool is_readable = findings->largest > least_readable && findings->largest < most_readable;
    return is_readable ? 0 : -ilogbf(findings->largest);
}

static bool rescale_to_read(Inspection *inspection) {
    bool has_changed = false;
    for (int field = 0; field < inspection->finest->stencil.field_count; field++) {
        const int exponent = exponent_to_read(&inspection->findings[field]);
        inspection->finest->scales[field] = ldexp(inspection->finest->scales[field], exponent);
        has_changed |= exponent != 0;
    }
    return has_changed;
}

// Coefficients must be stored before their size is known, so those beyond a float's range are read twice.
static bool read_in_range(Inspection *inspection, const Fields *fields, const Team *team, Making *making) {
    Finest *finest = inspection->finest;
    for (int reading = 0; reading < MOST_READINGS; reading++) {
        if (reading > 0)
            each_row(inspection, team, multiply_row);
        if (!probing_fill(&finest->stencil, fields, team, making, finest->scales))
            return false;
        if (probing_is_wide(fields) && !wide_finish(&finest->stencil, team))
            return making_decline(making,
                                  "its stencil is wide, and unlike that of any second-order equation");
        inspect(inspection, team);
        if (!rescale_to_read(inspection))
            return true;
    }
    return making_decline(making, "the coefficients of one equation are all 0, or not finite");
}

static bool rescale_held_rows(Inspection *inspection, const Team *team) {
    Finest *finest = inspection->finest;
    bool has_changed = false;
    for (int field = 0; field < finest->stencil.field_count; field++) {
        if (inspection->findings[field].has_alone &&
            !held_rescale(&finest->volumes[field], &finest->stencil, field, team))
            return false;
        has_changed |= finest->volumes[field].factors != NULL;
    }
    if (has_changed)
        inspect(inspection, team);
    return true;
}

static bool normalize(Inspection *inspection, const Team *team, Making *making) {
    bool has_changed = false;
    for (int field = 0; field < inspection->finest->stencil.field_count; field++) {
        const Findings *findings = &inspection->findings[field];
        if (findings->has_hollow)
            return making_decline(making, "an equation hardly reads its own unknown at its own point");
        if (findings->has_positive && findings->has_negative)
            return making_decline(making, "its diagonal has both signs");
        const bool is_handy = findings->largest > least_handy && findings->largest < most_handy;
        inspection->factors[field] =
            ldexp(findings->has_negative ? -1 : 1, is_handy ? 0 : -ilogbf(findings->largest));
        inspection->finest->scales[field] *= inspection->factors[field];
        has_changed |= inspection->factors[field] != 1;
    }
    if (has_changed)
        each_row(inspection, team, multiply_row);
    return true;
}

VECTORIZED static bool agree(const float *first, const float *second, float ratio, float within,
                             int64_t length) {
    LaneMask differs = {0};
    for (int64_t i = 0; i < length; i += LANE_COUNT) {
        const Lanes gap = LOAD(first + i) - ratio * LOAD(second + i);
        differs |= WITHIN(i, length) & ~(MAGNITUDE(gap) <= within * MAGNITUDE(LOAD(first + i)));
    }
    return lanes_total(&differs) == 0;
}

// A field's own centres need no test, and either half of its other entries tests both.
static bool is_transpose(const Inspection *inspection, const Hand *hand, int row, int column, int64_t at) {
    const Finest *finest = inspection->finest;
    const Shape *shape = &finest->stencil.shape;
    const Block *block = stencil_block(&finest->stencil, row, column);
    const Block *other = stencil_block(&finest->stencil, column, row);
    const float ratio = (float)(finest->scales[row] / finest->scales[column]);
    for (int entry = row == column ? CENTRE + 1 : 0; entry < ENTRIES; entry++) {
        const float *there = block->entries[entry];
        const float *back = other->entries[entry_opposite(entry)];
        if ((there || back) && !agree(there ? there + at : hand->team->zeros,
                                      back ? back + at + entry_shift(entry, shape) : hand->team->zeros, ratio,
                                      2 * (FLT_EPSILON + inspection->rounding), shape->length[X]))
            return false;
    }
    return true;
}

static void test_symmetry_row(void *context, const Hand *hand, int64_t j, int64_t k) {
    Inspection *inspection = context;
    const Stencil *stencil = &inspection->finest->stencil;
    for (int row = 0; row < stencil->field_count; row++)
        for (int column = row; column < stencil->field_count; column++) {
            atomic_bool *flag =
                row == column ? &inspection->is_lopsided[row] : &inspection->is_lopsided_across;
            if (!atomic_load_explicit(flag, memory_order_relaxed))
                note(flag, !is_transpose(inspection, hand, row, column, shape_row(&stencil->shape, j, k)));
        }
}

static bool use_symmetry(Inspection *inspection, const Team *team, const FinestHeaps *heaps) {
    Finest *finest = inspection->finest;
    if (finest->stencil.field_count > 1)
        stencil_complete(&finest->stencil, team);
    else
        stencil_share(&finest->stencil, 1);
    each_row(inspection, team, test_symmetry_row);
    finest->is_symmetric = !slabs_any(&finest->stencil.shape, inspection->is_lopsided_across);
    for (int field = 0; field < finest->stencil.field_count; field++) {
        inspection->is_lopsided[field] = slabs_any(&finest->stencil.shape, inspection->is_lopsided[field]);
        finest->is_symmetric &=
            !inspection->is_lopsided[field] && finest->scales[field] / finest->scales[0] > 0;
        Volumes *volumes = &finest->volumes[field];
        if (inspection->is_lopsided[field] && !volumes->factors &&
            !volumes_apply(volumes, &finest->stencil, field, team))
            return false;
        if (inspection->is_lopsided[field] && !volumes->give_symmetry)
            continue;
        block_mirror(stencil_block(&finest->stencil, field, field), &finest->stencil.shape);
        heap_release(&heaps->first_halves[field]);
    }
    return true;
}

bool finest_build(Finest *finest, const Fields *fields, const Team *team, Making *making,
                  const FinestHeaps *heaps) {
    const bool is_single = making->space->run->storage.point_size == sizeof(float);
    Inspection inspection = {.finest = finest,
                             .rounding = is_single ? 4 * FLT_EPSILON : (float)(32 * DBL_EPSILON)};
    *finest = (Finest){0};
    for (int field = 0; field < fields->count; field++)
        finest->scales[field] = 1;
    if (!probing_open(&finest->stencil, fields, heaps) || !read_in_range(&inspection, fields, team, making) ||
        !rescale_held_rows(&inspection, team) || !normalize(&inspection, team, making) ||
        !use_symmetry(&inspection, team, heaps))
        return false;
    finest->is_symmetric &= !probing_is_wide(fields);
    stencil_lean_upwind(&finest->stencil, team);
    stencil_complete(&finest->stencil, team);
    return true;
}
