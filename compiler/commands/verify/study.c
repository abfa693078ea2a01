#include "compiler/commands/verify/study.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Work is counted in steps of one point, not timed, so that a study repeats exactly. These take some seconds.
static const double affordable_work = 1e9, affordable_points = 3e5;
static const double work_of_solves = 30, points_of_overhead = 100;

static const double least_tolerance = 1e-13, steady_tightening = 100;
static const double blow_up = 100; // times the size of the model's own answer

enum { MOST_HALVINGS = 4, MOST_RETRIES = 2, MOST_CELLS = 2000000000 };

static const Model *model_of(const Study *study) {
    return study->bench.outline.model;
}

// ---- Single runs ----

const char *study_name_cells(const Study *study, const int cells[COURANT_MAX_AXES]) {
    const char *text = "";
    for (int axis = 0; axis < model_of(study)->grid.axis_count; axis++)
        text = arena_format(study->bench.arena, "%s%s%d", text, axis ? " x " : "", cells[axis]);
    return text;
}

static const char *describe(const Study *study, const Variant *variant) {
    Arena *arena = study->bench.arena;
    if (!study->written)
        return "the model as it is written";
    const char *text = model_of(study)->grid.axis_count
                           ? arena_format(arena, "%s cells", study_name_cells(study, variant->cells))
                           : "";
    const char *comma = *text ? ", " : "";
    if (!study->precise)
        return arena_format(arena, "%s%sprecisely", text, comma);
    if (variant->step > 0)
        return arena_format(arena, "%s%sstep %.4g", text, comma, variant->step / variant->shortening);
    if (variant->shortening > 1)
        return arena_format(arena, "%s%ssteps %.3g times shorter", text, comma, variant->shortening);
    return text;
}

static const Trial *run(Study *study, Variant variant) {
    EACH (known, study->trials)
        if (variant_equals(&(*known)->variant, &variant))
            return *known;
    Trial *trial = NEW(study->bench.arena, Trial);
    *trial = (Trial){.variant = variant, .shows_warnings = !study->written};
    PUSH(study->bench.arena, study->trials, trial);
    if (!study->bench.options.quiet && !*study->bench.interrupted)
        fprintf(stderr, "courant: run %d: %s\n", study->trials.count, describe(study, &variant));
    trial_perform(&study->bench, trial);
    return trial;
}

static void give_up(const Study *study, Ladder *ladder, const Trial *failed) {
    trial_show_failure(failed);
    *ladder =
        (Ladder){.obstacle = arena_format(study->bench.arena, "the run with %s failed%s%s",
                                          describe(study, &failed->variant), failed->failure ? ": " : "",
                                          failed->failure ? failed->failure : "")};
}

static const char *at_line(const Study *study, Span span, const char *what) {
    return arena_format(study->bench.arena, "%s:%d %s", span.source->path, span_position(span).line, what);
}

static double work_of(const Study *study) {
    return ((double)study->bench.subjects.length + points_of_overhead) * fmax(1, study->precise->steps) *
           (study->bench.outline.has_solves ? work_of_solves : 1);
}

// ---- Estimates ----

Points study_points(const Study *study, int subject) {
    const Subject *own = &study->bench.subjects.list.items[subject];
    return (Points){study->bench.subjects.weights + own->first, own->count};
}

static const double *values_of(const Study *study, const Trial *trial, int subject) {
    return trial->values + study->bench.subjects.list.items[subject].first;
}

static double last_size(const Study *study, const Trial *trial, int subject) {
    return points_measure(study_points(study, subject), values_of(study, trial, subject)).in[NORM_LARGEST];
}

static double size_of(const Study *study, int subject) {
    return fmax(study->precise->first_sizes[subject], last_size(study, study->precise, subject));
}

// What should be 0, such as the pressure of a shear flow, holds only the others' noise.
static double noise_of(const Study *study, const Trial *coarsest, int subject, double rounding) {
    const Outline *outline = &study->bench.outline;
    const double least = fmax(100 * rounding, outline->has_solves ? 10 * SOLVES_TOLERANCE : 0);
    const bool has_tolerance = outline->adapts || outline->model->schedule.until_steady;
    double largest = 0;
    for (int other = 0; other < study->bench.subjects.list.count; other++)
        largest = fmax(largest, size_of(study, other));
    const double size = size_of(study, subject);
    return fmax(size * fmax(least, has_tolerance ? 10 * coarsest->variant.tolerance : 0),
                size < least * largest ? least * largest : 0);
}

Estimate study_estimate(const Study *study, Cause cause, int subject) {
    const Ladder *ladder = &study->ladders[cause];
    if (!ladder->own)
        return (Estimate){.finding = ladder->obstacle ? FINDING_UNKNOWN : FINDING_ABSENT, .order = NAN};
    const Points points = study_points(study, subject);
    const Trial *finest = ladder->rungs[LEVELS - 1];
    const double rounding = DBL_EPSILON * (4 + sqrt(finest->steps));
    Series series = {.own = values_of(study, ladder->own, subject),
                     .order = cause == CAUSE_CELLS ? model_of(study)->order : study->bench.outline.time_order,
                     .rounding = rounding * last_size(study, study->precise, subject)};
    if (cause == CAUSE_OTHER)
        return estimate_difference(points, series.own, values_of(study, finest, subject), series.rounding);
    series.noise = noise_of(study, ladder->rungs[0], subject, rounding);
    for (int level = 0; level < LEVELS; level++) {
        series.values[level] = values_of(study, ladder->rungs[level], subject);
        series.spacings[level] = ladder->spacings[level];
    }
    return estimate_series(points, &series);
}

// ---- Precision ----

static double tightened(double tolerance, double factor, double least) {
    return fmin(tolerance, fmax(least, tolerance / factor));
}

static void remove_other_errors(Study *study) {
    const Outline *outline = &study->bench.outline;
    const Trial *precise = study->written;
    if (outline_has_other_errors(outline)) {
        Variant variant = study->written->variant;
        variant.is_precise = true;
        if (outline->model->schedule.until_steady)
            variant.tolerance = tightened(variant.tolerance, steady_tightening, 10 * SOLVES_TOLERANCE);
        precise = run(study, variant);
        study->ladders[CAUSE_OTHER] = (Ladder){.own = study->written, .rungs[LEVELS - 1] = precise};
    }
    if (precise->status) {
        trial_show_failure(precise);
        study->ladders[CAUSE_OTHER] = (Ladder){.obstacle = "the precise run failed"};
    }
    study->precise = precise->status ? study->written : precise;
}

// An adaptive method must not undo shorter steps, by a lower order or by solving its stages no better.
static Variant with_shorter_steps(const Study *study, double shortening, double accuracy) {
    const Schedule *schedule = &model_of(study)->schedule;
    Variant variant = study->precise->variant;
    variant.shortening = shortening;
    if (schedule->stepping > COURANT_STEPS_CONSTANT)
        variant.guide = &study->precise->strides;
    if (study->bench.outline.adapts && !schedule->until_steady) {
        const int power = schedule->method->error_order > 1 ? schedule->method->error_order : 4;
        variant.tolerance = tightened(variant.tolerance, pow(accuracy, power), least_tolerance);
    }
    return variant;
}

// ---- Steps ----

static bool is_in_doubt(const Study *study, Cause cause) {
    for (int subject = 0; subject < study->bench.subjects.list.count; subject++)
        if (study_estimate(study, cause, subject).finding >= FINDING_ROUGH)
            return true;
    return false;
}

// While the three latest runs leave a doubt and more cost little, the ladder moves on.
static void refine_steps(Study *study) {
    const Outline *outline = &study->bench.outline;
    Ladder *ladder = &study->ladders[CAUSE_STEPS];
    if (outline->draws_in_steps.source)
        ladder->obstacle =
            at_line(study, outline->draws_in_steps, "draws other random numbers for other steps");
    else if (outline->iterates.source)
        ladder->obstacle = at_line(
            study, outline->iterates,
            "is part of a step that reads neither dt nor t, and so does the same whatever its length");
    if (ladder->obstacle)
        return;
    *ladder = (Ladder){.own = study->precise, .rungs[LEVELS - 1] = study->precise, .spacings = {4, 2, 1}};
    for (int halvings = 1; halvings <= MOST_HALVINGS; halvings++) {
        const double shortening = ldexp(1, halvings);
        if (halvings >= LEVELS &&
            (shortening * work_of(study) > affordable_work / 4 || !is_in_doubt(study, CAUSE_STEPS)))
            return;
        const Trial *trial = run(study, with_shorter_steps(study, shortening, shortening));
        if (trial->status) {
            give_up(study, ladder, trial);
            return;
        }
        ladder->rungs[0] = ladder->rungs[1];
        ladder->rungs[1] = ladder->rungs[2];
        ladder->rungs[2] = trial;
    }
}

// ---- Cells ----

// An even count stays even, which a pole needs and which keeps a face in the middle.
static int scale_count(int own, double factor, int least_change) {
    const int unit = own % 2 ? 1 : 2;
    const double wanted = unit * round(own * factor / unit);
    const double count = factor > 1 ? fmax(wanted, own + ((double)least_change * unit))
                                    : fmin(wanted, own - ((double)least_change * unit));
    return (int)fmin(fmax(count, 1), MOST_CELLS);
}

// The middle grid has whole quarters of the model's cells if it can, so that their faces keep meeting.
static void lay_out_grids(const Study *study, double refinement, int cells[LEVELS][COURANT_MAX_AXES]) {
    const double round_middle = round(4 * sqrt(refinement)) / 4;
    const bool lies_between = (round_middle - 1) * (refinement - round_middle) > 0;
    const int own = refinement > 1 ? 0 : LEVELS - 1;
    for (int level = 0; level < LEVELS; level++)
        memcpy(cells[level], study->cells, sizeof study->cells);
    for (int axis = 0; axis < model_of(study)->grid.axis_count; axis++) {
        cells[1][axis] = scale_count(study->cells[axis], lies_between ? round_middle : sqrt(refinement), 1);
        cells[LEVELS - 1 - own][axis] = scale_count(study->cells[axis], refinement, 2);
    }
}

static double spacing_of(const Study *study, const int cells[COURANT_MAX_AXES]) {
    int longest = 0;
    for (int axis = 1; axis < model_of(study)->grid.axis_count; axis++)
        longest = study->cells[axis] > study->cells[longest] ? axis : longest;
    return (double)study->cells[longest] / cells[longest];
}

static void note_step(Model *model, void *step) {
    *(double *)step = model->schedule.step->value;
}

static void find_spacing(void *context, const Term *term) {
    const Grid **grid = context;
    for (int axis = 0; *grid && axis < (*grid)->axis_count; axis++)
        *grid = term == (*grid)->axes[axis].spacing ? NULL : *grid;
}

static double guess_shortening(const Study *study, const int cells[COURANT_MAX_AXES]) {
    const Outline *outline = &study->bench.outline;
    const double ratio = outline_least_width(outline, study->cells) / outline_least_width(outline, cells);
    return fmax(1, round(16 * pow(ratio, outline->stiffness)) / 16);
}

// A step that is written in terms of dx is taken at its word, and one that the run chooses needs no help.
static double shortening_for(const Study *study, const int cells[COURANT_MAX_AXES]) {
    const Outline *outline = &study->bench.outline;
    const Schedule *schedule = &outline->model->schedule;
    if (!outline->has_steps || !schedule->step || outline->iterates.source)
        return 1;
    const Grid *unread = &outline->model->grid;
    term_walk(study->bench.arena, &(Table){0}, schedule->step, find_spacing, (void *)&unread);
    if (unread)
        return guess_shortening(study, cells);
    if (schedule->stepping == COURANT_STEPS_COMPUTED)
        return 1;
    double step = schedule->step->value;
    Request request = study->bench.request;
    request.overrides.cells = cells;
    request.is_rehearsal = true;
    request.revise = note_step;
    request.revise_context = &step;
    compile(study->bench.arena, &request, &(Compilation){0});
    return fmax(1, round(1024 * schedule->step->value / step) / 1024);
}

// Four times the cells tell more than twice, above all about what is not smooth.
static double choose_refinement(const Study *study) {
    int cells[LEVELS][COURANT_MAX_AXES];
    lay_out_grids(study, 4, cells);
    const double growth = pow(4, model_of(study)->grid.axis_count);
    const double steps = study->bench.outline.has_steps ? guess_shortening(study, cells[LEVELS - 1]) : 1;
    return growth * (double)study->bench.subjects.length <= affordable_points &&
                   growth * steps * work_of(study) <= affordable_work
               ? 4
               : 2;
}

static bool has_blown_up(const Study *study, const Trial *trial) {
    double own = 0;
    double finer = 0;
    for (int subject = 0; subject < study->bench.subjects.list.count; subject++) {
        own = fmax(own, size_of(study, subject));
        finer = fmax(finer, last_size(study, trial, subject));
    }
    return finer > blow_up * own;
}

// The finest grid goes first, since it decides which steps are stable.
static const Trial *run_finest(Study *study, const int cells[COURANT_MAX_AXES]) {
    const Outline *outline = &study->bench.outline;
    const bool has_own_step =
        outline->has_steps && outline->model->schedule.step && !outline->iterates.source;
    double shortening = shortening_for(study, cells);
    for (int retries = 0;; retries++) {
        Variant variant = with_shorter_steps(study, shortening, 3);
        memcpy(variant.cells, cells, sizeof variant.cells);
        const Trial *trial = run(study, variant);
        const bool seems_unstable = trial->status ? trial->status == STATUS_RUN_FAILED && trial->has_started
                                                  : has_blown_up(study, trial);
        if (!seems_unstable || !has_own_step || retries == MOST_RETRIES)
            return trial;
        shortening = fmax(guess_shortening(study, cells), 4 * shortening);
    }
}

static void refine_cells(Study *study) {
    const Outline *outline = &study->bench.outline;
    Ladder *ladder = &study->ladders[CAUSE_CELLS];
    if (outline->draws_at_points.source) {
        ladder->obstacle =
            at_line(study, outline->draws_at_points, "draws other random numbers for other cells");
        return;
    }
    const double refinement = study->refinement > 0 ? study->refinement : choose_refinement(study);
    int cells[LEVELS][COURANT_MAX_AXES];
    lay_out_grids(study, refinement, cells);
    const Trial *finest = run_finest(study, cells[LEVELS - 1]);
    Variant variant = finest->variant;
    if (variant.guide) {
        variant.guide = &finest->strides;
        variant.shortening = 1;
    }
    for (int level = LEVELS - 1; level >= 0; level--) {
        memcpy(variant.cells, cells[level], sizeof variant.cells);
        ladder->rungs[level] = level == LEVELS - 1 ? finest : run(study, variant);
        ladder->spacings[level] = spacing_of(study, cells[level]);
        if (ladder->rungs[level]->status) {
            give_up(study, ladder, ladder->rungs[level]);
            return;
        }
    }
    ladder->own = ladder->rungs[refinement > 1 ? 0 : LEVELS - 1];
}

// ---- The whole ----

static bool prepare(Study *study, const char *only, Error *error) {
    Bench *bench = &study->bench;
    const Model *model = model_of(study);
    if (!model->grid.axis_count && !bench->outline.has_steps)
        return fail(error, STATUS_BAD_INPUT,
                    "there is nothing to refine: the model has no grid, and takes no steps");
    if (isinf(model->schedule.end->value) && !model->schedule.until_steady && !bench->outline.can_stop)
        return fail(error, STATUS_BAD_INPUT, "this run never ends; say with --to when to compare");
    for (int axis = 0; axis < model->grid.axis_count; axis++)
        study->cells[axis] = (int)model->grid.axes[axis].cells->value;
    int cells[LEVELS][COURANT_MAX_AXES];
    lay_out_grids(study, study->refinement > 0 ? study->refinement : 2, cells);
    if (model->grid.axis_count && spacing_of(study, cells[0]) <= spacing_of(study, cells[1]))
        return fail(error, STATUS_BAD_INPUT,
                    "the grid has too few cells for two coarser ones; leave --refine out");
    return subjects_choose(bench->arena, &bench->outline, only, cells[0], &bench->subjects, error);
}

Status study_run(Study *study, const char *only) {
    const Outline *outline = &study->bench.outline;
    const Schedule *schedule = &outline->model->schedule;
    Error error = {0};
    if (!prepare(study, only, &error)) {
        fprintf(stderr, "courant: error: %s\n", error.message);
        return error.status;
    }
    Variant variant = {.shortening = 1,
                       .step = schedule->stepping == COURANT_STEPS_CONSTANT ? schedule->step->value : 0,
                       .tolerance = outline->tolerance};
    memcpy(variant.cells, study->cells, sizeof variant.cells);
    study->written = run(study, variant);
    trial_show_failure(study->written);
    if (study->written->status)
        return study->written->status;
    subjects_weigh(study->bench.arena, &study->bench.subjects);
    remove_other_errors(study);
    if (outline->has_steps)
        refine_steps(study);
    if (outline->model->grid.axis_count)
        refine_cells(study);
    return *study->bench.interrupted ? STATUS_INTERRUPTED : STATUS_DONE;
}
