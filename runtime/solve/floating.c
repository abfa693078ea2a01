#include "runtime/solve/floating.h"

#include <string.h>

#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/operator.h"

enum { SEED = 1 };

typedef struct Survey {
    Floating *floating;
    const Space *space;
    const Pattern *pattern;
    Vector *direction, *product;
    Holding scratch;
    bool has_distant; // vars or far couplings
    Parts *parts;     // by unknown

    // Of the field that is being looked at.
    int32_t unknown;
    bool is_exact;
    double *noise_sizes; // by equation: its response to noise in the field
} Survey;

// Stencils take differences first, so a constant nearly always gives exactly 0. Single precision needs that:
// on 1500 cells, the u in laplacian(u) - u is less than one rounding of the rest.
static double rounding_level(const Space *space) {
    return space_is_single(space) ? FLT_EPSILON / 32 : 4 * DBL_EPSILON;
}

static bool counts(const Survey *survey, int32_t equation) {
    return survey->is_exact || survey->space->problem->unknowns[equation].is_field;
}

static bool measure_noise(Survey *survey) {
    const Space *space = survey->space;
    if (!operator_apply_to_noise(space, survey->is_exact, survey->unknown, SEED, survey->direction,
                                 survey->product))
        return false;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        survey->noise_sizes[i] = unknown_rms(space, i, survey->product);
    return true;
}

// Without a part, it is the whole field that is lifted.
static bool apply_to_constant(const Survey *survey, int32_t unknown, const Part *part) {
    const Space *space = survey->space;
    for (int32_t i = 0; i < space->problem->unknown_count; i++)
        unknown_fill(space, i, survey->direction, i == unknown && !part);
    if (part)
        part_add(space, part, unknown, survey->direction, 1);
    return operator_apply(space, survey->is_exact, survey->direction, survey->product);
}

static bool product_vanishes(const Survey *survey) {
    const Space *space = survey->space;
    bool is_read = false;
    for (int32_t i = 0; i < space->problem->unknown_count; i++) {
        if (!counts(survey, i))
            continue;
        if (!(unknown_rms(space, i, survey->product) <= rounding_level(space) * survey->noise_sizes[i]))
            return false;
        is_read = is_read || survey->noise_sizes[i] > 0;
    }
    return is_read;
}

// Most parts that are held at all are held by their own equation, and one product shows all of those.
static bool is_held_by_own_equation(const Survey *survey, const Part *part) {
    const Space *space = survey->space;
    const int32_t unknown = survey->unknown;
    const double squares = part_dot(space, part, unknown, survey->product, survey->product);
    return !(sqrt(squares / (double)space_point_count(space, unknown)) <=
             rounding_level(space) * survey->noise_sizes[unknown]);
}

static void add_raft(const Survey *survey, const Part *part) {
    Floating *floating = survey->floating;
    Raft *raft = floating->rafts;
    for (; raft < floating->rafts + floating->raft_count; raft++)
        if (raft->part.segments == part->segments && raft->part.segment_count == part->segment_count)
            break;
    if (raft == floating->rafts + floating->raft_count) {
        *raft = (Raft){.part = *part, .unknown = survey->unknown, .source = survey->unknown};
        floating->raft_count++;
    }
    raft->floats_near = raft->floats_near || !survey->is_exact;
    raft->floats_fully = raft->floats_fully || survey->is_exact || !survey->has_distant;
    floating->has_full = floating->has_full || raft->floats_fully;
}

// Needs the product with a constant in the whole field. Parts that touch only at a corner, or across a thin
// wall, may float together and not alone: if the whole field floats, so do all that are left.
static bool try_parts(Survey *survey, bool whole_floats) {
    const Parts *parts = &survey->parts[survey->unknown];
    bool *is_held = holding_take(&survey->scratch, parts->count, sizeof(bool));
    if (!is_held)
        return false;
    int64_t rest_count = 0;
    for (int64_t i = 0; i < parts->count; i++)
        is_held[i] = is_held_by_own_equation(survey, &parts->items[i]);
    for (int64_t i = 0; i < parts->count; i++) {
        if (!is_held[i] && !apply_to_constant(survey, survey->unknown, &parts->items[i]))
            return false;
        is_held[i] = is_held[i] || !product_vanishes(survey);
        if (is_held[i])
            rest_count += parts->items[i].segment_count;
        else
            add_raft(survey, &parts->items[i]);
    }
    if (!whole_floats || rest_count == 0)
        return true;
    Segment *rest = holding_take(&survey->floating->holding, rest_count, sizeof(Segment));
    if (!rest)
        return false;
    Part joined = {.segments = rest, .segment_count = rest_count};
    for (int64_t i = 0; i < parts->count; rest += is_held[i] ? parts->items[i].segment_count : 0, i++)
        if (is_held[i])
            memcpy(rest, parts->items[i].segments, (size_t)parts->items[i].segment_count * sizeof *rest);
    if (!part_find_own(&joined, &survey->floating->holding))
        return false;
    add_raft(survey, &joined);
    return true;
}

static bool survey_field(Survey *survey, bool has_noise_sizes) {
    const Parts *parts = &survey->parts[survey->unknown];
    if ((!has_noise_sizes && !measure_noise(survey)) || !apply_to_constant(survey, survey->unknown, NULL))
        return false;
    const bool whole_floats = product_vanishes(survey);
    if (!survey->is_exact)
        survey->floating->is_floating[survey->unknown] = whole_floats;
    if (parts->count == 1 && whole_floats)
        add_raft(survey, &parts->items[0]);
    return parts->count <= 1 || try_parts(survey, whole_floats);
}

static void fill_gaps(const Space *space, int32_t unknown, Vector *probe, const Vector *other) {
    const CourantBox box = space_own_points(space, unknown);
    vector_fetch_own(probe, space, unknown);
    vector_fetch_own(other, space, unknown);
    for (int64_t k = box.low[2]; k < box.high[2]; k++)
        for (int64_t j = box.low[1]; j < box.high[1]; j++) {
            float *row = vector_address(probe, unknown, 0, j, k);
            const float *other_row = vector_address(other, unknown, 0, j, k);
            for (int64_t i = box.low[0]; i < box.high[0]; i++)
                row[i] = row[i] == 0 ? other_row[i] : row[i];
        }
    vector_publish(probe, space, unknown);
}

// In single precision, a few points in every ten million give exactly 0 by chance.
static bool probe_again(const Survey *survey) {
    const Space *space = survey->space;
    Vector other;
    const bool is_done =
        vector_open(&other, space) &&
        operator_apply_to_noise(space, true, COURANT_NONE, SEED + 1, survey->direction, &other);
    for (int32_t i = 0; is_done && i < space->problem->unknown_count; i++)
        if (space->problem->unknowns[i].is_field)
            fill_gaps(space, i, survey->product, &other);
    vector_close(&other, space);
    return is_done;
}

// An equation responds to noise in all the unknowns wherever its point is not idle.
static bool find_parts(Survey *survey) {
    const Space *space = survey->space;
    const CourantProblem *problem = space->problem;
    if (!operator_apply_to_noise(space, true, COURANT_NONE, SEED, survey->direction, survey->product) ||
        (space_is_single(space) && !probe_again(survey)))
        return false;
    int64_t most_rafts = 0;
    for (int32_t i = 0; i < problem->unknown_count; i++) {
        if (problem->unknowns[i].is_field &&
            !parts_find(&survey->parts[i], &survey->floating->holding, survey->pattern, survey->product, i))
            return false;
        most_rafts += survey->parts[i].count + 2;
    }
    if (problem->unknown_count == 1)
        survey->noise_sizes[0] = unknown_rms(space, 0, survey->product);
    survey->floating->rafts = holding_take(&survey->floating->holding, most_rafts, sizeof(Raft));
    return survey->floating->rafts != NULL;
}

static bool survey_fields(Survey *survey) {
    const CourantProblem *problem = survey->space->problem;
    const bool has_noise_sizes = problem->unknown_count == 1 && !survey->has_distant;
    for (int is_exact = 0; is_exact <= survey->has_distant; is_exact++)
        for (survey->unknown = 0; survey->unknown < problem->unknown_count; survey->unknown++) {
            survey->is_exact = is_exact;
            if (problem->unknowns[survey->unknown].is_field && !survey_field(survey, has_noise_sizes))
                return false;
        }
    return true;
}

// ---- Which equation takes the source ----

// Marks the equations in which a constant in some field that does not float is itself a source, so that a
// source there would make up for nothing. Of laplacian(a) = b and laplacian(b) = f, it is the first.
static bool mark_absorbers(Survey *survey, bool *absorbs) {
    const Space *space = survey->space;
    const CourantProblem *problem = space->problem;
    survey->is_exact = false;
    for (int32_t field = 0; field < problem->unknown_count; field++) {
        if (!problem->unknowns[field].is_field || survey->floating->is_floating[field])
            continue;
        survey->unknown = field;
        if (!measure_noise(survey) || !apply_to_constant(survey, field, NULL))
            return false;
        for (int32_t i = 0; i < problem->unknown_count; i++) {
            if (!problem->unknowns[i].is_field)
                continue;
            const double size = unknown_rms(space, i, survey->product);
            unknown_fill(space, i, survey->direction, 1);
            const double mean = unknown_dot(space, i, survey->product, survey->direction) /
                                (double)space_point_count(space, i);
            if (size > rounding_level(space) * survey->noise_sizes[i] && fabs(mean) > size / 2)
                absorbs[i] = true;
        }
    }
    return true;
}

static int32_t source_for(const Survey *survey, int32_t unknown, bool *absorbs) {
    const CourantProblem *problem = survey->space->problem;
    for (int32_t i = 0; absorbs[unknown] && i < problem->unknown_count; i++)
        if (problem->unknowns[i].is_field && !absorbs[i] && !survey->floating->is_floating[i] &&
            problem->unknowns[i].stagger == problem->unknowns[unknown].stagger) {
            absorbs[i] = true;
            return i;
        }
    return unknown;
}

static bool choose_sources(Survey *survey) {
    const Floating *floating = survey->floating;
    const int32_t count = survey->space->problem->unknown_count;
    bool *absorbs = holding_take(&survey->scratch, count, sizeof(bool));
    if (!absorbs || !mark_absorbers(survey, absorbs))
        return false;
    for (int32_t unknown = 0; unknown < count; unknown++) {
        const int32_t source =
            floating->is_floating[unknown] ? source_for(survey, unknown, absorbs) : unknown;
        for (int64_t i = 0; i < floating->raft_count; i++)
            if (floating->rafts[i].unknown == unknown)
                floating->rafts[i].source = source;
    }
    return true;
}

// ---- Volumes ----

static bool has_even_volumes(const Floating *floating, const Raft *raft) {
    const Space *space = &floating->holding.space;
    const double count = (double)part_point_count(&raft->part);
    const double mean = part_dot(space, &raft->part, raft->unknown, &floating->volumes, NULL) / count;
    const double square = part_dot(space, &raft->part, raft->unknown, &floating->volumes, &floating->volumes);
    return square / count <= mean * mean * (1 + 1e-13);
}

static bool weigh_rafts(Floating *floating) {
    const Space *space = &floating->holding.space;
    bool is_even = true;
    if (space->problem->volumes) {
        if (!vector_need(&floating->volumes, space) || !operator_volumes(space, &floating->volumes))
            return false;
        for (int64_t i = 0; is_even && i < floating->raft_count; i++)
            is_even = has_even_volumes(floating, &floating->rafts[i]);
    }
    if (is_even)
        vector_close(&floating->volumes, space);
    for (Raft *raft = floating->rafts; raft < floating->rafts + floating->raft_count; raft++)
        raft->volume = is_even ? (double)part_point_count(&raft->part)
                               : part_dot(space, &raft->part, raft->unknown, &floating->volumes, NULL);
    return true;
}

static bool conduct(Survey *survey) {
    const Space *space = survey->space;
    const int32_t count = space->problem->unknown_count;
    Floating *floating = survey->floating;
    floating->is_floating = holding_take(&floating->holding, count, sizeof(bool));
    survey->parts = holding_take(&survey->scratch, count, sizeof(Parts));
    survey->noise_sizes = holding_take(&survey->scratch, count, sizeof(double));
    if (!floating->is_floating || !survey->parts || !survey->noise_sizes)
        return false;
    if (space_field_count(space) == 0)
        return true;
    if (!find_parts(survey) || !survey_fields(survey))
        return false;
    return floating->raft_count == 0 ||
           (weigh_rafts(floating) && (space_field_count(space) == 1 || choose_sources(survey)));
}

bool floating_survey(Floating *floating, const Space *space, const Pattern *pattern,
                     Vector *const scratch[2]) {
    holding_release(&floating->holding);
    *floating = (Floating){.holding = {.space = *space}, .volumes = floating->volumes};
    Survey survey = {
        .floating = floating,
        .space = space,
        .pattern = pattern,
        .direction = scratch[0],
        .product = scratch[1],
        .scratch = {.space = *space},
        .has_distant = !space_is_sparse(space),
    };
    const bool is_done = conduct(&survey);
    holding_release(&survey.scratch);
    return is_done;
}

void floating_close(Floating *floating) {
    vector_close(&floating->volumes, &floating->holding.space);
    holding_release(&floating->holding);
}

// ---- Means ----

double raft_mean(const Floating *floating, const Raft *raft, int32_t unknown, const Vector *vector) {
    const Vector *volumes = floating->volumes.arrays ? &floating->volumes : NULL;
    return part_dot(&floating->holding.space, &raft->part, unknown, vector, volumes) / raft->volume;
}

static double take_mean(const Floating *floating, const Raft *raft, int32_t unknown, Vector *vector) {
    if (!raft->floats_fully)
        return 0;
    const double mean = raft_mean(floating, raft, unknown, vector);
    part_add(&floating->holding.space, &raft->part, unknown, vector, -mean);
    return mean;
}

void floating_take_imbalance(Floating *floating, Vector *residual) {
    for (int64_t i = 0; i < floating->raft_count; i++)
        floating->rafts[i].imbalance =
            take_mean(floating, &floating->rafts[i], floating->rafts[i].source, residual);
}

void floating_balance(const Floating *floating, Vector *product) {
    for (int64_t i = 0; i < floating->raft_count; i++)
        take_mean(floating, &floating->rafts[i], floating->rafts[i].source, product);
}

double floating_keep_means(const Floating *floating, Vector *step) {
    double largest = 0;
    for (int64_t i = 0; i < floating->raft_count; i++)
        largest =
            fmax(largest, fabs(take_mean(floating, &floating->rafts[i], floating->rafts[i].unknown, step)));
    return largest;
}
