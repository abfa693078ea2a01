// Where transport, a wave or a plate meets a wall, the plain rule for a condition can set off a growing mode.
// docs/numerics.md gives the remedies, and the cases that have none.
#include "compiler/model/checker.h"

typedef struct Meeting {
    Checker *c;
    const Quantity *quantity;
    Condition *condition;
    Motion motion;
    bool is_on_wall; // the quantity has points there
    bool is_coupled; // with another unknown, both ways: so its own speed is not that of a wave
} Meeting;

static void find_ruled_let(void *context, const Term *term) {
    *(bool *)context |= term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_LET &&
                        term->quantity->conditions.count &&
                        (term->quantity->definition->traits & HAS_DERIVATIVE);
}

// The ghosts will depend on the rate's coefficients, so those must not be kept in arrays that need the
// ghosts.
static bool has_known_speed(const Meeting *m) {
    bool has_ruled_let = false;
    if (m->quantity->rate)
        term_walk(m->c->arena, &(Table){0}, m->quantity->rate, find_ruled_let, &has_ruled_let);
    return m->quantity->rate && !has_ruled_let && !m->is_coupled;
}

// Whether the polynomial through the condition feeds an outflow back on itself, above order 2.
static bool opposes_outflow(const Meeting *m) {
    const Constraint *constraint = m->condition->constraints.items;
    return m->motion.may_go_out && (m->is_on_wall ? constraint->order > 0 : constraint->reads_value);
}

// Above order 4 a slope gets a quintic, which is too much for the narrow centred scheme of `flux`.
static bool has_steep_slope(const Meeting *m) {
    return m->motion.may_go_out && !m->is_on_wall && m->c->model->order > 4;
}

// What yields must be of no use elsewhere: a normal velocity sets the flow itself.
static bool may_yield(const Meeting *m) {
    const Constraint *constraint = m->condition->constraints.items;
    const bool sets_flow = m->quantity->component == m->condition->wall / 2 && constraint->order == 0;
    return m->motion.order <= 2 && constraint->order <= 1 && !sets_flow && !m->condition->is_read &&
           has_known_speed(m);
}

static void warn_above_order_two(const Meeting *m) {
    const bool is_value = m->condition->constraints.items[0].order == 0;
    const char *name = m->quantity->name;
    const Span span = m->condition->span;
    if (m->is_coupled && m->motion.drives_collocated && (is_value || !m->motion.is_upwinded))
        warn_at(
            m->c, span,
            "above order 2 and without diffusion, a wave whose fields share their points can have a growing "
            "mode at this condition for '%s'; put the velocity on faces, or use order 2",
            name);
    else if (m->motion.is_carried && m->is_on_wall && !m->motion.is_upwinded)
        warn_at(m->c, span,
                "above order 2 and without diffusion, centred transport of '%s' can have a growing mode, "
                "since it "
                "has points on the wall; keep it on cells, or use an upwind scheme or order 2",
                name);
    else if (opposes_outflow(m) && !m->condition->yields_to_outflow)
        warn_at(
            m->c, span,
            "above order 2 and without diffusion, this condition for '%s' can set off a growing mode where "
            "the flow leaves; %s there, or use order 2",
            name, m->is_on_wall ? "give its value" : "give dn(...) = 0");
}

static bool has_value_opposite(const Meeting *m) {
    EACH (other, m->quantity->conditions)
        if ((*other)->wall / 2 == m->condition->wall / 2 && (*other)->wall != m->condition->wall &&
            (*other)->constraints.items[0].reads_value)
            return true;
    return false;
}

// The wall sends each wave back as a sawtooth that is larger, and nothing damps that. If the wind's way is
// not known, an axis with only one value is taken to have it at the inlet.
static void warn_at_order_two(const Meeting *m) {
    const bool is_outlet = opposes_outflow(m) && (!m->motion.may_come_in || has_value_opposite(m));
    if (is_outlet && !m->is_on_wall && !m->is_coupled && !m->motion.is_upwinded)
        warn_at(
            m->c, m->condition->span,
            "with centred transport and no diffusion, a given value of '%s' can set off a growing mode where "
            "the flow leaves; give dn(...) = 0 there, or use an upwind scheme",
            m->quantity->name);
}

// The wall's own point reads a ghost that a Robin condition makes large, and with the wrong sign.
static void warn_of_robin_on_outlet(const Meeting *m) {
    const bool is_robin = m->is_on_wall && m->condition->constraints.items[0].reads_value;
    if (is_robin && opposes_outflow(m) && !m->is_coupled && m->c->model->order == 2)
        warn_at(
            m->c, m->condition->span,
            "without diffusion, this condition for '%s' can set off a growing mode where the flow leaves; "
            "give its value or its slope alone there",
            m->quantity->name);
}

static void warn_of_wave_around_pole(const Meeting *m) {
    const Grid *grid = m->c->grid;
    const bool is_round = grid->geometry == COURANT_SPHERICAL || grid->angle_axis != COURANT_NONE;
    if (m->condition->bounds_wave && m->condition->constraints.items[0].order == 0 && is_round &&
        grid->axes[0].is_pole[0])
        warn_at(m->c, m->condition->span,
                "above order 2, in a disc or a ball without diffusion, a given value of '%s' can set off a "
                "slowly "
                "growing mode; give the other field of the wave instead, or use order 2",
                m->quantity->name);
}

// A sawtooth that runs against the flow comes back from a slope as a far larger wave.
static void warn_of_slope_at_inlet(const Meeting *m) {
    const bool is_inlet = m->motion.is_carried && !m->motion.may_go_out && !m->is_coupled;
    if (is_inlet && !m->motion.is_upwinded && !m->condition->constraints.items[0].reads_value &&
        m->c->grid->axes[m->condition->wall / 2].map)
        warn_at(m->c, m->condition->span,
                "with centred transport on a stretched axis and no diffusion, a given slope of '%s' can set "
                "off a "
                "growing mode where the flow enters; give its value, or use an upwind scheme",
                m->quantity->name);
}

// A plate's free edge has no value or slope to steady its differences along the wall, where those end.
static void warn_of_free_edge(const Meeting *m) {
    bool is_free = m->condition->constraints.count > 1;
    EACH (constraint, m->condition->constraints)
        is_free &= constraint->order > 1;
    bool has_corner = false;
    for (int wall = 0; wall < FIRST_HOLE; wall++)
        has_corner |= wall / 2 != m->condition->wall / 2 && grid_has_wall(m->c->grid, wall);
    if (is_free && has_corner)
        warn_at(
            m->c, m->condition->span,
            "where this free edge of '%s' meets another wall a mode can grow, and fast if that wall is free "
            "too; check the result on a second grid",
            m->quantity->name);
}

void choose_closures(Checker *c, const Quantity *quantity, int wall, Motion motion) {
    const bool is_high = c->model->order > 2;
    Meeting m = {.c = c,
                 .quantity = quantity,
                 .motion = motion,
                 .is_on_wall = quantity->place.stagger & axis_bit(wall / 2),
                 .is_coupled =
                     motion.follows_others && (motion.drives_staggered || motion.drives_collocated)};
    EACH (condition, quantity->conditions) {
        m.condition = *condition;
        if (m.condition->wall != wall)
            continue;
        warn_of_free_edge(&m);
        if (m.condition->constraints.count != 1)
            continue;
        m.condition->bounds_wave = is_high && m.is_coupled && motion.drives_staggered && !m.is_on_wall;
        m.condition->yields_to_outflow =
            is_high && (opposes_outflow(&m) || has_steep_slope(&m)) && may_yield(&m);
        if (motion.order != 1 || !motion.evolves)
            continue;
        (is_high ? warn_above_order_two : warn_at_order_two)(&m);
        warn_of_slope_at_inlet(&m);
        warn_of_robin_on_outlet(&m);
        warn_of_wave_around_pole(&m);
    }
}
