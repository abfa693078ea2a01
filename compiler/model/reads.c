#include "compiler/model/reads.h"

void reads_add_solve(Reads *reads, const Solve *solve) {
    EACH (equation, solve->equations)
        reads_add(reads, equation->residual);
    EACH (substitution, solve->substitutions)
        reads_add(reads, substitution->value);
}

static void note_read(void *context, const Term *term) {
    Reads *reads = context;
    reads->has_time |= term->kind == TERM_SLOT;
    const Quantity *quantity = term->kind == TERM_QUANTITY ? term->quantity : NULL;
    if (!quantity ||
        !table_add(reads->model->terms.arena, &reads->quantities, &quantity->id, sizeof quantity->id) ||
        reads->depth == READS_DIRECTLY)
        return;
    EACH (pin, quantity->pins) {
        reads_add(reads, pin->where);
        reads_add(reads, pin->value);
    }
    EACH (condition, quantity->conditions) {
        if ((*condition)->where)
            reads_add(reads, (*condition)->where);
        EACH (constraint, (*condition)->constraints)
            reads_add(reads, constraint->residual);
    }
    if (quantity->solved_by && reads->depth == READS_THROUGH_SOLVES)
        reads_add_solve(reads, quantity->solved_by);
}

void reads_add(Reads *reads, const Term *term) {
    term_walk(reads->model->terms.arena, &reads->seen, term, note_read, reads);
}

Reads term_reads(const Model *model, const Term *term, ReadDepth depth) {
    Reads reads = {.model = model, .depth = depth};
    reads_add(&reads, term);
    return reads;
}

Reads solve_reads(const Model *model, const Solve *solve, ReadDepth depth) {
    Reads reads = {.model = model, .depth = depth};
    reads_add_solve(&reads, solve);
    return reads;
}

bool reads_quantity(Reads reads, const Quantity *quantity) {
    return table_get(&reads.quantities, &quantity->id, sizeof quantity->id) != NULL;
}

bool reads_answer(Reads reads, const Solve *solve) {
    EACH (equation, solve->equations)
        if (reads_quantity(reads, equation->unknown))
            return true;
    return false;
}

typedef struct Orders {
    Arena *arena;
    const Quantity *quantity;
    int axis;
    Table known;
} Orders;

static int order_of(Orders *orders, const Term *term) {
    if (!(term->traits & READS_STATE))
        return -1;
    if (term->kind == TERM_QUANTITY && quantity_is_stored(term->quantity))
        return term->quantity == orders->quantity ? 0 : -1;
    if (term->kind == TERM_QUANTITY)
        return order_of(orders, term->quantity->definition);
    const int *known = table_get(&orders->known, &term->id, sizeof term->id);
    if (known)
        return *known;
    int order = -1;
    for (int i = 0; i < term->arity; i++) {
        const int inner = order_of(orders, term->arguments[i]);
        order = inner > order ? inner : order;
    }
    if (order >= 0 && term->kind == TERM_DERIVATIVE &&
        (orders->axis == COURANT_NONE || term->axis == orders->axis))
        order += term->count;
    table_put(orders->arena, &orders->known, &term->id, sizeof term->id,
              arena_copy(orders->arena, &order, sizeof order));
    return order;
}

int term_order_in(Arena *arena, const Term *term, const Quantity *quantity, int axis) {
    return order_of(&(Orders){.arena = arena, .quantity = quantity, .axis = axis}, term);
}
