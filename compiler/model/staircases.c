// Finds the waves that are split between cells and faces, as sound is between a pressure and a velocity.
//
// Nothing damps them, so beside an excluded region they keep their energy only if the gradient and the
// divergence end on the same faces: those between the domain's cells and the region's.
#include "compiler/model/checker.h"

typedef struct Search {
    Arena *arena;
    QuantityList differentiated;
} Search;

static void note_field(void *context, const Term *term) {
    Search *search = context;
    if (term->kind == TERM_QUANTITY && term->quantity->rate && term->place.is_placed)
        PUSH(search->arena, search->differentiated, term->quantity);
}

static void note_derivative(void *context, const Term *term) {
    Search *search = context;
    if (term->kind == TERM_DERIVATIVE)
        term_walk(search->arena, &(Table){0}, term->arguments[0], note_field, search);
}

// The unknowns whose derivatives drive the field; none if it is among them itself.
static QuantityList partners_of(Arena *arena, const Quantity *field) {
    Search search = {.arena = arena};
    if (field->rate && !field->is_velocity)
        term_walk(arena, &(Table){0}, field->rate, note_derivative, &search);
    EACH (partner, search.differentiated)
        if ((*partner)->family == field->family)
            return (QuantityList){0};
    return search.differentiated;
}

static bool has_only_plain_values(const Quantity *field) {
    EACH (condition, field->conditions) {
        const Constraint *constraint = &(*condition)->constraints.items[0];
        if ((*condition)->wall >= FIRST_HOLE &&
            (constraint->order || (constraint->residual->traits & HAS_NORMAL)))
            return false;
    }
    return true;
}

static void warn_of_slopes(Checker *c, const Quantity *field, const Quantity *partner) {
    EACH (condition, partner->conditions)
        if ((*condition)->wall >= FIRST_HOLE && (*condition)->constraints.items[0].order)
            warn_at(
                c, (*condition)->span,
                "under a slope on an excluded region, '%s' may not converge; give that a value there instead",
                c->families.items[field->family].name);
}

static void classify(Checker *c, Quantity *field) {
    const QuantityList partners = partners_of(c->arena, field);
    bool is_on_staircase = __builtin_popcount(field->place.stagger) == 1 && has_only_plain_values(field);
    EACH (partner, partners)
        is_on_staircase &= !(*partner)->place.stagger;
    if (!partners.count)
        return;
    field->ends_on_staircase = is_on_staircase;
    EACH (partner, partners)
        (*partner)->drives_staircase |= is_on_staircase && partners_of(c->arena, *partner).count > 0;
    EACH (partner, partners)
        if ((*partner)->drives_staircase)
            warn_of_slopes(c, field, *partner);
    if (!is_on_staircase)
        warn_at(
            c, field->span,
            "beside an excluded region, these waves may grow without bound; they keep their energy if the "
            "other field is on cells and this one's condition, if any, is a value without 'normal'");
}

static bool reads_other_component(const Checker *c, const Quantity *field, const Term *term) {
    const Reads reads = term_reads(c->model, term, READS_DIRECTLY);
    EACH (other, c->model->quantities)
        if (*other != field && (*other)->family == field->family && reads_quantity(reads, *other))
            return true;
    return false;
}

// Whether each condition on a region gives a face its value, with no slope and no mixing by the normal.
static bool gives_faces_values(Checker *c, const Quantity *field) {
    bool gives_all = true;
    EACH (condition, field->conditions) {
        const Constraint *constraint = &(*condition)->constraints.items[0];
        if ((*condition)->wall < FIRST_HOLE)
            continue;
        const bool mixes = !constraint->order && (constraint->residual->traits & HAS_NORMAL) &&
                           reads_other_component(c, field, constraint->residual);
        if (mixes)
            warn_at(c, (*condition)->span,
                    "under this condition, a flow whose divergence is constrained leaks through an excluded "
                    "region, and is slow to solve for; give '%s' a value there, or only dot(%s, normal)",
                    c->families.items[field->family].name, c->families.items[field->family].name);
        gives_all &= !constraint->order && !mixes;
    }
    return gives_all;
}

// Only so does a constraint on the divergence conserve what flows, and have a multiplier that keeps it.
void end_on_staircase(Checker *c, Quantity *field, const Term *constraint) {
    if (!c->grid->holes.count || __builtin_popcount(field->place.stagger) != 1 || field->place.is_nodal ||
        courant_set_of(field->place.stagger) || !constraint->place.is_placed || constraint->place.stagger ||
        term_order_in(c->arena, constraint, field, COURANT_NONE) != 1)
        return;
    share_normal_flows(c, field);
    field->ends_on_staircase |= gives_faces_values(c, field);
}

void find_staircases(Checker *c) {
    EACH (field, c->model->unknowns)
        if (c->grid->holes.count && (*field)->place.stagger && !(*field)->place.is_nodal &&
            !courant_set_of((*field)->place.stagger))
            classify(c, *field);
}
