#include "compiler/model/model.h"

#include <math.h>

bool grid_has_wall(const Grid *grid, int wall) {
    if (wall >= FIRST_HOLE)
        return wall - FIRST_HOLE < grid->holes.count;
    const Axis *axis = &grid->axes[wall / 2];
    return wall / 2 < grid->axis_count && !axis->periodic && !axis->is_pole[wall % 2];
}

static bool is_on_axis(const Grid *grid, int pole) {
    return grid->axes[pole / 2].is_pole[pole % 2] && !(grid->geometry == COURANT_SPHERICAL && pole == 0);
}

bool grid_is_symmetric_about(const Grid *grid, int pole) {
    return is_on_axis(grid, pole) && grid->angle_axis == COURANT_NONE;
}

bool grid_surrounds(const Grid *grid, int pole) {
    if (!is_on_axis(grid, pole) || grid->angle_axis == COURANT_NONE)
        return false;
    const Axis *angle = &grid->axes[grid->angle_axis];
    const bool is_whole_turn =
        angle->periodic && fabs(angle->max->value - angle->min->value - (2 * M_PI)) < 1e-9;
    return is_whole_turn && !angle->map && fmod(angle->cells->value, 2) == 0;
}

const char *wall_name(Arena *arena, const Grid *grid, int wall) {
    if (wall >= FIRST_HOLE)
        return grid->holes.items[wall - FIRST_HOLE].name;
    return arena_format(arena, "%s.%s", grid->axes[wall / 2].name, wall % 2 ? "max" : "min");
}

// The density is differenced from its antiderivative, just as `div` does it, so that the two agree on
// every cell's volume and what flows out of one cell flows into the next.
const Term *grid_measure(Terms *terms, const Grid *grid, int across_axis) {
    const Term *measure = term_number(terms, grid->hidden_size);
    for (int a = 0; a < grid->axis_count; a++) {
        const Axis *axis = &grid->axes[a];
        if (a == across_axis) {
            measure = term_times(terms, measure, term_over(terms, axis->density, axis->scale));
            continue;
        }
        const Term *width =
            axis->map ? term_make(terms, (Term){.kind = TERM_WIDTH, .axis = a}) : axis->spacing;
        measure = term_times(terms, measure, width);
        if (axis->cumulative)
            measure = term_times(terms, measure, term_derivative(terms, axis->cumulative, a, 1));
    }
    return measure;
}

const Term *term_unwrap(const Term *term) {
    while (term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_LET &&
           !term->quantity->conditions.count)
        term = term->quantity->definition;
    return term;
}

const Quantity *named_quantity(const Term *term) {
    term = term_unwrap(term);
    const bool has_points =
        term->kind == TERM_QUANTITY && term->place.is_placed && term->quantity->kind != QUANTITY_FROZEN;
    return has_points ? term->quantity : NULL;
}

const Quantity *plain_second_derivative_of(const Grid *grid, const Term *term) {
    const bool is_plain = term->kind == TERM_DERIVATIVE && term->count == 2 && !grid->axes[term->axis].map;
    return is_plain ? named_quantity(term->arguments[0]) : NULL;
}

void term_walk(Arena *arena, Table *seen, const Term *term, void (*visit)(void *context, const Term *term),
               void *context) {
    if (!table_add(arena, seen, &term->id, sizeof term->id))
        return;
    for (int i = 0; i < term->arity; i++)
        term_walk(arena, seen, term->arguments[i], visit, context);
    if (term->kind == TERM_QUANTITY && !quantity_is_stored(term->quantity))
        term_walk(arena, seen, term->quantity->definition, visit, context);
    visit(context, term);
}

void model_walk_equations(const Model *model, void (*visit)(void *context, const Term *term), void *context) {
    Arena *arena = model->terms.arena;
    Table seen = {0};
    EACH (solve, model->solves)
        EACH (equation, (*solve)->equations)
            term_walk(arena, &seen, equation->residual, visit, context);
    EACH (quantity, model->quantities) {
        if ((*quantity)->rate)
            term_walk(arena, &seen, (*quantity)->rate, visit, context);
        EACH (pin, (*quantity)->pins)
            term_walk(arena, &seen, pin->value, visit, context);
        EACH (condition, (*quantity)->conditions) {
            if ((*condition)->where)
                term_walk(arena, &seen, (*condition)->where, visit, context);
            EACH (constraint, (*condition)->constraints)
                term_walk(arena, &seen, constraint->residual, visit, context);
        }
    }
}

bool term_is_formula(const Term *term) {
    return !(term->traits & (CHANGES | NEEDS_GRID));
}

// Remembers recent results, which is enough to keep shared terms from costing exponential time.
enum { REMEMBERED = 256 };

typedef struct Evaluation {
    const double *point;
    const Term *terms[REMEMBERED];
    double values[REMEMBERED];
} Evaluation;

static double evaluate(Evaluation *evaluation, const Term *term) {
    if (term_is_constant(term))
        return term->value;
    if (term->kind != TERM_OPERATION)
        return evaluation->point[term->axis];
    const int entry = term->id % REMEMBERED;
    if (evaluation->terms[entry] != term) {
        spend(STEPS_FOR_LOOKUP * 2L);
        double arguments[MAX_ARITY] = {0};
        for (int i = 0; i < term->arity; i++)
            arguments[i] = evaluate(evaluation, term->arguments[i]);
        evaluation->terms[entry] = term;
        evaluation->values[entry] = operation_fold(term->op, arguments);
    }
    return evaluation->values[entry];
}

double term_value_at(const Term *term, const double point[COURANT_MAX_AXES]) {
    return evaluate(&(Evaluation){.point = point}, term);
}

double axis_coordinate(const Axis *axis, double cells) {
    const double even =
        axis->low->value + ((axis->high->value - axis->low->value) * cells / axis->cells->value);
    return axis->map ? term_value_at(axis->map, (double[COURANT_MAX_AXES]){even}) : even;
}

bool solve_has_unknown(const Solve *solve, const Quantity *quantity) {
    EACH (equation, solve->equations)
        if (equation->unknown == quantity)
            return true;
    return false;
}
