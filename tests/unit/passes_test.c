// What the passes make of a step: its sweeps over the grid, and its memory. These are what it costs.
#include "compiler/lower/lower.h"
#include "compiler/model/check.h"
#include "compiler/optimize/optimize.h"
#include "compiler/syntax/parse.h"
#include "tests/unit/arena_support.h"

#include <stdlib.h>

#include <cmocka.h>

#define PLATE "grid x in 0..1 cells 16, y in 0..1 cells 16\nfield u = x*y\non boundary: u = 0\n"
#define HEAT PLATE "dt(u) = laplacian(u)\nintegrate to 1 step 1e-4 with "
#define STEPS "\nintegrate to 1 step 1"

static const Program *optimized(Arena *arena, const char *text) {
    Diagnostics diagnostics = {.arena = arena};
    const SyntaxTree *tree = parse_file(source_from_text(arena, "model.pde", text), &diagnostics);
    Model *model = check_model(tree, NEW(arena, Overrides), &diagnostics);
    assert_non_null(model);
    Program *program = lower_model(model, &diagnostics);
    assert_non_null(program);
    for (const Pass *pass = passes; pass->name; pass++) {
        if (pass->run)
            pass->run(program);
        assert_null(ir_verify(program));
    }
    return program;
}

typedef struct Tally {
    int sweeps, stores, swaps; // not counting walls
} Tally;

static Tally tally(const IrProcedure *procedure) {
    Tally tally = {0};
    EACH (stmt, procedure->body) {
        const bool covers_grid = (*stmt)->kind == IR_SWEEP && !(*stmt)->sweep.is_on_wall;
        tally.sweeps += covers_grid;
        tally.stores += covers_grid ? (*stmt)->sweep.stores.count : 0;
        tally.swaps += (*stmt)->kind == IR_SWAP;
    }
    return tally;
}

static void an_euler_step_is_one_sweep_between_two_buffers(void **state) {
    const Program *program = optimized(*state, HEAT "euler");
    assert_int_equal(tally(program->entries.integrate).sweeps, 1);
    assert_int_equal(tally(program->entries.integrate).stores, 1);
    assert_int_equal(program->abi.buffer_count, 2);
}

static void each_runge_kutta_stage_is_one_sweep(void **state) {
    static const struct {
        const char *name;
        int stages;
    } methods[] = {{"midpoint", 2}, {"heun", 2}, {"ssprk3", 3}, {"rk4", 4}};
    for (int i = 0; i < COUNT_OF(methods); i++) {
        const Program *program = optimized(*state, arena_format(*state, HEAT "%s", methods[i].name));
        assert_int_equal(tally(program->entries.integrate).sweeps, methods[i].stages);
    }
}

// The state, the running sum, and the stages before and after a sweep.
static void rk4_stores_no_rate(void **state) {
    assert_int_equal(optimized(*state, HEAT "rk4")->abi.buffer_count, 4);
}

static void coupled_fields_share_their_sweep(void **state) {
    const Program *program =
        optimized(*state, PLATE "field v = 1\non boundary: dn(v) = 0\n"
                                "dt(u) = laplacian(u) - u*v^2\ndt(v) = laplacian(v) + u*v^2\n"
                                "integrate to 1 step 1e-4 with euler");
    assert_int_equal(tally(program->entries.integrate).sweeps, 1);
    assert_int_equal(program->abi.buffer_count, 4);
}

static void a_pointwise_update_is_in_place(void **state) {
    const Program *program = optimized(*state, PLATE "field v = y\nstep: u, v = v*sin(u), u" STEPS);
    assert_int_equal(tally(program->entries.after_step).sweeps, 1);
    assert_int_equal(tally(program->entries.after_step).swaps, 0);
    assert_int_equal(program->abi.buffer_count, 2);
}

static void an_update_from_neighbours_is_not(void **state) {
    const Program *program = optimized(*state, PLATE "step: u = shift(u, x, 1)" STEPS);
    assert_int_equal(tally(program->entries.after_step).swaps, 1);
}

static void a_let_that_is_read_pointwise_is_never_stored(void **state) {
    const Program *program = optimized(*state, PLATE "step { let w = sin(u); u = w*w }" STEPS);
    assert_int_equal(tally(program->entries.after_step).stores, 1);
    assert_int_equal(program->abi.buffer_count, 1);
}

static void reductions_of_one_statement_share_a_sweep(void **state) {
    const Program *program = optimized(*state, PLATE "var q = 0\nstep: q = max(u) - min(u) + sum(u^2)" STEPS);
    assert_int_equal(tally(program->entries.after_step).sweeps, 1);
}

static void the_halo_is_as_wide_as_the_stencil(void **state) {
    for (int order = 2; order <= 8; order += 2) {
        const Program *program = optimized(
            *state,
            arena_format(*state,
                         "option order = %d\ngrid x in 0..1 cells 9 periodic, y in 0..1 cells 9 periodic\n"
                         "field u = x\ndt(u) = dxx(u)" STEPS " with euler",
                         order));
        assert_int_equal(program->abi.axes[0].halo, order / 2);
        assert_int_equal(program->abi.axes[1].halo, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ARENA_TEST(an_euler_step_is_one_sweep_between_two_buffers),
        ARENA_TEST(each_runge_kutta_stage_is_one_sweep),
        ARENA_TEST(rk4_stores_no_rate),
        ARENA_TEST(coupled_fields_share_their_sweep),
        ARENA_TEST(a_pointwise_update_is_in_place),
        ARENA_TEST(an_update_from_neighbours_is_not),
        ARENA_TEST(a_let_that_is_read_pointwise_is_never_stored),
        ARENA_TEST(reductions_of_one_statement_share_a_sweep),
        ARENA_TEST(the_halo_is_as_wide_as_the_stencil),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
