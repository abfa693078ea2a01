#include "compiler/ir/operation.h"

#include <math.h>
#include <string.h>

#include "compiler/ir/sleef.h"
#include "runtime/include/abi.h"

#define NATIVE(function, cost, trend, partial, intrinsic)                                                    \
    {#function, 1, cost, {partial}, trend, intrinsic, #function, function, NULL, false, false, false}
#define CALLED(function, trend, partial) NATIVE(function, 40, trend, partial, NULL)
#define SLEEF(function, trend, partial)                                                                      \
    {#function, 1, 40, {partial}, trend, NULL, #function, sleef_##function, NULL, true, false, false}
#define BESSEL(kind, partial)                                                                                \
    {"bessel_" #kind,                                                                                        \
     2,                                                                                                      \
     200,                                                                                                    \
     {NULL, partial},                                                                                        \
     TREND_UNKNOWN,                                                                                          \
     NULL,                                                                                                   \
     "courant_bessel_" #kind,                                                                                \
     NULL,                                                                                                   \
     courant_bessel_##kind,                                                                                  \
     false,                                                                                                  \
     true,                                                                                                   \
     false}

#define TABLED(function, partial)                                                                            \
    {#function, 2, 40, {"0", partial}, .symbol = "courant_" #function, .reads_table = true}

// For a product whose other factor may be infinite just where this one is 0.
#define UNLESS_ZERO(factor, product) factor " 0 == 0 " product " select"

#define TWO_OVER_ROOT_PI "1.1283791670955126"

const OperationInfo operations[OPERATION_COUNT] = {
    [OP_ADD] = {"+", 2, 1, .partials = {"1", "1"}},
    [OP_SUBTRACT] = {"-", 2, 1, .partials = {"1", "-1"}},
    [OP_MULTIPLY] = {"*", 2, 1, .partials = {"b", "a"}},
    [OP_DIVIDE] = {"/", 2, 8, .partials = {"1 b /", "r b / negate"}},
    [OP_NEGATE] = {"negate", 1, 1, .partials = {"-1"}, .trend = TREND_FALLING},
    [OP_MULTIPLY_ADD] = {"fma", 3, 1, .partials = {"b", "a", "1"}, .intrinsic = "llvm.fmuladd"},
    [OP_LESS] = {"<", 2, 1, .partials = {"0", "0"}},
    [OP_AT_MOST] = {"<=", 2, 1, .partials = {"0", "0"}},
    [OP_EQUAL] = {"==", 2, 1, .partials = {"0", "0"}},
    [OP_AND] = {"and", 2, 1, .partials = {"0", "0"}},
    [OP_OR] = {"or", 2, 1, .partials = {"0", "0"}},
    [OP_NOT] = {"not", 1, 1, .partials = {"0"}, .trend = TREND_FALLING},
    [OP_SELECT] = {"select", 3, .cost = 1},
    [OP_XOR] = {"xor", 2, .cost = 1},
    [OP_SHIFT_RIGHT] = {">>", 2, .cost = 1},
    [OP_REMAINDER] = {"fmod", 2, 40, {"1", "r a - b /"}, .symbol = "fmod", .binary = fmod},
    [OP_POWER] = {"pow",
                  2,
                  80,
                  {UNLESS_ZERO("b", "b a b 1 - pow *"), UNLESS_ZERO("r", "r a log *")},
                  .symbol = "pow",
                  .binary = sleef_pow,
                  .is_in_sleef = true},
    [OP_MIN] = {"min", 2, .cost = 3},
    [OP_MAX] = {"max", 2, .cost = 3},
    [OP_LOOKUP] = TABLED(lookup, "a b lookup_slope"),
    [OP_LOOKUP_SLOPE] = TABLED(lookup_slope, "0"),
    [OP_LOOKUP_PLACE] = TABLED(lookup_place, "0"),
    [OP_STAND_IN] = {"stand_in", 2, 0, .partials = {"0", "1"}},
    [OP_SLOPED] = {"sloped", 2, 0, .partials = {"b", "0"}},
    [OP_NUDGED] = {"nudged", 2, 0, .partials = {"1", "0"}},
    [OP_ABS] = {"abs", 1, 1, {"0 a < a 0 < -"}, .intrinsic = "llvm.fabs", .symbol = "fabs", .unary = fabs},
    [OP_FLOOR] = NATIVE(floor, 1, TREND_RISING, "0", "llvm.floor"),
    [OP_CEIL] = NATIVE(ceil, 1, TREND_RISING, "0", "llvm.ceil"),
    [OP_ROUND] = NATIVE(round, 4, TREND_RISING, "0", "llvm.round"),
    [OP_SQRT] = NATIVE(sqrt, 10, TREND_RISING, "0.5 r /", "llvm.sqrt"),
    [OP_CBRT] = SLEEF(cbrt, TREND_RISING, "1 3 r r * * /"),
    [OP_EXP] = SLEEF(exp, TREND_RISING, "r"),
    [OP_LOG] = SLEEF(log, TREND_RISING, "1 a /"),
    [OP_LOG10] = SLEEF(log10, TREND_RISING, "1 a 10 log * /"),
    [OP_SIN] = SLEEF(sin, TREND_UNKNOWN, "a cos"),
    [OP_COS] = SLEEF(cos, TREND_UNKNOWN, "a sin negate"),
    [OP_TAN] = SLEEF(tan, TREND_UNKNOWN, "1 r r * +"),
    [OP_ASIN] = SLEEF(asin, TREND_RISING, "1 1 a a * - sqrt /"),
    [OP_ACOS] = SLEEF(acos, TREND_FALLING, "-1 1 a a * - sqrt /"),
    [OP_ATAN] = SLEEF(atan, TREND_RISING, "1 1 a a * + /"),
    [OP_ATAN2] = {"atan2",
                  2,
                  60,
                  {"b a a * b b * + /", "a negate a a * b b * + /"},
                  .symbol = "atan2",
                  .binary = atan2},
    [OP_SINH] = CALLED(sinh, TREND_RISING, "a cosh"),
    [OP_COSH] = CALLED(cosh, TREND_UNKNOWN, "a sinh"),
    [OP_TANH] = SLEEF(tanh, TREND_RISING, "1 r r * -"),
    [OP_ASINH] = CALLED(asinh, TREND_RISING, "1 a a * 1 + sqrt /"),
    [OP_ACOSH] = CALLED(acosh, TREND_RISING, "1 a a * 1 - sqrt /"),
    [OP_ATANH] = SLEEF(atanh, TREND_RISING, "1 1 a a * - /"),
    [OP_ERF] = CALLED(erf, TREND_RISING, "a a * negate exp " TWO_OVER_ROOT_PI " *"),
    [OP_ERFC] = CALLED(erfc, TREND_FALLING, "a a * negate exp -" TWO_OVER_ROOT_PI " *"),
    [OP_GAMMA] = {"gamma", 1, 100, .symbol = "tgamma", .unary = tgamma},
    [OP_BESSEL_J] = BESSEL(j, "a 1 - b bessel_j a 1 + b bessel_j - 2 /"),
    [OP_BESSEL_Y] = BESSEL(y, "a b / r * a 1 + b bessel_y -"),
    [OP_BESSEL_I] = BESSEL(i, "a 1 - b bessel_i a 1 + b bessel_i + 2 /"),
    [OP_BESSEL_K] = BESSEL(k, "a b / r * a 1 + b bessel_k -"),
};

Operation operation_named(const char *name) {
    Operation op = 0;
    while (op < OPERATION_COUNT && strcmp(operations[op].name, name) != 0)
        op++;
    return op;
}

bool operation_gives_truth(Operation op) {
    return op >= OP_LESS && op <= OP_NOT;
}

bool operation_only_steers(Operation op) {
    return op >= OP_STAND_IN && op <= OP_NUDGED;
}

double operation_fold(Operation op, const double *arguments) {
    if (operation_only_steers(op))
        return arguments[0];
    const OperationInfo *info = &operations[op];
    const double a = arguments[0];
    const double b = info->arity > 1 ? arguments[1] : 0;
    const double c = info->arity > 2 ? arguments[2] : 0;
    switch (op) {
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_DIVIDE: return a / b;
    case OP_NEGATE: return -a;
    case OP_MULTIPLY_ADD: return fma(a, b, c);
    case OP_LESS: return a < b;
    case OP_AT_MOST: return a <= b;
    case OP_EQUAL: return a == b;
    case OP_AND: return a != 0 && b != 0;
    case OP_OR: return a != 0 || b != 0;
    case OP_NOT: return a == 0;
    case OP_SELECT: return a != 0 ? b : c;
    case OP_MIN: return a < b || isnan(a) ? a : b;
    case OP_MAX: return a > b || isnan(a) ? a : b;
    default: return info->unary ? info->unary(a) : info->binary(a, b);
    }
}
