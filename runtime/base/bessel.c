// Bessel functions of real order. GSL computes them for x > 0 and orders from 0 up; the reflection formulas
// and the limits at 0 and infinity supply the rest.
#include <gsl/gsl_errno.h>
#include <gsl/gsl_sf_bessel.h>
#include <math.h>

#include "runtime/base/gsl_errors.h"
#include "runtime/include/abi.h"

// GSL's recurrences take a step for each unit of the order, which it holds in an int.
static const double largest_order = 1e8;

typedef int OfRealOrder(double order, double x, gsl_sf_result *result);

static bool is_whole(double order) {
    return order == floor(order);
}

static bool is_refused(double order, double x) {
    return !(fabs(order) <= largest_order) || isnan(x);
}

// cos(πa) and sin(πa), with exact zeros.
static double cos_pi(double a) {
    return sin(M_PI * (0.5 - fabs(remainder(a, 2))));
}

static double sin_pi(double a) {
    return cos_pi(a - 0.5);
}

// A term that an exact zero removes, even if it is infinite.
static double weighted(double weight, double value) {
    return weight == 0 ? 0 : weight * value;
}

static double evaluate(OfRealOrder *function, double order, double x, double on_overflow) {
    make_gsl_return_errors();
    gsl_sf_result result;
    switch (function(order, x, &result)) {
    case GSL_SUCCESS: return isnan(result.val) ? on_overflow : result.val;
    case GSL_EUNDRFLW: return 0;
    case GSL_EOVRFLW: return on_overflow;
    default: return NAN;
    }
}

// GSL divides by J of the order's fractional part, and gives NaN at its zeros, but not beside them.
static int across_zeros(OfRealOrder *function, double order, double x, gsl_sf_result *result) {
    const int status = function(order, x, result);
    if (status != GSL_SUCCESS || !isnan(result->val))
        return status;
    gsl_sf_result above;
    function(order, x + 0x1p-30, &above);
    function(order, x - 0x1p-30, result);
    result->val = (result->val + above.val) / 2;
    return status;
}

static int first_kind(double order, double x, gsl_sf_result *result) {
    if (is_whole(order))
        return gsl_sf_bessel_Jn_e((int)order, x, result);
    return across_zeros(gsl_sf_bessel_Jnu_e, order, x, result);
}

static int second_kind(double order, double x, gsl_sf_result *result) {
    if (is_whole(order))
        return gsl_sf_bessel_Yn_e((int)order, x, result);
    return across_zeros(gsl_sf_bessel_Ynu_e, order, x, result);
}

// These four take an order and an x that are not negative.
static double plain_j(double order, double x) {
    if (x == 0 || isinf(x))
        return x == 0 && order == 0;
    return evaluate(first_kind, order, x, NAN);
}

static double plain_y(double order, double x) {
    if (x == 0 || isinf(x))
        return x == 0 ? -INFINITY : 0;
    return evaluate(second_kind, order, x, -INFINITY);
}

static double plain_i(double order, double x) {
    if (x == 0 || isinf(x))
        return x == 0 ? (double)(order == 0) : INFINITY;
    return evaluate(gsl_sf_bessel_Inu_e, order, x, INFINITY);
}

static double plain_k(double order, double x) {
    if (x == 0 || isinf(x))
        return x == 0 ? INFINITY : 0;
    return evaluate(gsl_sf_bessel_Knu_e, order, x, INFINITY);
}

// J and I of a whole order are even or odd as it is. Of other orders they are complex for a negative x.
static double parity(double order, double x) {
    if (x >= 0)
        return 1;
    return is_whole(order) ? cos_pi(order) : NAN;
}

double courant_bessel_j(double order, double x) {
    if (is_refused(order, x))
        return NAN;
    if (order >= 0)
        return parity(order, x) * plain_j(order, fabs(x));
    return parity(order, x) * (weighted(cos_pi(order), plain_j(-order, fabs(x))) +
                               weighted(sin_pi(order), plain_y(-order, fabs(x))));
}

double courant_bessel_y(double order, double x) {
    if (is_refused(order, x) || x < 0)
        return NAN;
    if (order >= 0)
        return plain_y(order, x);
    return weighted(cos_pi(order), plain_y(-order, x)) - weighted(sin_pi(order), plain_j(-order, x));
}

double courant_bessel_i(double order, double x) {
    if (is_refused(order, x))
        return NAN;
    if (order >= 0)
        return parity(order, x) * plain_i(order, fabs(x));
    return parity(order, x) *
           (plain_i(-order, fabs(x)) - weighted(M_2_PI * sin_pi(order), plain_k(-order, fabs(x))));
}

double courant_bessel_k(double order, double x) {
    return is_refused(order, x) || x < 0 ? NAN : plain_k(fabs(order), x);
}
