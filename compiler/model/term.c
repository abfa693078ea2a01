#include "compiler/model/term.h"

#include <math.h>
#include <string.h>

#include "compiler/model/model.h"

Place place_join(Place a, Place b) {
    if (!a.is_anchored || !b.is_anchored) {
        const bool prefers_first = !b.is_anchored && courant_set_of(a.stagger) > courant_set_of(b.stagger);
        Place joined = a.is_anchored || prefers_first ? a : b;
        joined.is_placed = a.is_placed || b.is_placed;
        return joined;
    }
    // Values on vertices go to the elements that join them, and those have the later sets.
    if (courant_set_of(a.stagger | b.stagger))
        return a.stagger > b.stagger ? a : b;
    return (Place){.is_placed = true,
                   .is_anchored = true,
                   .is_nodal = a.is_nodal && b.is_nodal,
                   .reads_staggered = a.reads_staggered || b.reads_staggered,
                   .stagger = a.stagger & b.stagger};
}

bool term_is_number(const Term *term, double value) {
    return term->kind == TERM_NUMBER && term->value == value;
}

bool term_is_constant(const Term *term) {
    return !term->place.is_placed && !(term->traits & ~(unsigned)READS_PARAM);
}

static void inherit(Term *term, const Term *part) {
    term->place = place_join(term->place, part->place);
    term->traits |= part->traits;
    if (term->depth <= part->depth)
        term->depth = part->depth + 1;
    for (int axis = 0; axis < COURANT_MAX_AXES; axis++)
        if (term->stencils[axis] < part->stencils[axis])
            term->stencils[axis] = part->stencils[axis];
}

static void derive_quantity(Term *term) {
    const Quantity *quantity = term->quantity;
    if (quantity_is_stored(quantity)) {
        term->place = quantity->place;
        term->traits = READS_STATE;
        if (quantity->is_coefficient)
            term->traits |= quantity->definition->traits & HAS_JUMP;
        return;
    }
    inherit(term, quantity->definition);
    term->value = quantity->definition->value;
    term->is_truth = quantity->definition->is_truth;
    if (quantity->kind == QUANTITY_PARAM)
        term->traits |= READS_PARAM;
    if (quantity->kind == QUANTITY_FROZEN)
        term->traits = (term->traits & ~(unsigned)HAS_DRAW) | READS_STATE;
}

static void derive_operation(Term *term) {
    double values[MAX_ARITY] = {0};
    bool is_literal = true;
    for (int i = 0; i < term->arity; i++) {
        values[i] = term->arguments[i]->value;
        // A comparison with NaN stays in sight, since `expect` must fail on it even under a `not`.
        is_literal &= term->arguments[i]->kind == TERM_NUMBER && !isnan(values[i]);
    }
    const bool selects_truth =
        term->op == OP_SELECT && term->arguments[1]->is_truth && term->arguments[2]->is_truth;
    term->is_truth = operation_gives_truth(term->op) || selects_truth;
    if (term->is_truth && term->place.is_placed && !term->place.is_anchored)
        term->traits |= HAS_JUMP;
    if (term_is_constant(term))
        term->value = operation_fold(term->op, values);
    if (is_literal) {
        term->kind = TERM_NUMBER;
        term->arity = 0;
    }
}

// An odd derivative takes a field from faces to cells. One of a field on cells stays on cells, where its
// user most likely is.
static void derive_derivative(Term *term) {
    Place *place = &term->place;
    term->traits = (term->traits & ~(unsigned)(HAS_FLUX | HAS_JUMP)) | HAS_DERIVATIVE;
    if (term->count % 2 && !place->is_nodal)
        place->stagger &= ~axis_bit(term->axis);
}

// The result has the place of the point, not of what is read there.
static void derive_sample(Term *term) {
    term->place = (Place){0};
    for (int i = 1; i < term->arity; i++)
        term->place = place_join(term->place, term->arguments[i]->place);
    term->traits = (term->traits & ~(unsigned)(HAS_JUMP | HAS_DERIVATIVE)) | NEEDS_GRID;
}

// The result is kept in an array of its own, or in a slot.
static void derive_sensitivity(Term *term) {
    term->place = term->kind == TERM_GRADIENT ? term->quantity->place : term->arguments[0]->place;
    term->place.is_anchored = term->place.is_placed;
    term->place.stagger = term->stagger;
    term->place.reads_staggered |= term->stagger != 0;
    term->traits =
        (term->traits & ~(unsigned)(HAS_JUMP | HAS_FLUX | HAS_IMPLICIT)) | READS_STATE | NEEDS_GRID;
}

static void derive_on_set(Term *term) {
    term->place = (Place){.is_anchored = term->kind >= TERM_INFLOW, .stagger = term->stagger};
    term->traits &= ~(unsigned)(HAS_JUMP | (term->kind == TERM_COLLECT ? HAS_ELEMENT : 0));
    term->traits |= term->kind == TERM_INDEX ? 0 : READS_JOINTS;
    term->traits |= term->kind == TERM_INFLOW && term->axis == INFLOW_GIVEN ? READS_STATE : 0;
}

typedef struct Outside {
    Arena *arena;
    uint64_t site;
    Table seen;
    Place place;
    bool has_element; // of another comprehension
} Outside;

static void look_outside(Outside *outside, const Term *term) {
    if ((term->kind == TERM_STORED && term->site == outside->site) ||
        !table_add(outside->arena, &outside->seen, &term->id, sizeof term->id))
        return;
    const bool may_mix = term->kind == TERM_OPERATION || term->kind == TERM_SAMPLE ||
                         term->kind == TERM_PARTIAL || term->kind == TERM_REACH;
    if (may_mix && (term->traits & HAS_ELEMENT)) {
        for (int i = term->kind == TERM_SAMPLE; i < term->arity; i++)
            look_outside(outside, term->arguments[i]);
        return;
    }
    outside->place = place_join(outside->place, term->place);
    outside->has_element |= term->traits & HAS_ELEMENT;
}

// It has the place of what is not read from its element, and so may have none.
static void derive_near(Arena *arena, Term *term) {
    Outside outside = {.arena = arena, .site = term->site};
    for (int i = term->arity - 1; i >= 0; i--)
        look_outside(&outside, term->arguments[i]);
    term->place = term->count ? (Place){.is_placed = true, .is_anchored = true, .stagger = term->stagger}
                              : outside.place;
    term->traits &=
        ~(unsigned)(HAS_JUMP | HAS_DERIVATIVE | (outside.has_element && !term->count ? 0 : HAS_ELEMENT));
    term->traits |= READS_JOINTS | NEEDS_GRID;
}

static unsigned traits_of_slot(int slot) {
    if (slot == COURANT_SLOT_TIME)
        return READS_TIME;
    return slot == COURANT_SLOT_ARGUMENT ? READS_ARGUMENT : READS_CLOCK;
}

static void derive(Arena *arena, Term *term) {
    switch (term->kind) {
    case TERM_NUMBER: return;
    case TERM_SLOT: term->traits = traits_of_slot(term->slot); return;
    case TERM_TABLE: term->traits = NEEDS_GRID; return;
    case TERM_QUANTITY: derive_quantity(term); return;
    case TERM_OPERATION: derive_operation(term); return;
    case TERM_NEAR: derive_near(arena, term); return;
    case TERM_REACH:
    case TERM_PARTIAL:
    case TERM_SEED: return;
    case TERM_TANGENT:
    case TERM_GRADIENT: derive_sensitivity(term); return;
    case TERM_SAMPLE: derive_sample(term); return;
    case TERM_COORDINATE: term->place.is_placed = true; return;
    case TERM_DRAW: term->traits = term->chance == CHANCE_NOISE ? HAS_NOISE : HAS_DRAW; return;
    case TERM_REDUCE:
        term->place = (Place){0};
        term->traits =
            (term->traits & ~(unsigned)(HAS_JUMP | HAS_DERIVATIVE | HAS_NORMAL | HAS_ELEMENT)) | NEEDS_GRID;
        return;
    case TERM_INDEX:
    case TERM_REST:
    case TERM_GEOMETRY:
    case TERM_END:
    case TERM_INFLOW:
    case TERM_COLLECT: derive_on_set(term); break;
    case TERM_NORMAL: term->traits = HAS_NORMAL; break;
    case TERM_DERIVATIVE: derive_derivative(term); break;
    case TERM_FLUX: term->traits = (term->traits & ~(unsigned)HAS_JUMP) | HAS_FLUX; break;
    case TERM_STORED:
        term->traits &= ~(unsigned)HAS_JUMP;
        if (term->quantity)
            term->place = term->quantity->place;
        else if (courant_set_of(term->stagger))
            term->place = (Place){.is_anchored = true, .stagger = term->stagger};
        term->traits |= term->site ? HAS_ELEMENT : 0;
        break;
    default: break;
    }
    term->place.is_placed = true;
    term->traits |= NEEDS_GRID;
}

static bool reaches(const Term *term) {
    if (term->kind == TERM_REDUCE)
        return term->wall != NO_WALL;
    return term->arity && term->kind != TERM_OPERATION && term->kind != TERM_PARTIAL &&
           term->kind < TERM_NEAR && !term->site;
}

const Term *term_make(Terms *terms, Term pattern) {
    Term *term = arena_copy(terms->arena, &pattern, sizeof pattern);
    term->id = terms->count++;
    term->span = terms->span;
    // The pattern may be another term.
    term->place = (Place){0};
    term->traits = 0;
    memset(term->stencils, 0, sizeof term->stencils);
    term->is_from_library = terms->in_library;
    for (int i = 0; i < term->arity; i++)
        inherit(term, term->arguments[i]);
    derive(terms->arena, term);
    if (term->kind == TERM_DERIVATIVE || term->kind == TERM_SHIFT)
        term->stencils[term->axis]++;
    if (term->kind == TERM_REDUCE)
        memset(term->stencils, 0, sizeof term->stencils);
    term->traits |= term->is_implicit ? HAS_IMPLICIT : 0;
    if (reaches(term))
        PUSH(terms->arena, terms->reaching, term);
    return term;
}

const Term *term_number(Terms *terms, double value) {
    return term_make(terms, (Term){.kind = TERM_NUMBER, .value = value});
}

const Term *term_unary(Terms *terms, Operation op, const Term *a) {
    return term_make(terms, (Term){.kind = TERM_OPERATION, .op = op, .arity = 1, .arguments = {a}});
}

const Term *term_binary(Terms *terms, Operation op, const Term *a, const Term *b) {
    return term_make(terms, (Term){.kind = TERM_OPERATION, .op = op, .arity = 2, .arguments = {a, b}});
}

const Term *term_select(Terms *terms, const Term *condition, const Term *then, const Term *otherwise) {
    return term_make(terms, (Term){.kind = TERM_OPERATION,
                                   .op = OP_SELECT,
                                   .arity = 3,
                                   .arguments = {condition, then, otherwise}});
}

const Term *term_quantity(Terms *terms, Quantity *quantity) {
    return term_make(terms, (Term){.kind = TERM_QUANTITY, .quantity = quantity});
}

const Term *term_derivative(Terms *terms, const Term *of, int axis, int count) {
    return term_make(
        terms, (Term){.kind = TERM_DERIVATIVE, .axis = axis, .count = count, .arity = 1, .arguments = {of}});
}

const Term *term_on_points(Terms *terms, const Term *term) {
    if (!term->place.is_placed)
        return term;
    return term_make(
        terms, (Term){.kind = TERM_STORED, .stagger = term->place.stagger, .arity = 1, .arguments = {term}});
}

const Term *term_rate(Terms *terms, Quantity *state, const Term *rate) {
    if (!state->place.is_placed)
        return rate;
    return term_make(terms, (Term){.kind = TERM_STORED,
                                   .stagger = state->place.stagger,
                                   .quantity = state,
                                   .arity = 1,
                                   .arguments = {rate}});
}

const Term *term_seed(Terms *terms, Quantity *quantity, const Term *change, const Term *more) {
    return term_make(
        terms,
        (Term){.kind = TERM_SEED, .quantity = quantity, .arity = more ? 2 : 1, .arguments = {change, more}});
}

const Term *term_tangent(Terms *terms, const Term *of, const Term *seeds, CourantStagger stagger) {
    return term_on_points(
        terms,
        term_make(terms,
                  (Term){.kind = TERM_TANGENT, .stagger = stagger, .arity = 2, .arguments = {of, seeds}}));
}

const Term *term_plus(Terms *terms, const Term *a, const Term *b) {
    if (term_is_number(a, 0))
        return b;
    return term_is_number(b, 0) ? a : term_binary(terms, OP_ADD, a, b);
}

const Term *term_minus(Terms *terms, const Term *a, const Term *b) {
    if (term_is_number(b, 0))
        return a;
    return term_is_number(a, 0) ? term_unary(terms, OP_NEGATE, b) : term_binary(terms, OP_SUBTRACT, a, b);
}

const Term *term_times(Terms *terms, const Term *a, const Term *b) {
    if (term_is_number(a, 0) || term_is_number(b, 1))
        return a;
    return term_is_number(b, 0) || term_is_number(a, 1) ? b : term_binary(terms, OP_MULTIPLY, a, b);
}

const Term *term_over(Terms *terms, const Term *a, const Term *b) {
    return term_is_number(a, 0) || term_is_number(b, 1) ? a : term_binary(terms, OP_DIVIDE, a, b);
}
