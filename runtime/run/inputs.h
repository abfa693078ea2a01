// Reads the data files that a model names, into its buffers and tables.
#pragma once

#include <limits.h>

#include "runtime/run/run.h"

// Does nothing if the params that choose them are as they were the last time.
bool inputs_read(Run *run);

void inputs_free(Run *run);

// Where the file is, or else where it should have been.
bool inputs_locate(Run *run, const CourantInput *input, char path[PATH_MAX]);
