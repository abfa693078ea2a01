// Steps that are chosen by an error estimate or computed by the model, and where they land.
#include "tests/unit/runtime_support.h"

static const char *const gsl_methods[] = {"gsl_rkf45", "gsl_rkck", "gsl_rk8pd", "gsl_msadams"};

enum { METHOD_COUNT = 5, DOPRI5 = 4 };

static void create(int method, int state_count, ToyEquations *equations, double end) {
    toy_create(state_count, equations, end);
    if (method == DOPRI5)
        toy_use(COURANT_STEPS_ADAPTIVE, &toy_dopri5);
    else
        toy_use_gsl(gsl_methods[method]);
}

static void run_quietly(double most_steps) {
    const Status status = toy_run();
    assert_silent();
    assert_int_equal(status, STATUS_DONE);
    assert_near(toy.slots[COURANT_SLOT_STEPS], 0, most_steps);
}

static void spring(const ToyPoint *p, double *rates) {
    rates[0] = p->y[1];
    rates[1] = -p->y[0];
}

TEST(the_error_follows_the_tolerance_at_any_scale) {
    for (int method = 0; method < METHOD_COUNT; method++)
        for (int digits = 4; digits <= 12; digits += 4) {
            const double tolerance = pow(10, -digits);
            const double scale = pow(10, 10 * (digits - 8));
            create(method, 2, spring, 10);
            toy.slots[COURANT_SLOT_TOLERANCE] = tolerance;
            toy.slots[TOY_VALUE] = scale;
            run_quietly(10 * pow(tolerance, -0.2) + 100);
            assert_near(toy.slots[TOY_VALUE] / scale, cos(10), 30 * tolerance);
            assert_near(toy.slots[COURANT_SLOT_TIME], 10, 0);
        }
}

TEST(a_tolerance_below_rounding_gets_a_warning) {
    create(DOPRI5, 2, spring, 0.1);
    toy.slots[COURANT_SLOT_TOLERANCE] = 1e-17;
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_says("2: warning: the tolerance 1e-17 is finer than double precision");
}

static void from_zero(const ToyPoint *p, double *rates) {
    rates[0] = pow(p->t, 6);
    rates[1] = sqrt(p->t);
    rates[2] = pow(fmax(0, p->t - 0.7), 2);
}

TEST(states_may_leave_zero_at_any_time_and_order) {
    for (int method = 0; method < METHOD_COUNT; method++) {
        create(method, 3, from_zero, 1);
        run_quietly(2000);
        assert_near(7 * toy.slots[TOY_VALUE], 1, 3e-5);
        assert_near(1.5 * toy.slots[TOY_VALUE + 1], 1, 3e-5);
        assert_near(toy.slots[TOY_VALUE + 2] / 0.009, 1, 3e-5);
    }
}

static void late_pulse(const ToyPoint *p, double *rates) {
    rates[0] = exp(-pow(p->t - 50, 2));
}

TEST(a_late_smooth_pulse_is_not_stepped_over) {
    for (int method = 0; method < METHOD_COUNT; method++) {
        create(method, 1, late_pulse, 100);
        run_quietly(10000);
        assert_near(toy.slots[TOY_VALUE], sqrt(M_PI), 1e-4);
    }
}

static void with_rounding(const ToyPoint *p, double *rates) {
    rates[0] = cos(p->t);
    rates[1] = (p->y[0] + 0.1) * 3 - 3 * p->y[0] - 0.3;
    rates[2] = -20 * p->y[2];
}

TEST(rounding_noise_is_not_resolved_but_a_tiny_component_is) {
    for (int method = 0; method < METHOD_COUNT; method++) {
        create(method, 3, with_rounding, 0.2);
        toy.states[1].family = toy.states[2].family = 0;
        toy.slots[TOY_VALUE] = 1;
        toy.slots[TOY_VALUE + 2] = 1e-30;
        run_quietly(200);
        assert_near(toy.slots[TOY_VALUE + 2] / (1e-30 * exp(-4)), 1, 1e-4);
    }
}

static void singular(const ToyPoint *p, double *rates) {
    rates[0] = 1;
    rates[1] = p->y[1] * p->y[1];
}

TEST(a_singularity_names_its_time_and_state) {
    for (int method = 0; method < METHOD_COUNT; method++) {
        create(method, 2, singular, 2);
        toy.slots[TOY_VALUE + 1] = 1;
        assert_int_equal(toy_run(), STATUS_RUN_FAILED);
        assert_says("11: error: the step shrank to nothing");
        assert_says("'b'");
        assert_near(toy_number_after("t = "), 1, 1e-4);
    }
}

static void ends_at_one(const ToyPoint *p, double *rates) {
    rates[0] = sqrt(1 - p->t);
}

TEST(steps_that_give_nan_are_rejected) {
    create(DOPRI5, 1, ends_at_one, 2);
    assert_int_equal(toy_run(), STATUS_RUN_FAILED);
    assert_says("at t = 1: 'a' becomes NaN");
}

static int32_t record_step(CourantContext *context) {
    toy_record(context->slots[COURANT_SLOT_STEP]);
    return 0;
}

TEST(triggers_are_met_exactly_and_share_their_instants) {
    create(DOPRI5, 2, spring, 0.9);
    toy.slots[TOY_VALUE] = 1;
    toy_add_trigger(COURANT_EVERY_TIME, 0.1, toy_record_time);
    toy_add_trigger(COURANT_AT_TIME, 0.3, toy_record_time);
    run_quietly(25);
    const double expected[] = {0, 0.1, 0.2, 0.3, 0.3, 0.4, 0.5, 6 * 0.1, 7 * 0.1, 0.8, 0.9};
    assert_int_equal(toy.record_count, 11);
    assert_memory_equal(toy.records, expected, sizeof expected);
}

TEST(max_step_caps_every_step) {
    create(DOPRI5, 2, spring, 1);
    toy.slots[TOY_VALUE] = 1;
    toy.slots[COURANT_SLOT_MAX_STEP] = 0.02;
    toy.model.after_step = record_step;
    run_quietly(55);
    for (int i = 0; i < toy.record_count; i++)
        assert_true(toy.records[i] <= 0.02 + 1e-12);
}

// ---- Switches in t ----

static void pulses(const ToyPoint *p, double *rates) {
    rates[0] = fmod(p->t, 600) > 590 ? 2 : 0;
}

static int32_t pulses_may_switch(CourantContext *context) {
    const double from = context->slots[COURANT_SLOT_ARGUMENT];
    const double to = context->slots[COURANT_SLOT_ARGUMENT + 1];
    context->slots[COURANT_SLOT_RESULT] =
        floor(from / 600) != floor(to / 600) || (fmod(from, 600) > 590) != (fmod(to, 600) > 590);
    return 0;
}

static int32_t do_nothing(CourantContext *context) {
    (void)context;
    return 0;
}

static int32_t keep_least_step(CourantContext *context) {
    toy.records[0] = fmin(toy.records[0], context->slots[COURANT_SLOT_STEP]);
    return 0;
}

TEST(no_stage_sees_the_wrong_side_of_a_switch_and_no_step_is_a_sliver) {
    for (int trial = 0; trial < 2 * METHOD_COUNT; trial++) {
        create(trial / 2, 1, pulses, 6000);
        toy.model.may_switch = pulses_may_switch;
        toy.model.after_step = keep_least_step;
        toy.records[0] = INFINITY;
        if (trial % 2)
            toy_add_trigger(COURANT_EVERY_TIME, 10, do_nothing);
        run_quietly(2000);
        assert_near(toy.slots[TOY_VALUE], 200, 1e-9);
        assert_true(toy.records[0] > 1e-4);
    }
}

static int32_t say_yes(CourantContext *context) {
    context->slots[COURANT_SLOT_RESULT] = 1;
    return 0;
}

TEST(a_switch_that_cannot_be_found_gets_a_warning) {
    create(DOPRI5, 2, spring, 10);
    toy.slots[TOY_VALUE] = 1;
    toy.model.may_switch = say_yes;
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_says("warning: cannot tell when a comparison of t");
    assert_near(toy.slots[TOY_VALUE], cos(10), 1e-5);
}

// ---- when ----

static double restitution;

static void falling(const ToyPoint *p, double *rates) {
    rates[0] = p->y[1];
    rates[1] = -2;
}

static int32_t is_below(CourantContext *context) {
    context->slots[COURANT_SLOT_RESULT] = context->slots[TOY_VALUE] < 0;
    return 0;
}

static int32_t is_above(CourantContext *context) {
    context->slots[COURANT_SLOT_RESULT] = context->slots[TOY_VALUE] > 0;
    return 0;
}

static int32_t bounce(CourantContext *context) {
    context->slots[TOY_VALUE + 1] *= -restitution;
    return toy_record_time(context);
}

TEST(a_ball_bounces_at_the_floor_however_long_the_steps_could_be) {
    restitution = 1;
    for (int method = 0; method < METHOD_COUNT; method++) {
        create(method, 2, falling, 100);
        toy.slots[TOY_VALUE] = 1;
        toy_add_when(is_below, bounce);
        run_quietly(3000);
        assert_int_equal(toy.record_count, 50);
        assert_near(toy.records[49], 99, toy.model.method.name == gsl_methods[3] ? 0.02 : 1e-10);
    }
}

TEST(bounces_that_pile_up_get_a_warning) {
    restitution = 0.5;
    create(DOPRI5, 2, falling, 10);
    toy.slots[TOY_VALUE] = 1;
    toy_add_when(is_below, bounce);
    toy_run();
    assert_says("warning: this 'when' fires ever faster");
    assert_near(toy_number_after("t = "), 3, 1e-4);
}

static void sliding(const ToyPoint *p, double *rates) {
    rates[0] = p->y[1];
    rates[1] = 0;
}

static int32_t turn_back(CourantContext *context) {
    context->slots[TOY_VALUE + 1] = -copysign(1, context->slots[TOY_VALUE]);
    return 0;
}

TEST(chattering_ends_the_run) {
    create(DOPRI5, 2, sliding, 10);
    toy.slots[TOY_VALUE] = 1;
    toy_add_when(is_below, turn_back);
    toy_add_when(is_above, turn_back);
    assert_int_equal(toy_run(), STATUS_RUN_FAILED);
    assert_says("fires over and over at t = 1,");
}

// ---- Computed steps ----

static int32_t choose_tenth(CourantContext *context) {
    context->slots[COURANT_SLOT_RESULT] = context->slots[COURANT_SLOT_TIME] < 5 ? 0.1 : -1;
    return 0;
}

static void create_computed(double end) {
    toy_create(2, falling, end);
    toy_use(COURANT_STEPS_COMPUTED, &toy_rk4);
    toy.model.choose_step = choose_tenth;
    toy.slots[TOY_VALUE] = 1.1;
}

TEST(computed_steps_leave_no_remainder_from_rounding) {
    create_computed(3);
    run_quietly(30);
    assert_near(toy.slots[TOY_VALUE], -7.9, 1e-13);
}

TEST(a_computed_step_must_be_positive) {
    create_computed(6);
    assert_int_equal(toy_run(), STATUS_RUN_FAILED);
    assert_says("2: error: the step must be positive, but is -1");
}

TEST(with_noise_no_step_is_taken_twice) {
    create_computed(2);
    toy.model.has_noise = true;
    toy_add_when(is_below, toy_record_time);
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_near(toy.records[0], 1.1, 1e-12);
}

// ---- Grids ----

static void heat(const ToyPoint *p, double *rates) {
    rates[0] = p->laplacian[0];
}

static void sine(const ToyPoint *p, double *values) {
    values[0] = sin(M_PI * p->x[0]);
}

TEST(a_mode_of_a_field_decays_at_its_discrete_rate) {
    for (int method = 0; method < METHOD_COUNT; method++) {
        create(method, 1, heat, 0.1);
        toy_add_axis(21, false);
        toy.first_values = sine;
        run_quietly(1000);
        assert_near(toy.largest[0], exp(-0.1 * pow(42 * sin(M_PI / 42), 2)), 1e-5);
    }
}

static void stiff(const ToyPoint *p, double *rates) {
    rates[0] = -1e6 * (p->y[0] - cos(p->t));
}

TEST(a_stiff_run_gets_a_note) {
    create(DOPRI5, 1, stiff, 1);
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_says("note: these equations are stiff");
    assert_near(toy.slots[TOY_VALUE], cos(1), 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_error_follows_the_tolerance_at_any_scale),
        cmocka_unit_test(a_tolerance_below_rounding_gets_a_warning),
        cmocka_unit_test(states_may_leave_zero_at_any_time_and_order),
        cmocka_unit_test(a_late_smooth_pulse_is_not_stepped_over),
        cmocka_unit_test(rounding_noise_is_not_resolved_but_a_tiny_component_is),
        cmocka_unit_test(a_singularity_names_its_time_and_state),
        cmocka_unit_test(steps_that_give_nan_are_rejected),
        cmocka_unit_test(triggers_are_met_exactly_and_share_their_instants),
        cmocka_unit_test(max_step_caps_every_step),
        cmocka_unit_test(no_stage_sees_the_wrong_side_of_a_switch_and_no_step_is_a_sliver),
        cmocka_unit_test(a_switch_that_cannot_be_found_gets_a_warning),
        cmocka_unit_test(a_ball_bounces_at_the_floor_however_long_the_steps_could_be),
        cmocka_unit_test(bounces_that_pile_up_get_a_warning),
        cmocka_unit_test(chattering_ends_the_run),
        cmocka_unit_test(computed_steps_leave_no_remainder_from_rounding),
        cmocka_unit_test(a_computed_step_must_be_positive),
        cmocka_unit_test(with_noise_no_step_is_taken_twice),
        cmocka_unit_test(a_mode_of_a_field_decays_at_its_discrete_rate),
        cmocka_unit_test(a_stiff_run_gets_a_note),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
