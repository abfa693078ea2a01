// What a model says: prints, failed expectations and its own reasons to end. Implements courant_report.
#pragma once

#include "runtime/run/run.h"

// Tells how many failed expectations were not shown.
void reports_summarize(const Run *run);

// The line of the first `expect` that has failed, or 0.
int32_t reports_failed_line(const Run *run);
