// A block's lets on a grid with excluded regions.
//
// Elsewhere a let is kept as an array that reaches beyond the walls. A region has no such points: each
// stencil that reaches into it makes a ghost of its own, from the field and its conditions. So here the let
// keeps copies of the states that it reads, with their conditions, and stands for its definition in those.
#include "compiler/model/checker.h"

typedef struct Copier {
    Checker *c;
    int first_copy;          // the id from which quantities are copies already, and never change
    Table terms, quantities; // the copies, by the ids of their originals
    AssignmentList assignments;
} Copier;

static const Term *copy_term(Copier *copier, const Term *term);

static Condition *copy_condition(Copier *copier, const Condition *condition) {
    Arena *arena = copier->c->arena;
    Condition *copy = arena_copy(arena, condition, sizeof *condition);
    copy->where = condition->where ? copy_term(copier, condition->where) : NULL;
    copy->constraints.items = arena_copy(arena, condition->constraints.items,
                                         (size_t)condition->constraints.count * sizeof(Constraint));
    copy->constraints.capacity = copy->constraints.count;
    EACH (constraint, copy->constraints)
        constraint->residual = copy_term(copier, constraint->residual);
    return copy;
}

static Quantity *copy_quantity(Copier *copier, Quantity *original) {
    Checker *c = copier->c;
    if (original->id >= copier->first_copy)
        return original;
    Quantity *copy = table_get(&copier->quantities, &original->id, sizeof original->id);
    if (copy)
        return copy;
    copy = arena_copy(c->arena, original, sizeof *original);
    copy->id = c->model->quantities.count;
    copy->conditions = (Quantity){0}.conditions;
    PUSH(c->arena, c->model->quantities, copy);
    table_put(c->arena, &copier->quantities, &original->id, sizeof original->id, copy);
    if (quantity_is_stored(original)) {
        copy->kind = QUANTITY_LOCAL;
        copy->rate = NULL;
        copy->velocity = NULL;
        copy->solved_by = NULL;
        copy->is_assigned = copy->is_unwatched = true;
        PUSH(c->arena, copier->assignments, (Assignment){copy, term_quantity(c->terms, original)});
    } else {
        copy->definition = copy_term(copier, original->definition);
    }
    EACH (condition, original->conditions)
        PUSH(c->arena, copy->conditions, copy_condition(copier, *condition));
    return copy;
}

// The copy is entered before its parts, since a condition leads back to the quantity that it is for.
static const Term *copy_term(Copier *copier, const Term *term) {
    Checker *c = copier->c;
    if (!(term->traits & READS_STATE))
        return term;
    Term *copy = table_get(&copier->terms, &term->id, sizeof term->id);
    if (copy)
        return copy;
    copy = arena_copy(c->arena, term, sizeof *term);
    copy->id = c->terms->count++;
    table_put(c->arena, &copier->terms, &term->id, sizeof term->id, copy);
    for (int i = 0; i < term->arity; i++)
        copy->arguments[i] = copy_term(copier, term->arguments[i]);
    if (term->quantity)
        copy->quantity = copy_quantity(copier, term->quantity);
    return copy;
}

void freeze_by_copying(Checker *c) {
    const int first_copy = c->model->quantities.count;
    EACH (action, c->freezes) {
        Copier copier = {.c = c, .first_copy = first_copy};
        EACH (assignment, (*action)->assignments) {
            Quantity *let = assignment->target;
            if (let->kind == QUANTITY_FROZEN) {
                let->definition = copy_term(&copier, let->definition);
                let->kind = QUANTITY_LET;
            } else {
                PUSH(c->arena, copier.assignments, *assignment);
            }
        }
        (*action)->assignments = copier.assignments;
    }
}
