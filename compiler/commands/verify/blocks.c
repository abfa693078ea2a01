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

typedef struct Walk {
    Arena *arena;
    Table seen;
    void (*visit)(void *context, const Term *term);
    void *context;
} Walk;

static void walk_term(Walk *walk, const Term *term) {
    if (term)
        term_walk(walk->arena, &walk->seen, term, walk->visit, walk->context);
}

static void walk_block(void *walk, ActionList *block, bool is_stepwise) {
    (void)is_stepwise;
    EACH (action, *block) {
        walk_term(walk, (*action)->condition);
        EACH (assignment, (*action)->assignments)
            walk_term(walk, assignment->value);
    }
}

static void walk_solve(void *walk, Solve *solve) {
    EACH (equation, solve->equations)
        walk_term(walk, equation->residual);
}

void blocks_walk_terms(Model *model, void (*visit)(void *context, const Term *term), void *context) {
    Walk walk = {.arena = model->terms.arena, .visit = visit, .context = context};
    model_walk_equations(model, visit, context);
    EACH (quantity, model->quantities) {
        if ((*quantity)->kind == QUANTITY_STATE)
            walk_term(&walk, (*quantity)->definition);
        EACH (pin, (*quantity)->pins)
            walk_term(&walk, pin->where);
    }
    EACH (trigger, model->triggers)
        if (trigger->changes_state)
            walk_term(&walk, trigger->value);
    blocks_visit(model, &(BlockVisitor){walk_block, walk_solve, &walk});
}

const char *at_line(Arena *arena, Span span, const char *what) {
    return arena_format(arena, "%s:%d %s", span.source->path, span_position(span).line, what);
}
