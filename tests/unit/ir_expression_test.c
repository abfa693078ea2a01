// Building, folding, simplifying and differentiating expressions.
#include "compiler/ir/walk.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

static int set_up(void **state) {
    Ir *ir = *state = calloc(1, sizeof *ir);
    if (ir)
        *ir = (Ir){.arena = calloc(1, sizeof(Arena)), .real = IR_F64};
    return ir && ir->arena ? 0 : -1;
}

static int tear_down(void **state) {
    Ir *ir = *state;
    arena_free(ir->arena);
    free(ir->arena);
    free(ir);
    return 0;
}

// Puts numbers in place of slots 0, 1 and 2, which folds all of the expression.
static double value_at(Ir *ir, const IrExpr *expr, const double *point) {
    Rewriter rewriter = {.ir = ir};
    for (int i = 0; i < MAX_ARITY; i++)
        ir_replace(&rewriter, ir_slot(ir, i), ir_number(ir, point[i]));
    const IrExpr *result = ir_rewrite(&rewriter, expr);
    assert_int_equal(result->kind, IR_CONSTANT);
    return result->number;
}

static const IrExpr *on_slots(Ir *ir, Operation op) {
    return ir_apply(ir, op, (const IrExpr *[]){ir_slot(ir, 0), ir_slot(ir, 1), ir_slot(ir, 2)});
}

// The others take integers, or read a table that exists only during a run.
// Those that steer differentiation ignore their second argument's value, and have slopes of their own.
static bool folds_reals(Operation op) {
    const bool steers = op >= OP_STAND_IN && op <= OP_NUDGED;
    return op != OP_XOR && op != OP_SHIFT_RIGHT && !operations[op].reads_table && !steers;
}

// ---- Building ----

static void only_equal_expressions_are_shared(void **state) {
    Ir *ir = *state;
    IrArray *u = ir_new_array(ir, "u");
    const IrExpr *const all[] = {
        ir_number(ir, 0),
        ir_number(ir, -0.0),
        ir_integer(ir, 0),
        ir_truth(ir, false),
        ir_convert(ir, ir_number(ir, 0), IR_F32),
        ir_integer(ir, INT64_MAX),
        ir_integer(ir, INT64_MAX - 1),
        ir_slot(ir, 0),
        ir_index(ir, 0),
        ir_index(ir, 1),
        ir_load(ir, u, (Offset){{0, 0, 0}}),
        ir_load(ir, u, (Offset){{1, 0, 0}}),
        ir_load(ir, u, (Offset){{0, 1, 0}}),
        ir_load(ir, u, (Offset){{0, 0, 1}}),
        ir_load(ir, ir_new_array(ir, "u"), (Offset){{0, 0, 0}}),
        ir_coordinate(ir, 0, 0, false, false),
        ir_coordinate(ir, 0, 0, false, true),
        ir_coordinate(ir, 0, 0, true, false),
        on_slots(ir, OP_SUBTRACT),
        ir_subtract(ir, ir_slot(ir, 1), ir_slot(ir, 0)),
    };
    for (int i = 0; i < COUNT_OF(all); i++) {
        assert_ptr_equal(ir_rebuild(ir, all[i]), all[i]);
        for (int j = 0; j < i; j++)
            assert_ptr_not_equal(all[i], all[j]);
    }
}

static void mixed_operands_take_the_right_type(void **state) {
    Ir *ir = *state;
    const IrExpr *index = ir_index(ir, 0);
    const IrExpr *truth = on_slots(ir, OP_LESS);
    assert_int_equal(ir_add(ir, index, index)->type, IR_I64);
    assert_int_equal(ir_divide(ir, index, ir_integer(ir, 3))->type, IR_F64);
    assert_int_equal(ir_add(ir, truth, truth)->type, IR_F64);
    assert_int_equal(ir_add(ir, ir_slot(ir, 0), ir_convert(ir, index, IR_F32))->type, IR_F32);
    assert_int_equal(ir_add(ir, ir_slot(ir, 0), ir_index(ir, 2))->varies, 4);
}

static void constants_fold_in_their_own_type(void **state) {
    Ir *ir = *state;
    const IrExpr *one = ir_convert(ir, ir_number(ir, 1), IR_F32);
    assert_true(ir_add(ir, one, ir_number(ir, 1e-9)) == one);
    assert_true(ir_add(ir, ir_integer(ir, INT64_MAX), ir_integer(ir, 2))->integer == INT64_MIN + 1);
    assert_true(ir_binary(ir, OP_SHIFT_RIGHT, ir_integer(ir, -1), ir_integer(ir, 60))->integer == 15);
    // The product is just under half a float's spacing. Rounded to a double first, the sum would be a tie.
    const IrExpr *odd = ir_convert(ir, ir_number(ir, 1 + 0x1p-23), IR_F32);
    assert_true(ir_accumulate(ir, odd, ir_number(ir, 0x1p-24 * (1 - 0x1p-23)), odd) == odd);
}

// ---- Simplifying ----

static void nan_survives_folding(void **state) {
    Ir *ir = *state;
    for (Operation op = 0; op < OPERATION_COUNT; op++)
        for (int i = op == OP_SELECT; i < operations[op].arity - (op == OP_SELECT); i++) {
            double point[] = {0.5, 0.25, 2};
            point[i] = NAN;
            if (!operation_gives_truth(op) && folds_reals(op) &&
                !isnan(value_at(ir, on_slots(ir, op), point)))
                fail_msg("'%s' loses a NaN in argument %d", operations[op].name, i);
        }
    for (Operation op = OP_LESS; op <= OP_EQUAL; op++)
        assert_true(value_at(ir, on_slots(ir, op), (double[]){NAN, NAN, 0}) == 0);
}

static void expect_close(Operation op, double a, double b, double simplified) {
    const double plain = operation_fold(op, (double[]){a, b, 0});
    if (simplified != plain && !(isnan(simplified) && isnan(plain)) &&
        !(op == OP_POWER && fabs(simplified - plain) <= 1e-14 * fabs(plain)))
        fail_msg("%g %s %g is simplified to %.17g, but is %.17g", a, operations[op].name, b, simplified,
                 plain);
}

// Rules look at a constant operand, or at two that are the same. The other is known only afterwards.
static void simplifying_keeps_values(void **state) {
    static const double numbers[] = {0, 1, -1, 2, -3, 0.25, 7, 16, -1.3, INFINITY, -INFINITY, NAN};
    Ir *ir = *state;
    const IrExpr *x = ir_slot(ir, 0);
    for (Operation op = 0; op < OP_FIRST_FUNCTION; op++) {
        if (operations[op].arity != 2 || !folds_reals(op))
            continue;
        for (int i = 0; i < COUNT_OF(numbers) * COUNT_OF(numbers); i++) {
            const double late[MAX_ARITY] = {numbers[i / COUNT_OF(numbers)]};
            const double early = numbers[i % COUNT_OF(numbers)];
            expect_close(op, late[0], early, value_at(ir, ir_binary(ir, op, x, ir_number(ir, early)), late));
            expect_close(op, early, late[0], value_at(ir, ir_binary(ir, op, ir_number(ir, early), x), late));
            expect_close(op, late[0], late[0], value_at(ir, ir_binary(ir, op, x, x), late));
        }
    }
}

static void what_changes_no_value_is_dropped(void **state) {
    Ir *ir = *state;
    const IrExpr *x = ir_slot(ir, 0);
    const IrExpr *square = ir_multiply(ir, x, x);
    assert_ptr_equal(ir_multiply(ir, ir_number(ir, 1), ir_add(ir, x, ir_number(ir, 0))), x);
    assert_ptr_equal(ir_unary(ir, OP_NEGATE, ir_unary(ir, OP_NEGATE, x)), x);
    assert_ptr_equal(ir_select(ir, ir_truth(ir, false), ir_number(ir, NAN), x), x);
    assert_ptr_equal(ir_divide(ir, x, ir_number(ir, 4)), ir_multiply(ir, x, ir_number(ir, 0.25)));
    assert_ptr_equal(ir_binary(ir, OP_POWER, x, ir_number(ir, 4)), ir_multiply(ir, square, square));
    assert_ptr_equal(ir_binary(ir, OP_POWER, x, ir_number(ir, 0.5)), ir_unary(ir, OP_SQRT, x));
}

// ---- Differentiating ----

static double central_difference(Operation op, const double *point, int argument) {
    static const double step = 1e-6;
    double moved[] = {point[0], point[1], point[2]};
    moved[argument] = point[argument] + step;
    const double ahead = operation_fold(op, moved);
    moved[argument] = point[argument] - step;
    return (ahead - operation_fold(op, moved)) / (2 * step);
}

static bool has_no_derivative(Operation op, int argument) {
    return op == OP_GAMMA || (op >= OP_BESSEL_J && op <= OP_BESSEL_K && argument == 0);
}

static void check_slope(Ir *ir, Operation op, int argument) {
    // Away from every jump, and each outside some function's domain.
    static const double points[][MAX_ARITY] = {
        {0.3, 0.7, 1.1}, {1.9, 0.4, -2}, {-0.6, 1.3, 0.2}, {2.2, -3.1, 1}};
    const IrExpr *slope = ir_derivative(ir, on_slots(ir, op), ir_slot(ir, argument));
    assert_int_equal(!slope, has_no_derivative(op, argument));
    int compared = 0;
    for (int i = 0; slope && i < COUNT_OF(points); i++) {
        const double expected = central_difference(op, points[i], argument);
        if (!isfinite(expected))
            continue;
        const double found = value_at(ir, slope, points[i]);
        if (!(fabs(found - expected) <= 1e-7 * (1 + fabs(expected))))
            fail_msg("'%s' has slope %g by argument %d, not %g", operations[op].name, expected, argument,
                     found);
        const Trend trend = operations[op].trend;
        assert_true(trend == TREND_UNKNOWN || (trend == TREND_RISING ? expected >= 0 : expected <= 0));
        compared++;
    }
    assert_true(compared || !slope);
}

static void derivatives_match_finite_differences(void **state) {
    for (Operation op = 0; op < OPERATION_COUNT; op++)
        for (int argument = 0; argument < operations[op].arity && folds_reals(op); argument++)
            check_slope(*state, op, argument);
}

static double slope_at(Ir *ir, const IrExpr *expr, double x) {
    return value_at(ir, ir_derivative(ir, expr, ir_slot(ir, 0)), (double[]){x, 0, 0});
}

static void the_chain_rule_follows_shared_parts(void **state) {
    Ir *ir = *state;
    const IrExpr *sine = ir_unary(ir, OP_SIN, ir_multiply(ir, ir_number(ir, 3), ir_slot(ir, 0)));
    assert_true(fabs(slope_at(ir, ir_multiply(ir, sine, sine), 0.2) - (3 * sin(1.2))) < 1e-15);
}

// Newton's method often starts from 0, where a formula that is not needed may have no value.
static void a_smooth_function_has_a_slope_at_zero(void **state) {
    Ir *ir = *state;
    const IrExpr *x = ir_slot(ir, 0);
    const IrExpr *zero = ir_number(ir, 0);
    const IrExpr *one = ir_number(ir, 1);
    const IrExpr *root = ir_unary(ir, OP_SQRT, x);
    assert_true(slope_at(ir, ir_select(ir, ir_less(ir, one, x), root, x), 0) == 1);
    assert_true(slope_at(ir, ir_binary(ir, OP_MAX, root, one), 0) == 0);
    assert_true(slope_at(ir, ir_binary(ir, OP_MIN, ir_number(ir, -1), root), 0) == 0);
    assert_true(slope_at(ir, ir_binary(ir, OP_POWER, x, ir_add(ir, x, ir_number(ir, 2))), 0) == 0);
    assert_true(slope_at(ir, ir_binary(ir, OP_POWER, x, ir_slot(ir, 1)), 0) == 0);
    assert_true(slope_at(ir, ir_binary(ir, OP_BESSEL_J, zero, x), 0) == 0);
    assert_true(slope_at(ir, ir_binary(ir, OP_BESSEL_J, one, x), 0) == 0.5);
    assert_true(slope_at(ir, ir_binary(ir, OP_BESSEL_I, zero, x), 0) == 0);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_equal_expressions_are_shared),
        TEST(mixed_operands_take_the_right_type),
        TEST(constants_fold_in_their_own_type),
        TEST(nan_survives_folding),
        TEST(simplifying_keeps_values),
        TEST(what_changes_no_value_is_dropped),
        TEST(derivatives_match_finite_differences),
        TEST(the_chain_rule_follows_shared_parts),
        TEST(a_smooth_function_has_a_slope_at_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
