// The solvers on problems made by hand. Their Jacobians come from the complex step, which is exact.
#include "tests/unit/runtime_support.h"

#include <complex.h>
#include <stdio.h>
#include <string.h>

#include "runtime/solve/dense.h"
#include "runtime/solve/tally.h"
#include "runtime/time/lifetime.h"

enum { MOST = 2, MOST_COUPLINGS = 5 * MOST * MOST };
enum { VALUE, DIRECTION, RESULT, TERMS, ROUNDING, HOMES };
enum { FAR = COURANT_FIXED_SLOTS + HOMES * MOST, TOLERANCE, STEP, SLOTS };

typedef enum Wall { WALL_VALUE, WALL_SLOPE } Wall;

// The two sides of each equation at a point.
typedef void Equations(int64_t i, int64_t j, double complex sides[MOST][2]);

static struct {
    CourantModel model;
    CourantProblem problem;
    CourantUnknown unknowns[MOST];
    CourantCoupling couplings[MOST_COUPLINGS];
    Equations *equations;
    int64_t cells[2];
    Wall walls[2][2];
    double nudge; // the imaginary step; 0 for the residual
    Run run;
} lab;

static int32_t slot_of(int home, int unknown) {
    return COURANT_FIXED_SLOTS + home * MOST + unknown;
}

static double *place(int home, int unknown, int64_t i, int64_t j) {
    CourantContext *context = &lab.run.context;
    if (!lab.unknowns[unknown].is_field)
        return &context->slots[slot_of(home, unknown)];
    return storage_address(&lab.run.storage, &context->buffers[home * MOST + unknown], i, j, 0);
}

static double complex at(int unknown, int64_t i, int64_t j) {
    int64_t point[2] = {i, j};
    double sign = 1;
    for (int axis = 0; axis < 2; axis++) {
        const int64_t inside = index_max(0, index_min(point[axis], lab.cells[axis] - 1));
        const bool is_periodic = lab.model.axes[axis].periodic;
        if (!is_periodic && inside != point[axis] && lab.walls[axis][point[axis] > 0] == WALL_VALUE)
            sign = -sign;
        point[axis] = is_periodic ? index_wrap(point[axis], lab.cells[axis]) : inside;
    }
    const double change = lab.nudge == 0 ? 0 : lab.nudge * *place(DIRECTION, unknown, point[0], point[1]);
    return sign * (*place(VALUE, unknown, point[0], point[1]) + I * change);
}

static double complex laplacian(int unknown, int64_t i, int64_t j) {
    const double complex twice = 2 * at(unknown, i, j);
    return (at(unknown, i - 1, j) + at(unknown, i + 1, j) - twice) * (double)(lab.cells[0] * lab.cells[0]) +
           (at(unknown, i, j - 1) + at(unknown, i, j + 1) - twice) * (double)(lab.cells[1] * lab.cells[1]);
}

static void evaluate_point(int64_t i, int64_t j) {
    double *slots = lab.run.context.slots;
    double complex sides[MOST][2];
    lab.equations(i, j, sides);
    for (int n = 0; n < lab.problem.unknown_count; n++) {
        const double complex difference = sides[n][0] - sides[n][1];
        *place(RESULT, n, i, j) = lab.nudge == 0 ? creal(difference) : cimag(difference) / lab.nudge;
        const double size = lab.nudge == 0 ? cabs(sides[n][0]) + cabs(sides[n][1]) : 0;
        slots[slot_of(TERMS, n)] += size;
        slots[slot_of(ROUNDING, n)] += size * size;
    }
}

static int32_t evaluate(double nudge) {
    lab.nudge = nudge;
    for (int64_t j = 0; j < lab.cells[1]; j++)
        for (int64_t i = 0; i < lab.cells[0]; i++)
            evaluate_point(i, j);
    return 0;
}

static int32_t residual(CourantContext *context) {
    for (int n = 0; n < MOST; n++)
        context->slots[slot_of(TERMS, n)] = context->slots[slot_of(ROUNDING, n)] = 0;
    return evaluate(0);
}

static int32_t tangent(__attribute__((unused)) CourantContext *context) {
    return evaluate(0x1p-200);
}

static int32_t setup(CourantContext *context) {
    for (int axis = 0; axis < 2; axis++) {
        context->slots[COURANT_SLOT_HIGH + axis] = 1;
        context->slots[COURANT_SLOT_CELLS + axis] = (double)lab.cells[axis];
    }
    context->slots[COURANT_SLOT_MAX_STEP] = INFINITY;
    context->slots[TOLERANCE] = 1e-10;
    return 0;
}

static void couple(int count) {
    static const int32_t offsets[5][2] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    for (int pair = 0; pair < count * count; pair++)
        for (int n = 0; n < 5; n++)
            lab.couplings[lab.problem.coupling_count++] =
                (CourantCoupling){pair / count, pair % count, {offsets[n][0], offsets[n][1]}};
}

// With one cell, the unknowns are vars.
static void pose(Equations *equations, int count, int64_t width, int64_t height) {
    const bool has_grid = width > 1;
    memset(&lab, 0, sizeof lab);
    toy_create(0, NULL, 0);
    lab.equations = equations;
    lab.cells[0] = width;
    lab.cells[1] = height;
    lab.model = (CourantModel){.abi_version = COURANT_ABI_VERSION,
                               .slot_count = SLOTS,
                               .problem_count = 1,
                               .buffer_count = has_grid ? MOST : 0,
                               .borrowed_count = 3 * MOST,
                               .axis_count = has_grid ? 2 : 0,
                               .setup = setup,
                               .axes = {{.name = "x", .halo = 1}, {.name = "y", .halo = 1}}};
    lab.problem = (CourantProblem){.unknowns = lab.unknowns,
                                   .couplings = lab.couplings,
                                   .unknown_count = count,
                                   .residual = residual,
                                   .tangent = tangent,
                                   .far_slot = FAR,
                                   .tolerance_slot = TOLERANCE,
                                   .iterations_slot = COURANT_NONE,
                                   .step_slot = COURANT_NONE};
    const int32_t first = has_grid ? 0 : COURANT_FIXED_SLOTS;
    for (int n = 0; n < count; n++)
        lab.unknowns[n] = (CourantUnknown){.name = n ? "b" : "a",
                                           .family = n,
                                           .is_field = has_grid,
                                           .value = first + n,
                                           .direction = first + MOST + n,
                                           .result = first + 2 * MOST + n,
                                           .terms_slot = slot_of(TERMS, n),
                                           .rounding_slot = slot_of(ROUNDING, n)};
    couple(has_grid ? count : 0);
}

static void begin(int threads) {
    assert_true(run_prepare(&lab.run, &lab.model, &toy_listener, &(Plan){.threads = threads}) &&
                run_initialize(&lab.run));
}

static const Tally *solve(void) {
    if (courant_solve(&lab.run.context, &lab.problem) != 0)
        print_error("%s\n", lab.run.error.message);
    assert_int_equal(lab.run.error.status, STATUS_DONE);
    return tally_of(&lab.run, 0);
}

static void finish(void) {
    assert_int_equal(run_close(&lab.run), STATUS_DONE);
}

// ---- Problems ----

// Its mean is 0, and it has every wavelength.
static double source(int64_t i, int64_t j) {
    const int64_t next = (i + 1) % lab.cells[0];
    return sin((double)(i * i + 3 * j)) - sin((double)(next * next + 3 * j));
}

static void poisson(int64_t i, int64_t j, double complex sides[MOST][2]) {
    sides[0][0] = laplacian(0, i, j);
    sides[0][1] = source(i, j);
}

static void heat_stage(int64_t i, int64_t j, double complex sides[MOST][2]) {
    sides[0][0] = at(0, i, j) - lab.run.context.slots[STEP] * laplacian(0, i, j);
    sides[0][1] = source(i, j);
}

static void reaction(int64_t i, int64_t j, double complex sides[MOST][2]) {
    sides[0][0] = laplacian(0, i, j);
    sides[0][1] = cexp(at(0, i, j)) + 1e20 * at(1, i, j);
    sides[1][0] = 1e-10 * laplacian(1, i, j);
    sides[1][1] = 1e-30 * (source(i, j) + at(0, i, j));
}

static void circle_and_line(int64_t i, int64_t j, double complex sides[MOST][2]) {
    sides[0][0] = at(0, i, j) * at(0, i, j) + at(1, i, j) * at(1, i, j);
    sides[0][1] = 1;
    sides[1][0] = 3 * at(0, i, j) + lab.run.context.slots[STEP];
    sides[1][1] = 4 * at(1, i, j);
}

// ---- Tests ----

TEST(every_named_solver_gives_the_same_answer) {
    static const CourantSolver solvers[] = {COURANT_SOLVER_DIRECT, COURANT_SOLVER_CG, COURANT_SOLVER_GMRES,
                                            COURANT_SOLVER_GSL_GMRES, COURANT_SOLVER_JACOBI};
    double answer = 0;
    for (size_t n = 0; n < sizeof solvers / sizeof *solvers; n++) {
        pose(poisson, 1, 17, 12);
        lab.problem.is_linear = true;
        lab.problem.solver = solvers[n];
        begin(1);
        assert_in_range(solve()->newton_iterations, 1, 2);
        answer = n == 0 ? *place(VALUE, 0, 5, 7) : answer;
        assert_near(*place(VALUE, 0, 5, 7), answer, 1e-11);
        finish();
    }
}

// Each axis is periodic, or has one of the four pairs of walls.
TEST(one_transform_solves_any_box) {
    for (int mix = 0; mix < 25; mix++) {
        pose(poisson, 1, 21, 16);
        lab.problem.is_linear = true;
        for (int axis = 0, kind = mix % 5; axis < 2; axis++, kind = mix / 5) {
            lab.model.axes[axis].periodic = kind == 4;
            lab.walls[axis][0] = kind % 2 ? WALL_SLOPE : WALL_VALUE;
            lab.walls[axis][1] = kind / 2 ? WALL_SLOPE : WALL_VALUE;
        }
        begin(1);
        const Tally *tally = solve();
        assert_string_equal(tally->solver, "fft");
        assert_int_equal(tally->linear_iterations, 1);
        finish();
    }
}

TEST(threads_change_no_bit) {
    static const CourantSolver solvers[] = {COURANT_SOLVER_FFT, COURANT_SOLVER_CG, COURANT_SOLVER_GMRES};
    for (size_t n = 0; n < sizeof solvers / sizeof *solvers; n++) {
        double answers[2];
        for (int i = 0; i < 2; i++) {
            pose(heat_stage, 1, 251, 243);
            lab.problem.is_linear = true;
            lab.problem.solver = solvers[n];
            begin(1 + 2 * i);
            lab.run.context.slots[STEP] = 1e-6;
            solve();
            answers[i] = *place(VALUE, 0, 200, 200);
            finish();
        }
        assert_true(answers[0] == answers[1]);
    }
}

TEST(a_guess_that_is_good_enough_is_left_alone) {
    pose(poisson, 1, 60, 50);
    lab.problem.is_linear = true;
    begin(1);
    lab.run.context.slots[TOLERANCE] = 0;
    const int64_t iterations = solve()->linear_iterations;
    const double answer = *place(VALUE, 0, 5, 7);
    assert_int_equal(solve()->linear_iterations, iterations);
    assert_true(*place(VALUE, 0, 5, 7) == answer);
    finish();
}

TEST(a_set_up_lasts_while_the_step_does) {
    pose(heat_stage, 1, 20, 20);
    lab.problem.is_linear = lab.problem.has_constant_jacobian = true;
    lab.problem.step_slot = STEP;
    begin(1);
    lab.run.context.slots[STEP] = 1e-5;
    for (int n = 0; n < 5; n++) {
        *place(VALUE, 0, n, n) = 1;
        assert_int_equal(solve()->set_ups, 1);
    }
    lab.run.context.slots[STEP] = 10;
    assert_int_equal(solve()->set_ups, 2);
    finish();
}

TEST(equations_of_very_different_scales_are_all_met) {
    static const CourantSolver solvers[] = {COURANT_SOLVER_DIRECT, COURANT_SOLVER_GMRES,
                                            COURANT_SOLVER_CHOSEN};
    for (size_t n = 0; n < sizeof solvers / sizeof *solvers; n++) {
        pose(reaction, 2, 40, 36);
        lab.problem.solver = solvers[n];
        begin(1);
        assert_in_range(solve()->newton_iterations, 2, 6);
        assert_near(1e20 * creal(laplacian(1, 9, 9)), source(9, 9) + creal(at(0, 9, 9)), 1e-8);
        finish();
    }
}

TEST(a_floating_field_keeps_its_mean) {
    pose(poisson, 1, 70, 64);
    lab.problem.is_linear = true;
    lab.problem.solver = COURANT_SOLVER_DIRECT;
    lab.model.axes[0].periodic = true;
    lab.walls[1][0] = lab.walls[1][1] = WALL_SLOPE;
    begin(1);
    *place(VALUE, 0, 3, 3) = 70 * 64;
    solve();
    double sum = 0;
    for (int64_t n = 0; n < 70 * 64; n++)
        sum += *place(VALUE, 0, n % 70, n / 70);
    assert_near(sum / (70 * 64), 1, 1e-12);
    finish();
}

TEST(a_failed_stage_says_so_and_stays_finite) {
    pose(circle_and_line, 2, 1, 1);
    lab.problem.step_slot = STEP;
    begin(1);
    *place(VALUE, 0, 0, 0) = 1;
    solve();
    assert_near(*place(VALUE, 1, 0, 0), 0.6, 1e-10);
    lab.run.context.slots[STEP] = 6;
    assert_int_not_equal(courant_solve(&lab.run.context, &lab.problem), 0);
    assert_true(lab.run.stage_failed && isfinite(*place(VALUE, 0, 0, 0) + *place(VALUE, 1, 0, 0)));
    assert_int_equal(run_close(&lab.run), STATUS_RUN_FAILED);
}

TEST(the_dense_jacobian_goes_by_rows) {
    pose(circle_and_line, 2, 1, 1);
    begin(1);
    *place(VALUE, 0, 0, 0) = 5;
    double jacobian[4];
    assert_true(dense_jacobian(&(Space){&lab.run, &lab.problem}, jacobian));
    assert_true(jacobian[0] == 10 && jacobian[1] == 0 && jacobian[2] == 3 && jacobian[3] == -4);
    finish();
}

TEST(nothing_is_solved_in_a_window) {
    pose(poisson, 1, 8, 8);
    begin(1);
    lab.run.device.window = &(CourantBox){.high = {2, 2, 1}};
    assert_null(solve());
    assert_true(lab.run.device.kept_reduction);
    finish();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_named_solver_gives_the_same_answer),
        cmocka_unit_test(one_transform_solves_any_box),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(a_guess_that_is_good_enough_is_left_alone),
        cmocka_unit_test(a_set_up_lasts_while_the_step_does),
        cmocka_unit_test(equations_of_very_different_scales_are_all_met),
        cmocka_unit_test(a_floating_field_keeps_its_mean),
        cmocka_unit_test(a_failed_stage_says_so_and_stays_finite),
        cmocka_unit_test(the_dense_jacobian_goes_by_rows),
        cmocka_unit_test(nothing_is_solved_in_a_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
