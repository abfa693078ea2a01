#include "compiler/commands/explain/weights.h"

#include <stdlib.h>

#include "runtime/solve/algebra/operator.h"

enum { MOST_SAMPLES = 32, MOST_TRIES = 8 * MOST_SAMPLES };

typedef struct Impulse {
    int32_t column;
    int32_t offset[COURANT_MAX_AXES];
} Impulse;

typedef struct Probe {
    Arena *arena;
    const Space *space;
    const Domain *domain;
    const Grid *grid;
    LIST(Impulse) impulses;
    int64_t reach[COURANT_MAX_AXES];
    Vector direction, product;
} Probe;

static bool is_on_grid(const CourantUnknown *unknown) {
    return !courant_set_of(unknown->stagger);
}

static void list_impulses(Probe *probe) {
    const CourantProblem *problem = probe->space->problem;
    Table seen = {0};
    for (const CourantCoupling *each = problem->couplings;
         each < problem->couplings + problem->coupling_count; each++) {
        const Impulse impulse = {each->column, {each->offset[0], each->offset[1], each->offset[2]}};
        if (!is_on_grid(&problem->unknowns[each->row]) || !is_on_grid(&problem->unknowns[each->column]))
            continue;
        if (table_add(probe->arena, &seen, &impulse, sizeof impulse))
            PUSH(probe->arena, probe->impulses, impulse);
        for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
            probe->reach[axis] = index_max(probe->reach[axis], abs(each->offset[axis]));
    }
}

static double coordinate_of(const Probe *probe, int axis, CourantStagger stagger, int64_t index) {
    return probe->domain->axes[axis].coordinates.straight[(stagger & axis_bit(axis)) != 0][index];
}

// ---- Where to look ----

static bool has_room(const Domain *domain) {
    for (int axis = 0; axis < domain->axis_count; axis++)
        if (domain->axes[axis].cells <= 2 * domain->axes[axis].halo)
            return false;
    return true;
}

// Multiples of irrational numbers, which start in the middle and never line up with a feature of the model.
static void choose_point(const Probe *probe, int turn, int64_t point[COURANT_MAX_AXES]) {
    static const double strides[COURANT_MAX_AXES] = {0.6180339887, 0.7548776662, 0.5698402910};
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        const int64_t cells = probe->domain->axes[axis].cells;
        const int64_t margin = index_min(probe->reach[axis] + 1, (cells - 1) / 2);
        point[axis] =
            margin + (int64_t)(fmod(0.5 + (turn * strides[axis]), 1) * (double)(cells - 2 * margin));
    }
}

static CourantBox box_around(const Probe *probe, const int64_t point[COURANT_MAX_AXES]) {
    CourantBox box = {.high = {1, 1, 1}};
    for (int axis = 0; axis < probe->domain->axis_count; axis++) {
        const int64_t margin = probe->reach[axis] + probe->domain->axes[axis].halo;
        box.low[axis] = point[axis] - margin;
        box.high[axis] = point[axis] + margin + 1;
    }
    return box;
}

static bool is_near_hole(const Probe *probe, const int64_t centre[COURANT_MAX_AXES]) {
    const CourantBox around = box_around(probe, centre);
    const CourantBox cells = domain_points(probe->domain, 0);
    const CourantBox box = box_overlap(&around, &cells);
    EACH (hole, probe->grid->holes)
        for (int64_t n = 0; term_is_formula(hole->covers) && n < box_points(&box); n++) {
            int64_t point[COURANT_MAX_AXES];
            double position[COURANT_MAX_AXES] = {0};
            box_point(&box, n, point);
            for (int axis = 0; axis < probe->domain->axis_count; axis++)
                position[axis] = coordinate_of(probe, axis, 0, point[axis]);
            if (term_value_at(hole->covers, position) != 0)
                return true;
        }
    return false;
}

// ---- Looking ----

static Weight weight_at(const Probe *probe, int32_t row, const Impulse *impulse,
                        const int64_t point[COURANT_MAX_AXES]) {
    const CourantUnknown *unknowns = probe->space->problem->unknowns;
    const CourantStagger own = unknowns[row].stagger, other = unknowns[impulse->column].stagger;
    Weight weight = {.column = impulse->column, .value = vector_get(&probe->product, row, point)};
    for (int axis = 0; axis < probe->domain->axis_count; axis++) {
        const int32_t offset = impulse->offset[axis];
        weight.halves[axis] = (2 * offset) + ((own & axis_bit(axis)) != 0) - ((other & axis_bit(axis)) != 0);
        weight.distance[axis] = coordinate_of(probe, axis, other, point[axis] + offset) -
                                coordinate_of(probe, axis, own, point[axis]);
    }
    return weight;
}

static bool strike(Probe *probe, const Impulse *impulse, const int64_t point[COURANT_MAX_AXES],
                   Sample *sample) {
    const CourantProblem *problem = probe->space->problem;
    const CourantBox own = space_points(probe->space, impulse->column);
    int64_t struck[COURANT_MAX_AXES];
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++) {
        struck[axis] = point[axis] + impulse->offset[axis];
        if (struck[axis] < own.low[axis] || struck[axis] >= own.high[axis])
            return true;
    }
    vector_set(&probe->direction, impulse->column, struck, 1);
    const bool is_applied = operator_apply(probe->space, false, &probe->direction, &probe->product);
    vector_set(&probe->direction, impulse->column, struck, 0);
    for (int32_t row = 0; is_applied && row < problem->unknown_count; row++)
        if (problem->unknowns[row].is_field && is_on_grid(&problem->unknowns[row]) &&
            vector_get(&probe->product, row, point) != 0)
            PUSH(probe->arena, sample->rows[row].weights, weight_at(probe, row, impulse, point));
    return is_applied;
}

static bool take_sample(Probe *probe, const int64_t point[COURANT_MAX_AXES], Sample *sample) {
    const CourantProblem *problem = probe->space->problem;
    *sample = (Sample){.rows = NEW_ARRAY(probe->arena, Row, problem->unknown_count)};
    for (int axis = 0; axis < probe->domain->axis_count; axis++) {
        sample->widths[axis] =
            coordinate_of(probe, axis, ~0U, point[axis] + 1) - coordinate_of(probe, axis, ~0U, point[axis]);
        for (int32_t row = 0; row < problem->unknown_count; row++)
            sample->rows[row].position[axis] =
                coordinate_of(probe, axis, problem->unknowns[row].stagger, point[axis]);
    }
    Device *device = &probe->space->run->device;
    const CourantBox window = box_around(probe, point);
    device->window = &window;
    bool went_well = true;
    EACH (impulse, probe->impulses)
        went_well = went_well && strike(probe, impulse, point, sample);
    device->window = NULL;
    return went_well;
}

static bool take_samples(Probe *probe, Samples *samples) {
    Table visited = {0};
    for (int turn = 0; turn < MOST_TRIES && samples->count < MOST_SAMPLES; turn++) {
        int64_t point[COURANT_MAX_AXES] = {0};
        choose_point(probe, turn, point);
        if (!table_add(probe->arena, &visited, point, sizeof point) || is_near_hole(probe, point))
            continue;
        Sample sample;
        if (!take_sample(probe, point, &sample))
            return false;
        PUSH(probe->arena, *samples, sample);
    }
    return true;
}

bool weights_measure(Arena *arena, const Space *space, const Grid *grid, Samples *samples) {
    *samples = (Samples){0};
    if (space_field_count(space) == 0 || !space->run->domain.axis_count || !has_room(&space->run->domain))
        return true;
    Probe probe = {.arena = arena, .space = space, .domain = &space->run->domain, .grid = grid};
    list_impulses(&probe);
    const bool went_well = vector_open(&probe.direction, space) && vector_open(&probe.product, space) &&
                           take_samples(&probe, samples);
    vector_close(&probe.product, space);
    vector_close(&probe.direction, space);
    return went_well;
}
