// Tiles of any size change no bit of a run, nor the message with which it fails.
#include "tests/property/generator.h"
#include "tests/property/outcome.h"
#include "tests/property/pipeline.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SIZES_A_MODEL = 4, MOST_THREADS = 3 };

typedef struct Fixture {
    Arena arena;
    LoadedModel loaded;
    int tiled_runs;
} Fixture;

static Outcome run_with(Fixture *fixture, const Program *program, const char *tile, int threads) {
    setenv("COURANT_TILE", tile, true); // NOLINT(concurrency-mt-unsafe): no run is under way
    Outcome outcome = {.arena = &fixture->arena, .program = program};
    run_for_outcome(&outcome, fixture->loaded.model, threads);
    return outcome;
}

static const char *random_tile(Arena *arena, Dice *dice) {
    static const int widths[] = {4, 8, 16, 24, 1000};
    static const int heights[] = {1, 2, 3, 7, 1000};
    const int width = PICK(dice, widths);
    const int height = PICK(dice, heights);
    const int depth = PICK(dice, heights);
    return arena_format(arena, "%dx%dx%dx%d", width, height, depth, 1 + roll(dice, 20));
}

static void compare_tiles(Fixture *fixture, uint64_t seed) {
    Arena *arena = &fixture->arena;
    Dice dice = {~seed};
    const char *text = arena_format(arena, "%severy %d steps: print steps\nprint steps\n",
                                    generate_large_model(arena, seed), 2 + roll(&dice, 12));
    const char *error = NULL;
    Program *program = lower_text(arena, text, &error);
    if (!program)
        return;
    error = optimize_program(program);
    error = error ? error : load_program(program, 16 << seed % 3, &fixture->loaded);
    if (error) {
        fail_msg("%s, in\n%s", error, text);
        return;
    }
    const Outcome plain = run_with(fixture, program, "off", 1);
    for (int i = 0; i < SIZES_A_MODEL; i++) {
        const char *tile = random_tile(arena, &dice);
        const int threads = 1 + roll(&dice, MOST_THREADS);
        const Outcome tiled = run_with(fixture, program, tile, threads);
        if (!same_outcome(&plain, &tiled))
            fail_msg("tiles of %s on %d threads change the result, with COURANT_SEED=%" PRIu64 ":\n%s%s%s",
                     tile, threads, seed, plain.errors, tiled.errors, text);
        fixture->tiled_runs += tiled.tiled_passes > 0;
    }
}

static int release(void **state) {
    Fixture *fixture = *state;
    unload_object(&fixture->loaded);
    arena_free(&fixture->arena);
    return 0;
}

static void tiles_change_no_bit(void **state) {
    Fixture *fixture = *state;
    const Rounds rounds = rounds_or(12);
    for (int round = 0; round < rounds.count; round++) {
        compare_tiles(fixture, rounds.first_seed + (uint64_t)round);
        release(state);
    }
    print_message("%d of the runs were tiled\n", fixture->tiled_runs);
    assert_true(2 * fixture->tiled_runs >= rounds.count - 1);
}

int main(void) {
    Fixture fixture = {0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate_setup_teardown(tiles_change_no_bit, NULL, release, &fixture)};
    setenv("COURANT_GUARD", "on", false); // NOLINT(concurrency-mt-unsafe): there is one thread so far
    return cmocka_run_group_tests(tests, NULL, NULL);
}
