// Diffusion that dies out with its own field, as in laplacian(u^2), beside a wall where that field is 0.
//
// The solution then leaves the wall with an infinite slope, and carries a finite flux through it. A field on
// cells has no such slope: its coefficient at the wall is 0, which insulates the wall on every grid.
#include <math.h>

#include "compiler/model/checker.h"

enum { DIFFUSION = 2 }; // its order

typedef struct Search {
    Arena *arena;
    const Quantity *field;
    int axis;
    Table known;
} Search;

static double degree_of(Search *search, const Term *term, int order);

// A factor outside all the derivatives is never taken at the wall.
static double degree_of_factor(Search *search, const Term *factor, int order) {
    return order == DIFFUSION ? 0 : degree_of(search, factor, 0);
}

static double degree_of_power(Search *search, const Term *power, int order) {
    const Term *base = power->arguments[0], *exponent = power->arguments[1];
    const double others = term_is_constant(exponent) ? exponent->value - 1 : 0;
    return degree_of(search, base, order) + (others * degree_of_factor(search, base, order));
}

static double degree_of_operation(Search *search, const Term *term, int order) {
    const Term *a = term->arguments[0], *b = term->arguments[1];
    switch (term->op) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MAX: return fmin(degree_of(search, a, order), degree_of(search, b, order));
    case OP_NEGATE:
    case OP_ABS: return degree_of(search, a, order);
    case OP_MULTIPLY:
        return fmin(degree_of(search, a, order) + degree_of_factor(search, b, order),
                    degree_of(search, b, order) + degree_of_factor(search, a, order));
    case OP_DIVIDE: return degree_of(search, a, order) - degree_of_factor(search, b, order);
    case OP_POWER: return degree_of_power(search, term, order);
    default: return order ? INFINITY : 0;
    }
}

static double find_degree(Search *search, const Term *term, int order) {
    if (term->kind == TERM_OPERATION)
        return degree_of_operation(search, term, order);
    if (term->kind == TERM_DERIVATIVE) {
        const int left = order - (term->axis == search->axis ? term->count : 0);
        return degree_of(search, term->arguments[0], left > 0 ? left : 0);
    }
    if (order)
        return INFINITY;
    return term->kind == TERM_QUANTITY && term->quantity == search->field;
}

// The lowest power of the field among the parts of a term that differentiate it at least `order` times.
static double degree_of(Search *search, const Term *term, int order) {
    const int key[] = {term->id, order};
    const double *known = table_get(&search->known, key, sizeof key);
    if (known)
        return *known;
    const double degree = find_degree(search, term_unwrap(term), order);
    table_put(search->arena, &search->known, key, sizeof key,
              arena_copy(search->arena, &degree, sizeof degree));
    return degree;
}

static bool holds_at_zero(const Condition *condition, const Quantity *field) {
    const Term *residual = term_unwrap(condition->constraints.items[0].residual);
    if (residual->kind == TERM_OPERATION && residual->op == OP_SUBTRACT &&
        term_is_constant(residual->arguments[1]) && residual->arguments[1]->value == 0)
        residual = term_unwrap(residual->arguments[0]);
    return residual->kind == TERM_QUANTITY && residual->quantity == field;
}

static bool is_insulated(Arena *arena, const Update *update, const Condition *condition) {
    const Quantity *field = update->target;
    if (condition->wall >= FIRST_HOLE || (field->place.stagger & axis_bit(condition->wall / 2)) ||
        !holds_at_zero(condition, field))
        return false;
    Search search = {.arena = arena, .field = field, .axis = condition->wall / 2};
    const double degree = degree_of(&search, update->value, DIFFUSION);
    return degree > 1 && isfinite(degree);
}

void warn_of_degenerate_walls(Checker *c) {
    EACH (update, c->updates)
        EACH (condition, update->target->conditions)
            if (!update->is_occasional && is_insulated(c->arena, update, *condition)) {
                warn_at(
                    c, (*condition)->span,
                    "the diffusion of '%s' vanishes with it, so on cells too little can pass a wall where it "
                    "is 0; if it reaches this wall, declare it 'on nodes'",
                    update->target->name);
                break;
            }
}
