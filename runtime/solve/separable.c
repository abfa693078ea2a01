#include "runtime/solve/separable.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/operator.h"

enum { SAMPLES = 600, SEED = 2 };

typedef struct Study {
    const Space *space;
    Vector *direction, *product;
    int line;
    double tolerance;

    // Impulses stand at every index along the line, so far apart that no equation reads two. Each takes one
    // of `period` turns. Turns go side by side in lanes as far as there is room, and then in further probes.
    int64_t reach[COURANT_MAX_AXES];
    int64_t period, lane_count;
    int lane_axis;
} Study;

static const DomainAxis *axis_of(const Study *study, int axis) {
    return &study->space->run->domain.axes[axis];
}

static bool list_taps(Separable *field, Holding *holding, Study *study) {
    const CourantProblem *problem = study->space->problem;
    field->offsets = holding_take(holding, problem->coupling_count, sizeof *field->offsets);
    if (!field->offsets)
        return false;
    for (int32_t i = 0; i < problem->coupling_count; i++) {
        const CourantCoupling *coupling = &problem->couplings[i];
        if (coupling->row != field->unknown || coupling->column != field->unknown)
            continue;
        memcpy(field->offsets[field->tap_count++], coupling->offset, sizeof coupling->offset);
        for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
            study->reach[axis] = index_max(study->reach[axis], abs(coupling->offset[axis]));
    }
    const int64_t rows = field->line == COURANT_NONE ? 1 : field->spans[field->line].count;
    field->coefficients = holding_take(holding, rows * field->tap_count, sizeof(double));
    return field->coefficients != NULL;
}

static bool open_field(Separable *field, int32_t unknown, Holding *holding, Study *study) {
    const CourantBox box = space_points(study->space, unknown);
    *field = (Separable){.unknown = unknown, .line = study->line};
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        field->spans[axis] = (Span){
            .count = box.high[axis],
            .is_periodic = axis_of(study, axis)->periodic || !axis_of(study, axis)->form,
            .is_on_faces = study->space->problem->unknowns[unknown].stagger >> axis & 1U,
        };
    return list_taps(field, holding, study);
}

// ---- The stencil, from impulses ----

static void plan_lanes(Study *study) {
    study->period = study->line == COURANT_NONE ? 1 : 2 * study->reach[study->line] + 1;
    study->lane_axis = study->line == 0 ? 1 : 0;
    const int64_t room =
        axis_of(study, study->lane_axis)->cells / (2 * study->reach[study->lane_axis] + 1) - 2;
    study->lane_count = index_max(1, index_min(study->period, room));
}

// Returns false if the impulse at this index along the line belongs to another probe.
static bool place_impulse(const Study *study, const Separable *field, int64_t first_turn, int64_t index,
                          int64_t point[COURANT_MAX_AXES]) {
    const int64_t lane = index % study->period - first_turn;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        point[axis] = axis == study->line ? index : field->spans[axis].count / 2;
    point[study->lane_axis] += (lane - study->lane_count / 2) * (2 * study->reach[study->lane_axis] + 1);
    return lane >= 0 && lane < study->lane_count;
}

// Returns false beyond a wall.
static bool find_reader(const Separable *field, const int64_t impulse[COURANT_MAX_AXES], int32_t tap,
                        int64_t reader[COURANT_MAX_AXES]) {
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const Span *span = &field->spans[axis];
        reader[axis] = impulse[axis] - field->offsets[tap][axis];
        if (span->is_periodic)
            reader[axis] = index_wrap(reader[axis], span->count);
        else if (reader[axis] < 0 || reader[axis] >= span->count)
            return false;
    }
    return true;
}

// On a short periodic axis several taps read one point, and share what is found there.
static double count_sharers(const Separable *field, int32_t tap) {
    double count = 0;
    for (int32_t other = 0; other < field->tap_count; other++) {
        bool is_same = true;
        for (int axis = 0; is_same && axis < COURANT_MAX_AXES; axis++) {
            const int64_t gap = field->offsets[other][axis] - field->offsets[tap][axis];
            is_same = gap == 0 || (field->spans[axis].is_periodic && llabs(gap) >= field->spans[axis].count &&
                                   gap % field->spans[axis].count == 0);
        }
        count += is_same;
    }
    return count;
}

static int64_t line_length(const Separable *field) {
    return field->line == COURANT_NONE ? 1 : field->spans[field->line].count;
}

static bool apply_jacobian(const Study *study) {
    if (!operator_apply(study->space, false, study->direction, study->product))
        return false;
    for (int32_t i = 0; i < study->space->problem->unknown_count; i++) {
        vector_fetch(study->direction, study->space, i);
        vector_fetch(study->product, study->space, i);
    }
    return true;
}

static void set_impulses(const Study *study, const Separable *field, int64_t first_turn, double height) {
    int64_t point[COURANT_MAX_AXES];
    if (!field->coefficients)
        return;
    vector_fetch(study->direction, study->space, field->unknown);
    for (int64_t index = 0; index < line_length(field); index++)
        if (place_impulse(study, field, first_turn, index, point))
            vector_set(study->direction, field->unknown, point, height);
    vector_publish(study->direction, study->space, field->unknown);
}

static void read_responses(const Study *study, const Separable *field, int64_t first_turn) {
    int64_t impulse[COURANT_MAX_AXES], reader[COURANT_MAX_AXES];
    for (int32_t tap = 0; tap < field->tap_count; tap++) {
        const double sharers = count_sharers(field, tap);
        for (int64_t index = 0; index < line_length(field); index++)
            if (place_impulse(study, field, first_turn, index, impulse) &&
                find_reader(field, impulse, tap, reader))
                separable_row(field, field->line == COURANT_NONE ? 0 : reader[field->line])[tap] =
                    vector_get(study->product, field->unknown, reader) / sharers;
    }
}

static bool probe(const Study *study, const Separable *fields) {
    const int32_t count = study->space->problem->unknown_count;
    vector_clear(study->space, study->direction);
    for (int64_t turn = 0; turn < study->period; turn += study->lane_count) {
        for (int32_t i = 0; i < count; i++)
            set_impulses(study, &fields[i], turn, 1);
        if (!apply_jacobian(study))
            return false;
        for (int32_t i = 0; i < count; i++) {
            read_responses(study, &fields[i], turn);
            set_impulses(study, &fields[i], turn, 0);
        }
    }
    return true;
}

// ---- Its shape ----

static int32_t mirrored_tap(const Separable *field, int32_t tap, int axis) {
    int32_t image[COURANT_MAX_AXES];
    memcpy(image, field->offsets[tap], sizeof image);
    image[axis] = -image[axis];
    for (int32_t other = 0; other < field->tap_count; other++)
        if (memcmp(field->offsets[other], image, sizeof image) == 0)
            return other;
    return COURANT_NONE;
}

// Whether a tap's coefficients are those of another all along the line, or are 0 for COURANT_NONE.
static bool agrees(const Study *study, const Separable *field, int32_t tap, int32_t other) {
    for (int64_t index = 0; index < line_length(field); index++) {
        const double *row = separable_row(field, index);
        if (!(fabs(row[tap] - (other == COURANT_NONE ? 0 : row[other])) <= study->tolerance * fabs(row[tap])))
            return false;
    }
    return true;
}

static bool has_shape(const Study *study, const Separable *field) {
    for (int32_t tap = 0; tap < field->tap_count; tap++) {
        const int32_t *offset = field->offsets[tap];
        const int distance = abs(offset[0]) + abs(offset[1]) + abs(offset[2]);
        if (field->line != COURANT_NONE && offset[field->line] != 0 && distance > 1 &&
            !agrees(study, field, tap, COURANT_NONE))
            return false;
        for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
            if (axis != field->line && !agrees(study, field, tap, mirrored_tap(field, tap, axis)))
                return false;
    }
    return true;
}

// ---- The walls, and the test, from noise ----

// Brings an index into the span, and gives the sign that the mirrors put on it; 0 on an odd wall's own point.
static double reflect(const Span *span, int64_t *index) {
    if (span->is_periodic) {
        *index = index_wrap(*index, span->count);
        return 1;
    }
    double sign = 1;
    while (*index < span->first || *index >= span->first + span->count) {
        const int side = *index >= span->first;
        const int64_t outward = side ? 1 : -1, last = span->first + (side ? span->count - 1 : 0);
        const bool is_odd = span->ends[side] == PARITY_ODD;
        if (span->is_on_faces && is_odd && *index == last + outward)
            return 0;
        *index = 2 * last - *index + outward * (span->is_on_faces ? 2 * is_odd : 1);
        sign = is_odd ? -sign : sign;
    }
    return sign;
}

// How far the Jacobian's product with the noise is from the stencil's at a point, beside the size of its
// terms.
static double misfit(const Study *study, const Separable *field, const int64_t point[COURANT_MAX_AXES]) {
    const double *row = separable_row(field, field->line == COURANT_NONE ? 0 : point[field->line]);
    double difference = vector_get(study->product, field->unknown, point), size = 0;
    for (int32_t tap = 0; tap < field->tap_count; tap++) {
        int64_t read[COURANT_MAX_AXES];
        double factor = row[tap];
        for (int axis = 0; factor != 0 && axis < COURANT_MAX_AXES; axis++) {
            read[axis] = point[axis] + field->offsets[tap][axis];
            factor *= axis == field->line ? 1 : reflect(&field->spans[axis], &read[axis]);
        }
        difference -= factor == 0 ? 0 : factor * vector_get(study->direction, field->unknown, read);
        size += fabs(factor);
    }
    return fabs(difference) / size;
}

static void middle_of_wall(const Study *study, const Separable *field, int axis, int side,
                           int64_t point[COURANT_MAX_AXES]) {
    const CourantBox box = space_points(study->space, field->unknown);
    for (int other = 0; other < COURANT_MAX_AXES; other++)
        point[other] = box.high[other] / 2;
    point[axis] = side ? box.high[axis] - 1 : 0;
}

static void find_idle_end(const Study *study, Separable *field, int axis, int side) {
    Span *span = &field->spans[axis];
    int64_t point[COURANT_MAX_AXES];
    middle_of_wall(study, field, axis, side, point);
    if (span->is_periodic || !span->is_on_faces || vector_get(study->product, field->unknown, point) != 0)
        return;
    span->ends[side] = PARITY_ODD;
    span->first += side == 0;
    span->count--;
}

static void find_parity(const Study *study, Separable *field, int axis, int side) {
    Span *span = &field->spans[axis];
    int64_t point[COURANT_MAX_AXES];
    middle_of_wall(study, field, axis, side, point);
    if (span->is_periodic || span->is_on_faces || axis == field->line)
        return;
    const double as_even = misfit(study, field, point);
    span->ends[side] = PARITY_ODD;
    if (as_even < misfit(study, field, point))
        span->ends[side] = PARITY_EVEN;
}

// Spread evenly over the box, but with a quarter of each index moved to the ends.
static int64_t sample_index(const Span *span, int axis, int sample) {
    static const double steps[COURANT_MAX_AXES] = {0.8191725133961645, 0.6710436067037893,
                                                   0.5497004779019703};
    const double turns = sample * steps[axis];
    const double share = (turns - (double)(int64_t)turns) * 4 / 3 - 1.0 / 6;
    return span->first + index_max(0, index_min(span->count - 1, (int64_t)(share * (double)span->count)));
}

static bool passes_test(const Study *study, Separable *field) {
    for (int wall = 0; wall < 2 * COURANT_MAX_AXES; wall++)
        find_idle_end(study, field, wall / 2, wall % 2);
    if (field->spans[0].count < 1 || field->spans[1].count < 1 || field->spans[2].count < 1)
        return false;
    for (int wall = 0; wall < 2 * COURANT_MAX_AXES; wall++)
        find_parity(study, field, wall / 2, wall % 2);
    for (int sample = 0; sample < SAMPLES; sample++) {
        int64_t point[COURANT_MAX_AXES];
        for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
            point[axis] = sample_index(&field->spans[axis], axis, sample);
        if (!(misfit(study, field, point) <= study->tolerance))
            return false;
    }
    return true;
}

// The product with a constant is far more exact than the sum of the rounded coefficients, and in single
// precision the longest waves depend on the difference.
static void mend_sums(const Study *study, const Separable *field) {
    for (int32_t centre = 0; centre < field->tap_count; centre++) {
        if (field->offsets[centre][0] || field->offsets[centre][1] || field->offsets[centre][2])
            continue;
        const int64_t first = field->line == COURANT_NONE ? 0 : field->spans[field->line].first;
        for (int64_t index = first; index < first + line_length(field); index++) {
            int64_t point[COURANT_MAX_AXES];
            place_impulse(study, field, 0, index, point);
            point[study->lane_axis] = field->spans[study->lane_axis].count / 2;
            double *row = separable_row(field, index),
                   error = vector_get(study->product, field->unknown, point);
            for (int32_t tap = 0; tap < field->tap_count; tap++)
                error -= row[tap];
            row[centre] += fabs(error) <= study->tolerance * fabs(row[centre]) ? error : 0;
        }
    }
}

static bool test_fields(const Study *study, Separable *fields, bool *fits) {
    const CourantProblem *problem = study->space->problem;
    for (int32_t i = 0; i < problem->unknown_count; i++)
        if (problem->unknowns[i].is_field)
            unknown_scatter(study->space, i, study->direction, NULL, SEED);
    if (!apply_jacobian(study))
        return false;
    for (int32_t i = 0; *fits && i < problem->unknown_count; i++)
        *fits = !problem->unknowns[i].is_field || passes_test(study, &fields[i]);
    if (!*fits || !space_is_single(study->space))
        return true;
    for (int32_t i = 0; i < problem->unknown_count; i++)
        unknown_fill(study->space, i, study->direction, problem->unknowns[i].is_field);
    if (!apply_jacobian(study))
        return false;
    for (int32_t i = 0; i < problem->unknown_count; i++)
        mend_sums(study, &fields[i]);
    return true;
}

bool separable_recognise(Separable *fields, Holding *holding, const Making *making, int line, bool *fits) {
    const CourantProblem *problem = making->space->problem;
    Study study = {.space = making->space,
                   .direction = making->scratch[0],
                   .product = making->scratch[1],
                   .line = line,
                   .tolerance = space_is_single(making->space) ? 1e-5 : 1e-11};
    for (int32_t i = 0; i < problem->unknown_count; i++)
        if (problem->unknowns[i].is_field && !open_field(&fields[i], i, holding, &study))
            return false;
    plan_lanes(&study);
    if (!probe(&study, fields))
        return false;
    *fits = true;
    for (int32_t i = 0; *fits && i < problem->unknown_count; i++)
        *fits = has_shape(&study, &fields[i]);
    return !*fits || test_fields(&study, fields, fits);
}
