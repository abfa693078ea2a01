#include "runtime/solve/algebra/stencil_matrix.h"

#include "runtime/solve/algebra/operator.h"
#include "tests/unit/lattice_support.h"

// Gives every equation a whole number for each offset within `reach`: along one axis at a time, or in a box.
static void add_couplings(Lattice *lattice, int32_t row, int32_t column, int reach, bool is_box) {
    CourantBox offsets = {.high = {1, 1, 1}};
    for (int axis = 0; axis < lattice->model.axis_count; axis++) {
        offsets.low[axis] = -reach;
        offsets.high[axis] = reach + 1;
    }
    const CourantBox points = space_points(&lattice->space, row);
    for (int64_t i = 0; i < box_points(&offsets); i++) {
        int64_t offset[COURANT_MAX_AXES];
        box_point(&offsets, i, offset);
        const CourantCoupling coupling = {
            row, column, {(int32_t)offset[0], (int32_t)offset[1], (int32_t)offset[2]}};
        if (!is_box && (offset[0] != 0) + (offset[1] != 0) + (offset[2] != 0) > 1)
            continue;
        for (int64_t n = 0; n < box_points(&points); n++) {
            int64_t point[COURANT_MAX_AXES];
            box_point(&points, n, point);
            *lattice_coefficient(lattice, coupling, point) = (double)(1 + (37 * i + 101 * n + row) % 251);
        }
    }
}

static void receive(void *context, int32_t coupling, const int64_t point[COURANT_MAX_AXES], int64_t stride,
                    int64_t count, const double *coefficients) {
    Lattice *copy = context;
    for (int64_t i = 0; i < count; i++) {
        int64_t at[COURANT_MAX_AXES] = {point[0] + i * stride, point[1], point[2]};
        *lattice_coefficient(copy, copy->couplings[coupling], at) += coefficients[i];
        assert_true(
            lattice_step(copy, copy->couplings[coupling].column, copy->couplings[coupling].offset, at));
    }
}

static double weigh_product(Lattice *lattice) {
    lattice_fill(lattice, &lattice->scratch[0], 1, false);
    assert_true(operator_apply(&lattice->space, true, &lattice->scratch[0], &lattice->scratch[1]));
    lattice_fill(lattice, &lattice->scratch[0], 2, false);
    return lattice_dot(lattice, &lattice->scratch[0], &lattice->scratch[1]);
}

// Checks that the coefficients that are found make the same operator, and returns how many probes that took.
static int count_probes(LatticePlan plan, int reach, bool is_box) {
    Lattice *lattice = lattice_open(plan);
    Lattice *copy = lattice_open(plan);
    const int32_t field_count = lattice->problem.unknown_count;
    for (int32_t i = 0; i < field_count * field_count; i++)
        add_couplings(lattice, i / field_count, i % field_count, reach, is_box);
    for (int32_t i = 0; i < lattice->problem.coupling_count; i++)
        lattice_coefficient(copy, lattice->couplings[i], (int64_t[COURANT_MAX_AXES]){0});
    lattice_fill(lattice, &lattice->scratch[0], 3, false);
    assert_true(stencil_matrix_probe(&lattice->making, receive, copy));
    const int count = lattice->product_count;
    assert_near(weigh_product(copy), weigh_product(lattice), plan.is_single ? 1e-2 : 1e-7);
    lattice_close(copy);
    lattice_close(lattice);
    return count;
}

TEST(takes_as_many_probes_as_a_compact_stencil_has_points) {
    assert_int_equal(count_probes((LatticePlan){.cells = {19}}, 1, false), 3);
    assert_int_equal(count_probes((LatticePlan){.cells = {19, 12}}, 1, false), 5);
    assert_int_equal(count_probes((LatticePlan){.cells = {19, 12}}, 1, true), 9);
    assert_int_equal(count_probes((LatticePlan){.cells = {9, 8, 7}}, 1, false), 7);
}

TEST(crosses_the_seams_of_rings_of_any_length) {
    for (int64_t x = 1; x <= 13; x++)
        for (int64_t y = 1; y <= 13; y += 3) {
            const LatticePlan plan = {.cells = {x, y}, .edges = {EDGE_PERIODIC, EDGE_PERIODIC}};
            assert_in_range(count_probes(plan, 1, false), 1, 16);
            count_probes(plan, 3, false);
            count_probes(plan, 2, true);
        }
    count_probes((LatticePlan){.cells = {7, 11, 5}, .edges = {EDGE_PERIODIC, EDGE_FIXED, EDGE_PERIODIC}}, 1,
                 true);
}

TEST(serves_staggered_fields_in_both_precisions) {
    LatticePlan plan = {
        .cells = {10, 7}, .edges = {EDGE_FIXED, EDGE_PERIODIC}, .field_count = 3, .staggers = {1, 2, 0}};
    count_probes(plan, 2, true);
    plan.is_single = true;
    count_probes(plan, 1, true);
}

TEST(serves_long_rows_on_several_threads) {
    count_probes((LatticePlan){.cells = {3001, 17}, .threads = 3}, 1, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_as_many_probes_as_a_compact_stencil_has_points),
        cmocka_unit_test(crosses_the_seams_of_rings_of_any_length),
        cmocka_unit_test(serves_staggered_fields_in_both_precisions),
        cmocka_unit_test(serves_long_rows_on_several_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
