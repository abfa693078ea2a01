#pragma once

#include "runtime/run/run.h"

// Checks the times, steps and tolerances that `setup` computed, which `--set` may have made anything.
bool validate_times(Run *run);
