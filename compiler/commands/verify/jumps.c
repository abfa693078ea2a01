#include "compiler/commands/verify/jumps.h"

#include <math.h>

#include "compiler/commands/verify/blocks.h"

enum { SAMPLES = 2048, BISECTIONS = 40, MOST_JUMPS = 32, CANDIDATES = 64 };

static const double much_better = 16;
static const double on_face = 1e-6; // cells

typedef struct Search {
    const Grid *grid;
    Arena *arena;
    unsigned *axes; // by term: those whose coordinates it reads
    Jumps jumps;
} Search;

static double value_along(const Search *search, const Term *term, Plane plane) {
    const Axis *axis = &search->grid->axes[plane.axis];
    double position[COURANT_MAX_AXES] = {0};
    position[plane.axis] = axis_coordinate(axis, plane.share * axis->cells->value);
    return term_value_at(term, position);
}

static void scan(Search *search, const Term *term, int axis) {
    for (int i = 0; i + 1 < SAMPLES && search->jumps.count < MOST_JUMPS; i++) {
        Plane low = {axis, (i + 0.5) / SAMPLES};
        Plane high = {axis, (i + 1.5) / SAMPLES};
        const double before = value_along(search, term, low);
        if (!(fabs(value_along(search, term, high) - before) > 0))
            continue;
        for (int k = 0; k < BISECTIONS; k++) {
            const Plane middle = {axis, (low.share + high.share) / 2};
            *(value_along(search, term, middle) == before ? &low : &high) = middle;
        }
        PUSH(search->arena, search->jumps, high);
    }
}

static bool is_stepped(Operation op) {
    return op == OP_LESS || op == OP_AT_MOST || op == OP_FLOOR || op == OP_CEIL || op == OP_ROUND;
}

static void look_at(void *context, const Term *term) {
    Search *search = context;
    unsigned axes = term->kind == TERM_COORDINATE ? axis_bit(term->axis) : 0;
    for (int i = 0; i < term->arity; i++)
        axes |= search->axes[term->arguments[i]->id];
    search->axes[term->id] = axes;
    if (term->kind != TERM_OPERATION || !is_stepped(term->op) || !term_is_formula(term) ||
        term->is_from_library)
        return;
    for (int axis = 0; axis < search->grid->axis_count; axis++)
        if (axes == axis_bit(axis))
            scan(search, term, axis);
}

Jumps jumps_find(Model *model) {
    Arena *arena = model->terms.arena;
    Search search = {&model->grid, arena, .axes = NEW_ARRAY(arena, unsigned, model->terms.count + 1)};
    blocks_walk_terms(model, look_at, &search);
    return search.jumps;
}

double jump_offset(const Grid *grid, Plane jump, Cells cells) {
    const int count = cells.along[jump.axis];
    return fabs(remainder(jump.share * count, 1)) * grid->axes[jump.axis].cells->value / count;
}

static double worst_offset(const Jumps *jumps, const Grid *grid, Cells cells) {
    double worst = 0;
    EACH (jump, *jumps)
        worst = fmax(worst, jump_offset(grid, *jump, cells));
    return worst;
}

Cells jumps_fit(const Jumps *jumps, const Grid *grid, Cells usual, double leeway) {
    const double enough = on_face + (worst_offset(jumps, grid, grids_own(grid)) / much_better);
    const double factor = 1 / grids_spacing(grid, usual);
    Cells best = usual;
    for (int i = 1; i <= CANDIDATES && worst_offset(jumps, grid, best) > enough; i++) {
        const Cells cells = grids_scale(grid, factor * pow(leeway, (i % 2 ? -i : i) / (double)CANDIDATES), 1);
        if (worst_offset(jumps, grid, cells) + on_face < worst_offset(jumps, grid, best))
            best = cells;
    }
    return best;
}
