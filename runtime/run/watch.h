// Explains a number that is no longer finite.
#pragma once

#include "runtime/run/run.h"

// Fails the run after a kernel stored a value that a watch forbids, saying what, when and where.
bool watch_explain_sweep(Run *run, const CourantSweep *sweep);

// Fails the run if a var that an equation drives is not finite.
bool watch_vars(Run *run);
