// Lets a run be interrupted while it waits for a library that cannot be.
#pragma once

#include "runtime/run/run.h"

typedef void AsideJob(void *argument);

// Does the job on another thread. If the run is interrupted first, this returns false at once and gives the
// argument up: that thread calls `discard` when the job ends. Neither may touch the run.
bool aside_do(Run *run, AsideJob *job, AsideJob *discard, void *argument);
