// Stable steps, and the warning about a constant step that is not.
#include "runtime/device/arrays.h"
#include "runtime/stability/survey.h"
#include "runtime/time/lifetime.h"
#include "tests/unit/runtime_support.h"

static const double rk4_real_limit = 2.785293563;
static const double rk4_wave_limit = 2.828427125;

static double wave_speed;

static void heat(const ToyPoint *p, double *rates) {
    rates[0] = p->laplacian[0];
}

static void wave(const ToyPoint *p, double *rates) {
    rates[0] = p->y[1];
    rates[1] = wave_speed * wave_speed * p->laplacian[0];
}

static void upwind(const ToyPoint *p, double *rates) {
    rates[0] = -p->behind[0];
}

static void bump(const ToyPoint *p, double *values) {
    values[0] = exp(-100 * pow(p->x[0] - 0.5, 2));
}

typedef struct Case {
    ToyEquations *equations;
    const Tableau *tableau;
    int axis_count, cells;
    double limit;
} Case;

static void run_case(const Case *c, bool periodic, bool is_linear, double factor) {
    toy_create(c->equations == wave ? 2 : 1, c->equations, 1000 * c->limit);
    for (int axis = 0; axis < c->axis_count; axis++)
        toy_add_axis(c->cells, periodic);
    toy.first_values = bump;
    toy.model.has_constant_jacobian = is_linear;
    toy.model.after_step = toy_stop;
    toy_use_constant(c->tableau, factor * c->limit);
    assert_int_equal(toy_run(), STATUS_DONE);
}

TEST(a_step_at_the_limit_is_silent_and_one_beyond_it_is_told_the_limit) {
    wave_speed = 3e8;
    const Case cases[] = {
        {heat, &toy_euler, 1, 8, 0.5 / 64},
        {heat, &toy_euler, 1, 5000, 0.5 / 25e6},
        {heat, &toy_euler, 2, 100, 0.25 / 1e4},
        {heat, &toy_rk4, 3, 24, rk4_real_limit / (12 * 576)},
        {wave, &toy_rk4, 1, 100, rk4_wave_limit / (200 * wave_speed)},
        {wave, &toy_rk4, 2, 64, rk4_wave_limit / (128 * M_SQRT2 * wave_speed)},
        {wave, &toy_rk4, 3, 20, rk4_wave_limit / (40 * sqrt(3) * wave_speed)},
    };
    for (size_t i = 0; i < 4 * sizeof cases / sizeof *cases; i++) {
        run_case(&cases[i / 4], i & 1U, i & 2U, 1);
        assert_silent();
        run_case(&cases[i / 4], i & 1U, i & 2U, 1.05);
        assert_says("2: warning: the step");
        assert_near(toy_number_after("about ") / cases[i / 4].limit, 1, 0.04);
    }
}

TEST(upwind_advection_is_limited_by_its_courant_number) {
    const Case advection = {upwind, &toy_euler, 1, 2000, 1.0 / 2000};
    run_case(&advection, true, true, 1);
    assert_silent();
    run_case(&advection, true, true, 1.1);
    assert_near(toy_number_after("about ") / advection.limit, 1, 0.05);
}

static void with_hot_spot(const ToyPoint *p, double *rates) {
    rates[0] = (hypot(p->x[0] - 0.8, p->x[1] - 0.01) < 0.08 ? 10 : 1) * p->laplacian[0];
}

TEST(the_stiffest_spot_of_a_large_grid_is_found) {
    const Case spot = {with_hot_spot, &toy_euler, 2, 160, 0.025 / (160 * 160)};
    run_case(&spot, true, true, 2);
    assert_near(toy_number_after("about ") / spot.limit, 1, 0.05);
}

TEST(a_grid_too_large_to_scan_is_sampled) {
    const Case large = {heat, &toy_euler, 2, 800, 0.25 / (800 * 800)};
    run_case(&large, true, true, 2);
    assert_near(toy_number_after("about ") / large.limit, 1, 0.02);
}

static void spring(const ToyPoint *p, double *rates) {
    rates[0] = p->y[1];
    rates[1] = -p->y[0];
}

static void friction(const ToyPoint *p, double *rates) {
    rates[0] = p->y[0] > 0 ? -1 : 1;
}

static void growth(const ToyPoint *p, double *rates) {
    rates[0] = 50 * p->y[0];
}

TEST(inaccuracy_jumps_and_true_growth_are_not_instability) {
    ToyEquations *const equations[] = {spring, friction, growth};
    for (int i = 0; i < 3; i++) {
        toy_create(i == 0 ? 2 : 1, equations[i], 10);
        toy_use_constant(&toy_euler, 0.2);
        assert_int_equal(toy_run(), STATUS_DONE);
        assert_silent();
    }
}

TEST(euler_has_no_stable_step_for_waves) {
    wave_speed = 1;
    const Case waves = {wave, &toy_euler, 1, 100, 0.004};
    run_case(&waves, true, true, 1);
    assert_says("warning: 'euler' has no stable step");

    toy.model.stepping = COURANT_STEPS_STABLE;
    assert_int_equal(toy_run(), STATUS_BAD_INPUT);
    assert_says("error: 'euler' has no stable step");
    assert_says("'rk4'");
}

TEST(a_symplectic_method_is_limited_by_the_frequency) {
    toy_create(2, spring, 100);
    toy_use_constant(&toy_rk4, 2.1);
    toy.model.method = (CourantMethod){.name = "verlet", .oscillation_limit = 2, .order = 2};
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_near(toy_number_after("about "), 2, 0);
}

static void sine(const ToyPoint *p, double *values) {
    values[0] = sin(M_PI * p->x[0]);
}

TEST(stable_steps_are_nine_tenths_of_the_limit) {
    toy_create(1, heat, 0.1);
    toy_add_axis(51, false);
    toy.first_values = sine;
    toy.model.has_constant_jacobian = true;
    toy_use(COURANT_STEPS_STABLE, &toy_rk4);
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_says("stability rather than accuracy");
    assert_near(toy_number_after("steps of ") * 4 * 51 * 51 / rk4_real_limit, 0.9, 0.01);
    assert_near(toy.largest[0], exp(-0.1 * pow(102 * sin(M_PI / 102), 2)), 1e-9);
}

static void accelerating_flow(const ToyPoint *p, double *rates) {
    rates[0] = -pow(sin(p->t), 2) * p->behind[0];
}

static int32_t keep_courant_number(CourantContext *context) {
    const double *slots = context->slots;
    toy.records[0] =
        fmax(toy.records[0], pow(sin(slots[COURANT_SLOT_TIME]), 2) * slots[COURANT_SLOT_STEP] * 200);
    return 0;
}

TEST(stable_steps_follow_a_flow_that_starts_from_rest) {
    toy_create(1, accelerating_flow, 4 * M_PI);
    toy_add_axis(200, true);
    toy.first_values = bump;
    toy.model.after_step = keep_courant_number;
    toy_use(COURANT_STEPS_STABLE, &toy_euler);
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_near(toy.records[0], 0.9, 0.1);
    assert_near(toy.slots[COURANT_SLOT_STEPS], 2 * M_PI * 200 / 0.9, 500);
}

static void forced(const ToyPoint *p, double *rates) {
    rates[0] = cos(p->t);
}

TEST(where_stability_sets_no_bound_the_steps_are_still_accurate) {
    toy_create(1, forced, 5000);
    toy.model.has_constant_jacobian = true;
    toy_use(COURANT_STEPS_STABLE, &toy_rk4);
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_near(toy.slots[TOY_VALUE], sin(5000), 1e-5);

    toy_create(2, spring, 1000);
    toy.slots[TOY_VALUE] = 1;
    toy_use(COURANT_STEPS_STABLE, &toy_rk4);
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_near(toy.slots[TOY_VALUE], cos(1000), 1e-3);
}

TEST(probing_leaves_no_trace) {
    enum { CELLS = 50, POINTS = CELLS * CELLS };
    static double before[POINTS], after[POINTS];
    toy_create(1, with_hot_spot, 1);
    toy_add_axis(CELLS, true);
    toy_add_axis(CELLS, false);
    toy.first_values = bump;
    Run run;
    Survey survey;
    Spectrum spectrum;
    assert_true(run_prepare(&run, &toy.model, &toy_listener, &(Plan){.threads = 1}) && run_initialize(&run));
    const CourantBox cells = domain_points(&run.domain, 0);
    storage_read(&run.storage, &run.context.buffers[TOY_VALUE], &cells, before);
    assert_true(survey_open(&survey, &run, INFINITY) && survey_explore(&survey, 1e-5) &&
                survey_spectrum(&survey, 1e-5, 20, &spectrum));
    storage_read(&run.storage, &run.context.buffers[TOY_VALUE], &cells, after);
    assert_memory_equal(before, after, sizeof before);
    assert_memory_equal(run.context.slots, toy.slots, sizeof toy.slots);
    survey_close(&survey);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_at_the_limit_is_silent_and_one_beyond_it_is_told_the_limit),
        cmocka_unit_test(upwind_advection_is_limited_by_its_courant_number),
        cmocka_unit_test(the_stiffest_spot_of_a_large_grid_is_found),
        cmocka_unit_test(a_grid_too_large_to_scan_is_sampled),
        cmocka_unit_test(inaccuracy_jumps_and_true_growth_are_not_instability),
        cmocka_unit_test(euler_has_no_stable_step_for_waves),
        cmocka_unit_test(a_symplectic_method_is_limited_by_the_frequency),
        cmocka_unit_test(stable_steps_are_nine_tenths_of_the_limit),
        cmocka_unit_test(stable_steps_follow_a_flow_that_starts_from_rest),
        cmocka_unit_test(where_stability_sets_no_bound_the_steps_are_still_accurate),
        cmocka_unit_test(probing_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
