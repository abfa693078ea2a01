// What holds on each wall, for each quantity that has conditions or whose derivatives are taken.
#include <string.h>

#include "compiler/commands/explain/form.h"
#include "compiler/commands/explain/page.h"
#include "compiler/commands/explain/sections.h"
#include "compiler/model/reads.h"

typedef struct Rule {
    const char *text;
    Strings names; // of the walls, or the quantities, that have it
} Rule;
typedef LIST(Rule) Rules;

static bool is_oblique(const Model *model, const Quantity *quantity, const Term *residual, int wall) {
    for (int axis = 0; wall < FIRST_HOLE && axis < model->grid.axis_count; axis++)
        if (axis != wall / 2 && term_order_in(model->terms.arena, residual, quantity, axis) > 0)
            return true;
    return false;
}

static const char *nature_of(const Model *model, const Quantity *quantity, const Constraint *constraint,
                             int wall) {
    if (constraint->order < 2 && is_oblique(model, quantity, constraint->residual, wall))
        return constraint->order ? "an oblique derivative" : "a value and a derivative along the wall";
    if (constraint->order == 0)
        return quantity->flux_axes ? "a flux" : "a value (Dirichlet)";
    if (constraint->order == 1 && quantity->velocity &&
        reads_quantity(term_reads(model, constraint->residual, READS_DIRECTLY), quantity->velocity))
        return "a slope and a rate together (an impedance)";
    if (constraint->order > 1)
        return "a higher derivative";
    return constraint->reads_value ? "a slope and a value together (Robin)" : "a slope (Neumann)";
}

static const char *condition_text(Arena *arena, const Model *model, Quantity *quantity,
                                  const Condition *condition) {
    Strings natures = {0};
    bool is_linear = true;
    EACH (constraint, condition->constraints) {
        words_add_once(arena, &natures, nature_of(model, quantity, constraint, condition->wall));
        is_linear &= form_is_linear(arena, constraint->residual, (QuantityList){&quantity, 1, 1});
    }
    return arena_format(arena, "%s%s (%s)%s: %s%s%s", span_quoted(arena, condition->span),
                        condition->constraints.count > 1 ? "; ..." : "",
                        span_where(arena, condition->span, model->source),
                        condition->where ? ", on a part" : "", words_joined(arena, natures),
                        is_linear ? "" : ", nonlinear, so Newton's method meets it",
                        condition->yields_to_outflow ? "; it yields where the flow leaves" : "");
}

static void add_rule(Arena *arena, Rules *rules, const char *text, const char *name) {
    EACH (rule, *rules)
        if (strcmp(rule->text, text) == 0) {
            words_add_once(arena, &rule->names, name);
            return;
        }
    PUSH(arena, *rules, (Rule){.text = text});
    add_rule(arena, rules, text, name);
}

static const char *rule_without_condition(const Grid *grid, int wall) {
    if (grid_has_wall(grid, wall))
        return "no condition: extrapolated from inside where a stencil needs it";
    return grid->axes[wall / 2].periodic ? "periodic" : "a pole, where the grid closes on itself";
}

typedef struct Hunt {
    Arena *arena;
    const Quantity *flux;
    bool is_found;
} Hunt;

static void find_flux(void *context, const Term *term) {
    Hunt *hunt = context;
    hunt->is_found |= term->kind == TERM_QUANTITY && term->quantity == hunt->flux;
}

static void find_divergence(void *context, const Term *term) {
    Hunt *hunt = context;
    if (term->kind == TERM_DERIVATIVE && axis_bit(term->axis) == hunt->flux->flux_axes)
        term_walk(hunt->arena, &(Table){0}, term->arguments[0], find_flux, hunt);
}

// A condition on a let is one for the field whose equation takes that let's divergence.
static bool is_flux_of(const Model *model, const Quantity *flux, const Quantity *field) {
    if (!flux->flux_axes || (flux->place.stagger ^ flux->flux_axes) != field->place.stagger)
        return false;
    const Term *equation = field->velocity ? field->velocity->rate : field->rate;
    for (int i = 0; field->solved_by && i < field->solved_by->equations.count; i++)
        if (field->solved_by->equations.items[i].unknown == field)
            equation = field->solved_by->equations.items[i].residual;
    Hunt hunt = {.arena = model->terms.arena, .flux = flux};
    if (equation)
        term_walk(hunt.arena, &(Table){0}, equation, find_divergence, &hunt);
    return hunt.is_found;
}

static bool add_conditions(Arena *arena, const Model *model, Quantity *quantity, int wall, Rules *rules) {
    bool has_any = false;
    EACH (condition, quantity->conditions) {
        if ((*condition)->wall != wall || !(*condition)->constraints.count)
            continue;
        has_any = true;
        add_rule(arena, rules, condition_text(arena, model, quantity, *condition),
                 wall_name(arena, &model->grid, wall));
    }
    return has_any;
}

static Rules rules_of(Arena *arena, const Model *model, Quantity *quantity) {
    const Grid *grid = &model->grid;
    Rules rules = {0};
    for (int wall = 0; wall < FIRST_HOLE + grid->holes.count; wall++) {
        if (wall < FIRST_HOLE && wall / 2 >= grid->axis_count)
            continue;
        bool has_condition = add_conditions(arena, model, quantity, wall, &rules);
        EACH (flux, model->quantities)
            if ((wall >= FIRST_HOLE || (*flux)->flux_axes == axis_bit(wall / 2)) &&
                is_flux_of(model, *flux, quantity))
                has_condition |= add_conditions(arena, model, *flux, wall, &rules);
        if (!has_condition)
            add_rule(arena, &rules, rule_without_condition(grid, wall), wall_name(arena, grid, wall));
    }
    return rules;
}

static Strings lines_of(Arena *arena, const Model *model, Quantity *quantity) {
    const Rules rules = rules_of(arena, model, quantity);
    Strings lines = {0};
    EACH (rule, rules)
        PUSH(
            arena, lines,
            arena_format(arena, "%s: %s",
                         rules.count == 1 && rule->names.count > 1 ? "all" : words_joined(arena, rule->names),
                         rule->text));
    return lines;
}

// Whether all of a let's conditions are listed under a field.
static bool is_only_a_flux(const Model *model, const Quantity *quantity) {
    EACH (condition, quantity->conditions)
        if ((*condition)->constraints.count && (*condition)->wall < FIRST_HOLE &&
            quantity->flux_axes != axis_bit((*condition)->wall / 2))
            return false;
    EACH (field, model->quantities)
        if (is_flux_of(model, quantity, *field))
            return true;
    return false;
}

bool is_changing_field(const Quantity *quantity) {
    const bool changes = quantity->rate || quantity->is_stepped || quantity->is_solved_for;
    return quantity->place.is_placed && quantity->kind == QUANTITY_STATE && changes && !quantity->is_velocity;
}

static bool is_listed(const Quantity *quantity) {
    return quantity->place.is_placed && !courant_set_of(quantity->place.stagger) &&
           (quantity->conditions.count || is_changing_field(quantity));
}

// Quantities with the same rules are listed together.
void explain_walls(const Explanation *explanation) {
    Arena *arena = explanation->arena;
    const Model *model = explanation->specimen.model;
    Rules groups = {0};
    EACH (quantity, model->quantities) {
        if (!is_listed(*quantity) || is_only_a_flux(model, *quantity))
            continue;
        const Strings lines = lines_of(arena, model, *quantity);
        const char *text = "";
        EACH (line, lines)
            text = arena_format(arena, "%s%s\n", text, *line);
        add_rule(arena, &groups, text, (*quantity)->name);
    }
    if (groups.count)
        page_section("Walls");
    EACH (group, groups) {
        page_subject(words_joined(arena, group->names));
        const Strings lines = text_split(arena, group->text, '\n');
        EACH (line, lines) {
            const char *colon = strchr(*line, ':');
            page_entry(arena, arena_text(arena, *line, (size_t)(colon - *line)), "%s", colon + 1);
        }
    }
}
