// Which model a checkpoint is of, and with which overrides.
#pragma once

#include "runtime/io/bytes.h"
#include "runtime/run/run.h"

// As in CourantModel, with the plan's after the compiler's. The caller frees them. The end is not among them,
// since it changes nothing that came before.
Bytes provenance_overrides(const Run *run);

void provenance_write(const Run *run, Archive *archive);

// Fails the archive unless this run may go on from it. Gives whether it has the same code and settings too,
// and tells the user if not.
bool provenance_check(const Run *run, Archive *archive);
