// A standing solve whose unknowns are not in its equations: they are multipliers, and the equations constraints.
//
// A constraint that holds at all times has derivatives in time that are 0 too, and the first to have the
// multiplier in it becomes that multiplier's equation. So the states follow an ordinary system, at any method's
// full order. What drift is left is taken out after each step, by an impulse of the multipliers.
#include "compiler/model/checker.h"

enum { MOST_LINKS = 3 };

typedef struct Chain {
    Checker *c;
    Solve *solve;
    int length;
    // The multipliers; then the states whose rates read them; then those whose rates read these, and so on.
    QuantityList links[MOST_LINKS + 1];
} Chain;

static bool reads_any(Reads reads, QuantityList quantities) {
    EACH (quantity, quantities)
        if (reads_quantity(reads, *quantity))
            return true;
    return false;
}

// Gives whether the multipliers come to act on what an equation constrains. They must do so alike for all.
static bool find_links(Chain *chain) {
    Checker *c = chain->c;
    EACH (equation, chain->solve->equations)
        PUSH(c->arena, chain->links[0], equation->unknown);
    int reached = 0;
    while (!reached && chain->length < MOST_LINKS) {
        const int link = ++chain->length;
        EACH (state, c->model->unknowns)
            if (reads_any(term_reads(c->model, (*state)->rate, READS_THROUGH_WALLS), chain->links[link - 1]))
                PUSH(c->arena, chain->links[link], *state);
        EACH (equation, chain->solve->equations)
            reached += reads_any(term_reads(c->model, equation->residual, READS_DIRECTLY), chain->links[link]);
    }
    const char *name = chain->links[0].items[0]->name;
    if (!reached)
        error_at(c, chain->solve->span,
                 "'%s' is not in this equation, so it would be the multiplier that keeps it, but it drives no state that is; add its "
                 "force to that state's dt(...) equation, or solve for both in one block", name);
    else if (reached < chain->solve->equations.count)
        error_at(c, chain->solve->span, "the multipliers act on some of these constraints more directly than on others; write all on positions, or all on velocities");
    return reached == chain->solve->equations.count;
}

static bool reads_only_states(Checker *c, const Solve *solve) {
    const Reads reads = solve_reads(c->model, solve, READS_DIRECTLY);
    EACH (other, c->model->solves)
        if (reads_answer(reads, *other))
            return !failed(error_at(c, solve->span, "a constraint cannot read '%s', which is itself solved for; write it in the states that have dt(...) equations",
                                    (*other)->equations.items[0].unknown->name));
    return true;
}

// A first difference across whole cells cannot see a checkerboard, so the multiplier may be one.
static void warn_of_checkerboard(const Chain *chain) {
    Checker *c = chain->c;
    EACH (equation, chain->solve->equations) {
        EACH (state, chain->links[chain->length]) {
            if (!equation->unknown->place.is_placed || (*state)->place.stagger != equation->unknown->place.stagger ||
                term_order_in(c->arena, equation->residual, *state, COURANT_NONE) != 1)
                continue;
            warn_at(c, chain->solve->span, "'%s' has the same points as '%s', which leaves a checkerboard in that free; declare it 'on faces'",
                    c->families.items[(*state)->family].name, equation->unknown->name);
            return;
        }
    }
}

static const Term *rate_at_points(Checker *c, Quantity *state) {
    return term_rate(c->terms, state, state->rate);
}

static const Term *in_time(Checker *c, const Term *term, const Quantity *multiplier) {
    const Reads reads = term_reads(c->model, term, READS_THROUGH_WALLS);
    const Term *seeds = term_seed(c->terms, NULL, term_number(c->terms, 1), NULL);
    EACH (state, c->model->unknowns)
        if (reads_quantity(reads, *state))
            seeds = term_seed(c->terms, *state, rate_at_points(c, *state), seeds);
    return term_tangent(c->terms, term, seeds, multiplier->place.stagger);
}

// How the states of one link move under an impulse of the multipliers.
static AssignmentList moves_of(const Chain *chain, int link, const Solve *impulse) {
    Checker *c = chain->c;
    AssignmentList moves = {0};
    for (int i = 0; !link && i < chain->links[0].count; i++)
        PUSH(c->arena, moves, (Assignment){chain->links[0].items[i], term_quantity(c->terms, impulse->equations.items[i].unknown)});
    if (!link)
        return moves;
    const AssignmentList earlier = moves_of(chain, link - 1, impulse);
    const Term *seeds = NULL;
    EACH (move, earlier)
        seeds = term_seed(c->terms, move->target, move->value, seeds);
    EACH (state, chain->links[link])
        PUSH(c->arena, moves, (Assignment){*state, term_tangent(c->terms, rate_at_points(c, *state), seeds, (*state)->place.stagger)});
    return moves;
}

// Moves the states of a link until the solve's equations, as they now stand, hold.
static void add_impulse(const Chain *chain, int link) {
    Checker *c = chain->c;
    Solve *impulse = arena_copy(c->arena, chain->solve, sizeof *impulse);
    impulse->equations = (Solve){0}.equations;
    Action *clear = begin_action(c, ACTION_ASSIGN, impulse->span);
    EACH (equation, chain->solve->equations) {
        Quantity *size = new_hidden(c, equation->unknown->name, equation->unknown->place, equation->unknown->family);
        PUSH(c->arena, impulse->equations, (Equation){size, equation->residual, NULL, equation->is_derived});
        PUSH(c->arena, clear->assignments, (Assignment){size, term_number(c->terms, 0)});
    }
    const Reads reads = solve_reads(c->model, impulse, READS_DIRECTLY);
    const AssignmentList moves = moves_of(chain, link, impulse);
    EACH (move, moves)
        if (reads_quantity(reads, move->target))
            PUSH(c->arena, impulse->substitutions,
                 (Assignment){move->target, term_plus(c->terms, term_quantity(c->terms, move->target), move->value)});
    begin_action(c, ACTION_SOLVE, impulse->span)->solve = impulse;
    begin_action(c, ACTION_ASSIGN, impulse->span)->assignments = impulse->substitutions;
}

void derive_multipliers(Checker *c, Solve *solve) {
    Chain chain = {.c = c, .solve = solve};
    c->terms->span = solve->span;
    if (!find_links(&chain) || !reads_only_states(c, solve))
        return;
    const Method *method = c->model->schedule.method;
    if (chain.length > 1 && method && method->kind == METHOD_SYMPLECTIC)
        not_supported(c, solve->span, arena_format(c->arena, "a constraint on positions under '%s', rather than rk4 or dopri5,", method->name));
    warn_of_checkerboard(&chain);
    EACH (equation, solve->equations)
        EACH (state, chain.links[chain.length])
            end_on_staircase(c, *state, equation->residual);
    c->actions = &solve->keeping;
    for (int link = chain.length; link > 0; link--) {
        add_impulse(&chain, link);
        EACH (equation, solve->equations) {
 equation->residual = in_time(c, equation->residual, equation->unknown);
 equation->is_derived = true;
}
    }
    solve->forgives_imbalance = true;
}
