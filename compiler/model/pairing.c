// Which of a solve's equations is for which unknown. Their order means nothing, but each is taken at the
// points of its unknown, and a solver does best if each unknown leads its own.
#include "compiler/model/checker.h"

typedef unsigned StaggerSet; // a bit for each

typedef struct Pairing {
    Checker *c;
    QuantityList unknowns;
    Table homes; // of terms
} Pairing;

static StaggerSet moved_half_a_cell(StaggerSet set, int axis) {
    StaggerSet moved = 0;
    for (unsigned stagger = 0; stagger < 1U << COURANT_MAX_AXES; stagger++)
        moved |= (set >> stagger & 1U) << (stagger ^ axis_bit(axis));
    return moved;
}

static StaggerSet homes_of(Pairing *p, const Term *term);

static StaggerSet homes_of_quantity(Pairing *p, const Quantity *quantity) {
    if (!quantity_is_stored(quantity))
        return homes_of(p, quantity->definition);
    EACH (unknown, p->unknowns)
        if (*unknown == quantity && !courant_set_of(quantity->place.stagger))
            return 1U << quantity->place.stagger;
    return 0;
}

// The points at which a term reads some unknown without interpolating it.
static StaggerSet homes_of(Pairing *p, const Term *term) {
    if (!(term->traits & READS_STATE) || !term->place.is_placed)
        return 0;
    if (term->kind == TERM_QUANTITY)
        return homes_of_quantity(p, term->quantity);
    const StaggerSet *known = table_get(&p->homes, &term->id, sizeof term->id);
    if (known)
        return *known;
    StaggerSet homes = 0;
    for (int i = 0; i < term->arity; i++)
        homes |= homes_of(p, term->arguments[i]);
    if (term->kind == TERM_DERIVATIVE && term->count % 2 && !term->place.is_nodal)
        homes = moved_half_a_cell(homes, term->axis);
    table_put(p->c->arena, &p->homes, &term->id, sizeof term->id,
              arena_copy(p->c->arena, &homes, sizeof homes));
    return homes;
}

static bool has_same_points(Pairing *p, const Term *term, const Quantity *unknown) {
    if (courant_set_of(unknown->place.stagger))
        return term->place.stagger == unknown->place.stagger;
    return homes_of(p, term) >> unknown->place.stagger & 1U;
}

// Each reason outweighs all those after it.
static int aptness(Pairing *p, const Residual *residual, const Quantity *unknown) {
    enum {
        SAME_KIND = 1 << 24,
        SAME_POINTS = 1 << 20,
        SAME_SIZE = 1 << 16,
        EACH_ORDER = 4,
        SAME_COMPONENT = 1
    };
    if (residual->term->place.is_placed != unknown->place.is_placed)
        return -SAME_KIND;
    const Shape shape = p->c->families.items[unknown->family].shape;
    const bool has_same_size = residual->shape.rank == shape.rank && residual->shape.rows == shape.rows;
    // Squared, since one equation with a second derivative of its unknown is better than two with a first.
    const int lead = 1 + term_order_in(p->c->arena, residual->term, unknown, COURANT_NONE);
    return (SAME_POINTS * has_same_points(p, residual->term, unknown)) + (SAME_SIZE * has_same_size) +
           (EACH_ORDER * lead * lead) +
           (SAME_COMPONENT * (has_same_size && residual->component == unknown->component));
}

static bool swap_if_better(Pairing *p, Residual *residuals, int i, int j) {
    const Quantity *one = p->unknowns.items[i];
    const Quantity *other = p->unknowns.items[j];
    if (aptness(p, &residuals[i], other) + aptness(p, &residuals[j], one) <=
        aptness(p, &residuals[i], one) + aptness(p, &residuals[j], other))
        return false;
    const Residual first = residuals[i];
    residuals[i] = residuals[j];
    residuals[j] = first;
    return true;
}

void pair_equations(Checker *c, QuantityList unknowns, Residual *residuals) {
    Pairing p = {.c = c, .unknowns = unknowns};
    for (bool has_swapped = true; has_swapped;) {
        has_swapped = false;
        for (int i = 0; i < unknowns.count; i++)
            for (int j = 0; j < i; j++)
                has_swapped |= swap_if_better(&p, residuals, i, j);
    }
}
