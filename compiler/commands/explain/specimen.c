#include "compiler/commands/explain/specimen.h"

#include "compiler/commands/explain/recipe.h"
#include "compiler/commands/explain/symbol.h"
#include "compiler/model/reads.h"
#include "compiler/model/silence.h"
#include "runtime/host/message.h"
#include "runtime/io/input/reader.h"
#include "runtime/solve/solve.h"

// Enough for a solver to settle, and for a block that skips the first step.
enum { FURTHER_STEPS = 2 };

// ---- Changes to the model ----

// What is solved for is an unknown too, so that the stencils show how it is read. Its equation is a dummy.
static const Solve *rates_as_problem(Model *model) {
    Arena *arena = model->terms.arena;
    Solve *rates = NEW(arena, Solve);
    rates->span = model->terms.span = model->unknowns.items[0]->span;
    EACH (state, model->unknowns)
        PUSH(arena, rates->equations,
             (Equation){.unknown = *state, .residual = term_rate(&model->terms, *state, (*state)->rate)});
    const Reads reads = solve_reads(model, rates, READS_THROUGH_WALLS);
    EACH (entry, model->quantities)
        if ((*entry)->solved_by && reads_quantity(reads, *entry))
            PUSH(arena, rates->equations,
                 (Equation){.unknown = *entry, .residual = term_quantity(&model->terms, *entry)});
    return rates;
}

static void fit_for_study(Model *model, void *context) {
    Specimen *specimen = context;
    specimen->model = model;
    model_silence(model);
    if (specimen->is_miniature)
        model->single_precision = false;
    else
        specimen->dials = dials_fit(model);
    if (model->schedule.method && !model->schedule.rates)
        model->schedule.rates = rates_as_problem(model);
    else if (!model->schedule.method && model->schedule.stepping == COURANT_STEPS_CONSTANT)
        model->schedule.rates = recipe_as_problem(model, &specimen->recipe_count, &specimen->recipe_spans);
}

// ---- Listening ----

static void hear_message(void *self, MessageKind kind, const CourantSite *site, const char *text) {
    if (kind == MESSAGE_ERROR && !((const Specimen *)self)->is_miniature) {
        fflush(stdout);
        host_write_message(stderr, false, kind, site, text);
    }
}

static bool hear_line(void *self, const char *line, Error *error) {
    (void)self, (void)line, (void)error;
    return true;
}

static bool hear_progress(void *self, const Progress *progress, Error *error) {
    (void)self, (void)progress, (void)error;
    return true;
}

static CourantProcedure *stiff_step(void *self) {
    return ((const Specimen *)self)->loaded.model->integrate_stiff;
}

static bool see_solve(void *self, const CourantProblem *problem) {
    Specimen *specimen = self;
    const Space space = {&specimen->course.run, problem};
    Sighting *sighting = &specimen->sightings[problem->index];
    if (sighting->is_current || specimen->is_miniature)
        return true;
    sighting->is_seen = sighting->is_current = true;
    if (!solvers_tell_choice(space.run, problem, &sighting->choice))
        return false;
    return problem->step_slot != COURANT_NONE ||
           weights_measure(specimen->arena, &space, &specimen->model->grid, &sighting->samples);
}

// ---- Running ----

static Status compile_and_load(Specimen *specimen, double time) {
    Request request = specimen->request;
    request.revise = fit_for_study;
    request.revise_context = specimen;
    request.is_rehearsal = true;
    request.is_mute = specimen->is_miniature;
    request.omits_reserve = isnan(time);
    Compilation compilation;
    const Status status = compile(specimen->arena, &request, &compilation);
    if (status)
        return status;
    specimen->program = compilation.program;
    specimen->sightings = NEW_ARRAY(specimen->arena, Sighting, specimen->program->problems.count);
    const char *error = load_object(specimen->arena, compilation.object, &specimen->loaded);
    if (error)
        fprintf(stderr, "courant: error: cannot load the compiled model: %s\n", error);
    return error ? STATUS_RUN_FAILED : STATUS_DONE;
}

static bool sample_rates(Specimen *specimen, Samples *samples) {
    const Space rates = specimen_rates(specimen);
    return rates.problem && weights_measure(specimen->arena, &rates, &specimen->model->grid, samples);
}

static void turn_lower_terms(Specimen *specimen, double value) {
    Run *run = &specimen->course.run;
    EACH (dial, specimen->dials.terms)
        if (dial_is_of_lower_order(specimen->model, dial))
            *dial_slot(dial, run->model, run->context.slots) = value;
}

static bool sample_principal_part(Specimen *specimen) {
    const Model *model = specimen->model;
    const Samples all = specimen->principal_samples = specimen->rate_samples;
    if (!all.count || !model->schedule.method ||
        symbol_clear_samples(specimen->arena, model->schedule.rates, model->unknowns.count, all, &model->grid)
                .count == all.count)
        return true;
    specimen_note_probing(specimen, -1);
    turn_lower_terms(specimen, 0);
    const bool is_sampled = sample_rates(specimen, &specimen->principal_samples);
    turn_lower_terms(specimen, 1);
    const bool is_restored = is_sampled && specimen_rates(specimen).problem;
    specimen_note_probing(specimen, 1);
    return is_restored;
}

static bool reach(Specimen *specimen, double time) {
    Course *course = &specimen->course;
    if (!course_go(course, isnan(time) ? (Goal){INFINITY, 0} : (Goal){time, INFINITY}))
        return false;
    specimen->seen_time = run_time(&course->run);
    for (int i = 0; !isnan(time) && i < specimen->program->problems.count; i++)
        specimen->sightings[i].is_current = false;
    if (!course->run.model->rates_problem || specimen->is_miniature)
        return true;
    return sample_rates(specimen, &specimen->rate_samples) && sample_principal_part(specimen);
}

Status specimen_open(Specimen *specimen, double time) {
    const Status status = compile_and_load(specimen, time);
    if (status)
        return status;
    const Listener listener = {.self = specimen,
                               .message = hear_message,
                               .print = hear_line,
                               .progress = hear_progress,
                               .interrupted = &specimen->never,
                               .compile_stiff_step = stiff_step,
                               .has_solved = see_solve};
    specimen->plan.input_readers = &courant_input_readers;
    specimen->has_course = true;
    if (course_open(&specimen->course, specimen->loaded.model, &listener, &specimen->plan))
        reach(specimen, time);
    return specimen->course.run.error.status;
}

bool specimen_is_alive(const Specimen *specimen) {
    return specimen->has_course && specimen->course.run.error.status == STATUS_DONE;
}

bool specimen_step_on(Specimen *specimen) {
    Course *course = &specimen->course;
    return course->stage != STAGE_UNDER_WAY ||
           course_go(course, (Goal){INFINITY, run_clock(&course->run).steps + FURTHER_STEPS});
}

// The rates bring what is solved for up to date.
Space specimen_rates(Specimen *specimen) {
    Run *run = &specimen->course.run;
    const bool is_bound =
        (!run->model->rates || run_call(run, run->model->rates)) && run_call(run, run->model->bind_rates);
    return (Space){run, is_bound ? run->model->rates_problem : NULL};
}

void specimen_note_probing(Specimen *specimen, int sign) {
    for (int i = 0; i < specimen->program->problems.count; i++) {
        const Tally *tally = tally_of(&specimen->course.run, i);
        Tally *probing = &specimen->sightings[i].probing;
        if (!tally)
            continue;
        probing->solves += sign * tally->solves;
        probing->linear_iterations += sign * tally->linear_iterations;
        probing->newton_iterations += sign * tally->newton_iterations;
    }
}

Status specimen_close(Specimen *specimen) {
    const Status status = specimen->has_course ? course_close(&specimen->course) : STATUS_DONE;
    unload_object(&specimen->loaded);
    return status;
}
