#include "compiler/commands/verify/study.h"

#include <math.h>

#include "compiler/commands/verify/blocks.h"
#include "compiler/commands/verify/meshes.h"

// Work is counted in steps of one point, not timed, so that a study repeats exactly. These take some seconds.
static const double affordable_work = 1e9, affordable_points = 3e5;
static const double work_of_solves = 10, points_of_overhead = 100;

static const double least_tolerance = 1e-13, steady_tightening = 100;
static const double leeway = 0.15;   // the power of the refinement by which a grid may move, to meet jumps
static const double patience = 1000; // times as long as the model's own run
static const double blow_up = 100;   // times the size of the model's own answer

enum { MOST_HALVINGS = 4, MOST_RETRIES = 2, LEAST_CELLS_TO_HALVE = 12, MESH_ORDER = 2 };

static const Grid *grid_of(const Study *study) {
    return &study->bench.outline.model->grid;
}

static const Schedule *schedule_of(const Study *study) {
    return &study->bench.outline.model->schedule;
}

static const MeshPlan *mesh_of(const Study *study) {
    return &study->bench.outline.model->mesh;
}

// ---- Single runs ----

static const char *describe(const Study *study, const Variant *variant) {
    Arena *arena = study->bench.arena;
    if (!study->written)
        return "the model as it is written";
    if (!study->precise)
        return arena_format(arena, "without %s", outline_other_errors(arena, &study->bench.outline));
    const Outline *outline = &study->bench.outline;
    const char *text = outline_names_cells(outline) ? variant_cells(arena, outline->model, variant) : "";
    const char *comma = *text ? ", " : "";
    if (variant->step > 0)
        return arena_format(arena, "%s%sstep %.4g", text, comma, variant->step / variant->shortening);
    if (variant->shortening > 1)
        return arena_format(arena, "%s%ssteps %.3g times shorter", text, comma, variant->shortening);
    return text;
}

// A finer run may miss the `stop` that ends the model's own.
static double deadline_of(const Study *study) {
    const Schedule *schedule = schedule_of(study);
    if (!study->written || isfinite(schedule->end->value) || schedule->until_steady)
        return INFINITY;
    return study->written->end + (patience * (study->written->end - schedule->start->value));
}

static const Trial *run_with(Study *study, Warnings warnings, Variant variant) {
    EACH (known, study->trials)
        if (variant_equals(&(*known)->variant, &variant))
            return *known;
    Trial *trial = NEW(study->bench.arena, Trial);
    *trial = (Trial){.variant = variant,
                     .subjects = subjects_on(study->bench.arena, &study->chosen, variant.cells, NULL),
                     .deadline = deadline_of(study),
                     .warnings = warnings};
    PUSH(study->bench.arena, study->trials, trial);
    trial->title =
        arena_format(study->bench.arena, "run %d: %s", study->trials.count, describe(study, &variant));
    if (study->is_interrupted)
        trial->status = STATUS_INTERRUPTED;
    else
        trial_perform(&study->bench, trial);
    study->is_interrupted = trial->status == STATUS_INTERRUPTED;
    return trial;
}

static const Trial *run(Study *study, Variant variant) {
    return run_with(study, study->written ? WARNINGS_IGNORED : WARNINGS_SHOWN, variant);
}

static void open_ladder(const Study *study, Ladder *ladder, const Trial *own, int order) {
    ladder->own = rung_of(study->bench.arena, own, 1, study->subjects);
    ladder->order = order;
    ladder->usual.subjects = study->subjects;
}

static void give_up(const Study *study, Ladder *ladder, const Trial *failed) {
    trial_show_failure(failed);
    *ladder =
        (Ladder){.obstacle = arena_format(study->bench.arena, "the run %s%s failed",
                                          study->precise ? "with " : "", describe(study, &failed->variant))};
}

static double points_of(const Study *study) {
    return fmax((double)study->written->subjects.length, study->written->largest_set);
}

static double work_of(const Study *study) {
    return (points_of(study) + points_of_overhead) *
           (1 + study->precise->steps + (work_of_solves * study->precise->solver_work));
}

static bool any_estimate(const Study *study, Cause cause, bool (*is_so)(const Estimate *estimate)) {
    for (int subject = 0; subject < study->chosen.list.count; subject++) {
        const Estimate estimate = ladder_estimate(&study->ladders[cause], &study->bench.outline, subject);
        if (is_so(&estimate))
            return true;
    }
    return false;
}

// ---- Precision ----

static double tightened(double tolerance, double factor, double least) {
    return fmin(tolerance, fmax(least, tolerance / factor));
}

static void remove_other_errors(Study *study) {
    Ladder *ladder = &study->ladders[CAUSE_OTHER];
    Variant variant = study->written->variant;
    variant.is_precise = outline_other_errors(study->bench.arena, &study->bench.outline) != NULL;
    if (schedule_of(study)->until_steady)
        variant.tolerance = tightened(variant.tolerance, steady_tightening, 10 * SOLVES_TOLERANCE);
    const Trial *precise = run(study, variant);
    if (precise->status) {
        give_up(study, ladder, precise);
    } else if (variant.is_precise) {
        open_ladder(study, ladder, study->written, 0);
        comparison_add(study->bench.arena, &ladder->usual, precise, 0);
    }
    study->precise = precise->status ? study->written : precise;
}

// An adaptive method must not undo shorter steps, by a lower order or by solving its stages no better. Its
// tolerance is made to suit steps that are `accuracy` times shorter.
static Variant with_shorter_steps(const Study *study, double shortening, double accuracy) {
    const Schedule *schedule = schedule_of(study);
    Variant variant = study->precise->variant;
    variant.shortening = shortening;
    if (shortening > 1) // or a run of less than one step would not change
        variant.step = fmin(variant.step, schedule->end->value - schedule->start->value);
    if (schedule->stepping > COURANT_STEPS_CONSTANT)
        variant.guide = &study->precise->strides;
    if (study->bench.outline.adapts && !schedule->until_steady) {
        const int power = schedule->method->error_order > 1 ? schedule->method->error_order : 4;
        variant.tolerance = tightened(variant.tolerance, pow(accuracy, power), least_tolerance);
    }
    return variant;
}

// ---- Steps ----

static bool is_doubtful(const Estimate *estimate) {
    return estimate->finding >= FINDING_ROUGH;
}

// While the three latest runs leave a doubt and more cost little, the ladder moves on.
static void refine_steps(Study *study) {
    const Outline *outline = &study->bench.outline;
    Ladder *ladder = &study->ladders[CAUSE_STEPS];
    if (outline->draws_in_steps.source)
        ladder->obstacle = at_line(study->bench.arena, outline->draws_in_steps,
                                   "draws other random numbers for other steps");
    else if (outline->iterates.source)
        ladder->obstacle =
            at_line(study->bench.arena, outline->iterates,
                    "is in a step that reads neither dt nor t, and so has no length to shorten");
    if (ladder->obstacle)
        return;
    open_ladder(study, ladder, study->precise, outline->time_order);
    comparison_add(study->bench.arena, &ladder->usual, study->precise, 1);
    for (int halvings = 1; halvings <= MOST_HALVINGS; halvings++) {
        const double shortening = ldexp(1, halvings);
        if (halvings >= LEVELS && (4 * shortening * work_of(study) > affordable_work ||
                                   !any_estimate(study, CAUSE_STEPS, is_doubtful)))
            return;
        const Trial *trial = run(study, with_shorter_steps(study, shortening, shortening));
        if (trial->status && halvings < LEVELS)
            give_up(study, ladder, trial);
        if (trial->status)
            return;
        const Rung *last = &ladder->usual.rungs[LEVELS - 1];
        // A tighter tolerance may do more than halve the steps.
        const double share = outline->adapts && !outline->can_stop && !schedule_of(study)->until_steady
                                 ? fmin(0.5, last->trial->steps / trial->steps)
                                 : 0.5;
        comparison_add(study->bench.arena, &ladder->usual, trial, share * last->spacing);
    }
}

// ---- Steps that are stable on finer cells ----

static bool gives_step(const Study *study) {
    return study->bench.outline.has_steps && schedule_of(study)->step &&
           !study->bench.outline.iterates.source;
}

static double guess_shortening(const Study *study, Cells cells, int splits) {
    const Grid *grid = grid_of(study);
    const double ratio = mesh_of(study)->kind
                             ? splits
                             : grids_least_width(grid, grids_own(grid)) / grids_least_width(grid, cells);
    return fmax(1, round(16 * pow(ratio, study->bench.outline.stiffness)) / 16);
}

// Of a constant step, as the model would have it on these cells.
static double own_shortening(const Study *study, Cells cells) {
    if (mesh_of(study)->kind || !gives_step(study) || schedule_of(study)->stepping != COURANT_STEPS_CONSTANT)
        return 1;
    Request request = study->bench.request;
    request.overrides.cells = cells.along;
    request.is_mute = true;
    Compilation finer;
    if (compile(study->bench.arena, &request, &finer))
        return 1;
    return round(1024 * schedule_of(study)->step->value / finer.model->schedule.step->value) / 1024;
}

static bool seems_unstable(const Study *study, const Trial *trial) {
    return trial->status ? trial->status == STATUS_RUN_FAILED && trial->has_started
                         : trial->largest_size > blow_up * study->precise->largest_size;
}

// A step that is written in terms of dx is taken at its word, and one that the run chooses needs no help.
static const Trial *run_finest(Study *study, Cells cells, int splits) {
    double shortening = own_shortening(study, cells);
    study->step_follows_cells = shortening > 1;
    if (gives_step(study) && !study->step_follows_cells)
        shortening = guess_shortening(study, cells, splits);
    for (int retries = 0;; retries++) {
        Variant variant = with_shorter_steps(study, shortening, 3);
        variant.cells = cells;
        variant.splits = splits;
        const Trial *trial = run_with(study, WARNINGS_HEEDED, variant);
        if (!gives_step(study) || !seems_unstable(study, trial) || retries == MOST_RETRIES)
            return trial;
        shortening = fmax(guess_shortening(study, cells, splits), 4 * shortening);
    }
}

static Variant with_steps_of(const Trial *finest, Cells cells, int splits) {
    Variant variant = finest->variant;
    variant.cells = cells;
    variant.splits = splits;
    if (variant.guide) {
        variant.guide = &finest->strides;
        variant.shortening = 1;
    }
    return variant;
}

// ---- Cells ----

// Four times the cells tell more than twice, above all about what is not smooth.
static double choose_refinement(const Study *study) {
    const MeshPlan *mesh = mesh_of(study);
    const double growth = pow(4, mesh->kind ? 2 + mesh->is_solid : grid_of(study)->axis_count);
    const Cells cells = mesh->kind ? (Cells){0} : grids_scale(grid_of(study), 4, 2);
    const double steps = study->bench.outline.has_steps ? guess_shortening(study, cells, 4) : 1;
    const bool is_affordable =
        growth * points_of(study) <= affordable_points && growth * steps * work_of(study) <= affordable_work;
    if (is_affordable)
        return 4;
    return mesh->kind ? meshes_at_least(mesh, 3) : 2;
}

// Gives the level of the model's own.
static int lay_out_grids(const Study *study, double refinement, Cells cells[LEVELS]) {
    const Grid *grid = grid_of(study);
    const Cells far = grids_scale(grid, refinement, 2);
    const int own = refinement > 1 ? 0 : LEVELS - 1;
    cells[own] = grids_own(grid);
    cells[1] = grids_between(grid, far);
    cells[LEVELS - 1 - own] = far;
    const Jumps *jumps = &study->bench.outline.jumps;
    const Cells finest = jumps_fit(jumps, grid, far, pow(refinement, leeway));
    const Cells middle = jumps_fit(jumps, grid, grids_between(grid, finest), pow(refinement, leeway));
    if (own == 0 && grids_spacing(grid, finest) < grids_spacing(grid, middle)) {
        cells[1] = middle;
        cells[2] = finest;
    }
    return own;
}

static bool is_erratic(const Estimate *estimate) {
    return estimate->is_erratic;
}

// Where a region's boundary falls among the cells is a matter of chance, and may hide the trend
// of grids that are close together. A coarser one widens their range at little cost.
static void widen_ladder(Study *study, Ladder *ladder) {
    const Grid *grid = grid_of(study);
    for (int axis = 0; axis < grid->axis_count; axis++)
        if (grids_own(grid).along[axis] < LEAST_CELLS_TO_HALVE)
            return;
    const Cells cells = grids_scale(grid, 0.5, 1);
    const Rung *finest = &ladder->usual.rungs[LEVELS - 1];
    const Trial *coarser = run(study, with_steps_of(finest->trial, cells, 1));
    if (coarser->status)
        return;
    Arena *arena = study->bench.arena;
    ladder->wide.subjects = subjects_weighed(arena, coarser->subjects);
    comparison_add(arena, &ladder->wide, coarser, grids_spacing(grid, cells));
    comparison_add(arena, &ladder->wide, ladder->own.trial, 1);
    comparison_add(arena, &ladder->wide, finest->trial, finest->spacing);
}

// Three grids, or three meshes.
typedef struct Levels {
    Cells cells[LEVELS];
    int splits[LEVELS];
    double spacings[LEVELS];
    int own;
} Levels;

static Levels lay_out_levels(const Study *study, double refinement) {
    Levels levels = {.splits = {1, 1, 1}};
    const MeshPlan *mesh = mesh_of(study);
    if (mesh->kind) {
        levels.splits[1] = meshes_between(mesh, (int)refinement);
        levels.splits[2] = (int)refinement;
    } else {
        levels.own = lay_out_grids(study, refinement, levels.cells);
    }
    for (int level = 0; level < LEVELS; level++)
        levels.spacings[level] =
            mesh->kind ? 1.0 / levels.splits[level] : grids_spacing(grid_of(study), levels.cells[level]);
    return levels;
}

// Of all a mesh's sets, and those that are seeded, only the vertices are still there on finer cells.
static bool would_compare_any(const Study *study) {
    EACH (subject, study->chosen.list) {
        const int set = courant_set_of(subject->parts.items[0].lattice.stagger);
        if (set <= COURANT_VERTICES || !set_follows_cells(study->bench.outline.model, set))
            return true;
    }
    return false;
}

static const char *obstacle_to_cells(const Study *study) {
    const Outline *outline = &study->bench.outline;
    if (outline->continuum.obstacle)
        return outline->continuum.obstacle;
    if (outline->draws_at_points.source)
        return at_line(study->bench.arena, outline->draws_at_points,
                       "draws other random numbers for other cells");
    return would_compare_any(study) ? NULL
                                    : "all that is compared is on elements that finer cells replace; give "
                                      "what matters a var, in 'at end'";
}

// A count of particles, or the reach of links, may be written in terms of dx.
static const char *changed_set(const Study *study, const Trial *trial) {
    const Model *model = study->bench.outline.model;
    for (int set = COURANT_FIRST_OWN_SET; set < model->sets.count; set++)
        if (!set_follows_cells(model, set) &&
            trial->subjects.sets[set].digest != study->precise->subjects.sets[set].digest)
            return at_line(study->bench.arena, model->sets.items[set].span,
                           "makes other elements on other cells, and so another model");
    return NULL;
}

static Variant with_steps_to_match(const Study *study, Cells cells, double spacing) {
    const double shortening = pow(spacing, -fmax(1, study->bench.outline.stiffness));
    Variant variant =
        shortening == 1 ? study->precise->variant : with_shorter_steps(study, shortening, shortening);
    variant.cells = cells;
    return variant;
}

// The finest level goes first, since it decides which steps are stable.
static bool run_levels(Study *study, const Levels *levels, const Trial *trials[LEVELS]) {
    Ladder *ladder = &study->ladders[CAUSE_CELLS];
    for (int level = LEVELS - 1; level >= 0 && !ladder->obstacle; level--) {
        const Cells cells = levels->cells[level];
        const int splits = levels->splits[level];
        if (study->refines_both)
            trials[level] = run(study, with_steps_to_match(study, cells, levels->spacings[level]));
        else if (level == LEVELS - 1)
            trials[level] = run_finest(study, cells, splits);
        else
            trials[level] = run(study, with_steps_of(trials[LEVELS - 1], cells, splits));
        if (trials[level]->status)
            give_up(study, ladder, trials[level]);
        else
            ladder->obstacle = changed_set(study, trials[level]);
    }
    return !ladder->obstacle;
}

static void refine_cells(Study *study) {
    const Model *model = study->bench.outline.model;
    Ladder *ladder = &study->ladders[CAUSE_CELLS];
    ladder->obstacle = obstacle_to_cells(study);
    if (ladder->obstacle)
        return;
    const double refinement = study->refinement > 0 ? study->refinement : choose_refinement(study);
    const Levels levels = lay_out_levels(study, refinement);
    const Trial *trials[LEVELS];
    if (!run_levels(study, &levels, trials))
        return;
    open_ladder(study, ladder, trials[levels.own], model->mesh.kind ? MESH_ORDER : model->order);
    for (int level = 0; level < LEVELS; level++)
        comparison_add(study->bench.arena, &ladder->usual, trials[level], levels.spacings[level]);
    if (model->mesh.kind)
        return;
    EACH (set, model->sets)
        ladder->has_chance |= set->per_cell != NULL;
    ladder_find_fronts(study->bench.arena, ladder);
    if (levels.own == 0 && refinement < 4 && !study->refines_both &&
        any_estimate(study, CAUSE_CELLS, is_erratic))
        widen_ladder(study, ladder);
}

// ---- The whole ----

static bool prepare(Study *study, Cells *coarsest, Error *error) {
    const Outline *outline = &study->bench.outline;
    const Grid *grid = grid_of(study);
    const Continuum *continuum = &outline->continuum;
    if (!continuum->has_cells && !outline->has_steps && continuum->reason)
        return fail(error, STATUS_BAD_INPUT,
                    "there is nothing to refine: the model takes no steps, and its %s stays, since %s",
                    grid->axis_count ? "grid" : "mesh", continuum->reason);
    if (!continuum->has_cells && !outline->has_steps)
        return fail(error, STATUS_BAD_INPUT,
                    "there is nothing to refine: the model has no grid, and takes no steps");
    if (mesh_of(study)->kind && continuum->has_cells && !continuum->obstacle && study->refinement > 0 &&
        !meshes_can_split(mesh_of(study), study->refinement))
        return fail(
            error, STATUS_BAD_INPUT, "the finer meshes must keep this one's vertices, so --refine needs %s",
            mesh_of(study)->kind == COURANT_MESH_SPHERE ? "4, 8, 16, 32 or 64" : "a whole number from 3");
    if (isinf(schedule_of(study)->end->value) && !schedule_of(study)->until_steady && !outline->can_stop)
        return fail(error, STATUS_BAD_INPUT, "this run never ends; say with --to when to compare");
    *coarsest = grids_own(grid);
    if (grid->axis_count && continuum->has_cells && study->refinement > 0) {
        Cells cells[LEVELS];
        lay_out_grids(study, study->refinement, cells);
        for (int level = 1; level < LEVELS; level++)
            if (grids_spacing(grid, cells[level]) >= grids_spacing(grid, cells[level - 1]))
                return fail(error, STATUS_BAD_INPUT,
                            "there are too few cells for three grids within that factor; leave --refine out");
        *coarsest = cells[0];
    }
    return subjects_choose(study->bench.arena, outline, study->only, &study->chosen, error);
}

Status study_run(Study *study) {
    const Outline *outline = &study->bench.outline;
    const Schedule *schedule = schedule_of(study);
    Error error = {0};
    Cells coarsest;
    if (!prepare(study, &coarsest, &error)) {
        fprintf(stderr, "courant: error: %s\n", error.message);
        return error.status;
    }
    study->written =
        run(study, (Variant){.cells = grids_own(grid_of(study)),
                             .splits = 1,
                             .shortening = 1,
                             .step = schedule->stepping == COURANT_STEPS_CONSTANT ? schedule->step->value : 0,
                             .tolerance = outline->tolerance});
    trial_show_failure(study->written);
    if (study->written->status)
        return study->written->status;
    study->subjects =
        subjects_weighed(study->bench.arena, subjects_on(study->bench.arena, &study->chosen, coarsest,
                                                         study->written->subjects.sets));
    study->answer = rung_of(study->bench.arena, study->written, 1, study->subjects).values;
    remove_other_errors(study);
    study->refines_both =
        outline->trades && gives_step(study) && !outline->draws_in_steps.source && !obstacle_to_cells(study);
    if (outline->has_steps && !study->refines_both)
        refine_steps(study);
    if (outline->continuum.has_cells)
        refine_cells(study);
    return study->is_interrupted ? STATUS_INTERRUPTED : STATUS_DONE;
}
