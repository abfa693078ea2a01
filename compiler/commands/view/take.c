#include "compiler/commands/view/take.h"

#include <stdlib.h>

#include "compiler/commands/exhaustion.h"
#include "runtime/base/text_stream.h"
#include "runtime/base/wording.h"
#include "runtime/host/message.h"
#include "runtime/io/points.h"
#include "runtime/run/outputs.h"
#include "runtime/run/params.h"

// A run with vars pauses to have them noted: at every step at first, and then at intervals of this share of
// its steps so far.
static const double var_interval = 1.0 / 4096;

// ---- What the run says ----

static void hear_message(void *self, MessageKind kind, const CourantSite *site, const char *text) {
    static const char *const kinds[] = {[MESSAGE_NOTE] = "note",
                                        [MESSAGE_WARNING] = "warning",
                                        [MESSAGE_ERROR] = "error",
                                        [MESSAGE_STATISTIC] = "note"};
    const Take *take = self;
    if (*take->is_discarded && kind != MESSAGE_ERROR)
        return;
    take->console->message(take->console->self, kind, site, text);
    TextStream stream;
    host_write_message(or_exit(text_stream_open(&stream)), false, kind, site, text);
    char *message = or_exit(text_stream_close(&stream));
    board_add_line(take->board, kinds[kind], message);
    if (kind == MESSAGE_ERROR)
        board_post(take->board, "failure", json_of_text(message));
    free(message);
}

static bool hear_print(void *self, const char *line, Error *error) {
    const Take *take = self;
    board_add_line(take->board, "print", line);
    return take->console->print(take->console->self, line, error);
}

static bool hear_progress(void *self, const Progress *progress, Error *error) {
    const Take *take = self;
    return take->console->progress(take->console->self, progress, error);
}

// ---- Numbers ----

static json_t *names_after_time(bool is_timeless) {
    return json_pack("[s]", is_timeless ? "row" : "t");
}

static void name_saved_numbers(const Take *take, int index, const Frame *frame) {
    const Run *run = &take->course.run;
    json_t *names = names_after_time(frame->is_timeless);
    for (int i = 0; i < frame->item_count; i++)
        if (!item_is_array(&frame->items[i]))
            json_array_append_new(names, json_of_text(frame->items[i].name));
    char *path = wording_expand(&run->model->outputs[index].path, run->context.slots, run->given_texts);
    board_name_series(take->board, index, json_of_text(or_exit(path)), names);
    free(path);
}

static void note_saved_numbers(const Take *take, int index, const Frame *frame) {
    int width = 1;
    for (int i = 0; i < frame->item_count; i++)
        if (!item_is_array(&frame->items[i]))
            take->row[width++] = frame->items[i].number;
    if (width == 1)
        return;
    if (take->rows_taken[index]++ == 0)
        name_saved_numbers(take, index, frame);
    take->row[0] = frame->is_timeless ? (double)take->rows_taken[index] : frame->time;
    board_add_row(take->board, index, take->row);
}

static void hear_output(void *self, const CourantOutput *output, const Frame *frame) {
    const Take *take = self;
    if (output_is_look(output))
        take->see(take->seer, frame);
    else
        note_saved_numbers(take, (int)(output - take->course.run.model->outputs), frame);
}

static void note_vars(Take *take) {
    const Run *run = &take->course.run;
    const CourantModel *model = run->model;
    const bool is_first = take->rows_taken[model->output_count]++ == 0;
    json_t *names = is_first ? names_after_time(model->stepping == COURANT_STEPS_NONE) : NULL;
    take->var_count = 0;
    take->row[0] = run_time(run);
    for (const CourantState *state = model->states; state < model->states + model->state_count; state++) {
        if (state->value.buffer != COURANT_NONE || state->is_answer)
            continue;
        take->row[++take->var_count] = run->context.slots[state->value.slot];
        if (is_first)
            json_array_append_new(names, json_of_text(state->value.name));
    }
    if (is_first)
        board_name_series(take->board, model->output_count, json_string("vars"), names);
    if (take->var_count)
        board_add_row(take->board, model->output_count, take->row);
}

static void post_params(const Take *take) {
    const Origin *origin = &take->course.run.origin;
    json_t *values = json_object();
    for (const FrameParam *param = origin->params; param && param < origin->params + origin->param_count;
         param++)
        json_object_set_new(values, param->name,
                            param->text ? json_of_text(param->text)
                                        : json_of_numbers(param->numbers, param->count));
    board_post(take->board, "values", values);
}

// ---- From start to end ----

static void stand(Take *take, bool is_held) {
    Course *course = &take->course;
    Standing standing = {.phase = "running", .is_held = is_held};
    if (course->run.has_started) {
        const double *slots = course->run.context.slots;
        standing.start = slots[COURANT_SLOT_START];
        standing.time = slots[COURANT_SLOT_TIME];
        standing.end = slots[COURANT_SLOT_END];
        standing.steps = slots[COURANT_SLOT_STEPS];
    }
    take->is_over = course->stage == STAGE_ENDED || course->stage == STAGE_FAILED;
    if (take->is_over) {
        standing.phase = course_conclude(course) > STATUS_EXPECT_FAILED ? "failed" : "ended";
        hear_progress(take, &(Progress){0}, &(Error){0}); // which passes on what was printed
    }
    board_stand(take->board, standing);
}

static bool allocate(Take *take) {
    Run *run = &take->course.run;
    const CourantModel *model = run->model;
    int32_t widest = model->state_count;
    for (int32_t i = 0; i < model->output_count; i++)
        widest = model->outputs[i].item_count > widest ? model->outputs[i].item_count : widest;
    take->row = run_allocate(run, 1 + widest, sizeof *take->row);
    take->rows_taken = run_allocate(run, 1 + model->output_count, sizeof *take->rows_taken);
    take->settings = (char **)run_allocate(run, model->param_count, sizeof *take->settings);
    take->listed_settings =
        (const char **)run_allocate(run, model->param_count, sizeof *take->listed_settings);
    return take->row && take->rows_taken && take->settings && take->listed_settings;
}

// It aims at a count of steps and never at a time, on which steps that vary would land.
static void go(Take *take, double last_step, bool is_held) {
    if (course_go(&take->course, (Goal){INFINITY, last_step}))
        note_vars(take);
    stand(take, is_held);
}

void take_open(Take *take, const CourantModel *model, const Plan *plan) {
    const Listener listener = {.self = take,
                               .message = hear_message,
                               .print = hear_print,
                               .progress = hear_progress,
                               .output = hear_output,
                               .interrupted = take->halting,
                               .wants_statistics = take->console->wants_statistics};
    const bool is_open = course_open(&take->course, model, &listener, plan) && allocate(take);
    post_params(take);
    if (is_open) {
        go(take, 0, false);
    } else {
        take->course.stage = STAGE_FAILED;
        stand(take, false);
    }
}

// It goes no further than to where a run pauses anyway, to report its progress.
void take_steps(Take *take, double steps, bool is_held) {
    const Run *run = &take->course.run;
    const double taken = run->context.slots[COURANT_SLOT_STEPS];
    if (take->var_count && run->model->axis_count == 0)
        steps = fmin(steps, ceil(var_interval * taken));
    go(take, fmax(taken + 1, fmin(taken + steps, take->course.pace.next_step)), is_held);
    if (is_held && !take->is_over)
        hear_progress(take, &(Progress){0}, &(Error){0});
}

Status take_close(Take *take) {
    Run *run = &take->course.run;
    if (!take->is_over)
        run_fail(run, STATUS_INTERRUPTED, NULL, "interrupted");
    onlooker_forget(&take->onlooker, run);
    const Status status = course_close(&take->course);
    for (int32_t i = 0; take->settings && i < run->model->param_count; i++)
        free(take->settings[i]);
    free((void *)take->settings);
    free((void *)take->listed_settings);
    free(take->rows_taken);
    free(take->row);
    return status;
}

// ---- From outside ----

static bool apply_settings(Take *take) {
    Run *run = &take->course.run;
    Words settings = {.items = take->listed_settings};
    for (int32_t i = 0; i < run->model->param_count; i++)
        if (take->settings[i])
            settings.items[settings.count++] = take->settings[i];
    run->plan.overrides.settings = settings;
    return params_change(run);
}

bool take_steer(Take *take, const char *name, const char *value) {
    Run *run = &take->course.run;
    const CourantParam *param = take->is_over ? NULL : params_find(run->model, name);
    char *setting = NULL;
    if (!param || (value && asprintf(&setting, "%s=%s", name, value) < 0))
        return false;
    char **place = &take->settings[param - run->model->params], *old = *place;
    *place = setting;
    if (!apply_settings(take)) {
        run->error = (Error){0};
        run->error_site = (CourantSite){0};
        *place = old;
        apply_settings(take);
        free(setting);
        return false;
    }
    free(old);
    onlooker_forget(&take->onlooker, run);
    if (!course_revise(&take->course))
        take->course.stage = STAGE_FAILED;
    post_params(take);
    stand(take, false);
    return true;
}

bool take_look(Take *take, int index, void (*see)(void *context, const Frame *frame), void *context,
               Error *error) {
    take->see = see;
    take->seer = context;
    return onlooker_look(&take->onlooker, &take->course.run, index, error);
}
