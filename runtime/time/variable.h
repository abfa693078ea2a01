// Steps that are not constant. They land on triggers, on switches in t and where a `when` turns true.
#pragma once

#include "runtime/time/triggers.h"

// Takes a run from just after `at start` to just before `at end`.
bool march_variable(Run *run, Triggers *triggers);
