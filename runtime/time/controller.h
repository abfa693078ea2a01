// Chooses steps from a method's error estimate.
#pragma once

#include "runtime/time/tolerance.h"

typedef struct Controller {
    Scheme *scheme;
    Tolerances tolerances;
    double step;       // the next to try; infinite until the first is chosen
    double last_error; // of the latest step that was kept
    bool is_fresh;     // at the start or just after a jump, when earlier steps are no guide
    bool was_rejected;

    // Why the step last had to shrink, in case it shrinks to nothing.
    int32_t culprit;
    bool culprit_is_finite;
    int64_t overflow_point[COURANT_MAX_AXES];
    Error failure;
    CourantSite failure_site;
} Controller;

bool controller_open(Controller *controller, Scheme *scheme);
void controller_close(Controller *controller);

bool controller_propose(Controller *controller, double *step);

// Takes a step, which may be shorter than was proposed, and undoes it if its error is too large.
Verdict controller_try(Controller *controller, double from, double to);

void controller_keep(Controller *controller, Archive *archive);
