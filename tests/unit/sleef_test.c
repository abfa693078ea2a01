// What is assumed of SLEEF: its names, its accuracy and its special values. That all widths give the same
// bits is for kernels_test to show.
#include <dlfcn.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/ir/operation.h"
#include "compiler/ir/sleef.h"

static const double special[] = {0, 0.5, 1, 2, 3, 10, 709.78, 710, 745, 1e-300, 1e16, 1e300, INFINITY, NAN};
enum { SPECIAL_COUNT = 2 * COUNT_OF(special), SAMPLE_COUNT = 4000 };

// The special values with both signs, and then a spread of magnitudes.
static double sample(int index) {
    const double size = index < SPECIAL_COUNT ? special[index / 2] : pow(1.013, index - (0.6 * SAMPLE_COUNT));
    return index % 2 ? -size : size;
}

static bool is_within_an_ulp(double value, long double exact) {
    const double nearest = (double)exact;
    if (isnan(nearest))
        return isnan(value);
    if (!signbit(value) != !signbit(nearest))
        return false;
    return value == nearest ||
           (exact != nearest && value == nextafter(nearest, exact > nearest ? INFINITY : -INFINITY));
}

static void check_unary(const char *name, long double (*exact)(long double)) {
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        const double a = sample(i);
        if (!is_within_an_ulp(operation_fold(operation_named(name), &a), exact(a)))
            fail_msg("%s(%a)", name, a);
    }
}

static void functions_are_within_an_ulp(void **state) {
    (void)state;
    if (!sleef_is_used())
        skip();
#define CHECK(function) check_unary(#function, function##l);
    SLEEF_UNARY_FUNCTIONS(CHECK)
    for (int i = 0; i < SAMPLE_COUNT; i++)
        for (int j = 0; j < SPECIAL_COUNT; j++)
            if (!is_within_an_ulp(sleef_pow(sample(i), sample(j)), powl(sample(i), sample(j))))
                fail_msg("pow(%a, %a)", sample(i), sample(j));
}

// Models count cells with these.
static void whole_results_are_exact(void **state) {
    (void)state;
    if (!sleef_is_used())
        skip();
    for (int whole = 1; whole <= 1000; whole++) {
        const double n = whole;
        assert_true(sleef_cbrt(n * n * n) == n && sleef_pow(n * n, 0.5) == n && sleef_pow(n, 3) == n * n * n);
        assert_true(sleef_pow(2, n) == ldexp(1, whole));
        assert_true(whole > 22 || sleef_log10(sleef_pow(10, n)) == n);
    }
}

static void every_width_is_there_even_if_this_machine_lacks_it(void **state) {
    (void)state;
    if (!sleef_is_used())
        skip();
    Arena arena = {0};
    for (const OperationInfo *info = operations; info < operations + OPERATION_COUNT; info++)
        for (int lanes = 1; lanes <= 8 && info->is_in_sleef; lanes *= 2)
            assert_non_null(dlsym(RTLD_DEFAULT, sleef_symbol(&arena, info->symbol, lanes)));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_within_an_ulp),
        cmocka_unit_test(whole_results_are_exact),
        cmocka_unit_test(every_width_is_there_even_if_this_machine_lacks_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
