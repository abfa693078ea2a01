// The operations on numbers, each described once for the checker, the folder, the differentiator and
// the back ends.
#pragma once

#include <stdbool.h>

typedef enum Operation {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_NEGATE,
    OP_MULTIPLY_ADD, // a*b + c, rounded once where the hardware can
    OP_LESS,
    OP_AT_MOST,
    OP_EQUAL, // false if either side is NaN
    OP_AND,
    OP_OR,
    OP_NOT,
    OP_SELECT, // a ? b : c
    OP_XOR,
    OP_SHIFT_RIGHT, // on integers only
    OP_REMAINDER,   // C's fmod
    OP_POWER,
    OP_MIN,
    OP_MAX,    // NaN if either side is
    OP_LOOKUP, // in the table with the index a, at b; see courant_lookup
    OP_LOOKUP_SLOPE,
    OP_LOOKUP_PLACE,
    // These three have the value a, and only steer differentiation.
    OP_STAND_IN, // changes as b does; with a constant b, not at all
    OP_SLOPED,   // changes b times as fast as a does
    OP_NUDGED,   // a derivative that passes through one of these is taken with b in place of every one's a
    OP_FIRST_FUNCTION, // from here on, models call them by name
    OP_ABS = OP_FIRST_FUNCTION,
    OP_FLOOR,
    OP_CEIL,
    OP_ROUND,
    OP_SQRT,
    OP_CBRT,
    OP_EXP,
    OP_LOG,
    OP_LOG10,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_ASIN,
    OP_ACOS,
    OP_ATAN,
    OP_ATAN2,
    OP_SINH,
    OP_COSH,
    OP_TANH,
    OP_ASINH,
    OP_ACOSH,
    OP_ATANH,
    OP_ERF,
    OP_ERFC,
    OP_GAMMA,
    OP_BESSEL_J,
    OP_BESSEL_Y,
    OP_BESSEL_I,
    OP_BESSEL_K,
    OPERATION_COUNT,
} Operation;

enum { MAX_ARITY = 3 };

typedef enum Trend { TREND_UNKNOWN, TREND_RISING, TREND_FALLING } Trend;

typedef struct OperationInfo {
    const char *name;
    int arity;
    int cost; // roughly, in additions
    // The derivative by each argument, in postfix: a, b and c are the arguments and r the result.
    // Null where there is none that the table can express, and for operations that choose an argument.
    const char *partials[MAX_ARITY];
    Trend trend;           // of a function of one number
    const char *intrinsic; // LLVM's, if vector hardware has the operation
    const char *symbol;    // the C function that generated code calls otherwise
    double (*unary)(double);
    double (*binary)(double, double);
    bool is_in_sleef;   // and is then called there in place of `symbol`, on the CPUs that sleef.h names
    bool is_in_runtime; // `symbol` is the runtime's own, which a device cannot call
    bool reads_table;   // so only a run can work it out, and `symbol` takes the context first
} OperationInfo;

extern const OperationInfo operations[OPERATION_COUNT];

// Gives OPERATION_COUNT if there is none of that name.
Operation operation_named(const char *name);

bool operation_gives_truth(Operation op);

// Whether its value is simply that of its first argument.
bool operation_only_steers(Operation op);

// Truth values are 0 and 1. Not for the operations on integers only, nor those that read a table.
double operation_fold(Operation op, const double *arguments);
