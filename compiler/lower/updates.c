// Changing states. New values always go to fresh homes, which then take the old ones' place; a later pass
// finds where that can be done in place.
#include "compiler/lower/lowering.h"

At at_quantity(const Lowering *l, const Quantity *quantity) {
    return quantity->place.is_placed ? at_points(l, quantity->place.stagger) : at_nowhere(l);
}

void add_change(Lowering *l, Changes *changes, const Quantity *quantity, const IrExpr *value) {
    PUSH(l->arena, *changes, (Change){.quantity = quantity, .value = value});
}

static Span blamed_for(const Quantity *quantity, const Span *blame) {
    return blame->source ? *blame : quantity->span;
}

static const CourantWatch *watch_over(Lowering *l, const Quantity *quantity, const Span *blame) {
    CourantWatch *watch = NEW(l->arena, CourantWatch);
    watch->name = quantity->name;
    watch->site = site_of(l, blamed_for(quantity, blame));
    watch->stagger = quantity->place.stagger;
    watch->allows_infinity = quantity->allows_infinity;
    return watch;
}

static void watch_number(Lowering *l, const Change *change, const Span *blame) {
    const Quantity *quantity = change->quantity;
    const IrExpr *value = read_home(l, change->home);
    Message message = {0};
    say(l, &message, arena_format(l->arena, "'%s' became ", quantity->name), value);
    if (!blame->source)
        say(l, &message, "; if its equation has no singularity there, try a smaller step", NULL);
    const IrExpr *is_allowed =
        quantity->allows_infinity ? ir_equal(l->ir, value, value) : is_finite(l, value);
    emit_report_if(l, ir_not(l->ir, is_allowed), COURANT_REPORT_FAILURE, blamed_for(quantity, blame),
                   &message);
}

// A kernel with many more arrays than this spills its pointers, and its compile time grows faster than it
// does.
enum { MOST_STORES = 12 };

typedef LIST(IrSweep) Sweeps;

static IrSweep *sweep_over(Lowering *l, Sweeps *sweeps, CourantExtent extent) {
    EACH (sweep, *sweeps)
        if (extent_equals(&sweep->extent, &extent) && sweep->stores.count < MOST_STORES)
            return sweep;
    PUSH(l->arena, *sweeps, (IrSweep){.extent = extent});
    return &sweeps->items[sweeps->count - 1];
}

void compute_changes(Lowering *l, Changes *changes, const Span *blame) {
    Sweeps sweeps = {0};
    IrSetList sets = {0};
    EACH (change, *changes) {
        const Quantity *quantity = change->quantity;
        if (!quantity->place.is_placed) {
            change->home = (IrHome){.slot = ir_new_slot(l->ir)};
            PUSH(l->arena, sets, (IrSet){change->home.slot, change->value});
            continue;
        }
        change->home = (IrHome){.array = ir_new_array(l->ir, quantity->name)};
        IrSweep *sweep = sweep_over(l, &sweeps, own_extent(l, quantity->place.stagger));
        add_store(l, sweep, change->home.array, (Offset){0}, change->value);
        if (blame && !quantity->is_unwatched)
            sweep->stores.items[sweep->stores.count - 1].watch = watch_over(l, quantity, blame);
    }
    emit_sets(l, sets);
    EACH (sweep, sweeps)
        emit_sweep(l, *sweep);
    EACH (change, *changes)
        if (blame && !change->home.array && !change->quantity->is_unwatched)
            watch_number(l, change, blame);
}

static void note_other_state(void *context, const Term *term) {
    const Quantity **only = context;
    if (term->kind == TERM_QUANTITY && term->quantity->kind == QUANTITY_STATE && term->quantity != *only)
        *only = NULL;
}

// Whether a change to some other state may change what the walls fix.
static bool follows_others(Lowering *l, const Quantity *quantity) {
    const Quantity *only = quantity;
    Table seen = {0};
    EACH (condition, quantity->conditions) {
        if ((*condition)->where)
            term_walk(l->arena, &seen, (*condition)->where, note_other_state, (void *)&only);
        EACH (constraint, (*condition)->constraints)
            term_walk(l->arena, &seen, constraint->residual, note_other_state, (void *)&only);
    }
    return !only || pins_read_states(quantity);
}

// A pin that needs a solve waits until all that goes into it has its first value.
static bool awaits_first_values(const Lowering *l, const Quantity *quantity) {
    if (!l->started || !l->model->solves.count || !quantity->pins.count)
        return false;
    Reads reads = {.model = l->model, .depth = READS_THROUGH_SOLVES};
    EACH (pin, quantity->pins)
        reads_add(&reads, pin->value);
    bool needs_solve = false, lacks_input = false;
    EACH (input, l->model->quantities) {
        if ((*input)->kind != QUANTITY_STATE || !reads_quantity(reads, *input))
            continue;
        needs_solve |= (*input)->solved_by != NULL;
        lacks_input |= !table_get(l->started, &(*input)->id, sizeof(int));
    }
    return needs_solve && lacks_input;
}

void adopt_changes(Lowering *l, const Changes *changes) {
    Table changed = {0};
    bool changes_state = false;
    EACH (change, *changes) {
        l->homes[change->quantity->id] = change->home;
        table_add(l->arena, &changed, &change->quantity->id, sizeof(int));
        changes_state |= change->quantity->kind == QUANTITY_STATE;
    }
    forget(l);
    outdate_by_changes(l, changes);
    // A solve sets its own unknowns' fixed points, and need not be done for the sake of this.
    const QuantityList states = states_in_order_of_fixing(l);
    EACH (entry, states) {
        const Quantity *quantity = *entry;
        if (awaits_first_values(l, quantity) || (quantity->solved_by && !l->holds_solves))
            continue;
        if (table_get(&changed, &quantity->id, sizeof(int)) ||
            (changes_state && !l->making && follows_others(l, quantity))) {
            restore_fixed(l, quantity_supply(l, quantity));
            forget(l);
        }
    }
}

void commit(Lowering *l, const IrHome *destinations) {
    IrSetList sets = {0};
    spend(l->model->quantities.count);
    for (int id = 0; id < l->model->quantities.count; id++) {
        const IrHome current = l->homes[id];
        if (current.array != l->own[id].array)
            emit(l, (IrStmt){.kind = IR_SWAP, .array = destinations[id].array, .other = current.array});
        else if (current.slot != l->own[id].slot)
            PUSH(l->arena, sets, (IrSet){destinations[id].slot, read_home(l, current)});
        l->homes[id] = l->own[id];
    }
    emit_sets(l, sets);
    forget(l);
}

// ---- First values ----

typedef struct Start {
    Lowering *l;
    Table seen_terms, seen_quantities, started;
} Start;

static void start_quantity(Start *start, const Quantity *quantity);

// Reading what is solved for solves for it, from the first values of all that its equations read.
static void start_inputs(Start *start, const Term *reader) {
    Lowering *l = start->l;
    const Reads reads = solve_reads(l->model, reader->quantity->solved_by, READS_THROUGH_SOLVES);
    EACH (entry, l->model->quantities) {
        const Quantity *input = *entry;
        if (input->kind != QUANTITY_STATE || !reads_quantity(reads, input))
            continue;
        start_quantity(start, input);
        if (!table_get(&start->started, &input->id, sizeof(int)) && input->definition->traits & READS_STATE &&
            reads_answer(term_reads(l->model, input->definition, READS_DIRECTLY),
                         reader->quantity->solved_by))
            diagnose(l->diagnostics, SEVERITY_ERROR, input->declared,
                     "the first value of '%s' needs '%s', which is solved for from it; assign it in 'at "
                     "start' instead",
                     input->name, reader->quantity->name);
    }
}

// A first value may read a field at a wall, so the states in that wall's conditions come before it too.
static void start_sources(void *context, const Term *term) {
    Start *start = context;
    if (term->kind != TERM_QUANTITY)
        return;
    start_quantity(start, term->quantity);
    if (term->quantity->solved_by)
        start_inputs(start, term);
    EACH (pin, term->quantity->pins)
        term_walk(start->l->arena, &start->seen_terms, pin->value, start_sources, start);
    EACH (condition, term->quantity->conditions) {
        if ((*condition)->where)
            term_walk(start->l->arena, &start->seen_terms, (*condition)->where, start_sources, start);
        EACH (constraint, (*condition)->constraints)
            term_walk(start->l->arena, &start->seen_terms, constraint->residual, start_sources, start);
    }
}

static void start_quantity(Start *start, const Quantity *quantity) {
    Lowering *l = start->l;
    if (quantity->kind != QUANTITY_STATE ||
        !table_add(l->arena, &start->seen_quantities, &quantity->id, sizeof(int)))
        return;
    term_walk(l->arena, &(Table){0}, quantity->definition, start_sources, start);
    const At at = at_quantity(l, quantity);
    Changes changes = {0};
    add_change(l, &changes, quantity,
               unless_absent(l, quantity, lower_term(l, quantity->definition, at), ir_number(l->ir, 0)));
    compute_changes(l, &changes, &quantity->declared);
    table_add(l->arena, &start->started, &quantity->id, sizeof(int));
    l->started = &start->started;
    adopt_changes(l, &changes);
    l->started = NULL;
    commit(l, l->own);
}

void lower_first_values_in(Lowering *l, const Term *term) {
    term_walk(l->arena, &(Table){0}, term, start_sources, &(Start){.l = l});
}

void lower_first_values(Lowering *l) {
    Start start = {.l = l};
    EACH (quantity, l->model->quantities)
        start_quantity(&start, *quantity);
}
