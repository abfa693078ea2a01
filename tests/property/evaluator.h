// The meaning of the IR, written as plainly as it can be: the oracle for every pass and back end.
//
// It takes a program straight from lowering, gives each array memory of its own, and goes point by point.
// A point that nothing has written holds poison, which spreads to whatever is computed from it. Like a NaN,
// it does no harm in a branch that is not taken, and is a fault once it could be seen.
#pragma once

#include "compiler/ir/program.h"

typedef struct Number {
    double real;           // a truth value is 0 or 1
    int64_t integer;       // in its place, if the type is IR_I64
    const IrArray *poison; // null, or the array whose unwritten point this comes from
} Number;

typedef struct Point {
    int64_t along[MAX_AXES];
} Point;

// Whoever compares a back end with the evaluator. Either function may be null.
typedef struct Observer {
    void *self;
    // The IR leaves the order of a reduction open, so its result is not one number. This offers the back
    // end's, and the evaluator goes on with that if some order could have given it.
    bool (*offer)(void *self, int slot, double *result);
    void (*show)(void *self, const IrStmt *stmt); // a report or an output
} Observer;

typedef struct Evaluator {
    Program *program;
    Observer observer;
    const CourantContext *context; // for the coordinates alone
    int64_t cells[MAX_AXES], halo[MAX_AXES];
    double *slots;
    const char *fault; // the first rule that the program broke; null so far

    struct Cell **arrays; // by id; null for one that is all poison
    Number *values;       // by expression id, at the current point
    int64_t sweep_count;
} Evaluator;

typedef enum Ending { ENDING_RETURNED, ENDING_STOPPED, ENDING_FAILED } Ending;

// Before any array is touched, the caller fills in the grid: `context`, `cells` and `halo`.
Evaluator evaluator_open(Program *program, Observer observer);
void evaluator_close(Evaluator *e);

Ending evaluate_procedure(Evaluator *e, const IrProcedure *procedure);

// Reading poison this way is a fault.
double evaluator_get(Evaluator *e, const IrArray *array, Point point);
void evaluator_put(Evaluator *e, const IrArray *array, Point point, double value);
void evaluator_poison(Evaluator *e, const IrArray *array);

__attribute__((format(printf, 2, 3))) void evaluator_fault(Evaluator *e, const char *format, ...);

// Equal bits, except that one NaN is as good as another.
bool is_same_number(double a, double b);
