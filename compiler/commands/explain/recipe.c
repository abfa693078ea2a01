#include "compiler/commands/explain/recipe.h"

#include <complex.h>

#include "compiler/model/reads.h"

enum { WAVES_ON_AN_AXIS = 16 };

typedef struct Inspection {
    bool has_neighbours, is_opaque;
} Inspection;

// A block's own names have no value outside it, and what a sample reads is not at a fixed offset.
static void inspect(void *context, const Term *term) {
    Inspection *inspection = context;
    const bool is_local = term->kind == TERM_QUANTITY &&
                          (term->quantity->kind == QUANTITY_LOCAL || term->quantity->kind == QUANTITY_FROZEN);
    inspection->is_opaque |= is_local || term->kind == TERM_SAMPLE || term->kind == TERM_REDUCE;
    inspection->has_neighbours |=
        (term->traits & READS_STATE) && (term->kind == TERM_DERIVATIVE || term->kind == TERM_SHIFT);
}

static bool is_stencil(Arena *arena, const Assignment *assignment) {
    Inspection inspection = {0};
    term_walk(arena, &(Table){0}, assignment->value, inspect, &inspection);
    return assignment->target->kind == QUANTITY_STATE && assignment->target->place.is_placed &&
           !(assignment->value->traits & HAS_DRAW) && inspection.has_neighbours && !inspection.is_opaque;
}

const Solve *recipe_as_problem(Model *model, int *count, Span **spans) {
    Arena *arena = model->terms.arena;
    Solve *recipe = NEW(arena, Solve);
    LIST(Span) statements = {0};
    if (model->sets.count)
        return NULL;
    EACH (action, model->step)
        EACH (assignment, (*action)->assignments) {
            if (solve_has_unknown(recipe, assignment->target) || !is_stencil(arena, assignment))
                continue;
            PUSH(arena, recipe->equations,
                 (Equation){.unknown = assignment->target, .residual = assignment->value});
            PUSH(arena, statements, (*action)->span);
        }
    *count = statements.count;
    *spans = statements.items;
    if (!statements.count)
        return NULL;
    recipe->span = model->terms.span = statements.items[0];
    const Reads reads = solve_reads(model, recipe, READS_DIRECTLY);
    EACH (entry, model->quantities)
        if ((*entry)->kind == QUANTITY_STATE && (*entry)->place.is_placed &&
            ((*entry)->is_stepped || (*entry)->solved_by) && reads_quantity(reads, *entry) &&
            !solve_has_unknown(recipe, *entry))
            PUSH(arena, recipe->equations,
                 (Equation){.unknown = *entry, .residual = term_quantity(&model->terms, *entry)});
    return recipe;
}

// The digits of `wave` are its numbers along the axes.
static double factor_for(const Row *row, int wave) {
    double complex factor = 0;
    EACH (weight, row->weights) {
        int turns = 0;
        for (int axis = 0, rest = wave; axis < COURANT_MAX_AXES; axis++, rest /= WAVES_ON_AN_AXIS)
            turns += (rest % WAVES_ON_AN_AXIS) * weight->halves[axis];
        factor += weight->value * cexp(I * M_PI * turns / WAVES_ON_AN_AXIS);
    }
    return cabs(factor);
}

double recipe_amplification(Samples samples, int axis_count) {
    const int waves = (int)pow(WAVES_ON_AN_AXIS, axis_count);
    double greatest = 0;
    EACH (sample, samples)
        for (int wave = 0; wave < waves; wave++)
            greatest = fmax(greatest, factor_for(&sample->rows[0], wave));
    return greatest;
}
