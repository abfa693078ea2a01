// Reads the data files that a model names, into its buffers and tables.
#pragma once

#include "runtime/run/run.h"

// Does nothing if the params that choose them are as they were the last time.
bool inputs_read(Run *run);

void inputs_free(Run *run);
