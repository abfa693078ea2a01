#include "runtime/solve/sets/elements.h"

#include "runtime/device/arrays.h"
#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/operator.h"
#include "runtime/solve/sets/definite.h"
#include "runtime/solve/sets/shares.h"

// The matrices of all the elements of one set. A point counts as an element whose only end is itself.
typedef struct Kind {
    int32_t set; // COURANT_NONE for the points
    int32_t count, batch_count, end_count, size;
    const int32_t *ends[COURANT_MAX_ENDS]; // with room for a whole batch
    int32_t *offsets;                      // by element and pair of ends, as in Pattern
    Lanes *matrices;                       // by batch, column and row, with an element in each lane
} Kind;

static const Place *points_of(const Elements *elements) {
    return elements->pattern->places;
}

// ---- Opening ----

static bool open_kind(Kind *kind, const Pattern *pattern, Holding *holding) {
    const int64_t pairs = (int64_t)kind->end_count * kind->end_count;
    kind->size = kind->end_count * pattern->places->field_count;
    kind->batch_count = (kind->count + LANES - 1) / LANES;
    kind->offsets = holding_take(holding, kind->count * pairs, sizeof(int32_t));
    kind->matrices =
        holding_take(holding, (int64_t)kind->batch_count * kind->size * kind->size, sizeof(Lanes));
    if (!kind->offsets || !kind->matrices)
        return false;
    int32_t *next = kind->offsets;
    for (int32_t e = 0; e < kind->count; e++)
        for (int i = 0; i < kind->end_count; i++)
            for (int j = 0; j < kind->end_count; j++)
                *next++ = pattern->offsets[pattern_link(pattern, kind->ends[i][e], kind->ends[j][e])];
    return true;
}

static bool open_points(Elements *elements, Holding *holding) {
    const int32_t count = points_of(elements)->point_count;
    int32_t *selves = holding_take(holding, count + LANES, sizeof(int32_t));
    for (int32_t i = 0; selves && i < count; i++)
        selves[i] = i;
    Kind *kind = &elements->kinds[elements->kind_count++];
    *kind = (Kind){.set = COURANT_NONE, .count = count, .end_count = 1, .ends = {selves}};
    return selves && open_kind(kind, elements->pattern, holding);
}

static bool open_set(Elements *elements, int32_t number, Holding *holding) {
    const DomainSet *set = &holding->space.run->domain.sets[number];
    Kind *kind = &elements->kinds[elements->kind_count++];
    *kind = (Kind){.set = number, .count = (int32_t)set->count, .end_count = set->form->end_count};
    for (int end = 0; end < kind->end_count; end++)
        kind->ends[end] = set->ends[end];
    return open_kind(kind, elements->pattern, holding);
}

bool elements_open(Elements *elements, const Pattern *pattern, Holding *holding) {
    const CourantProblem *problem = pattern->space->problem;
    const int64_t pairs = (int64_t)problem->contribution_count * pattern->places->field_count;
    *elements = (Elements){
        .pattern = pattern,
        .kinds = holding_take(holding, problem->route_count, sizeof(Kind)),
        .factors = holding_take(holding, pairs * pattern->node_count, sizeof(double)),
        .importances = holding_take(holding, pairs, sizeof(double)),
        .is_used = holding_take(holding, pairs, sizeof(bool)),
    };
    if (!elements->kinds || !elements->factors || !elements->importances || !elements->is_used ||
        !open_points(elements, holding))
        return false;
    for (int32_t i = 0; i < problem->route_count; i++)
        if (problem->routes[i].hop_count > 0 && !open_set(elements, problem->routes[i].hops[1], holding))
            return false;
    return true;
}

// ---- Measuring ----

static double *factors_of(const Elements *elements, int64_t pair) {
    return elements->factors + pair * elements->pattern->node_count;
}

// Ones in one field, or in none.
static void aim(const Elements *elements, int32_t rank, Vector *direction) {
    const Space *space = elements->pattern->space;
    const int32_t chosen = rank == COURANT_NONE ? COURANT_NONE : points_of(elements)->fields[rank];
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        unknown_fill(space, i, direction, i == chosen);
}

static bool measure_factors(const Elements *elements, Vector *const scratch[2]) {
    const Space *space = elements->pattern->space;
    const Place *points = points_of(elements);
    const CourantBox box = space_points(space, points->fields[0]);
    aim(elements, COURANT_NONE, scratch[0]);
    for (int32_t i = 0, pair = 0; i < space->problem->contribution_count; i++) {
        if (!operator_apply_half(space, space->problem->point_tangent, i, scratch[0], scratch[1]))
            return false;
        for (int32_t rank = 0; rank < points->field_count; rank++, pair++) {
            elements->importances[pair] = 0;
            elements->is_used[pair] = unknown_dot(space, points->fields[rank], scratch[1], scratch[1]) != 0;
            if (elements->is_used[pair])
                storage_read(&scratch[1]->storage, &scratch[1]->arrays[points->fields[rank]], &box,
                             factors_of(elements, pair));
        }
    }
    return true;
}

static Lanes *entry_of(const Kind *kind, int64_t batch, int row, int column) {
    return &kind->matrices[(batch * kind->size + column) * kind->size + row];
}

// What lies beyond the last element may be anything.
INLINED Lanes load_batch(const Kind *kind, bool is_single, const void *row, int64_t batch) {
    Lanes lanes = load_lanes(is_single, row, batch * LANES);
    for (int64_t lane = kind->count - batch * LANES; lane < LANES; lane++)
        lanes[lane] = 0;
    return lanes;
}

INLINED Lanes at_ends(const double *numbers, int64_t stride, const int32_t *ends) {
    return (Lanes){numbers[ends[0] * stride], numbers[ends[1] * stride], numbers[ends[2] * stride],
                   numbers[ends[3] * stride]};
}

static void keep_point_column(const Elements *elements, int32_t column, const Vector *product) {
    const Space *space = elements->pattern->space;
    const Kind *kind = elements->kinds;
    for (int32_t row = 0; row < kind->size; row++) {
        const int32_t unknown = points_of(elements)->fields[row];
        vector_fetch(product, space, unknown);
        const void *values = vector_address(product, unknown, 0, 0, 0);
        for (int64_t batch = 0; batch < kind->batch_count; batch++)
            *entry_of(kind, batch, row, column) = load_batch(kind, space_is_single(space), values, batch);
    }
}

// One contribution to one entry of every matrix of a kind.
typedef struct Addend {
    const void *values;
    const double *factors;
    const int32_t *ends;
    bool is_single, is_first;
} Addend;

// Gives the sum of the squares.
VECTORIZED static double add_entries(const Kind *kind, int row, int column, const Addend *addend) {
    Lanes squares = {0};
    for (int64_t batch = 0; batch < kind->batch_count; batch++) {
        const Lanes factor = at_ends(addend->factors, 1, addend->ends + batch * LANES);
        // An element may well be NaN where all its ends are idle.
        const Lanes part =
            (Lanes)((Mask)(factor * load_batch(kind, addend->is_single, addend->values, batch)) &
                    (factor != 0));
        Lanes *entry = entry_of(kind, batch, row, column);
        *entry = addend->is_first ? part : *entry + part;
        squares += part * part;
    }
    return squares[0] + squares[1] + squares[2] + squares[3];
}

static void keep_entry(const Elements *elements, const Kind *kind, int row, int column) {
    const Space *space = elements->pattern->space;
    const int32_t field_count = points_of(elements)->field_count;
    Addend addend = {
        .ends = kind->ends[row / field_count], .is_single = space_is_single(space), .is_first = true};
    for (int32_t i = 0; i < space->problem->contribution_count; i++) {
        const CourantContribution *contribution = &space->problem->contributions[i];
        const int64_t pair = (int64_t)i * field_count + row % field_count;
        if (contribution->set != kind->set || contribution->end != row / field_count ||
            !elements->is_used[pair])
            continue;
        const CourantArray *array = &space->run->context.buffers[contribution->buffer];
        storage_fetch(&space->run->storage, array, &(CourantBox){.high = {kind->count, 1, 1}});
        addend.values = array->origin;
        addend.factors = factors_of(elements, pair);
        elements->importances[pair] += add_entries(kind, row, column, &addend);
        addend.is_first = false;
    }
    for (int64_t batch = 0; addend.is_first && batch < kind->batch_count; batch++)
        *entry_of(kind, batch, row, column) = (Lanes){0};
}

static bool measure_columns(const Elements *elements, int32_t rank, Vector *const scratch[2]) {
    const Space *space = elements->pattern->space;
    const Kind *const last = elements->kinds + elements->kind_count;
    int32_t most_ends = 0;
    for (const Kind *kind = elements->kinds; kind < last; kind++)
        most_ends = (int32_t)index_max(most_ends, kind->end_count);
    aim(elements, rank, scratch[0]);
    if (!operator_apply_half(space, space->problem->point_tangent, COURANT_NONE, scratch[0], scratch[1]))
        return false;
    keep_point_column(elements, rank, scratch[1]);
    for (int32_t end = 0; end < most_ends; end++) {
        if (!operator_apply_half(space, space->problem->element_tangent, end, scratch[0], scratch[1]))
            return false;
        for (const Kind *kind = elements->kinds + 1; kind < last; kind++)
            for (int row = 0; end < kind->end_count && row < kind->size; row++)
                keep_entry(elements, kind, row, end * points_of(elements)->field_count + rank);
    }
    return true;
}

bool elements_measure(const Elements *elements, Vector *const scratch[2]) {
    if (!measure_factors(elements, scratch))
        return false;
    for (int32_t rank = 0; rank < points_of(elements)->field_count; rank++)
        if (!measure_columns(elements, rank, scratch))
            return false;
    return true;
}

// ---- Weights ----

// The components of a field share theirs. COURANT_NONE if nothing contributes to any.
static int64_t chief_pair(const Elements *elements, int32_t rank) {
    const CourantProblem *problem = elements->pattern->space->problem;
    const Place *points = points_of(elements);
    const int32_t family = problem->unknowns[points->fields[rank]].family;
    int64_t chief = COURANT_NONE;
    for (int64_t pair = 0; pair < (int64_t)problem->contribution_count * points->field_count; pair++)
        if (elements->is_used[pair] &&
            problem->unknowns[points->fields[pair % points->field_count]].family == family &&
            (chief == COURANT_NONE || elements->importances[pair] > elements->importances[chief]))
            chief = pair;
    return chief;
}

// One component may be pinned where the others are not, and so has no factor to lend them.
static void weigh_field(const Elements *elements, int32_t rank, double *weights) {
    const Place *points = points_of(elements);
    const int64_t chief = chief_pair(elements, rank);
    const int64_t pair_count =
        (int64_t)elements->pattern->space->problem->contribution_count * points->field_count;
    for (int64_t i = 0; i < points->point_count; i++) {
        double factor = chief == COURANT_NONE ? 0 : factors_of(elements, chief)[i];
        for (int64_t pair = rank; factor == 0 && pair < pair_count; pair += points->field_count)
            factor = elements->is_used[pair] ? factors_of(elements, pair)[i] : 0;
        weights[i * points->field_count + rank] = factor == 0 ? 1 : 1 / fabs(factor);
    }
}

void elements_weigh(const Elements *elements, double *weights) {
    for (int32_t rank = 0; rank < points_of(elements)->field_count; rank++)
        weigh_field(elements, rank, weights);
}

INLINED Lanes weights_of_row(const Kind *kind, const double *weights, int64_t batch, int row) {
    const int field_count = kind->size / kind->end_count;
    return at_ends(weights + row % field_count, field_count, kind->ends[row / field_count] + batch * LANES);
}

double elements_trace(const Elements *elements, const double *weights) {
    Lanes trace = {0};
    for (const Kind *kind = elements->kinds; kind < elements->kinds + elements->kind_count; kind++)
        for (int64_t batch = 0; batch < kind->batch_count; batch++)
            for (int i = 0; i < kind->size; i++)
                trace += weights_of_row(kind, weights, batch, i) * *entry_of(kind, batch, i, i);
    return trace[0] + trace[1] + trace[2] + trace[3];
}

typedef struct Squares {
    double skew, whole;
} Squares;

VECTORIZED static void add_squares(const Kind *kind, const double *weights, Squares *sums) {
    Lanes skew = {0}, whole = {0}, scales[MOST_DEFINITE_SIZE];
    for (int64_t batch = 0; batch < kind->batch_count; batch++)
        for (int i = 0; i < kind->size; i++) {
            scales[i] = weights_of_row(kind, weights, batch, i);
            for (int j = 0; j <= i; j++) {
                const Lanes below = scales[i] * *entry_of(kind, batch, i, j);
                const Lanes above = scales[j] * *entry_of(kind, batch, j, i);
                skew += (below - above) * (below - above);
                whole += below * below + above * above;
            }
        }
    sums->skew += skew[0] + skew[1] + skew[2] + skew[3];
    sums->whole += whole[0] + whole[1] + whole[2] + whole[3];
}

// The points' own matrices may be small beside the elements', and yet rule all smooth changes.
double elements_asymmetry(const Elements *elements, const double *weights) {
    Squares sums = {0};
    add_squares(elements->kinds, weights, &sums);
    const double at_points = sums.skew / sums.whole;
    for (int32_t i = 1; i < elements->kind_count; i++)
        add_squares(&elements->kinds[i], weights, &sums);
    return sqrt(fmax(at_points, sums.skew / sums.whole));
}

// ---- Assembling ----

typedef struct Assembly {
    const Pattern *pattern;
    const Kind *kind;
    const double *weights;
    double *values;
} Assembly;

// A point's own matrix has the mass in it, and must not come out singular.
VECTORIZED static void mend_share(void *argument, int share, int share_count) {
    const Assembly *assembly = argument;
    const Kind *kind = assembly->kind;
    const Range range = range_of_share(kind->batch_count, share, share_count);
    for (int64_t batch = range.first; batch < range.end; batch++) {
        for (int row = 0; row < kind->size; row++) {
            const Lanes scale = weights_of_row(kind, assembly->weights, batch, row);
            for (int column = 0; column < kind->size; column++)
                *entry_of(kind, batch, row, column) *= scale;
        }
        make_definite(entry_of(kind, batch, 0, 0), kind->end_count, kind->size / kind->end_count,
                      kind->set == COURANT_NONE);
    }
}

static void add_rows_of_end(const Assembly *assembly, int64_t element, int end) {
    const Kind *kind = assembly->kind;
    const int64_t field_count = kind->size / kind->end_count;
    const int32_t *offsets = kind->offsets + (element * kind->end_count + end) * kind->end_count;
    const int32_t *starts = assembly->pattern->starts + kind->ends[end][element] * field_count;
    const int64_t length = starts[1] - starts[0];
    const double *from =
        (const double *)entry_of(kind, element / LANES, end * (int)field_count, 0) + element % LANES;
    for (int other = 0; other < kind->end_count; other++)
        for (int64_t column = 0; column < field_count; column++, from += (int64_t)kind->size * LANES) {
            double *to = assembly->values + starts[0] + offsets[other] + column;
            for (int64_t row = 0; row < field_count; row++)
                to[row * length] += from[row * LANES];
        }
}

// Each share has its own rows, so the order of the sums does not depend on their number.
static void add_share(void *argument, int share, int share_count) {
    const Assembly *assembly = argument;
    const Kind *kind = assembly->kind;
    const Range range = range_of_share(assembly->pattern->node_count, share, share_count);
    for (int64_t element = 0; element < kind->count; element++)
        for (int end = 0; end < kind->end_count; end++)
            if (kind->ends[end][element] >= range.first && kind->ends[end][element] < range.end)
                add_rows_of_end(assembly, element, end);
}

void elements_assemble_definite(const Elements *elements, const double *weights, double *values) {
    const Pattern *pattern = elements->pattern;
    memset(values, 0, (size_t)pattern->starts[pattern->size] * sizeof *values);
    for (const Kind *kind = elements->kinds; kind < elements->kinds + elements->kind_count; kind++) {
        Assembly assembly = {pattern, kind, weights, values};
        const double entries = (double)kind->count * kind->size * kind->size;
        if (weights)
            share_out(pattern->space, mend_share, &assembly, entries * kind->size);
        share_out(pattern->space, add_share, &assembly, 4 * entries);
    }
}

void elements_assemble(const Elements *elements, double *values) {
    elements_assemble_definite(elements, NULL, values);
}

bool elements_can_be_definite(const Elements *elements) {
    for (int32_t i = 0; i < elements->kind_count; i++)
        if (elements->kinds[i].size > MOST_DEFINITE_SIZE)
            return false;
    return true;
}
