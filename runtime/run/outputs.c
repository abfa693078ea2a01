#include "runtime/run/outputs.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/base/resources.h"
#include "runtime/base/wording.h"
#include "runtime/device/arrays.h"
#include "runtime/io/points.h"
#include "runtime/io/snapshot.h"
#include "runtime/io/spool.h"
#include "runtime/run/gathering.h"

static char *expand(Run *run, const CourantOutput *output, const CourantText *text) {
    char *expanded = wording_expand(text, run->context.slots, run->given_texts);
    if (!expanded)
        run_fail_for_memory(run, &output->site);
    return expanded;
}

// As PictureStyle has them.
static char *expand_labels(Run *run, const CourantOutput *output) {
    char *labels = expand(run, output, &output->labels), *rest = labels;
    for (int32_t i = 0; i < output->label_count; i++)
        strsep(&rest, COURANT_LABEL_END);
    return labels;
}

// The pieces before the first number.
static CourantText fixed_start(const CourantText *text) {
    CourantText start = {text->pieces, 0};
    while (start.count < text->count && start.pieces[start.count].slot == COURANT_NONE)
        start.count++;
    return start;
}

// Of a name with numbers in it, only the ending and the folder before the first of them are known yet.
static char *name_like(Run *run, const CourantOutput *output) {
    char *name = expand(run, output, &output->path);
    const CourantText start = fixed_start(&output->path);
    if (!name || start.count == output->path.count)
        return name;
    char *prefix = wording_expand(&start, run->context.slots, run->given_texts);
    for (char *letter = name + (prefix ? strlen(prefix) : 0); *letter; letter++)
        if (*letter == '/')
            *letter = '_';
    free(prefix);
    return name;
}

static bool suits_checkpoints(Run *run, const char *name) {
    const FileFormat *format = file_format_of(name, run->plan.picture_formats, &run->error);
    return !(run->plan.checkpoint && format && format->cannot_resume) ||
           run_fail(run, STATUS_BAD_INPUT, NULL,
                    "a resumed run could not continue '%.300s'; with --checkpoint, draw to .gif, or to a "
                    ".png for each frame",
                    name);
}

bool outputs_check(Run *run) {
    for (int32_t i = 0; cluster_is_first(run->cluster) && i < run->model->output_count; i++) {
        const CourantOutput *output = &run->model->outputs[i];
        if (output_is_look(output))
            continue;
        char *name = name_like(run, output);
        const bool is_exact = fixed_start(&output->path).count == output->path.count;
        const bool is_writable = name && files_check(run->files, name, &run->error) &&
                                 suits_checkpoints(run, name) &&
                                 (!is_exact || files_check_inputs(run->files, name, &run->error));
        free(name);
        if (!is_writable)
            return run_blame(run, &output->site);
    }
    return true;
}

bool outputs_may_name(const Run *run, const char *name) {
    for (int32_t i = 0; i < run->model->output_count; i++)
        if (wording_fits(run->model->outputs[i].path, run->given_texts, name))
            return true;
    return false;
}

static bool take_setting(const CourantOutput *output, const double *slots, int setting, double *value) {
    const int32_t slot = output->settings[setting];
    *value = slot == COURANT_NONE ? NAN : slots[slot];
    return slot != COURANT_NONE;
}

static PictureStyle style_of(const CourantOutput *output, const double *slots) {
    PictureStyle style = {.colour_map = output->colour_map,
                          .view = output->view,
                          .bare = output->bare,
                          .is_rgb = output->is_rgb,
                          .has_slice = output->slice_axis != COURANT_NONE,
                          .slice_axis = output->slice_axis,
                          .zoom = output->zoom};
    style.has_range = take_setting(output, slots, COURANT_SETTING_LOW, &style.low);
    take_setting(output, slots, COURANT_SETTING_HIGH, &style.high);
    take_setting(output, slots, COURANT_SETTING_SLICE, &style.slice);
    style.has_level = take_setting(output, slots, COURANT_SETTING_LEVEL, &style.level);
    style.has_azimuth = take_setting(output, slots, COURANT_SETTING_AZIMUTH, &style.azimuth);
    style.has_elevation = take_setting(output, slots, COURANT_SETTING_ELEVATION, &style.elevation);
    for (int i = 0; i < 2 * COURANT_MAX_AXES; i++)
        if (take_setting(output, slots, COURANT_SETTING_BOX + i, &style.box[i / 2][i % 2]))
            style.box_axes = i / 2 + 1;
    return style;
}

static FrameItem frame_item(const CourantContext *context, const CourantItem *item) {
    if (item->buffer == COURANT_NONE)
        return (FrameItem){.name = item->name, .number = context->slots[item->slot]};
    return (FrameItem){.name = item->name,
                       .array = context->buffers[item->buffer],
                       .stagger = item->stagger,
                       .vector = item->vector,
                       .vector_size = item->vector_size,
                       .is_plain = item->is_plain};
}

Frame outputs_empty_frame(const Run *run) {
    Frame frame = {
        .time = run_time(run),
        .is_timeless = run->model->stepping == COURANT_STEPS_NONE,
        .single_precision = run->model->single_precision,
        .geometry = run->model->geometry,
        .axis_count = run->domain.axis_count,
        .origin = &run->origin,
        .domain = &run->domain,
    };
    for (int i = 0; i < frame.axis_count; i++) {
        const DomainAxis *axis = &run->domain.axes[i];
        frame.axes[i] = (FrameAxis){
            .name = axis->form->name,
            .cells = axis->cells,
            .centres = axis->coordinates.straight[0],
            .faces = axis->coordinates.straight[1],
            .periodic = axis->periodic,
        };
    }
    return frame;
}

static Frame frame_of(const Run *run, const CourantOutput *output, FrameItem *items, const char *title,
                      const char *labels) {
    Frame frame = outputs_empty_frame(run);
    frame.item_count = output->item_count;
    frame.items = items;
    frame.point_count = output->point_count;
    frame.arrow_count = output->arrow_count;
    frame.prop_count = output->prop_count;
    frame.style = style_of(output, run->context.slots);
    frame.style.title = output->title.count ? title : NULL;
    frame.style.labels = output->label_count ? labels : NULL;
    frame.style.label_count = output->label_count;
    for (int32_t i = 0; i < frame_total_count(&frame); i++)
        items[i] = frame_item(&run->context, &output->items[i]);
    return frame;
}

static bool font_has_all_text(const FileFormat *format, const Frame *frame, Error *error) {
    const PictureStyle *style = &frame->style;
    bool ok = !style->title || format->check_text(style->title, error);
    for (int i = 0; ok && i < style->label_count; i++)
        ok = format->check_text(style_label(style, i), error);
    // A title takes the place of a single name.
    for (int i = 0; ok && i < frame->item_count && (!style->title || frame->item_count > 1); i++)
        ok = format->check_text(frame->items[i].name, error);
    return ok;
}

// Only numbers change in a statement's text, so its first frame tells.
static void check_characters(Run *run, const CourantOutput *output, const char *name, const Frame *frame) {
    if (run->has_warned_of_font || run->has_written[output - run->model->outputs] || output->bare)
        return;
    Error error = {0};
    const FileFormat *format = file_format_of(name, run->plan.picture_formats, &error);
    run->has_warned_of_font = format && format->check_text && !font_has_all_text(format, frame, &error);
    if (run->has_warned_of_font)
        run_tell(run, MESSAGE_WARNING, &output->site, "%s", error.message);
}

// ---- Now, or in the background ----

// Below the first, a frame is written in the time that it takes to hand it over. Beyond the second, drawing
// one slice is quicker than copying the volume; and only beyond that is it worth asking what memory is left.
enum { LEAST_SPOOLED_BYTES = 64 << 10, LARGE_BYTES = 4 << 20 };

static bool is_worth_copying(const CourantOutput *output, const Frame *frame, size_t bytes) {
    if (!output->is_picture)
        return bytes >= LEAST_SPOOLED_BYTES;
    return frame_array_count(frame) > 0 &&
           (frame->axis_count < 3 || output->view != COURANT_VIEW_FLAT || bytes <= LARGE_BYTES);
}

// The copy leaves most of what is spare to solvers, which may not have asked for theirs yet.
static bool has_memory_for(const Run *run, size_t bytes) {
    return bytes <= LARGE_BYTES ||
           4.0 * (double)bytes <= resources_memory(run->reserved_bytes) - run->reserved_bytes;
}

static bool has_spool(Run *run) {
    if (!run->has_sought_spool && resources_cores() > 1)
        run->spool = spool_open(run->files, &run->has_lost_frame);
    run->has_sought_spool = true;
    return run->spool != NULL;
}

// A statement's first frame is written at once. Most mistakes show then, before anything later has happened,
// and a statement that runs only at the end needs no copy.
static bool goes_to_spool(Run *run, const CourantOutput *output, const char *name, const Frame *frame) {
    bool *has_written = &run->has_written[output - run->model->outputs];
    const bool is_first = !*has_written;
    *has_written = true;
    if (is_first)
        return false;
    const size_t bytes = snapshot_size(name, frame);
    if (is_worth_copying(output, frame, bytes))
        return has_spool(run) && has_memory_for(run, bytes);
    return bytes < LEAST_SPOOLED_BYTES && run->spool && !spool_is_idle(run->spool); // it takes its turn
}

bool outputs_wait(Run *run) {
    if (run->spool)
        spool_wait(run->spool);
    return !run->has_lost_frame || run_may_go_on(run);
}

// ---- Getting the arrays ----

static Scope scope_shown(const CourantOutput *output, const Frame *frame) {
    return output->is_picture && output->view == COURANT_VIEW_FLAT && frame->axis_count == 3 ? SCOPE_SLICE
                                                                                             : SCOPE_WHOLE;
}

static bool fetch_arrays(Run *run, const CourantOutput *output, const Frame *frame) {
    const Purpose purpose = accelerator_set_purpose(run->accelerator, PURPOSE_FILES);
    for (const FrameItem *item = frame->items; item < frame->items + frame_total_count(frame); item++) {
        const CourantBox box = gathering_box(run, frame, item, scope_shown(output, frame));
        if (item_is_array(item))
            storage_fetch(&run->storage, &item->array, &box);
    }
    accelerator_set_purpose(run->accelerator, purpose);
    return run_is_sound(run);
}

static bool write_now(Run *run, const char *name, const Frame *frame) {
    return outputs_wait(run) && files_write(run->files, name, frame, &run->error);
}

static bool write_or_spool(Run *run, const CourantOutput *output, const char *name, const Frame *frame) {
    return (goes_to_spool(run, output, name, frame) && spool_add(run->spool, name, frame, &output->site)) ||
           write_now(run, name, frame);
}

// A small frame is gathered whole, so that the other ranks need not wait while it is written.
static Scope scope_gathered(const Run *run, const CourantOutput *output, const char *name,
                            const Frame *frame) {
    if (snapshot_size(name, frame) <= LARGE_BYTES)
        return SCOPE_WHOLE;
    const FileFormat *format = file_format_of(name, run->plan.picture_formats, &(Error){0});
    return format && format->takes_windows ? SCOPE_WINDOW : scope_shown(output, frame);
}

// The spool copies whole arrays, and its thread cannot talk to other ranks.
static bool write_from_ranks(Run *run, const CourantOutput *output, const char *name, const Frame *frame) {
    const Scope scope = scope_gathered(run, output, name, frame);
    Gathering gathering;
    const bool is_written = gathering_open(&gathering, run, frame, scope) &&
                            (scope == SCOPE_WHOLE ? write_or_spool(run, output, name, &gathering.frame)
                                                  : write_now(run, name, &gathering.frame));
    gathering_close(&gathering);
    run->has_written[output - run->model->outputs] = true;
    return is_written;
}

static bool has_any_array(const Frame *frame) {
    return frame_array_count(frame) > 0 || frame_total_count(frame) > frame->item_count;
}

static bool deliver(Run *run, const CourantOutput *output, const char *name, const Frame *frame) {
    if (!cluster_is_first(run->cluster))
        return !has_any_array(frame) || gathering_serve(run, frame);
    check_characters(run, output, name, frame);
    if (run->cluster && has_any_array(frame))
        return write_from_ranks(run, output, name, frame);
    return fetch_arrays(run, output, frame) && write_or_spool(run, output, name, frame);
}

int32_t courant_output(CourantContext *context, const CourantOutput *output) {
    Run *run = run_of(context);
    char *name = expand(run, output, &output->path);
    char *title = expand(run, output, &output->title);
    char *labels = expand_labels(run, output);
    FrameItem *items =
        run_allocate(run, output->item_count + output->point_count + output->arrow_count + output->prop_count,
                     sizeof *items);
    bool is_delivered = false;
    if (name && title && labels && items) {
        const Frame frame = frame_of(run, output, items, title, labels);
        const double start = wall_seconds();
        if (run->listener.output)
            run->listener.output(run->listener.self, output, &frame);
        is_delivered = output_is_look(output) || deliver(run, output, name, &frame);
        run->output_seconds += wall_seconds() - start;
    }
    free(items);
    free(labels);
    free(title);
    free(name);
    return !(is_delivered || run_blame(run, &output->site));
}

void outputs_finish(Run *run) {
    if (!run->spool)
        return;
    const double start = wall_seconds();
    spool_close(run->spool, &run->error, &run->error_site);
    run->spool = NULL;
    run->output_seconds += wall_seconds() - start;
}
