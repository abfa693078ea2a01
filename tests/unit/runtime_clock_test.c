// Constant steps, triggers, and what a run refuses or reports.
#include "tests/unit/runtime_support.h"

static void cubic(const ToyPoint *p, double *rates) {
    rates[0] = 3 * p->t * p->t;
}

static void create(double end, double step) {
    toy_create(1, cubic, end);
    toy_use_constant(&toy_rk4, step);
}

static void assert_records(const double *expected, int count) {
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_int_equal(toy.record_count, count);
    for (int i = 0; i < count; i++)
        assert_near(toy.records[i], expected[i], 1e-14);
}

TEST(only_the_last_step_is_cut_to_meet_the_end) {
    create(2, 0.3);
    toy.slots[COURANT_SLOT_START] = 1;
    toy.model.after_step = toy_record_time;
    assert_records((double[]){1.3, 1.6, 1.9, 2}, 4);
    assert_near(toy.slots[TOY_VALUE], 7, 1e-14);
}

TEST(a_remainder_within_rounding_is_no_step) {
    for (int count = 1; count < 200; count++) {
        create(count / 100.0, 0.01);
        assert_int_equal(toy_run(), STATUS_DONE);
        assert_near(toy.slots[COURANT_SLOT_STEPS], count, 0);
        assert_near(toy.slots[COURANT_SLOT_TIME], count / 100.0, 0);
        assert_near(toy.slots[COURANT_SLOT_STEP], 0.01, 0);
    }
}

TEST(a_trigger_fires_at_the_nearest_step_and_once_an_instant) {
    create(1.05, 0.1);
    toy_add_trigger(COURANT_EVERY_TIME, 0.26, toy_record_time);
    assert_records((double[]){0, 0.3, 0.5, 0.8, 1.05}, 5);

    create(0.3, 0.1);
    toy_add_trigger(COURANT_EVERY_TIME, 1e-30, toy_record_time);
    assert_records((double[]){0, 0.1, 0.2, 0.3}, 4);

    create(1, 0.1);
    toy_add_trigger(COURANT_EVERY_TIME, 0.25, toy_record_time);
    assert_records((double[]){0, 0.3, 0.5, 0.8, 1}, 5);
}

TEST(every_fires_at_the_start_and_at_multiples) {
    create(2, 0.1);
    toy.slots[COURANT_SLOT_START] = 1;
    toy_add_trigger(COURANT_EVERY_TIME, 0.4, toy_record_time);
    assert_records((double[]){1, 1.2, 1.6, 2}, 4);

    create(1, 0.1);
    toy_add_trigger(COURANT_EVERY_STEPS, 4, toy_record_time);
    assert_records((double[]){0, 0.4, 0.8}, 3);
}

static int32_t record_minus_one(CourantContext *context) {
    (void)context;
    toy_record(-1);
    return 0;
}

static int32_t record_minus_two(CourantContext *context) {
    (void)context;
    toy_record(-2);
    return 0;
}

TEST(start_and_step_go_first_and_the_end_last) {
    create(1, 1);
    toy_add_trigger(COURANT_AT_END, 0, record_minus_two);
    toy_add_trigger(COURANT_EVERY_TIME, 1, toy_record_time);
    toy_add_trigger(COURANT_AT_START, 0, record_minus_one);
    toy.model.after_step = record_minus_one;
    assert_records((double[]){-1, 0, -1, 1, -2}, 5);
}

static int32_t is_large(CourantContext *context) {
    context->slots[COURANT_SLOT_RESULT] = context->slots[TOY_VALUE] > 0.9;
    return 0;
}

static int32_t reset(CourantContext *context) {
    context->slots[TOY_VALUE] = 0;
    return toy_record_time(context);
}

TEST(when_fires_each_time_its_condition_turns_true) {
    create(3, 1);
    toy_add_when(is_large, toy_record_time);
    assert_records((double[]){1}, 1);

    create(3, 1);
    toy.slots[TOY_VALUE] = 1;
    toy_add_when(is_large, reset);
    assert_records((double[]){0, 1, 2, 3}, 4);
}

TEST(stop_reaches_the_end_of_an_endless_run) {
    create(INFINITY, 0.25);
    toy_add_when(is_large, toy_stop);
    toy_add_trigger(COURANT_AT_END, 0, toy_record_time);
    assert_records((double[]){1}, 1);
}

TEST(a_time_outside_the_run_gets_a_warning) {
    create(1, 0.5);
    toy_add_trigger(COURANT_AT_TIME, 1.1, toy_record_time);
    assert_records(NULL, 0);
    assert_says("21: warning: 'at 1.1' never fires");
}

TEST(bad_numbers_are_refused_where_they_were_written) {
    const struct {
        int slot;
        double number;
        const char *message;
    } cases[] = {
        {COURANT_SLOT_STEP, 0, "2: error: the step must be positive"},
        {COURANT_SLOT_STEP, NAN, "2: error: the step must be positive"},
        {COURANT_SLOT_STEP, 1e-20, "2: error: the step 1e-20 is lost"},
        {COURANT_SLOT_END, -1, "2: error: the end, -1, is before"},
        {COURANT_SLOT_START, -INFINITY, "2: error: the start must be finite"},
        {COURANT_SLOT_CELLS, 2.5, "1: error: 'x' needs a positive whole number of cells, not 2.5"},
        {COURANT_SLOT_CELLS, 2, "1: error: 'x' needs at least 3 cells"},
        {COURANT_SLOT_LOW, 1, "1: error: the range of 'x'"},
        {TOY_TRIGGER + 1, -1, "21: error: the period must be positive"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        create(1, 0.5);
        toy_add_axis(4, true);
        toy.model.axes[0].least_cells = 3;
        toy_add_trigger(COURANT_EVERY_TIME, 1, toy_record_time);
        toy.slots[cases[i].slot] = cases[i].number;
        assert_int_equal(toy_run(), STATUS_BAD_INPUT);
        assert_says(cases[i].message);
    }
}

TEST(a_grid_too_large_for_memory_is_refused) {
    create(1, 0.5);
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        toy_add_axis(1 << 30, true);
    assert_int_equal(toy_run(), STATUS_RUN_FAILED);
    assert_says("1: error: this grid needs");
    assert_true(toy_number_after("but only ") > 0);
}

static int32_t expect_in_vain(CourantContext *context) {
    const CourantPiece piece = {.text = "it is not so", .slot = COURANT_NONE};
    return courant_report(context,
                          &(CourantReport){COURANT_REPORT_EXPECTATION, toy.triggers[1].site, {&piece, 1}});
}

TEST(failed_expectations_are_shown_a_few_times_and_then_counted) {
    create(9, 1);
    toy_add_trigger(COURANT_EVERY_STEPS, 1, expect_in_vain);
    assert_int_equal(toy_run(), STATUS_EXPECT_FAILED);
    assert_says("21: error: it is not so (at t = 2)\n21: error: this 'expect' failed 7 more times");
}

static int32_t print_numbers(CourantContext *context) {
    const double numbers[] = {-0.0, -NAN, -2.5, -1e-9, 1};
    for (int i = 0; i < 5; i++)
        context->slots[TOY_RATE + i] = numbers[i];
    const CourantPiece pieces[] = {
        {"", NULL, TOY_RATE, 'g', 0, 0},         {" ", "", TOY_RATE + 1, 'g', 0, 0},
        {" ", "04", TOY_RATE + 2, 'd', 0, 0},    {" ", ".3f", COURANT_NONE, 0, 0, 0},
        {"", ".3", TOY_RATE + 3, 'f', 0, 0},     {" ", ".1", TOY_RATE + 3, 'e', 0, 0},
        {" 100% ", "", TOY_RATE + 4, 'b', 0, 0},
    };
    return courant_report(context, &(CourantReport){.kind = COURANT_REPORT_PRINT, .text = {pieces, 7}});
}

TEST(numbers_print_without_misleading_signs) {
    toy_create(0, NULL, 0);
    toy_add_trigger(COURANT_AT_END, 0, print_numbers);
    assert_int_equal(toy_run(), STATUS_DONE);
    assert_string_equal(toy.prints, "0 nan -003 0.000 -1.0e-09 100% true\n");
}

static int32_t interrupt(CourantContext *context) {
    (void)context;
    toy.interrupted = true;
    return 0;
}

TEST(an_interruption_ends_the_run_short_of_its_end) {
    create(INFINITY, 1);
    toy_add_trigger(COURANT_AT_TIME, 5, interrupt);
    toy_add_trigger(COURANT_AT_END, 0, toy_record_time);
    assert_int_equal(toy_run(), STATUS_INTERRUPTED);
    assert_says("interrupted at t = 5");
    assert_int_equal(toy.record_count, 0);
}

static int32_t record_subnormal(CourantContext *context) {
    (void)context;
    const volatile double least = DBL_MIN;
    toy_record(least / 4);
    return 0;
}

TEST(subnormals_are_flushed_during_a_run_and_not_after) {
    toy_create(0, NULL, 0);
    toy_add_trigger(COURANT_AT_START, 0, record_subnormal);
    assert_int_equal(toy_run(), STATUS_DONE);
    record_subnormal(NULL);
    assert_true(toy.records[0] == 0 && toy.records[1] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_last_step_is_cut_to_meet_the_end),
        cmocka_unit_test(a_remainder_within_rounding_is_no_step),
        cmocka_unit_test(a_trigger_fires_at_the_nearest_step_and_once_an_instant),
        cmocka_unit_test(every_fires_at_the_start_and_at_multiples),
        cmocka_unit_test(start_and_step_go_first_and_the_end_last),
        cmocka_unit_test(when_fires_each_time_its_condition_turns_true),
        cmocka_unit_test(stop_reaches_the_end_of_an_endless_run),
        cmocka_unit_test(a_time_outside_the_run_gets_a_warning),
        cmocka_unit_test(bad_numbers_are_refused_where_they_were_written),
        cmocka_unit_test(a_grid_too_large_for_memory_is_refused),
        cmocka_unit_test(failed_expectations_are_shown_a_few_times_and_then_counted),
        cmocka_unit_test(numbers_print_without_misleading_signs),
        cmocka_unit_test(an_interruption_ends_the_run_short_of_its_end),
        cmocka_unit_test(subnormals_are_flushed_during_a_run_and_not_after),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
