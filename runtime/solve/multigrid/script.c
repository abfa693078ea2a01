#include "runtime/solve/multigrid/script.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/solve/multigrid/cycle.h"

_Static_assert(SCRIPT_FIELDS - MOST_FIELDS == 0, "the kernels have room for every field");

enum { MOST_COLOURS = 3 }; // along one axis

// Where a level's arrays and tables are.
typedef struct Storey {
    const Level *level;
    struct Storey *next;
    int equation;
    Sheet values[MOST_FIELDS], sources[MOST_FIELDS], first_values[MOST_FIELDS];
    int restrictions[AXES], interpolations[AXES]; // the first of their blends
    Sheet restriction_weights[AXES][MOST_FIELDS][ENDS], interpolation_weights[AXES][MOST_FIELDS][ENDS];
} Storey;

typedef struct Writer {
    Script script;
    const Hierarchy *hierarchy;
    bool inverts_on_host;
    int scratch[2]; // each as large as an array of the finest level
} Writer;

static void push(Writer *w, GrowingList *list, const void *item, size_t size) {
    if (list->count == list->capacity) {
        void *grown = realloc(list->items, ((2 * list->capacity) + 64) * size);
        w->script.lacks_memory |= !grown;
        if (!grown)
            return;
        *list = (GrowingList){grown, list->count, (2 * list->capacity) + 64};
    }
    memcpy((char *)list->items + (list->count++ * size), item, size);
}

// ---- The pool ----

static Sheet sheet_at(int64_t origin, const Shape *shape) {
    return (Sheet){(int)origin, (int)shape->stride[Y], (int)shape->stride[Z]};
}

// A copy of `array`, or zeros if that is null.
static Sheet add_sheet(Writer *w, const Shape *shape, const float *array) {
    const int64_t place = w->script.pool_size, lead = shape_lead(shape), count = shape_size(shape);
    if (array)
        push(w, &w->script.uploads, &(Upload){array - lead, place, count}, sizeof(Upload));
    w->script.pool_size += count;
    return sheet_at(place + lead, shape);
}

// ---- Equations ----

typedef struct BlockPlaces {
    int entries[ENTRIES], sums;
} BlockPlaces;

// A mirrored entry is a view of its opposite, on the device as on the host.
static BlockPlaces add_block(Writer *w, const Level *level, const Block *block) {
    const Shape *shape = &level->stencil.shape;
    BlockPlaces places = {.sums = NOWHERE};
    for (int entry = ENTRIES - 1; entry >= 0; entry--) {
        const int opposite = entry_opposite(entry);
        if (block_stores(block, entry))
            places.entries[entry] = add_sheet(w, shape, block->entries[entry]).origin;
        else if (block->entries[entry])
            places.entries[entry] =
                (int)(places.entries[opposite] + (block->entries[entry] - block->entries[opposite]));
        else
            places.entries[entry] = NOWHERE;
    }
    if (block->sums && cycle_visits(level) > 1)
        places.sums = add_sheet(w, shape, block->sums).origin;
    return places;
}

static void add_term(Writer *w, Terms *terms, int weight, Sheet values, int entry) {
    if (weight == NOWHERE)
        return;
    const Term term = {
        weight, values.origin, {entry_offset(entry, X), entry_offset(entry, Y), entry_offset(entry, Z)}};
    if (terms->count++ == 0)
        terms->first = (int)w->script.terms.count;
    push(w, &w->script.terms, &term, sizeof term);
}

static void add_coefficients(Writer *w, const Storey *storey, int row, FieldEquation *equation) {
    const Level *level = storey->level;
    const int count = level->stencil.field_count;
    BlockPlaces places[MOST_FIELDS];
    for (int column = 0; column < count; column++) {
        places[column] = add_block(w, level, stencil_block(&level->stencil, row, column));
        equation->inverses[column] =
            add_sheet(w, &level->stencil.shape, level->fields[row].inverses[column]).origin;
        for (int entry = 0; entry < ENTRIES; entry++)
            if (entry != CENTRE)
                add_term(w, &equation->links, places[column].entries[entry], storey->values[column], entry);
    }
    for (int column = 0; column < count; column++)
        add_term(w, &equation->centres, places[column].entries[CENTRE], storey->values[column], CENTRE);
    for (int column = 0; column < count; column++)
        add_term(w, &equation->sums, places[column].sums, storey->values[column], CENTRE);
}

static void add_equations(Writer *w, Storey *storey) {
    const Level *level = storey->level;
    for (int field = 0; field < level->stencil.field_count; field++) {
        storey->values[field] = add_sheet(w, &level->stencil.shape, NULL);
        storey->sources[field] = add_sheet(w, &level->stencil.shape, NULL);
        if (cycle_visits(level) > 1)
            storey->first_values[field] = add_sheet(w, &level->stencil.shape, NULL);
    }
    storey->equation = (int)w->script.equations.count;
    for (int field = 0; field < level->stencil.field_count; field++) {
        FieldEquation equation = {.values = storey->values[field].origin,
                                  .source = storey->sources[field].origin};
        if (!cycle_eliminates(w->hierarchy, level))
            add_coefficients(w, storey, field, &equation);
        push(w, &w->script.equations, &equation, sizeof equation);
    }
}

// ---- Blends ----

// Weights lie at the dropped points along X, and at the gaps along the other axes.
static int weight_index(const Weights *weights, int64_t gap, int64_t dropped) {
    return (int)(weights->axis == X ? dropped : gap);
}

static Blend restriction_of(const Weights *weights, int64_t rank) {
    Blend blend = {.whole = (int)weights->thinning.kept[rank]};
    for (int end = LOW; end < ENDS; end++) {
        const int64_t dropped = thinning_gap(&weights->thinning, rank + end);
        blend.ends[end] = dropped == EMPTY_GAP ? NOWHERE : (int)dropped;
        blend.weights[end] = weight_index(weights, rank + end, dropped);
    }
    return blend;
}

static Blend interpolation_of(const Weights *weights, int64_t index) {
    const Thinning *thinning = &weights->thinning;
    const int rank = (int)thinning->ranks[index];
    if (thinning->is_kept[index] != 0)
        return (Blend){.whole = rank, .ends = {NOWHERE, NOWHERE}};
    const int beyond = thinning->is_periodic ? 0 : NOWHERE, weight = weight_index(weights, rank, index);
    return (Blend){NOWHERE, {rank - 1, rank < thinning->kept_count ? rank : beyond}, {weight, weight}};
}

static int add_blends(Writer *w, const Weights *weights, Blend (*blend_of)(const Weights *, int64_t),
                      int64_t count) {
    const int first = (int)w->script.blends.count;
    for (int64_t i = 0; i < count; i++) {
        const Blend blend = blend_of(weights, i);
        push(w, &w->script.blends, &blend, sizeof blend);
    }
    return first;
}

static void add_weights(Writer *w, Storey *storey, int axis) {
    const Weights *weights = &storey->level->weights[axis];
    storey->restrictions[axis] = add_blends(w, weights, restriction_of, weights->thinning.kept_count);
    storey->interpolations[axis] = add_blends(w, weights, interpolation_of, weights->thinning.length);
    if (thinning_is_idle(&weights->thinning))
        return;
    for (int field = 0; field < storey->level->stencil.field_count; field++)
        for (int end = LOW; end < ENDS; end++) {
            const FieldWeights *own = &weights->fields[field];
            const Sheet sheet = add_sheet(w, &weights->shape, own->interpolation[end]);
            storey->interpolation_weights[axis][field][end] = sheet;
            // A dropped point gives to a neighbour by the weight of its end that faces that neighbour.
            storey->restriction_weights[axis][field][HIGH - end] =
                own->restriction[end] == own->interpolation[end]
                    ? sheet
                    : add_sheet(w, &weights->shape, own->restriction[end]);
        }
}

// ---- Passes ----

// Over all the points of the level.
static ScriptPass pass_on(const Storey *storey, int kind) {
    const Stencil *stencil = &storey->level->stencil;
    ScriptPass pass = {.kind = kind,
                       .spacing = 1,
                       .to = storey->values[0],
                       .equation = storey->equation,
                       .field_count = stencil->field_count};
    for (int axis = X; axis < AXES; axis++) {
        pass.count[axis] = pass.lengths[axis] = (int)stencil->shape.length[axis];
        pass.periods[axis] = stencil->shape.is_periodic[axis] ? pass.lengths[axis] : 0;
    }
    return pass;
}

static void add_pass(Writer *w, ScriptPass pass) {
    push(w, &w->script.passes, &pass, sizeof pass);
}

// Clears `to` if `from` is null.
static void add_moves(Writer *w, const Storey *storey, const Sheet *to, const Sheet *from, bool adds) {
    ScriptPass pass = pass_on(storey, PASS_MOVE);
    for (int field = 0; field < pass.field_count; field++) {
        pass.to = to[field];
        pass.from = from ? from[field] : (Sheet){.origin = NOWHERE};
        pass.adds = adds;
        add_pass(w, pass);
    }
}

// The colours are the even indices, the last if it meets the first across a seam, and the odd ones.
static void choose_colour(ScriptPass *pass, int axis, int colour) {
    const int length = pass->lengths[axis], has_seam = pass->periods[axis] % 2;
    pass->first[axis] = (const int[MOST_COLOURS]){0, length - 1, 1}[colour];
    pass->count[axis] =
        (const int[MOST_COLOURS]){((length + 1) / 2) - has_seam, has_seam, length / 2}[colour];
}

static void add_sweeps(Writer *w, const Storey *storey, bool is_backward) {
    enum { COLOURS = MOST_COLOURS * MOST_COLOURS * MOST_COLOURS };
    ScriptPass pass = pass_on(storey, PASS_RELAX);
    pass.spacing = 2;
    for (int n = 0; n < CYCLE_SWEEPS * COLOURS; n++) {
        int colour = is_backward ? COLOURS - 1 - (n % COLOURS) : n % COLOURS;
        for (int axis = X; axis < AXES; axis++, colour /= MOST_COLOURS)
            choose_colour(&pass, axis, colour % MOST_COLOURS);
        if (pass.count[X] && pass.count[Y] && pass.count[Z])
            add_pass(w, pass);
    }
}

// Between two axes, the values lie in the scratch that does not hold `from`, with the finer level's strides.
static Sheet other_scratch(const Writer *w, const Storey *storey, Sheet from) {
    return sheet_at(w->scratch[from.origin == w->scratch[0]], &storey->level->stencil.shape);
}

// The axes that a level thins, from X to Z. If there are none, X stands for a copy.
static int list_axes(const Level *level, int axes[AXES]) {
    int count = 0;
    for (int axis = X; axis < AXES; axis++)
        if (!thinning_is_idle(&level->weights[axis].thinning))
            axes[count++] = axis;
    axes[0] = count ? axes[0] : X;
    return count ? count : 1;
}

static void add_restriction(Writer *w, const Storey *storey, int field) {
    int axes[AXES] = {0};
    ScriptPass pass = pass_on(storey, PASS_RESIDUAL);
    pass.field = field;
    pass.to.origin = w->scratch[0];
    add_pass(w, pass);
    pass.kind = PASS_TRANSFER;
    for (int n = list_axes(storey->level, axes) - 1; n >= 0; n--) {
        pass.axis = axes[n];
        pass.from = pass.to;
        pass.to = n == 0 ? storey->next->sources[field] : other_scratch(w, storey, pass.from);
        pass.count[pass.axis] = (int)storey->level->weights[pass.axis].thinning.kept_count;
        pass.blend = storey->restrictions[pass.axis];
        memcpy(pass.weights, storey->restriction_weights[pass.axis][field], sizeof pass.weights);
        add_pass(w, pass);
    }
}

static void add_interpolation(Writer *w, const Storey *storey, int field) {
    int axes[AXES] = {0};
    const int count = list_axes(storey->level, axes);
    ScriptPass pass = pass_on(storey->next, PASS_TRANSFER);
    pass.to = storey->next->values[field];
    for (int n = 0; n < count; n++) {
        pass.axis = axes[n];
        pass.adds = n == count - 1;
        pass.from = pass.to;
        pass.to = pass.adds ? storey->values[field] : other_scratch(w, storey, pass.from);
        pass.count[pass.axis] = (int)storey->level->stencil.shape.length[pass.axis];
        pass.blend = storey->interpolations[pass.axis];
        memcpy(pass.weights, storey->interpolation_weights[pass.axis][field], sizeof pass.weights);
        add_pass(w, pass);
    }
}

static void add_elimination(Writer *w, const Storey *storey) {
    ScriptPass pass = pass_on(storey, w->inverts_on_host ? PASS_ON_HOST : PASS_INVERT);
    pass.count[X] = (int)w->hierarchy->band.order.count;
    pass.count[Y] = pass.count[Z] = 1;
    add_pass(w, pass);
}

static void add_visits(Writer *w, const Storey *storey);

// From the level's sources to its values.
static void add_visit(Writer *w, const Storey *storey) {
    if (cycle_eliminates(w->hierarchy, storey->level)) {
        add_elimination(w, storey);
        return;
    }
    const int count = storey->level->stencil.field_count;
    add_moves(w, storey, storey->values, NULL, false);
    add_sweeps(w, storey, false);
    if (storey->next) {
        for (int field = 0; field < count; field++)
            add_restriction(w, storey, field);
        add_visits(w, storey->next);
        for (int field = 0; field < count; field++)
            add_interpolation(w, storey, field);
    }
    add_sweeps(w, storey, true);
}

static void add_visits(Writer *w, const Storey *storey) {
    add_visit(w, storey);
    if (cycle_visits(storey->level) == 1)
        return;
    add_pass(w, pass_on(storey, PASS_DEDUCT));
    add_moves(w, storey, storey->first_values, storey->values, false);
    add_visit(w, storey);
    add_moves(w, storey, storey->values, storey->first_values, true);
}

// ---- The whole ----

static void add_storeys(Writer *w, Storey *storeys) {
    const Hierarchy *hierarchy = w->hierarchy;
    const Shape *finest = &hierarchy->finest->stencil.shape;
    for (int i = 0; i < 2; i++)
        w->scratch[i] = add_sheet(w, finest, NULL).origin;
    for (int field = 0; field < hierarchy->fields.count; field++) {
        const float *factors = hierarchy->jacobian.volumes[field].factors;
        w->script.volumes[field] = factors ? add_sheet(w, finest, factors).origin : NOWHERE;
    }
    Storey *storey = storeys;
    for (const Level *level = hierarchy->finest; level; level = level->next, storey++) {
        *storey = (Storey){.level = level, .next = level->next ? storey + 1 : NULL};
        add_equations(w, storey);
        for (int axis = X; level->next && axis < AXES; axis++)
            add_weights(w, storey, axis);
        w->script.coarsest = level;
        w->script.coarsest_equation = storey->equation;
    }
}

Script script_write(const Hierarchy *hierarchy, bool inverts_on_host) {
    size_t level_count = 1;
    for (const Level *level = hierarchy->finest; level->next; level = level->next)
        level_count++;
    Storey *storeys = calloc(level_count, sizeof *storeys);
    Writer w = {
        .script = {.lacks_memory = !storeys}, .hierarchy = hierarchy, .inverts_on_host = inverts_on_host};
    if (storeys) {
        add_storeys(&w, storeys);
        add_visits(&w, storeys);
    }
    free(storeys);
    return w.script;
}

void script_free(Script *script) {
    free(script->passes.items);
    free(script->equations.items);
    free(script->terms.items);
    free(script->blends.items);
    free(script->uploads.items);
}
