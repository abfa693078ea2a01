// What --stats shows at the end of a run.
#pragma once

#include "runtime/run/run.h"

void statistics_tell(const Run *run, double seconds);
