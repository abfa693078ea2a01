// Derived Jacobians and gradients agree with finite differences, on random equations, walls and grids.
#include "runtime/device/arrays.h"
#include "runtime/run/unknowns.h"
#include "runtime/solve/algebra/operator.h"
#include "runtime/time/lifetime.h"
#include "tests/property/generator.h"
#include "tests/property/pipeline.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const double nudge = 1e-6;
static const double agreement = 1e-4;

typedef struct Trial {
    Arena arena;
    uint64_t seed;
    const char *text;
    LoadedModel loaded;
    Run run;
    Space space;
    Unknowns unknowns;
    Vector direction, result;
    char line[256]; // that the model printed
    int compared;   // rounds so far
} Trial;

static bool keep_line(void *self, const char *line, Error *error) {
    (void)error;
    Trial *trial = self;
    snprintf(trial->line, sizeof trial->line, "%s", line);
    return true;
}

// Gives false for a model that is refused, or whose first values are not finite.
static bool open_trial(Trial *trial, uint64_t seed, const char *ending) {
    trial->seed = seed;
    trial->text = arena_format(&trial->arena, "%s%s", generate_equations(&trial->arena, seed), ending);
    const char *error = NULL;
    Program *program = lower_text(&trial->arena, trial->text, &error);
    if (!program)
        return false;
    error = optimize_program(program);
    error = error ? error : load_program(program, 0, &trial->loaded);
    if (error)
        fail_msg("%s, with COURANT_SEED=%" PRIu64 " and\n%s", error, seed, trial->text);
    const Listener listener = listener_for(trial, keep_line);
    return !error && run_prepare(&trial->run, trial->loaded.model, &listener, &(Plan){.threads = 1}) &&
           run_initialize(&trial->run);
}

static void close_trial(Trial *trial) {
    if (trial->space.run) {
        vector_close(&trial->direction, &trial->space);
        vector_close(&trial->result, &trial->space);
        unknowns_close(&trial->unknowns);
    }
    if (trial->run.model)
        run_close(&trial->run);
    unload_object(&trial->loaded);
    arena_free(&trial->arena);
    *trial = (Trial){.compared = trial->compared};
}

// Where the slopes on the two sides differ there is a corner or a jump, and no derivative to compare.
static bool agrees(double derived, double ahead, double behind, double scale, int *smooth_count) {
    if (!(fabs(ahead - behind) <= agreement * scale))
        return true;
    ++*smooth_count;
    return fabs(derived - ((ahead + behind) / 2)) <= agreement * scale;
}

// ---- Forward ----

static double *new_numbers(Trial *trial) {
    return NEW_ARRAY(&trial->arena, double, trial->unknowns.length);
}

static double *read_result(Trial *trial) {
    double *numbers = new_numbers(trial);
    for (int32_t i = 0; i < trial->unknowns.count; i++) {
        const Unknown *unknown = &trial->unknowns.items[i];
        if (unknown_is_field(unknown))
            storage_read(&trial->run.storage, &trial->result.arrays[i], &unknown->box,
                         numbers + unknown->first);
        else
            numbers[unknown->first] = trial->run.context.slots[trial->space.problem->unknowns[i].result];
    }
    return numbers;
}

static double *product_with(Trial *trial, const double *direction, bool is_exact) {
    for (int32_t i = 0; i < trial->unknowns.count; i++) {
        const Unknown *unknown = &trial->unknowns.items[i];
        if (unknown_is_field(unknown))
            storage_write(&trial->run.storage, &trial->direction.arrays[i], &unknown->box,
                          direction + unknown->first);
        else
            trial->direction.numbers[i] = direction[unknown->first];
    }
    return operator_apply(&trial->space, is_exact, &trial->direction, &trial->result) ? read_result(trial)
                                                                                      : NULL;
}

// By the model's own `rates`, which owes nothing to the problem's procedures.
static double *rates_at(Trial *trial, const double *states, const double *direction, double distance) {
    Run *run = &trial->run;
    double *numbers = new_numbers(trial);
    for (int64_t n = 0; n < trial->unknowns.length; n++)
        numbers[n] = states[n] + (distance * direction[n]);
    unknowns_write(&trial->unknowns, numbers);
    run->context.slots[COURANT_SLOT_TIME] = 0.3 + distance;
    if (!run_call(run, run->model->restore) || !run_call(run, run->model->rates))
        return NULL;
    unknowns_read_rates(&trial->unknowns, numbers);
    return numbers;
}

static void compare_products(Trial *trial, Dice *dice) {
    Run *run = &trial->run;
    double *states = new_numbers(trial);
    double *direction = new_numbers(trial);
    unknowns_read(&trial->unknowns, states);
    for (int64_t n = 0; n < trial->unknowns.length; n++)
        direction[n] = (roll(dice, 2001) - 1000) / 1000.0;
    const double *ahead = rates_at(trial, states, direction, nudge);
    const double *behind = rates_at(trial, states, direction, -nudge);
    const double *here = rates_at(trial, states, direction, 0);
    if (!ahead || !behind || !here || !run_call(run, run->model->bind_rates))
        return;
    run->context.slots[trial->space.problem->time_direction_slot] = 1;
    const double *derived = product_with(trial, direction, true);
    run->context.slots[trial->space.problem->time_direction_slot] = 0;
    int smooth_count = 0;
    for (int64_t n = 0; derived && n < trial->unknowns.length; n++) {
        const double slope = (ahead[n] - here[n]) / nudge;
        if (!agrees(derived[n], slope, (here[n] - behind[n]) / nudge,
                    1 + fabs(slope) + (1e-4 * fabs(here[n])), &smooth_count))
            fail_msg("rate %" PRId64 " changes by %g, not %g, with COURANT_SEED=%" PRIu64 " and\n%s", n,
                     slope, derived[n], trial->seed, trial->text);
    }
    trial->compared += 2 * (int64_t)smooth_count > trial->unknowns.length;
}

static bool is_coupled(const Trial *trial, int32_t row, const int64_t *from, int32_t column,
                       const int64_t *to) {
    const CourantProblem *problem = trial->space.problem;
    for (int32_t i = 0; i < problem->coupling_count; i++) {
        const CourantCoupling *coupling = &problem->couplings[i];
        bool fits = coupling->row == row && coupling->column == column;
        for (int axis = 0; fits && axis < COURANT_MAX_AXES; axis++) {
            const DomainAxis *along = &trial->run.domain.axes[axis];
            const int64_t reached = from[axis] + coupling->offset[axis];
            fits = (along->periodic ? index_wrap(reached, along->cells) : reached) == to[axis];
        }
        if (fits)
            return true;
    }
    return false;
}

static void compare_reach(Trial *trial, int32_t column, int64_t place) {
    const Unknown *source = &trial->unknowns.items[column];
    double *impulse = new_numbers(trial);
    impulse[source->first + place] = 1;
    int64_t to[COURANT_MAX_AXES];
    box_point(&source->box, place, to);
    const double *response = product_with(trial, impulse, false);
    for (int32_t row = 0; response && row < trial->unknowns.count; row++) {
        const Unknown *reader = &trial->unknowns.items[row];
        for (int64_t n = 0; unknown_is_field(reader) && n < reader->count; n++) {
            int64_t from[COURANT_MAX_AXES];
            box_point(&reader->box, n, from);
            if (fabs(response[reader->first + n]) > 0 && !is_coupled(trial, row, from, column, to))
                fail_msg("no coupling leads from point %" PRId64 " of unknown %d to point %" PRId64
                         " of %d, with COURANT_SEED=%" PRIu64 " and\n%s",
                         n, row, place, column, trial->seed, trial->text);
        }
    }
}

static void compare_jacobian(Trial *trial) {
    trial->space = (Space){&trial->run, trial->run.model->rates_problem};
    assert_true(unknowns_open(&trial->unknowns, &trial->run, NULL));
    assert_true(vector_open(&trial->direction, &trial->space) && vector_open(&trial->result, &trial->space));
    Dice dice = {trial->seed};
    compare_products(trial, &dice);
    // What is read across a pole is no coupling.
    if (strstr(trial->text, "r in 0..") || strstr(trial->text, "theta in 0..pi") ||
        !run_call(&trial->run, trial->run.model->bind_rates))
        return;
    for (int32_t column = 0; column < trial->unknowns.count; column++) {
        const int64_t count = trial->unknowns.items[column].count;
        for (int i = 0; i < 12 && unknown_is_field(&trial->unknowns.items[column]); i++)
            compare_reach(trial, column, i < 2 ? i * (count - 1) : roll(&dice, (int)count));
    }
}

static void jacobians_match_differences(void **state) {
    Trial *trial = *state;
    const Rounds rounds = rounds_or(12);
    for (int round = 0; round < rounds.count; round++) {
        if (open_trial(trial, rounds.first_seed + (uint64_t)round, "integrate to 1 with gsl_msbdf\n"))
            compare_jacobian(trial);
        close_trial(trial);
    }
    assert_true(2 * trial->compared >= rounds.count - 1);
}

// ---- Reverse ----

static const char energy_and_slopes[] =
    "let E = integral(asinh(dt(u))^2)\n"
    "at start {\n"
    "  let d = 0*u + gaussian()\n"
    "  let slope = sum(diff(E, u)*d)\n"
    "  let here = E\n"
    "  u += 1e-6*d\n"
    "  let ahead = E\n"
    "  u -= 2e-6*d\n"
    "  print \"{slope:.17e} {(ahead - here)/1e-6:.17e} {(here - E)/1e-6:.17e} {here:.17e}\"\n"
    "}\n";

static void compare_gradient(Trial *trial) {
    if (!run_call(&trial->run, trial->run.model->triggers[0].body))
        return;
    char *rest = trial->line;
    double numbers[4];
    for (int i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = strtod(rest, &rest);
    if (!agrees(numbers[0], numbers[1], numbers[2], fabs(numbers[1]) + numbers[3], &trial->compared))
        fail_msg("the energy changes by %g, not %g, with COURANT_SEED=%" PRIu64 " and\n%s", numbers[1],
                 numbers[0], trial->seed, trial->text);
}

static void gradients_match_differences(void **state) {
    Trial *trial = *state;
    const Rounds rounds = rounds_or(12);
    for (int round = 0; round < rounds.count; round++) {
        if (open_trial(trial, rounds.first_seed + (uint64_t)round, energy_and_slopes))
            compare_gradient(trial);
        close_trial(trial);
    }
    assert_true(4 * trial->compared >= rounds.count - 3);
}

static int tear_down(void **state) {
    close_trial(*state);
    return 0;
}

int main(void) {
    Trial forward = {0};
    Trial reverse = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate_setup_teardown(jacobians_match_differences, NULL, tear_down, &forward),
        cmocka_unit_test_prestate_setup_teardown(gradients_match_differences, NULL, tear_down, &reverse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
