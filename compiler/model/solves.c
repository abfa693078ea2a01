// `solve`: its unknowns, its equations, and which of them is for which.
#include <math.h>

#include "compiler/model/builtins.h"

static const char *const solver_names[] = {"multigrid", "fft",       "cg",     "gmres",
                                           "direct",    "gsl_gmres", "jacobi", NULL};

enum { OPTION_TOLERANCE, OPTION_ITERATIONS, OPTION_WEIGHT, OPTION_COUNT };

// ---- `with` ----

static void check_solver_options(Checker *c, const Expr *const *options, Solve *solve) {
    const Expr *tolerance = options[OPTION_TOLERANCE];
    const Expr *iterations = options[OPTION_ITERATIONS];
    if (tolerance && iterations) {
        error_at(c, tolerance->span,
                 "with 'iterations' the solver takes exactly that many, so a tolerance has no effect; remove "
                 "one of the two");
        return;
    }
    if (tolerance)
        solve->tolerance = need_constant(c, check_expr(c, tolerance), tolerance->span, "the tolerance");
    if (tolerance && solve->tolerance && !(solve->tolerance->value > 0 && solve->tolerance->value < 1))
        error_at(c, tolerance->span, "the tolerance is relative, so it lies between 0 and 1, but is %g",
                 solve->tolerance->value);
    if (!iterations)
        return;
    const Value count = check_expr(c, iterations);
    if (need_count(c, count, iterations->span, "the count of iterations", 1, INT32_MAX))
        solve->iterations = count.terms[0];
}

// Gives the weight, which only `project` may have.
const Expr *check_solver(Checker *c, const Stmt *stmt, Solve *solve) {
    if (!stmt->with.count)
        return NULL;
    const Argument *last = &stmt->with.items[stmt->with.count - 1];
    const Expr *expr = last->value;
    const bool may_weigh = stmt->kind == STMT_PROJECT;
    if (may_weigh && stmt->with.count == 1 &&
        find_word(last->name.text, (const char *[]){"weight", NULL}) == 0)
        return expr;
    if (stmt->with.count > 1 || last->name.text || (expr->kind != EXPR_NAME && expr->kind != EXPR_CALL)) {
        error_at(c, expr->span,
                 "'with' takes one solver, with its options in brackets, as in multigrid(tolerance = 1e-8)");
        return NULL;
    }
    const int solver = find_word(expr->name.text, solver_names);
    if (solver < 0)
        error_at(c, expr->name.span, "unknown solver '%s'%s", expr->name.text,
                 suggest_word(c, expr->name.text, solver_names));
    solve->solver = (CourantSolver)(solver + 1);
    EACH (argument, expr->arguments) {
        if (!argument->name.text) {
            error_at(c, argument->value->span, "a solver's options have names, as in tolerance = 1e-8");
            return NULL;
        }
    }
    const Expr *options[OPTION_COUNT] = {0};
    if (match_arguments(
            c, expr, (const char *[]){"tolerance", "iterations", may_weigh ? "weight" : NULL, NULL}, options))
        check_solver_options(c, options, solve);
    return options[OPTION_WEIGHT];
}

// ---- Unknowns and equations ----

bool check_unknowns(Checker *c, const Stmt *stmt, QuantityList *unknowns) {
    Table seen = {0};
    EACH (target, stmt->targets) {
        const Span span = (*target)->span;
        const Value value = check_expr(c, *target);
        if (failed(value))
            return false;
        if (!value.is_assignable)
            return !failed(
                error_at(c, span, "'%s' is not a state, so it cannot be %s; declare it with field or var",
                         span_text(c->arena, span), stmt->kind == STMT_SOLVE ? "solved for" : "moved"));
        for (int i = 0; i < size_of(value); i++) {
            Quantity *quantity = value.terms[i]->quantity;
            if (!table_add(c->arena, &seen, &quantity->id, sizeof quantity->id))
                return !failed(error_at(c, span, "'%s' is named twice", quantity->name));
            PUSH(c->arena, *unknowns, quantity);
        }
    }
    if (!stmt->relations.count && !c->main->tree->damaged)
        error_at(c, stmt->span, "this block has no equation; write one, or remove it");
    return stmt->relations.count > 0;
}

// The left side less the right. As in a textbook, 0 stands for the vector of zeros too.
Value check_residual(Checker *c, const Relation *relation) {
    Value sides[] = {
        need_numbers(c, check_expr(c, relation->left), relation->left->span, "an equation's side"),
        need_numbers(c, check_expr(c, relation->right), relation->right->span, "an equation's side")};
    for (int i = 0; i < 2; i++) {
        if (failed(sides[i]) || !need_no_chance(c, sides[i], relation->span, "an equation that is solved"))
            return FAILED;
        if (size_of(sides[i]) == 1 && term_is_number(sides[i].terms[0], 0) && !failed(sides[!i]))
            sides[i] = new_value(c, sides[!i].shape);
    }
    if (!same_shape(sides[0], sides[1]))
        return error_at(c, relation->span, "the left side is %s and the right side %s", describe(c, sides[0]),
                        describe(c, sides[1]));
    c->terms->span = relation->span;
    const Value residual = new_value(c, sides[0].shape);
    for (int i = 0; i < size_of(residual); i++)
        residual.terms[i] = term_minus(c->terms, sides[0].terms[i], sides[1].terms[i]);
    return residual;
}

static bool check_residuals(Checker *c, const Stmt *stmt, ResidualList *residuals) {
    bool all_fine = true;
    EACH (relation, stmt->relations) {
        Value residual = check_residual(c, relation);
        if (!failed(residual) && relation->op != OPERATOR_EQUAL)
            residual = error_at(
                c, relation->span,
                "'solve' takes equations, with '='; for a bound use 'project', or min or max in an equation");
        if (!failed(residual) && relation->filter)
            residual = error_at(c, relation->filter->span,
                                "a solved equation holds everywhere; in place of 'where', write (if c then "
                                "one residual else another) = 0");
        all_fine &= !failed(residual);
        for (int i = 0; i < size_of(residual); i++)
            PUSH(c->arena, *residuals, (Residual){residual.terms[i], residual.shape, i});
    }
    return all_fine;
}

static bool check_places(Checker *c, const Solve *solve) {
    EACH (equation, solve->equations) {
        const Quantity *unknown = equation->unknown;
        if (unknown->place.is_placed && !equation->residual->place.is_placed)
            return !failed(error_at(
                c, solve->span,
                "the field '%s' needs an equation at every point, but this has only one; solve for a var",
                unknown->name));
        if (!unknown->place.is_placed && equation->residual->place.is_placed)
            return !failed(error_at(c, solve->span,
                                    "the var '%s' is one value, but it has an equation at every point; "
                                    "reduce that with mean or integral, or declare a field",
                                    unknown->name));
    }
    return true;
}

static Solve *check_system(Checker *c, const Stmt *stmt) {
    const int errors_before = c->diagnostics->error_count;
    Solve *solve = NEW(c->arena, Solve);
    solve->span = stmt->span.source->is_library ? c->at.call_site : stmt->span;
    check_solver(c, stmt, solve);
    QuantityList unknowns = {0};
    ResidualList residuals = {0};
    if (!check_unknowns(c, stmt, &unknowns) || !check_residuals(c, stmt, &residuals))
        return NULL;
    if (unknowns.count != residuals.count) {
        error_at(
            c, stmt->span, "counting components, this has %d unknown%s and %d equation%s; they must match",
            unknowns.count, unknowns.count == 1 ? "" : "s", residuals.count, residuals.count == 1 ? "" : "s");
        return NULL;
    }
    pair_equations(c, unknowns, residuals.items);
    for (int i = 0; i < unknowns.count; i++)
        PUSH(c->arena, solve->equations,
             (Equation){.unknown = unknowns.items[i], .residual = residuals.items[i].term});
    return check_places(c, solve) && c->diagnostics->error_count == errors_before ? solve : NULL;
}

// Gives the first unknown that no equation has, not even through a wall; or null.
static const Quantity *absent_unknown(Checker *c, const Solve *solve) {
    const Reads reads = solve_reads(c->model, solve, READS_THROUGH_WALLS);
    EACH (equation, solve->equations)
        if (!reads_quantity(reads, equation->unknown))
            return equation->unknown;
    return NULL;
}

// ---- The two kinds ----

static void note_equations(Checker *c, const Solve *solve) {
    EACH (equation, solve->equations) {
        equation->unknown->is_solved_for = true;
        PUSH(c->arena, c->updates,
             (Update){solve->span, equation->unknown, equation->residual, .is_solved = true});
    }
    PUSH(c->arena, c->plain_solves, solve);
}

void check_solve_statement(Checker *c, const Stmt *stmt) {
    Action *action = begin_action(c, ACTION_SOLVE, stmt->span);
    action->solve = check_system(c, stmt);
    if (!action->solve)
        return;
    note_equations(c, action->solve);
    EACH (equation, action->solve->equations)
        note_change(c, equation->unknown);
}

static bool claim_unknowns(Checker *c, Solve *solve) {
    EACH (equation, solve->equations) {
        const Quantity *unknown = equation->unknown;
        if (!unknown->rate && !unknown->solved_by)
            continue;
        error_at(c, solve->span,
                 "'%s' already has an equation; to solve for it once, put this in a block such as 'at start "
                 "{ ... }'",
                 unknown->name);
        note_at(c, unknown->span, "the first is here");
        return false;
    }
    EACH (equation, solve->equations) {
        equation->unknown->solved_by = solve;
        equation->unknown->span = solve->span;
    }
    return true;
}

void check_standing_solve(Checker *c, const Stmt *stmt) {
    Solve *solve = check_system(c, stmt);
    if (!solve || !claim_unknowns(c, solve))
        return;
    PUSH(c->arena, c->model->solves, solve);
    const Reads reads = solve_reads(c->model, solve, READS_DIRECTLY);
    solve->is_constraint = true;
    EACH (equation, solve->equations)
        solve->is_constraint &= !reads_quantity(reads, equation->unknown);
    if (!solve->is_constraint)
        note_equations(c, solve);
}

// A standing solve is done when its unknown is read, so one that is needed for itself would never end.
static void refuse_circle(Checker *c, const Solve *solve) {
    const Reads reads = solve_reads(c->model, solve, READS_THROUGH_WALLS);
    EACH (other, c->model->solves) {
        const Quantity *theirs = (*other)->equations.items[0].unknown;
        const Quantity *own = solve->equations.items[0].unknown;
        if (*other == solve)
            return;
        if (reads_answer(reads, *other) &&
            reads_answer(solve_reads(c->model, *other, READS_THROUGH_SOLVES), solve)) {
            error_at(
                c, solve->span,
                "'%s' and '%s' each need the other; solve for them together, as in solve %s, %s { ...; ... }",
                c->families.items[theirs->family].name, c->families.items[own->family].name,
                c->families.items[theirs->family].name, c->families.items[own->family].name);
            note_at(c, (*other)->span, "the other is here");
        }
    }
}

// An equation that lacks its own unknown is a constraint on the others, as the divergence is in Stokes' flow.
static void find_constrained_flows(Checker *c, const Solve *solve) {
    bool has_warned = false;
    EACH (equation, solve->equations) {
        if (term_order_in(c->arena, equation->residual, equation->unknown, COURANT_NONE) >= 0)
            continue;
        EACH (other, solve->equations) {
            has_warned = has_warned || warn_of_checkerboard(c, solve, equation, other->unknown);
            if (c->grid->holes.count)
                end_on_staircase(c, other->unknown, equation->residual);
        }
    }
}

// A projection that is written out: a solve reads a flow's divergence, and its answer's gradient moves the
// flow.
static void find_corrected_flows(Checker *c, const Solve *solve) {
    for (int i = 0; c->grid->holes.count && i < solve->equations.count; i++) {
        const Equation *equation = &solve->equations.items[i];
        EACH (update, c->updates)
            if (!update->is_solved &&
                term_order_in(c->arena, update->value, equation->unknown, COURANT_NONE) == 1)
                end_on_staircase(c, c->model->quantities.items[update->target->id], equation->residual);
    }
}

// Which wall a first-order equation needs a value on is not known, but it needs one somewhere.
static void warn_of_open_ends(Checker *c, const Solve *solve) {
    const Reads reads = solve_reads(c->model, solve, READS_DIRECTLY);
    EACH (quantity, c->model->quantities)
        if ((*quantity)->conditions.count && reads_quantity(reads, *quantity))
            return;
    const Equation *equation = solve->equations.items;
    for (int axis = 0; solve->equations.count == 1 && axis < c->grid->axis_count; axis++) {
        const Axis *along = &c->grid->axes[axis];
        if (along->periodic || along->is_pole[0] ||
            term_order_in(c->arena, equation->residual, equation->unknown, axis) != 1)
            continue;
        warn_at(c, solve->span,
                "'%s' has no boundary condition, so this may have many solutions; give its value where it "
                "starts, as in 'on %s.min: %s = 0'",
                equation->unknown->name, along->name, equation->unknown->name);
        return;
    }
}

static void note_wall_reads(void *context, const Term *term) {
    if (term->kind == TERM_REDUCE && term->wall != NO_WALL)
        reads_add(context, term);
}

// An integral over a wall has in it what the conditions there have, which is then no multiplier.
static bool is_read_on_walls(Checker *c, const Solve *solve) {
    Reads reads = {.model = c->model, .depth = READS_THROUGH_WALLS};
    Table seen = {0};
    EACH (equation, solve->equations)
        term_walk(c->arena, &seen, equation->residual, note_wall_reads, &reads);
    return reads_answer(reads, solve);
}

void finish_solves(Checker *c) {
    EACH (constraint, c->projected)
        end_on_staircase(c, c->model->quantities.items[constraint->target->id], constraint->value);
    EACH (solve, c->model->solves)
        (*solve)->is_constraint = (*solve)->is_constraint && !is_read_on_walls(c, *solve);
    EACH (solve, c->plain_solves) {
        warn_of_open_ends(c, *solve);
        find_constrained_flows(c, *solve);
        find_corrected_flows(c, *solve);
        const Quantity *absent = absent_unknown(c, *solve);
        if (absent)
            error_at(c, (*solve)->span, "'%s' is not in the equations, so they cannot fix it%s", absent->name,
                     absent->solved_by == *solve ? ""
                                                 : "; to make a state meet a constraint once, use 'project'");
    }
    EACH (solve, c->model->solves)
        if ((*solve)->is_constraint)
            derive_multipliers(c, *solve);
    EACH (solve, c->model->solves)
        if (!c->diagnostics->error_count)
            refuse_circle(c, *solve);
}
