#include "runtime/run/outputs.h"

#include <stdlib.h>

#include "runtime/base/resources.h"
#include "runtime/base/wording.h"

static char *name_of(Run *run, const CourantOutput *output) {
    char *name = wording_expand(&output->path, run->context.slots);
    if (!name)
        run_fail(run, STATUS_RUN_FAILED, &output->site, "out of memory");
    return name;
}

bool outputs_check(Run *run) {
    for (int32_t i = 0; i < run->model->output_count; i++) {
        const CourantOutput *output = &run->model->outputs[i];
        if (!wording_is_constant(&output->path))
            continue;
        char *name = name_of(run, output);
        const bool is_writable = name && files_check(run->files, name, &run->error);
        free(name);
        if (!is_writable)
            return run_blame(run, &output->site);
    }
    return true;
}

static PictureStyle style_of(const CourantOutput *output, const double *slots) {
    PictureStyle style = {.colour_map = output->colour_map, .bare = output->bare};
    if (output->is_picture && output->range_slot != COURANT_NONE) {
        style.has_range = true;
        style.low = slots[output->range_slot];
        style.high = slots[output->range_slot + 1];
    }
    return style;
}

static FrameItem frame_item(const CourantContext *context, const CourantItem *item) {
    if (item->buffer == COURANT_NONE)
        return (FrameItem){.name = item->name, .number = context->slots[item->slot]};
    return (FrameItem){.name = item->name, .array = context->buffers[item->buffer], .stagger = item->stagger};
}

static Frame frame_of(const Run *run, const CourantOutput *output, FrameItem *items) {
    Frame frame = {
        .time = run_time(run),
        .single_precision = run->model->single_precision,
        .axis_count = run->domain.axis_count,
        .item_count = output->item_count,
        .items = items,
        .style = style_of(output, run->context.slots),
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
    for (int32_t i = 0; i < output->item_count; i++)
        items[i] = frame_item(&run->context, &output->items[i]);
    return frame;
}

int32_t courant_output(CourantContext *context, const CourantOutput *output) {
    Run *run = run_of(context);
    char *name = name_of(run, output);
    FrameItem *items = run_allocate(run, output->item_count, sizeof *items);
    bool is_written = false;
    if (name && items) {
        const Frame frame = frame_of(run, output, items);
        const double start = wall_seconds();
 is_written = files_write(run->files, name, &frame, &run->error);
 run->output_seconds += wall_seconds() - start;
    }
    free(items);
    free(name);
    return !(is_written || run_blame(run, &output->site));
}
