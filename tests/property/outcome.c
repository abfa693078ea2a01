#include "tests/property/outcome.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/commands/paths.h"
#include "runtime/time/simulate.h"
#include "tests/property/pipeline.h"
#include "tests/property/probes.h"

static int32_t initialize_and_attach(CourantContext *context) {
    Run *run = run_of(context);
    Outcome *outcome = run->listener.self;
    outcome->run = run;
    if (outcome->streams)
        run->device.streaming_bytes = 0;
    return outcome->initialize(context);
}

static bool take_outcome(void *self, const char *line, Error *error) {
    (void)line, (void)error;
    Outcome *outcome = self;
    outcome->team = outcome->run->device.team;
    outcome->tiled_passes = outcome->run->device.tiled_passes;
    for (int slot = 0; slot < outcome->program->ir.slot_count; slot++)
        if (slot != COURANT_SLOT_LAST_STEP) // the progress bar sets that by the clock
            PUSH(outcome->arena, outcome->numbers, outcome->run->context.slots[slot]);
    EACH (state, outcome->program->states) {
        CourantBox box;
        const double *values = read_exhibit(outcome->arena, outcome->run,
                                            (Exhibit){state->value, state->abi.value.stagger}, &box);
        for (int64_t n = 0; n < box_points(&box); n++)
            PUSH(outcome->arena, outcome->numbers, values[n]);
    }
    return true;
}

static void take_error(void *self, MessageKind kind, const CourantSite *site, const char *text) {
    Outcome *outcome = self;
    if (kind == MESSAGE_ERROR)
        outcome->errors = arena_format(outcome->arena, "%s%d: %s\n", outcome->errors, site->line, text);
}

void run_for_outcome(Outcome *outcome, const CourantModel *model, int threads) {
    CourantModel watched = *model;
    watched.initialize = initialize_and_attach;
    outcome->initialize = model->initialize;
    outcome->errors = "";
    Listener listener = listener_for(outcome, take_outcome);
    listener.message = take_error;
    const char *folder = path_make_scratch(outcome->arena);
    if (!folder)
        abort();
    outcome->status =
        simulate(&watched, &listener,
                 &(Plan){.out = folder, .threads = threads, .picture_formats = courant_picture_formats});
    path_remove_folder(folder);
}

bool same_outcome(const Outcome *a, const Outcome *b) {
    const size_t size = (size_t)a->numbers.count * sizeof(double);
    return a->status == b->status && strcmp(a->errors, b->errors) == 0 &&
           a->numbers.count == b->numbers.count &&
           (!size || memcmp(a->numbers.items, b->numbers.items, size) == 0);
}
