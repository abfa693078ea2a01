// When equations are solved.
//
// A standing solve has a flag, which any change to what it depends on clears, and it is done when its unknown
// is read with the flag clear. The answer replaces the unknown's own value, which is the next solve's guess.
#include "compiler/lower/lowering.h"

static const double USUAL_TOLERANCE = 1e-10;

struct Standing {
    const Solve *solve;
    int flag_slot;
    Reads reads;
    Reads constrained; // what its constraints read
    bool is_read;
    bool drives_run; // the equations or the `step` blocks read it
};

// ---- Calls ----

void lend_inputs(Lowering *l, const Problem *problem, bool solves) {
    IrStmt call = {.kind = IR_SOLVE, .problem = solves ? &problem->ir : NULL};
    IrSetList sets = {0};
    PUSH(l->arena, sets, (IrSet){l->given_time_slot, l->time});
    EACH (input, problem->inputs) {
        const IrHome home = l->homes[(*input)->id];
        const IrHome given = l->given[(*input)->id];
        if (!home.array) {
            PUSH(l->arena, sets, (IrSet){given.slot, read_home(l, home)});
            continue;
        }
        PUSH(l->arena, call.loans, (IrLoan){given.array, home.array});
        // The problem's procedures fill halos in their own way.
        Supply *supply = supply_of(l, home.array);
        if (supply)
            supply->fills.count = 0;
    }
    emit_sets(l, sets);
    emit(l, call);
}

static void refresh_inputs(Lowering *l, const Solve *solve) {
    const Problem *problem = problem_of(l, solve);
    EACH (input, problem->inputs)
        if (!solve_has_unknown(solve, *input))
            refresh(l, *input);
}

static void call_solver(Lowering *l, const Solve *solve, const IrExpr *tolerance) {
    const Problem *problem = problem_of(l, solve);
    if (!tolerance)
        tolerance = solve->tolerance ? lower_number(l, solve->tolerance) : ir_number(l->ir, USUAL_TOLERANCE);
    emit_set(l, problem->ir.abi.tolerance_slot, tolerance);
    if (solve->iterations)
        emit_set(l, problem->ir.abi.iterations_slot, lower_number(l, solve->iterations));
    lend_inputs(l, problem, true);
    IrSetList answers = {0};
    EACH (equation, solve->equations) {
        const int id = equation->unknown->id;
        if (!equation->unknown->place.is_placed)
            PUSH(l->arena, answers, (IrSet){l->homes[id].slot, read_home(l, l->given[id])});
    }
    emit_sets(l, answers);
}

void lower_solve(Lowering *l, const Solve *solve, const IrExpr *tolerance) {
    refresh_inputs(l, solve);
    call_solver(l, solve, tolerance);
    Changes answers = {0};
    EACH (equation, solve->equations)
        PUSH(l->arena, answers,
             (Change){.quantity = equation->unknown, .home = l->homes[equation->unknown->id]});
    adopt_changes(l, &answers);
}

// ---- Standing solves ----

static bool is_read_by(const Lowering *l, const ActionList *actions, const Solve *solve);

static bool action_reads(const Lowering *l, const Action *action, const Solve *solve) {
    Reads reads = action->solve ? solve_reads(l->model, action->solve, READS_THROUGH_SOLVES)
                                : (Reads){.model = l->model, .depth = READS_THROUGH_SOLVES};
    EACH (assignment, action->assignments)
        reads_add(&reads, assignment->value);
    if (action->condition)
        reads_add(&reads, action->condition);
    return reads_answer(reads, solve) || is_read_by(l, &action->body, solve) ||
           is_read_by(l, &action->otherwise, solve);
}

static bool is_read_by(const Lowering *l, const ActionList *actions, const Solve *solve) {
    EACH (action, *actions)
        if (action_reads(l, *action, solve))
            return true;
    return false;
}

void open_standing_solves(Lowering *l) {
    const Model *model = l->model;
    Reads rates = {.model = model, .depth = READS_THROUGH_SOLVES};
    for (int i = 0; model->solves.count && i < model->unknowns.count; i++)
        reads_add(&rates, model->unknowns.items[i]->rate);
    EACH (solve, model->solves) {
        Standing *standing = NEW(l->arena, Standing);
        *standing =
            (Standing){.solve = *solve,
                       .flag_slot = ir_new_slot(l->ir),
                       .reads = solve_reads(model, *solve, READS_THROUGH_SOLVES),
                       .constrained = {.model = model, .depth = READS_THROUGH_WALLS},
                       .drives_run = reads_answer(rates, *solve) || is_read_by(l, &model->step, *solve)};
        EACH (action, (*solve)->keeping)
            for (int i = 0; (*action)->solve && i < (*action)->solve->equations.count; i++)
                reads_add(&standing->constrained, (*action)->solve->equations.items[i].residual);
        PUSH(l->arena, l->standing, standing);
    }
}

static void refresh_standing(Lowering *l, Standing *standing) {
    Ir *ir = l->ir;
    if (l->holds_solves || !table_add(l->arena, &l->epoch.refreshed, &standing->flag_slot, sizeof(int)))
        return;
    standing->is_read = true;
    refresh_inputs(l, standing->solve);
    IrStmt *branch =
        emit(l, (IrStmt){.kind = IR_IF, .condition = ir_not(ir, ir_slot(ir, standing->flag_slot))});
    IrBlock *outer = enter_block(l, &branch->body);
    call_solver(l, standing->solve, NULL);
    emit_set(l, standing->flag_slot, ir_number(ir, 1));
    l->block = outer;
}

void refresh(Lowering *l, const Quantity *quantity) {
    for (int i = 0; quantity->solved_by && i < l->standing.count; i++)
        if (l->standing.items[i]->solve == quantity->solved_by)
            refresh_standing(l, l->standing.items[i]);
}

void refresh_drivers(Lowering *l) {
    EACH (standing, l->standing)
        if ((*standing)->drives_run)
            refresh_standing(l, *standing);
}

void refresh_unread(Lowering *l) {
    EACH (standing, l->standing)
        if (!(*standing)->is_read)
            refresh_standing(l, *standing);
}

void refresh_all(Lowering *l) {
    EACH (standing, l->standing)
        refresh_standing(l, *standing);
}

static void clear_flag(Lowering *l, const Standing *standing) {
    if (!l->holds_solves)
        emit_set(l, standing->flag_slot, ir_number(l->ir, 0));
}

void outdate_all(Lowering *l) {
    EACH (standing, l->standing)
        clear_flag(l, *standing);
}

static bool reads_change(Reads reads, const Changes *changes) {
    EACH (change, *changes)
        if (reads_quantity(reads, change->quantity))
            return true;
    return false;
}

void outdate_by_changes(Lowering *l, const Changes *changes) {
    EACH (standing, l->standing)
        if (reads_change((*standing)->reads, changes))
            clear_flag(l, *standing);
}

void outdate_by_time(Lowering *l) {
    EACH (standing, l->standing)
        if ((*standing)->reads.has_time)
            clear_flag(l, *standing);
}

void outdate_by_step(Lowering *l) {
    Changes all = {0};
    EACH (unknown, l->model->unknowns)
        add_change(l, &all, *unknown, NULL);
    outdate_by_changes(l, &all);
    outdate_by_time(l);
}

void note_solved_with(Lowering *l, const Solve *joint) {
    EACH (standing, l->standing)
        if (solve_has_unknown(joint, (*standing)->solve->equations.items[0].unknown))
            emit_set(l, (*standing)->flag_slot, ir_number(l->ir, 1));
}

// ---- Constraints ----

// Only the velocities take the answer, since the drift itself follows.
static void aim_by(Lowering *l, const Solve *aiming, const IrExpr *length) {
    emit_set(l, l->homes[aiming->drift->id].slot, length);
    lower_solve(l, aiming, NULL);
    Changes velocities = compute_substitutions(l, aiming, false);
    adopt_changes(l, &velocities);
}

void aim_drift(Lowering *l, const IrExpr *length) {
    EACH (solve, l->model->solves)
        if ((*solve)->aiming)
            aim_by(l, (*solve)->aiming, length);
}

void keep_constraints(Lowering *l, const Changes *changes) {
    if (l->is_keeping_constraints)
        return;
    l->is_keeping_constraints = true;
    EACH (standing, l->standing)
        if (!changes || reads_change((*standing)->constrained, changes))
            lower_actions(l, &(*standing)->solve->keeping);
    l->is_keeping_constraints = false;
}
