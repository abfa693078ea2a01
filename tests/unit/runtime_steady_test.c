// `to steady`, with every kind of step.
#include "tests/unit/runtime_support.h"

enum { CONSTANT, STABLE, ADAPTIVE, RUNGE_KUTTA_OF_GSL, ADAMS, KIND_COUNT };

static void create(int kind, int state_count, ToyEquations *equations, double constant_step) {
    toy_create(state_count, equations, INFINITY);
    toy.model.until_steady = true;
    switch (kind) {
    case CONSTANT: toy_use_constant(&toy_rk4, constant_step); break;
    case STABLE: toy_use(COURANT_STEPS_STABLE, &toy_rk4); break;
    case ADAPTIVE: toy_use(COURANT_STEPS_ADAPTIVE, &toy_dopri5); break;
    default: toy_use_gsl(kind == ADAMS ? "gsl_msadams" : "gsl_rkck");
    }
}

static void settle(double most_steps) {
    const Status status = toy_run();
    assert_says("note: steady at");
    assert_int_equal(status, STATUS_DONE);
    assert_near(toy.slots[COURANT_SLOT_STEPS], 0, most_steps);
}

static void heated(const ToyPoint *p, double *rates) {
    rates[0] = p->laplacian[0] + sin(M_PI * p->x[0]);
}

TEST(a_heated_rod_reaches_its_discrete_profile) {
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        create(kind, 1, heated, 1e-3);
        toy_add_axis(21, false);
        settle(20000);
        assert_near(toy.largest[0] * pow(42 * sin(M_PI / 42), 2), 1, 1e-6);
    }
}

static void damped(const ToyPoint *p, double *rates) {
    rates[0] = p->y[1];
    rates[1] = -p->y[0] - 0.1 * p->y[1];
}

TEST(turning_points_are_not_rest_and_a_decay_to_zero_is) {
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        create(kind, 2, damped, 0.01);
        toy.slots[TOY_VALUE] = 1;
        settle(1e5);
        assert_near(toy.slots[TOY_VALUE], 0, 2e-9);
    }
}

static void fast_and_slow(const ToyPoint *p, double *rates) {
    rates[0] = 1 - p->y[0];
    rates[1] = 1e-4 * (1.001 - p->y[1]);
}

TEST(a_slow_decay_is_not_rest) {
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        create(kind, 2, fast_and_slow, 1);
        toy.slots[TOY_VALUE + 1] = 1;
        settle(2e6);
        assert_near(toy.slots[TOY_VALUE + 1], 1.001, 1e-6);
    }
}

static void spring(const ToyPoint *p, double *rates) {
    rates[0] = p->y[1];
    rates[1] = -p->y[0];
}

static void drifting(const ToyPoint *p, double *rates) {
    (void)p;
    rates[0] = 1;
    rates[1] = 0;
}

TEST(oscillation_and_growth_never_settle) {
    for (int trial = 0; trial < 2 * (ADAPTIVE + 1); trial++) {
        create(trial / 2, 2, trial % 2 ? spring : drifting, 0.05);
        toy.slots[TOY_VALUE] = 1;
        assert_int_equal(toy_run(), STATUS_RUN_FAILED);
        assert_says("never settles");
    }
}

static int32_t babylonian_step(CourantContext *context) {
    context->slots[TOY_VALUE] = (context->slots[TOY_VALUE] + 2 / context->slots[TOY_VALUE]) / 2;
    return 0;
}

static int32_t flip(CourantContext *context) {
    context->slots[TOY_VALUE] *= -1;
    return 0;
}

static void create_rule(CourantProcedure *rule) {
    toy_create(1, NULL, INFINITY);
    toy_use_constant(NULL, 1);
    toy.model.until_steady = true;
    toy.model.after_step = rule;
    toy.slots[TOY_VALUE] = 1;
}

TEST(an_update_rule_may_settle_or_not) {
    create_rule(babylonian_step);
    settle(50);
    assert_near(toy.slots[TOY_VALUE], M_SQRT2, 1e-15);

    create_rule(flip);
    assert_int_equal(toy_run(), STATUS_RUN_FAILED);
    assert_says("'a' is still changing");
}

TEST(rest_waits_for_a_trigger_that_will_disturb_it) {
    create_rule(babylonian_step);
    toy_add_trigger(COURANT_AT_TIME, 500, flip)->changes_state = true;
    settle(1000);
    assert_near(toy.slots[TOY_VALUE], -M_SQRT2, 1e-15);
}

static void switched_on_late(const ToyPoint *p, double *rates) {
    rates[0] = (p->t > 500) - p->y[0];
}

static int32_t may_switch_on(CourantContext *context) {
    const double *times = context->slots + COURANT_SLOT_ARGUMENT;
    context->slots[COURANT_SLOT_RESULT] = (times[0] > 500) != (times[1] > 500);
    return 0;
}

TEST(rest_waits_for_a_switch) {
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        create(kind, 1, switched_on_late, 0.5);
        toy.model.may_switch = may_switch_on;
        settle(1e5);
        assert_near(toy.slots[TOY_VALUE], 1, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heated_rod_reaches_its_discrete_profile),
        cmocka_unit_test(turning_points_are_not_rest_and_a_decay_to_zero_is),
        cmocka_unit_test(a_slow_decay_is_not_rest),
        cmocka_unit_test(oscillation_and_growth_never_settle),
        cmocka_unit_test(an_update_rule_may_settle_or_not),
        cmocka_unit_test(rest_waits_for_a_trigger_that_will_disturb_it),
        cmocka_unit_test(rest_waits_for_a_switch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
