#include "compiler/commands/verify/variant.h"

#include <string.h>

#include "compiler/commands/verify/blocks.h"
#include "compiler/commands/verify/meshes.h"
#include "compiler/model/silence.h"

bool variant_equals(const Variant *a, const Variant *b) {
    return memcmp(&a->cells, &b->cells, sizeof a->cells) == 0 && a->splits == b->splits &&
           a->guide == b->guide && a->shortening == b->shortening && a->step == b->step &&
           a->tolerance == b->tolerance && a->is_precise == b->is_precise;
}

// A solver that was named for a few iterations, or for a rough answer, may never reach a fine one.
static void tighten(void *is_precise, Solve *solve) {
    const bool is_loose =
        solve->iterations || (solve->tolerance && solve->tolerance->value > SOLVES_TOLERANCE);
    if (!*(const bool *)is_precise || !is_loose)
        return;
    solve->tolerance = solve->iterations = NULL;
    if (solve->solver == COURANT_SOLVER_JACOBI)
        solve->solver = COURANT_SOLVER_CHOSEN;
}

// Computed steps land on triggers, so those that are left with nothing to do must go.
static void land_on_events(Model *model) {
    int kept = 0;
    EACH (trigger, model->triggers)
        if (trigger->body.count)
            model->triggers.items[kept++] = *trigger;
    model->triggers.count = kept;
    model->schedule.stepping = COURANT_STEPS_COMPUTED;
}

const char *variant_name(Arena *arena, const Model *model, const Variant *variant) {
    return model->mesh.kind ? meshes_name(arena, &model->mesh, variant->splits)
                            : grids_name(arena, &model->grid, variant->cells);
}

const char *variant_cells(Arena *arena, const Model *model, const Variant *variant) {
    return arena_format(arena, "%s%s", variant_name(arena, model, variant),
                        model->mesh.kind == COURANT_MESH_SPHERE ? "" : " cells");
}

void variant_apply(const Variant *variant, const Outline *outline, Model *model) {
    Schedule *schedule = &model->schedule;
    bool is_precise = variant->is_precise;
    model_silence(model);
    blocks_visit(model, &(BlockVisitor){NULL, tighten, &is_precise});
    if (variant->splits > 1)
        meshes_split(model, variant->splits);
    if (variant->step > 0)
        schedule->step = term_number(&model->terms, variant->step / variant->shortening);
    schedule->tolerance = term_number(&model->terms, variant->tolerance);
    if (schedule->absolute)
        schedule->absolute =
            term_number(&model->terms, schedule->absolute->value * (variant->tolerance / outline->tolerance));
    model->single_precision &= !is_precise;
    if (is_precise && outline->has_missed_events)
        land_on_events(model);
}
