// Boundary conditions: whom each belongs to, and which replaces which.
#include <string.h>

#include "compiler/model/checker.h"

// ---- Walls ----

static bool add_every_wall(Checker *c, Span span, WallList *walls) {
    const int before = walls->count;
    for (int wall = 0; wall < FIRST_HOLE + c->grid->holes.count; wall++)
        if (grid_has_wall(c->grid, wall))
            PUSH(c->arena, *walls, wall);
    if (walls->count == before)
        error_at(c, span, "this grid has no boundary; remove this, or 'periodic' from the grid");
    return walls->count > before;
}

static int end_named(Checker *c, const Expr *expr) {
    const int end = find_word(expr->name.text, (const char *[]){"min", "max", NULL});
    const Term *axis = need_scalar(c, check_expr(c, expr->left), expr->left->span, "an axis");
    if (axis && (end < 0 || axis->kind != TERM_COORDINATE))
        error_at(c, expr->span, "a wall is an end of an axis, as in %s.min or %s.max", c->grid->axes[0].name,
                 c->grid->axes[0].name);
    else if (axis && c->grid->axes[axis->axis].periodic)
        error_at(c, expr->span,
                 "'%s' is periodic, so it has no walls; remove this, or 'periodic' from the grid",
                 c->grid->axes[axis->axis].name);
    else if (axis && c->grid->axes[axis->axis].is_pole[end])
        error_at(
            c, expr->span,
            "the grid closes on itself here, so there is no wall and no condition is needed; remove this");
    else if (axis)
        return (2 * axis->axis) + end;
    return NO_WALL;
}

static int hole_named(Checker *c, const Expr *expr) {
    const char *name = expr->kind == EXPR_NAME ? expr->name.text : "";
    const char **choices = NEW_ARRAY(c->arena, const char *, FIRST_HOLE + c->grid->holes.count + 2);
    int count = 0;
    choices[count++] = "boundary";
    for (int wall = 0; wall < FIRST_HOLE + c->grid->holes.count; wall++) {
        if (!grid_has_wall(c->grid, wall))
            continue;
        choices[count] = wall_name(c->arena, c->grid, wall);
        if (strcmp(choices[count++], name) == 0)
            return wall;
    }
    const Symbol *symbol = visible_symbol(c, name);
    const StmtKind kind = symbol ? symbol->declaration->kind : STMT_LET;
    if (kind != STMT_EXCLUDE && kind != STMT_PARTICLES && kind != STMT_LINKS && !c->main->tree->damaged)
        error_at(c, expr->span, "this is not a boundary%s", suggest_word(c, name, choices));
    return NO_WALL;
}

bool check_walls(Checker *c, const Expr *expr, WallList *walls) {
    if (!need_grid(c, expr->span, "a boundary"))
        return false;
    if (is_keyword(c, expr, "boundary"))
        return add_every_wall(c, expr->span, walls);
    const int wall = expr->kind == EXPR_MEMBER ? end_named(c, expr) : hole_named(c, expr);
    if (wall != NO_WALL)
        PUSH(c->arena, *walls, wall);
    return wall != NO_WALL;
}

// ---- Whose condition it is ----

typedef struct Search {
    Checker *c;
    int wall;
    const Quantity *wanted; // null to find the owner
    Quantity *found;
    int normal_order, total_order; // of the derivative that it is under
    const Quantity *rival;         // a field with an equation that is named later, under the same derivative
    bool is_determined;            // `wanted` occurs under no derivative along the wall
    bool reads_value;              // it occurs under no derivative across the wall
    bool is_shifted;               // something is read at another point
    Table seen;
} Search;

// An excluded region cuts through cells, where a flux has no points of its own to fix.
static bool looks_through(const Search *search, const Quantity *quantity) {
    if (quantity->kind != QUANTITY_LET || quantity == search->wanted)
        return false;
    if (search->wall >= FIRST_HOLE &&
        (search->wanted || search->c->families.items[quantity->family].shape.rank))
        return true;
    return search->wanted && !quantity->conditions.count;
}

static void meet(Search *search, Quantity *quantity, int normal, int total) {
    if (!quantity->place.is_placed || (search->wanted && quantity != search->wanted))
        return;
    search->is_determined |= normal == total;
    search->reads_value |= normal == 0;
    if (!search->found || normal > search->normal_order ||
        (normal == search->normal_order && total > search->total_order)) {
        search->found = quantity;
        search->rival = NULL;
        search->normal_order = normal;
        search->total_order = total;
    } else if (normal == search->normal_order && total == search->total_order && quantity->rate) {
        search->rival = quantity;
    }
}

static void search_term(Search *search, const Term *term, int normal, int total) {
    const int key[] = {term->id, normal, total};
    if (term->kind == TERM_REDUCE || term->kind == TERM_SAMPLE ||
        !table_add(search->c->arena, &search->seen, key, sizeof key))
        return;
    if (term->kind == TERM_QUANTITY && looks_through(search, term->quantity))
        search_term(search, term->quantity->definition, normal, total);
    else if (term->kind == TERM_QUANTITY)
        meet(search, term->quantity, normal, total);
    search->is_shifted |= term->kind == TERM_SHIFT;
    const int added = term->kind == TERM_DERIVATIVE ? term->count : 0;
    const bool is_normal = search->wall >= FIRST_HOLE || term->axis == search->wall / 2;
    for (int i = 0; i < term->arity; i++)
        search_term(search, term->arguments[i], normal + (is_normal ? added : 0), total + added);
}

static bool check_relation(Checker *c, const Stmt *stmt, const Relation *relation, const Term *where) {
    const Value left = need_numbers(c, check_expr(c, relation->left), relation->left->span, "a condition");
    const Value right = need_numbers(c, check_expr(c, relation->right), relation->right->span, "a condition");
    if (failed(left) || failed(right) || !need_no_chance(c, left, relation->span, "a condition") ||
        !need_no_chance(c, right, relation->span, "a condition"))
        return false;
    if (relation->op != OPERATOR_EQUAL)
        return !failed(error_at(c, relation->span, "a boundary condition is an equation, with '='"));
    if (!same_shape(left, right))
        return !failed(error_at(c, relation->span,
                                "the left side is %s and the right side %s; give every component, as in [0, "
                                "0], or name one on the left",
                                describe(c, left), describe(c, right)));
    for (int i = 0; i < size_of(left); i++) {
        Search search = {.c = c, .wall = c->at.wall};
        search_term(&search, left.terms[i], 0, 0);
        if (!search.found)
            return !failed(error_at(
                c, relation->left->span,
                "the left side of a condition must name the field, or the let of fields, that it is for"));
        if (search.rival && search.found->is_coefficient)
            warn_at(c, relation->left->span,
                    "this is a condition for '%s', which is named first; if it is meant for '%s', name that "
                    "first",
                    search.found->name, search.rival->name);
        PUSH(c->arena, c->requirements,
             (Requirement){.span = relation->span,
                           .statement = stmt,
                           .wall = c->at.wall,
                           .owner = search.found,
                           .where = where,
                           .residual = term_binary(c->terms, OP_SUBTRACT, left.terms[i], right.terms[i]),
                           .subject = search.found});
    }
    return true;
}

static bool check_on_wall(Checker *c, const Stmt *stmt) {
    const Term *where = NULL;
    if (stmt->filter) {
        const Value value = check_expr(c, stmt->filter);
        where = need_scalar(c, value, stmt->filter->span, "a condition");
        if (!where || !need_no_chance(c, value, stmt->filter->span, "a wall's 'where'"))
            return false;
    }
    bool all_fine = true;
    EACH (relation, stmt->relations)
        all_fine &= check_relation(c, stmt, relation, where);
    return all_fine;
}

void check_on(Checker *c, const Stmt *stmt) {
    if (!stmt->relations.count && !c->main->tree->damaged)
        error_at(c, stmt->span, "this block has no condition; write one, as in u = 0, or remove it");
    WallList walls = {0};
    EACH (target, stmt->targets)
        check_walls(c, *target, &walls);
    // That a condition differentiates its own quantity does not make it needed.
    const int reaching = c->terms->reaching.count;
    Table seen = {0};
    EACH (wall, walls) {
        c->at.wall = *wall;
        if (table_add(c->arena, &seen, wall, sizeof *wall) && !check_on_wall(c, stmt))
            break;
    }
    c->at.wall = NO_WALL;
    c->terms->reaching.count = reaching;
}

// ---- Fluxes ----

// A let that is differentiated once in an update, as J is in dt(u) = -div(J).
typedef struct FluxUse {
    const Quantity *field;
    CourantStagger axes;
} FluxUse;

static void find_fluxes(Checker *c, FluxUse *uses, Table *seen, const Quantity *field, const Term *term,
                        CourantStagger under) {
    const int key[] = {term->id, (int)under};
    term = term_unwrap(term);
    if (!table_add(c->arena, seen, key, sizeof key))
        return;
    if (term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_FROZEN)
        find_fluxes(c, uses, seen, field, term->quantity->definition, under);
    if (term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_LET && under) {
        FluxUse *use = &uses[term->quantity->id];
        *use = (FluxUse){use->field ? use->field : field, use->axes | under};
    }
    if (term->kind == TERM_DERIVATIVE && term->count == 1 && !under)
        find_fluxes(c, uses, seen, field, term->arguments[0], axis_bit(term->axis));
    for (int i = 0; term->kind == TERM_OPERATION && i < term->arity; i++)
        find_fluxes(c, uses, seen, field, term->arguments[i], under);
}

// A flux with conditions lives where its divergence needs it, so that a wall fixes exactly what crosses.
static void place_fluxes(Checker *c) {
    FluxUse *uses = NEW_ARRAY(c->arena, FluxUse, c->model->quantities.count);
    EACH (update, c->updates)
        if (!update->is_occasional)
            find_fluxes(c, uses, &(Table){0}, update->target, update->value, 0);
    EACH (requirement, c->requirements) {
        Quantity *owner = requirement->owner;
        const FluxUse use = uses[owner->id];
        const bool is_flux = c->families.items[owner->family].shape.rank ||
                             (owner->definition->traits & (HAS_DERIVATIVE | HAS_FLUX));
        if (!use.field || !is_flux || __builtin_popcount(use.axes) != 1)
            continue;
        owner->place.stagger = use.field->place.stagger ^ use.axes;
        owner->flux_axes = use.axes;
        if (requirement->wall < FIRST_HOLE && use.axes == axis_bit(requirement->wall / 2))
            requirement->subject = use.field;
    }
}

// ---- Attaching ----

static void group_requirements(Checker *c) {
    Table groups = {0};
    EACH (requirement, c->requirements) {
        const int key[] = {requirement->statement->span.begin, requirement->wall, requirement->owner->id};
        requirement->condition = table_get(&groups, key, sizeof key);
        if (requirement->condition)
            continue;
        requirement->condition = arena_copy(c->arena,
                                            &(Condition){.span = requirement->span,
                                                         .statement = key[0],
                                                         .wall = requirement->wall,
                                                         .where = requirement->where},
                                            sizeof(Condition));
        table_put(c->arena, &groups, key, sizeof key, requirement->condition);
        PUSH(c->arena, requirement->owner->conditions, requirement->condition);
    }
}

static bool has_order(const Condition *condition, int order) {
    EACH (constraint, condition->constraints)
        if (constraint->order == order)
            return true;
    return false;
}

static Search search_for(Checker *c, const Requirement *requirement, const Quantity *quantity) {
    Search search = {.c = c, .wall = requirement->wall, .wanted = quantity};
    search_term(&search, requirement->residual, 0, 0);
    return search;
}

static void add_constraint(Checker *c, const Requirement *requirement) {
    const char *name = requirement->owner->name;
    const Search search = search_for(c, requirement, requirement->owner);
    Condition *condition = requirement->condition;
    const bool on_hole = requirement->wall >= FIRST_HOLE;
    if (!search.is_determined)
        error_at(c, requirement->span,
                 "on %s this has only derivatives of '%s' along the wall, which do not fix it; use its value "
                 "or dn(%s)",
                 wall_name(c->arena, c->grid, requirement->wall), name, name);
    else if (on_hole && (search.normal_order > 1 || condition->constraints.count))
        error_at(c, requirement->span,
                 "an excluded region takes one condition for '%s', in its value and first derivatives; split "
                 "a fourth-order equation with a let",
                 name);
    else if (has_order(condition, search.normal_order))
        error_at(
            c, requirement->span,
            "this block already has a condition of the same order for '%s'; combine the two, or remove one",
            name);
    else if (condition->constraints.count == MOST_CONSTRAINTS)
        error_at(c, requirement->span, "a wall takes at most %d conditions for '%s'", MOST_CONSTRAINTS, name);
    else
        PUSH(c->arena, condition->constraints,
             (Constraint){requirement->residual, search.normal_order, search.reads_value});
}

// The order of the highest derivative across the wall that a requirement takes of a quantity; -1 if it
// does not read it.
static int order_in(Checker *c, const Requirement *requirement, const Quantity *quantity) {
    const Search search = search_for(c, requirement, quantity);
    return search.found ? search.normal_order : -1;
}

// An integral over a wall that drives an equation needs the quantity's derivatives there to the full order.
static void note_integral(void *context, const Term *term) {
    Checker *c = context;
    if (term->kind != TERM_REDUCE || term->wall >= FIRST_HOLE)
        return;
    const Requirement integrand = {.wall = term->wall, .residual = term->arguments[0]};
    EACH (own, c->requirements) {
        const int order = own->wall == term->wall ? order_in(c, &integrand, own->owner) : 0;
        if (order > own->condition->order_read)
            own->condition->order_read = order;
    }
}

static void note_integrals(Checker *c) {
    Table seen = {0};
    EACH (update, c->updates)
        if (!update->is_occasional)
            term_walk(c->arena, &seen, update->value, note_integral, c);
}

typedef struct Sources {
    Checker *c;
    const Table *by_owner; // lists of requirements, by wall and owner
    Requirement *reader;
} Sources;

static void note_source(void *context, const Term *term) {
    const Sources *sources = context;
    Requirement *reader = sources->reader;
    if (term->kind != TERM_QUANTITY || term->quantity == reader->owner)
        return;
    const int key[] = {reader->wall, term->quantity->id};
    const RequirementList *given = table_get(sources->by_owner, key, sizeof key);
    for (int i = 0; given && i < given->count; i++)
        PUSH(sources->c->arena, reader->sources, given->items[i]);
}

static void find_sources(Checker *c) {
    Table by_owner = {0};
    EACH (requirement, c->requirements) {
        const int key[] = {requirement->wall, requirement->owner->id};
        if (!table_get(&by_owner, key, sizeof key))
            table_put(c->arena, &by_owner, key, sizeof key, NEW(c->arena, RequirementList));
        RequirementList *alike = table_get(&by_owner, key, sizeof key);
        PUSH(c->arena, *alike, requirement);
    }
    EACH (reader, c->requirements)
        term_walk(c->arena, &(Table){0}, reader->residual, note_source, &(Sources){c, &by_owner, reader});
}

static void note_reads(Checker *c, const Requirement *reader) {
    EACH (source, reader->sources) {
        Condition *condition = (*source)->condition;
        const int order = order_in(c, reader, (*source)->owner);
        condition->is_read |= order >= 0;
        if (order > condition->order_read)
            condition->order_read = order;
    }
}

// Takes out of a condition the parts that later ones for the same subject cover.
static void yield_to_later(Checker *c, const Requirement *earlier) {
    const Term *where = earlier->where;
    for (const Requirement *later = earlier + 1; later < c->requirements.items + c->requirements.count;
         later++) {
        spend(1);
        if (later->subject != earlier->subject || later->wall != earlier->wall ||
            later->statement == earlier->statement)
            continue;
        const Term *uncovered =
            later->where ? term_unary(c->terms, OP_NOT, later->where) : term_number(c->terms, 0);
        where = where && later->where ? term_binary(c->terms, OP_AND, where, uncovered) : uncovered;
        if (!later->where)
            break;
    }
    earlier->condition->where = where;
}

static bool is_replaced(const Condition *condition) {
    return condition->where && term_is_number(condition->where, 0);
}

// Whether one requirement needs just what one of its sources gives.
static bool leans_on(Checker *c, const Requirement *one, const Requirement *other) {
    if (is_replaced(other->condition))
        return false;
    const int order = order_in(c, one, other->owner);
    return order >= 0 && order >= order_in(c, other, other->owner);
}

static bool leads_to(Checker *c, const Requirement *from, const Requirement *to, Table *seen) {
    if (from == to)
        return true;
    const ptrdiff_t index = from - c->requirements.items;
    if (!table_add(c->arena, seen, &index, sizeof index))
        return false;
    EACH (next, from->sources)
        if (leans_on(c, from, *next) && leads_to(c, *next, to, seen))
            return true;
    return false;
}

static bool fixes_point(Checker *c, const Requirement *requirement) {
    const Constraint constraint = {.order = order_in(c, requirement, requirement->owner)};
    return constraint_fixes_point(&constraint, requirement->owner, requirement->wall);
}

// Whether the unknown that one reads of the other is found at the same point and time as its own.
static bool meet_at_a_point(Checker *c, const Requirement *one, const Requirement *other) {
    const Search search = search_for(c, one, other->owner);
    const CourantStagger apart = one->owner->place.stagger ^ other->owner->place.stagger;
    return !(apart & ~axis_bit(one->wall / 2)) && fixes_point(c, one) == fixes_point(c, other) &&
           search.total_order == search.normal_order && !search.is_shifted;
}

// Conditions that lean on each other in a circle, as u = 2*v and v = 2*u do, have to be solved together.
static void refuse_open_circles(Checker *c) {
    EACH (one, c->requirements) {
        EACH (source, one->sources) {
            const Requirement *other = *source;
            if (one->wall >= FIRST_HOLE || !leans_on(c, one, other) || meet_at_a_point(c, one, other) ||
                !leads_to(c, other, one, &(Table){0}))
                continue;
            error_at(
                c, one->span,
                "the conditions for '%s' and '%s' each need what the other gives, but not at one point, so "
                "they cannot be solved together; eliminate '%s' from this one",
                one->owner->name, other->owner->name, other->owner->name);
            return;
        }
    }
}

static void drop_replaced(Quantity *quantity) {
    int kept = 0;
    EACH (condition, quantity->conditions)
        if (!is_replaced(*condition))
            quantity->conditions.items[kept++] = *condition;
    quantity->conditions.count = kept;
}

void attach_conditions(Checker *c) {
    group_requirements(c);
    place_fluxes(c);
    find_sources(c);
    EACH (requirement, c->requirements) {
        add_constraint(c, requirement);
        note_reads(c, requirement);
        yield_to_later(c, requirement);
    }
    note_integrals(c);
    refuse_open_circles(c);
    EACH (quantity, c->model->quantities)
        drop_replaced(*quantity);
}
