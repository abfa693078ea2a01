// Which model a checkpoint is of, and with which overrides.
#pragma once

#include "runtime/run/run.h"

void provenance_write(const Run *run, Archive *archive);

// Fails the archive unless this run may go on from it. Gives whether it has the same code and settings too,
// and tells the user if not.
bool provenance_check(const Run *run, Archive *archive);
