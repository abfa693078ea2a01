#include "tests/property/arithmetic.h"

#include <math.h>

static bool hardware_fuses(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("fma");
#else
    return true;
#endif
}

static double multiply_add(IrType type, double a, double b, double c) {
    if (type == IR_F64)
        return hardware_fuses() ? fma(a, b, c) : (a * b) + c;
    return hardware_fuses() ? fmaf((float)a, (float)b, (float)c) : ((float)a * (float)b) + (float)c;
}

static double extreme(double a, double b, bool a_wins) {
    if (isnan(a) || isnan(b))
        return NAN;
    return a_wins ? a : b;
}

// A double has over twice a float's digits, so rounding one of these results again gives the float's own.
static double on_reals(const IrExpr *expr, double a, double b, double c) {
    const OperationInfo *info = &operations[expr->op];
    if (operation_only_steers(expr->op))
        return a;
    switch (expr->op) {
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_DIVIDE: return a / b;
    case OP_NEGATE: return -a;
    case OP_MULTIPLY_ADD: return multiply_add(expr->type, a, b, c);
    case OP_LESS: return a < b;
    case OP_AT_MOST: return a <= b;
    case OP_EQUAL: return a == b;
    case OP_AND: return a * b;
    case OP_OR: return fmax(a, b);
    case OP_NOT: return 1 - a;
    case OP_MIN: return extreme(a, b, a < b);
    case OP_MAX: return extreme(a, b, a > b);
    default: return info->arity == 1 ? info->unary(a) : info->binary(a, b);
    }
}

static Number on_integers(Operation op, int64_t a, int64_t b) {
    switch (op) {
    case OP_ADD: return (Number){.integer = (int64_t)((uint64_t)a + (uint64_t)b)};
    case OP_SUBTRACT: return (Number){.integer = (int64_t)((uint64_t)a - (uint64_t)b)};
    case OP_MULTIPLY: return (Number){.integer = (int64_t)((uint64_t)a * (uint64_t)b)};
    case OP_XOR: return (Number){.integer = (int64_t)((uint64_t)a ^ (uint64_t)b)};
    case OP_SHIFT_RIGHT: return (Number){.integer = (int64_t)((uint64_t)a >> (uint64_t)b)};
    case OP_LESS: return (Number){.real = a < b};
    case OP_AT_MOST: return (Number){.real = a <= b};
    default: return (Number){.real = a == b};
    }
}

static Number convert(Number number, IrType from, IrType to) {
    const double real = from == IR_I64 ? (double)number.integer : number.real;
    switch (to) {
    case IR_BOOL: return (Number){.real = real != 0};
    case IR_I64: return (Number){.integer = (int64_t)real};
    case IR_F32: return (Number){.real = from == IR_I64 ? (float)number.integer : (float)real};
    default: return (Number){.real = real};
    }
}

// The argument that settles the result whatever the others are; or null.
static const Number *deciding_argument(const IrExpr *expr, const Number *arguments) {
    if (expr->kind != IR_OPERATION)
        return NULL;
    if (expr->op == OP_SELECT && !arguments[0].poison)
        return &arguments[arguments[0].real != 0 ? 1 : 2];
    for (int i = 0; i < 2 && (expr->op == OP_AND || expr->op == OP_OR); i++)
        if (!arguments[i].poison && arguments[i].real == (expr->op == OP_OR))
            return &arguments[i];
    return NULL;
}

Number compute_number(const IrExpr *expr, const Number *arguments) {
    const Number *decider = deciding_argument(expr, arguments);
    if (decider)
        return *decider;
    for (int i = 0; i < expr->arity; i++)
        if (arguments[i].poison)
            return (Number){.poison = arguments[i].poison};
    const IrType operand_type = expr->arguments[0]->type;
    if (expr->kind == IR_CONVERT)
        return convert(arguments[0], operand_type, expr->type);
    if (operand_type == IR_I64)
        return on_integers(expr->op, arguments[0].integer, arguments[1].integer);
    const double result = on_reals(expr, arguments[0].real, arguments[1].real, arguments[2].real);
    return (Number){.real = expr->type == IR_F32 ? (float)result : result};
}
