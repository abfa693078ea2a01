// A run from its first values to its end: the way into the runtime.
#pragma once

#include "runtime/run/listener.h"

// `out` is the folder for files, or null for the current one. `threads` is 0 for all that the process may
// use. The listener has been told of any failure by the time that this returns.
Status simulate(const CourantModel *model, const Listener *listener, const char *out, int threads);
