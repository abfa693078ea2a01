// The solvers of a run, which generated code reaches through courant_solve.
#pragma once

#include "runtime/run/run.h"

void solvers_close(Run *run);
