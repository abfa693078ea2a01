// How many conditions the equations need on a wall.
//
// Each update is followed down to the states in it, counting the derivatives across the wall on the way,
// and the conditions of the lets that are passed.
#include "compiler/model/checker.h"

// Of the factor between an update and what is under its derivative.
typedef enum Sign { SIGN_NEGATIVE = -1, SIGN_UNKNOWN, SIGN_POSITIVE } Sign;

typedef struct Path {
    int order, credit;
    Sign sign;
    int passes_flux; // a flux with a condition
    int is_upwinded;
} Path;

typedef struct Demand {
    int needed, allowed;
    bool is_differentiated, is_read_directly;
    bool has_given_flux; // as a traction is, which reflects waves too
    Motion motion;
    Span span;
} Demand;

// The update of `target` has a first derivative of `source`.
typedef struct Coupling {
    const Quantity *target, *source;
    Span span;
} Coupling;

typedef struct Census {
    Checker *c;
    int wall;
    const int *counts;
    const Update *update;
    Demand *demands; // by quantity id
    LIST(Coupling) couplings;
    Table seen;
} Census;

static bool advances(const Quantity *quantity) {
    return quantity->rate || quantity->is_stepped || quantity->is_solved_for;
}

// Under dt(u) = -c dx(u) with c > 0, what is carried comes in at the low end.
static bool may_flow_in(const Census *census, Sign sign) {
    return census->wall >= FIRST_HOLE || sign != (census->wall % 2 ? SIGN_NEGATIVE : SIGN_POSITIVE);
}

// No equation is missing a condition here, but one is most likely being iterated without any.
static void warn_of_extrapolation(const Census *census, const Quantity *state, Path path) {
    const Update *update = census->update;
    if (path.order < 2 || path.credit || census->counts[state->id])
        return;
    if (state == update->target)
        warn_at(census->c, update->span,
                "this reads '%s' beyond a wall where it has no condition, so it is extrapolated; add one, "
                "such as 'on boundary: dn(%s) = 0'",
                state->name, state->name);
    else if (state->kind == QUANTITY_LOCAL && !state->input && !update->is_occasional)
        warn_at(census->c, update->span,
                "this reads '%s' beyond a wall, where a block's field is extrapolated; a let keeps the "
                "conditions of what it reads",
                state->name);
}

static void note_motion(Census *census, const Quantity *state, Path path) {
    const Quantity *target = census->update->target;
    Motion *motion = &census->demands[state->id].motion;
    motion->order = path.order > motion->order ? path.order : motion->order;
    motion->evolves |= !census->update->is_solved;
    motion->is_upwinded |= path.is_upwinded;
    if (state == target) {
        motion->is_carried = true;
        motion->may_go_out |= path.order == 1 && may_flow_in(census, -path.sign);
        motion->may_come_in |= path.order == 1 && may_flow_in(census, path.sign);
        return;
    }
    const bool is_staggered = (state->place.stagger ^ target->place.stagger) & axis_bit(census->wall / 2);
    motion->drives_staggered |= path.order == 1 && is_staggered;
    motion->drives_collocated |= path.order == 1 && !is_staggered;
    census->demands[target->id].motion.follows_others = true;
}

static void meet_state(Census *census, const Quantity *state, Path path) {
    Demand *demand = &census->demands[state->id];
    if (census->update->is_occasional || !advances(state)) {
        warn_of_extrapolation(census, state, path);
        return;
    }
    if (!path.order)
        return;
    int needed = (path.order / 2) - path.credit;
    if (path.order == 1 && !path.credit && state == census->update->target)
        needed = !census->update->is_solved && may_flow_in(census, path.sign);
    else if (path.order == 1 && !path.credit)
        PUSH(census->c->arena, census->couplings,
             (Coupling){census->update->target, state, census->update->span});
    if (!demand->is_differentiated || needed > demand->needed)
        demand->span = census->update->span;
    const int allowed = ((path.order + 1) / 2) - path.credit;
    demand->needed = needed > demand->needed ? needed : demand->needed;
    demand->allowed = allowed > demand->allowed ? allowed : demand->allowed;
    demand->is_differentiated = true;
    note_motion(census, state, path);
    demand->is_read_directly |= !path.passes_flux;
    demand->has_given_flux |= path.passes_flux && path.order > 1;
}

static void follow(Census *census, const Term *term, Path path);

static void follow_scaled(Census *census, const Term *term, const Term *factor, Path path) {
    if (term_is_constant(factor) && (term->traits & READS_STATE) &&
        (path.order || (term->traits & HAS_DERIVATIVE)))
        assume_sign(census->c->model, factor, census->update->span, "a derivative's factor");
    if (!term_is_constant(factor))
        path.sign = SIGN_UNKNOWN;
    else if (factor->value < 0)
        path.sign = -path.sign;
    else if (factor->value == 0)
        return;
    follow(census, term, path);
}

static void follow_operation(Census *census, const Term *term, Path path) {
    const Term *const *arguments = term->arguments;
    Path opposite = path;
    opposite.sign = -path.sign;
    if (term->op == OP_ADD || term->op == OP_SUBTRACT) {
        follow(census, arguments[0], path);
        follow(census, arguments[1], term->op == OP_ADD ? path : opposite);
    } else if (term->op == OP_NEGATE) {
        follow(census, arguments[0], opposite);
    } else if (term->op == OP_MULTIPLY) {
        follow_scaled(census, arguments[0], arguments[1], path);
        follow_scaled(census, arguments[1], arguments[0], path);
    } else if (term->op == OP_DIVIDE && term_is_constant(arguments[1])) {
        follow_scaled(census, arguments[0], arguments[1], path);
    } else {
        path.sign = term->op == OP_SELECT ? path.sign : SIGN_UNKNOWN;
        for (int i = 0; i < term->arity; i++)
            follow(census, arguments[i], path);
    }
}

// Varying an energy moves its derivatives from one factor to the other, which doubles their order.
static void follow_gradient(Census *census, const Term *term, Path path) {
    const int axis = census->wall >= FIRST_HOLE ? COURANT_NONE : census->wall / 2;
    const int order = term_order_in(census->c->arena, term->arguments[0], term->quantity, axis);
    path.order += 2 * order;
    if (order >= 0)
        meet_state(census, term->quantity, path);
}

static void follow(Census *census, const Term *term, Path path) {
    const int key[] = {term->id, path.order, path.credit, path.sign, path.passes_flux, path.is_upwinded};
    if (!term->place.is_anchored || !table_add(census->c->arena, &census->seen, key, sizeof key))
        return;
    const bool is_across = census->wall >= FIRST_HOLE || term->axis == census->wall / 2;
    if (term->kind == TERM_OPERATION) {
        follow_operation(census, term, path);
    } else if (term->kind == TERM_QUANTITY && quantity_is_stored(term->quantity)) {
        meet_state(census, term->quantity, path);
    } else if (term->kind == TERM_QUANTITY) {
        const int count = path.order ? census->counts[term->quantity->id] : 0;
        path.credit += count;
        path.passes_flux |= count && term->quantity->flux_axes;
        follow(census, term->quantity->definition, path);
    } else if (term->kind == TERM_GRADIENT) {
        follow_gradient(census, term, path);
    } else if (term->kind != TERM_SAMPLE) {
        if (term->kind == TERM_DERIVATIVE && is_across)
            path.order += term->count;
        path.is_upwinded |= term->kind == TERM_FLUX;
        // A shift reads beyond the wall that it points at, as a second difference does.
        if (term->kind == TERM_SHIFT && is_across && path.order < 2 &&
            (census->wall >= FIRST_HOLE || (term->count > 0) == census->wall % 2))
            path.order = 2;
        follow(census, term->arguments[0], path);
    }
}

static void add_shortage(const Census *census, Shortages *shortages, Shortage shortage) {
    Checker *c = census->c;
    const char *wall = wall_name(c->arena, c->grid, census->wall);
    EACH (known, *shortages) {
        if (known->quantity->family != shortage.quantity->family)
            continue;
        known->components += known->first_wall == census->wall && known->quantity != shortage.quantity &&
                             !*shortage.whereabouts;
        if (known->last_wall != census->wall && !*known->whereabouts && !*shortage.whereabouts &&
            known->found == shortage.found)
            known->walls = arena_format(c->arena, "%s, %s", known->walls, wall);
        known->last_wall = census->wall;
        return;
    }
    shortage.walls = wall;
    shortage.components = 1;
    shortage.first_wall = shortage.last_wall = census->wall;
    PUSH(c->arena, *shortages, shortage);
}

// Two fields that each move with the other's slope carry waves, which a wall has to reflect or let out.
static void demand_for_waves(Census *census) {
    EACH (one, census->couplings) {
        EACH (other, census->couplings) {
            const bool is_pair = one->target == other->source && one->source == other->target && one < other;
            Demand *demand = &census->demands[one->target->id];
            if (is_pair && !census->counts[one->source->id] && !demand->needed && !demand->has_given_flux &&
                !census->demands[one->source->id].needed) {
                demand->needed = 1;
                demand->span = one->span;
            }
        }
    }
}

static void report_surplus(const Census *census, const Quantity *quantity, int allowed) {
    Checker *c = census->c;
    Span span = quantity->span;
    EACH (condition, quantity->conditions)
        if ((*condition)->wall == census->wall)
            span = (*condition)->span;
    if (allowed)
        error_at(c, span,
                 "'%s' has %d conditions on this wall, but its equation has room for only %d; remove one",
                 quantity->name, census->counts[quantity->id], allowed);
    else
        error_at(c, span,
                 "the flux of '%s' is fixed on this wall too, and its equation has room for only one of the "
                 "two; remove one",
                 quantity->name);
}

// Whether the quantity may have its conditions on one part of the wall and lack them on another.
static bool varies_along(const Checker *c, const Quantity *quantity, int wall) {
    EACH (requirement, c->requirements)
        if (requirement->wall == wall && requirement->where &&
            (requirement->owner == quantity || requirement->owner->kind == QUANTITY_LET))
            return true;
    return false;
}

void check_demands(Checker *c, int wall, const int *counts, const char *whereabouts, Shortages *shortages) {
    Census census = {.c = c,
                     .wall = wall,
                     .counts = counts,
                     .demands = NEW_ARRAY(c->arena, Demand, c->model->quantities.count)};
    EACH (update, c->updates) {
        census.update = update;
        census.seen = (Table){0};
        follow(&census, update->value, (Path){.sign = SIGN_POSITIVE});
    }
    demand_for_waves(&census);
    EACH (quantity, c->model->quantities) {
        const Demand demand = census.demands[(*quantity)->id];
        const int count = counts[(*quantity)->id];
        // One condition may serve sampling even where a let's have taken its place in the equation.
        const int allowed = demand.allowed > 0 ? demand.allowed : demand.is_read_directly;
        if (count < demand.needed)
            add_shortage(&census, shortages,
                         (Shortage){demand.span, *quantity, demand.needed, count,
                                    .whereabouts = varies_along(c, *quantity, wall) ? whereabouts : ""});
        else if (demand.is_differentiated && count > allowed)
            report_surplus(&census, *quantity, allowed);
        else if (count && wall < FIRST_HOLE)
            choose_closures(c, *quantity, wall, demand.motion);
    }
}

static const char *zero_vector(Checker *c, int length) {
    const char *text = "[0";
    for (int i = 1; i < length; i++)
        text = arena_format(c->arena, "%s, 0", text);
    return arena_format(c->arena, "%s]", text);
}

void report_shortage(Checker *c, const Shortage *shortage) {
    const Family *family = &c->families.items[shortage->quantity->family];
    const bool is_whole_vector = family->shape.rank == 1 && shortage->components == family->shape.rows;
    const char *name = is_whole_vector ? family->name : shortage->quantity->name;
    const char *zero = is_whole_vector ? zero_vector(c, family->shape.rows) : "0";
    const char *walls = shortage->walls;
    // A later condition for the whole wall would replace those for its parts.
    const char *order = *shortage->whereabouts ? " before the others" : "";
    if (shortage->needed == 1)
        error_at(c, shortage->span,
                 "'%s' has no boundary condition on %s%s; add one%s, such as 'on %s: %s = %s' or 'on %s: "
                 "dn(%s) = %s'",
                 name, walls, shortage->whereabouts, order, walls, name, zero, walls, name, zero);
    else
        error_at(c, shortage->span,
                 "'%s' needs %d boundary conditions on %s%s, and has %d; give them in one block, such as 'on "
                 "%s { %s = %s; dn(%s) = %s }'",
                 name, shortage->needed, walls, shortage->whereabouts, shortage->found, walls, name, zero,
                 name, zero);
}
