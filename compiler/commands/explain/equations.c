// What kind of equation each is, and its stencils.
#include <limits.h>
#include <string.h>

#include "compiler/commands/explain/character.h"
#include "compiler/commands/explain/drawing.h"
#include "compiler/commands/explain/form.h"
#include "compiler/commands/explain/page.h"
#include "compiler/commands/explain/recipe.h"
#include "compiler/commands/explain/sections.h"
#include "compiler/commands/explain/symbol.h"
#include "compiler/model/reads.h"

// Equations that were studied together: those of motion, or one solve's.
typedef struct System {
    Arena *arena;
    const Model *model;
    const Solve *solve;
    const CourantProblem *problem;
    bool is_in_time, is_seen;
    int count; // of its true equations
    QuantityList variables;
    const char **names;
    Samples samples, principal; // the second may lack lower derivatives
    const Finding *findings;    // null without samples that are clear
    bool *hides_order;          // by row; null unless it is in time
} System;

// One line of the model, which may stand for several of them.
typedef struct Statement {
    const System *system;
    LIST(int) rows;
} Statement;

static const Equation *equation_at(const System *system, int row) {
    return &system->solve->equations.items[row];
}

static const char *whole_name(Arena *arena, const Quantity *quantity) {
    return span_text(arena, quantity->declared);
}

// ---- Linear or not ----

static bool is_linear_in(const Statement *statement, QuantityList variables) {
    EACH (row, statement->rows)
        if (!form_is_linear(statement->system->arena, equation_at(statement->system, *row)->residual,
                            variables))
            return false;
    return true;
}

static const char *linearity_of(const Statement *statement) {
    const System *system = statement->system;
    Arena *arena = system->arena;
    if (!system->is_in_time && system->solve->substitutions.count)
        return system->problem->is_linear ? "linear" : "nonlinear";
    if (is_linear_in(statement, system->variables))
        return "linear";
    const Equation *first = equation_at(system, statement->rows.items[0]);
    const char *name = whole_name(arena, first->unknown);
    QuantityList own = {0};
    EACH (variable, system->variables)
        if (strcmp(whole_name(arena, *variable), name) == 0)
            PUSH(arena, own, *variable);
    const bool reads_own =
        reads_quantity(term_reads(system->model, first->residual, READS_DIRECTLY), first->unknown);
    return system->is_in_time && reads_own && is_linear_in(statement, own)
               ? arena_format(arena, "nonlinear, though linear in %s alone", name)
               : "nonlinear";
}

// ---- Character ----

static bool has(unsigned characters, Character character) {
    return characters & (1U << (unsigned)character);
}

static const char *partners_of(const Statement *statement) {
    const System *system = statement->system;
    Arena *arena = system->arena;
    Strings names = {0};
    words_add_once(arena, &names, whole_name(arena, equation_at(system, statement->rows.items[0])->unknown));
    EACH (row, statement->rows)
        for (int other = 0; system->is_in_time && other < system->count; other++)
            if (system->findings[other].group == system->findings[*row].group)
                words_add_once(arena, &names, whole_name(arena, equation_at(system, other)->unknown));
    const Strings others = {names.items + 1, names.count - 1, 0};
    return others.count ? arena_format(arena, ", as a system with %s", words_joined(arena, others)) : "";
}

static const char *character_text(const Statement *statement) {
    static const char *const texts[CHARACTER_COUNT] = {
        [CHARACTER_UNKNOWN] = "not classed, since so many fields are coupled",
        [CHARACTER_POINTWISE] = "pointwise",
        [CHARACTER_ELLIPTIC] = "elliptic",
        [CHARACTER_PARABOLIC] = "parabolic",
        [CHARACTER_DEGENERATE] = "degenerate parabolic (no diffusion in some direction)",
        [CHARACTER_HYPERBOLIC] = "hyperbolic",
        [CHARACTER_DISPERSIVE] = "dispersive (short waves go faster, and do not decay)",
        [CHARACTER_BACKWARD] = "ill-posed (backward parabolic: the shorter a wave, the faster it grows)",
        [CHARACTER_ELLIPTIC_IN_TIME] =
            "ill-posed (elliptic in time and space: the shorter a wave, the faster it grows)",
    };
    const System *system = statement->system;
    Arena *arena = system->arena;
    Strings found = {0};
    unsigned characters = 0;
    EACH (row, statement->rows)
        characters |= system->findings[*row].characters;
    for (int i = 0; i < CHARACTER_COUNT; i++)
        if (texts[i] && has(characters, (Character)i))
            PUSH(arena, found, texts[i]);
    if (!found.count)
        return "not classed, since its highest derivatives drop out at this state";
    if (characters == 1U << CHARACTER_POINTWISE)
        return system->is_in_time ? "an ordinary differential equation at each point"
                                  : "algebraic at each point";
    return arena_format(
        arena, "%s%s%s%s", found.count > 1 ? "mixed: " : "", words_joined(arena, found),
        partners_of(statement),
        has(characters, CHARACTER_VANISHING) ? ", except where its highest derivatives drop out" : "");
}

// The class of a wave is lost with either of its halves.
static bool rests_on_a_solve(const Statement *statement) {
    const System *system = statement->system;
    for (int other = 0; system->hides_order && other < system->count; other++)
        EACH (row, statement->rows) {
            const Quantity *unknown = equation_at(system, other)->unknown;
            if (system->hides_order[other] &&
                (other == *row || form_order(system->arena, system->solve, *row, unknown, ANY_AXIS) > 0))
                return true;
        }
    return false;
}

static int set_of(const Statement *statement) {
    return courant_set_of(equation_at(statement->system, statement->rows.items[0])->unknown->place.stagger);
}

static const char *kind_of(const Statement *statement, const Makeup *makeup) {
    const System *system = statement->system;
    bool has_field = false;
    EACH (row, statement->rows)
        has_field |= equation_at(system, *row)->unknown->place.is_placed;
    if (!has_field)
        return system->is_in_time ? "an ordinary differential equation" : "algebraic";
    const int set = set_of(statement);
    if (set >= COURANT_FIRST_OWN_SET)
        return arena_format(system->arena, "%s for each element of %s",
                            system->is_in_time ? "an ordinary differential equation" : "an equation",
                            system->model->sets.items[set].name);
    if (set)
        return "not classed, since a mesh has no stencil of a fixed shape";
    if (makeup->has_shifts)
        return "not classed, since it is written with 'shift'";
    if (rests_on_a_solve(statement))
        return "not classed, since that depends on what is solved for";
    if (system->findings)
        return character_text(statement);
    if (system->samples.count)
        return "not classed, since on cells of this size lower derivatives swamp the highest";
    return system->is_seen ? "not classed, since no stencil is clear of the grid's ends and regions"
                           : "not classed, since the study did not come to it";
}

// ---- Orders ----

static int order_in_space(const Statement *statement) {
    const System *system = statement->system;
    int highest = 0;
    EACH (row, statement->rows)
        EACH (equation, system->solve->equations)
            highest = (int)fmax(highest,
                                form_order(system->arena, system->solve, *row, equation->unknown, ANY_AXIS));
    return highest;
}

static const char *ceiling_on(const Model *model, const Makeup *makeup) {
    const Grid *grid = &model->grid;
    bool has_wall = false, is_stretched = false;
    for (int wall = 0; wall < 2 * grid->axis_count; wall++) {
        has_wall |= grid_has_wall(grid, wall);
        is_stretched |= grid->axes[wall / 2].map != NULL;
    }
    const int at_walls = grid->holes.count ? 2 : (int)fmin(model->order, 4);
    if ((has_wall || grid->holes.count) &&
        ((makeup->has_centred && model->order > at_walls) || makeup->flux_orders >> (unsigned)(at_walls + 1)))
        return arena_format(model->terms.arena, "; at most %d beside %s", at_walls,
                            grid->holes.count ? "excluded regions" : "walls");
    if (is_stretched && makeup->flux_orders >> (unsigned)(model->order + 1))
        return arena_format(model->terms.arena, "; at most %d where the grid is stretched", model->order);
    return "";
}

static void tell_orders(const Statement *statement, const Makeup *makeup) {
    const System *system = statement->system;
    Arena *arena = system->arena;
    Strings orders = {0}, schemes = {0};
    if (system->is_in_time)
        PUSH(arena, orders,
             equation_at(system, statement->rows.items[0])->unknown->is_velocity ? "2 in time" : "1 in time");
    if (system->model->grid.axis_count && !set_of(statement))
        PUSH(arena, orders, arena_format(arena, "%d in space", order_in_space(statement)));
    if (orders.count)
        page_entry(arena, "order", "%s", words_joined(arena, orders));
    if (makeup->has_centred)
        PUSH(arena, schemes, arena_format(arena, "centred differences of order %d", system->model->order));
    for (unsigned order = 0; makeup->flux_orders >> order; order++)
        if (makeup->flux_orders >> order & 1U)
            PUSH(arena, schemes,
                 order ? arena_format(arena, "fluxes of order %u", order) : "fluxes of its own");
    if (schemes.count)
        page_entry(arena, "scheme", "%s%s", words_joined(arena, schemes), ceiling_on(system->model, makeup));
}

// ---- The section ----

static const char *title_of(const System *system, int row) {
    const Quantity *unknown = equation_at(system, row)->unknown;
    if (!system->is_in_time)
        return arena_format(system->arena, "the equation for %s", system->names[row]);
    // A velocity is called dt(u).
    return arena_format(system->arena, unknown->is_velocity ? "dtt%s" : "dt(%s)",
                        unknown->name + (unknown->is_velocity ? strlen("dt") : 0));
}

static void tell_stencils(const Statement *statement, bool is_linear) {
    const System *system = statement->system;
    EACH (row, statement->rows) {
        if (!system->samples.count || set_of(statement) ||
            !equation_at(system, *row)->unknown->place.is_placed)
            continue;
        const char *title = title_of(system, *row);
        draw_stencil(system->arena, &system->model->grid, system->samples, *row,
                     is_linear ? title : arena_format(system->arena, "%s, linearised", title), system->names);
    }
}

static void tell_subject(const System *system, Span span) {
    Arena *arena = system->arena;
    page_subject(arena_format(arena, "%s: %s", span_where(arena, span, system->model->source),
                              span_quoted(arena, span)));
}

static void tell_statement(const Statement *statement, Span span) {
    const System *system = statement->system;
    Arena *arena = system->arena;
    Makeup makeup = {0};
    if (!statement->rows.items)
        return;
    bool has_noise = false;
    EACH (row, statement->rows) {
        const Equation *equation = equation_at(system, *row);
        form_note_makeup(arena, equation->residual, &makeup);
        has_noise |= system->is_in_time && (equation->unknown->rate->traits & HAS_NOISE);
    }
    tell_subject(system, span);
    if (system->solve->is_constraint || system->solve->is_projection)
        page_entry(arena, "constraint", "kept by a multiplier, whose own equation follows");
    const char *linearity = linearity_of(statement);
    page_entry(arena, "kind", "%s; %s%s", linearity, kind_of(statement, &makeup),
               has_noise ? ", with noise" : "");
    tell_orders(statement, &makeup);
    tell_stencils(statement, strcmp(linearity, "linear") == 0);
    if (makeup.has_far && system->samples.count && system->problem->has_far_couplings)
        page_entry(arena, "", "what it reads through a reduction or a sample is neither drawn nor classed");
}

static void open_system(System *system) {
    Arena *arena = system->arena;
    const Solve *solve = system->solve;
    system->names = NEW_ARRAY(arena, const char *, solve->equations.count);
    for (int i = 0; i < solve->equations.count; i++) {
        Quantity *unknown = solve->equations.items[i].unknown;
        system->names[i] = solve->is_projection ? "the multiplier" : unknown->name;
        PUSH(arena, system->variables, unknown);
    }
    EACH (quantity, system->model->quantities)
        if (system->is_in_time && (*quantity)->is_stepped && !(*quantity)->rate)
            PUSH(arena, system->variables, *quantity);
    const int axis_count = system->model->grid.axis_count;
    if (!system->samples.count)
        return;
    const Samples clear =
        symbol_clear_samples(arena, solve, system->count, system->principal, &system->model->grid);
    if (clear.count)
        system->findings = system->is_in_time
                               ? characters_in_time(arena, solve, system->count, clear, axis_count)
                               : characters_at_rest(arena, solve, clear, axis_count);
}

// In the order of the text, which need not be that of the states.
static void tell_motion(System *system) {
    open_system(system);
    system->hides_order = NEW_ARRAY(system->arena, bool, system->count);
    for (int row = 0; row < system->count; row++)
        system->hides_order[row] = form_hides_order(system->arena, system->model, system->solve, row);
    for (int last = -1;;) {
        Span span = {.begin = INT_MAX};
        for (int row = 0; row < system->count; row++) {
            const Span own = equation_at(system, row)->unknown->span;
            span = own.begin > last && own.begin < span.begin ? own : span;
        }
        if (!span.source)
            return;
        Statement statement = {.system = system};
        for (int row = 0; row < system->count; row++)
            if (span_equals(equation_at(system, row)->unknown->span, span) &&
                !equation_at(system, row)->unknown->velocity)
                PUSH(system->arena, statement.rows, row);
        tell_statement(&statement, span);
        last = span.begin;
    }
}

static void tell_solve(System *system) {
    open_system(system);
    Statement statement = {.system = system};
    for (int row = 0; row < system->count; row++)
        PUSH(system->arena, statement.rows, row);
    tell_statement(&statement, system->solve->span);
}

// Von Neumann's test holds for a block that is one linear assignment.
static void tell_amplification(const Specimen *specimen) {
    const Model *model = specimen->model;
    const double factor = recipe_amplification(specimen->rate_samples, model->grid.axis_count);
    page_entry(specimen->arena, "growth",
               factor > 1 + 1e-6 ? "a step multiplies the worst wave by %.6g, away from walls"
                                 : "none: away from walls, a step multiplies no wave by more than %.4g",
               factor);
}

static void tell_recipe(const Specimen *specimen) {
    Arena *arena = specimen->arena;
    const Model *model = specimen->model;
    System system = {.arena = arena, .model = model, .solve = model->schedule.rates};
    open_system(&system);
    for (int row = 0; specimen->rate_samples.count && row < specimen->recipe_count; row++) {
        const Span span = specimen->recipe_spans[row];
        if (row == 0 || !span_equals(span, specimen->recipe_spans[row - 1]))
            tell_subject(&system, span);
        const bool is_linear = form_is_linear(arena, equation_at(&system, row)->residual, system.variables);
        draw_stencil(arena, &model->grid, specimen->rate_samples, row,
                     arena_format(arena, "the new %s%s", system.names[row], is_linear ? "" : ", linearised"),
                     system.names);
        if (is_linear && system.variables.count == 1 && model->step.count == 1)
            tell_amplification(specimen);
    }
}

static void tell_step_blocks(Arena *arena, const Model *model) {
    Strings names = {0};
    EACH (quantity, model->quantities)
        if ((*quantity)->is_stepped && (*quantity)->kind == QUANTITY_STATE)
            words_add_once(arena, &names, whole_name(arena, *quantity));
    if (!names.count)
        return;
    page_subject("step");
    page_entry(arena, "changes",
               "%s, by statements: those are not classed, and no stable step is found for them",
               words_joined(arena, names));
}

void explain_equations(Explanation *explanation) {
    const Specimen *specimen = &explanation->specimen;
    const Model *model = specimen->model;
    const System blank = {.arena = explanation->arena, .model = model};
    page_section("Equations");
    if (specimen->recipe_count) {
        tell_recipe(specimen);
    } else if (model->schedule.rates) {
        System system = blank;
        system.solve = model->schedule.rates;
        system.problem = &specimen->program->entries.rates_problem->abi;
        system.is_in_time = true;
        system.is_seen = specimen->course.run.has_started && !specimen->course.run.error.lacks_memory;
        system.count = model->unknowns.count;
        system.samples = specimen->rate_samples;
        system.principal = specimen->principal_samples;
        tell_motion(&system);
    }
    EACH (problem, specimen->program->problems) {
        if (solve_role(model, (*problem)->solve) != ROLE_WRITTEN)
            continue;
        System system = blank;
        system.solve = (*problem)->solve;
        system.problem = &(*problem)->abi;
        system.is_seen = specimen->sightings[system.problem->index].is_seen;
        system.count = system.solve->equations.count;
        system.samples = system.principal = specimen->sightings[system.problem->index].samples;
        tell_solve(&system);
    }
    tell_step_blocks(explanation->arena, model);
    if (!specimen->program->problems.count && !model->step.count)
        page_subject("none");
}
