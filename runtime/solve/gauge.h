// How near each equation of a problem is to being met. The components of a field count as one equation, and
// each var as its own.
#pragma once

#include "runtime/solve/algebra/holding.h"

// All sizes are root mean squares over the points, but for `terms`, which is a mean.
typedef struct Equation {
    int32_t unknown; // the first
    double points;
    double residual, terms;
    double rounding;         // the error of the residual's own arithmetic
    double sensitivity;      // what the rounding of the values does to it; 0 until that is measured
    double last_sensitivity; // as it was when it last was measured
    double first_residual, first_floor;
    double unit; // what its residual is divided by, to be added to the others'
} Equation;

typedef struct Gauge {
    const Space *space;
    Equation *equations;
    int32_t count;
    int32_t *equation_of; // by unknown
    double *weights;      // by unknown: they make the norm of a residual equal to the merit
    double tolerance, epsilon;
    uint64_t seed;
    double *measured_sizes; // by unknown: of its values, when the sensitivity was measured
    int recalls_left;       // 0 once the Jacobian has changed
} Gauge;

bool gauge_open(Gauge *gauge, Holding *holding);

// Just after the problem's `residual`.
void gauge_read(Gauge *gauge, const Vector *residual);
void gauge_note_start(Gauge *gauge);

bool gauge_measure_sensitivity(Gauge *gauge, const Vector *value, Vector *const scratch[2]);
void gauge_recall_sensitivity(Gauge *gauge, const Vector *value); // if little has changed since
bool gauge_may_be_at_floor(const Gauge *gauge);                   // so that this is worth measuring

double equation_floor(const Equation *equation);

// With `slack` times the floor that rounding sets.
bool gauge_is_met(const Gauge *gauge, double slack);
const Equation *gauge_worst(const Gauge *gauge);

// The values have grown so far that their rounding hides the residual which they were to remove.
bool gauge_is_swamped(const Gauge *gauge);

// On a stage that is met as it starts: the floor is all that hides a good part of an equation's terms. So
// stiff springs hide gravity, though a step would find the smooth motion that it gives.
bool gauge_may_hide_force(const Gauge *gauge);

// Takes each equation's allowance as its unit. Returns false if one has none, as when all its terms are 0.
bool gauge_fix_units(Gauge *gauge);

// Raises each unit to `share` of what a change of this size, with random signs, would do to its equation.
bool gauge_widen_units(Gauge *gauge, double share, const Vector *change, Vector *const scratch[2]);

// The norm of the residuals in their units: the equations are met if it is at most 1. Infinite for NaN.
double gauge_merit(const Gauge *gauge);
