// Opens and closes a run, with all the parts that it has.
#pragma once

#include "runtime/run/run.h"

// Does all that comes before the first values, and so shows whether the plan suits the model. Whether this
// succeeds or not, run_close must follow.
bool run_prepare(Run *run, const CourantModel *model, const Listener *listener, const Plan *plan);

bool run_initialize(Run *run);

// Finishes the files, and tells the listener what went wrong, if anything. The states can still be read.
Status run_conclude(Run *run);

// Concludes the run, unless that has been done, and frees it.
Status run_close(Run *run);
