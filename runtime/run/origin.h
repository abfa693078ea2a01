// The model's text and params, for the files that record them.
#pragma once

#include "runtime/run/run.h"

// Takes the params as they are now. No frame may be waiting to be written.
bool origin_take(Run *run);
void origin_free(Run *run);
