#include "compiler/commands/verify/report.h"

#include <math.h>
#include <string.h>

#include "compiler/base/utf8.h"
#include "compiler/commands/verify/assess.h"
#include "compiler/commands/verify/meshes.h"

typedef struct Report {
    const Study *study;
    Arena *arena;
    LIST(Assessment) rows;
} Report;

static const double falling = 0.2;   // the least order at which differences are seen to fall
static const double crawling = 0.25; // a jump that first order smears has this order in the root mean square

static const char *const cause_names[CAUSES] = {"cells", "steps", "other"};

static bool has_cause(const Report *report, Cause cause) {
    return report->study->ladders[cause].own.trial || report->study->ladders[cause].obstacle;
}

static const char *joined(const Report *report, const char *list, const char *item) {
    return list ? arena_format(report->arena, "%s, %s", list, item) : item;
}

// ---- The runs ----

static const char *other_causes(const Report *report) {
    return outline_other_errors(report->arena, &report->study->bench.outline);
}

static const char *name_cells(const Report *report, const Trial *trial) {
    return variant_name(report->arena, report->study->bench.outline.model, &trial->variant);
}

static const char *list_rungs(const Report *report, Cause cause) {
    const Ladder *ladder = &report->study->ladders[cause];
    if (cause == CAUSE_OTHER)
        return other_causes(report);
    const char *list = ladder->wide.subjects ? name_cells(report, ladder->wide.rungs[0].trial) : NULL;
    for (int level = 0; ladder->own.trial && level < LEVELS; level++) {
        const Trial *trial = ladder->usual.rungs[level].trial;
        list = joined(report, list,
                      cause == CAUSE_CELLS ? name_cells(report, trial)
                                           : arena_format(report->arena, "%.0f", trial->steps));
    }
    return list ? list : "not refined";
}

static void print_runs(const Report *report) {
    const Study *study = report->study;
    const Model *model = study->bench.outline.model;
    printf("%s", model->source->path);
    if (outline_names_cells(&study->bench.outline))
        printf(" on %s", variant_cells(report->arena, model, &study->written->variant));
    if (study->bench.outline.has_steps)
        printf(" at t = %g, after %.0f step%s", study->written->end, study->written->steps,
               study->written->steps == 1 ? "" : "s");
    putchar('\n');
    for (Cause cause = 0; cause < CAUSES; cause++)
        if (has_cause(report, cause))
            printf("  %s: %s\n", cause_names[cause], list_rungs(report, cause));
}

// ---- The table ----

static int width_of(const char *name) {
    int width = 0;
    while (*name)
        width += character_width(utf8_next(&name));
    return width;
}

static void print_error(Finding finding, double error) {
    static const char *const marks[FINDING_UNKNOWN + 1] = {[FINDING_NEGLIGIBLE] = "<", [FINDING_ROUGH] = "~"};
    if (finding >= FINDING_DIVERGENT || !isfinite(error))
        printf(" %9s", finding >= FINDING_DIVERGENT ? "?" : "-");
    else if (error == 0)
        printf(" %9d", 0);
    else
        printf(" %2s%.1e", marks[finding] ? marks[finding] : "", error);
}

static void print_headings(const Report *report, int width) {
    printf("\n%*s", width, "");
    for (Cause cause = 0; cause < CAUSES; cause++)
        if (has_cause(report, cause))
            fputs(cause == CAUSE_OTHER ? "     other"
                                       : arena_format(report->arena, "   ---- %s ----", cause_names[cause]),
                  stdout);
    printf("   ---------- total ----------\n%*s", width, "");
    for (Cause cause = 0; cause < CAUSES; cause++)
        if (has_cause(report, cause))
            fputs(cause == CAUSE_OTHER ? "     error" : "   order     error", stdout);
    puts("     error   largest  relative   limited by");
}

// Far outside the range that a scheme can have, the number says nothing.
static const char *name_order(const Report *report, const Estimate *estimate, Cause cause) {
    const int own = report->study->ladders[cause].order;
    if (isnan(estimate->order))
        return "-";
    if (estimate->order < -1)
        return "<0";
    return cause == CAUSE_STEPS && estimate->order > own + 2
               ? arena_format(report->arena, ">%d", own)
               : arena_format(report->arena, "%.2f", estimate->order);
}

static void print_row(const Report *report, const Assessment *row, int width) {
    printf("%s%*s", row->subject->name, width - width_of(row->subject->name), "");
    bool stalls = false;
    for (Cause cause = 0; cause < CAUSES; cause++) {
        const Estimate *estimate = &row->causes[cause];
        if (!has_cause(report, cause))
            continue;
        if (cause != CAUSE_OTHER)
            printf(" %7s", name_order(report, estimate, cause));
        print_error(estimate->finding, estimate->error.in[NORM_RMS]);
        stalls |= estimate->stalls_at_worst && row->finding == FINDING_REGULAR && cause == row->limit;
    }
    print_error(row->finding, row->total.in[NORM_RMS]);
    print_error(stalls ? FINDING_ROUGH : row->finding, row->total.in[NORM_LARGEST]);
    print_error(row->finding, row->total.in[NORM_RMS] / row->size);
    const char *limit = row->finding == FINDING_NEGLIGIBLE ? "-" : cause_names[row->limit];
    printf("   %s\n", row->finding >= FINDING_DIVERGENT ? "?" : limit);
}

static void print_table(const Report *report) {
    int width = 0;
    EACH (row, report->rows)
        width = width_of(row->subject->name) > width ? width_of(row->subject->name) : width;
    print_headings(report, width);
    EACH (row, report->rows)
        print_row(report, row, width);
    putchar('\n');
}

// ---- Remarks ----

static const char *near(const Report *report, const Estimate *estimate) {
    const char *place = subject_place(report->arena, estimate->subject, estimate->gaps[1].worst);
    return place ? arena_format(report->arena, ", most at %s", place) : "";
}

static void remark_on_cause(const Report *report, const Assessment *row, Cause cause) {
    const Estimate *estimate = &row->causes[cause];
    const char *name = row->subject->name;
    const Sizes *gaps = estimate->gaps;
    if (estimate->finding == FINDING_DIVERGENT && isnan(estimate->order))
        printf("%s is not finite in every run.\n", name);
    else if (estimate->finding == FINDING_DIVERGENT)
        printf("%s %s with finer %s: its size is %.1e, and it changes by %.1e and then by %.1e%s.\n", name,
               estimate->order > falling ? "has not settled" : "does not converge", cause_names[cause],
               row->size, gaps[0].in[NORM_RMS], gaps[1].in[NORM_RMS], near(report, estimate));
    else if (estimate->has_front)
        printf(
            "%s has a jump or an unresolved front, so its error counts what lies between the points too%s.\n",
            name, near(report, estimate));
    else if (estimate->stalls_at_worst && cause == row->limit && row->finding < FINDING_DIVERGENT)
        printf(
            "%s converges with finer %s on the whole, but not at every point: it changes by %.1e and then by "
            "%.1e%s. A jump or a corner does that.\n",
            name, cause_names[cause], gaps[0].in[NORM_LARGEST], gaps[1].in[NORM_LARGEST],
            near(report, estimate));
}

static bool any_finding(const Report *report, Cause cause, Finding finding) {
    EACH (row, report->rows)
        if (row->causes[cause].finding == finding)
            return true;
    return false;
}

static void remark_on_rows(const Report *report) {
    const char *cancelling = NULL;
    bool has_rough = false;
    EACH (row, report->rows) {
        for (Cause cause = 0; cause < CAUSES; cause++)
            remark_on_cause(report, row, cause);
        if (row->blurs)
            printf("Each step interpolates %s, so shorter ones blur it more, and do not help.\n",
                   row->subject->name);
        if (row->vanishes)
            printf("%s is nearly all error: the finer runs bring it close to 0.\n", row->subject->name);
        if (row->finding == FINDING_NEGLIGIBLE && row->total.in[NORM_RMS] > row->size / 10)
            printf("%s ends within rounding or the tolerances of 0, and has no digit to trust.\n",
                   row->subject->name);
        cancelling = row->cancels ? joined(report, cancelling, row->subject->name) : cancelling;
        has_rough |= row->finding == FINDING_ROUGH;
    }
    if (cancelling)
        printf("The errors of %s partly cancel, so refining only one cause will make the total larger.\n",
               cancelling);
    if (has_rough)
        puts("An estimate with ~ is rough: the runs converge, but not as a steady power of the spacing.");
}

// What has come to rest, or to nothing, may have been damped by the method rather than by the equations.
static void remark_on_damping(const Report *report) {
    const Study *study = report->study;
    const Schedule *schedule = &study->bench.outline.model->schedule;
    if (!schedule->method || !schedule->method->is_implicit || study->bench.outline.adapts ||
        schedule->until_steady)
        return;
    for (int i = 0; i < report->rows.count; i++)
        if (report->rows.items[i].causes[CAUSE_STEPS].finding != FINDING_NEGLIGIBLE &&
            study->written->last_sizes[i] > 1e-3 * study->written->peaks[i])
            return;
    puts("Long implicit steps can damp a wave away in all runs alike. If one should last, verify an earlier "
         "time too, with --to.");
}

static void remark_on_jumps(const Report *report) {
    const Outline *outline = &report->study->bench.outline;
    const Grid *grid = &outline->model->grid;
    EACH (jump, outline->jumps) {
        const Axis *axis = &grid->axes[jump->axis];
        if (jump_offset(grid, *jump, grids_own(grid)) > 0.01) {
            printf("The model has a jump at %s = %.4g, inside a cell. A grid with a face there may do much "
                   "better.\n",
                   axis->name, axis_coordinate(axis, jump->share * axis->cells->value));
            return;
        }
    }
}

static void remark_on_sets(const Report *report) {
    const Model *model = report->study->bench.outline.model;
    const Continuum *continuum = &report->study->bench.outline.continuum;
    if (continuum->reason)
        printf("The %s is not refined: %s.\n", model->mesh.kind ? "mesh" : "grid", continuum->reason);
    const bool has_finer_cells = report->study->ladders[CAUSE_CELLS].own.trial != NULL;
    const char *kept = model->mesh.kind && continuum->reason ? "the mesh's elements" : NULL, *seeded = NULL;
    for (int set = COURANT_FIRST_OWN_SET; set < model->sets.count; set++) {
        const char **list = has_finer_cells && set_follows_cells(model, set) ? &seeded : &kept;
        *list = joined(report, *list, model->sets.items[set].name);
    }
    if (kept)
        printf(
            "Not refined: %s. If these stand for a continuum, the error from their number is not counted.\n",
            kept);
    if (seeded)
        printf("Seeded anew on each grid: %s. The error from their number counts with that of the cells.\n",
               seeded);
    if (has_finer_cells && report->study->refines_both)
        puts("Each step takes values from particles to the grid, which may blur them more the shorter it is. "
             "So the steps were shortened with the cells, and the cells' error includes theirs.");
}

static void remark_on_elements(const Report *report, Cause cause) {
    const char *names = NULL;
    for (int i = 0; i < report->rows.count; i++)
        if (!ladder_can_compare(&report->study->ladders[cause], i))
            names = joined(report, names, report->rows.items[i].subject->name);
    if (names)
        printf(
            "The error of %s from %s is unknown: those runs have other elements, which cannot be compared.\n",
            names, cause == CAUSE_OTHER ? other_causes(report) : cause_names[cause]);
}

static void remark_on_model(const Report *report) {
    const Outline *outline = &report->study->bench.outline;
    for (Cause cause = 0; cause < CAUSES; cause++)
        if (report->study->ladders[cause].obstacle)
            printf("The error from %s is unknown: %s.\n",
                   cause == CAUSE_OTHER ? other_causes(report) : cause_names[cause],
                   report->study->ladders[cause].obstacle);
    for (Cause cause = 0; cause < CAUSES; cause++)
        remark_on_elements(report, cause);
    if (outline->counts_steps.source && report->study->ladders[CAUSE_STEPS].own.trial)
        printf("The trigger on line %d counts steps, so it fired more often in the runs with shorter ones.\n",
               span_position(outline->counts_steps).line);
    EACH (input, outline->model->inputs) {
        if ((*input)->abi.kind == COURANT_INPUT_FIELD && report->study->ladders[CAUSE_CELLS].own.trial) {
            puts("Each grid resampled the loaded data, so detail that the files lack is not counted.");
            break;
        }
    }
}

// ---- The verdict ----

static bool do_all_fall(const Report *report) {
    EACH (row, report->rows)
        for (Cause cause = 0; cause < CAUSES; cause++)
            if (row->causes[cause].finding == FINDING_DIVERGENT && !(row->causes[cause].order > falling))
                return false;
    return true;
}

static bool any_estimated(const Report *report) {
    EACH (row, report->rows)
        if (row->finding < FINDING_DIVERGENT)
            return true;
    return false;
}

static void explain_failure(const Report *report) {
    const bool by_cells = any_finding(report, CAUSE_CELLS, FINDING_DIVERGENT);
    const bool by_steps = any_finding(report, CAUSE_STEPS, FINDING_DIVERGENT);
    if (!by_cells && !by_steps && !any_finding(report, CAUSE_OTHER, FINDING_DIVERGENT)) {
        puts("Not verified: a part of the error could not be estimated.");
        if (report->study->trials.items[report->study->trials.count - 1]->status &&
            has_cause(report, CAUSE_CELLS) && report->study->bench.outline.model->grid.axis_count)
            puts("- If the finest grid is too large, try --refine 1.5, or 0.5 for coarser ones.");
        if (any_estimated(report))
            puts("- To leave out what cannot be compared, name the rest with --only.");
        return;
    }
    const Outline *outline = &report->study->bench.outline;
    puts(do_all_fall(report) ? "Not verified: the runs do not converge, or too slowly to tell."
                             : "Not verified: the runs do not converge.");
    if (by_cells && outline->iterates.source && outline->stiffness > 0) {
        puts("- A step without dt is as long on finer cells, and may be unstable there. Write it as u += "
             "dt*...");
        return;
    }
    if (by_cells)
        puts("- The cells may be too coarse for a feature; try more. Or the solution is singular, the model "
             "measures a length in cells, or it is ill-posed, which 'courant explain' tells.");
    if (by_steps && outline->trades)
        puts("- Each step takes values from particles to the grid, so more steps may only blur them more.");
    else if (by_steps)
        puts("- The steps may be too long; try shorter ones. Or each does something that does not shrink "
             "with dt.");
    if (outline->has_steps && !outline->is_linear)
        puts("- The model may be chaotic; verify a shorter run, with --to.");
    if (report->rows.count > 1)
        puts("- To leave out what does not matter, name the rest with --only.");
}

static const char *advise_cells(const Report *report, double factor) {
    const Model *model = report->study->bench.outline.model;
    const Variant finer = model->mesh.kind ? (Variant){.splits = meshes_at_least(&model->mesh, factor)}
                                           : (Variant){.cells = grids_scale(&model->grid, factor, 1)};
    return arena_format(report->arena, "about %s", variant_cells(report->arena, model, &finer));
}

static const char *advise_steps(const Report *report, double factor) {
    const Study *study = report->study;
    const Outline *outline = &study->bench.outline;
    if (study->written->variant.step > 0)
        return arena_format(report->arena, "a step of at most %.2g", study->written->variant.step / factor);
    const double max_step = study->written->strides.longest / factor;
    if (outline->adapts)
        return arena_format(
            report->arena, "tolerance = %.1g with max_step = %.2g",
            outline->tolerance / pow(factor, outline->model->schedule.method->error_order + 1), max_step);
    return arena_format(report->arena, "steps %.2g times shorter (max_step = %.2g)", factor, max_step);
}

static void advise(const Report *report, const Assessment *row) {
    const Outline *outline = &report->study->bench.outline;
    const double cells = assessment_refinement(row, CAUSE_CELLS);
    const double steps = assessment_refinement(row, CAUSE_STEPS);
    puts("For a tenth of that error:");
    if (cells > 1)
        printf("- take %s\n", advise_cells(report, cells));
    if (steps > 1)
        printf("- take %s\n", advise_steps(report, steps));
    if (cells > 1 && report->study->refines_both)
        puts("- shorten the step as much as the cells");
    else if (cells > 1 && report->study->written->variant.step > 0 && outline->stiffness > 0 &&
             !report->study->step_follows_cells)
        puts("- keep the step stable on those cells");
    if (20 * row->causes[CAUSE_OTHER].error.in[NORM_RMS] > row->total.in[NORM_RMS])
        printf("- avoid %s\n", other_causes(report));
}

static const char *name_share(const Report *report, double share) {
    if (share < 1e-4)
        return arena_format(report->arena, "%.1e", share);
    return share < 0.1 ? arena_format(report->arena, "%.2g%%", 100 * share)
                       : arena_format(report->arena, "%.0f%%", 100 * share);
}

static const Assessment *worst_row(const Report *report) {
    const Assessment *worst = NULL;
    EACH (row, report->rows) {
        if (row->finding == FINDING_NEGLIGIBLE)
            continue;
        if (!worst || (row->vanishes == worst->vanishes ? row->share > worst->share : worst->vanishes))
            worst = row;
    }
    return worst;
}

static bool conclude(const Report *report) {
    const Assessment *worst = worst_row(report);
    if (!worst) {
        puts("The runs agree as closely as rounding and tolerances let them.");
        return true;
    }
    // A field that is all error is harmless only beside one that is not.
    const bool is_swamped = assessment_is_swamped(worst) ||
                            (worst->vanishes && lattice_is_field(&worst->subject->parts.items[0].lattice) &&
                             !report->study->only);
    const double error = worst->total.in[NORM_RMS];
    const Estimate *limit = &worst->causes[worst->limit];
    const bool crawls = limit->order < crawling && !limit->has_front && limit->stalls_at_worst;
    if (is_swamped)
        puts("Not verified: the runs converge, but the model's own is far from where they lead.");
    else if (crawls)
        printf("The runs converge in the mean, but %s hardly does at its worst, so its error is a guess.\n",
               worst->subject->name);
    else
        puts("The runs converge.");
    printf("The error of %s is %.1e", worst->subject->name, error);
    if (worst->size > error || (is_swamped && worst->size > 0))
        printf(", or %s of its size", name_share(report, error / worst->size));
    printf(", mostly from %s.\n", worst->limit == CAUSE_OTHER
                                      ? other_causes(report)
                                      : arena_format(report->arena, "the %s", cause_names[worst->limit]));
    if (!crawls)
        advise(report, worst);
    else
        puts("- It may be singular there. Verify the number that you need, as a var, with --only.");
    return !is_swamped;
}

bool report_print(const Study *study) {
    Report report = {study, study->bench.arena, {0}};
    bool is_estimated = true;
    for (int subject = 0; subject < study->subjects->list.count; subject++) {
        PUSH(report.arena, report.rows, assess(study, subject));
        is_estimated &= report.rows.items[subject].finding < FINDING_DIVERGENT;
    }
    print_runs(&report);
    print_table(&report);
    remark_on_rows(&report);
    remark_on_model(&report);
    remark_on_sets(&report);
    remark_on_damping(&report);
    if (study->ladders[CAUSE_CELLS].own.trial)
        remark_on_jumps(&report);
    if (!is_estimated)
        explain_failure(&report);
    return is_estimated && conclude(&report);
}
