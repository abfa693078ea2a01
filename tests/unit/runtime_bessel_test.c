#include "tests/unit/runtime_support.h"

TEST(half_orders_are_elementary) {
    for (int i = 1; i < 200; i++) {
        const double x = i * M_PI / 16; // which includes the zeros
        const double scale = sqrt(2 / (M_PI * x));
        assert_near(courant_bessel_j(0.5, x), scale * sin(x), 1e-13);
        assert_near(courant_bessel_j(-0.5, x), scale * cos(x), 1e-13);
        assert_near(courant_bessel_j(1.5, x), scale * (sin(x) / x - cos(x)), 1e-13);
        assert_near(courant_bessel_y(0.5, x), -scale * cos(x), 1e-13);
        assert_near(courant_bessel_y(-0.5, x), scale * sin(x), 1e-13);
        assert_near(courant_bessel_i(0.5, x) / (scale * sinh(x)), 1, 1e-13);
        assert_near(courant_bessel_i(-0.5, x) / (scale * cosh(x)), 1, 1e-13);
        assert_near(courant_bessel_k(-0.5, x) / (scale * M_PI_2 * exp(-x)), 1, 1e-13);
    }
}

TEST(whole_orders_agree_with_the_c_library_on_both_sides_of_zero) {
    for (int order = -5; order <= 5; order++)
        for (int i = -40; i <= 40; i++) {
            const double x = 0.601206389423943 * i; // a quarter of the first zero of J0
            assert_near(courant_bessel_j(order, x), jn(order, x), 1e-14);
            if (x > 0)
                assert_near(courant_bessel_y(order, x), yn(order, x), 1e-13 * (1 + fabs(yn(order, x))));
            assert_near(courant_bessel_i(order, -x), (order % 2 ? -1 : 1) * courant_bessel_i(-order, x), 0);
        }
}

TEST(limits_and_domains_never_abort) {
    assert_near(courant_bessel_k(0, 1000), 0, 0);
    assert_near(courant_bessel_j(300, 1e-3), 0, 0);
    assert_near(courant_bessel_j(300.5, 1e-3), 0, 0);
    assert_near(courant_bessel_i(300, 1e-3), 0, 0);
    assert_near(courant_bessel_i(0, 1000), INFINITY, 0);
    assert_near(courant_bessel_k(300, 1e-3), INFINITY, 0);
    assert_near(courant_bessel_y(300, 1e-3), -INFINITY, 0);
    assert_near(courant_bessel_y(0, 0), -INFINITY, 0);
    assert_near(courant_bessel_i(0, 0), 1, 0);
    assert_true(isnan(courant_bessel_j(0.5, -1)) && isnan(courant_bessel_y(0, -1)));
    assert_true(isnan(courant_bessel_k(NAN, 1)) && isnan(courant_bessel_i(INFINITY, 1)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(half_orders_are_elementary),
        cmocka_unit_test(whole_orders_agree_with_the_c_library_on_both_sides_of_zero),
        cmocka_unit_test(limits_and_domains_never_abort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
