// A standing solve whose unknowns are not in its equations: they are multipliers, and the equations
// constraints.
//
// A constraint that holds at all times has derivatives in time that are 0 too, and the first to have the
// multiplier in it becomes that multiplier's equation. So the states follow an ordinary system, at any
// method's full order. What drift is left is taken out after each step, by an impulse of the multipliers.
#include <string.h>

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
    const char *name = chain->solve->equations.items[0].unknown->name;
    EACH (equation, chain->solve->equations)
        PUSH(c->arena, chain->links[0], equation->unknown);
    int reached = 0;
    while (!reached && chain->length < MOST_LINKS) {
        const int link = ++chain->length;
        EACH (state, c->model->unknowns)
            if (reads_any(term_reads(c->model, (*state)->rate, READS_THROUGH_WALLS), chain->links[link - 1]))
                PUSH(c->arena, chain->links[link], *state);
        EACH (equation, chain->solve->equations)
            reached +=
                reads_any(term_reads(c->model, equation->residual, READS_DIRECTLY), chain->links[link]);
    }
    if (!reached)
        error_at(c, chain->solve->span,
                 "'%s' is not in this equation, so it would be the multiplier that keeps it, but it drives "
                 "no state that is; add its "
                 "force to that state's dt(...) equation, or solve for both in one block",
                 name);
    else if (reached < chain->solve->equations.count)
        error_at(c, chain->solve->span,
                 "the multipliers act on some of these constraints more directly than on others; write all "
                 "on positions, or all on velocities");
    return reached == chain->solve->equations.count;
}

static bool reads_only_states(Checker *c, const Solve *solve) {
    const Reads reads = solve_reads(c->model, solve, READS_DIRECTLY);
    EACH (other, c->model->solves)
        if (reads_answer(reads, *other))
            return !failed(error_at(c, solve->span,
                                    "a constraint cannot read '%s', which is itself solved for; write it in "
                                    "the states that have dt(...) equations",
                                    (*other)->equations.items[0].unknown->name));
    return true;
}

// A first difference across whole cells cannot see a checkerboard, so the multiplier may be one.
bool warn_of_checkerboard(Checker *c, const Solve *solve, const Equation *constraint, const Quantity *state) {
    const Quantity *multiplier = constraint->unknown;
    if (!multiplier->place.is_placed || state->place.stagger != multiplier->place.stagger ||
        term_order_in(c->arena, constraint->residual, state, COURANT_NONE) != 1)
        return false;
    warn_at(
        c, solve->span,
        "'%s' has the same points as '%s', which leaves a checkerboard in that free; declare %s 'on faces'",
        c->families.items[state->family].name, multiplier->name,
        c->families.items[state->family].shape.rank ? "it" : "one vector");
    return true;
}

static bool gives_value_on_all(const Condition *condition, int wall) {
    return condition->wall == wall && !condition->where && !condition->constraints.items[0].order;
}

// Where the flow through a wall is given, the multiplier has nothing to push on.
static void warn_of_closed_walls(Checker *c, const Quantity *multiplier, const Quantity *state) {
    for (int wall = 0; wall < FIRST_HOLE; wall++) {
        bool is_closed = false;
        EACH (condition, state->conditions)
            is_closed |= state->place.stagger == 1U << (wall / 2U) && gives_value_on_all(*condition, wall);
        EACH (condition, multiplier->conditions)
            if (is_closed && !multiplier->place.stagger && gives_value_on_all(*condition, wall))
                warn_at(c, (*condition)->span,
                        "this value of '%s' has no effect on %s, where '%s' is given; for an open wall, give "
                        "that a slope",
                        multiplier->name, wall_name(c->arena, c->grid, wall), state->name);
    }
}

static void warn_of_weak_chain(const Chain *chain) {
    Checker *c = chain->c;
    const Method *method = c->model->schedule.method;
    if (chain->length > 1 && method && !strcmp(method->name, "gsl_msadams"))
        warn_at(c, chain->solve->span,
                "'%s' starts afresh whenever the state is put back on this constraint, which leaves it order "
                "1; use gsl_rk8pd",
                method->name);
    EACH (equation, chain->solve->equations)
        EACH (state, chain->links[chain->length])
            if (warn_of_checkerboard(c, chain->solve, equation, *state))
                return;
}

// The terms of a sum that have a multiplier in them, or the others.
static const Term *share_of(const Chain *chain, const Term *whole, bool wants_forces) {
    Terms *terms = chain->c->terms;
    const Term *term = term_unwrap(whole);
    const Term *const *parts = term->arguments;
    const bool has_force = reads_any(term_reads(chain->c->model, term, READS_DIRECTLY), chain->links[0]);
    const Operation op = has_force && term->kind == TERM_OPERATION ? term->op : OPERATION_COUNT;
    if (op == OP_ADD || op == OP_SUBTRACT) {
        const Term *first = share_of(chain, parts[0], wants_forces);
        return (op == OP_ADD ? term_plus : term_minus)(terms, first, share_of(chain, parts[1], wants_forces));
    }
    if (op == OP_DIVIDE && !reads_any(term_reads(chain->c->model, parts[1], READS_DIRECTLY), chain->links[0]))
        return term_over(terms, share_of(chain, parts[0], wants_forces), parts[1]);
    return has_force == wants_forces ? term : term_number(terms, 0);
}

// The forces are added last. Among large terms that cancel, as in a steady flow, a small one would be lost in
// their rounding, and could not be solved for.
static const Term *rate_at_points(const Chain *chain, Quantity *state) {
    Terms *terms = chain->c->terms;
    const Term *rest = share_of(chain, state->rate, false);
    return term_rate(terms, state, term_plus(terms, rest, share_of(chain, state->rate, true)));
}

static const Term *in_time(const Chain *chain, const Term *term, const Quantity *multiplier) {
    Checker *c = chain->c;
    const Reads reads = term_reads(c->model, term, READS_THROUGH_WALLS);
    const Term *seeds = term_seed(c->terms, NULL, term_number(c->terms, 1), NULL);
    EACH (state, c->model->unknowns)
        if (reads_quantity(reads, *state))
            seeds = term_seed(c->terms, *state, rate_at_points(chain, *state), seeds);
    return within_series(c, term_tangent(c->terms, term, seeds, multiplier->place.stagger));
}

// How the states of one link move under an impulse of the multipliers.
static AssignmentList moves_of(const Chain *chain, int link, const Solve *impulse) {
    Checker *c = chain->c;
    AssignmentList moves = {0};
    for (int i = 0; !link && impulse->equations.items && i < impulse->equations.count; i++)
        PUSH(c->arena, moves,
             (Assignment){chain->links[0].items[i],
                          term_quantity(c->terms, impulse->equations.items[i].unknown)});
    if (!link)
        return moves;
    const AssignmentList earlier = moves_of(chain, link - 1, impulse);
    const Term *seeds = NULL;
    EACH (move, earlier)
        seeds = term_seed(c->terms, move->target, move->value, seeds);
    EACH (state, chain->links[link])
        PUSH(c->arena, moves,
             (Assignment){*state, term_tangent(c->terms, rate_at_points(chain, *state), seeds,
                                               (*state)->place.stagger)});
    return moves;
}

// The solve's equations as they now stand, for the sizes of an impulse.
static Solve *new_impulse(const Chain *chain) {
    Checker *c = chain->c;
    Solve *impulse = arena_copy(c->arena, chain->solve, sizeof *impulse);
    impulse->equations = (Solve){0}.equations;
    EACH (equation, chain->solve->equations) {
        Quantity *size =
            new_hidden(c, equation->unknown->name, equation->unknown->place, equation->unknown->family);
        PUSH(c->arena, impulse->equations, (Equation){size, equation->residual, NULL, equation->is_derived});
    }
    return impulse;
}

static const Term *after_moves(Checker *c, Quantity *state, AssignmentList moves) {
    EACH (move, moves)
        if (move->target == state)
            return term_plus(c->terms, term_quantity(c->terms, state), move->value);
    return term_quantity(c->terms, state);
}

// The impulse has the direction that the forces have before the drift, which keeps the method symplectic.
static const Solve *aim_drifts(const Chain *chain) {
    Checker *c = chain->c;
    Terms *terms = c->terms;
    Solve *aiming = new_impulse(chain);
    aiming->drift = new_hidden(c, "drift", (Place){0}, COURANT_NONE);
    const AssignmentList kicks = moves_of(chain, 1, aiming);
    EACH (position, c->model->unknowns) {
        Quantity *velocity = (*position)->velocity;
        if (!velocity)
            continue;
        const Term *aimed = after_moves(c, velocity, kicks);
        const Term *move =
            term_times(terms, term_quantity(terms, aiming->drift), term_rate(terms, *position, aimed));
        PUSH(c->arena, aiming->substitutions, (Assignment){velocity, aimed});
        PUSH(c->arena, aiming->substitutions,
             (Assignment){*position, term_plus(terms, term_quantity(terms, *position), move)});
    }
    return aiming;
}

static bool constrains_drifts(const Chain *chain) {
    const Method *method = chain->c->model->schedule.method;
    if (chain->length != 2 || !method || method->kind != METHOD_SYMPLECTIC)
        return false;
    const Reads reads = solve_reads(chain->c->model, chain->solve, READS_DIRECTLY);
    EACH (state, chain->links[2])
        if (!(*state)->velocity && reads_quantity(reads, *state))
            return false;
    return true;
}

// Moves the states of a link until the solve's equations, as they now stand, hold.
static void add_impulse(const Chain *chain, int link) {
    Checker *c = chain->c;
    Solve *impulse = new_impulse(chain);
    Action *clear = begin_action(c, ACTION_ASSIGN, impulse->span);
    EACH (equation, impulse->equations)
        PUSH(c->arena, clear->assignments, (Assignment){equation->unknown, term_number(c->terms, 0)});
    const Reads reads = solve_reads(c->model, impulse, READS_DIRECTLY);
    const AssignmentList moves = moves_of(chain, link, impulse);
    EACH (move, moves)
        if (reads_quantity(reads, move->target))
            PUSH(c->arena, impulse->substitutions,
                 (Assignment){move->target,
                              term_plus(c->terms, term_quantity(c->terms, move->target), move->value)});
    begin_action(c, ACTION_SOLVE, impulse->span)->solve = impulse;
    begin_action(c, ACTION_ASSIGN, impulse->span)->assignments = impulse->substitutions;
}

void derive_multipliers(Checker *c, Solve *solve) {
    Chain chain = {.c = c, .solve = solve};
    c->terms->span = solve->span;
    if (!find_links(&chain) || !reads_only_states(c, solve))
        return;
    warn_of_weak_chain(&chain);
    if (constrains_drifts(&chain))
        solve->aiming = aim_drifts(&chain);
    EACH (equation, solve->equations)
        EACH (state, chain.links[chain.length]) {
            warn_of_closed_walls(c, equation->unknown, *state);
            end_on_staircase(c, *state, equation->residual);
        }
    c->actions = &solve->keeping;
    for (int link = chain.length; link > 0; link--) {
        add_impulse(&chain, link);
        EACH (equation, solve->equations) {
            equation->residual = in_time(&chain, equation->residual, equation->unknown);
            equation->is_derived = true;
        }
    }
    solve->forgives_imbalance = true;
}
