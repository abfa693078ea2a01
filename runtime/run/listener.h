// How a run speaks to whatever started it. The runtime itself never prints.
#pragma once

#include <stdatomic.h>

#include "runtime/base/error.h"
#include "runtime/io/frame.h"

typedef enum MessageKind { MESSAGE_NOTE, MESSAGE_WARNING, MESSAGE_ERROR, MESSAGE_STATISTIC } MessageKind;

typedef struct Progress {
    double start, time, end; // `end` may be infinite
    double steps;
} Progress;

// No member may be null but `self`, `output`, `insisted`, `compile_stiff_step` and `has_solved`.
typedef struct Listener {
    void *self;
    void (*message)(void *self, MessageKind kind, const CourantSite *site, const char *text);
    bool (*print)(void *self, const char *line, Error *error);
    bool (*progress)(void *self, const Progress *progress, Error *error); // many times a second
    // Sees each frame before its file does. The arrays may still be on a device.
    void (*output)(void *self, const CourantOutput *output, const Frame *frame);
    const atomic_bool *interrupted; // set from anywhere to end the run soon
    // A run that keeps a checkpoint first goes on to where it can write one, unless this is set too.
    const atomic_bool *insisted;
    // Gives the `integrate_stiff` that the model's object file left out, or null if it cannot.
    CourantProcedure *(*compile_stiff_step)(void *self);
    // May study a problem just after it was solved. Returns false if that made the run fail.
    bool (*has_solved)(void *self, const CourantProblem *problem);
    bool wants_statistics;
} Listener;
