#include "compiler/commands/explain/form.h"

#include <math.h>

static int larger(int a, int b) {
    return a > b ? a : b;
}

// The part that a term stands for, past lets, constant choices and the scheme of a flux; null if it is 0.
static const Term *essence_of(const Term *term) {
    const Term *const *parts = term->arguments;
    if (term_is_constant(term))
        return term->value == 0 ? NULL : term;
    if (term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_LET)
        return essence_of(term->quantity->definition);
    if (term->kind == TERM_FLUX)
        return essence_of(parts[0]);
    if (term->kind != TERM_OPERATION)
        return term;
    if (term->op == OP_SELECT && term_is_constant(parts[0]))
        return essence_of(parts[parts[0]->value != 0 ? 1 : 2]);
    for (int i = 0; term->op == OP_MULTIPLY && i < 2; i++)
        if (term_is_constant(parts[i]) && parts[i]->value == 0)
            return NULL;
    return term;
}

static int remember(Arena *arena, Table *known, const int *key, size_t size, int value) {
    table_put(arena, known, key, size, arena_copy(arena, &value, sizeof value));
    return value;
}

// ---- Order ----

typedef struct Search {
    Arena *arena;
    int axis;
    Table known;
} Search;

static int order_of(Search *search, const Term *term, const Quantity *quantity);

// Of one operator after another.
static int composed(int outer, int inner) {
    return outer == ABSENT || inner == ABSENT ? ABSENT : outer + inner;
}

static int order_in_energy(Search *search, const Term *energy, const Quantity *quantity) {
    energy = essence_of(energy);
    if (energy && energy->kind == TERM_REDUCE)
        return energy->wall == NO_WALL ? order_of(search, energy->arguments[0], quantity) : ABSENT;
    int order = ABSENT;
    for (int i = 0; energy && (energy->traits & NEEDS_GRID) && i < energy->arity; i++)
        order = larger(order, order_in_energy(search, energy->arguments[i], quantity));
    return order;
}

static int order_in_tangent(Search *search, const Term *tangent, const Quantity *quantity) {
    const Term *of = tangent->arguments[0];
    int order = order_of(search, of, quantity);
    for (const Term *seed = tangent->arguments[1]; seed; seed = seed->arguments[1])
        if (seed->quantity)
            order = larger(order, composed(order_of(search, of, seed->quantity),
                                           order_of(search, seed->arguments[0], quantity)));
    return order;
}

static int order_by_kind(Search *search, const Term *term, const Quantity *quantity) {
    const Term *first = term->arguments[0];
    switch (term->kind) {
    case TERM_QUANTITY: return term->quantity == quantity ? 0 : ABSENT;
    case TERM_REDUCE:
    case TERM_SAMPLE: return ABSENT;
    case TERM_TANGENT: return order_in_tangent(search, term, quantity);
    case TERM_GRADIENT: // an integration by parts moves the one's derivatives onto the other
        return composed(order_in_energy(search, first, term->quantity),
                        order_in_energy(search, first, quantity));
    case TERM_DERIVATIVE:
        return composed(search->axis == ANY_AXIS || search->axis == term->axis ? term->count : 0,
                        order_of(search, first, quantity));
    default: break;
    }
    int order = ABSENT;
    for (int i = 0; i < term->arity; i++)
        order = larger(order, order_of(search, term->arguments[i], quantity));
    return order;
}

static int order_of(Search *search, const Term *term, const Quantity *quantity) {
    term = essence_of(term);
    if (!term || !(term->traits & READS_STATE))
        return ABSENT;
    const int key[] = {term->id, quantity->id};
    const int *known = table_get(&search->known, key, sizeof key);
    return known ? *known
                 : remember(search->arena, &search->known, key, sizeof key,
                            order_by_kind(search, term, quantity));
}

int form_order(Arena *arena, const Solve *solve, int equation, const Quantity *unknown, int axis) {
    const ArenaMark mark = arena_mark(arena);
    Search search = {.arena = arena, .axis = axis};
    const Term *residual = solve->equations.items[equation].residual;
    int order = order_of(&search, residual, unknown);
    EACH (substitution, solve->substitutions)
        order = larger(order, composed(order_of(&search, residual, substitution->target),
                                       order_of(&search, substitution->value, unknown)));
    arena_rewind(arena, mark);
    return order;
}

// ---- Order through a solve ----

enum { NO_PATH = -1000 };

static int order_in_block(Arena *arena, const Solve *solve, const Quantity *quantity) {
    int order = ABSENT;
    for (int i = 0; i < solve->equations.count; i++)
        order = larger(order, form_order(arena, solve, i, quantity, ANY_AXIS));
    return order;
}

// How many derivatives of the states a solve's unknown amounts to: -2 for a potential and its charge.
static int worth_of(Arena *arena, const Model *model, const Quantity *unknown) {
    const Solve *solve = unknown->solved_by;
    int worth = NO_PATH;
    EACH (entry, model->quantities) {
        const Quantity *other = *entry;
        const bool is_source = other->solved_by ? other->solved_by != solve : other->rate != NULL;
        const int order = is_source && other->place.is_placed ? order_in_block(arena, solve, other) : ABSENT;
        if (order != ABSENT)
            worth = larger(worth, order + (other->solved_by ? worth_of(arena, model, other) : 0));
    }
    return worth - larger(0, order_in_block(arena, solve, unknown));
}

bool form_hides_order(Arena *arena, const Model *model, const Solve *rates, int equation) {
    if (rates->equations.count == model->unknowns.count)
        return false;
    int own = 0;
    EACH (state, model->unknowns)
        own = larger(own, form_order(arena, rates, equation, *state, ANY_AXIS));
    for (int i = model->unknowns.count; i < rates->equations.count; i++) {
        const Quantity *unknown = rates->equations.items[i].unknown;
        const int order = form_order(arena, rates, equation, unknown, ANY_AXIS);
        if (order == ABSENT || !unknown->place.is_placed || (own > 0 && unknown->solved_by->is_constraint))
            continue;
        const int worth = worth_of(arena, model, unknown);
        const bool is_pointwise =
            order == 0 && worth == 0 && order_in_block(arena, unknown->solved_by, unknown) == 0;
        if (own > 0 ? order + worth >= own : worth > NO_PATH / 2 && !is_pointwise)
            return true;
    }
    return false;
}

// ---- Degree, as a polynomial ----

enum { NO_POLYNOMIAL = 1000 };

typedef struct Polynomial {
    Arena *arena;
    QuantityList variables;
    Table known;
} Polynomial;

static int degree_of(Polynomial *polynomial, const Term *term);

static int degree_of_quantity(const Polynomial *polynomial, const Quantity *quantity) {
    EACH (variable, polynomial->variables)
        if (*variable == quantity)
            return 1;
    return 0;
}

static int degree_of_operation(const Term *term, const int *degrees, int highest) {
    const Term *second = term->arguments[1];
    switch (term->op) {
    case OP_ADD:
    case OP_SUBTRACT:
    case OP_NEGATE: return highest;
    case OP_MULTIPLY: return degrees[0] + degrees[1];
    case OP_DIVIDE: return degrees[1] ? NO_POLYNOMIAL : highest;
    case OP_SELECT: return degrees[0] ? NO_POLYNOMIAL : highest;
    case OP_POWER:
        if (term_is_constant(second) && second->value >= 0 && second->value < NO_POLYNOMIAL &&
            second->value == floor(second->value))
            return degrees[0] * (int)second->value;
        break;
    default: break;
    }
    return highest ? NO_POLYNOMIAL : 0;
}

// A derivative by a variable has one degree less.
static int degree_of_slope(const Polynomial *polynomial, int degree, const Quantity *by) {
    return degree < NO_POLYNOMIAL && by ? larger(0, degree - degree_of_quantity(polynomial, by)) : degree;
}

static int degree_of_tangent(Polynomial *polynomial, const Term *tangent) {
    const int whole = degree_of(polynomial, tangent->arguments[0]);
    int degree = 0;
    for (const Term *seed = tangent->arguments[1]; seed; seed = seed->arguments[1])
        degree = larger(degree, degree_of_slope(polynomial, whole, seed->quantity) +
                                    degree_of(polynomial, seed->arguments[0]));
    return degree;
}

static int degree_by_kind(Polynomial *polynomial, const Term *term) {
    if (term->kind == TERM_TANGENT)
        return degree_of_tangent(polynomial, term);
    int degrees[MAX_TERM_ARGUMENTS] = {0};
    int highest = 0;
    for (int i = 0; i < term->arity; i++) {
        degrees[i] = degree_of(polynomial, term->arguments[i]);
        highest = larger(highest, degrees[i]);
    }
    switch (term->kind) {
    case TERM_QUANTITY: return degree_of_quantity(polynomial, term->quantity);
    case TERM_OPERATION: return degree_of_operation(term, degrees, highest);
    case TERM_GRADIENT: return degree_of_slope(polynomial, degrees[0], term->quantity);
    case TERM_PARTIAL: return degree_of_slope(polynomial, degrees[0], term->arguments[1]->quantity);
    case TERM_SAMPLE: return degrees[1] || degrees[2] || degrees[3] ? NO_POLYNOMIAL : highest;
    case TERM_REDUCE: return highest && term->reduce != COURANT_REDUCE_SUM ? NO_POLYNOMIAL : highest;
    case TERM_CELLS_FROM: return highest ? NO_POLYNOMIAL : 0;
    default: return highest;
    }
}

static int degree_of(Polynomial *polynomial, const Term *term) {
    term = essence_of(term);
    if (!term || !(term->traits & READS_STATE))
        return 0;
    const int *known = table_get(&polynomial->known, &term->id, sizeof term->id);
    if (known)
        return *known;
    const int degree = degree_by_kind(polynomial, term);
    return remember(polynomial->arena, &polynomial->known, &term->id, sizeof term->id,
                    degree < NO_POLYNOMIAL ? degree : NO_POLYNOMIAL);
}

bool form_is_linear(Arena *arena, const Term *term, QuantityList variables) {
    return degree_of(&(Polynomial){.arena = arena, .variables = variables}, term) <= 1;
}

// ---- Schemes ----

typedef struct Trial {
    Arena *arena;
    double width;
    Table known;
} Trial;

// Every field is exp(x), given by its means over cells, and the face is at 0.
static double value_in_trial(Trial *trial, const Term *term) {
    term = term_unwrap(term);
    if (term_is_constant(term))
        return term->value;
    if (term->kind == TERM_SHIFT)
        return exp(trial->width * term->count / 2) * sinh(trial->width / 2) / (trial->width / 2);
    if (term->kind != TERM_OPERATION || operations[term->op].reads_table)
        return 1;
    const double *known = table_get(&trial->known, &term->id, sizeof term->id);
    if (known)
        return *known;
    double arguments[MAX_ARITY] = {0};
    for (int i = 0; i < term->arity; i++)
        arguments[i] = value_in_trial(trial, term->arguments[i]);
    const double value = operation_fold(term->op, arguments);
    table_put(trial->arena, &trial->known, &term->id, sizeof term->id,
              arena_copy(trial->arena, &value, sizeof value));
    return value;
}

// Any scheme's order shows in how its value settles as the cells shrink. Gives 0 if it does not show.
static int order_of_flux(Arena *arena, const Term *flux) {
    double values[3];
    for (int i = 0; i < COUNT_OF(values); i++)
        values[i] = value_in_trial(&(Trial){.arena = arena, .width = ldexp(0.2, -i)}, flux->arguments[1]);
    const double order = round(log2((values[0] - values[1]) / (values[1] - values[2])));
    return order >= 1 && order < 16 ? (int)order : 0;
}

typedef struct Inventory {
    Arena *arena;
    Makeup *makeup;
    Table seen;
} Inventory;

static void take_stock(Inventory *inventory, const Term *term) {
    Makeup *makeup = inventory->makeup;
    if (!(term->traits & READS_STATE) ||
        !table_add(inventory->arena, &inventory->seen, &term->id, sizeof term->id))
        return;
    if (term->kind == TERM_FLUX) {
        makeup->flux_orders |= 1U << (unsigned)order_of_flux(inventory->arena, term);
        return;
    }
    makeup->has_centred |= term->kind == TERM_DERIVATIVE && !(term->arguments[0]->traits & HAS_FLUX);
    makeup->has_far |= term->kind == TERM_REDUCE || term->kind == TERM_SAMPLE;
    makeup->has_shifts |= term->kind == TERM_SHIFT && !term->is_from_library;
    if (term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_LET)
        take_stock(inventory, term->quantity->definition);
    const bool is_constant_choice =
        term->kind == TERM_OPERATION && term->op == OP_SELECT && term_is_constant(term->arguments[0]);
    const int unused = is_constant_choice ? 1 + (term->arguments[0]->value != 0) : -1;
    for (int i = 0; i < term->arity; i++)
        if (i != unused)
            take_stock(inventory, term->arguments[i]);
}

void form_note_makeup(Arena *arena, const Term *term, Makeup *makeup) {
    take_stock(&(Inventory){.arena = arena, .makeup = makeup}, term);
}
