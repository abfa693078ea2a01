#include "runtime/solve/gauge.h"

#include "runtime/solve/algebra/algebra.h"
#include "runtime/solve/algebra/operator.h"

// Rounding to the nearest number errs by a fifth of epsilon, as a root mean square. These leave some room.
static const double value_rounding = 0.4, arithmetic_rounding = 0.5;

enum { MOST_RECALLS = 32 };

static int32_t find_equation(const Gauge *gauge, int32_t unknown) {
    const CourantUnknown *unknowns = gauge->space->problem->unknowns;
    for (int32_t i = 0; unknowns[unknown].is_field && i < unknown; i++)
        if (unknowns[i].is_field && unknowns[i].family == unknowns[unknown].family)
            return gauge->equation_of[i];
    return gauge->count;
}

bool gauge_open(Gauge *gauge, Holding *holding) {
    const Space *space = &holding->space;
    const int32_t count = space->problem->unknown_count;
    *gauge = (Gauge){
        .space = space,
        .equations = holding_take(holding, count, sizeof(Equation)),
        .equation_of = holding_take(holding, count, sizeof(int32_t)),
        .weights = holding_take(holding, count, sizeof(double)),
        .measured_sizes = holding_take(holding, count, sizeof(double)),
        .epsilon = space_epsilon(space),
    };
    if (!gauge->equations || !gauge->equation_of || !gauge->weights || !gauge->measured_sizes)
        return false;
    for (int32_t i = 0; i < count; i++) {
        gauge->equation_of[i] = find_equation(gauge, i);
        if (gauge->equation_of[i] == gauge->count)
            gauge->equations[gauge->count++] = (Equation){.unknown = i};
        gauge->equations[gauge->equation_of[i]].points += (double)space_point_count(space, i);
    }
    return true;
}

static double equation_rms(const Gauge *gauge, int32_t index, const Vector *vector) {
    const Equation *equation = &gauge->equations[index];
    const CourantProblem *problem = gauge->space->problem;
    if (!problem->unknowns[equation->unknown].is_field)
        return fabs(vector->numbers[equation->unknown]);
    double squares = 0;
    for (int32_t i = equation->unknown; i < problem->unknown_count; i++)
        if (gauge->equation_of[i] == index)
            squares += unknown_dot(gauge->space, i, vector, vector);
    return sqrt(squares / equation->points);
}

static double finite_or_zero(double number) {
    return isfinite(number) ? number : 0;
}

void gauge_read(Gauge *gauge, const Vector *residual) {
    const CourantProblem *problem = gauge->space->problem;
    const double *slots = gauge->space->run->context.slots;
    for (int32_t i = 0; i < gauge->count; i++) {
        Equation *equation = &gauge->equations[i];
        equation->residual = equation_rms(gauge, i, residual);
        equation->terms = equation->rounding = equation->sensitivity = 0;
    }
    for (int32_t i = 0; i < problem->unknown_count; i++) {
        Equation *equation = &gauge->equations[gauge->equation_of[i]];
        equation->terms += slots[problem->unknowns[i].terms_slot];
        equation->rounding += slots[problem->unknowns[i].rounding_slot];
    }
    for (Equation *equation = gauge->equations; equation < gauge->equations + gauge->count; equation++) {
        equation->terms = finite_or_zero(equation->terms / equation->points);
        equation->rounding = finite_or_zero(arithmetic_rounding * gauge->epsilon *
                                            sqrt(equation->rounding / equation->points));
    }
}

// Near the least normal number the floor is high from the start, though that has not been measured yet.
void gauge_note_start(Gauge *gauge) {
    const double least = (gauge->epsilon > DBL_EPSILON ? FLT_MIN : DBL_MIN) / gauge->epsilon;
    for (Equation *equation = gauge->equations; equation < gauge->equations + gauge->count; equation++) {
        equation->first_residual = equation->residual;
        equation->first_floor = equation_floor(equation) + least;
    }
}

// Each time with other signs, so that terms which cancel by chance do so only once.
static bool apply_to_scattered(Gauge *gauge, const Vector *sizes, Vector *const scratch[2], bool is_noisy) {
    gauge->seed++;
    for (int32_t i = 0; i < gauge->space->problem->unknown_count; i++)
        unknown_scatter(gauge->space, i, scratch[0], sizes, gauge->seed);
    return is_noisy ? operator_apply_noisily(gauge->space, scratch[0], scratch[1])
                    : operator_apply(gauge->space, true, scratch[0], scratch[1]);
}

bool gauge_measure_sensitivity(Gauge *gauge, const Vector *value, Vector *const scratch[2]) {
    if (!apply_to_scattered(gauge, value, scratch, gauge->space->problem->noisy_tangent != NULL))
        return false;
    for (int32_t i = 0; i < gauge->count; i++) {
        Equation *equation = &gauge->equations[i];
        const double size =
            finite_or_zero(value_rounding * gauge->epsilon * equation_rms(gauge, i, scratch[1]));
        equation->sensitivity = equation->last_sensitivity = size;
    }
    gauge->recalls_left = gauge->space->problem->has_constant_jacobian ? MOST_RECALLS : 0;
    for (int32_t i = 0; gauge->recalls_left > 0 && i < gauge->space->problem->unknown_count; i++)
        gauge->measured_sizes[i] = unknown_rms(gauge->space, i, value);
    return true;
}

void gauge_recall_sensitivity(Gauge *gauge, const Vector *value) {
    if (gauge->recalls_left == 0)
        return;
    gauge->recalls_left--;
    for (int32_t i = 0; i < gauge->space->problem->unknown_count; i++)
        if (!(fabs(unknown_rms(gauge->space, i, value) - gauge->measured_sizes[i]) <=
              gauge->measured_sizes[i] / 8))
            return;
    for (int32_t i = 0; i < gauge->count; i++)
        gauge->equations[i].sensitivity = gauge->equations[i].last_sensitivity;
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

double equation_floor(const Equation *equation) {
    return larger(equation->rounding, equation->sensitivity);
}

static double equation_allowance(const Gauge *gauge, const Equation *equation) {
    return larger(gauge->tolerance * equation->terms, equation_floor(equation));
}

bool gauge_may_be_at_floor(const Gauge *gauge) {
    for (const Equation *equation = gauge->equations; equation < gauge->equations + gauge->count; equation++)
        if (!(equation->residual <= larger(gauge->tolerance * equation->terms,
                                           8 * larger(equation->rounding, equation->last_sensitivity))))
            return false;
    return true;
}

bool gauge_is_met(const Gauge *gauge, double slack) {
    for (const Equation *equation = gauge->equations; equation < gauge->equations + gauge->count; equation++)
        if (!(equation->residual <=
              larger(gauge->tolerance * equation->terms, slack * equation_floor(equation))))
            return false;
    return true;
}

static double excess(const Gauge *gauge, const Equation *equation) {
    if (equation->residual == 0)
        return 0;
    return isfinite(equation->residual)
               ? equation->residual / larger(equation_allowance(gauge, equation), DBL_MIN)
               : INFINITY;
}

const Equation *gauge_worst(const Gauge *gauge) {
    const Equation *worst = gauge->equations;
    for (const Equation *equation = worst + 1; equation < gauge->equations + gauge->count; equation++)
        if (excess(gauge, equation) > excess(gauge, worst))
            worst = equation;
    return worst;
}

// An equation that was all but met at the start says nothing, since the others may well need large values.
bool gauge_may_hide_force(const Gauge *gauge) {
    const CourantProblem *problem = gauge->space->problem;
    bool hides = false;
    for (const Equation *equation = gauge->equations; equation < gauge->equations + gauge->count; equation++)
        hides |= equation->residual > fmax(1e-2, gauge->tolerance) * equation->terms;
    return hides && problem->step_slot != COURANT_NONE && problem->noisy_tangent &&
           !problem->forgives_imbalance;
}

bool gauge_is_swamped(const Gauge *gauge) {
    const double share = gauge->epsilon > DBL_EPSILON ? 1 : 0.1;
    bool is_swamped = false;
    for (const Equation *equation = gauge->equations; equation < gauge->equations + gauge->count;
         equation++) {
        if (equation->first_residual <= 1e3 * equation->first_floor)
            continue;
        if (larger(equation->residual, equation_floor(equation)) <= share * equation->first_residual ||
            equation_floor(equation) <= 1e-3 * share * equation->first_residual)
            return false;
        is_swamped = true;
    }
    return is_swamped;
}

// The square of a unit must not overflow when it is inverted.
static const double least_unit = 1e-150;

static void weigh(const Gauge *gauge) {
    for (int32_t i = 0; i < gauge->space->problem->unknown_count; i++) {
        const Equation *equation = &gauge->equations[gauge->equation_of[i]];
        const double unit = larger(equation->unit, least_unit);
        gauge->weights[i] = equation->unit > 0 ? 1 / (unit * unit * equation->points) : 0;
    }
}

bool gauge_fix_units(Gauge *gauge) {
    bool has_all = true;
    for (Equation *equation = gauge->equations; equation < gauge->equations + gauge->count; equation++) {
        equation->unit = larger(equation_allowance(gauge, equation), gauge->epsilon * equation->residual / 4);
        const bool is_field = gauge->space->problem->unknowns[equation->unknown].is_field;
        const double least = is_field ? least_unit : DBL_MIN;
        if (equation->unit < least)
            equation->unit = equation->residual > 0 ? least : 0;
        has_all = has_all && equation->unit > 0;
    }
    weigh(gauge);
    return has_all;
}

bool gauge_widen_units(Gauge *gauge, double share, const Vector *change, Vector *const scratch[2]) {
    if (!apply_to_scattered(gauge, change, scratch, false))
        return false;
    double largest = 0;
    for (int32_t i = 0; i < gauge->count; i++) {
        const double unit = share * finite_or_zero(equation_rms(gauge, i, scratch[1]));
        if (unit > least_unit && (gauge->epsilon == DBL_EPSILON || unit > 1e-30))
            gauge->equations[i].unit = larger(gauge->equations[i].unit, unit);
        largest = larger(largest, gauge->equations[i].unit);
    }
    // A guess at a unit does less harm than an equation that counts for nothing.
    for (int32_t i = 0; i < gauge->count; i++)
        if (gauge->equations[i].unit == 0)
            gauge->equations[i].unit = largest;
    weigh(gauge);
    return true;
}

double gauge_merit(const Gauge *gauge) {
    double squares = 0;
    for (const Equation *equation = gauge->equations; equation < gauge->equations + gauge->count;
         equation++) {
        const double size = equation->unit > 0 ? equation->residual / equation->unit : 0 * equation->residual;
        squares += size * size;
    }
    return isnan(squares) ? INFINITY : sqrt(squares);
}
