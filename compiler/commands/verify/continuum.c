#include "compiler/commands/verify/continuum.h"

#include "compiler/commands/verify/blocks.h"

// Each span has a source if the model has such a term.
typedef struct Uses {
    const Model *model;
    bool has_grid_values, has_mesh_derivative;
    Span mesh_elements; // one by one, and not through operators and integrals
    Span seeds_meet;    // each other, or other particles
    Span counted_reach_grid;
} Uses;

bool set_follows_cells(const Model *model, int set) {
    if (set < COURANT_FIRST_OWN_SET)
        return true;
    const ElementSet *elements = &model->sets.items[set];
    return elements->end_count ? set_follows_cells(model, elements->base) : elements->per_cell != NULL;
}

static bool is_of_mesh(int set) {
    return set != COURANT_GRID && set < COURANT_FIRST_OWN_SET;
}

static bool reads_mesh_elements(const Term *term) {
    const int set = courant_set_of(term->stagger), home = courant_set_of(term->place.stagger);
    switch (term->kind) {
    case TERM_INDEX: return is_of_mesh(set);
    case TERM_GEOMETRY: return is_of_mesh(set) && term->count < GEOMETRY_NORMAL;
    case TERM_STORED: return term->site && is_of_mesh(set) && set != COURANT_VERTICES;
    case TERM_GRADIENT: return is_of_mesh(set) && !term->is_quadrature;
    case TERM_NEAR: return is_of_mesh(set) || is_of_mesh(home);
    default: return term->counts_elements && is_of_mesh(set);
    }
}

static bool has_grid_values(const Term *term) {
    if (term->kind == TERM_QUANTITY)
        return quantity_is_stored(term->quantity) && term->place.is_placed &&
               !courant_set_of(term->place.stagger);
    return term->kind == TERM_SAMPLE || term->kind == TERM_DERIVATIVE ||
           ((term->kind == TERM_REDUCE || term->kind == TERM_NEAR) && !courant_set_of(term->stagger));
}

static void note_search(Uses *uses, const Term *search) {
    const int found = courant_set_of(search->stagger), home = courant_set_of(search->place.stagger);
    const bool is_from_grid = search->place.is_placed && !home;
    uses->has_grid_values |= is_from_grid;
    if (found && home && (set_follows_cells(uses->model, found) || set_follows_cells(uses->model, home)))
        note_first(&uses->seeds_meet, search->span);
    if (is_from_grid && !set_follows_cells(uses->model, found))
        note_first(&uses->counted_reach_grid, search->span);
}

static void note_use(void *context, const Term *term) {
    Uses *uses = context;
    uses->has_grid_values |= has_grid_values(term);
    uses->has_mesh_derivative |= term->is_rise;
    if (reads_mesh_elements(term))
        note_first(&uses->mesh_elements, term->span);
    if (term->kind == TERM_NEAR)
        note_search(uses, term);
}

static Uses uses_of(Model *model) {
    Uses uses = {.model = model};
    for (int set = COURANT_FIRST_OWN_SET; set < model->sets.count; set++) {
        const ElementSet *links = &model->sets.items[set];
        if (links->end_count && set_follows_cells(model, set))
            note_first(links->base == COURANT_VERTICES ? &uses.mesh_elements : &uses.seeds_meet, links->span);
    }
    EACH (state, model->quantities)
        uses.has_grid_values |= (*state)->kind == QUANTITY_STATE && (*state)->place.is_placed &&
                                !courant_set_of((*state)->place.stagger);
    blocks_walk_terms(model, note_use, &uses);
    return uses;
}

static Continuum of_mesh(Arena *arena, const Uses *uses) {
    if (!uses->mesh_elements.source)
        return (Continuum){.has_cells = true,
                           .obstacle = uses->model->mesh.kind == COURANT_MESH_FILE
                                           ? "the mesh comes from a file, which has no finer one"
                                           : NULL};
    const char *why = at_line(arena, uses->mesh_elements,
                              "is written for the mesh's own elements, so a finer mesh may be another model");
    return uses->has_mesh_derivative ? (Continuum){.has_cells = true, .obstacle = why}
                                     : (Continuum){.reason = why};
}

static Continuum of_grid(Arena *arena, const Uses *uses) {
    if (!uses->has_grid_values)
        return (Continuum){.reason = "it holds no values"};
    Continuum continuum = {.has_cells = true};
    if (uses->seeds_meet.source)
        continuum.obstacle =
            at_line(arena, uses->seeds_meet,
                    "joins particles that are seeded per cell, so more of them may be another model");
    else if (uses->counted_reach_grid.source)
        continuum.obstacle =
            at_line(arena, uses->counted_reach_grid,
                    "takes a fixed count of particles to the grid, and finer cells would get fewer each");
    return continuum;
}

Continuum continuum_of(Model *model) {
    if (!model->sets.count || !(model->mesh.kind || model->grid.axis_count))
        return (Continuum){.has_cells = model->grid.axis_count > 0};
    const Uses uses = uses_of(model);
    return (model->mesh.kind ? of_mesh : of_grid)(model->terms.arena, &uses);
}
