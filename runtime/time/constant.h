// Constant steps. The time after n of them is start + n*dt, and only the last may be shorter.
#pragma once

#include "runtime/time/triggers.h"

// Takes a run from just after `at start` to just before `at end`.
bool march_constant(Run *run, Triggers *triggers);
