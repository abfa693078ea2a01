// A run's bits do not depend on how many threads share it, or on whether its stores go past the cache.
#include "tests/property/dice.h"
#include "tests/property/outcome.h"
#include "tests/property/pipeline.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { MOST_THREADS = 3 };

typedef struct Case {
    const char *name;
    const char *model; // `n` is a little different in each round, and so are the cuts between threads
} Case;

static const Case cases[] = {
    {"reductions_in_equations", "grid x in 0..1 cells 200 + n, y in 0..1 cells 150 + n periodic\n"
                                "field u = sin(9*x)*cos(2*pi*y) + 0.1*random()\n"
                                "var heat = 0\n"
                                "dt(u) = laplacian(u) - u*mean(u^2)/max(abs(u)) + min(sin(u))\n"
                                "dt(heat) = integral(exp(u)) + integral(dn(u), over = x.min)\n"
                                "on x.min: u = heat\n"
                                "on x.max: -dn(u) = u^3\n"
                                "integrate to 4e-6 step 1e-6 with rk4\n"},
    {"chance_along_one_long_row", "grid x in 0..1e5 cells 100000 + n periodic\n"
                                  "field u = gaussian()\n"
                                  "dt(u) = dxx(u) - u + noise()\n"
                                  "step: u = random() - mean(u) where random() < 0.1\n"
                                  "integrate to 0.3 step 0.1 with euler\n"},
    {"adaptive_steps", "option order = 4\n"
                       "grid x in 0..90 cells 180 + n periodic, y in 0..60 cells 120 + n\n"
                       "field u = exp(-((x - 40)^2 + (y - 20)^2)/9)\n"
                       "dt(u) = laplacian(u) + sin(u)\n"
                       "on boundary: dn(u) = 0\n"
                       "integrate to 0.2 with bs3(tolerance = 1e-4)\n"},
    {"stable_steps", "grid x in 0..3e4 cells 30000 + n\n"
                     "field u = 1 + random()\n"
                     "dt(u) = div(u*grad(u)) + sin(u) - mean(u)\n"
                     "on boundary: u = 1\n"
                     "integrate to 1 with ssprk3\n"},
    {"staggered_floats_in_space",
     "option precision = single\n"
     "grid x in 0..9 cells 33 + n, y in 0..9 cells 29 periodic, z in 0..9 cells 31\n"
     "field p = gaussian()\n"
     "field v on faces = [0, 0, 0]\n"
     "dt(p) = -div(v)\n"
     "dt(v) = -grad(p)\n"
     "on boundary: v = [0, 0, 0]\n"
     "integrate to 0.1 step 0.03/(1 + max(norm(v))) with ssprk3\n"},
    {"sampling_around_a_hole",
     "grid x in 0..2 cells 160 + n, y in 0..1 cells 80\n"
     "exclude hole where (x - 0.7)^2 + (y - 0.5)^2 < 0.04\n"
     "field c = sin(9*x*y)\n"
     "on boundary: c = 0\n"
     "step: c = c(position - 0.03*[1, c]) + 1e-5*laplacian(c) + integral(dn(c), over = hole)/99\n"
     "integrate to 3 step 1\n"},
};

typedef struct Fixture {
    const Case *subject;
    Arena arena;
    LoadedModel loaded;
} Fixture;

static Outcome run_with(Fixture *fixture, const Program *program, int threads) {
    Outcome outcome = {.arena = &fixture->arena, .program = program, .streams = threads == 2};
    run_for_outcome(&outcome, fixture->loaded.model, threads);
    assert_int_equal(outcome.status, STATUS_DONE);
    assert_int_equal(outcome.team, threads);
    return outcome;
}

static void compare_threads(Fixture *fixture, uint64_t seed) {
    const char *text =
        arena_format(&fixture->arena, "option seed = %" PRIu64 "\nparam n = %d\n%sprint steps\n", seed,
                     roll(&(Dice){seed}, 17), fixture->subject->model);
    const char *error = NULL;
    Program *program = lower_text(&fixture->arena, text, &error);
    error = program ? optimize_program(program) : error;
    error = error ? error : load_program(program, 16 << seed % 3, &fixture->loaded);
    if (error) {
        fail_msg("%s, in\n%s", error, text);
        return;
    }
    const Outcome alone = run_with(fixture, program, 1);
    for (int threads = 2; threads <= MOST_THREADS; threads++) {
        const Outcome shared = run_with(fixture, program, threads);
        if (!same_outcome(&alone, &shared))
            fail_msg("%d threads change the result, with COURANT_SEED=%" PRIu64 " and\n%s", threads, seed,
                     text);
    }
}

static void release(Fixture *fixture) {
    unload_object(&fixture->loaded);
    arena_free(&fixture->arena);
}

static void threads_change_no_bit(void **state) {
    Fixture *fixture = *state;
    const Rounds rounds = rounds_or(1);
    for (int round = 0; round < rounds.count; round++) {
        compare_threads(fixture, rounds.first_seed + (uint64_t)round);
        release(fixture);
    }
}

static int tear_down(void **state) {
    release(*state);
    return 0;
}

int main(void) {
    Fixture fixtures[COUNT_OF(cases)];
    struct CMUnitTest tests[COUNT_OF(cases)];
    for (int i = 0; i < COUNT_OF(cases); i++) {
        fixtures[i] = (Fixture){.subject = &cases[i]};
        tests[i] = (struct CMUnitTest){cases[i].name, threads_change_no_bit, NULL, tear_down, &fixtures[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
