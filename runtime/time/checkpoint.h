// What a checkpoint holds, and how a run goes on from one.
//
// The state is kept by name, for any release to read. The history is whatever else decides the last bits of
// the steps to come, and is used only by the same code with the same settings.
#pragma once

#include "runtime/time/march.h"

// Fails unless the plan's checkpoint, if it has one, could be written.
bool checkpoint_check(Run *run);

// The march may be closed, if the run stopped before it began.
bool checkpoint_write(Run *run, Triggers *triggers, March *march);

// Takes a run that has its first values to the plan's checkpoint, and opens the march there. Unless all of
// that succeeds, no file is changed.
bool checkpoint_resume(Run *run, Triggers *triggers, March *march);
