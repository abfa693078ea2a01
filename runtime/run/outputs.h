// Hands what a model saves and draws to the files. Implements courant_output.
#pragma once

#include "runtime/run/run.h"

// Tries every name that is known beforehand, so that a long run does not end at a folder it cannot write to.
bool outputs_check(Run *run);
