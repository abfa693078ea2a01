#include "tests/unit/runtime_support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/device/arrays.h"
#include "runtime/run/unknowns.h"
#include "runtime/time/simulate.h"

Toy toy;

const Tableau toy_euler = {.name = "euler", .stages = 1, .order = 1, .b = {1}};

const Tableau toy_rk4 = {
    .name = "rk4",
    .stages = 4,
    .order = 4,
    .a = {{0}, {0.5}, {0, 0.5}, {0, 0, 1}},
    .b = {1. / 6, 1. / 3, 1. / 3, 1. / 6},
};

const Tableau toy_dopri5 = {
    .name = "dopri5",
    .stages = 7,
    .order = 5,
    .error_order = 4,
    .a = {{0},
          {1. / 5},
          {3. / 40, 9. / 40},
          {44. / 45, -56. / 15, 32. / 9},
          {19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
          {9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
          {35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84}},
    .b = {35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84},
    .b_hat = {5179. / 57600, 0, 7571. / 16695, 393. / 640, -92097. / 339200, 187. / 2100, 1. / 40},
};

// ---- Fields ----

static const int32_t state_buffers[] = {TOY_VALUE, TOY_VALUE + 1, TOY_VALUE + 2,
                                        TOY_RATE,  TOY_RATE + 1,  TOY_RATE + 2};
static const CourantExtent all_cells = {.high = {{0, true}, {0, true}, {0, true}}};

static double *address(const CourantArray *array, const int64_t at[COURANT_MAX_AXES]) {
    return (double *)array->origin + at[0] + at[1] * array->stride[0] + at[2] * array->stride[1];
}

// Beyond a wall lies the negative of the cell inside.
static double neighbour(const CourantArray *array, const int64_t at[COURANT_MAX_AXES], int axis, int side) {
    int64_t there[] = {at[0], at[1], at[2]};
    there[axis] += side;
    const bool is_outside = there[axis] < 0 || there[axis] >= (int64_t)toy.slots[COURANT_SLOT_CELLS + axis];
    return is_outside && !toy.model.axes[axis].periodic ? -*address(array, at) : *address(array, there);
}

static ToyPoint look(const CourantContext *context, const CourantArray *arrays,
                     const int64_t at[COURANT_MAX_AXES]) {
    ToyPoint point = {.t = context->slots[COURANT_SLOT_TIME]};
    for (int axis = 0; axis < COURANT_MAX_AXES && toy.model.axes[axis].name; axis++) {
        const double cells = toy.slots[COURANT_SLOT_CELLS + axis];
        point.x[axis] = context->coordinates[axis].wrapped[0][at[axis]];
        for (int i = 0; i < toy.model.state_count; i++) {
            const double behind = neighbour(&arrays[i], at, axis, -1);
            point.y[i] = *address(&arrays[i], at);
            point.laplacian[i] +=
                (behind - 2 * point.y[i] + neighbour(&arrays[i], at, axis, 1)) * cells * cells;
            point.behind[i] += axis == 0 ? (point.y[i] - behind) * cells : 0;
        }
    }
    return point;
}

static void store(ToyEquations *formula, const CourantContext *context, const CourantArray *arrays,
                  const CourantArray *targets, const CourantBox *box) {
    for (int64_t n = 0; n < box_points(box); n++) {
        int64_t at[COURANT_MAX_AXES];
        box_point(box, n, at);
        const ToyPoint point = look(context, arrays, at);
        double results[TOY_STATES] = {0};
        formula(&point, results);
        for (int i = 0; i < toy.model.state_count; i++)
            *address(&targets[i], at) = results[i];
    }
}

static int32_t rate_kernel(const CourantContext *context, const CourantArray *arrays, const CourantBox *box,
                           __attribute__((unused)) double *partials,
                           __attribute__((unused)) int32_t streaming) {
    store(toy.equations, context, arrays, arrays + TOY_STATES, box);
    return 0;
}

static int32_t field_rates(CourantContext *context) {
    for (int axis = 0; axis < toy.model.axis_count; axis++)
        for (int end = 0; toy.model.axes[axis].periodic && end < 2 * toy.model.state_count; end++) {
            CourantExtent halo = all_cells;
            halo.low[axis] = (CourantBound){end % 2 - 1, end % 2};
            halo.high[axis] = (CourantBound){end % 2, end % 2};
            courant_wrap(context, TOY_VALUE + end / 2, axis, &halo);
        }
    const CourantSweep sweep = {.kernel = rate_kernel,
                                .extent = all_cells,
                                .buffers = state_buffers,
                                .buffer_count = 2 * TOY_STATES,
                                .cost = 100};
    return courant_launch(context, &sweep);
}

// ---- Procedures ----

static int32_t setup(CourantContext *context) {
    memcpy(context->slots, toy.slots, sizeof toy.slots);
    return 0;
}

static int32_t initialize(CourantContext *context) {
    const CourantBox cells = domain_points(&run_of(context)->domain, 0);
    if (toy.first_values)
        store(toy.first_values, context, context->buffers + TOY_VALUE, context->buffers + TOY_VALUE, &cells);
    return 0;
}

static int32_t var_rates(CourantContext *context) {
    ToyPoint point = {.t = context->slots[COURANT_SLOT_TIME]};
    memcpy(point.y, context->slots + TOY_VALUE, sizeof point.y);
    toy.equations(&point, context->slots + TOY_RATE);
    return 0;
}

static void swap_with_next(CourantContext *context) {
    for (int i = 0; i < TOY_STATES; i++) {
        const double number = context->slots[TOY_VALUE + i];
        const CourantArray array = context->buffers[TOY_VALUE + i];
        context->slots[TOY_VALUE + i] = context->slots[TOY_NEXT + i];
        context->buffers[TOY_VALUE + i] = context->buffers[TOY_NEXT + i];
        context->slots[TOY_NEXT + i] = number;
        context->buffers[TOY_NEXT + i] = array;
    }
}

// `vectors` holds the old values, the new ones, and the rates of each stage.
static double increment(const double *weights, const double *vectors, int64_t length, int64_t n) {
    double sum = 0;
    for (int stage = 0; stage < toy.tableau->stages; stage++)
        sum += weights[stage] == 0 ? 0 : weights[stage] * vectors[(2 + stage) * length + n];
    return sum;
}

static void combine(const Unknowns *unknowns, const double *weights, double *vectors) {
    const double step = unknowns->run->context.slots[COURANT_SLOT_STEP];
    for (int64_t n = 0; n < unknowns->length; n++)
        vectors[unknowns->length + n] = vectors[n] + step * increment(weights, vectors, unknowns->length, n);
    unknowns_write(unknowns, vectors + unknowns->length);
}

static void estimate_errors(const Unknowns *unknowns, const double *vectors) {
    double *slots = unknowns->run->context.slots;
    const int64_t length = unknowns->length;
    for (int i = 0; i < unknowns->count; i++) {
        slots[TOY_SIZE + i] = slots[TOY_ERROR + i] = 0;
        for (int64_t n = unknowns->items[i].first; n < unknowns->items[i].first + unknowns->items[i].count;
             n++) {
            const double size = fabs(vectors[length + n]);
            const double gap = increment(toy.tableau->b, vectors, length, n) -
                               increment(toy.tableau->b_hat, vectors, length, n);
            const double error =
                fabs(slots[COURANT_SLOT_STEP] * gap) /
                (slots[TOY_ABSOLUTE + i] + slots[COURANT_SLOT_TOLERANCE] * fmax(size, fabs(vectors[n])));
            slots[TOY_SIZE + i] = fmax(slots[TOY_SIZE + i], size);
            slots[TOY_ERROR + i] =
                isnan(error) || error > slots[TOY_ERROR + i] ? error : slots[TOY_ERROR + i];
        }
    }
}

static int32_t take_stages(const Unknowns *unknowns, double *vectors) {
    CourantContext *context = &unknowns->run->context;
    const double start = context->slots[COURANT_SLOT_TIME];
    int32_t unwinds = 0;
    for (int stage = 0; stage < toy.tableau->stages && !unwinds; stage++) {
        double node = 0;
        for (int i = 0; i < stage; i++)
            node += toy.tableau->a[stage][i];
        combine(unknowns, toy.tableau->a[stage], vectors);
        context->slots[COURANT_SLOT_TIME] = start + fmin(1, node) * context->slots[COURANT_SLOT_STEP];
        unwinds = toy.model.rates(context);
        unknowns_read_rates(unknowns, vectors + (2 + stage) * unknowns->length);
    }
    context->slots[COURANT_SLOT_TIME] = start;
    return unwinds;
}

static int32_t integrate(CourantContext *context) {
    Unknowns unknowns;
    assert_true(unknowns_open(&unknowns, run_of(context), NULL));
    double *vectors = run_allocate(unknowns.run, (2 + toy.tableau->stages) * unknowns.length, sizeof(double));
    assert_non_null(vectors);
    unknowns_read(&unknowns, vectors);
    const int32_t unwinds = take_stages(&unknowns, vectors);
    combine(&unknowns, toy.tableau->b, vectors);
    if (toy.model.stepping == COURANT_STEPS_ADAPTIVE)
        estimate_errors(&unknowns, vectors);
    if (toy.model.stepping != COURANT_STEPS_CONSTANT) {
        swap_with_next(context);
        unknowns_write(&unknowns, vectors);
    }
    free(vectors);
    unknowns_close(&unknowns);
    return unwinds;
}

static int32_t advance(CourantContext *context) {
    double *slots = context->slots;
    while (slots[COURANT_SLOT_STEPS] < slots[COURANT_SLOT_LAST_STEP]) {
        if (!run_call(run_of(context), toy.model.integrate))
            return 1;
        slots[COURANT_SLOT_TIME] =
            slots[COURANT_SLOT_START] + ++slots[COURANT_SLOT_STEPS] * slots[COURANT_SLOT_STEP];
        if (!run_call(run_of(context), toy.model.after_step))
            return 1;
    }
    return 0;
}

static int32_t keep_results(CourantContext *context) {
    const Run *run = run_of(context);
    const CourantBox cells = domain_points(&run->domain, 0);
    memcpy(toy.slots, context->slots, sizeof toy.slots);
    for (int i = 0; i < TOY_STATES; i++)
        toy.largest[i] = storage_largest(&run->storage, &context->buffers[TOY_VALUE + i], &cells);
    return 0;
}

// ---- Building ----

static CourantSite site_on(int32_t line) {
    return (CourantSite){.file = "toy.pde", .text = "a line", .line = line, .column = 1};
}

void toy_create(int state_count, ToyEquations *equations, double end) {
    static const char *const names[TOY_STATES] = {"a", "b", "c"};
    toy = (Toy){.equations = equations};
    toy.model = (CourantModel){
        .abi_version = COURANT_ABI_VERSION,
        .slot_count = TOY_SLOTS,
        .buffer_count = TOY_BUFFERS,
        .grid_site = site_on(1),
        .integrate_site = site_on(2),
        .states = toy.states,
        .triggers = toy.triggers,
        .state_count = state_count,
        .setup = setup,
        .initialize = initialize,
        .advance = advance,
        .rates = equations ? var_rates : NULL,
    };
    for (int i = 0; i < state_count; i++)
        toy.states[i] = (CourantState){
            .value = {.name = names[i], .slot = TOY_VALUE + i, .buffer = COURANT_NONE},
            .site = site_on(10 + i),
            .family = i,
            .evolves = equations != NULL,
            .rate = TOY_RATE + i,
            .next = TOY_NEXT + i,
            .absolute_slot = TOY_ABSOLUTE + i,
            .size_slot = TOY_SIZE + i,
            .error_slot = TOY_ERROR + i,
        };
    toy.slots[COURANT_SLOT_END] = end;
    toy.slots[COURANT_SLOT_TOLERANCE] = 1e-6;
    toy.slots[COURANT_SLOT_ABSOLUTE] = NAN;
    toy.slots[COURANT_SLOT_MAX_STEP] = INFINITY;
    toy_add_trigger(COURANT_AT_END, 0, keep_results);
}

void toy_add_axis(int cells, bool periodic) {
    static const char *const names[COURANT_MAX_AXES] = {"x", "y", "z"};
    const int axis = toy.model.axis_count++;
    toy.model.axes[axis] =
        (CourantAxis){.name = names[axis], .halo = 1, .least_cells = 1, .periodic = periodic};
    toy.slots[COURANT_SLOT_HIGH + axis] = 1;
    toy.slots[COURANT_SLOT_CELLS + axis] = cells;
    toy.model.rates = toy.equations ? field_rates : NULL;
    for (int i = 0; i < TOY_STATES; i++) {
        toy.states[i].value.slot = COURANT_NONE;
        toy.states[i].value.buffer = TOY_VALUE + i;
    }
}

// The coefficient of z^k is b·A^(k-1)·1.
static void find_amplification(const Tableau *tableau) {
    double power[TOY_STAGES] = {1, 1, 1, 1, 1, 1, 1};
    toy.amplification[0] = 1;
    for (int k = 1; k <= tableau->stages; k++) {
        toy.amplification[k] = 0;
        for (int i = tableau->stages - 1; i >= 0; i--) {
            toy.amplification[k] += tableau->b[i] * power[i];
            power[i] = 0;
            for (int j = 0; j < i; j++)
                power[i] += tableau->a[i][j] * power[j];
        }
    }
}

void toy_use(CourantStepping stepping, const Tableau *tableau) {
    toy.model.stepping = stepping;
    toy.tableau = tableau;
    if (!tableau)
        return;
    find_amplification(tableau);
    toy.model.integrate = integrate;
    toy.model.method = (CourantMethod){
        .name = tableau->name,
        .amplification = toy.amplification,
        .amplification_count = tableau->stages + 1,
        .order = tableau->order,
        .error_order = tableau->error_order,
    };
}

void toy_use_constant(const Tableau *tableau, double step) {
    toy_use(COURANT_STEPS_CONSTANT, tableau);
    toy.slots[COURANT_SLOT_STEP] = step;
}

void toy_use_gsl(const char *name) {
    toy_use(COURANT_STEPS_GSL, NULL);
    toy.model.method.name = name;
}

CourantTrigger *toy_add_trigger(CourantTriggerKind kind, double number, CourantProcedure *body) {
    const int32_t index = toy.model.trigger_count++;
    toy.triggers[index] = (CourantTrigger){
        .kind = kind, .site = site_on(20 + index), .slot = TOY_TRIGGER + index, .body = body};
    toy.slots[TOY_TRIGGER + index] = number;
    return &toy.triggers[index];
}

void toy_add_when(CourantProcedure *condition, CourantProcedure *body) {
    CourantTrigger *trigger = toy_add_trigger(COURANT_WHEN, 0, body);
    trigger->condition = condition;
    trigger->changes_state = true;
}

// ---- Running ----

static void hear_message(void *self, MessageKind kind, const CourantSite *site, const char *text) {
    static const char *const kinds[] = {"note", "warning", "error"};
    (void)self;
    const size_t length = strlen(toy.messages);
    snprintf(toy.messages + length, sizeof toy.messages - length, "%d: %s: %s\n", site->line, kinds[kind],
             text);
}

static bool hear_print(void *self, const char *line, Error *error) {
    (void)self;
    (void)error;
    const size_t length = strlen(toy.prints);
    snprintf(toy.prints + length, sizeof toy.prints - length, "%s\n", line);
    return true;
}

static bool hear_progress(void *self, const Progress *progress, Error *error) {
    (void)self;
    (void)error;
    assert_true(progress->start <= progress->time && progress->time <= progress->end);
    return true;
}

const Listener toy_listener = {
    .message = hear_message, .print = hear_print, .progress = hear_progress, .interrupted = &toy.interrupted};

Status toy_run(void) {
    return simulate(&toy.model, &toy_listener, &(Plan){0});
}

void toy_record(double number) {
    if (toy.record_count < TOY_RECORDS)
        toy.records[toy.record_count] = number;
    toy.record_count++;
}

int32_t toy_record_time(CourantContext *context) {
    toy_record(context->slots[COURANT_SLOT_TIME]);
    return 0;
}

int32_t toy_stop(CourantContext *context) {
    return courant_report(context, &(CourantReport){.kind = COURANT_REPORT_STOP});
}

double toy_number_after(const char *words) {
    const char *found = strstr(toy.messages, words);
    return found ? strtod(found + strlen(words), NULL) : NAN;
}

void toy_assert_near(double actual, double expected, double within, const char *file, int line) {
    if (actual == expected || fabs(actual - expected) <= within)
        return;
    print_error("%.17g is not within %g of %.17g\n%s", actual, within, expected, toy.messages);
    _fail(file, line);
}

void toy_assert_says(const char *words, const char *file, int line) {
    if (strstr(toy.messages, words))
        return;
    print_error("'%s' is not in:\n%s\n", words, toy.messages);
    _fail(file, line);
}
