#include "compiler/commands/verify/blocks.h"

static void visit_block(const BlockVisitor *visitor, ActionList *block, bool is_stepwise);

static void visit_solve(const BlockVisitor *visitor, Solve *solve) {
    if (!solve)
        return;
    visitor->solve(visitor->context, solve);
    visit_block(visitor, &solve->keeping, false);
    visit_solve(visitor, (Solve *)solve->aiming);
}

static void visit_block(const BlockVisitor *visitor, ActionList *block, bool is_stepwise) {
    if (visitor->block)
        visitor->block(visitor->context, block, is_stepwise);
    EACH (action, *block) {
        visit_block(visitor, &(*action)->body, is_stepwise);
        visit_block(visitor, &(*action)->otherwise, is_stepwise);
        visit_solve(visitor, (Solve *)(*action)->solve);
    }
}

void blocks_visit(Model *model, const BlockVisitor *visitor) {
    visit_block(visitor, &model->step, true);
    EACH (trigger, model->triggers)
        visit_block(visitor, &trigger->body, trigger->kind == COURANT_EVERY_STEPS);
    EACH (solve, model->solves)
        visit_solve(visitor, *solve);
}
