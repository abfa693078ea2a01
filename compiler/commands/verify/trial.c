#include "compiler/commands/verify/trial.h"

#include <string.h>

#include "runtime/base/modes.h"
#include "runtime/device/arrays.h"
#include "runtime/host/message.h"
#include "runtime/io/input/reader.h"
#include "runtime/solve/solve.h"
#include "runtime/time/course.h"

static const double look_growth = 1.25; // of the count of steps, between two looks at the sizes

typedef struct Attempt {
    const Bench *bench;
    Trial *trial;
    Arena *arena; // lasts as long as the run
    const Model *model;
    Program *program;
    LoadedModel loaded, complete;
    Course course;
    const Listener *console;
} Attempt;

// ---- Messages ----

static void note_failure(const Attempt *attempt, const CourantSite *site, const char *text) {
    Arena *arena = attempt->bench->arena;
    Trial *trial = attempt->trial;
    if (trial->failure)
        return;
    trial->failure = arena_format(arena, "%s", text);
    if (site->file)
        trial->failure_site = (CourantSite){arena_format(arena, "%s", site->file),
                                            arena_format(arena, "%s", site->text), site->line, site->column};
}

void trial_show_failure(const Trial *trial) {
    if (trial->failure)
        host_write_message(stderr, diagnostics_use_colour(stderr), MESSAGE_ERROR, &trial->failure_site,
                           trial->failure);
}

static void hear_message(void *self, MessageKind kind, const CourantSite *site, const char *text) {
    const Attempt *attempt = self;
    const Listener *console = attempt->console;
    const Warnings warnings = attempt->trial->warnings;
    if (kind == MESSAGE_WARNING && (warnings == WARNINGS_SHOWN || *console->interrupted))
        console->message(console->self, kind, site, text);
    else if (kind == MESSAGE_ERROR || (kind == MESSAGE_WARNING && warnings == WARNINGS_HEEDED &&
                                       strstr(text, " is beyond the stability limit")))
        note_failure(attempt, site, text);
}

static bool ignore_line(void *self, const char *line, Error *error) {
    (void)self;
    (void)line;
    (void)error;
    return true;
}

static bool hear_progress(void *self, const Progress *progress, Error *error) {
    const Attempt *attempt = self;
    return attempt->trial->failure ? fail(error, STATUS_RUN_FAILED, "%s", attempt->trial->failure)
                                   : attempt->console->progress(attempt->console->self, progress, error);
}

// ---- Compiling ----

static void revise(Model *model, void *context) {
    Attempt *attempt = context;
    variant_apply(&attempt->trial->variant, &attempt->bench->outline, model);
    attempt->model = model;
}

// Like a library, verify reads what standing solves keep, and so needs the code that brings it up to date.
static bool load(Attempt *attempt, bool omits_reserve, LoadedModel *into) {
    attempt->program->is_for_building = true;
    attempt->program->omits_reserve = omits_reserve;
    const Target target = {.uses_opencl = attempt->bench->request.uses_opencl};
    ObjectFile object = {0};
    const char *error = emit_object(attempt->program, FORM_OBJECT, target, &object);
    error = error ? error : load_object(attempt->arena, object, into);
    if (error)
        note_failure(attempt, &(CourantSite){0}, error);
    return !error;
}

static CourantProcedure *compile_stiff_step(void *self) {
    Attempt *attempt = self;
    const FloatMode running_mode = subnormals_keep();
    const bool is_loaded = load(attempt, false, &attempt->complete);
    subnormals_restore(running_mode);
    return is_loaded ? attempt->complete.model->integrate_stiff : NULL;
}

static Status compile_variant(Attempt *attempt) {
    Request request = attempt->bench->request;
    request.overrides.cells = attempt->trial->variant.cells.along;
    request.is_rehearsal = true;
    request.revise = revise;
    request.revise_context = attempt;
    Compilation compilation;
    const Status status = compile(attempt->arena, &request, &compilation);
    attempt->program = compilation.program;
    return status || load(attempt, true, &attempt->loaded) ? status : STATUS_RUN_FAILED;
}

// ---- Values ----

static double largest_of(const Run *run, const Part *part) {
    if (part->state == COURANT_NONE)
        return fabs(run_time(run));
    const CourantItem *item = &run->model->states[part->state].value;
    if (item->buffer == COURANT_NONE)
        return isfinite(run->context.slots[item->slot]) ? fabs(run->context.slots[item->slot]) : 0;
    const CourantBox box = domain_points(&run->domain, item->stagger);
    return storage_largest(&run->storage, &run->context.buffers[item->buffer], &box);
}

static void measure_sizes(const Attempt *attempt) {
    Trial *trial = attempt->trial;
    for (int i = 0; i < trial->subjects.list.count; i++) {
        trial->last_sizes[i] = 0;
        EACH (part, trial->subjects.list.items[i].parts)
            trial->last_sizes[i] = fmax(trial->last_sizes[i], largest_of(&attempt->course.run, part));
        trial->peaks[i] = fmax(trial->peaks[i], trial->last_sizes[i]);
        trial->largest_size = fmax(trial->largest_size, trial->peaks[i]);
    }
}

static void take_part(const Attempt *attempt, const Part *part) {
    const Run *run = &attempt->course.run;
    double *values = attempt->trial->values + part->first;
    const CourantItem *item = part->state == COURANT_NONE ? NULL : &run->model->states[part->state].value;
    if (!item || item->buffer == COURANT_NONE) {
        *values = run->context.slots[item ? item->slot : COURANT_SLOT_TIME];
        return;
    }
    const CourantBox box = domain_points(&run->domain, item->stagger);
    storage_read(&run->storage, &run->context.buffers[item->buffer], &box, values);
    if (!part->lattice.grid)
        return;
    Lattice lattice = part->lattice;
    lattice.grid = &attempt->model->grid; // a region may be given in terms of dx
    lattice_mask(&lattice, values);
}

static void take_values(Attempt *attempt) {
    Run *run = &attempt->course.run;
    Arena *arena = attempt->bench->arena;
    Subjects *subjects = &attempt->trial->subjects;
    *subjects =
        subjects_on(arena, subjects, subjects->cells, census_take(arena, attempt->model, &run->domain));
    attempt->trial->largest_set = (double)run->domain.largest_set;
    attempt->trial->steps = run->context.slots[COURANT_SLOT_STEPS];
    attempt->trial->end = run_time(run);
    if (!run_call(run, run->model->refresh) ||
        !run_reserve(run, (double)subjects->length * sizeof(double), NULL, "keeping this run's values"))
        return;
    attempt->trial->values = NEW_ARRAY(arena, double, subjects->length);
    attempt->trial->solver_work = solvers_work(run);
    measure_sizes(attempt);
    EACH (subject, subjects->list)
        EACH (part, subject->parts)
            take_part(attempt, part);
}

// ---- Running ----

// The guide only caps a step, so the method still shortens one that would be unstable or too coarse.
static void take_guided_step(Attempt *attempt, double max_step, int *cursor) {
    const Variant *variant = &attempt->trial->variant;
    double *slots = attempt->course.run.context.slots;
    const double from = slots[COURANT_SLOT_TIME];
    if (variant->guide)
        slots[COURANT_SLOT_MAX_STEP] =
            fmin(max_step, strides_step_at(variant->guide, from, cursor) / variant->shortening);
    course_go(&attempt->course, (Goal){INFINITY, slots[COURANT_SLOT_STEPS] + 1});
    strides_note(attempt->bench->arena, &attempt->trial->strides, from, slots[COURANT_SLOT_TIME]);
}

static void go_to_end(Attempt *attempt) {
    Course *course = &attempt->course;
    const double *slots = course->run.context.slots;
    const double max_step = slots[COURANT_SLOT_MAX_STEP];
    double next_look = 0;
    int cursor = 0;
    while (course->stage == STAGE_READY || course->stage == STAGE_UNDER_WAY) {
        if (slots[COURANT_SLOT_TIME] > attempt->trial->deadline) {
            run_fail(&course->run, STATUS_RUN_FAILED, &course->run.model->integrate_site,
                     "this run has not reached 'stop' by t = %g", slots[COURANT_SLOT_TIME]);
            return;
        }
        if (slots[COURANT_SLOT_STEPS] >= next_look) {
            measure_sizes(attempt);
            next_look = floor(look_growth * slots[COURANT_SLOT_STEPS]) + 1;
        }
        if (attempt->bench->outline.model->schedule.stepping > COURANT_STEPS_CONSTANT)
            take_guided_step(attempt, max_step, &cursor);
        else
            course_go(course, (Goal){INFINITY, next_look});
    }
}

static Status run_course(Attempt *attempt) {
    const Listener listener = {.self = attempt,
                               .message = hear_message,
                               .print = ignore_line,
                               .progress = hear_progress,
                               .interrupted = attempt->console->interrupted,
                               .compile_stiff_step = compile_stiff_step};
    const Plan *given = &attempt->bench->options.plan;
    const Plan plan = {.threads = given->threads,
                       .backend = given->backend,
                       .device = given->device,
                       .input_readers = &courant_input_readers};
    Course *course = &attempt->course;
    attempt->trial->has_started = course_open(course, attempt->loaded.model, &listener, &plan);
    if (attempt->trial->has_started)
        go_to_end(attempt);
    if (course->stage == STAGE_ENDED)
        take_values(attempt);

    const Status status = course_close(course);
    return !status && attempt->trial->failure ? STATUS_RUN_FAILED : status;
}

static Status compile_and_run(Arena *arena, void *context) {
    Attempt *attempt = context;
    attempt->arena = arena;
    Status status = compile_variant(attempt);
    if (status)
        return status;
    Modes modes;
    if (!modes_enter(&modes))
        arena_run_out(arena);
    status = run_course(attempt);
    modes_leave(&modes);
    return status;
}

static Status attend(void *context, const Listener *console, const RunOptions *options) {
    (void)options;
    Attempt *attempt = context;
    attempt->console = console;
    console->message(console->self, MESSAGE_NOTE, &(CourantSite){0}, attempt->trial->title);
    const Status status = with_arena(compile_and_run, attempt);
    unload_object(&attempt->complete);
    unload_object(&attempt->loaded);
    return *console->interrupted ? STATUS_INTERRUPTED : status;
}

void trial_perform(const Bench *bench, Trial *trial) {
    trial->peaks = NEW_ARRAY(bench->arena, double, trial->subjects.list.count);
    trial->last_sizes = NEW_ARRAY(bench->arena, double, trial->subjects.list.count);
    trial->status = host_attend(&bench->options, attend, &(Attempt){.bench = bench, .trial = trial});
}
