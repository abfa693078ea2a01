#include "compiler/commands/verify/outline.h"

#include <math.h>

#include "compiler/commands/verify/blocks.h"

typedef struct Reading {
    Outline *outline;
    Arena *arena;
    Table seen;
    int *derivatives; // by term: how many are nested in it, over a state
    int in_steps;     // the most of those in what a step assigns
    Span stepwise;    // the first assignment that is made in steps
    bool steps_read_clock;
} Reading;

// ---- Terms ----

static void count_derivatives(void *context, const Term *term) {
    int *derivatives = ((Reading *)context)->derivatives;
    if (!(term->traits & READS_STATE))
        return;
    int most = 0;
    for (int i = 0; i < term->arity; i++)
        most = derivatives[term->arguments[i]->id] > most ? derivatives[term->arguments[i]->id] : most;
    if (term->kind == TERM_QUANTITY && !quantity_is_stored(term->quantity))
        most = derivatives[term->quantity->definition->id];
    if (term->kind == TERM_DERIVATIVE)
        most += term->count;
    if (term->is_rise || (term->kind == TERM_COLLECT && !term->counts_elements && most > 0))
        most++;
    derivatives[term->id] = term->kind == TERM_GRADIENT ? 2 * most : most;
}

static int derivatives_in(Reading *reading, const Term *term) {
    term_walk(reading->arena, &reading->seen, term, count_derivatives, reading);
    return reading->derivatives[term->id];
}

static void find_clock(void *found, const Term *term) {
    *(bool *)found |= term->kind == TERM_SLOT && term->slot != COURANT_SLOT_STEPS;
}

static bool reads_clock(Arena *arena, const Term *term) {
    bool found = false;
    term_walk(arena, &(Table){0}, term, find_clock, &found);
    return found;
}

// What a particle samples is not kept on the grid, and so is not blurred again by the next step.
static void find_sample(void *found, const Term *term) {
    *(bool *)found |= term->kind == TERM_SAMPLE && term->place.is_placed &&
                      !courant_set_of(term->place.stagger) && (term->arguments[0]->traits & READS_STATE);
}

static void find_trade(void *found, const Term *term) {
    *(bool *)found |= term->kind == TERM_NEAR && courant_set_of(term->stagger) && term->place.is_placed &&
                      !courant_set_of(term->place.stagger);
}

static bool follows_cells(const Model *model, const Quantity *quantity) {
    return quantity->place.is_placed && set_follows_cells(model, courant_set_of(quantity->place.stagger));
}

static bool draws_at_points(const Model *model, const Quantity *target, const Term *value) {
    return (value->traits & HAS_DRAW) && (follows_cells(model, target) || (value->traits & NEEDS_GRID));
}

// ---- Statements ----

static void read_assignment(Reading *reading, const Assignment *assignment, Span span, bool is_stepwise) {
    Outline *outline = reading->outline;
    if (draws_at_points(outline->model, assignment->target, assignment->value))
        note_first(&outline->draws_at_points, span);
    if (!is_stepwise)
        return;
    if (assignment->value->traits & HAS_DRAW)
        note_first(&outline->draws_in_steps, span);
    note_first(&reading->stepwise, span);
    reading->steps_read_clock = reading->steps_read_clock || reads_clock(reading->arena, assignment->value);
    term_walk(reading->arena, &(Table){0}, assignment->value, find_sample, &outline->resamples);
    term_walk(reading->arena, &(Table){0}, assignment->value, find_trade, &outline->trades);
    const int derivatives = derivatives_in(reading, assignment->value);
    reading->in_steps = derivatives > reading->in_steps ? derivatives : reading->in_steps;
}

static void read_block(void *context, ActionList *block, bool is_stepwise) {
    Reading *reading = context;
    EACH (entry, *block) {
        const Action *action = *entry;
        reading->outline->can_stop |= action->kind == ACTION_STOP;
        EACH (assignment, action->assignments)
            read_assignment(reading, assignment, action->span, is_stepwise);
        if (is_stepwise && action->condition && (action->condition->traits & HAS_DRAW))
            note_first(&reading->outline->draws_in_steps, action->span);
        if (!is_stepwise || !action->solve)
            continue;
        note_first(&reading->stepwise, action->span);
        EACH (equation, action->solve->equations)
            reading->steps_read_clock |= reads_clock(reading->arena, equation->residual);
    }
}

static void read_solve(void *context, Solve *solve) {
    Outline *outline = ((Reading *)context)->outline;
    outline->has_solves = true;
    outline->has_loose_solves |=
        solve->iterations || (solve->tolerance && solve->tolerance->value > SOLVES_TOLERANCE);
}

// ---- The whole ----

static void read_states(Reading *reading) {
    Outline *outline = reading->outline;
    EACH (entry, outline->model->quantities) {
        const Quantity *state = *entry;
        if (state->kind != QUANTITY_STATE)
            continue;
        if (state->definition && draws_at_points(outline->model, state, state->definition))
            note_first(&outline->draws_at_points, state->declared);
        if (!state->rate)
            continue;
        if (state->rate->traits & HAS_NOISE)
            note_first(&outline->draws_in_steps, state->span);
        if ((state->rate->traits & HAS_NOISE) && follows_cells(outline->model, state))
            note_first(&outline->draws_at_points, state->span);
        outline->stiffness =
            fmax(outline->stiffness, derivatives_in(reading, state->rate) / (state->is_velocity ? 2.0 : 1));
    }
}

// Which derivatives a `step` block, or the explicit part of an IMEX method, holds to a limit is a guess.
static void settle_stiffness(const Reading *reading) {
    Outline *outline = reading->outline;
    const Method *method = outline->model->schedule.method;
    if (method && method->is_implicit)
        outline->stiffness = method->a_explicit ? fmin(1, outline->stiffness) : 0;
    if (reading->stepwise.source)
        outline->stiffness = fmax(outline->stiffness, fmin(2, reading->in_steps));
}

// A `step` block may rely on even steps, and so its model keeps them.
static void read_triggers(Outline *outline, const Program *program) {
    const Model *model = outline->model;
    bool has_events = program->entries.may_switch != NULL;
    EACH (trigger, model->triggers) {
        const bool is_timed = trigger->kind == COURANT_AT_TIME || trigger->kind == COURANT_EVERY_TIME;
        outline->is_linear &= trigger->kind != COURANT_WHEN || !trigger->changes_state;
        has_events |=
            (is_timed || trigger->kind == COURANT_WHEN) && (trigger->changes_state || outline->can_stop);
        if (trigger->kind == COURANT_EVERY_STEPS && trigger->changes_state)
            note_first(&outline->counts_steps, trigger->span);
    }
    outline->has_missed_events = has_events && model->schedule.stepping == COURANT_STEPS_CONSTANT &&
                                 model->schedule.method && !model->step.count &&
                                 !outline->counts_steps.source && !outline->draws_in_steps.source;
}

Outline outline_of(Model *model, const Program *program) {
    const Schedule *schedule = &model->schedule;
    const double usual_tolerance = model->single_precision ? 1e-4 : 1e-6;
    Outline outline = {
        .model = model,
        .jumps = jumps_find(model),
        .continuum = continuum_of(model),
        .tolerance = schedule->tolerance ? schedule->tolerance->value : usual_tolerance,
        .time_order = schedule->method ? schedule->method->order : 2,
        .has_steps =
            schedule->stepping != COURANT_STEPS_NONE && schedule->end->value > schedule->start->value,
        .adapts = schedule->stepping >= COURANT_STEPS_ADAPTIVE,
        .is_linear = schedule->method && program->abi.has_constant_jacobian && !model->step.count,
        .has_solves = schedule->method && schedule->method->is_implicit,
    };
    Arena *arena = model->terms.arena;
    Reading reading = {&outline, arena, .derivatives = NEW_ARRAY(arena, int, model->terms.count + 1)};
    read_states(&reading);
    blocks_visit(model, &(BlockVisitor){read_block, read_solve, &reading});
    settle_stiffness(&reading);
    read_triggers(&outline, program);

    if (!schedule->method && !reading.steps_read_clock)
        outline.iterates = reading.stepwise;
    return outline;
}

bool outline_names_cells(const Outline *outline) {
    return outline->continuum.has_cells && outline->model->mesh.kind != COURANT_MESH_FILE;
}

const char *outline_other_errors(Arena *arena, const Outline *outline) {
    const Model *model = outline->model;
    const char *const causes[] = {
        model->single_precision && (model->grid.axis_count || model->sets.count) ? "single precision" : NULL,
        outline->has_loose_solves ? "loose solves" : NULL,
        model->schedule.until_steady ? "stopping short of steady" : NULL,
        outline->has_missed_events ? "events that fall between steps" : NULL,
    };
    const char *list = NULL;
    for (int i = 0; i < COUNT_OF(causes); i++)
        if (causes[i])
            list = list ? arena_format(arena, "%s or %s", list, causes[i]) : causes[i];
    return list;
}
