// Coordinates, buffers, sweeps and periodic copies.
#include <string.h>

#include "runtime/time/lifetime.h"
#include "tests/unit/runtime_support.h"

static Run run;

static const int32_t first_buffer[] = {0};
static const CourantExtent all_cells = {.high = {{0, true}, {0, true}, {0, true}}};

static const int shapes[][COURANT_MAX_AXES] = {{1},        {100003},     {300, 257},   {20000, 3},
                                               {3, 20000}, {37, 41, 43}, {300, 300, 2}};

enum { SHAPE_COUNT = sizeof shapes / sizeof *shapes };

static void create(const int cells[COURANT_MAX_AXES], bool periodic) {
    toy_create(0, NULL, 0);
    for (int axis = 0; axis < COURANT_MAX_AXES && cells[axis] > 0; axis++) {
        toy_add_axis(cells[axis], periodic);
        toy.model.axes[axis].halo = 3;
    }
}

static void open_run(int threads) {
    assert_true(run_prepare(&run, &toy.model, &toy_listener, &(Plan){.threads = threads}) &&
                run_initialize(&run));
}

static double *point_of(const CourantArray *array, const int64_t at[COURANT_MAX_AXES]) {
    return storage_address(&run.storage, array, at[0], at[1], at[2]);
}

static double label(const int64_t at[COURANT_MAX_AXES]) {
    return (double)(1 + at[0] + 1000000 * (at[1] + 100000 * at[2]));
}

// Adds its label to each point. Its reductions, if any, are the sum, least and greatest of the labels' sines,
// and the label at which the greatest is.
static int32_t visit(const CourantContext *context, const CourantArray *arrays, const CourantBox *box,
                     double *partials, int32_t streaming) {
    (void)context;
    (void)streaming;
    double found[] = {0, INFINITY, -INFINITY, NAN};
    bool is_finite = box_points(box) > 0;
    for (int64_t n = 0; n < box_points(box); n++) {
        int64_t at[COURANT_MAX_AXES];
        box_point(box, n, at);
        const double sine = sin(label(at));
        is_finite &= isfinite(*point_of(arrays, at) += label(at));
        found[0] += sine;
        found[1] = fmin(found[1], sine);
        found[3] = sine > found[2] ? label(at) : found[3];
        found[2] = fmax(found[2], sine);
    }
    if (partials)
        memcpy(partials, found, sizeof found);
    return !is_finite;
}

static const CourantReduction reductions[] = {
    {COURANT_REDUCE_SUM, TOY_VALUE},
    {COURANT_REDUCE_MIN, TOY_VALUE + 1},
    {COURANT_REDUCE_MAX, TOY_VALUE + 2},
    {COURANT_REDUCE_WITNESS, TOY_VALUE + 3},
};

static CourantSweep visiting(int32_t reduction_count) {
    return (CourantSweep){
        .kernel = visit,
        .extent = all_cells,
        .buffers = first_buffer,
        .buffer_count = 1,
        .reductions = reductions,
        .reduction_count = reduction_count,
        .cost = 100,
    };
}

TEST(every_point_is_visited_once_on_any_number_of_threads) {
    for (int trial = 0; trial < 3 * SHAPE_COUNT; trial++) {
        create(shapes[trial / 3], false);
        open_run(1 + 2 * (trial % 3));
        CourantSweep sweeps[] = {visiting(0), visiting(4)};
        for (int i = 0; i < 2; i++) {
            sweeps[i].extent.low[0].offset = -3;
            assert_int_equal(courant_launch(&run.context, &sweeps[i]), 0);
        }
        const CourantBox box = domain_resolve(&run.domain, &sweeps[0].extent);
        for (int64_t n = 0; n < box_points(&box); n++) {
            int64_t at[COURANT_MAX_AXES];
            box_point(&box, n, at);
            assert_near(*point_of(run.context.buffers, at), 2 * label(at), 0);
        }
        run_close(&run);
    }
}

TEST(reductions_have_the_same_bits_on_any_number_of_threads) {
    const CourantSweep sweep = visiting(4);
    double on_one[4];
    for (int trial = 0; trial < 3 * SHAPE_COUNT; trial++) {
        create(shapes[trial / 3], false);
        open_run(1 + trial % 3);
        assert_int_equal(courant_launch(&run.context, &sweep), 0);
        const double *found = run.context.slots + TOY_VALUE;
        if (trial % 3 == 0)
            memcpy(on_one, found, sizeof on_one);
        assert_memory_equal(found, on_one, sizeof on_one);
        assert_near(sin(found[3]), found[2], 0);
        const double count = (double)run.domain.axes[0].cells;
        if (run.domain.axis_count == 1)
            assert_near(found[0], sin(count / 2) * sin((count + 1) / 2) / sin(0.5), 1e-12);
        run_close(&run);
    }
}

TEST(an_empty_sweep_gives_the_identities) {
    create((int[]){2, 0, 0}, false);
    open_run(1);
    CourantSweep sweep = visiting(4);
    sweep.extent.low[0].offset = 3;
    assert_int_equal(courant_launch(&run.context, &sweep), 0);
    const double *found = run.context.slots + TOY_VALUE;
    assert_true(found[0] == 0 && found[1] == INFINITY && found[2] == -INFINITY && isnan(found[3]));
    run_close(&run);
}

TEST(a_forbidden_value_is_named_and_placed) {
    create((int[]){400, 100, 0}, false);
    open_run(2);
    const CourantWatch watch = {.name = "heat", .site = toy.model.grid_site, .stagger = 1};
    CourantSweep sweep = visiting(0);
    sweep.watches = &watch;
    sweep.watch_count = 1;
    *point_of(run.context.buffers, (int64_t[]){100, 90, 0}) = -INFINITY;
    assert_int_not_equal(courant_launch(&run.context, &sweep), 0);
    assert_int_equal(run_close(&run), STATUS_RUN_FAILED);
    assert_says("1: error: 'heat' became infinite, where x = 0.25, y = 0.905");
}

// Each axis also copies the halos of those before it, which fills the corners.
static CourantExtent wrap_all(void) {
    CourantExtent filled = all_cells;
    for (int axis = 0; axis < run.domain.axis_count; axis++) {
        CourantExtent low = filled;
        CourantExtent high = filled;
        filled.low[axis] = low.low[axis] = (CourantBound){-3, false};
        low.high[axis] = (CourantBound){0, false};
        high.low[axis] = (CourantBound){0, true};
        filled.high[axis] = high.high[axis] = (CourantBound){4, true};
        courant_wrap(&run.context, 0, axis, &low);
        courant_wrap(&run.context, 0, axis, &high);
    }
    return filled;
}

TEST(a_halo_may_be_wider_than_its_axis) {
    const CourantSweep sweep = visiting(0);
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        create(shapes[shape], true);
        open_run(3);
        assert_int_equal(courant_launch(&run.context, &sweep), 0);
        const CourantExtent filled = wrap_all();
        const CourantBox box = domain_resolve(&run.domain, &filled);
        for (int64_t n = 0; n < box_points(&box); n++) {
            int64_t at[COURANT_MAX_AXES], within[COURANT_MAX_AXES];
            box_point(&box, n, at);
            for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
                within[axis] = (at[axis] + 3 * run.domain.axes[axis].cells) % run.domain.axes[axis].cells;
            assert_near(*point_of(run.context.buffers, at), label(within), 0);
        }
        const int64_t first[] = {box.low[0], box.low[1], box.low[2]};
        assert_near(*point_of(&run.context.buffers[1], first), 0, 0);
        run_close(&run);
    }
}

TEST(buffers_are_aligned_and_off_powers_of_two_with_little_waste) {
    create((int[]){1017, 1024, 0}, true);
    open_run(1);
    const CourantArray *buffers = run.context.buffers;
    assert_int_equal((uintptr_t)buffers[1].origin % COURANT_ALIGNMENT, 0);
    assert_int_equal(buffers[1].stride[0], 1032);
    assert_int_not_equal(((uintptr_t)buffers[1].origin - (uintptr_t)buffers[0].origin) % 4096, 0);
    assert_near(storage_bytes(&run.storage, &run.domain, 1) / (8 * 1017 * 1024), 1, 0.04);
    run_close(&run);
}

static int32_t square(CourantContext *context) {
    context->slots[COURANT_SLOT_RESULT] = pow(context->slots[COURANT_SLOT_ARGUMENT], 2);
    return 0;
}

TEST(the_last_face_is_exactly_the_end) {
    create((int[]){49, 0, 0}, true);
    toy.slots[COURANT_SLOT_LOW] = -0.7;
    toy.slots[COURANT_SLOT_HIGH] = 0.1;
    open_run(1);
    assert_near(run.context.coordinates[0].straight[1][49], 0.1, 0);
    assert_near(run.context.coordinates[0].wrapped[1][49], -0.7, 0);
    run_close(&run);
}

TEST(a_map_goes_on_by_its_length_its_mirror_image_or_itself) {
    const double expected[] = {0.25 - 2, -(2 - 0.25), 2.25}; // of face -3, with faces at 0, 1/4 and 1
    for (int kind = 0; kind < 3; kind++) {
        create((int[]){2, 0, 0}, kind == 0);
        toy.model.axes[0].map = square;
        toy.model.axes[0].mirrors_map = kind == 1;
        open_run(1);
        assert_near(run.context.coordinates[0].straight[1][-3], expected[kind], 0);
        assert_near(run.context.coordinates[0].wrapped[1][-3], kind == 0 ? 0.25 : expected[kind], 0);
        run_close(&run);
    }
}

TEST(locate_inverts_the_map) {
    create((int[]){10, 0, 0}, false);
    toy.model.axes[0].map = square;
    open_run(1);
    for (int i = 0; i <= 1000; i++)
        assert_near(courant_locate(&run.context, 0, i / 1000.0), 10 * sqrt(i / 1000.0), 1e-11);
    assert_near(courant_locate(&run.context, 0, 7), 10, 0);
    assert_near(courant_locate(&run.context, 0, NAN), 0, 0);
    run_close(&run);
}

TEST(a_map_must_rise) {
    create((int[]){10, 0, 0}, false);
    toy.model.axes[0].map = square;
    toy.slots[COURANT_SLOT_LOW] = -1;
    assert_int_equal(toy_run(), STATUS_BAD_INPUT);
    assert_says("1: error: the map of 'x' must be finite and rise, but does not rise at x = -0.9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_point_is_visited_once_on_any_number_of_threads),
        cmocka_unit_test(reductions_have_the_same_bits_on_any_number_of_threads),
        cmocka_unit_test(an_empty_sweep_gives_the_identities),
        cmocka_unit_test(a_forbidden_value_is_named_and_placed),
        cmocka_unit_test(a_halo_may_be_wider_than_its_axis),
        cmocka_unit_test(buffers_are_aligned_and_off_powers_of_two_with_little_waste),
        cmocka_unit_test(the_last_face_is_exactly_the_end),
        cmocka_unit_test(a_map_goes_on_by_its_length_its_mirror_image_or_itself),
        cmocka_unit_test(locate_inverts_the_map),
        cmocka_unit_test(a_map_must_rise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
