// The weights of stencils, against the standard tables of finite differences.
#include "compiler/base/arena.h"
#include "compiler/lower/weights.h"

#include <math.h>
#include <stdint.h>

#include <cmocka.h>

// For the derivative at 0, from points that start at `first`.
typedef struct Row {
    int derivative;
    double first;
    int count;
    double denominator;
    double numerators[11];
} Row;

static const Row centred[] = {
    {1, -1, 3, 2, {-1, 0, 1}},
    {1, -2, 5, 12, {1, -8, 0, 8, -1}},
    {1, -3, 7, 60, {-1, 9, -45, 0, 45, -9, 1}},
    {1, -4, 9, 840, {3, -32, 168, -672, 0, 672, -168, 32, -3}},
    {2, -1, 3, 1, {1, -2, 1}},
    {2, -2, 5, 12, {-1, 16, -30, 16, -1}},
    {2, -3, 7, 180, {2, -27, 270, -490, 270, -27, 2}},
    {2, -4, 9, 5040, {-9, 128, -1008, 8064, -14350, 8064, -1008, 128, -9}},
    {3, -2, 5, 2, {-1, 2, 0, -2, 1}},
    {3, -3, 7, 8, {1, -8, 13, 0, -13, 8, -1}},
    {4, -2, 5, 1, {1, -4, 6, -4, 1}},
    {4, -3, 7, 6, {-1, 12, -39, 56, -39, 12, -1}},
    {4, -4, 9, 240, {7, -96, 676, -1952, 2730, -1952, 676, -96, 7}},
};

static const Row staggered[] = {
    {0, -0.5, 2, 2, {1, 1}},
    {0, -1.5, 4, 16, {-1, 9, 9, -1}},
    {0, -2.5, 6, 256, {3, -25, 150, 150, -25, 3}},
    {0, -3.5, 8, 2048, {-5, 49, -245, 1225, 1225, -245, 49, -5}},
    {1, -0.5, 2, 1, {-1, 1}},
    {1, -1.5, 4, 24, {1, -27, 27, -1}},
    {1, -2.5, 6, 1920, {-9, 125, -2250, 2250, -125, 9}},
    {1, -3.5, 8, 107520, {75, -1029, 8575, -128625, 128625, -8575, 1029, -75}},
};

static const Row one_sided[] = {
    {0, 1, 4, 1, {4, -6, 4, -1}},
    {1, 0, 3, 2, {-3, 4, -1}},
    {1, 0, 5, 12, {-25, 48, -36, 16, -3}},
    {2, 0, 4, 1, {2, -5, 4, -1}},
    {2, 0, 6, 12, {45, -154, 214, -156, 61, -10}},
};

// A weight is the fraction rounded once, wherever the stencil stands.
static void check_rows(const Row *rows, int count) {
    for (const Row *row = rows; row < rows + count; row++)
        for (int where = 0; where <= 3; where += 3) {
            double weights[MAX_STENCIL_POINTS];
            stencil_weights(row->first + where, row->count, where, row->derivative, weights);
            for (int i = 0; i < row->count; i++)
                if (weights[i] != row->numerators[i] / row->denominator)
                    fail_msg("weight %d of %d for derivative %d is %.17g", i, row->count, row->derivative,
                             weights[i]);
        }
}

static void centred_weights_are_exact(void **state) {
    (void)state;
    check_rows(centred, COUNT_OF(centred));
}

static void staggered_weights_are_exact(void **state) {
    (void)state;
    check_rows(staggered, COUNT_OF(staggered));
}

static void one_sided_weights_are_exact(void **state) {
    (void)state;
    check_rows(one_sided, COUNT_OF(one_sided));
}

// On n + 1 points, the nth difference has the binomial coefficients with alternating signs.
static void the_widest_stencil_is_right(void **state) {
    (void)state;
    const int n = MAX_STENCIL_POINTS - 1;
    double weights[MAX_STENCIL_POINTS];
    stencil_weights(-n / 2.0, n + 1, 0, n, weights);
    double binomial = -1;
    for (int k = 0; k <= n; k++) {
        assert_true(fabs(weights[k] - binomial) <= 1e-15 * fabs(binomial));
        binomial = -binomial * (n - k) / (k + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(centred_weights_are_exact),
        cmocka_unit_test(staggered_weights_are_exact),
        cmocka_unit_test(one_sided_weights_are_exact),
        cmocka_unit_test(the_widest_stencil_is_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
