#include "runtime/solve/multigrid/multigrid.h"

#include <string.h>

#include "tests/unit/lattice_support.h"

#define PROFILE(name, value)                                                                                 \
    static double name(__attribute__((unused)) const double x[COURANT_MAX_AXES],                             \
                       __attribute__((unused)) int axis) {                                                   \
        return value;                                                                                        \
    }

static double radius(const double x[COURANT_MAX_AXES]) {
    return hypot(hypot(x[0] - 0.5, x[1] - 0.5), x[2] - 0.5);
}

// Of cells that are a hundred times thinner at the walls.
static double width(double place) {
    return pow(cosh(6 * place - 3), -2);
}

PROFILE(wavy, 1 + 0.9 * sin(9 * x[0]) * sin(7 * x[1]))
PROFILE(layered, x[0] < 0.4 ? 1 : 1000)
PROFILE(inclusion, radius(x) < 0.3 ? 1000 : 1)
PROFILE(metal_inclusion, radius(x) < 0.3 ? 1e7 : 1)
PROFILE(fibrous, axis == 0 ? 1000 : 1)
PROFILE(stretched_volume, width(x[0]) * width(x[1]) * width(x[2]))
PROFILE(stretched, stretched_volume(x, 0) / pow(width(x[axis]), 2))
PROFILE(polar_volume, x[0])
PROFILE(polar, axis == 0 ? x[0] : 1 / (4 * M_PI * M_PI * x[0]))
PROFILE(spherical_volume, x[0] * x[0] * sin(M_PI * x[1]))
PROFILE(spherical,
        axis == 0 ? spherical_volume(x, 0) : pow(sin(M_PI * x[1]), 3 - 2 * axis) / pow(axis * M_PI, 2))
PROFILE(outside_disc, radius(x) > 0.45)
PROFILE(in_ring, radius(x) > 0.2 && radius(x) < 0.27)
PROFILE(breeze, axis == 0 ? 60 : 40)
PROFILE(gale, axis == 0 ? 3000 : -1000)
PROFILE(eddy, 1000 * (1 - 2 * axis) * sin(M_PI * x[axis]) * cos(M_PI * x[1 - axis]))
PROFILE(huge_negative, -1e45)
PROFILE(tiny, 1e-60)
PROFILE(slight, 1e-3)

static LatticePlan grid(Edge edge, int64_t x, int64_t y, int64_t z) {
    return (LatticePlan){.cells = {x, y, z},
                         .edges = {edge, y > 0 ? edge : EDGE_FIXED, z > 0 ? edge : EDGE_FIXED},
                         .is_floating = edge != EDGE_FIXED};
}

static Lattice *lattice_of(LatticePlan plan, Transport transport) {
    plan.is_floating &= transport.mass == 0;
    Lattice *lattice = lattice_open(plan);
    lattice_add_transport(lattice, 0, transport);
    return lattice;
}

static Preconditioner *make(Lattice *lattice) {
    Preconditioner *multigrid = multigrid_make(&lattice->making);
    assert_non_null(multigrid);
    return multigrid;
}

// Counts the iterations that gain eight digits, or four in single precision; and closes the lattice.
static int solve(Lattice *lattice) {
    const double reserved = lattice->run.reserved_bytes;
    Preconditioner *multigrid = make(lattice);
    const int count = lattice_count_iterations(lattice, multigrid, lattice->plan.is_single ? 1e-4 : 1e-8);
    multigrid->destroy(multigrid);
    assert_near(lattice->run.reserved_bytes, reserved, 0);
    lattice_close(lattice);
    return count;
}

#define assert_takes(most, plan, ...)                                                                        \
    assert_in_range(solve(lattice_of(plan, (Transport){__VA_ARGS__})), 1, most)

static void assert_declines(Lattice *lattice, const char *words) {
    assert_null(multigrid_make(&lattice->making));
    assert_non_null(strstr(lattice->making.unfit, words));
    lattice_close(lattice);
}

// Adds the same coefficient at every point of a coupling's row.
static void add_everywhere(Lattice *lattice, CourantCoupling coupling, double coefficient) {
    const CourantBox points = space_points(&lattice->space, coupling.row);
    for (int64_t n = 0; n < box_points(&points); n++) {
        int64_t point[COURANT_MAX_AXES];
        box_point(&points, n, point);
        *lattice_coefficient(lattice, coupling, point) += coefficient;
    }
}

// Adds a symmetric stencil along both axes, from its middle outwards.
static Lattice *lattice_with_arms(LatticePlan plan, const double *arm, int32_t length) {
    Lattice *lattice = lattice_open(plan);
    for (int32_t offset = 1 - length; offset < length; offset++) {
        const double coefficient = arm[offset < 0 ? -offset : offset];
        add_everywhere(lattice, (CourantCoupling){.offset = {offset, 0}}, coefficient);
        add_everywhere(lattice, (CourantCoupling){.offset = {0, offset}}, coefficient);
    }
    return lattice;
}

TEST(serves_every_size_and_kind_of_wall) {
    static const int64_t sizes[][COURANT_MAX_AXES] = {
        {2},      {1000},   {3, 3},     {1, 300},    {300, 3},    {2, 200},    {65, 65},
        {67, 59}, {60, 61}, {5, 7, 11}, {17, 2, 33}, {20, 30, 1}, {19, 16, 17}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (Edge edge = EDGE_FIXED; edge <= EDGE_PERIODIC; edge++)
            assert_takes(8, grid(edge, sizes[i][0], sizes[i][1], sizes[i][2]), .conductivity = wavy);
    assert_takes(1, grid(EDGE_FIXED, 1, 1, 0), 0);
}

TEST(is_not_slowed_by_jumps) {
    assert_takes(6, grid(EDGE_FIXED, 100, 90, 0), .conductivity = layered);
    assert_takes(8, grid(EDGE_FIXED, 100, 90, 0), .conductivity = inclusion);
    assert_takes(8, grid(EDGE_INSULATED, 100, 90, 0), .conductivity = inclusion);
    assert_takes(8, grid(EDGE_FIXED, 100, 90, 0), .conductivity = metal_inclusion);
    assert_takes(9, grid(EDGE_FIXED, 24, 24, 24), .conductivity = inclusion);
}

TEST(is_not_slowed_by_anisotropy) {
    assert_takes(7, grid(EDGE_FIXED, 70, 60, 0), .conductivity = fibrous);
    assert_takes(7, grid(EDGE_INSULATED, 70, 60, 0), .conductivity = stretched, .volume = stretched_volume);
    assert_takes(7, grid(EDGE_FIXED, 20, 20, 20), .conductivity = stretched, .volume = stretched_volume);
    const LatticePlan disc = {.cells = {70, 60}, .edges = {EDGE_FIXED, EDGE_PERIODIC}};
    assert_takes(7, disc, .conductivity = polar, .volume = polar_volume);
    const LatticePlan ball = {.cells = {16, 20, 24}, .edges = {EDGE_FIXED, EDGE_INSULATED, EDGE_PERIODIC}};
    assert_takes(9, ball, .conductivity = spherical, .volume = spherical_volume);
}

TEST(goes_around_holes_and_into_pockets) {
    assert_takes(7, grid(EDGE_FIXED, 90, 90, 0), .is_hole = outside_disc);
    assert_takes(8, grid(EDGE_INSULATED, 90, 90, 0), .is_hole = outside_disc);
    assert_takes(8, ((LatticePlan){.cells = {90, 90}, .edges = {EDGE_INSULATED}}), .is_hole = in_ring);
}

TEST(follows_a_drift) {
    assert_takes(9, grid(EDGE_FIXED, 70, 60, 0), .drift = breeze);
    assert_takes(9, grid(EDGE_FIXED, 70, 60, 0), .drift = gale, .is_upwind = true);
    assert_takes(15, grid(EDGE_FIXED, 70, 60, 0), .drift = eddy, .is_upwind = true);
}

TEST(takes_numbers_of_any_size_and_precision) {
    assert_takes(6, grid(EDGE_FIXED, 50, 50, 0), .volume = huge_negative);
    assert_takes(6, grid(EDGE_FIXED, 50, 50, 0), .volume = tiny);
    LatticePlan plan = grid(EDGE_INSULATED, 50, 50, 0);
    plan.is_single = true;
    assert_takes(4, plan, .conductivity = wavy);
}

TEST(serves_implicit_steps_and_long_waves) {
    for (int power = -2; power <= 6; power += 2)
        assert_takes(7, grid(EDGE_PERIODIC, 50, 50, 0), .mass = pow(10, power));
    assert_takes(10, grid(EDGE_FIXED, 70, 70, 0), .mass = -150);
}

TEST(stands_in_for_a_wide_stencil) {
    static const double eighth_order[] = {205.0 / 72, -8.0 / 5, 1.0 / 5, -8.0 / 315, 1.0 / 560};
    assert_in_range(solve(lattice_with_arms(grid(EDGE_PERIODIC, 50, 41, 0), eighth_order, 5)), 1, 11);
}

// Two fields that turn into each other far faster than they spread.
static Lattice *exchanging(LatticePlan plan, Profile *second_conductivity, double rate) {
    plan.field_count = 2;
    plan.is_floating = false;
    Lattice *lattice = lattice_open(plan);
    lattice_add_transport(lattice, 0, (Transport){.mass = 1 + rate});
    lattice_add_transport(lattice, 1, (Transport){.conductivity = second_conductivity, .mass = 1 + 3 * rate});
    add_everywhere(lattice, (CourantCoupling){.row = 0, .column = 1}, -3 * rate);
    add_everywhere(lattice, (CourantCoupling){.row = 1, .column = 0}, -rate);
    return lattice;
}

TEST(solves_coupled_fields_together) {
    assert_in_range(solve(exchanging(grid(EDGE_PERIODIC, 50, 41, 0), NULL, 1e6)), 1, 7);
    assert_in_range(solve(exchanging(grid(EDGE_INSULATED, 50, 41, 0), slight, 1e3)), 1, 10);
}

TEST(declines_what_it_cannot_serve) {
    assert_declines(lattice_of(grid(EDGE_FIXED, 120, 120, 0), (Transport){.mass = -2e4}), "indefinite");
    assert_declines(lattice_with_arms(grid(EDGE_PERIODIC, 40, 40, 0), (double[]){6, -4, 1}, 3), "wide");
    assert_declines(lattice_with_arms(grid(EDGE_FIXED, 40, 40, 0), (double[]){0, 1}, 2), "its own unknown");
    assert_declines(lattice_with_arms(grid(EDGE_FIXED, 40, 40, 0), (double[]){NAN, 1}, 2), "not finite");
}

// The product of one random vector with the cycle's answer to another.
static double weigh_cycle(Lattice *lattice, Preconditioner *multigrid, uint64_t left, uint64_t right) {
    lattice_fill(lattice, &lattice->scratch[0], right, false);
    assert_true(multigrid->apply(multigrid, &lattice->scratch[0], &lattice->scratch[1]));
    lattice_fill(lattice, &lattice->scratch[0], left, false);
    return lattice_dot(lattice, &lattice->scratch[0], &lattice->scratch[1]);
}

static void assert_symmetric(Lattice *lattice) {
    Preconditioner *multigrid = make(lattice);
    assert_true(multigrid->is_symmetric);
    const double size = weigh_cycle(lattice, multigrid, 1, 1);
    assert_true(size > 0);
    assert_near(weigh_cycle(lattice, multigrid, 1, 2), weigh_cycle(lattice, multigrid, 2, 1), 1e-6 * size);
    multigrid->destroy(multigrid);
    lattice_close(lattice);
}

TEST(is_symmetric_where_it_says_so) {
    assert_symmetric(lattice_of(grid(EDGE_FIXED, 50, 41, 0), (Transport){.is_hole = in_ring}));
    assert_symmetric(
        lattice_of(grid(EDGE_PERIODIC, 45, 41, 0), (Transport){.conductivity = wavy, .mass = 50}));
    assert_symmetric(lattice_of(grid(EDGE_PERIODIC, 21, 19, 17), (Transport){.mass = 50}));
    Lattice *lattice = lattice_of(grid(EDGE_FIXED, 50, 41, 0), (Transport){.volume = polar_volume});
    Preconditioner *multigrid = make(lattice);
    assert_false(multigrid->is_symmetric);
    multigrid->destroy(multigrid);
    lattice_close(lattice);
}

TEST(leaves_zeros_at_idle_points) {
    Lattice *lattice =
        lattice_of(grid(EDGE_INSULATED, 50, 50, 0), (Transport){.is_hole = in_ring, .mass = 1});
    Preconditioner *multigrid = make(lattice);
    weigh_cycle(lattice, multigrid, 1, 2);
    const CourantBox points = space_points(&lattice->space, 0);
    for (int64_t n = 0; n < box_points(&points); n++) {
        int64_t point[COURANT_MAX_AXES];
        box_point(&points, n, point);
        const double *value =
            storage_address(&lattice->run.storage, &lattice->scratch[1].arrays[0], point[0], point[1], 0);
        assert_int_equal(*value == 0, *lattice_coefficient(lattice, (CourantCoupling){0}, point) == 0);
    }
    multigrid->destroy(multigrid);
    lattice_close(lattice);
}

static void assert_same_on_any_threads(LatticePlan plan, Transport transport) {
    double first = 0;
    for (plan.threads = 1; plan.threads <= 5; plan.threads += 2) {
        Lattice *lattice = lattice_of(plan, transport);
        Preconditioner *multigrid = make(lattice);
        const double weight = weigh_cycle(lattice, multigrid, 1, 2);
        assert_true(lattice->run.device.team == plan.threads);
        first = plan.threads == 1 ? weight : first;
        assert_near(weight, first, 0);
        multigrid->destroy(multigrid);
        lattice_close(lattice);
    }
}

TEST(gives_the_same_bits_on_any_threads) {
    assert_same_on_any_threads(grid(EDGE_PERIODIC, 271, 261, 0),
                               (Transport){.conductivity = inclusion, .mass = 1});
    assert_same_on_any_threads(grid(EDGE_FIXED, 55, 47, 23), (Transport){.drift = breeze});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(serves_every_size_and_kind_of_wall),
        cmocka_unit_test(is_not_slowed_by_jumps),
        cmocka_unit_test(is_not_slowed_by_anisotropy),
        cmocka_unit_test(goes_around_holes_and_into_pockets),
        cmocka_unit_test(follows_a_drift),
        cmocka_unit_test(takes_numbers_of_any_size_and_precision),
        cmocka_unit_test(serves_implicit_steps_and_long_waves),
        cmocka_unit_test(stands_in_for_a_wide_stencil),
        cmocka_unit_test(solves_coupled_fields_together),
        cmocka_unit_test(declines_what_it_cannot_serve),
        cmocka_unit_test(is_symmetric_where_it_says_so),
        cmocka_unit_test(leaves_zeros_at_idle_points),
        cmocka_unit_test(gives_the_same_bits_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
