// The verifier, on a sound program that each test breaks in one way.
#include "compiler/ir/program.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// stage <- u[1]; if $0 < 1: nothing; fresh <- stage[1], $0 <- sum; swap u fresh
typedef struct Sample {
    Arena arena;
    Program program;
    Ir *ir;
    IrProcedure procedure;
    IrArray *u, *stage, *fresh;
    IrStmt first, branch, second, swap;
} Sample;

static IrStmt shifted_copy(Sample *s, IrArray *to, IrArray *from) {
    IrStmt stmt = {.kind = IR_SWEEP};
    PUSH(&s->arena, stmt.sweep.stores,
         (IrStore){.array = to, .value = ir_load(s->ir, from, offset_along(0, 1))});
    return stmt;
}

static int set_up(void **state) {
    Sample *s = *state = calloc(1, sizeof *s);
    if (!s)
        return -1;
    Ir *ir = s->ir = &s->program.ir;
    *ir = (Ir){.arena = &s->arena, .real = IR_F64, .slot_count = 1};
    s->u = ir_new_array(ir, "u");
    s->u->is_persistent = true;
    s->stage = ir_new_array(ir, "stage");
    s->fresh = ir_new_array(ir, "fresh");
    s->first = shifted_copy(s, s->stage, s->u);
    s->branch = (IrStmt){.kind = IR_IF, .condition = ir_less(ir, ir_slot(ir, 0), ir_number(ir, 1))};
    s->second = shifted_copy(s, s->fresh, s->stage);
    PUSH(&s->arena, s->second.sweep.reductions, (IrReduction){COURANT_REDUCE_SUM, 0, ir_number(ir, 1)});
    s->swap = (IrStmt){.kind = IR_SWAP, .array = s->u, .other = s->fresh};
    IrStmt *const order[] = {&s->first, &s->branch, &s->second, &s->swap};
    for (int i = 0; i < COUNT_OF(order); i++)
        PUSH(&s->arena, s->procedure.body, order[i]);
    PUSH(&s->arena, s->program.procedures, &s->procedure);
    return ir_verify(&s->program) ? -1 : 0;
}

static int tear_down(void **state) {
    arena_free(&((Sample *)*state)->arena);
    free(*state);
    return 0;
}

static void expect_broken(Sample *s, const char *words) {
    const char *broken = ir_verify(&s->program);
    if (!broken || !strstr(broken, words))
        fail_msg("expected \"%s\", but found %s", words, broken ? broken : "nothing wrong");
}

static void a_read_needs_a_write_before_it(void **state) {
    Sample *s = *state;
    s->first = shifted_copy(s, s->stage, s->fresh);
    expect_broken(s, "before it is written");
}

static void a_write_in_one_branch_is_not_enough(void **state) {
    Sample *s = *state;
    IrStmt write = s->first;
    s->first = (IrStmt){.kind = IR_POLL};
    PUSH(&s->arena, s->branch.body, &write);
    expect_broken(s, "before it is written");
    PUSH(&s->arena, s->branch.otherwise, &write);
    assert_null(ir_verify(&s->program));
}

static void a_loop_is_sure_to_run_only_its_first_part(void **state) {
    Sample *s = *state;
    IrStmt write = s->first;
    s->first = (IrStmt){.kind = IR_POLL};
    s->branch.kind = IR_LOOP;
    PUSH(&s->arena, s->branch.otherwise, &write);
    expect_broken(s, "before it is written");
    PUSH(&s->arena, s->branch.body, &write);
    assert_null(ir_verify(&s->program));
}

static void no_intermediate_survives_a_call(void **state) {
    Sample *s = *state;
    s->branch = (IrStmt){.kind = IR_CALL, .callee = &s->procedure};
    expect_broken(s, "before it is written");
}

static void a_stencil_cannot_run_in_place(void **state) {
    Sample *s = *state;
    s->stage->buffer = s->fresh->buffer = 1;
    expect_broken(s, "reads what it stores");
}

static void a_sweep_stores_once_to_each_buffer(void **state) {
    Sample *s = *state;
    PUSH(&s->arena, s->first.sweep.stores, (IrStore){.array = s->fresh, .value = ir_number(s->ir, 0)});
    assert_null(ir_verify(&s->program));
    s->first.sweep.stores.items[1].array = s->stage;
    expect_broken(s, "stores twice");
}

static void only_a_wall_stores_at_an_offset(void **state) {
    Sample *s = *state;
    s->first.sweep.stores.items[0].offset = offset_along(1, -1);
    expect_broken(s, "stores at another point");
    s->first.sweep.is_on_wall = true;
    assert_null(ir_verify(&s->program));
}

static void only_a_sweep_has_a_point(void **state) {
    Sample *s = *state;
    s->branch.condition = ir_less(s->ir, ir_index(s->ir, 0), ir_number(s->ir, 1));
    expect_broken(s, "outside a sweep");
}

static void a_witness_follows_a_maximum(void **state) {
    Sample *s = *state;
    PUSH(&s->arena, s->second.sweep.reductions,
         (IrReduction){COURANT_REDUCE_WITNESS, 0, ir_number(s->ir, 1)});
    expect_broken(s, "witness");
    s->second.sweep.reductions.items[0].kind = COURANT_REDUCE_MAX;
    assert_null(ir_verify(&s->program));
}

// Each fault is earlier than the one before, so it is the one that is reported.
static void types_must_fit(void **state) {
    Sample *s = *state;
    const IrExpr *integer = ir_integer(s->ir, 1);
    s->second.sweep.reductions.items[0].value = integer;
    expect_broken(s, "a reduction");
    s->branch.condition = integer;
    expect_broken(s, "a condition");
    s->first.sweep.stores.items[0].value = integer;
    expect_broken(s, "a store's type");
    s->first = (IrStmt){.kind = IR_SET};
    PUSH(&s->arena, s->first.sets, (IrSet){0, integer});
    expect_broken(s, "a slot is set");
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_read_needs_a_write_before_it),
        TEST(a_write_in_one_branch_is_not_enough),
        TEST(a_loop_is_sure_to_run_only_its_first_part),
        TEST(no_intermediate_survives_a_call),
        TEST(a_stencil_cannot_run_in_place),
        TEST(a_sweep_stores_once_to_each_buffer),
        TEST(only_a_wall_stores_at_an_offset),
        TEST(only_a_sweep_has_a_point),
        TEST(a_witness_follows_a_maximum),
        TEST(types_must_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
