// The evaluator finds the faults in a program that a back end would get away with.
#include "tests/property/evaluator.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { CELLS = 5 };

// A program of one procedure on a line, whose state `u` starts as each cell's index.
typedef struct Bench {
    Arena arena;
    Program program;
    Ir *ir;
    IrProcedure procedure;
    IrArray *u, *fresh;
    int total; // a slot
} Bench;

static const CourantExtent own = {.high = {{0, true}}};

static IrSweep *add_sweep(Bench *b, IrArray *target, const IrExpr *value) {
    IrStmt *stmt = NEW(&b->arena, IrStmt);
    *stmt = (IrStmt){.kind = IR_SWEEP, .sweep.extent = own};
    PUSH(&b->arena, stmt->sweep.stores,
         (IrStore){.array = target, .value = ir_convert(b->ir, value, IR_F64)});
    PUSH(&b->arena, b->procedure.body, stmt);
    return &stmt->sweep;
}

static int set_up(void **state) {
    Bench *b = *state = calloc(1, sizeof *b);
    if (!b)
        return -1;
    b->program = (Program){.ir = {.arena = &b->arena, .real = IR_F64}, .abi.axis_count = 1};
    b->ir = &b->program.ir;
    b->u = ir_new_array(b->ir, "u");
    b->fresh = ir_new_array(b->ir, "fresh");
    b->total = ir_new_slot(b->ir);
    PUSH(&b->arena, b->program.procedures, &b->procedure);
    add_sweep(b, b->u, ir_index(b->ir, 0));
    return 0;
}

static int tear_down(void **state) {
    arena_free(&((Bench *)*state)->arena);
    free(*state);
    return 0;
}

static const IrExpr *u_at(Bench *b, int offset) {
    return ir_load(b->ir, b->u, offset_along(0, offset));
}

// Sums the array. The evaluator is closed, but keeps its slots and its fault.
static Evaluator run_and_sum(Bench *b, IrArray *array) {
    IrSweep *last = add_sweep(b, ir_new_array(b->ir, "unused"), ir_number(b->ir, 0));
    const IrExpr *term = ir_load(b->ir, array, offset_along(0, 0));
    PUSH(&b->arena, last->reductions, (IrReduction){COURANT_REDUCE_SUM, b->total, term});
    Evaluator e = evaluator_open(&b->program, (Observer){0});
    e.cells[0] = CELLS;
    e.halo[0] = 1;
    evaluate_procedure(&e, &b->procedure);
    evaluator_close(&e);
    return e;
}

static void expect_sum(Bench *b, IrArray *array, double sum) {
    const Evaluator e = run_and_sum(b, array);
    assert_null(e.fault);
    assert_true(e.slots[b->total] == sum);
}

static void expect_fault(Bench *b, IrArray *array, const char *words) {
    const char *fault = run_and_sum(b, array).fault;
    assert_true(fault && strstr(fault, words));
}

static void an_unfilled_ghost_is_a_fault(void **state) {
    Bench *b = *state;
    add_sweep(b, b->fresh, ir_multiply(b->ir, ir_number(b->ir, 0), u_at(b, -1)));
    expect_fault(b, b->fresh, "an unwritten point of u");
}

static void a_filled_ghost_is_none(void **state) {
    Bench *b = *state;
    const IrStmt wrap = {.kind = IR_WRAP, .array = b->u, .sweep.extent.low = {{-1, false}}};
    PUSH(&b->arena, b->procedure.body, arena_copy(&b->arena, &wrap, sizeof wrap));
    add_sweep(b, b->fresh, ir_multiply(b->ir, u_at(b, -1), u_at(b, -1)));
    expect_sum(b, b->fresh, 16 + 0 + 1 + 4 + 9);
}

static void nor_is_one_in_a_branch_not_taken(void **state) {
    Bench *b = *state;
    const IrExpr *is_inside = ir_less(b->ir, ir_integer(b->ir, 0), ir_index(b->ir, 0));
    add_sweep(b, b->fresh, ir_select(b->ir, is_inside, u_at(b, -1), ir_number(b->ir, 10)));
    expect_sum(b, b->fresh, 10 + 0 + 1 + 2 + 3);
}

static void a_read_past_the_halo_is_a_fault_even_there(void **state) {
    Bench *b = *state;
    const IrExpr *never = ir_less(b->ir, ir_index(b->ir, 0), ir_integer(b->ir, 0));
    add_sweep(b, b->fresh, ir_select(b->ir, never, u_at(b, -2), u_at(b, 0)));
    expect_fault(b, b->fresh, "out of bounds");
}

static void reading_what_another_point_stores_is_a_fault(void **state) {
    Bench *b = *state;
    add_sweep(b, b->u, u_at(b, 1))->extent.high[0].offset = -1;
    expect_fault(b, b->u, "an unwritten point of u");
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_unfilled_ghost_is_a_fault),
        TEST(a_filled_ghost_is_none),
        TEST(nor_is_one_in_a_branch_not_taken),
        TEST(a_read_past_the_halo_is_a_fault_even_there),
        TEST(reading_what_another_point_stores_is_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
