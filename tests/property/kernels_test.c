// Compiled models against the evaluator.
#include "compiler/model/library.h"
#include "tests/property/generator.h"
#include "tests/property/lockstep.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

enum { USUAL_ROUNDS = 48, LEAST_ROUNDS_TO_JUDGE = 40 };

static const int vector_widths[] = {16, 32, 64};

typedef struct Fixture {
    Arena arena;
    const char *under_way; // what to show if the test ends now, by a failure or a crash
} Fixture;

static int set_up(void **state) {
    *state = calloc(1, sizeof(Fixture));
    return *state ? 0 : -1;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    if (fixture->under_way)
        fputs(fixture->under_way, stderr);
    arena_free(&fixture->arena);
    free(fixture);
    return 0;
}

static Verdict expect_agreement(Fixture *fixture, const char *model, Setting setting) {
    fixture->under_way = arena_format(&fixture->arena, "With vectors of %d bytes, %s streaming:\n%s\n",
                                      setting.vector_bytes, setting.streams ? "and" : "and no", model);
    const Verdict verdict = run_in_lockstep(&fixture->arena, model, setting);
    if (verdict.fault)
        fail_msg("%s", verdict.fault);
    fixture->under_way = NULL;
    return verdict;
}

static void expect_agreement_at_all_widths(Fixture *fixture, const char *model) {
    for (int i = 0; i < COUNT_OF(vector_widths); i++) {
        const Verdict verdict = expect_agreement(fixture, model, (Setting){vector_widths[i], 1, true, NULL});
        if (verdict.refusal)
            fail_msg("%s", verdict.refusal);
        assert_int_equal(verdict.status, STATUS_DONE);
    }
}

static void random_models_agree(void **state) {
    Fixture *fixture = *state;
    const Rounds rounds = rounds_or(USUAL_ROUNDS);
    int finished = 0;
    for (uint64_t seed = rounds.first_seed; seed < rounds.first_seed + (uint64_t)rounds.count; seed++) {
        const char *model = arena_format(&fixture->arena, "# COURANT_SEED=%" PRIu64 " COURANT_ROUNDS=1\n%s",
                                         seed, generate_model(&fixture->arena, seed));
        const Setting setting = {.vector_bytes = vector_widths[seed % 3], .threads = 1, .streams = seed % 2};
        const Verdict verdict = expect_agreement(fixture, model, setting);
        finished += !verdict.refusal && verdict.status <= STATUS_EXPECT_FAILED;
        arena_free(&fixture->arena);
    }
    print_message("%d of %d models ran to their end\n", finished, rounds.count);
    assert_true(rounds.count < LEAST_ROUNDS_TO_JUDGE || 4 * finished >= 3 * rounds.count);
}

static bool is_ever_generated(Arena *arena, const char *words) {
    for (uint64_t seed = 1; seed <= 1000; seed++)
        if (strstr(generate_model(arena, seed), words))
            return true;
    return false;
}

static void random_models_use_every_integrator(void **state) {
    static const char opening[] = "\nintegrator ";
    Arena *arena = &((Fixture *)*state)->arena;
    int count = 0;
    for (int i = 0; i < library_source_count; i++)
        for (const char *name = library_sources[i].text; (name = strstr(name, opening)); count++) {
            name += strlen(opening);
            const char *words = arena_format(arena, "with %.*s", (int)strcspn(name, " "), name);
            if (!is_ever_generated(arena, words))
                fail_msg("no model is integrated %s", words);
        }
    assert_true(count > 0);
}

// Random models stay finite, so these values are brought in on purpose.
static void exceptional_values_agree(void **state) {
    for (int is_single = 0; is_single < 2; is_single++)
        expect_agreement_at_all_widths(
            *state,
            arena_format(
                &((Fixture *)*state)->arena,
                "option precision = %s\n"
                "grid x in 0..7 cells 7, y in 0..7 cells 7\n"
                "field i = floor(x); field j = floor(y)\n"
                "def odd(n) = if n < 3 then (n - 1)/(0*n) else if n < 5 then 0*(n - 3.5) else n - 6.5\n"
                "let a = odd(i); let b = odd(j)\n"
                "save p = [a + b, a - b, a*b, a/b, -a, min(a, b), max(a, b), abs(a), round(a), floor(a),\n"
                "  ceil(a), sqrt(a), a < b, a <= b, a == b, a != b, if a < b then a else b] "
                "to \"{steps}.nc\"\n"
                "print \"{min(a)} {max(a)} {sum(a)} {max(abs(i/j + 1))} {min(1/(j - 3))}\"\n",
                is_single ? "single" : "double"));
}

// Fusion hands a constant to the sweep that reads it, which must not then be rewritten to round otherwise.
static void constant_stages_agree(void **state) {
    expect_agreement_at_all_widths(*state, "grid x in 0..1 cells 19\n"
                                           "field u = 1 + x; field v = -0*x\n"
                                           "dt(v) = -0\n"
                                           "step {\n"
                                           "  let n = 7*u^0\n"
                                           "  let zero = u^0 - 1\n"
                                           "  u = u^n/100 + atan2(-0*x + zero, -1)\n"
                                           "}\n"
                                           "integrate to 1 step 1 with rk4\n");
}

// `first` is last read early in the loop, and its buffer would suit the statement after that.
static void a_let_lasts_through_a_loop(void **state) {
    expect_agreement_at_all_widths(*state, "grid x in 0..1 cells 11 periodic\n"
                                           "field u = random()\n"
                                           "at start {\n"
                                           "  let first = sin(u)\n"
                                           "  repeat 3 { u += first; u = shift(u, x, 1) }\n"
                                           "}\n");
}

static void samples_reach_past_the_walls(void **state) {
    expect_agreement_at_all_widths(*state, "option order = 4\n"
                                           "grid x in 0..1 cells 9, y in 0..1 cells 6 periodic\n"
                                           "field u = random()\n"
                                           "at start: u = u(3*x - 1, y + 9*u)\n");
}

// Light kernels take several rows at once, and these sizes leave rows and points over.
static void bands_of_rows_agree(void **state) {
    expect_agreement_at_all_widths(*state, "grid x in 0..1 cells 19, y in 0..1 cells 11\n"
                                           "field u = random(); field v on nodes = random()\n"
                                           "on boundary { u = 0; v = x }\n"
                                           "step {\n"
                                           "  u += 1e-3*dyy(u) + y\n"
                                           "  v += 1e-3*laplacian(v)\n"
                                           "  u += 1e-3*dyy(u) + u(x, 1 - y)/9\n"
                                           "}\n"
                                           "integrate to 2 step 1\n");
}

static void sweeps_that_threads_share_agree(void **state) {
    static const char model[] =
        "grid x in 0..1 cells 131 periodic, y in 0..1 cells 37\n"
        "field u = sin(7*x)*y + random()\n"
        "on y.min: u = 0\n"
        "on y.max: dn(u) = u^2/10\n"
        "step: u = sin(u + 1e-4*laplacian(u)) - mean(tanh(u)*cos(u)) + cos(u)*max(sin(u)*exp(u))\n"
        "integrate to 2 step 1\n";
    assert_int_equal(expect_agreement(*state, model, (Setting){.threads = 3, .streams = true}).team, 3);
}

// ---- The comparison itself ----

static const char heat[] = "grid x in 0..1 cells 9\n"
                           "field u = sin(5*x)\n"
                           "on boundary: u = 1\n"
                           "step: u += 1e-3*dxx(u) + mean(u)\n"
                           "integrate to 2 step 1\n";

static void drop_wall(void *context, IrStmt *stmt) {
    (void)context;
    if (stmt->sweep.is_on_wall)
        *stmt = (IrStmt){.kind = IR_POLL};
}

static void shorten_reduction(void *context, IrStmt *stmt) {
    (void)context;
    stmt->sweep.extent.low[0].offset += stmt->sweep.reductions.count > 0;
}

static void nudge_stores(void *context, IrStmt *stmt) {
    EACH (store, stmt->sweep.stores)
        store->value = ir_multiply(context, store->value, ir_number(context, 1 + 0x1p-52));
}

static void without_walls(Program *program) {
    ir_each_stmt(program, drop_wall, NULL);
}

static void with_short_sums(Program *program) {
    ir_each_stmt(program, shorten_reduction, NULL);
}

static void with_last_bits_wrong(Program *program) {
    ir_each_stmt(program, nudge_stores, &program->ir);
}

static void expect_fault(Fixture *fixture, void (*sabotage)(Program *), const char *words) {
    const char *fault = run_in_lockstep(&fixture->arena, heat, (Setting){.sabotage = sabotage}).fault;
    if (!fault || !strstr(fault, words))
        fail_msg("expected \"%s\", but found %s", words, fault ? fault : "nothing wrong");
}

static void planted_faults_are_found(void **state) {
    expect_agreement_at_all_widths(*state, heat);
    expect_fault(*state, without_walls, "u[0, 0, 0] is");
    expect_fault(*state, with_short_sums, "the reduction into");
    expect_fault(*state, with_last_bits_wrong, "but should be");
}

// ---- The guards ----

#ifdef __SANITIZE_ADDRESS__

typedef enum Catch { CAUGHT_NOTHING, CAUGHT_LOAD = 40, CAUGHT_STORE } Catch;

// A fault to plant: each sweep loads or stores so far from its own point.
static struct Overrun {
    bool is_planted, is_load;
    int axis, distance;
} overrun;

// The sanitizer calls this before it spends seconds on a report.
void __asan_on_error(void) {
    if (overrun.is_planted)
        _exit(__asan_get_report_access_type() ? CAUGHT_STORE : CAUGHT_LOAD);
}

static void plant_overrun(void *context, IrStmt *stmt) {
    const Offset away = offset_along(overrun.axis, overrun.distance);
    EACH (store, stmt->sweep.stores)
        if (overrun.is_load)
            store->value = ir_load(context, store->array, away);
        else
            store->offset = away;
}

static void with_overrun(Program *program) {
    ir_each_stmt(program, plant_overrun, &program->ir);
}

static Catch catch_of(Fixture *fixture, const char *model, struct Overrun planted) {
    const pid_t child = fork();
    if (child == 0) {
        overrun = planted;
        run_in_lockstep(&fixture->arena, model, (Setting){.threads = 1, .sabotage = with_overrun});
        _exit(CAUGHT_NOTHING);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return (Catch)WEXITSTATUS(status);
}

// With no halo, an array has a point for each face, and `u` has them all. The last vector of a row of 9 is
// masked, and that of 16 is not.
static void guards_catch_overruns(void **state) {
    static const char *const grids[] = {"cells 8", "cells 15"};
    for (int i = 0; i < COUNT_OF(grids); i++) {
        const char *model = arena_format(&((Fixture *)*state)->arena,
                                         "grid x in 0..1 %s, y in 0..1 cells 4, z in 0..1 cells 4\n"
                                         "field u on nodes = x\n",
                                         grids[i]);
        assert_int_equal(catch_of(*state, model, (struct Overrun){true, false, 0, 0}), CAUGHT_NOTHING);
        for (int axis = 0; axis < (i ? 1 : MAX_AXES); axis++)
            for (int side = -1; side <= 1; side += 2) {
                const int past_padding = axis == 0 && side > 0 ? COURANT_MAX_LANES + 1 : side;
                assert_int_equal(catch_of(*state, model, (struct Overrun){true, false, axis, side}),
                                 CAUGHT_STORE);
                assert_int_equal(catch_of(*state, model, (struct Overrun){true, true, axis, past_padding}),
                                 CAUGHT_LOAD);
            }
    }
}

#endif

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(random_models_agree),          TEST(random_models_use_every_integrator),
        TEST(exceptional_values_agree),     TEST(constant_stages_agree),
        TEST(a_let_lasts_through_a_loop),   TEST(bands_of_rows_agree),
        TEST(samples_reach_past_the_walls), TEST(sweeps_that_threads_share_agree),
        TEST(planted_faults_are_found),
#ifdef __SANITIZE_ADDRESS__
        TEST(guards_catch_overruns),
#endif
    };
    setenv("COURANT_GUARD", "on", false); // NOLINT(concurrency-mt-unsafe): there is one thread so far
    return cmocka_run_group_tests(tests, NULL, NULL);
}
