#include "tests/unit/lattice_support.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/solve/algebra/operator.h"
#include "runtime/time/lifetime.h"

enum { MOST_ITERATIONS = 60, AXES = COURANT_MAX_AXES };

static void *address_of(const Lattice *lattice, const CourantArray *array, const int64_t point[AXES]) {
    return storage_address(&lattice->run.storage, array, point[0], point[1], point[2]);
}

static double get(const Lattice *lattice, const CourantArray *array, const int64_t point[AXES]) {
    return storage_value(&lattice->run.storage, address_of(lattice, array, point), 0);
}

static void set(const Lattice *lattice, const CourantArray *array, const int64_t point[AXES], double value) {
    if (lattice->plan.is_single)
        *(float *)address_of(lattice, array, point) = (float)value;
    else
        *(double *)address_of(lattice, array, point) = value;
}

// Visits a box with x running fastest, from its first point. Returns false after the last.
static bool advance(const CourantBox *box, int64_t point[AXES]) {
    for (int axis = 0; axis < AXES; axis++) {
        if (++point[axis] < box->high[axis])
            return true;
        point[axis] = 0;
    }
    return false;
}

static bool step_within(const Lattice *lattice, const CourantBox *box, const int32_t offset[AXES],
                        int64_t point[AXES]) {
    for (int axis = 0; axis < AXES; axis++) {
        point[axis] += offset[axis];
        if (lattice->plan.edges[axis] == EDGE_PERIODIC)
            point[axis] = index_wrap(point[axis], box->high[axis]);
        else if (point[axis] < 0 || point[axis] >= box->high[axis])
            return false;
    }
    return true;
}

bool lattice_step(const Lattice *lattice, int32_t field, const int32_t offset[AXES], int64_t point[AXES]) {
    const CourantBox box = space_points(&lattice->space, field);
    return step_within(lattice, &box, offset, point);
}

static int32_t tangent(CourantContext *context) {
    Lattice *lattice = (Lattice *)context;
    lattice->product_count++;
    CourantBox boxes[LATTICE_FIELDS];
    for (int32_t field = 0; field < lattice->problem.unknown_count; field++)
        boxes[field] = space_points(&lattice->space, field);
    for (int32_t field = 0; field < lattice->problem.unknown_count; field++) {
        int64_t point[AXES] = {0};
        int64_t n = 0;
        do {
            double sum = 0;
            for (int32_t i = 0; i < lattice->problem.coupling_count; i++) {
                const CourantCoupling *coupling = &lattice->couplings[i];
                int64_t read[AXES] = {point[0], point[1], point[2]};
                if (coupling->row == field &&
                    step_within(lattice, &boxes[coupling->column], coupling->offset, read))
                    sum +=
                        lattice->coefficients[i][n] *
                        get(lattice, &context->buffers[lattice->unknowns[coupling->column].direction], read);
            }
            set(lattice, &context->buffers[lattice->unknowns[field].result], point, sum);
        } while (n++, advance(&boxes[field], point));
    }
    return 0;
}

static int32_t setup(CourantContext *context) {
    const Lattice *lattice = (const Lattice *)context;
    for (int axis = 0; axis < lattice->model.axis_count; axis++) {
        context->slots[COURANT_SLOT_HIGH + axis] = 1;
        context->slots[COURANT_SLOT_CELLS + axis] = (double)lattice->plan.cells[axis];
    }
    context->slots[COURANT_SLOT_MAX_STEP] = INFINITY;
    context->slots[COURANT_SLOT_ABSOLUTE] = NAN;
    context->slots[COURANT_SLOT_TOLERANCE] = 1e-6;
    return 0;
}

static void describe(Lattice *lattice) {
    const LatticePlan *plan = &lattice->plan;
    lattice->model = (CourantModel){
        .abi_version = COURANT_ABI_VERSION,
        .slot_count = COURANT_FIXED_SLOTS,
        .borrowed_count = 2 * LATTICE_FIELDS,
        .single_precision = plan->is_single,
        .setup = setup,
    };
    for (int axis = 0; axis < AXES && plan->cells[axis] > 0; axis++)
        lattice->model.axes[lattice->model.axis_count++] =
            (CourantAxis){.name = "x", .halo = 1, .periodic = plan->edges[axis] == EDGE_PERIODIC};
    lattice->problem = (CourantProblem){
        .unknowns = lattice->unknowns,
        .couplings = lattice->couplings,
        .unknown_count = plan->field_count > 0 ? plan->field_count : 1,
        .tangent = tangent,
        .far_slot = COURANT_NONE,
    };
    for (int32_t field = 0; field < LATTICE_FIELDS; field++) {
        lattice->unknowns[field] = (CourantUnknown){.name = "u",
                                                    .stagger = plan->staggers[field],
                                                    .is_field = true,
                                                    .direction = 2 * field,
                                                    .result = 2 * field + 1};
        lattice->is_floating[field] = plan->is_floating;
    }
}

Lattice *lattice_open(LatticePlan plan) {
    Lattice *lattice = calloc(1, sizeof *lattice);
    assert_non_null(lattice);
    lattice->plan = plan;
    describe(lattice);
    assert_true(run_prepare(&lattice->run, &lattice->model, &toy_listener,
                            &(Plan){.threads = plan.threads > 0 ? plan.threads : 1}) &&
                run_initialize(&lattice->run));
    lattice->space = (Space){.run = &lattice->run, .problem = &lattice->problem};
    lattice->making = (Making){.space = &lattice->space, .is_floating = lattice->is_floating};
    for (int i = 0; i < 2; i++) {
        assert_true(vector_open(&lattice->scratch[i], &lattice->space));
        lattice->making.scratch[i] = &lattice->scratch[i];
    }
    return lattice;
}

void lattice_close(Lattice *lattice) {
    for (int i = 0; i < 2; i++)
        vector_close(&lattice->scratch[i], &lattice->space);
    for (int32_t i = 0; i < lattice->problem.coupling_count; i++)
        free(lattice->coefficients[i]);
    assert_int_equal(run_close(&lattice->run), STATUS_DONE);
    free(lattice);
}

double *lattice_coefficient(Lattice *lattice, CourantCoupling coupling, const int64_t point[AXES]) {
    const CourantBox box = space_points(&lattice->space, coupling.row);
    int32_t i = 0;
    while (i < lattice->problem.coupling_count &&
           memcmp(&lattice->couplings[i], &coupling, sizeof coupling) != 0)
        i++;
    if (i == lattice->problem.coupling_count) {
        assert_true(i < LATTICE_COUPLINGS);
        lattice->couplings[lattice->problem.coupling_count++] = coupling;
        lattice->coefficients[i] = run_allocate(&lattice->run, box_points(&box), sizeof(double));
    }
    return &lattice->coefficients[i][point[0] + box.high[0] * (point[1] + box.high[1] * point[2])];
}

// The place of a point, moved by some cells along one axis.
static double sample(const Lattice *lattice, Profile *profile, double otherwise, const int64_t point[AXES],
                     int axis, double cells) {
    double x[AXES] = {0.5, 0.5, 0.5};
    for (int n = 0; n < lattice->model.axis_count; n++) {
        const double length = (double)lattice->plan.cells[n];
        const double index = (double)point[n] + 0.5 + (n == axis ? cells : 0);
        x[n] = (lattice->plan.edges[n] == EDGE_PERIODIC ? fmod(index + length, length) : index) / length;
    }
    return profile ? profile(x, axis) : otherwise;
}

static void add_face(Lattice *lattice, int32_t field, const Transport *transport, const int64_t point[AXES],
                     int axis, int side) {
    const double cells = (double)lattice->plan.cells[axis];
    const double volume = sample(lattice, transport->volume, 1, point, 0, 0);
    const double inflow = -side * sample(lattice, transport->drift, 0, point, axis, 0.5 * side) * cells;
    const double conductance =
        sample(lattice, transport->conductivity, 1, point, axis, 0.5 * side) * cells * cells;
    const double link = (conductance + (transport->is_upwind ? fmax(0, inflow) : inflow / 2)) / volume;
    CourantCoupling coupling = {.row = field, .column = field};
    double *diagonal = lattice_coefficient(lattice, coupling, point);
    coupling.offset[axis] = side;
    int64_t other[AXES] = {point[0], point[1], point[2]};
    const bool is_inside = lattice_step(lattice, field, coupling.offset, other);
    if (is_inside && sample(lattice, transport->is_hole, 0, other, 0, 0) == 0) {
        *diagonal += link;
        *lattice_coefficient(lattice, coupling, point) -= link;
    } else if (lattice->plan.edges[is_inside ? 0 : axis] == EDGE_FIXED) {
        *diagonal += 2 * fabs(link) * copysign(1, volume);
    }
}

void lattice_add_transport(Lattice *lattice, int32_t field, Transport transport) {
    const CourantBox box = space_points(&lattice->space, field);
    int64_t point[AXES] = {0};
    do {
        if (sample(lattice, transport.is_hole, 0, point, 0, 0) != 0)
            continue;
        *lattice_coefficient(lattice, (CourantCoupling){.row = field, .column = field}, point) +=
            transport.mass / sample(lattice, transport.volume, 1, point, 0, 0);
        for (int face = 0; face < 2 * lattice->model.axis_count; face++)
            add_face(lattice, field, &transport, point, face / 2, face % 2 == 0 ? -1 : 1);
    } while (advance(&box, point));
}

static double next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return ldexp((double)(*state >> 11), -52) - 1;
}

void lattice_fill(Lattice *lattice, Vector *vector, uint64_t seed, bool is_source) {
    Vector *filled = is_source ? &lattice->scratch[0] : vector;
    for (int32_t field = 0; field < lattice->problem.unknown_count; field++) {
        const CourantBox box = space_points(&lattice->space, field);
        const double longest = (double)index_max(box.high[0], index_max(box.high[1], box.high[2]));
        int64_t point[AXES] = {0};
        do {
            double smooth = 1;
            for (int axis = 0; axis < lattice->model.axis_count; axis++)
                smooth *= pow(sin(M_PI * ((double)point[axis] + 0.5) / (double)box.high[axis]), 2);
            const double rough = next_random(&seed);
            set(lattice, &filled->arrays[field], point,
                is_source ? smooth + rough / (longest * longest) : rough);
        } while (advance(&box, point));
    }
    if (is_source)
        assert_true(operator_apply(&lattice->space, true, filled, vector));
}

double lattice_dot(const Lattice *lattice, const Vector *a, const Vector *b) {
    double sum = 0;
    for (int32_t field = 0; field < lattice->problem.unknown_count; field++) {
        const CourantBox box = space_points(&lattice->space, field);
        int64_t point[AXES] = {0};
        do
            sum += get(lattice, &a->arrays[field], point) * get(lattice, &b->arrays[field], point);
        while (advance(&box, point));
    }
    return sum;
}

static void project_out(const Lattice *lattice, Vector *vector, const Vector *along) {
    const double share = lattice_dot(lattice, vector, along) / lattice_dot(lattice, along, along);
    for (int32_t field = 0; field < lattice->problem.unknown_count; field++) {
        const CourantBox box = space_points(&lattice->space, field);
        int64_t point[AXES] = {0};
        do
            set(lattice, &vector->arrays[field], point,
                get(lattice, &vector->arrays[field], point) -
                    share * get(lattice, &along->arrays[field], point));
        while (advance(&box, point));
    }
}

int lattice_count_iterations(Lattice *lattice, Preconditioner *preconditioner, double factor) {
    Vector *residual = &lattice->scratch[1];
    lattice_fill(lattice, residual, 1, true);
    const double aim = factor * factor * lattice_dot(lattice, residual, residual);
    Vector products[MOST_ITERATIONS];
    int count = 0;
    for (; count < MOST_ITERATIONS && !(lattice_dot(lattice, residual, residual) <= aim); count++) {
        assert_true(vector_open(&products[count], &lattice->space));
        assert_true(preconditioner->apply(preconditioner, residual, &lattice->scratch[0]));
        assert_true(operator_apply(&lattice->space, true, &lattice->scratch[0], &products[count]));
        for (int i = 0; i < count; i++)
            project_out(lattice, &products[count], &products[i]);
        project_out(lattice, residual, &products[count]);
    }
    for (int i = 0; i < count; i++)
        vector_close(&products[i], &lattice->space);
    return count;
}
